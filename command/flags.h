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
 * The user's flags for ffmpeg's output, sorted by the step that they are for.
 */

#ifndef COMMAND_FLAGS_H
#define COMMAND_FLAGS_H

#include "pool.h"

typedef struct Flags {
    List video; ///< for the encoder of the denoised video, and narrowed to that stream
    List file;  ///< for the other streams and the container
    List names; ///< of all flags, each as "b:v" or "c:a" if it is for one kind of stream

    const char *encoder; ///< of the video, or NULL
    const char *muxer;   ///< or NULL
    const char *whole;   ///< a flag such as -t that may change which frames there are, or NULL
} Flags;

/** Adds the flags of a text, which is split at spaces that are not in quotes. */
int flags_parse(Flags *flags, const char *line);

/** Returns whether there is one of some names, which are parted by commas. */
int flags_have(const Flags *flags, const char *names);

#endif /* COMMAND_FLAGS_H */
