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
 * Runs the ffmpeg that lies beside this program, and follows its log.
 */

#ifndef COMMAND_FFMPEG_H
#define COMMAND_FFMPEG_H

#include "progress.h"
#include "report.h"
#include "system.h"

/** Set the first three fields or leave them zero, and start it. */
typedef struct Ffmpeg {
    const char *folder; ///< to run in
    void (*listen)(void *listener, const char *line);
    void *listener;

    Report  report;
    int64_t frames; ///< that it has written so far

    Process *process; ///< NULL once it has ended
    int64_t  stopped; ///< when it was told to
    char     line[4096];
    int      length;
} Ffmpeg;

int ffmpeg_start(Ffmpeg *run, const List *arguments);

/** @return 1 while it runs, and 0 when it has succeeded */
int ffmpeg_poll(Ffmpeg *run);

/** Ends it, if it runs. It gets a few seconds to close its output. */
void ffmpeg_stop(Ffmpeg *run);

/** A message is passed on only once, until this is called. */
void ffmpeg_forget_messages(void);

/** Starts it and waits for its end. */
int ffmpeg_run(Ffmpeg *run, const List *arguments, Progress progress);

#endif /* COMMAND_FFMPEG_H */
