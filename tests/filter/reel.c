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
 * What a pipeline meets with nobody watching, at the defaults.
 */

#include <math.h>

#include "graph.h"

#define STILL_FRAMES 17

/* Fixed texture as fine as a pixel, between -1 and 1. */
static double speckle(int x, int y)
{
    return 2 * fmod(fabs(sin(12.9 * x + 78.2 * y + 0.01 * x * y)) * 4375.85, 1) - 1;
}

/* A head on rough paper is held, talks on twos, and is held again. */
static double paint_cartoon(double value, int component, int x, int y, int time)
{
    const int mouth = 2 + 3 * av_clip(time / 2 - 2, 0, 3);

    if (component)
        return value;
    if (hypot(x - 128, y - 64) > 44)
        return 130 + 10 * speckle(x, y);
    return abs(x - 128) < 12 && y >= 80 && y < 80 + mouth ? 100 : 200;
}

static double paint_slide(double value, int component, int x, int y, int time)
{
    return value + (component ? 0 : 12 * speckle(x, y + 500));
}

/* Lines of lettering scroll by. */
static double paint_screen(double value, int component, int x, int y, int time)
{
    const int row = y + 3 * time;

    if (component)
        return 128;
    return x > 20 && row % 12 < 7 && x % 6 < 5 && speckle(x, row / 2) > 0.2 ? 30 : 230;
}

static double paint_fade(double value, int component, int x, int y, int time)
{
    const double rest = component ? 128 : 16;

    return rest + (value - rest) * (1 - time / 6.0);
}

static double paint_gravel(double value, int component, int x, int y, int time)
{
    return component ? 128 : 128 + 50 * speckle(x + 3 * time, y + time);
}

/* Detail that is fainter than the noise, in a light that flickers. */
static double paint_room(double value, int component, int x, int y, int time)
{
    return component ? value : (value + 5 * speckle(x / 2, y)) * (1 + 0.01 * (time * time % 3));
}

static const Shot still_camera = { .seed = 7, .sigma = 5, .paint = paint_room };

START_TEST(clean_scenes_of_a_reel_stay_and_noise_goes)
{
    static const struct {
        const char *name;
        Shot        shot;
        int         length;
    } scenes[] = {
        { "a cartoon",      { .seed = 1, .paint = paint_cartoon },              16 },
        { "a slide",        { .seed = 2, .paint = paint_slide },                7  },
        { "a noisy camera", { .seed = 7, .paint = paint_room, .sigma = 5 },     9  },
        { "a short slide",  { .seed = 3, .paint = paint_slide },                3  },
        { "a screen",       { .seed = 4, .paint = paint_screen },               6  },
        { "live action",    { .seed = 5, .dx = 1.25, .dy = -0.5 },              6  },
        { "a fade",         { .seed = 6, .paint = paint_fade, .dx = 1 },        7  },
        { "fine texture",   { .seed = 8, .paint = paint_gravel },               5  },
    };
    Clip *in = clip_new();
    const Clip *out;
    int at = 0;

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++)
        clip_append(in, clip_shoot(LARGE, scenes[s].shot, scenes[s].length), 0, scenes[s].length,
                    1);
    out = denoise(in, DEFAULTS);

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++) {
        for (int i = 0; i < scenes[s].length; i++, at++) {
            for (int c = 0; c < 3; c++) {
                const double change = sqrt(area_error(out->frames[at], in->frames[at], c,
                                                      component_area(in->frames[at], c)));
                const double gain   = frame_psnr(out, at, c) - frame_psnr(in, at, c);

                /* From the black end of the fade on, there is nothing coarse to judge a cut by. */
                if (at < in->count - 6)
                    ck_assert_msg(!!reported(out, at, "scene_cut") == (s && !i),
                                  "%s: frame %d is taken for what it is not", scenes[s].name, i);
                ck_assert_msg(scenes[s].shot.sigma ? gain >= FRAME_GAIN : change <= 1,
                              "%s: component %d of frame %d changes by %.2f, and gains %.2f dB",
                              scenes[s].name, c, i, change, gain);
            }
        }
    }
}
END_TEST

