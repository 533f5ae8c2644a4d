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
 * What the shipped steering takes for noise, and what for picture.
 */

#include <math.h>
#include <string.h>

#include "graph.h"

#define LENGTH 10

START_TEST(carried_noise_goes_with_the_same_bytes_each_time)
{
    const Clip *in  = clip_shoot_sticky(SMALL, LENGTH);
    const Clip *out = denoise(in, DEFAULTS);

    for (int c = 0; c < 3; c++)
        ck_assert_double_gt(clip_psnr(out, c), clip_psnr(in, c) + FRAME_GAIN);
    expect_same(out, denoise(in, DEFAULTS), "a second run");
}
END_TEST

static double ground(double value, int component, int x, int y, int time)
{
    return component ? 128 : 90 + (value - 128) / 3;
}

/* Between 0 and 1, and the same for the same arguments. */
static double scattered(int a, int b)
{
    unsigned bits = (a * 7919u + b + 1) * 0x9E3779B1u;

    bits = (bits ^ bits >> 15) * 0x85EBCA6Bu;
    return (bits ^ bits >> 13) / 4294967296.0;
}

/* Each cell of 16x32 has a streak, which falls 37 pixels a frame. */
static double rain(double value, int component, int x, int y, int time)
{
    const int column  = x / 16, down = y + 37 * (LENGTH - time) + (int)(32 * scattered(column, 0));
    const double away = x % 16 - (3 + 8 * scattered(column, down / 32) + down % 32 / 8.0);

    return ground(value, component, x, y, time) +
           (!component && down % 32 < 14 ? 18 * exp(-away * away / 0.7) : 0);
}

static double stars(double value, int component, int x, int y, int time)
{
    const double dx = x % 20 - (6 + 8 * scattered(x / 20, y / 20));
    const double dy = y % 20 - (6 + 8 * scattered(y / 20, x / 20 + 99));

    return ground(value, component, x, y, time) + (component ? 0 : 12 * exp(-dx * dx - dy * dy));
}

/* They move with the pan. */
static double pores(double value, int component, int x, int y, int time)
{
    double sum = -2;

    for (int i = 0; i < 4; i++)
        sum += scattered(x + time + i % 2, y + i / 2);
    return ground(value, component, x, y, time) + (component ? 0 : 5 * sum);
}

/* A sensor's columns stand as still, but have no period. */
static double stripes(double value, int component, int x, int y, int time)
{
    return ground(value, component, x, y, time) + (component ? 0 : 4 * (x & 3) - 6);
}

static double blinds(double value, int component, int x, int y, int time)
{
    return ground(value, component, x, y, time) + (component ? 0 : 20 * (y & 3) - 30);
}

static const struct Detail {
    const char *name;
    Shot        shot;
} details[] = {
    { "rain",    { .seed = 1, .sigma = 4, .paint = rain } },
    { "stars",   { .seed = 2, .sigma = 4, .paint = stars } },
    { "pores",   { .seed = 3, .sigma = 4, .paint = pores, .dx = 1 } },
    { "stripes", { .seed = 4, .sigma = 4, .paint = stripes } },
    { "blinds",  { .seed = 5, .sigma = 2, .paint = blinds } },
};

static void check_detail(const struct Detail *detail)
{
    Shot plain  = detail->shot;
    double kept = 0, whole = 0;

    plain.paint = ground;

    const Clip *in      = clip_shoot(LARGE, detail->shot, LENGTH);
    const Clip *without = clip_shoot(LARGE, plain, LENGTH);
    const Clip *out     = denoise(in, DEFAULTS);

    for (int i = 0; i < LENGTH; i++) {
        for (int at = 0; at < LARGE.width * LARGE.height; at++) {
            const int x = at % LARGE.width, y = at / LARGE.width;
            const double under   = sample_get(without->truth[i], 0, x, y);
            const double feature = sample_get(in->truth[i], 0, x, y) - under;

            kept  += feature * (sample_get(out->frames[i], 0, x, y) - under);
            whole += feature * feature;
        }
    }
    ck_assert_msg(kept >= 0.6 * whole, "%s: %.2f is kept", detail->name, kept / whole);
    ck_assert_double_gt(clip_psnr(out, 0), clip_psnr(in, 0) + DENOISED);
}

START_TEST(faint_detail_stays_while_noise_goes)
{
    for (int i = 0; i < FF_ARRAY_ELEMS(details); i++)
        check_detail(&details[i]);
}
END_TEST

