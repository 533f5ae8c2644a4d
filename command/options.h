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
 * The command line.
 */

#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include <stdint.h>

#include "flags.h"

#define DEFAULT_CHUNK_SIZE 4000

enum Mode { MODE_DENOISE, MODE_LIST, MODE_CHUNK, MODE_JOIN, MODE_COMPARE, MODE_MEASURE };

typedef struct Options {
    enum Mode   mode;
    const char *in, *out;

    List settings; ///< of the denoiser
    List before;   ///< filters
    List after;

    Flags       flags;
    const char *fps;
    const char *extension;
    List        gpus;

    int     chunk_size; ///< or 0, to cut only the jobs that allow it
    int     overlap;
    int     chunk;      ///< the one of MODE_CHUNK
    int64_t time;       ///< that of MODE_COMPARE, in microseconds

    int keep_chunks, salvage, redo;
} Options;

/** @return 1 if there is nothing left to do, as after --help */
int options_parse(Options *options, int argc, char **argv);

/** Returns whether the settings of the denoiser hold one of this name. */
int options_set(const Options *options, const char *name);

/** Returns whether filters other than the denoiser may change the frames. */
int options_have_filters(const Options *options);

#endif /* COMMAND_OPTIONS_H */
