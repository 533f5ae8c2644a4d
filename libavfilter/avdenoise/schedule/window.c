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

#include "libavutil/macros.h"

#include "window.h"

int64_t ff_avdn_window_push(AvdnWindow *window)
{
    if (window->ended)
        *window = (AvdnWindow) { .radius = window->radius, .span = window->span };
    return window->pushed++;
}

void ff_avdn_window_end(AvdnWindow *window)
{
    window->ended = 1;
}

/* The first frame within reach of a centre, if the scene ends where it does now. */
static int64_t first_frame(const AvdnWindow *window, int64_t centre, int reach)
{
    return FFMAX(FFMIN(centre, window->pushed - 1 - reach) - reach, 0);
}

static void describe_pass(const AvdnWindow *window, AvdnStep *step)
{
    const int64_t first = first_frame(window, step->frame, window->radius);

    for (int i = 0; i <= 2 * window->radius; i++) {
        step->slots[i]     = FFMIN(first + i, window->pushed - 1);
        step->duplicate[i] = first + i >= window->pushed;
    }
    step->centre     = (int)(step->frame - first);
    step->span_first = first_frame(window, step->frame, window->span);
    step->span_count = (int)FFMIN(2 * window->span + 1, window->pushed);
}

enum AvdnStepKind ff_avdn_window_next(AvdnWindow *window, AvdnStep *step)
{
    const int all_filtered = window->ended && window->filtered == window->pushed;
    const int64_t in_use   = all_filtered ? window->pushed :
                             first_frame(window, window->filtered, window->span);
    const int64_t needed   = FFMAX(window->filtered, window->span) + window->span;

    /* Finishing comes first, so that its buffers are free for the pass. */
    if (window->finished < in_use) {
        step->frame = window->finished++;
        return AVDN_STEP_FINISH;
    }

    if (all_filtered || (!window->ended && needed >= window->pushed))
        return AVDN_STEP_WAIT;

    step->frame = window->filtered++;
    describe_pass(window, step);
    return AVDN_STEP_FILTER;
}
