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
 * The filmgrn1 file, which libaom and SVT-AV1 read, and how it gets to disk.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_FILE_H
#define AVFILTER_AVDENOISE_GRAIN_FILE_H

#include "libavutil/bprint.h"
#include "libavutil/film_grain_params.h"

#define AVDN_GRAIN_TIME_BASE ((AVRational) { 1, 10000000 })

enum AvdnGrainFileKind {
    AVDN_FILE_TABLE,
    AVDN_FILE_ZONES,
};

/** Adds an entry to the text of a table, which may be empty. */
void ff_avdn_grain_file_append(AVBPrint *text, int64_t start, int64_t end,
                               const AVFilmGrainAOMParams *params);

/**
 * Fails if the file could not be written now, or holds anything but its kind. Changes nothing
 * on disk.
 *
 * @return 1 if there is such a file already, else 0
 */
int ff_avdn_grain_file_check(void *log, const char *path, enum AvdnGrainFileKind kind);

/** Replaces a file that has passed the check in one step, or leaves it as it was. */
int ff_avdn_grain_file_write(void *log, const char *path, const AVBPrint *text);

#endif /* AVFILTER_AVDENOISE_GRAIN_FILE_H */
