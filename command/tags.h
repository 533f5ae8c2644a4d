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
 * Carries tags and chapters over, and finds those that did not arrive.
 */

#ifndef COMMAND_TAGS_H
#define COMMAND_TAGS_H

#include "job.h"

/** Appends the flags that give an output stream, by its place, the tags of one of an input. */
void tags_of_stream(List *arguments, const AVStream *stream, int input, int place, int is_encoded);

/** The same for the file's own tags, its chapters, timecode and reel. */
void tags_of_file(List *arguments, const Job *job, int input, int has_cover);

/** Returns the names of the source's tags that the result lacks. */
List tags_lost(const AVFormatContext *source, const AVFormatContext *result);

#endif /* COMMAND_TAGS_H */
