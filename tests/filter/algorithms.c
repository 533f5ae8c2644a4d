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
 * Each algorithm and each way of matching does its job.
 */

#include "graph.h"

#define LENGTH 9

static double check(const Clip *in, const char *options)
{
    const Clip *out = denoise(in, "%s", options);

    expect_filtered(in, out, 7, options);
    return clip_psnr(out, 0);
}

START_TEST(non_local_means_denoise)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, LENGTH);
    const Clip *nlm = denoise(in, "algo=nlm:strength=2");

    expect_filtered(in, nlm, 7, "algo=nlm");
    ck_assert(!av_dict_get(nlm->frames[0]->metadata, "lavfi.avdenoise.sigma_y", NULL, 0));
    ck_assert_double_eq(reported(nlm, 1, "scene_cut"), 0);

    ck_assert_double_gt(check(in, "algo=nlmhq"), clip_psnr(nlm, 0));
    expect_filtered(in, denoise(in, "algo=nlmhq:chroma_strength=0"), 1, "algo=nlmhq on luma");
}
END_TEST

START_TEST(prefilters_change_only_the_matching)
{
    static const char *const options[] = { "prefilter=nlm", "prefilter=bilateral" };
    const Clip *in                     = clip_shoot(SMALL, usual_shot, LENGTH);
    const double without               = check(in, DEFAULTS ":prefilter=off");

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        const double with = check(in, options[i]);

        ck_assert_msg(with != without && with > without - 0.5, "%s: %.2f dB against %.2f",
                      options[i], with, without);
        expect_same(in, denoise(in, "%s:strength=0", options[i]), options[i]);
    }
}
END_TEST

START_TEST(following_motion_pays)
{
    const Shot pan   = { .seed = 1, .sigma = 10, .dx = 3, .dy = -2 };
    const Clip *in   = clip_shoot(SMALL, pan, LENGTH);
    const double off = clip_psnr(denoise(in, DEFAULTS ":motion=off"), 0);

    ck_assert_double_gt(off, clip_psnr(in, 0) + DENOISED);
    ck_assert_double_gt(check(in, DEFAULTS ":motion=direct"), off + 0.5);
    ck_assert_double_gt(check(in, DEFAULTS ":motion=chained"), off + 0.5);
}
END_TEST

START_TEST(presets_form_a_ladder)
{
    static const char *const presets[] = {
        "preset=veryfast", "preset=fast", "preset=medium", "preset=slow", "preset=veryslow"
    };
    const Shot shot = { .seed = 1, .sigma = 25, .dx = 1.25, .dy = 0.5 };
    const Clip *in  = clip_shoot(LARGE, shot, 16);
    double below    = 0;

    for (int i = 0; i < FF_ARRAY_ELEMS(presets); i++) {
        const double psnr = check(in, presets[i]);

        ck_assert_msg(psnr > below, "%s: %.2f dB after %.2f", presets[i], psnr, below);
        below = psnr;
    }
}
END_TEST

START_TEST(expert_options_denoise)
{
    static const char *const options[] = {
        "grouping=best:shrink=hard:radius=2", "grouping=best:mismatch=1", "shrink=pooled:refine=2",
        "radius=1:step=1", "radius=8:search=16", "search=0", "algo=nlmhq:radius=0:search=5:patch=2"
    };
    const Clip *in = clip_shoot(SMALL, usual_shot, 20);

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++)
        check(in, options[i]);
    ck_assert_double_gt(check(in, "preset=medium"), check(in, "radius=0"));
}
END_TEST

SUITE(filter_algorithms)
{
    add_filter_test(suite, non_local_means_denoise, TAG_SLOW);
    add_filter_test(suite, prefilters_change_only_the_matching, TAG_SLOW);
    add_filter_test(suite, following_motion_pays, TAG_SLOW);
    add_filter_test(suite, presets_form_a_ladder, TAG_HEAVY);
    add_filter_test(suite, expert_options_denoise, TAG_HEAVY);
}
