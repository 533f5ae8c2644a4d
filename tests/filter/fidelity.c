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
 * The noise is measured truly, and what is not noise stays.
 */

#include <math.h>

#include "graph.h"

#define LENGTH   9

static void check_noise(double sigma, int grain, double share, const char *what)
{
    Shot shot = usual_shot;
    const Clip *in, *out;

    shot.sigma = sigma;
    shot.grain = grain;
    in         = clip_shoot(LARGE, shot, LENGTH);
    out        = denoise(in, DEFAULTS);

    for (int c = 0; c < 3; c++) {
        const Area all = component_area(in->frames[0], c);
        double moved   = 0;

        for (int i = 0; i < LENGTH; i++) {
            expect_sigma(out, i, c, sigma, share, what);
            moved +=
                (area_mean(out->frames[i], c, all) - area_mean(in->frames[i], c, all)) / LENGTH;
        }
        ck_assert_msg(fabs(moved) <= 0.05, "%s: the mean of component %d moves by %.3f", what, c,
                      moved);
    }
    ck_assert_double_eq_tol(reported(out, LENGTH / 2, "rho"), grain ? 2.0 / 3 : 0, 0.1);
    expect_filtered(in, out, 7, what);
}

START_TEST(sigma_is_true_and_the_mean_stays)
{
    check_noise(4, 0, 0.15, "white, 4");
    check_noise(10, 0, 0.1, "white, 10");
    check_noise(25, 0, 0.1, "white, 25");
    check_noise(6, 1, 0.1, "grain");
}
END_TEST

static void check_clean(Shot shot)
{
    const Clip *out = denoise(clip_shoot(LARGE, shot, 6), DEFAULTS);

    for (int c = 0; c < 3; c++)
        ck_assert_msg(clip_psnr(out, c) >= 55, "seed %u, component %d: %.2f dB", shot.seed, c,
                      clip_psnr(out, c));
}

START_TEST(clean_video_is_not_harmed)
{
    check_clean((Shot){ .seed = 1, .dx = 1.25, .dy = 0.5 });
    check_clean((Shot){ .seed = 2, .dx = -3 });
}
END_TEST

START_TEST(neutral_chroma_stays)
{
    const Clip *in = clip_shoot(LARGE, usual_shot, 4);
    const Area all = component_area(in->frames[0], 1);

    for (int i = 0; i < in->count; i++)
        for (int c = 1; c < 3; c++)
            for (int at = 0; at < all.width * all.height; at++)
                sample_set(in->frames[i], c, at % all.width, at / all.width, 128);
    expect_filtered(in, denoise(in, DEFAULTS), 1, "neutral chroma");
}
END_TEST

SUITE(filter_fidelity)
{
    add_filter_test(suite, sigma_is_true_and_the_mean_stays, TAG_SLOW);
    add_filter_test(suite, clean_video_is_not_harmed, TAG_SLOW);
    add_filter_test(suite, neutral_chroma_stays, TAG_SLOW);
}
