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
 * Runs the real filter, and records what it gives a network, to train that on.
 *
 * Usage: capture WIDTH HEIGHT OPTIONS <scenes >records
 *
 * A scene is its number of frames as an int32_t, and then those in yuv420p10.
 * The linker puts a recorder round each network, in a file of its own.
 */

#ifndef TOOLS_TRAIN_CAPTURE_RECORDER_H
#define TOOLS_TRAIN_CAPTURE_RECORDER_H

#include <stdio.h>
#include <stdlib.h>

#include "libavfilter/avdenoise/stages/stage.h"

#define MAX_HEADER 32 ///< numbers

/** Declares the function that the filter calls in place of one of its own, and the real one. */
#define WRAPPED(name) extern __typeof__(name) __real_##name, __wrap_##name

/** That of the frame which made the picture, from 0 on. */
int32_t frame_number(const AvdnPicture *picture);

/** Writes a header, and then some buffers as they are after all that was recorded so far. */
void record(AvdnGpu *gpu, const int32_t *header, int nb_numbers,
            const AVBufferRef *const *buffers, int nb_buffers);

/** Waits for the records that are on their way, while the filter still lives. */
void finish_records(void);

/** Ends the program if err is negative. */
static inline void check(int err, const char *what)
{
    if (err < 0) {
        fprintf(stderr, "Cannot %s: %s\n", what, av_err2str(err));
        exit(EXIT_FAILURE);
    }
}

#endif /* TOOLS_TRAIN_CAPTURE_RECORDER_H */