static double grey(double value, int component, int x, int y, int time)
{
    return component ? 128 : value;
}

/* Fine detail hides it only where that moves. */
START_TEST(faint_noise_goes)
{
    for (int i = 0; i < 2; i++) {
        const Shot shot = { .seed = 1, .sigma = 1.4, .paint = i ? grey : ground };
        const Clip *in  = clip_shoot(LARGE, shot, LENGTH);

        for (int n = 0; n < LENGTH && i; n++)
            for (int c = 1; c < 3; c++)
                memset(in->frames[n]->data[c], 128, in->frames[n]->linesize[c] * LARGE.height / 2);
        expect_filtered(in, denoise(in, DEFAULTS), i ? 1 : 7, "sigma 1.4");
    }
}
END_TEST

START_TEST(sigma_is_true_beside_bars_which_stay_exact)
{
    const Area bar = { .width = LARGE.width, .height = 18 };
    Clip *in       = clip_shoot(LARGE, usual_shot, LENGTH);

    for (int i = 0; i < LENGTH; i++)
        clip_fill(in, i, bar, 16);
    const Clip *out = denoise(in, DEFAULTS);

    expect_filtered(in, out, 7, "a letterbox");
    for (int i = 0; i < LENGTH; i++) {
        ck_assert_double_eq(area_error(in->frames[i], out->frames[i], 0, bar), 0);
        for (int c = 0; c < 3; c++)
            expect_sigma(out, i, c, usual_shot.sigma, 0.1, "a letterbox");
    }
}
END_TEST

START_TEST(clean_video_stays_and_reads_as_clean)
{
    const Clip *out = denoise(clip_shoot(LARGE, (Shot) { .seed = 1, .dx = 1.25 }, 6), DEFAULTS);

    for (int c = 0; c < 3; c++) {
        ck_assert_double_ge(clip_psnr(out, c), 55);
        ck_assert_double_lt(reported_sigma(out, 3, c), 0.5);
    }
}
END_TEST

START_TEST(it_serves_stills_fields_rgb_and_a_pinned_sigma)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, 6), *still = clip_part(in, 0, 1);
    const Clip *rgb = clip_shoot(SMALL_AS(AV_PIX_FMT_GBRP), usual_shot, 6);
    const Clip *out = denoise(in, DEFAULTS ":sigma=10");

    expect_filtered(in, out, 7, "pinned");
    expect_sigma(out, 0, 0, 10, 0.001, "pinned");
    ck_assert_double_lt(clip_psnr(denoise(in, DEFAULTS ":sigma=3"), 0), clip_psnr(out, 0) - 3);
    out = denoise(still, DEFAULTS);
    for (int c = 0; c < 3; c++)
        ck_assert_double_gt(clip_psnr(out, c), clip_psnr(still, c) + FRAME_GAIN);
    expect_filtered(in, denoise(in, DEFAULTS ":fields=1"), 7, "fields");
    expect_filtered(rgb, denoise(rgb, DEFAULTS), 7, "RGB");
}
END_TEST

/* A renderer's sample, sixty times as bright as white. */
START_TEST(a_firefly_leaves_no_ghost)
{
    const Area around = { .x = 20, .y = 20, .width = 17, .height = 17 };
    const Clip *in    = clip_shoot(SMALL_AS(AV_PIX_FMT_GRAYF32), (Shot) { .sigma = 5 }, 6);

    sample_set(in->frames[3], 0, 28, 28, 60 * 255);
    const Clip *out = denoise(in, DEFAULTS);

    for (int i = 2; i <= 4; i += 2)
        ck_assert_double_lt(area_error(out->frames[i], in->truth[i], 0, around), 5 * 5 / 2.0);
}
END_TEST

SUITE(filter_steering)
{
    add_filter_test(suite, carried_noise_goes_with_the_same_bytes_each_time, NULL);
    add_filter_test(suite, faint_detail_stays_while_noise_goes, TAG_SLOW);
    add_filter_test(suite, faint_noise_goes, TAG_SLOW);
    add_filter_test(suite, sigma_is_true_beside_bars_which_stay_exact, TAG_SLOW);
    add_filter_test(suite, clean_video_stays_and_reads_as_clean, TAG_SLOW);
    add_filter_test(suite, it_serves_stills_fields_rgb_and_a_pinned_sigma, TAG_SLOW);
    add_filter_test(suite, a_firefly_leaves_no_ghost, TAG_SLOW);
}
