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

#include "libavutil/bprint.h"
#include "libavutil/film_grain_params.h"

#define AVDN_GRAIN_TIME_BASE ((AVRational) { 1, 10000000 })

/**
 * Adds an entry to the text of a table, which may be empty. The entry has no end, and the one
 * before it now ends at its start.
 */
int ff_avdn_grain_file_append(AVBPrint *text, int64_t start, const AVFilmGrainAOMParams *params);

/**
 * Fails if the file could not be written now, or holds anything but a grain table. Changes nothing
 * on disk.
 *
 * @return 1 if there is a table already, else 0
 */
int ff_avdn_grain_file_check(void *log, const char *path);

/** Replaces a file that has passed the check in one step, or leaves it as it was. */
int ff_avdn_grain_file_write(void *log, const char *path, const char *text);

#endif /* AVFILTER_AVDENOISE_GRAIN_FILE_H */
