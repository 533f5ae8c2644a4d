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
 * Which frames each pass sees, and when a frame is finished.
 *
 * Frames are counted from the start of their scene. A pass is centred on one
 * frame and writes into all of its window. Near the ends of a scene the window
 * slides inward; where the scene is too short for that, the last frame stands
 * in for the missing ones, flagged as a duplicate.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H
#define AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H

#include <stdint.h>

#include "../layout.h"

/** No more frames than this are ever pushed and not yet finished. */
#define AVDN_WINDOW_CAPACITY (AVDN_MAX_FRAMES + 1)

/** Zero it, and set the first two fields. */
typedef struct AvdnWindow {
    int     radius; ///< of the slots
    int     span;   ///< radius of the frames that the noise is taken from; no less
    int64_t pushed;
    int64_t filtered;
    int64_t finished;
    int     ended;
} AvdnWindow;

enum AvdnStepKind {
    AVDN_STEP_WAIT,   ///< for a push, or for the end of the scene
    AVDN_STEP_FILTER,
    AVDN_STEP_FINISH, ///< no later pass writes to the frame
};

typedef struct AvdnStep {
    int64_t frame;

    /* For AVDN_STEP_FILTER only. */
    int64_t slots[AVDN_MAX_FRAMES];     ///< 2 * radius + 1 of them
    int     duplicate[AVDN_MAX_FRAMES];
    int     centre;                     ///< the slot of frame
    int64_t span_first;
    int     span_count;
} AvdnStep;

/** Adds a frame to the scene, or starts a new scene. Returns its number. */
int64_t ff_avdn_window_push(AvdnWindow *window);

void ff_avdn_window_end(AvdnWindow *window);

/** To be called after each of the above until it returns AVDN_STEP_WAIT. */
enum AvdnStepKind ff_avdn_window_next(AvdnWindow *window, AvdnStep *step);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_WINDOW_H */
