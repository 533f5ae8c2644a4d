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
 * The guide kernel, bit for bit, margins included.
 */

#include "libavfilter/avdenoise/stages/motion/motion.h"

#include "guides.h"
#include "samples.h"

static const struct {
    enum AVPixelFormat pix_fmt;
    int                width, height;
} cases[] = {
    { AV_PIX_FMT_YUV420P,   131, 37 },
    { AV_PIX_FMT_YUV422P16, 9,   128 },
};

static void check_guide(AvdnMotion *motion, enum Content content, int with_residual)
{
    bench_trial("%s content, residual %d", content_names[content], with_residual);

    const double *pixels    = make_pixels(content);
    const double *residual  = make_residual(40);
    const uint8_t *expected = make_guide(pixels, with_residual ? residual : NULL);
    AvdnPicture *picture    = bench_picture();

    put_pixels(picture, pixels);
    put_residual(picture, AVDN_PILOT, residual);
    ff_avdn_motion_pair(motion, picture, with_residual ? AVDN_PILOT : AVDN_NO_BUFFER, NULL);
    const uint8_t *actual = bench_download(picture->buffers[AVDN_GUIDE]);

    for (int level = 0; level < guide_levels(); level++) {
        const int shift_x = guide_shift(level, 0), shift_y = guide_shift(level, 1);
        const int right   = (AVDN_GUIDE_SIZE(plane_width(0)) - AVDN_GUIDE_MARGIN) >> shift_x;
        const int bottom  = (AVDN_GUIDE_SIZE(plane_height(0)) - AVDN_GUIDE_MARGIN) >> shift_y;

        for (int y = -(AVDN_GUIDE_MARGIN >> shift_y); y < bottom; y++)
            for (int x = -(AVDN_GUIDE_MARGIN >> shift_x); x < right; x++)
                EXPECT_NEAR(actual[guide_at(level, x, y)], expected[guide_at(level, x, y)], 0,
                            "level %d at %d,%d", level, x, y);
    }
}

START_TEST(each_level_holds_the_means_of_boxes_of_luma)
{
    AvdnMotion motion;

    bench_open("guide", "", cases[_i].pix_fmt, cases[_i].width, cases[_i].height, -1);
    ck_assert_int_eq(ff_avdn_motion_init(&motion, &bench.shared), 0);
    for (int content = 0; content < NB_CONTENTS; content++)
        for (int with_residual = 0; with_residual < 2; with_residual++)
            check_guide(&motion, content, with_residual);
    ff_avdn_motion_uninit(&motion);
    bench_close();
}
END_TEST

SUITE(guide)
{
    tcase_add_loop_test(add_case(suite, "guide", NULL), each_level_holds_the_means_of_boxes_of_luma,
                        0, FF_ARRAY_ELEMS(cases));
}
