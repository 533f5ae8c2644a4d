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
 * The options and commands that choose what is changed, and what is shown.
 */

#include <math.h>

#include "driver.h"
#include "graph.h"

#define LENGTH 6

static double removed(const Clip *in, const Clip *out, int index)
{
    return area_error(in->frames[index], out->frames[index], 0, component_area(in->frames[0], 0));
}

START_TEST(zero_strength_is_exact)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 3);

    expect_filtered(in, denoise(in, DEFAULTS ":strength=0"), 0, "strength=0");
    expect_filtered(in, denoise(in, DEFAULTS ":chroma_strength=0"), 1, "chroma_strength=0");
    expect_filtered(in, denoise(in, DEFAULTS ":strength=0:chroma_strength=1"), 6, "chroma alone");
}
END_TEST

START_TEST(planes_are_chosen_by_mask)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 3);

    for (int mask = 0; mask < 7; mask++) {
        char options[64];

        snprintf(options, sizeof(options), DEFAULTS ":planes=%d", mask);
        expect_filtered(in, denoise(in, "%s", options), mask, options);
    }
}
END_TEST

START_TEST(disabled_frames_are_exact)
{
    const Clip *in     = clip_shoot(SMALL, usual_shot, 12);
    const Clip *always = denoise(in, DEFAULTS);
    const Clip *out    = denoise(in, DEFAULTS ":enable='between(n,2,4)+gte(n,9)'");

    expect_filtered(in, always, 7, "always on");
    for (int i = 0; i < in->count; i++) {
        const int enabled = (i >= 2 && i <= 4) || i >= 9;

        ck_assert_int_eq(out->frames[i]->pts, i);
        ck_assert_msg(same_frame(out->frames[i], (enabled ? always : in)->frames[i]), "frame %d",
                      i);
    }
}
END_TEST

START_TEST(commands_apply_from_the_next_frame)
{
    static const struct {
        int         frame;
        int         accepted;
        const char *option, *value;
    } commands[] = {
        {  2, 1, "strength",        "0"   },
        {  4, 1, "chroma_strength", "1"   },
        {  6, 1, "strength",        "1"   },
        {  6, 1, "sigma",           "12"  },
        {  8, 1, "chroma_sigma",    "7"   },
        {  8, 1, "rho",             "0.2" },
        {  9, 0, "strength",        "11"  },
        {  9, 0, "radius",          "1"   },
        { 10, 1, "sigma",           "0"   },
        { 10, 1, "chroma_sigma",    "0"   },
    };
    const Clip *in       = clip_shoot(SMALL, usual_shot, 12);
    const Clip *measured = denoise(in, DEFAULTS);
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, driver_device()), 0);
    for (int i = 0; i <= in->count; i++) {
        for (int c = 0; c < FF_ARRAY_ELEMS(commands); c++)
            if (commands[c].frame == i)
                ck_assert_int_eq(avfilter_graph_send_command(g.graph, "avdenoise_vulkan",
                                                             commands[c].option, commands[c].value,
                                                             NULL, 0, 0) >= 0,
                                 commands[c].accepted);
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    }
    graph_close(&g);

    ck_assert_int_eq(g.out->count, in->count);
    for (int i = 0; i < in->count; i++) {
        const int pinned = i >= 6 && i < 10;

        ck_assert_int_eq(same_component(in->frames[i], g.out->frames[i], 0), i >= 2 && i < 6);
        ck_assert_int_eq(same_component(in->frames[i], g.out->frames[i], 1), i >= 2 && i < 4);
        expect_near(reported(g.out, i, "sigma_y"), pinned ? 12 : reported(measured, i, "sigma_y"),
                    1e-3, "luma", i);
        expect_near(reported(g.out, i, "sigma_v"),
                    !pinned ? reported(measured, i, "sigma_v") :
                    i < 8   ? 12 :
                              7,
                    1e-3, "chroma", i);
    }
    expect_near(reported(g.out, 8, "rho"), 0.2, 0.01, "rho", 8);
}
END_TEST

START_TEST(more_strength_or_sigma_removes_more)
{
    const Clip *in     = clip_shoot(SMALL, usual_shot, 3);
    double by_strength = 0, by_sigma = 0;

    for (int step = 0; step < 5; step++) {
        const double scale  = 0.5 * (1 << step);
        const double first  = removed(in, denoise(in, DEFAULTS ":strength=%g", scale), 1);
        const double second = removed(in, denoise(in, DEFAULTS ":sigma=%g", 10 * scale), 1);

        ck_assert_double_gt(first, by_strength);
        ck_assert_double_gt(second, by_sigma);
        by_strength = first;
        by_sigma    = second;
    }
}
END_TEST

static void check_noise_and_split(const AVFrame *in, const AVFrame *out, const AVFrame *noise,
                                  const AVFrame *split)
{
    for (int c = 0; c < 3; c++) {
        const Area area = component_area(in, c);
        int wrong_noise = 0, wrong_split = 0;

        for (int y = 0; y < area.height; y++) {
            for (int x = 0; x < area.width; x++) {
                const double before = sample_get(in, c, x, y), after = sample_get(out, c, x, y);

                /* A tie may round either way. */
                wrong_noise += fabs(sample_get(noise, c, x, y) - (128 + before - after)) > 1;
                wrong_split += sample_get(split, c, x, y) != (x < area.width / 2 ? before : after);
            }
        }
        ck_assert_int_eq(wrong_noise, 0);
        ck_assert_int_eq(wrong_split, 0);
    }
}

