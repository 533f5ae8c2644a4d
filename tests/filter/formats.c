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
 * Pixel formats: each is denoised, keeps its alpha, and keeps its precision.
 */

#include <math.h>

#include "libavfilter/avdenoise/pixel_format.h"

#include "graph.h"

#define LENGTH 4

static void check_format(enum AVPixelFormat format, const char *options)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const Clip *in                 = clip_shoot(SMALL_AS(format), usual_shot, LENGTH);
    const Clip *out                = denoise(in, "%s", options);
    char chain[256];

    expect_filtered(in, out, 7, desc->name);
    expect_sigma(out, 1, 0, usual_shot.sigma, 0.1, desc->name);
    expect_same(in, denoise(in, "%s:strength=0", options), desc->name);
    if (desc->nb_components >= 3 && !(desc->flags & AV_PIX_FMT_FLAG_RGB))
        expect_filtered(in, denoise(in, "%s:chroma_strength=0", options), 1, desc->name);

    snprintf(chain, sizeof(chain), "hwupload," FILTER "%s,hwdownload,format=%s", options,
             desc->name);
    expect_same(out, run_chain(in, chain), desc->name);
    clips_free();
}

START_TEST(each_family_is_denoised)
{
    static const enum AVPixelFormat formats[] = {
        AV_PIX_FMT_YUVA420P, AV_PIX_FMT_P210, AV_PIX_FMT_GRAYF32,
        AV_PIX_FMT_YUV444P16, AV_PIX_FMT_GBRAP12, AV_PIX_FMT_BGRA
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++)
        check_format(formats[i], DEFAULTS);
}
END_TEST

START_TEST(every_format_is_denoised)
{
    for (const enum AVPixelFormat *format = ff_avdn_pix_fmts + 1; *format != AV_PIX_FMT_NONE;
         format++)
        check_format(*format, "preset=medium");
}
END_TEST

static void check_twins(enum AVPixelFormat planar, enum AVPixelFormat other)
{
    const Clip *in = clip_shoot(SMALL_AS(planar), usual_shot, LENGTH);
    const Clip *a  = denoise(in, DEFAULTS);
    const Clip *b  = denoise(clip_shoot(SMALL_AS(other), usual_shot, LENGTH), DEFAULTS);

    expect_filtered(in, a, 7, av_get_pix_fmt_name(planar));
    for (int i = 0; i < LENGTH; i++)
        for (int c = 0; c < 3; c++)
            ck_assert_msg(same_component(a->frames[i], b->frames[i], c),
                          "%s: component %d of frame %d differs",
                          av_get_pix_fmt_name(other), c, i);
}

START_TEST(layout_does_not_change_the_samples)
{
    check_twins(AV_PIX_FMT_YUV420P, AV_PIX_FMT_NV12);
    check_twins(AV_PIX_FMT_YUV420P10, AV_PIX_FMT_P010);
    check_twins(AV_PIX_FMT_GBRP, AV_PIX_FMT_BGRA);
}
END_TEST

static double faint(double value, int component, int x, int y, int time)
{
    return 200.3 + (value - 128) / 100;
}

/* Picture and noise together span less than two codes of 8 bits. */
START_TEST(sixteen_bits_keep_their_precision)
{
    const Clip *in = clip_shoot(SMALL_AS(AV_PIX_FMT_YUV444P16),
                                (Shot){ .seed = 1, .sigma = 0.1, .paint = faint }, 8);

    expect_filtered(in, denoise(in, DEFAULTS ":sigma=0.1"), 7, "pinned");

    /* Steering takes such faint noise for none. */
    in = clip_shoot(SMALL_AS(AV_PIX_FMT_YUV444P16),
                    (Shot){ .seed = 1, .sigma = 0.5, .paint = faint }, 8);
    expect_filtered(in, denoise(in, DEFAULTS), 7, "measured");
}
END_TEST

static uint16_t *luma_row(const AVFrame *frame, int y)
{
    return (uint16_t *)(frame->data[0] + (ptrdiff_t)y * frame->linesize[0]);
}

