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
 * An input: a file, numbered images, or a pipe.
 */

#ifndef COMMAND_SOURCE_H
#define COMMAND_SOURCE_H

#include "libavformat/avformat.h"

#include "files.h"
#include "names.h"

enum SourceKind { SOURCE_FILE, SOURCE_IMAGES, SOURCE_PIPE };

typedef struct Source {
    const char     *name; ///< as it was typed
    enum SourceKind kind;
    List            arguments; ///< with which ffmpeg opens it, from any folder
    FileSet         files;
    const char     *path;    ///< of the first of those, with links followed; or NULL
    int             is_list; ///< it names more files, which only its demuxer knows

    Numbered numbered;
    int      first_number, nb_images;

    /* A pipe can be read only once, so nothing below is known of it. */
    AVFormatContext   *context;
    AVStream          *video;      ///< the first that is not cover art
    int                nb_streams; ///< those that ffmpeg will see too
    enum AVPixelFormat format;
    AVRational         rate;
    int64_t            origin;     ///< the start of the file, in the video's time base
} Source;

int source_open(Source *source, const char *name, const char *fps);
void source_close(Source *source);

/** Returns the name of an image of the sequence, counted from 0. */
const char *source_image(const Source *source, int index);

/** Returns a text that differs when the input does, and is the same on every host. */
const char *source_identity(const Source *source);

/** Returns the first error that the demuxer has logged since the header, or NULL. */
const char *source_complaint(void);

/** Opens a file and finds its streams. Says nothing, and returns an AVERROR. */
int media_open(AVFormatContext **context, const char *path);

/** Returns the first video that is not cover art, or NULL. */
AVStream *media_video(const AVFormatContext *context);

#endif /* COMMAND_SOURCE_H */
