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
 * Noise that differs over the picture, or that is clipped in part of it.
 */

#include <math.h>

#include "graph.h"

#define LENGTH   6

static Clip *shoot(double sigma)
{
    Shot shot = usual_shot;

    shot.sigma = sigma;
    return clip_shoot(LARGE, shot, LENGTH);
}

static void paste(Clip *clip, const Clip *other, Area area)
{
    for (int i = 0; i < 3 * clip->count; i++) {
        const int c = i % 3, shift = c > 0;

        for (int y = area.y >> shift; y < (area.y + area.height) >> shift; y++)
            for (int x = area.x >> shift; x < (area.x + area.width) >> shift; x++)
                sample_set(clip->frames[i / 3], c, x, y, sample_get(other->frames[i / 3], c, x, y));
    }
}

/* Away from the border, each side is within 1 dB of what it is when it fills the frame. */
START_TEST(each_part_is_filtered_for_its_own_noise)
{
    const Area inset   = { .width = 100, .height = LARGE.height };
    const Area inside  = { .width = 72, .height = LARGE.height };
    const Area outside = { .x = 128, .width = 128, .height = LARGE.height };
    const Clip *faint = shoot(3), *strong = shoot(12);
    Clip *in          = clip_part(faint, 0, LENGTH);

    paste(in, strong, inset);
    const Clip *out = denoise(in, DEFAULTS);

    ck_assert_double_gt(area_psnr(out, 0, inside), area_psnr(in, 0, inside) + 2 * DENOISED);
    ck_assert_double_eq_tol(area_psnr(out, 0, inside),
                            area_psnr(denoise(strong, DEFAULTS), 0, inside), 1.0);
    ck_assert_double_eq_tol(area_psnr(out, 0, outside),
                            area_psnr(denoise(faint, DEFAULTS), 0, outside), 0.5);
    expect_sigma(out, LENGTH / 2, 0, sqrt((100 * 12 * 12 + 156 * 3 * 3) / 256.0), 0.1, "inset");
}
END_TEST

static double dark_wall(double value, int component, int x, int y, int time)
{
    return component ? value : x < 96 ? 16 : 26;
}

START_TEST(clipped_black_does_not_hide_the_noise_beside_it)
{
    const Area wall = { .x = 104, .width = LARGE.width - 104, .height = LARGE.height };
    Clip *in        = clip_shoot(LARGE, (Shot) { .sigma = 4, .paint = dark_wall }, LENGTH);

    for (int i = 0; i < LENGTH; i++)
        for (int y = 0; y < LARGE.height; y++)
            for (int x = 0; x < LARGE.width; x++)
                sample_set(in->frames[i], 0, x, y, fmax(sample_get(in->frames[i], 0, x, y), 16));
    const Clip *out = denoise(in, DEFAULTS);

    /* Clipped at its mean, noise keeps this share of its variance. */
    const double kept = (1 - 1 / M_PI) / 2;

    expect_sigma(out, LENGTH / 2, 0, 4 * sqrt((96 * kept + 160) / 256), 0.05, "clipped");
    ck_assert_double_gt(area_psnr(out, 0, wall), area_psnr(in, 0, wall) + 4 * DENOISED);
}
END_TEST

SUITE(filter_uneven)
{
    add_filter_test(suite, each_part_is_filtered_for_its_own_noise, TAG_SLOW);
    add_filter_test(suite, clipped_black_does_not_hide_the_noise_beside_it, TAG_SLOW);
}