START_TEST(a_still_camera_gets_the_mean_of_17_frames)
{
    const Clip *in    = clip_shoot(LARGE, still_camera, STILL_FRAMES);
    const Clip *out   = denoise(in, DEFAULTS);
    const double mean = frame_psnr(in, STILL_FRAMES / 2, 0) + 10 * log10(STILL_FRAMES);

    ck_assert_double_gt(frame_psnr(out, STILL_FRAMES / 2, 0), mean - 1);
    for (int i = 1; i < STILL_FRAMES; i++)
        ck_assert_double_lt(fabs(frame_psnr(out, i, 0) - frame_psnr(out, i - 1, 0)), 1);
}
END_TEST

static double paint_dim(double value, int component, int x, int y, int time)
{
    return component ? value : 24 + 0.3 * value;
}

static double paint_strobe(double value, int component, int x, int y, int time)
{
    return time % 4 == 2 ? value : paint_dim(value, component, x, y, time);
}

/* A dim frame shows a flash a tenth of its energy, so nine of them are worth 4 dB less to it. */
START_TEST(a_strobe_makes_no_cuts_and_costs_little)
{
    Shot shot          = { .seed = 1, .sigma = 5, .dx = 1.5, .paint = paint_dim };
    const Clip *steady = denoise(clip_shoot(LARGE, shot, 9), DEFAULTS);
    const Clip *bright, *out;

    shot.paint = NULL;
    bright     = denoise(clip_shoot(LARGE, shot, 9), DEFAULTS);
    shot.paint = paint_strobe;
    out        = denoise(clip_shoot(LARGE, shot, 9), DEFAULTS);
    ck_assert_double_gt(clip_psnr(bright, 0), 20 * log10(255 / shot.sigma) + FRAME_GAIN);
    for (int i = 0; i < out->count; i++) {
        ck_assert(!reported(out, i, "scene_cut"));
        ck_assert_double_gt(frame_psnr(out, i, 0), i % 4 == 2 ? frame_psnr(bright, i, 0) - 4.8 :
                                                                frame_psnr(steady, i, 0) - 0.1);
    }
}
END_TEST

/* An editor fades the noise with the picture, so the last frames lie among far noisier ones. */
START_TEST(each_frame_of_a_fade_is_filtered_for_its_own_noise)
{
    const double rest[3] = { 16, 128, 128 };
    const Clip *in = clip_shoot(LARGE, (Shot){ .seed = 1, .sigma = 8, .dx = 1.5, .grain = 1 }, 9);
    const Clip *out;

    for (int i = 0; i < 2 * in->count; i++) {
        AVFrame *frame    = (i % 2 ? in->truth : in->frames)[i / 2];
        const double gain = 1 - 0.1 * (i >> 1);

        for (int c = 0; c < 3; c++) {
            const Area area = component_area(frame, c);

            for (int n = 0; n < area.width * area.height; n++) {
                const int x = n % area.width, y = n / area.width;

                sample_set(frame, c, x, y, rest[c] + gain * (sample_get(frame, c, x, y) - rest[c]));
            }
        }
    }
    out = denoise(in, DEFAULTS);
    for (int i = 0; i < out->count; i++) {
        ck_assert_double_gt(frame_psnr(out, i, 0) - frame_psnr(in, i, 0),
                            i < out->count - 1 ? CLIP_GAIN : FRAME_GAIN - 0.5);
        expect_near(reported(out, i, "sigma_y"), 8 - 0.8 * i, 0.1, "sigma", i);
    }
}
END_TEST

SUITE(filter_reel)
{
    add_filter_test(suite, clean_scenes_of_a_reel_stay_and_noise_goes, TAG_SLOW);
    add_filter_test(suite, a_still_camera_gets_the_mean_of_17_frames, TAG_SLOW);
    add_filter_test(suite, a_strobe_makes_no_cuts_and_costs_little, TAG_SLOW);
    add_filter_test(suite, each_frame_of_a_fade_is_filtered_for_its_own_noise, TAG_SLOW);
}
