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
 * Which pictures the window of a sweep holds, and when a picture is finished.
 *
 * Pictures are counted from the start of their scene. Each is the centre once,
 * and filtering it may write to all pictures of the window. Near the ends of a
 * scene the window slides inward, so that it stays full if the scene allows.
 *
 * A picture that is due cannot wait for that. It is filtered with the pictures that have come, and
 * finished. It stays in later windows, which only read it.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H
#define AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H

#include <stdint.h>

#include "shaders/layout.h"

/** No more pictures than this are ever pushed and not yet dropped. */
#define AVDN_WINDOW_CAPACITY (AVDN_MAX_SLOTS + 1)

/** Zero it, and set the radius. */
typedef struct AvdnWindow {
    int     radius;
    int64_t pushed;
    int64_t filtered;
    int64_t finished;
    int64_t dropped;
    int64_t due; ///< set it to have so many finished without a further push
    int     ended;
} AvdnWindow;

enum AvdnMoveKind {
    AVDN_MOVE_WAIT,   ///< for a push, or for the end of the scene
    AVDN_MOVE_FILTER,
    AVDN_MOVE_FINISH, ///< no later window writes to the picture
    AVDN_MOVE_DROP,   ///< nor does any read it
};

typedef struct AvdnRange {
    int64_t first;
    int     count;
} AvdnRange;

/** What is to be done next. The slots are only for AVDN_MOVE_FILTER. */
typedef struct AvdnMove {
    int64_t   picture;
    AvdnRange slots;
} AvdnMove;

/** Adds a picture to the scene, or starts a new scene. Returns its number. */
int64_t ff_avdn_window_push(AvdnWindow *window);

void ff_avdn_window_end(AvdnWindow *window);

/** To be called after each of the above until it returns AVDN_MOVE_WAIT. */
enum AvdnMoveKind ff_avdn_window_next(AvdnWindow *window, AvdnMove *move);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H */
