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
 * The bilateral prefilter, pixel by pixel.
 */

#include "libavfilter/avdenoise/stages/nlm/nlm.h"

#include "numbers.h"
#include "samples.h"

#define SPATIAL_SIGMA 3
#define RANGE_SIGMA   (0.02 * 255)
#define REACH         (2 * SPATIAL_SIGMA)

static double gaussian(double x, double sigma)
{
    return exp(-square(x / sigma) / 2);
}

static double bilateral(const double *pixels, int x, int y)
{
    double sum = 0, total = 0;

    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            const double value  = pixels[sample_at(0, x + dx, y + dy)];
            const double weight = gaussian(hypot(dx, dy), SPATIAL_SIGMA) *
                                  gaussian(value - pixels[sample_at(0, x, y)], RANGE_SIGMA);
            sum   += weight * value;
            total += weight;
        }
    }
    return sum / total;
}

START_TEST(a_pixel_becomes_the_mean_of_those_near_in_place_and_value)
{
    AvdnNlm nlm;

    bench_open("bilateral", "prefilter=bilateral", AV_PIX_FMT_GRAY10, 37, 18, -1);
    ck_assert_int_eq(ff_avdn_prefilter_init(&nlm, &bench.shared), 0);

    for (int content = 0; content < NB_CONTENTS; content++) {
        bench_trial("%s content", content_names[content]);
        const AvdnSlots slots = bench_slots(1, 0);
        const double *pixels      = make_pixels(content);

        put_pixels(slots.pictures[0], pixels);
        ck_assert_int_eq(ff_avdn_prefilter(&nlm, &slots), 0);
        const double *residual = get_residual(slots.pictures[0], AVDN_RESIDUAL);

        FOR_SAMPLES(0, x, y) {
            const double expected = bilateral(pixels, x, y) - pixels[sample_at(0, x, y)];

            EXPECT_NEAR(residual[sample_at(0, x, y)], expected, 1e-3 + HALF_STEP * fabs(expected),
                        "pixel %d,%d", x, y);
        }
    }
    bench_close();
}
END_TEST

SUITE(bilateral)
{
    tcase_add_test(add_case(suite, "bilateral", NULL),
                   a_pixel_becomes_the_mean_of_those_near_in_place_and_value);
}
