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
 * The settle kernel: the mask of bars, and the drift of what is left.
 */

#include "libavfilter/avdenoise/stages/settle/settle.h"

#include "numbers.h"
#include "samples.h"

/* Tiles are 32 wide, so both planes have whole and partial ones. */
#define WIDTH  75
#define HEIGHT 67

/* Each tile rounds its sum. */
static void check_drift(const AvdnStatistics *statistics, const double *residual, int plane)
{
    const int tiles = AV_CEIL_RSHIFT(plane_width(plane), 5) * AV_CEIL_RSHIFT(plane_height(plane), 5);
    double sum = 0;
    int count  = 0;

    FOR_SAMPLES(plane, x, y) {
        sum   += residual[sample_at(plane, x, y)];
        count += residual[sample_at(plane, x, y)] != 0;
    }
    EXPECT_NEAR(statistics->changed[plane], count, 0, "the count of changes in plane %d", plane);
    EXPECT_NEAR(statistics->drift[plane] * AVDN_DRIFT_UNIT, sum, tiles * AVDN_DRIFT_UNIT / 2.0,
                "the drift of plane %d", plane);
}

static int in_bar(int plane, int x, int y)
{
    return y < 5 || y == plane_height(plane) - 1 || x == 0 || x >= plane_width(plane) - 3;
}

/* A short run of equal samples, as at the corner of the last tile, is no bar. */
START_TEST(flat_rows_and_columns_lose_their_residual_and_the_rest_drifts)
{
    AvdnSettler settler;

    bench_open("settle", "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_settle_init(&settler, &bench.shared), 0);

    AvdnPicture *picture = bench_picture();
    double *pixels       = make_pixels(CONTENT_RANDOM);
    const double *before = make_residual(AVDN_MAX_RESIDUAL);

    for (int plane = 0; plane < 3; plane++)
        FOR_SAMPLES(plane, x, y)
            if (in_bar(plane, x, y) || (y == 20 && x >= plane_width(plane) - 16))
                pixels[sample_at(plane, x, y)] = 16;
    put_pixels(picture, pixels);
    put_residual(picture, AVDN_RESIDUAL, before);
    ff_avdn_queue_clear(&bench.gpu.queue, picture->buffers[AVDN_STATISTICS]);
    ff_avdn_settle(&settler, picture);

    const double *after = get_residual(picture, AVDN_RESIDUAL);
    for (int plane = 0; plane < 3; plane++) {
        check_drift(bench_download(picture->buffers[AVDN_STATISTICS]), after, plane);
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            EXPECT_NEAR(after[at], in_bar(plane, x, y) ? 0 : before[at], 0,
                        "plane %d at %d,%d", plane, x, y);
        }
    }
    bench_close();
}
END_TEST

SUITE(settle)
{
    tcase_add_test(add_case(suite, "settle", NULL),
                   flat_rows_and_columns_lose_their_residual_and_the_rest_drifts);
}