START_TEST(show_draws_what_it_names)
{
    const Clip *in     = clip_shoot(SMALL, (Shot){ .seed = 1, .sigma = 10, .dx = 6 }, LENGTH);
    const Clip *out    = denoise(in, DEFAULTS);
    const Clip *noise  = denoise(in, DEFAULTS ":show=noise");
    const Clip *split  = denoise(in, DEFAULTS ":show=split");
    const Clip *motion = denoise(in, DEFAULTS ":show=motion");

    for (int i = 1; i < LENGTH; i++) {
        check_noise_and_split(in->frames[i], out->frames[i], noise->frames[i], split->frames[i]);

        /* The arrow from (48, 16) points to where that was a frame ago, and no further. */
        ck_assert_double_eq(area_mean(motion->frames[i], 0, (Area){ 48, 16, 6, 1 }), 235);
        ck_assert_double_eq(
            area_error(motion->frames[i], out->frames[i], 0, (Area){ 32, 0, 14, 32 }), 0);
        ck_assert_double_eq(
            area_error(motion->frames[i], out->frames[i], 0, (Area){ 57, 0, 7, 32 }), 0);
        ck_assert(same_component(motion->frames[i], out->frames[i], 1));
    }
}
END_TEST

START_TEST(limit_and_keep_hold_the_change_back)
{
    const Clip *in      = clip_shoot(SMALL, usual_shot, 3);
    const Clip *full    = denoise(in, DEFAULTS);
    const Clip *limited = denoise(in, DEFAULTS ":limit=3.9:dither=1");
    double most         = 0;

    for (int y = 0; y < SMALL.height; y++)
        for (int x = 0; x < SMALL.width; x++)
            most = fmax(most, fabs(sample_get(limited->frames[1], 0, x, y) -
                                   sample_get(in->frames[1], 0, x, y)));
    ck_assert_double_eq(most, 3);
    ck_assert_double_gt(clip_psnr(limited, 0), clip_psnr(in, 0) + 1.5);

    expect_near(removed(in, denoise(in, DEFAULTS ":keep=0.5"), 1), removed(in, full, 1) / 4, 0.02,
                "what keep=0.5 removes", 1);
    expect_same(in, denoise(in, DEFAULTS ":keep=1:dither=1"), "keep=1");
}
END_TEST

static double ramp(int x)
{
    return 60 + 4.0 * x / SMALL.width;
}

static double paint_ramp(double value, int component, int x, int y, int time)
{
    return ramp(x);
}

/* The root mean square of what the means of the columns are off by. */
static double banding(const Clip *clip)
{
    double sum = 0;

    for (int x = 0; x < SMALL.width; x++) {
        double mean = 0;

        for (int i = 0; i < clip->count; i++)
            mean += area_mean(clip->frames[i], 0, (Area){ x, 0, 1, SMALL.height }) / clip->count;
        sum += (mean - ramp(x)) * (mean - ramp(x));
    }
    return sqrt(sum / SMALL.width);
}

static double paint_slope(double value, int component, int x, int y, int time)
{
    return 40 + 3 * y;
}

START_TEST(dither_spares_detail_and_deep_formats)
{
    const Clip *slope   = clip_shoot(SMALL, (Shot){ .sigma = 2, .paint = paint_slope }, 3);
    const Clip *deep    = clip_shoot(SMALL_AS(AV_PIX_FMT_YUV420P10),
                                     (Shot){ .sigma = 1, .paint = paint_ramp }, 3);

    for (int i = 0; i < 2; i++) {
        const Clip *in  = i ? deep : slope;
        const Clip *out = denoise(in, DEFAULTS);

        expect_same(out, denoise(in, DEFAULTS ":dither=0"), "dither=auto");
        ck_assert(!same_frame(out->frames[0], denoise(in, DEFAULTS ":dither=1")->frames[0]));
    }
}
END_TEST

START_TEST(dither_leaves_no_bands)
{
    const Clip *in       = clip_shoot(SMALL, (Shot){ .sigma = 1, .paint = paint_ramp }, 9);
    const Clip *dithered = denoise(in, DEFAULTS ":strength=2:dither=1");

    ck_assert_double_gt(banding(denoise(in, DEFAULTS ":strength=2:dither=0")), 0.15);
    ck_assert_double_lt(banding(denoise(in, DEFAULTS ":strength=2")), 0.1);
    ck_assert_double_lt(banding(dithered), 0.1);
    ck_assert_double_gt(clip_psnr(dithered, 0), clip_psnr(in, 0) + DENOISED);
}
END_TEST

SUITE(filter_controls)
{
    add_filter_test(suite, zero_strength_is_exact, NULL);
    add_filter_test(suite, commands_apply_from_the_next_frame, NULL);
    add_filter_test(suite, disabled_frames_are_exact, TAG_SLOW);
    add_filter_test(suite, planes_are_chosen_by_mask, TAG_SLOW);
    add_filter_test(suite, more_strength_or_sigma_removes_more, TAG_SLOW);
    add_filter_test(suite, show_draws_what_it_names, TAG_SLOW);
    add_filter_test(suite, limit_and_keep_hold_the_change_back, TAG_SLOW);
    add_filter_test(suite, dither_spares_detail_and_deep_formats, TAG_SLOW);
    add_filter_test(suite, dither_leaves_no_bands, TAG_SLOW);
}
