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
 * The list of an input's frames, against which the work is checked. For video,
 * packets stand in for frames, since decoding takes about as long as filtering.
 */

#ifndef COMMAND_FRAMES_H
#define COMMAND_FRAMES_H

#include "source.h"

typedef struct Frame {
    int64_t pts;
    int     is_key;
} Frame;

enum Timing { TIMING_SOUND, TIMING_MISSING, TIMING_SHARED, TIMING_JUMPS };

typedef struct Frames {
    Frame *list;  ///< in the order of their times
    int    count; ///< 0 for a pipe
    int    timing;

    int early_errors; ///< of decoding, before the first frame, as when a capture starts in a GOP
    int late_streams; ///< those that the search at the start of the file did not find
    int format;       ///< of the pixels; for images, one that holds them all
    int is_mixed;     ///< the images differ in format
    int has_fields;   ///< the first frame is interlaced, whatever the container says
    int extras;       ///< of the first frame: see extras.h

    const char *damage; ///< what is wrong with the container, or ""
} Frames;

/** Reads the whole input, and fails if one of its images cannot be decoded. */
int frames_list(Frames *frames, Source *source);

int frames_save(const Frames *frames, const char *path);

/** @return whether there is such a list */
int frames_load(Frames *frames, const char *path);

/** Returns whether the times are those of a constant rate, rounded to too coarse a unit. */
int frames_are_rounded(const Frames *frames, const Source *source);

#endif /* COMMAND_FRAMES_H */
