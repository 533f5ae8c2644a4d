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
 * What each kind of output gets by default. What it can hold is left to libavformat.
 */

#ifndef COMMAND_CONTAINER_H
#define COMMAND_CONTAINER_H

#include "libavformat/avformat.h"

enum {
    CONTAINER_CHUNKS    = 1 << 0, ///< it can be joined from chunks
    CONTAINER_FILES     = 1 << 1, ///< it holds fonts and cover art as attached files
    CONTAINER_COVERS    = 1 << 2, ///< it holds cover art as a stream
    CONTAINER_RANGE     = 1 << 3, ///< it says that video has full range, whatever the codec
    CONTAINER_QUICKTIME = 1 << 4,
    CONTAINER_DELIVERY  = 1 << 5, ///< its players expect 4:2:0
    CONTAINER_COUNTED   = 1 << 6, ///< it counts time in frames
    CONTAINER_GAPLESS   = 1 << 7, ///< and has one at every count
    CONTAINER_UNTIMED   = 1 << 8,
    CONTAINER_ALONE     = 1 << 9, ///< it holds nothing but the video
};

typedef struct Container {
    const char *muxers;
    int         flags;
    const char *video; ///< encoders, the best first; "" for the muxer's own
    const char *sound; ///< the encoder of sound that cannot be copied
    const char *text;  ///< and that of subtitles
    const char *only;  ///< the codecs that can be read back, if the muxer accepts any
} Container;

/** Returns the muxer for a name's extension, or NULL. */
const AVOutputFormat *container_guess(const char *path);

/** Describes what a muxer writes under a name. One that is not listed has no video encoder. */
const Container *container_of(const AVOutputFormat *muxer, const char *path);

/* These two try it out, in a scratch file that has the extension of the output. */
int container_holds(const AVOutputFormat *muxer, const AVStream *stream, const char *scratch);
int container_holds_tags(const AVOutputFormat *muxer, const AVDictionary *tags,
                         const char *scratch);

#endif /* COMMAND_CONTAINER_H */
