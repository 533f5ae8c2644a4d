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
 * Frames of any size are filtered up to their edges.
 */

#include <math.h>

#include "shaders/layout.h"

#include "graph.h"

#define STRIP 4

/* Of what is removed from the whole plane. Fewer patches cover an edge, and it
 * is a small sample; but with one line left out, a strip would have only 0.75. */
#define STRIP_SHARE 0.9
#define LINE_SHARE  0.85

/* Smooth and alike everywhere, so that any part can be compared with any other. */
static double calm(double value, int component, int x, int y, int time)
{
    return 128 + (value - 128) / 4;
}

/* The share of the noise's variance. */
static double removed(const Clip *in, const Clip *out, int c, Area area)
{
    return 1 - pow(10, (area_psnr(in, c, area) - area_psnr(out, c, area)) / 10);
}

static Area edge(Area all, int side, int depth)
{
    return side < 2 ? (Area){ side * (all.width - depth), 0, depth, all.height } :
                      (Area){ 0, (side - 2) * (all.height - depth), all.width, depth };
}

static void check_size(Shape shape, int count, const char *options)
{
    const Clip *in  = clip_shoot(shape, (Shot){ .seed = 1, .sigma = 10, .paint = calm }, count);
    const Clip *out = denoise(in, "%s", options);
    int mask        = 0;
    char size[32];

    snprintf(size, sizeof(size), "%dx%d", shape.width, shape.height);
    for (int c = 0; c < component_count(in->frames[0]); c++) {
        const Area all = component_area(in->frames[0], c);

        if (FFMIN(all.width, all.height) < AVDN_PATCH)
            continue;
        mask |= 1 << c;

        const double whole = removed(in, out, c, all);
        for (int side = 0; side < 4; side++) {
            const double strip = removed(in, out, c, edge(all, side, STRIP)) / whole;
            const double line  = removed(in, out, c, edge(all, side, 1)) / whole;

            ck_assert_msg(strip >= STRIP_SHARE && line >= LINE_SHARE,
                          "%s, component %d, side %d: the strip has %.3f, its last line %.3f", size,
                          c, side, strip, line);
        }
    }
    expect_filtered(in, out, mask, size);
    clips_free();
}

START_TEST(awkward_sizes)
{
    static const int sizes[][2] = { { 1, 1 }, { 16, 16 }, { 17, 9 }, { 66, 50 }, { 71, 33 } };

    for (int i = 0; i < FF_ARRAY_ELEMS(sizes); i++)
        check_size((Shape){ AV_PIX_FMT_YUV420P, sizes[i][0], sizes[i][1] }, 12, DEFAULTS);
    check_size((Shape){ AV_PIX_FMT_NV12, 71, 33 }, 12, DEFAULTS);
    check_size((Shape){ AV_PIX_FMT_YUV420P, 1, 1 }, 2, DEFAULTS ":show=motion");
}
END_TEST

/* Cuts go unseen at this size, and one picture less the next is then no measure of the noise. */
START_TEST(a_tiny_frame_gains_across_a_cut)
{
    const Shape tiny = { AV_PIX_FMT_YUV420P, 22, 17 };
    double mean      = 0;

    for (int seed = 0; seed < 12; seed++) {
        Clip *in = clip_new();

        for (int i = 0; i < 2; i++) {
            const Shot shot = { .seed = 2 * seed + i, .sigma = 8 };
            clip_append(in, clip_shoot(tiny, shot, 1), 0, 1, 1);
        }
        const Clip *out = denoise(in, DEFAULTS);

        for (int i = 0; i < 2; i++) {
            const Clip *own    = clip_part(in, i, 1);
            const double gain  = frame_psnr(out, i, 0) - clip_psnr(own, 0);
            const double alone = clip_psnr(denoise(own, DEFAULTS), 0) - clip_psnr(own, 0);

            /* In so few blocks, steering can take the texture of even a lone frame for noise. */
            ck_assert_msg(gain >= fmin(alone - 0.5, 1), "seed %d, frame %d gains %.2f dB, not %.2f",
                          seed, i, gain, alone);
            mean += gain / 24;
        }
        clips_free();
    }
    ck_assert_double_gt(mean, DENOISED);
}
END_TEST

START_TEST(more_sizes_at_defaults)
{
    static const int sizes[][2] = { { 1, 1 },     { 2, 2 },     { 1, 40 },     { 7, 64 },
                                    { 8, 8 },     { 15, 15 },   { 17, 9 },     { 56, 48 },
                                    { 64, 48 },   { 66, 50 },   { 72, 48 },    { 129, 65 },
                                    { 8192, 16 }, { 16, 4320 }, { 1921, 1081 } };

    for (int i = 0; i < FF_ARRAY_ELEMS(sizes); i++)
        check_size((Shape){ AV_PIX_FMT_YUV420P, sizes[i][0], sizes[i][1] }, 24, "preset=medium");
}
END_TEST

START_TEST(largest_size)
{
    check_size((Shape){ AV_PIX_FMT_YUV420P10, 8192, 4320 }, 3, "preset=medium");
}
END_TEST

SUITE(filter_sizes)
{
    add_filter_test(suite, awkward_sizes, TAG_SLOW);
    add_filter_test(suite, a_tiny_frame_gains_across_a_cut, TAG_SLOW);
    add_filter_test(suite, more_sizes_at_defaults, TAG_HEAVY);
    add_filter_test(suite, largest_size, TAG_HEAVY);
}
