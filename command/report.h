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
 * What a run of ffmpeg says of its frames and their noise. It is read from
 * the log, and the lines that it came from are its saved form.
 */

#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include <stdint.h>

#include "pool.h"

typedef struct Sigmas {
    int    nb_planes;
    double sums[3]; ///< of the squares, over the frames
} Sigmas;

/** All zeros is an empty report. What is added to it sums up. */
typedef struct Report {
    int64_t decoded, errors; ///< of the video that is denoised
    int64_t encoded, muxed;
    int64_t repeated, dropped;
    int     changes;         ///< of its size, format or colour tags

    int64_t filtered;
    List    devices;
    Sigmas  found, removed;

    List lines;
} Report;

/** Takes what one line of the log has to say, if anything. */
void report_add(Report *report, const char *line);

int report_save(const Report *report, const char *path);

/** Adds a saved report, and returns whether there is one. */
int report_load(Report *report, const char *path);

/** Tells the user what was found and removed. */
void report_print(const Report *report);

#endif /* COMMAND_REPORT_H */
