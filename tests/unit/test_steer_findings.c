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
 * The noise of a picture, from the orders of steering, against plain C: its map and its model.
 */

#include "numbers.h"
#include "orders.h"
#include "samples.h"
#include "statistics.h"

#define N AVDN_PATCH

/* Small enough for the survey to look at every point. */
#define WIDTH  141
#define HEIGHT 67

/* What the shaders must be tuned to. */
#define MIN_FLAT_SHARE 0.25
#define MIN_STEP       6.0

/* Channels of the features. */
#define STEPS (AVDN_FEATURE_SAMPLES * AVDN_CHANNELS)
#define FLAT  (STEPS + 3)

static const struct Trial {
    double sigma;
    float  pinned[3];
    float  rho;
} trials[] = {
    { 10 },
    { 200 },
    { 0.25 },
    { 0.17 },
    { 0 },
    { 10,   { 3, 4, 5 } },
    { 0.17, { 8, 0, 0 }, 0.6f },
    { 0.17, { 0, 6, 7 }, 0.2f },
};

typedef struct Given {
    const struct Trial *trial;
    Tensor              features;
    Tensor              orders;
    Tensor              levels;
} Given;

static int is_lettered(Tensor features, int x, int y)
{
    double step = 0, flat = 0;

    for (int i = 0; i < 9; i++) {
        const double *beside = point_at(features, av_clip(x + i % 3 - 1, 0, features.width - 1),
                                        av_clip(y + i / 3 - 1, 0, features.height - 1));

        step  = fmax(step, sqrt(exp2(4 * beside[STEPS] + 3) - 0.05));
        flat += (beside[FLAT] + 1) / 2 / 9;
    }
    return flat >= MIN_FLAT_SHARE && step >= MIN_STEP;
}

/* Returns the number of points that are spared a pinned sigma. */
static int check_map(Tensor map, const Given *g)
{
    int spared = 0;

    FOR_POINTS(map, x, y)
    {
        const Orders luma = orders_at(g->orders, 0, x, y);
        const int is_text = !noisiness(&luma) && is_lettered(g->features, x, y);

        for (int plane = 0; plane < 3; plane++) {
            const Orders o      = orders_at(g->orders, plane, x, y);
            const double pinned = g->trial->pinned[plane];
            const double sigma  = pinned && !is_text ? pinned :
                                  noisiness(&o) ? sqrt(ordered_variance(&o)) : 0;

            spared += pinned && is_text;
            EXPECT_NEAR(point_at(map, x, y)[plane], sigma, HALF_STEP * sigma,
                        "the sigma of plane %d at %d,%d", plane, x, y);
        }
    }
    return spared;
}

/* Of neighbours along a row or a column, in noise of variance 1 that has this spectrum. */
static double correlation_of(const float *spectrum)
{
    double jumps = 0;

    for (int k = 0; k < AVDN_COEFFS; k++)
        for (int i = 1; i < N; i++)
            jumps += spectrum[k] * (square(dct_basis(k % N, i) - dct_basis(k % N, i - 1)) +
                                    square(dct_basis(k / N, i) - dct_basis(k / N, i - 1)));
    return 1 - jumps / (2 * N * (N - 1)) / 2;
}

static AvdnNoise pinned_model(double sigma, double rho)
{
    AvdnNoise noise = { .variance = square(sigma), .rho = rho };

    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        noise.curve[bin] = noise.variance;
    for (int k = 0; k < AVDN_COEFFS; k++)
        noise.spectrum[k] = correlated_gain(k % N, rho) * correlated_gain(k / N, rho);
    return noise;
}

/* The share of a point's variance that the rings of a group's eight planes are divided by. */
static double acted_share(const Orders *o)
{
    double sum = 0;

    for (int p = 0; p < AVDN_MEMBERS; p++)
        for (int ring = 0; ring < AVDN_RINGS; ring++)
            for (int k = 0; k < AVDN_COEFFS; k++)
                sum += band_share(ring, k) *
                       exp2(4 * o->at[p ? AVDN_ORDER_DIFFERENCE : AVDN_ORDER_MEAN][ring]);
    return fmin(sum / (AVDN_MEMBERS * AVDN_COEFFS), 1);
}

static AvdnNoise surveyed_model(const Given *g, int plane)
{
    const int columns = (WIDTH + N - 1) / N, rows = (HEIGHT + N - 1) / N;
    double sums[AVDN_NOISE_BINS] = { 0 }, counts[AVDN_NOISE_BINS] = { 0 };
    double shape[AVDN_BANDS] = { 0 }, spectrum[AVDN_COEFFS], sum = 0, count = 0, mean = 0;
    AvdnNoise noise;

    for (int i = 0; i < columns * rows; i++) {
        const int x = i % columns, y = i / columns;
        const int bin = (int)point_at(g->levels, x, y)[0] * AVDN_NOISE_BINS / 256;
        Orders o      = orders_at(g->orders, plane, x, y);

        o.at[AVDN_ORDER_NOISE][0] += log2(acted_share(&o)) / 4;

        const double share = round(15 * noisiness(&o)) / 15;
        const double own   = share * ordered_variance(&o);

        sums[bin]   += own;
        sum         += own;
        counts[bin] += share;
        count       += share;
        for (int band = 1; band < AVDN_BANDS; band++)
            shape[band] += own * o.at[AVDN_ORDER_NOISE][band];
    }

    noise.variance = sum / fmax(count, columns * rows / 4.0);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        noise.curve[bin] = (sums[bin] + noise.variance) / (counts[bin] + 1);

    for (int k = 0; k < AVDN_COEFFS; k++) {
        spectrum[k] = 1;
        for (int band = 1; band < AVDN_BANDS && sum; band++)
            spectrum[k] *= exp2(4 * band_share(band, k) * shape[band] / sum);
        mean += spectrum[k] / AVDN_COEFFS;
    }
    for (int k = 0; k < AVDN_COEFFS; k++)
        noise.spectrum[k] = spectrum[k] / mean;
    noise.rho = sum ? correlation_of(noise.spectrum) : 0;
    return noise;
}

