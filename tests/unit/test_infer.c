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
 * The noise that is inferred, from a Wiener filter whose true noise is known.
 */

#include "libavfilter/avdenoise/stages/infer/infer.h"

#include "numbers.h"
#include "samples.h"

#define NOISE 12.0 ///< variance of a uniform draw from -6 to 6
#define DRIFT 2

START_TEST(all_the_noise_is_inferred_from_a_part)
{
    static const double details[3] = { 4, 2, 4 };
    AvdnInferrer inferrer;

    bench_open("infer", "", AV_PIX_FMT_YUV444P16, 160, 96, -1);
    bench_trial("infer");
    ck_assert_int_eq(ff_avdn_infer_init(&inferrer, &bench.shared), 0);

    AvdnPicture *picture = bench_picture();
    double *pixels       = bench_alloc(bench.plan.samples * sizeof(*pixels));
    double *residual     = bench_alloc(bench.plan.samples * sizeof(*residual));

    for (int plane = 0; plane < 3; plane++) {
        const double share = NOISE / (NOISE + details[plane] * details[plane] / 3);

        FOR_SAMPLES(plane, x, y) {
            const double value = random_real(-details[plane], details[plane]) + random_real(-6, 6);

            pixels[sample_at(plane, x, y)]   = 100 + rint(256 * value) / 256;
            residual[sample_at(plane, x, y)] = rint(64 * (DRIFT - share * value)) / 64;
        }
    }
    put_pixels(picture, pixels);
    put_residual(picture, AVDN_RESIDUAL, residual);
    picture->polished = 3;
    ff_avdn_infer(&inferrer, picture);

    const AvdnStatistics *report = bench_download(picture->buffers[AVDN_REPORT]);

    EXPECT_NEAR(report->inferred[0], NOISE, 0.5, "luma, of which 0.7 is removed,");
    EXPECT_NEAR(report->inferred[1], NOISE, 0.5, "U, of which 0.9 is removed,");
    EXPECT_NEAR(report->inferred[2], 0, 0, "V, which is not polished,");
    bench_close();
}
END_TEST

SUITE(infer)
{
    tcase_add_test(add_case(suite, "infer", NULL), all_the_noise_is_inferred_from_a_part);
}
