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
 * A picture that is held: it looks like its neighbours, chunks join, and commands act.
 */

#include <math.h>

#include "driver.h"
#include "graph.h"

#define MOVING 12

static Clip *frozen_clip(int copies)
{
    Clip *clip = clip_shoot(SMALL, usual_shot, MOVING + 1);

    clip_append(clip, clip, MOVING, 1, copies - 1);
    return clip;
}

/* Frame MOVING is held, and then the shot goes on. Each other picture comes so many times. */
static Clip *paused_clip(int copies, int times)
{
    const Clip *shot = clip_shoot(SMALL, usual_shot, 2 * MOVING + 1);
    Clip *clip       = clip_new();

    clip_append(clip, shot, 0, MOVING, times);
    clip_append(clip, shot, MOVING, 1, copies);
    clip_append(clip, shot, MOVING + 1, MOVING, times);
    return clip;
}

static double rms_change(const AVFrame *a, const AVFrame *b)
{
    return sqrt(area_error(a, b, 0, component_area(a, 0)));
}

START_TEST(a_hold_looks_like_the_frames_round_it)
{
    static const int lengths[] = { 5, 24, 60 };
    const double unheld        = frame_psnr(denoise(paused_clip(1, 1), DEFAULTS), MOVING, 0);

    for (int n = 0; n < FF_ARRAY_ELEMS(lengths); n++) {
        const Clip *in  = paused_clip(lengths[n], 1);
        const Clip *out = denoise(in, DEFAULTS);

        /* A short hold has both its ends throughout. */
        const double least = lengths[n] <= 20 ? unheld - 0.5 :
                                                frame_psnr(out, MOVING - 1, 0) - 1;

        for (int i = 0; i < lengths[n]; i++) {
            const int at = MOVING + i, from_end = FFMIN(i, lengths[n] - 1 - i);

            if (from_end < 8 || lengths[n] <= 24) {
                ck_assert_double_gt(frame_psnr(out, at, 0), least);
                expect_near(reported_sigma(out, at, 0), usual_shot.sigma, 0.1, "a hold", at);
            } else if (from_end >= 20) {
                ck_assert(same_frame(out->frames[at], in->frames[at]));
                ck_assert_double_eq(reported_sigma(out, at, 0), 0);
            }
            if (i)
                ck_assert_double_lt(rms_change(out->frames[at], out->frames[at - 1]),
                                    usual_shot.sigma / 10);
        }
    }
}
END_TEST

START_TEST(a_held_picture_with_no_neighbours_is_left_alone)
{
    for (int copies = 2; copies < 30; copies *= 3) {
        Clip *in = clip_new();

        clip_append(in, clip_shoot(SMALL, usual_shot, 1), 0, 1, copies);
        expect_same(in, denoise(in, DEFAULTS), "a slide");
    }
}
END_TEST

/* The chunk has only seven of the pictures on each side, so that both ends of the hold change. */
START_TEST(a_chunk_may_start_or_end_near_a_hold)
{
    const int overlap = 40, copies = 60;

    for (int times = 2; times <= 4; times++) {
        const Clip *in    = paused_clip(copies, times);
        const Clip *whole = denoise(in, DEFAULTS);
        const int start = MOVING * times, first = start - 7 * times;
        const int count = 2 * (start - first) + copies;
        const Clip *chunk = denoise(clip_part(in, first, count), DEFAULTS);

        for (int i = overlap; i < count - overlap; i++) {
            ck_assert_msg(same_frame(chunk->frames[i], whole->frames[first + i]), "frame %d", i);
            ck_assert_double_eq(reported_sigma(chunk, i, 0), reported_sigma(whole, first + i, 0));
        }
    }
}
END_TEST

/* Pins a sigma so low that the noise stays, from a frame on. */
static Clip *with_command_at(const Clip *in, int frame)
{
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, driver_device()), 0);
    for (int i = 0; i < in->count; i++) {
        if (i == frame)
            ck_assert_int_ge(avfilter_graph_send_command(g.graph, "avdenoise_vulkan", "sigma",
                                                         "0.1", NULL, 0, 0), 0);
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    }
    ck_assert_int_ge(graph_send(&g, NULL), 0);
    graph_close(&g);
    return g.out;
}

static void check_command(const Clip *in, int first)
{
    const Area all  = component_area(in->frames[0], 0);
    const Clip *out = with_command_at(in, first);

    ck_assert_int_eq(out->count, in->count);
    ck_assert_double_gt(area_error(out->frames[first - 1], in->frames[first - 1], 0, all), 30);
    for (int i = first; i < in->count; i++) {
        ck_assert_double_lt(area_error(out->frames[i], in->frames[i], 0, all), 0.1);
        ck_assert_double_eq_tol(reported_sigma(out, i, 0), 0.1, 0.001);
    }
}

/* Before the hold is known to be long, just when it is, and after. */
START_TEST(a_command_acts_while_a_picture_is_held)
{
    for (int copy = 2; copy <= 8; copy += 2)
        check_command(frozen_clip(12), MOVING + copy);
}
END_TEST

SUITE(filter_holds)
{
    add_filter_test(suite, a_hold_looks_like_the_frames_round_it, NULL);
    add_filter_test(suite, a_held_picture_with_no_neighbours_is_left_alone, NULL);
    add_filter_test(suite, a_chunk_may_start_or_end_near_a_hold, TAG_SLOW);
    add_filter_test(suite, a_command_acts_while_a_picture_is_held, NULL);
}
