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
 * How far a step has come, and the time that is left: a bar on a terminal,
 * and elsewhere a line now and then.
 */

#ifndef COMMAND_PROGRESS_H
#define COMMAND_PROGRESS_H

#include <stdint.h>

typedef struct Progress {
    const char *step;
    int64_t     total;   ///< frames, or 0 if that is unknown
    int64_t     began;   ///< the time and the count at which frames began to come
    int64_t     first;
    int64_t     shown;   ///< the time of the last line
    int         has_bar;
} Progress;

Progress progress_start(const char *step, int64_t total);
void progress_update(Progress *progress, int64_t frames);

#endif /* COMMAND_PROGRESS_H */