/* A decoder or a scaler may leave anything in the bits under those of P010. */
START_TEST(a_bar_keeps_the_bits_below_its_depth)
{
    const Area bar = { 0, 0, SMALL.width, 16 };
    Clip *in       = clip_shoot(SMALL_AS(AV_PIX_FMT_P010), usual_shot, LENGTH);

    for (int i = 0; i < LENGTH; i++) {
        clip_fill(in, i, bar, 16);
        for (int n = 0; n < bar.width * bar.height; n++)
            luma_row(in->frames[i], n / bar.width)[n % bar.width] |= 41;
    }

    const Clip *out = denoise(in, DEFAULTS);

    expect_filtered(in, out, 7, "the picture");
    for (int i = 0; i < LENGTH; i++)
        for (int y = 0; y < bar.height; y++)
            ck_assert_mem_eq(luma_row(out->frames[i], y), luma_row(in->frames[i], y),
                             bar.width * sizeof(uint16_t));
}
END_TEST

static void check_bad_samples(enum AVPixelFormat format, const char *options)
{
    static const struct {
        int    x, y;
        double value;
    } bad[] = { { 0, 0, NAN }, { 30, 20, NAN }, { 31, 20, INFINITY }, { 60, 40, -INFINITY },
                { 95, 55, INFINITY } };
    const Clip *in   = clip_shoot(SMALL_AS(format), usual_shot, 6);
    const Clip *good = denoise(in, "%s", options);
    Clip *out;

    for (int i = 0; i < FF_ARRAY_ELEMS(bad); i++)
        sample_set(in->frames[2], 0, bad[i].x, bad[i].y, bad[i].value);
    out = denoise(in, "%s", options);

    for (int i = 0; i < FF_ARRAY_ELEMS(bad); i++) {
        const double value = sample_get(out->frames[2], 0, bad[i].x, bad[i].y);

        ck_assert(isnan(bad[i].value) ? isnan(value) : value == bad[i].value);
        sample_set(out->frames[2], 0, bad[i].x, bad[i].y,
                   sample_get(good->frames[2], 0, bad[i].x, bad[i].y));
    }
    for (int i = 0; i < in->count; i++)
        for (int c = 0; c < component_count(in->frames[0]); c++)
            ck_assert_double_gt(frame_psnr(out, i, c), frame_psnr(good, i, c) - 0.3);
}

START_TEST(bad_floats_do_not_spread)
{
    check_bad_samples(AV_PIX_FMT_GRAYF32, DEFAULTS);
}
END_TEST

START_TEST(bad_floats_do_not_spread_by_any_route)
{
    static const char *const options[] = { "preset=medium", "preset=slow", "algo=nlmhq", "algo=nlm",
                                           "prefilter=bilateral" };

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        check_bad_samples(AV_PIX_FMT_GBRPF32, options[i]);
        check_bad_samples(AV_PIX_FMT_RGBAF32, options[i]);
    }
}
END_TEST

/* The mask counts planes in memory: G, B, R; or for packed formats R, G, B. */
START_TEST(mask_chooses_components_of_rgb)
{
    const Clip *planar = clip_shoot(SMALL_AS(AV_PIX_FMT_GBRP), usual_shot, LENGTH);
    const Clip *packed = clip_shoot(SMALL_AS(AV_PIX_FMT_BGRA), usual_shot, LENGTH);

    expect_filtered(planar, denoise(planar, DEFAULTS ":planes=1"), 2, "gbrp");
    expect_filtered(packed, denoise(packed, DEFAULTS ":planes=9"), 1, "bgra");
}
END_TEST

SUITE(filter_formats)
{
    add_filter_test(suite, each_family_is_denoised, TAG_SLOW);
    add_filter_test(suite, layout_does_not_change_the_samples, TAG_SLOW);
    add_filter_test(suite, sixteen_bits_keep_their_precision, TAG_SLOW);
    add_filter_test(suite, a_bar_keeps_the_bits_below_its_depth, TAG_SLOW);
    add_filter_test(suite, bad_floats_do_not_spread, TAG_SLOW);
    add_filter_test(suite, mask_chooses_components_of_rgb, TAG_SLOW);
    add_filter_test(suite, every_format_is_denoised, TAG_HEAVY);
    add_filter_test(suite, bad_floats_do_not_spread_by_any_route, TAG_HEAVY);
}
