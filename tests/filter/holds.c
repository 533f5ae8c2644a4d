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
 * A picture that is held: chunks still join, and commands still act.
 */

#include "driver.h"
#include "graph.h"

#define MOVING 12

static Clip *frozen_clip(int copies)
{
    Clip *clip = clip_shoot(SMALL, usual_shot, MOVING + 1);

    clip_append(clip, clip, MOVING, 1, copies - 1);
    return clip;
}

START_TEST(a_chunk_may_start_inside_a_freeze_frame)
{
    const Clip *in    = frozen_clip(140);
    const Clip *whole = denoise(in, DEFAULTS);
    const Clip *chunk = denoise(clip_part(in, 30, in->count - 30), DEFAULTS);

    expect_filtered(in, whole, 7, "a freeze frame");
    for (int i = 0; i < chunk->count; i++) {
        ck_assert_msg(same_frame(chunk->frames[i], whole->frames[30 + i]), "frame %d", 30 + i);
        ck_assert_double_eq(reported_sigma(chunk, i, 0), reported_sigma(whole, 30 + i, 0));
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
    add_filter_test(suite, a_chunk_may_start_inside_a_freeze_frame, NULL);
    add_filter_test(suite, a_command_acts_while_a_picture_is_held, NULL);
}
