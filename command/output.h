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
 * An output: a file, an image, numbered images, or a pipe. All but a pipe are
 * written elsewhere, and take their names when they are whole.
 */

#ifndef COMMAND_OUTPUT_H
#define COMMAND_OUTPUT_H

#include "container.h"
#include "source.h"

enum OutputKind { OUTPUT_FILE, OUTPUT_IMAGE, OUTPUT_IMAGES, OUTPUT_PIPE };

typedef struct Output {
    const char     *name;   ///< as it was typed
    const char     *target; ///< with links followed
    enum OutputKind kind;

    const AVOutputFormat *muxer;
    const Container      *container;

    Numbered numbered;
    int      first_number;

    FileSet    *inputs; ///< which are never written over
    const char *list;   ///< an input that may name any file as a further one, or NULL

    Numbered    drafts; ///< where images are written first
    const char *draft;  ///< and a single file, or the first image
    const char *trial;  ///< a scratch file of the same kind
} Output;

/** @param muxer its name, or NULL to go by the extension */
int output_init(Output *output, const char *name, const char *muxer, const Source *source,
                FileSet *inputs);

/** Chooses the names of the drafts, in a folder on the same file system. */
void output_set_folder(Output *output, const char *folder);

/** Fails if writing so many frames would replace an input or a file that is read-only. */
int output_check(const Output *output, int nb_frames);

/** Appends what makes ffmpeg write the draft, from a frame on. */
void output_arguments(List *arguments, const Output *output, int first_frame);

/** Gives the drafts their names. */
int output_commit(const Output *output, int nb_frames);

#endif /* COMMAND_OUTPUT_H */
