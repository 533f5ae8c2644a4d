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
        *window = (AvdnWindow) { .radius = window->radius };
    return window->pushed++;
}

void ff_avdn_window_end(AvdnWindow *window)
{
    window->ended = 1;
}

/* The pictures round a centre, if the scene ends where it does now. */
static AvdnRange around(const AvdnWindow *window, int64_t centre)
{
    const int radius = window->radius;

    return (AvdnRange) {
        .first = FFMAX(FFMIN(centre, window->pushed - 1 - radius) - radius, 0),
        .count = (int)FFMIN(2 * radius + 1, window->pushed),
    };
}

enum AvdnMoveKind ff_avdn_window_next(AvdnWindow *window, AvdnMove *move)
{
    const int all_filtered = window->ended && window->filtered == window->pushed;
    const AvdnRange slots  = around(window, window->filtered);
    const int64_t needed   = FFMAX(window->filtered, window->radius) + window->radius;
    const int64_t passed   = all_filtered ? window->pushed : slots.first;
    const int hurried      = window->finished < FFMIN(window->due, window->pushed);

    /* A picture that is due gets its own centre, and those with all their later pictures. */
    const int served = window->filtered > window->finished &&
                       window->filtered + window->radius >= window->pushed;

    /* These come first, so that their buffers are free for the next centre. */
    if (window->dropped < FFMIN(window->finished, passed)) {
        move->picture = window->dropped++;
        return AVDN_MOVE_DROP;
    }
    if (window->finished < passed || (hurried && served)) {
        move->picture = window->finished++;
        return AVDN_MOVE_FINISH;
    }

    if (all_filtered || (!window->ended && !hurried && needed >= window->pushed))
        return AVDN_MOVE_WAIT;

    move->picture = window->filtered++;
    move->slots   = slots;
    return AVDN_MOVE_FILTER;
}
