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
 * The work on one input, and what its steps share.
 */

#ifndef COMMAND_JOB_H
#define COMMAND_JOB_H

#include "frames.h"
#include "options.h"
#include "output.h"
#include "report.h"
#include "work.h"

typedef struct Job {
    const Options *options;
    Source         source;
    Output         output;
    Work           work;
    Frames         frames;

    List        encoder;    ///< ffmpeg's flags for the denoised video
    const char *fitting;    ///< the last of its filters, each after a comma
    int         is_cropped; ///< by those
    AVRational  time_base;  ///< of that video, unless the user's filters change it
} Job;

/**
 * Denoises one input, or does the part of that which the options name.
 * @param others more files that must not be written over, or NULL
 */
int job_run(const Options *options, const char *in, const char *out, FileSet *others);

#endif /* COMMAND_JOB_H */
