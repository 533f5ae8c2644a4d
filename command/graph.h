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
 * The filter graph of a job, and the device that it runs on.
 */

#ifndef COMMAND_GRAPH_H
#define COMMAND_GRAPH_H

#include "job.h"

/** Returns what comes before the denoiser. It is empty, or ends with a comma. */
const char *graph_before(const Job *job);

/** Returns the denoiser and the filters after it. @param setting one more for it, or NULL */
const char *graph_denoiser(const Options *options, const char *setting);

/** Fails if the denoiser refuses its settings. ffmpeg would tell only once the input is read. */
int graph_check(const Options *options);

/** Appends what opens a GPU, by its place in the user's list, and then what opens the input. */
void graph_open(List *arguments, const Job *job, int gpu);

/** Returns the denoised stream, as -map names it. */
const char *graph_stream(const Job *job);

/** Returns microseconds as ffmpeg's flags and filters read them. */
const char *graph_time(int64_t time);

#endif /* COMMAND_GRAPH_H */
