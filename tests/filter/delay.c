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
 * The option delay: no frame is held for longer, and what it allows is put to use.
 */

#include <math.h>

#include "driver.h"
#include "graph.h"

static const Shot other_shot = { .seed = 7, .sigma = 10, .dx = -1 };

/* Runs the filter, and checks after each frame that it holds no more than it may. */
static Clip *run_live(const Clip *in, const char *options, int delay)
{
    char chain[128];
    Graph g;

    snprintf(chain, sizeof(chain), FILTER "%s:delay=%d", options, delay);
    ck_assert_int_ge(graph_open(&g, in->frames[0], chain, driver_device()), 0);
    for (int i = 0; i < in->count; i++) {
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
        ck_assert_msg(i + 1 - g.out->count <= delay, "%s holds %d frames after frame %d", chain,
                      i + 1 - g.out->count, i);
    }
    ck_assert_int_ge(graph_send(&g, NULL), 0);
    graph_close(&g);

    ck_assert_int_eq(g.out->count, in->count);
    for (int i = 0; i < in->count; i++)
        ck_assert((g.out->truth[i] = av_frame_clone(in->truth[i])));
    return g.out;
}

/* All that makes a frame wait: a window, repeats, a hold, a cut, and copies that are not exact. */
static Clip *waiting_clip(void)
{
    const Clip *shot = clip_shoot(SMALL, usual_shot, 8);
    Clip *clip       = clip_part(shot, 0, 4), *near = clip_new();

    clip_append(clip, shot, 4, 1, 3);
    clip_append(clip, shot, 5, 1, 7);
    clip_append(clip, shot, 6, 2, 1);
    clip_append(near, clip_shoot(SMALL, other_shot, 3), 0, 3, 3);
    clip_append(clip, clip_jitter(near), 0, near->count, 1);
    return clip;
}

START_TEST(no_frame_is_held_for_longer)
{
    static const struct {
        const char *options;
        int         delay;
    } runs[] = {
        { QUICK, 0 }, { QUICK, 1 }, { QUICK, 5 }, { QUICK, 11 }, { QUICK, 14 },
        { QUICK ":sigma=10", 0 }, { QUICK ":sigma=10", 6 }, { QUICK ":fields=1", 0 },
    };
    const Clip *in = waiting_clip();

    for (int i = 0; i < FF_ARRAY_ELEMS(runs); i++) {
        const Clip *out = run_live(in, runs[i].options, runs[i].delay);

        for (int frame = 0; frame < in->count; frame++)
            ck_assert_msg(frame_psnr(out, frame, 0) > frame_psnr(in, frame, 0) + DENOISED,
                          "%s:delay=%d leaves frame %d", runs[i].options, runs[i].delay, frame);
    }
}
END_TEST

START_TEST(a_longer_delay_comes_closer)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 16);
    const Clip *usual = denoise(in, DEFAULTS);
    const Clip *none  = run_live(in, DEFAULTS, 0);
    const double some = clip_psnr(run_live(in, DEFAULTS, 3), 0);

    expect_filtered(in, none, 7, "no delay");
    ck_assert_double_gt(frame_psnr(none, 12, 0), frame_psnr(none, 0, 0) + 1);
    ck_assert_double_gt(some, clip_psnr(none, 0) + 0.2);
    ck_assert_double_gt(clip_psnr(usual, 0), some);
    expect_same(run_live(in, DEFAULTS, 15), usual, "the usual delay");
}
END_TEST

START_TEST(two_sweeps_and_repairs_keep_to_it)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 11);

    for (int delay = 0; delay <= 3; delay += 3) {
        expect_filtered(in, run_live(in, "preset=slow:step=8", delay), 7, "two sweeps");
        expect_filtered(in, run_live(in, DEFAULTS ":dirt=1:flicker=1", delay), 7, "repairs");
    }
}
END_TEST

START_TEST(a_cut_leaves_no_ghost)
{
    const Clip *after = clip_shoot(SMALL, other_shot, 4);
    Clip *in          = clip_shoot(SMALL, usual_shot, 4);
    const Clip *out;

    clip_append(in, after, 0, after->count, 1);
    out = run_live(in, DEFAULTS, 0);
    ck_assert_double_eq(reported(out, 4, "scene_cut"), 1);
    expect_same(clip_part(out, 4, after->count), run_live(after, DEFAULTS, 0), "after a cut");
}
END_TEST

START_TEST(a_hold_fades_to_its_input_without_a_jump)
{
    const int start = 5, length = 24;
    Clip *in = clip_shoot(SMALL, usual_shot, start + 1);

    clip_append(in, in, start, 1, length - 1);
    for (int delay = 0; delay <= 10; delay += 10) {
        const Clip *out = run_live(in, DEFAULTS, delay);
        const Area all  = component_area(in->frames[0], 0);

        ck_assert_double_gt(frame_psnr(out, start + 7, 0), frame_psnr(in, start, 0) + FRAME_GAIN);
        for (int i = start + 1; i < in->count; i++)
            ck_assert_double_lt(sqrt(area_error(out->frames[i], out->frames[i - 1], 0, all)),
                                usual_shot.sigma / 10);
        for (int i = start + 20; i < in->count; i++)
            ck_assert(same_frame(out->frames[i], in->frames[i]));
    }
}
END_TEST

SUITE(filter_delay)
{
    add_filter_test(suite, no_frame_is_held_for_longer, NULL);
    add_filter_test(suite, a_longer_delay_comes_closer, TAG_SLOW);
    add_filter_test(suite, two_sweeps_and_repairs_keep_to_it, TAG_SLOW);
    add_filter_test(suite, a_cut_leaves_no_ghost, NULL);
    add_filter_test(suite, a_hold_fades_to_its_input_without_a_jump, TAG_SLOW);
}
