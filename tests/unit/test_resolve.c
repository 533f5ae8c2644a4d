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
    double *sums;
    double *corners;
    double *weights; ///< under the tapers of all patches
} Pile;

static AvdnCollab collab;

static void open_collab(int packed)
{
    bench_open("resolve", packed ? "" : "step=4", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(bench.plan.packs_sums, packed);
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, bench.plan.sweeps), 0);
}

static void close_collab(void)
{
    ff_avdn_collab.uninit(&collab);
    collab = (AvdnCollab){ 0 };
    bench_close();
}

static Pile make_pile(void)
{
    return (Pile){ alloc_samples(), alloc_samples(), alloc_samples() };
}

static void add_patch(Pile *pile, int plane, int x, int y, double weight, double residual)
{
    pile->corners[sample_at(plane, x, y)] += weight;
    for (int i = 0; i < AVDN_COEFFS; i++) {
        const int at       = sample_at(plane, x + i % N, y + i / N);
        const double share = weight * bench.bases.taper[i % N] * bench.bases.taper[i / N];

        pile->weights[at] += share;
        pile->sums[at]    += rint(share * residual * collab.sum_scale);
    }
}

/* A patch at one place in so many. */
static void scatter_patches(Pile *pile, int rarity)
{
    for (int plane = 0; plane < 3; plane++) {
        FOR_SAMPLES(plane, x, y) {
            if (x + N <= plane_width(plane) && y + N <= plane_height(plane) &&
                !random_int(0, rarity - 1)) {
                const int weight = random_int(1, AVDN_MAX_WEIGHT(bench.plan.packs_sums));
                add_patch(pile, plane, x, y, weight,
                          random_real(-AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL));
            }
        }
    }
}

static const double *resolve(const Pile *pile)
{
    const int packed     = bench.plan.packs_sums;
    const size_t size    = (2 - packed) * bench.plan.samples * sizeof(uint32_t);
    uint32_t *words      = bench_alloc(size);
    AvdnPicture *picture = bench_picture();

    for (int i = 0; i < bench.plan.samples; i++) {
        const uint32_t weight = (uint32_t)pile->corners[i];

        words[i] = (uint32_t)llrint(pile->sums[i]) << AVDN_WEIGHT_BITS(packed);
        if (packed)
            words[i] = (words[i] + weight) |
                       (weight >= AVDN_WEIGHT_OVERFLOW ? AVDN_WEIGHT_OVERFLOW : 0);
        else
            words[bench.plan.samples + i] = weight;
    }
    bench_upload(picture->buffers[AVDN_SUMS], words, size);
    ck_assert_int_eq(ff_avdn_collab.finish(&collab, picture), 0);
    return get_residual(picture, AVDN_RESIDUAL);
}

static void expect_mean(const Pile *pile, const double *residual, int plane, int x, int y)
{
    const int at      = sample_at(plane, x, y);
    const double sum  = pile->sums[at] / collab.sum_scale;
    const double mean = pile->weights[at] ? sum / pile->weights[at] : 0;

    EXPECT_NEAR(residual[at], mean, 1.1 * HALF_STEP * fabs(mean) + 1e-4, "plane %d at %d,%d", plane,
                x, y);
}

START_TEST(a_pixel_gets_the_weighted_mean_or_without_weight_nothing)
{
    open_collab(_i);
    for (int rarity = 1; rarity <= 100; rarity *= 10) {
        bench_trial("a patch at one place in %d", rarity);
        Pile pile = make_pile();

        scatter_patches(&pile, rarity);
        const double *residual = resolve(&pile);

        for (int plane = 0; plane < 3; plane++)
            FOR_SAMPLES(plane, x, y)
                expect_mean(&pile, residual, plane, x, y);
    }
    close_collab();
}
END_TEST

START_TEST(a_pile_of_patches_never_shows_a_wrapped_sum)
{
    open_collab(0);
    for (int count = 400; count <= 400000; count *= 10) {
        bench_trial("%d patches on one spot", count);
        Pile pile = make_pile();

        add_patch(&pile, 0, 28, 28, count * AVDN_MAX_WEIGHT(0), AVDN_MAX_RESIDUAL);
        add_patch(&pile, 0, 0, 50, count * AVDN_MAX_WEIGHT(0), -AVDN_MAX_RESIDUAL);
        const double *residual = resolve(&pile);

        FOR_SAMPLES(0, x, y) {
            const double fill = fabs(pile.sums[sample_at(0, x, y)]) / INT32_MAX;

            if (fill > 1)
                EXPECT_NEAR(residual[sample_at(0, x, y)], 0, 0, "the wrapped pixel at %d,%d", x, y);
            else if (fill < 0.99)
                expect_mean(&pile, residual, 0, x, y);
        }
    }
    close_collab();
}
END_TEST

/* The weights of the square fit, but not its sums. Those of the lone patch do not. */
START_TEST(nor_does_it_in_packed_sums)
{
    open_collab(1);
    Pile pile = make_pile();

    for (int i = 0; i < AVDN_COEFFS; i++)
        add_patch(&pile, 0, 26 + i % N, 26 + i / N, AVDN_WEIGHT_OVERFLOW - 1, AVDN_MAX_RESIDUAL);
    add_patch(&pile, 1, 0, 0, AVDN_WEIGHT_MASK + 2, 1);
    const double *residual = resolve(&pile);
    int wrapped            = 0;

    FOR_SAMPLES(0, x, y) {
        const double fill = pile.sums[sample_at(0, x, y)] / AVDN_MAX_SUM(1);

        wrapped += fill > 1;
        if (fill > 1)
            EXPECT_NEAR(residual[sample_at(0, x, y)], 0, 0, "the wrapped pixel at %d,%d", x, y);
        else if (fill < 0.98)
            expect_mean(&pile, residual, 0, x, y);
    }
    ck_assert_int_gt(wrapped, 0);
    FOR_SAMPLES(1, x, y)
        EXPECT_NEAR(residual[sample_at(1, x, y)], 0, 0, "the lone patch at %d,%d", x, y);
    close_collab();
}
END_TEST

SUITE(resolve)
{
    TCase *tcase = add_case(suite, "resolve", NULL);

    tcase_add_loop_test(tcase, a_pixel_gets_the_weighted_mean_or_without_weight_nothing, 0, 2);
    tcase_add_test(tcase, nor_does_it_in_packed_sums);
    tcase_add_test(tcase, a_pile_of_patches_never_shows_a_wrapped_sum);
}