static void check_model(const AvdnNoise *actual, const Given *g, int plane)
{
    const double pinned      = g->trial->pinned[plane];
    const AvdnNoise expected = pinned ? pinned_model(pinned, g->trial->rho) :
                                        surveyed_model(g, plane);

    EXPECT_NEAR(actual->variance, expected.variance, 2e-3 * expected.variance,
                "the variance of plane %d", plane);
    EXPECT_NEAR(actual->rho, expected.rho, 2e-3, "the correlation of plane %d", plane);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        EXPECT_NEAR(actual->curve[bin], expected.curve[bin], 0.01 * expected.variance,
                    "bin %d of plane %d", bin, plane);
    for (int k = 0; k < AVDN_COEFFS; k++)
        EXPECT_NEAR(actual->spectrum[k], expected.spectrum[k], 2e-3, "coefficient %d of plane %d",
                    k, plane);
}

static Given put_given(const AvdnSteering *steering, const struct Trial *trial)
{
    const int width = steering->network.width, height = steering->network.height;
    const Given g = {
        .trial    = trial,
        .features = alloc_tensor(width, height, AVDN_STEER_FEATURES * AVDN_CHANNELS),
        .orders   = put_orders(steering, trial->sigma),
        .levels   = alloc_tensor(width, height, 3),
    };

    FOR_POINTS(g.levels, x, y)
    {
        *point_at(g.levels, x, y)         = random_int(40, 255);
        point_at(g.features, x, y)[STEPS] = random_real(-1, 0.7);
        point_at(g.features, x, y)[FLAT]  = random_real(-1, 0.1);
    }
    put_levels(steering->levels, g.levels);
    put_tensor(steering->network.input, g.features);
    return g;
}

START_TEST(the_noise_is_what_was_ordered_or_pinned)
{
    int spared = 0;

    bench_open("steer_map steer_survey", "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    AvdnSteering *steering = start_steering();

    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++) {
        bench_trial("trial %d, sigma %g", i, trials[i].sigma);

        const Given given    = put_given(steering, &trials[i]);
        AvdnPicture *picture = bench_picture();

        memcpy(picture->settings.sigma, trials[i].pinned, sizeof(trials[i].pinned));
        picture->settings.rho = trials[i].rho;
        ff_avdn_steer_findings(steering, picture);

        spared += check_map(get_map(picture), &given);
        for (int kind = AVDN_STATISTICS; kind <= AVDN_REPORT; kind++) {
            const AvdnStatistics *found = bench_download(picture->buffers[kind]);

            for (int plane = 0; plane < 3; plane++)
                check_model(&found->noise[plane], &given, plane);
        }
    }
    ck_assert_int_gt(spared, 10);
    bench_close();
}
END_TEST

/* Odd rows are clean in the lender, and odd columns have changed by more than the noise. */
START_TEST(a_borrowed_map_has_noise_where_a_caption_has_gone)
{
    bench_open("steer_map steer_survey", "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    bench_trial("a borrowed map");

    AvdnSteering *steering = start_steering();
    const Given given      = put_given(steering, &trials[0]);
    const Tensor changes   = alloc_tensor(given.orders.width, given.orders.height, 1);
    AvdnPicture *picture   = bench_picture();

    FOR_POINTS(changes, x, y)
    {
        *point_at(changes, x, y) = x & 1 ? 400 : 20;
        if (y & 1)
            point_at(given.orders, x, y)[AVDN_ORDER_NOISE * AVDN_CHANNELS] = -3;
    }
    put_levels(steering->borrower.changes, changes);
    put_tensor(steering->borrower.orders, given.orders);
    steering->borrowed = 1;
    ff_avdn_steer_findings(steering, picture);

    const AvdnStatistics *found = bench_download(picture->buffers[AVDN_STATISTICS]);
    const Tensor map            = get_map(picture);

    FOR_POINTS(map, x, y)
    {
        const Orders lent  = orders_at(given.orders, 0, x, y);
        const double sigma = sqrt(y & 1 ? (x & 1) * found->noise[0].variance :
                                          ordered_variance(&lent));

        EXPECT_NEAR(*point_at(map, x, y), sigma, HALF_STEP * sigma, "the sigma at %d,%d", x, y);
    }
    bench_close();
}
END_TEST

SUITE(steer_findings)
{
    TCase *findings = add_case(suite, "findings", NULL);

    tcase_add_test(findings, a_borrowed_map_has_noise_where_a_caption_has_gone);
    tcase_add_test(findings, the_noise_is_what_was_ordered_or_pinned);
}
