/*
 * This file is part of FFmpeg.
 *
 * FFmpeg is free software; you can redistribute it and/or
 * modify it under the terms of the GNU Lesser General Public
 * License as published by the Free Software Foundation; either
 * version 2.1 of the License, or (at your option) any later version.
 *
 * FFmpeg is distributed in the hope that it will be useful,
 * but WITHOUT ANY WARRANTY; without even the implied warranty of
 * MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the GNU
 * Lesser General Public License for more details.
 *
 * You should have received a copy of the GNU Lesser General Public
 * License along with FFmpeg; if not, write to the Free Software
 * Foundation, Inc., 51 Franklin Street, Fifth Floor, Boston, MA 02110-1301 USA
 */

/**
 * @file
 * The filmgrn1 file, which libaom and SVT-AV1 read.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_FILE_H
#define AVFILTER_AVDENOISE_GRAIN_FILE_H

#include "libavutil/film_grain_params.h"

#define AVDN_GRAIN_TIME_BASE ((AVRational) { 1, 10000000 })

/** Lasts until the next one starts; the last has no end. */
typedef struct AvdnGrainEntry {
    int64_t              start;
    AVFilmGrainAOMParams params;
} AvdnGrainEntry;

/** Fails if the file could not be written now. Changes nothing on disk. */
int ff_avdn_grain_file_check(void *log, const char *path);

/** Replaces the file in one step, or leaves it as it was. */
int ff_avdn_grain_file_write(void *log, const char *path, const AvdnGrainEntry *entries, int count);

#endif /* AVFILTER_AVDENOISE_GRAIN_FILE_H */
