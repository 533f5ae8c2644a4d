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
 * Cuts, fades and flashes, and things that move.
 */

#include <math.h>

#include "graph.h"

#define LENGTH   12

START_TEST(nothing_crosses_a_cut)
{
    static const struct {
        int    length;
        double sigma;
    } scenes[] = { { 5, 10 }, { 1, 10 }, { 4, 5 }, { 5, 25 }, { 1, 10 }, { 1, 20 }, { 2, 6 } };
    const Clip *alone[FF_ARRAY_ELEMS(scenes)];
    Clip *in = clip_new();
    const Clip *out;
    int at = 0;

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++) {
        const Clip *scene =
            clip_shoot(LARGE, (Shot){ .seed = 10 + s, .sigma = scenes[s].sigma, .dx = s - 2.5 },
                       scenes[s].length);

        clip_append(in, scene, 0, scene->count, 1);
        alone[s] = denoise(scene, DEFAULTS);
    }
    out = denoise(in, DEFAULTS);

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++) {
        for (int i = 0; i < scenes[s].length; i++, at++) {
            ck_assert_msg(reported(out, at, "scene_cut") == (s && !i),
                          "the flag of frame %d is wrong", at);
            ck_assert_msg(same_frame(out->frames[at], alone[s]->frames[i]),
                          "frame %d is not that of its scene alone", at);
            /* With so few neighbours, some texture passes for noise. */
            expect_near(reported(out, at, "sigma_y"), scenes[s].sigma,
                        scenes[s].length > 2 ? 0.1 : 0.2, "sigma", at);
        }
    }
}
END_TEST

static double fade(double value, int component, int x, int y, int time)
{
    const double rest = component ? 128 : 48;

    return rest + (value - rest) * (1 - 0.06 * time);
}

static double flash(double value, int component, int x, int y, int time)
{
    return value + (!component && time == LENGTH / 2 ? 30 : 0);
}

static void check_lighting(const Clip *steady, double (*paint)(double, int, int, int, int),
                           const char *what)
{
    Shot shot = usual_shot;
    const Clip *in, *out;

    shot.paint = paint;
    in         = clip_shoot(LARGE, shot, LENGTH);
    out        = denoise(in, DEFAULTS);

    for (int i = 0; i < LENGTH; i++) {
        const Area all   = component_area(in->frames[i], 0);
        const double lag = area_mean(out->frames[i], 0, all) - area_mean(in->frames[i], 0, all);

        ck_assert_msg(fabs(lag) <= 0.05, "%s: the mean of frame %d moves by %.3f", what, i, lag);
        ck_assert_double_ge(frame_psnr(out, i, 0), frame_psnr(in, i, 0) + FRAME_GAIN);
        expect_near(reported(out, i, "sigma_y"), reported(steady, i, "sigma_y"), 0.05, what, i);
    }
}

START_TEST(fade_and_flash_do_not_lag)
{
    const Clip *steady = denoise(clip_shoot(LARGE, usual_shot, LENGTH), DEFAULTS);

    check_lighting(steady, fade, "fade");
    check_lighting(steady, flash, "flash");
}
END_TEST

#define CONTRAST 10 ///< no more than the noise

static Area object_at(int time)
{
    return (Area){ 24 + 12 * time, 40, 24, 48 };
}

static double crossing(double value, int component, int x, int y, int time)
{
    const Area o = object_at(time);

    return 128 + CONTRAST * (!component && x >= o.x && x < o.x + o.width && y >= o.y &&
                             y < o.y + o.height);
}

START_TEST(faint_object_leaves_no_trail)
{
    const Clip *in = clip_shoot(LARGE, (Shot){ .seed = 1, .sigma = 10, .paint = crossing }, LENGTH);
    const Clip *out = denoise(in, DEFAULTS);
    double moved[3] = { 0 };

    /* Where it has just been, where it is, and where it will be. */
    for (int i = 0; i < LENGTH; i++) {
        for (int side = 0; side < 3; side++) {
            Area area = object_at(i);

            area.x += (side - 1) * area.width;
            moved[side] +=
                (area_mean(out->frames[i], 0, area) - area_mean(in->frames[i], 0, area)) / LENGTH;
        }
    }
    expect_filtered(in, out, 7, "flat field");
    ck_assert_msg(fabs(moved[0]) < 0.05 * CONTRAST && fabs(moved[1]) < 0.1 * CONTRAST &&
                      fabs(moved[2]) < 0.05 * CONTRAST,
                  "the mean moves by %.2f behind, %.2f on it and %.2f ahead", moved[0], moved[1],
                  moved[2]);
}
END_TEST

/* Judged in the middle of the middle frame, which all of the window sees. */
static void check_reach(Shape shape, double dx, double dy, const char *options)
{
    const Area middle = { shape.width / 2 - 48, shape.height / 2 - 32, 96, 64 };
    const Clip *still = clip_shoot(shape, (Shot){ .seed = 1, .sigma = 10 }, 5);
    const Clip *pan   = clip_shoot(shape, (Shot){ .seed = 1, .sigma = 10, .dx = dx, .dy = dy }, 5);
    const Clip *rest  = denoise(still, "%s", options);
    const Clip *fast  = denoise(pan, "%s", options);
    const double psnr = area_psnr(clip_part(fast, 2, 1), 0, middle);
    const double gain = psnr - area_psnr(clip_part(pan, 2, 1), 0, middle);
    const double loss = area_psnr(clip_part(rest, 2, 1), 0, middle) - psnr;

    for (int i = 0; i < fast->count; i++)
        ck_assert_msg(!reported(fast, i, "scene_cut"), "a pan of %g, %g has a cut at frame %d", dx,
                      dy, i);
    ck_assert_msg(gain >= FRAME_GAIN, "a pan of %g, %g gains %.2f dB", dx, dy, gain);
    ck_assert_msg(loss < 1, "a pan of %g, %g loses %.2f dB", dx, dy, loss);
    expect_near(reported(fast, 2, "sigma_y"), 10, 0.1, "pan", 2);
}

START_TEST(motion_reaches_64_pixels)
{
    check_reach((Shape){ AV_PIX_FMT_GRAY8, 640, 128 }, 64, 0, DEFAULTS);
}
END_TEST

START_TEST(motion_reaches_64_pixels_at_1080p)
{
    for (int i = 0; i < 9; i++)
        if (i != 4)
            check_reach((Shape){ AV_PIX_FMT_YUV420P, 1920, 1080 }, (i % 3 - 1) * 64,
                        (int)(i / 3 - 1) * 64, DEFAULTS);
}
END_TEST

SUITE(filter_scenes)
{
    add_filter_test(suite, nothing_crosses_a_cut, TAG_SLOW);
    add_filter_test(suite, fade_and_flash_do_not_lag, TAG_SLOW);
    add_filter_test(suite, faint_object_leaves_no_trail, TAG_SLOW);
    add_filter_test(suite, motion_reaches_64_pixels, TAG_SLOW);
    add_filter_test(suite, motion_reaches_64_pixels_at_1080p, TAG_HEAVY);
}
