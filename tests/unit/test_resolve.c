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
 * The resolve kernel: patches of known residual and weight give their weighted mean.
 */

#include "libavfilter/avdenoise/stages/collab/collab.h"

#include "numbers.h"
#include "samples.h"

#define N AVDN_PATCH

/* Tiles are 32 wide, so both planes have whole and partial ones. */
#define WIDTH  75
#define HEIGHT 67

typedef struct Pile {
    double *pixels;
    double *sums;
    double *corners;
    double *weights; ///< under the tapers of all patches
} Pile;

static AvdnCollab collab;

static void open_collab(void)
{
    bench_open("resolve", "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, bench.plan.sweeps), 0);
}

static void close_collab(void)
{
    ff_avdn_collab.uninit(&collab);
    bench_close();
}

static Pile make_pile(void)
{
    return (Pile){ make_pixels(CONTENT_RANDOM), alloc_samples(), alloc_samples(), alloc_samples() };
}

static void add_patch(Pile *pile, int plane, int x, int y, double weight, double residual)
{
    pile->corners[sample_at(plane, x, y)] += weight;
    for (int i = 0; i < AVDN_COEFFS; i++) {
        const int at       = sample_at(plane, x + i % N, y + i / N);
        const double share = weight * bench.bases.taper[i % N] * bench.bases.taper[i / N];

        pile->weights[at] += share;
        pile->sums[at]    += rint(share * residual * AVDN_SUM_SCALE);
    }
}

/* A patch at one place in so many. */
static void scatter_patches(Pile *pile, int rarity)
{
    for (int plane = 0; plane < 3; plane++) {
        FOR_SAMPLES(plane, x, y) {
            if (x + N <= plane_width(plane) && y + N <= plane_height(plane) && !random_int(0, rarity - 1)) {
                const int weight = random_int(1, AVDN_MAX_WEIGHT);
                add_patch(pile, plane, x, y, weight, random_real(-AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL));
            }
        }
    }
}

/* Each tile rounds its sum. */
static void check_drift(const AvdnStatistics *statistics, const double *residual, int plane)
{
    const int tiles = AV_CEIL_RSHIFT(plane_width(plane), 5) * AV_CEIL_RSHIFT(plane_height(plane), 5);
    double sum = 0, energy = 0;
    int count  = 0;

    FOR_SAMPLES(plane, x, y) {
        sum    += residual[sample_at(plane, x, y)];
        energy += square(residual[sample_at(plane, x, y)]);
        count  += residual[sample_at(plane, x, y)] != 0;
    }
    EXPECT_NEAR(statistics->changed[plane], count, 0, "the count of changes in plane %d", plane);
    EXPECT_NEAR(statistics->drift[plane] * AVDN_DRIFT_UNIT, sum, tiles * AVDN_DRIFT_UNIT / 2.0 + 4 * HALF_STEP * sqrt(energy),
                "the drift of plane %d", plane);
}

static const double *resolve(const Pile *pile)
{
    const size_t size    = 2 * bench.plan.samples * sizeof(uint32_t);
    uint32_t *words      = bench_alloc(size);
    AvdnPicture *picture = bench_picture();

    for (int i = 0; i < bench.plan.samples; i++) {
        words[i]                      = (uint32_t)llrint(pile->sums[i]);
        words[bench.plan.samples + i] = (uint32_t)pile->corners[i];
    }
    bench_upload(picture->buffers[AVDN_SUMS], words, size);
    put_pixels(picture, pile->pixels);
    ff_avdn_queue_clear(&bench.gpu.queue, picture->buffers[AVDN_STATISTICS]);

    /* Only the final residual adds to the drift. */
    bench.plan.sweeps[0].writes = AVDN_PILOT;
    ck_assert_int_eq(ff_avdn_collab.finish(&collab, picture), 0);
    bench.plan.sweeps[0].writes = AVDN_RESIDUAL;
    ck_assert_int_eq(ff_avdn_collab.finish(&collab, picture), 0);
    const double *residual = get_residual(picture, AVDN_RESIDUAL), *pilot = get_residual(picture, AVDN_PILOT);

    for (int plane = 0; plane < 3; plane++) {
        check_drift(bench_download(picture->buffers[AVDN_STATISTICS]), residual, plane);
        FOR_SAMPLES(plane, x, y)
            EXPECT_NEAR(pilot[sample_at(plane, x, y)], residual[sample_at(plane, x, y)], 0,
                        "the pilot of plane %d at %d,%d", plane, x, y);
    }
    return residual;
}

static void expect_mean(const Pile *pile, const double *residual, int plane, int x, int y)
{
    const int at      = sample_at(plane, x, y);
    const double mean = pile->weights[at] ? pile->sums[at] / AVDN_SUM_SCALE / pile->weights[at] : 0;

    EXPECT_NEAR(residual[at], mean, 1.1 * HALF_STEP * fabs(mean) + 1e-4, "plane %d at %d,%d", plane, x, y);
}

START_TEST(a_pixel_gets_the_weighted_mean_or_without_weight_nothing)
{
    for (int rarity = 1; rarity <= 100; rarity *= 10) {
        bench_trial("a patch at one place in %d", rarity);
        Pile pile = make_pile();

        scatter_patches(&pile, rarity);
        const double *residual = resolve(&pile);

        for (int plane = 0; plane < 3; plane++)
            FOR_SAMPLES(plane, x, y)
                expect_mean(&pile, residual, plane, x, y);
    }
}
END_TEST

START_TEST(a_pile_of_patches_never_shows_a_wrapped_sum)
{
    for (int count = 400; count <= 400000; count *= 10) {
        bench_trial("%d patches on one spot", count);
        Pile pile = make_pile();

        add_patch(&pile, 0, 28, 28, count * AVDN_MAX_WEIGHT, AVDN_MAX_RESIDUAL);
        add_patch(&pile, 0, 0, 50, count * AVDN_MAX_WEIGHT, -AVDN_MAX_RESIDUAL);
        const double *residual = resolve(&pile);

        FOR_SAMPLES(0, x, y) {
            const double fill = fabs(pile.sums[sample_at(0, x, y)]) / INT32_MAX;

            if (fill > 1)
                EXPECT_NEAR(residual[sample_at(0, x, y)], 0, 0, "the wrapped pixel at %d,%d", x, y);
            else if (fill < 0.99)
                expect_mean(&pile, residual, 0, x, y);
        }
    }
}
END_TEST

static int in_bar(int plane, int x, int y)
{
    return y < 5 || y == plane_height(plane) - 1 || x == 0 || x >= plane_width(plane) - 3;
}

/* A short run of equal samples, as at the corner of the last tile, is no bar. */
START_TEST(flat_rows_and_columns_stay_as_they_are)
{
    bench_trial("bars on all sides");
    Pile pile = make_pile();

    scatter_patches(&pile, 1);
    for (int plane = 0; plane < 3; plane++)
        FOR_SAMPLES(plane, x, y)
            if (in_bar(plane, x, y) || (y == 20 && x >= plane_width(plane) - 16))
                pile.pixels[sample_at(plane, x, y)] = 16;
    const double *residual = resolve(&pile);

    for (int plane = 0; plane < 3; plane++) {
        FOR_SAMPLES(plane, x, y) {
            if (in_bar(plane, x, y))
                EXPECT_NEAR(residual[sample_at(plane, x, y)], 0, 0, "the bar of plane %d at %d,%d", plane, x, y);
            else
                expect_mean(&pile, residual, plane, x, y);
        }
    }
}
END_TEST

SUITE(resolve)
{
    TCase *tcase = add_case(suite, "resolve", NULL);

    tcase_add_checked_fixture(tcase, open_collab, close_collab);
    tcase_add_test(tcase, a_pixel_gets_the_weighted_mean_or_without_weight_nothing);
    tcase_add_test(tcase, a_pile_of_patches_never_shows_a_wrapped_sum);
    tcase_add_test(tcase, flat_rows_and_columns_stay_as_they_are);
}
