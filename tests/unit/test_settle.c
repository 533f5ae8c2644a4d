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
 * The settle kernels: which samples they keep, and what they say of the rest.
 */

#include "libavfilter/avdenoise/stages/settle/settle.h"

#include "graphics.h"
#include "numbers.h"
#include "statistics.h"

/* What the shaders must be tuned to. */
#define MAX_INK_SIGMA 22.0

/* Both planes have whole and partial tiles, and luma has whole and partial runs. */
#define WIDTH  397
#define HEIGHT 269
#define TILE   64

typedef struct Trial {
    const char *name;
    double      sigma;
    double      clean_share;
    double      mean, spread; ///< of the residual
} Trial;

enum Reason { CHANGED, CLEAN, BAR, INK, NB_REASONS };

static int reasons[3][NB_REASONS];

/* Noisy picture, with bars that are whole or broken, and marks of any size and contrast. */
static double *make_page(void)
{
    double *pixels = make_pixels(CONTENT_NATURAL);

    for (int plane = 0; plane < 3; plane++) {
        paint(pixels, plane, 0, 0, WIDTH, 5, 16);
        paint(pixels, plane, plane_width(plane) - 3, 0, 3, HEIGHT, 16);
        for (int i = 0; i < 6; i++) {
            paint(pixels, plane, random_int(0, 140), random_int(0, HEIGHT), random_int(100, 300), 1,
                  120);
            paint(pixels, plane, random_int(0, WIDTH), random_int(0, 140), 1, random_int(100, 300),
                  120);
        }
    }
    for (int i = 0; i < 150; i++)
        paint(pixels, 0, random_int(0, WIDTH), random_int(0, HEIGHT), random_int(1, 9),
              random_int(1, 9), random_int(0, 255));
    return pixels;
}

static enum Reason find_reason(const Trial *trial, const double *pixels, Tensor map, int plane,
                               int x, int y)
{
    if (!bench.plan.measures_noise)
        return CHANGED;
    if (!sigma_at(map, plane, x, y))
        return CLEAN;
    if (in_bar(pixels, plane, x, y))
        return BAR;
    if (trial->sigma <= MAX_INK_SIGMA && may_be_graphics(pixels, plane, x, y) &&
        in_ink(pixels, x << plane_shift(plane, 0), y << plane_shift(plane, 1)))
        return INK;
    return CHANGED;
}

/* Each tile rounds its sums. Where the noise is not known, no drift is taken off. */
static void check_totals(const AvdnPicture *picture, const double *residual, int plane)
{
    const AvdnStatistics *statistics = bench_download(picture->buffers[AVDN_STATISTICS]);
    const AvdnStatistics *report     = bench_download(picture->buffers[AVDN_REPORT]);
    const AvdnTotals totals          = statistics->totals[plane];
    const int tiles = (plane_width(plane) / TILE + 1) * (plane_height(plane) / TILE + 1);
    double sum = 0, energy = 0;
    int count = 0;

    FOR_SAMPLES(plane, x, y) {
        sum    += residual[sample_at(plane, x, y)] * bench.plan.measures_noise;
        energy += square(residual[sample_at(plane, x, y)]);
        count  += residual[sample_at(plane, x, y)] != 0;
    }
    EXPECT_NEAR(totals.changed, count, 0, "the count of changes in plane %d", plane);
    EXPECT_NEAR(totals.drift * AVDN_DRIFT_UNIT, sum, tiles * AVDN_DRIFT_UNIT / 2.0,
                "the drift of plane %d", plane);
    EXPECT_NEAR(ldexp(totals.energy[1], 32) + totals.energy[0], energy, tiles / 2.0 + 1e-6 * energy,
                "the energy of plane %d", plane);

    count = FFMAX(count, 1);
    EXPECT_NEAR(report->removed[plane], energy / count - square(sum / count),
                1e-3 * energy / count, "what was removed from plane %d", plane);
}

static void check_trial(AvdnSettler *settler, const Trial *trial)
{
    bench_trial("%s", trial->name);
    const AvdnStatistics statistics = { .noise[0].variance = square(trial->sigma) };
    const double *pixels            = make_page();
    double *before                  = make_residual(trial->spread);
    AvdnPicture *picture            = bench_picture();
    const Tensor map                = put_map(picture, make_map(trial->sigma, trial->clean_share));

    for (int at = 0; at < bench.plan.samples; at++)
        before[at] = from_half(to_half(before[at] + trial->mean));
    put_pixels(picture, pixels);
    put_residual(picture, AVDN_RESIDUAL, before);
    bench_upload(picture->buffers[AVDN_STATISTICS], &statistics, sizeof(statistics));
    ff_avdn_settle(settler, picture);

    const double *after = get_residual(picture, AVDN_RESIDUAL);
    for (int plane = 0; plane < 3; plane++) {
        check_totals(picture, after, plane);
        FOR_SAMPLES(plane, x, y) {
            const enum Reason reason = find_reason(trial, pixels, map, plane, x, y);
            const int at             = sample_at(plane, x, y);

            reasons[plane][reason]++;
            EXPECT_NEAR(after[at], reason == CHANGED ? before[at] : 0, 0, "plane %d at %d,%d",
                        plane, x, y);
        }
    }
}

START_TEST(what_has_no_noise_loses_its_residual_and_the_rest_is_summed)
{
    static const Trial trials[] = {
        { "usual noise",            MAX_INK_SIGMA,     0.2, 3,   10 },
        { "an energy over 32 bits", MAX_INK_SIGMA + 1, 0,   215, 40 },
        { "no noise",               0,                 1,   0,   AVDN_MAX_RESIDUAL },
    };
    AvdnSettler settler;

    bench_open("settle settle_report", _i ? "algo=nlm" : "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_settle_init(&settler, &bench.shared), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_trial(&settler, &trials[i]);
    for (int i = 0; i < 3 * NB_REASONS && !_i; i++)
        EXPECT(reasons[i % 3][i / 3], "no sample of plane %d has reason %d", i % 3, i / 3);
    bench_close();
}
END_TEST

SUITE(settle)
{
    tcase_add_loop_test(add_case(suite, "settle", NULL),
                        what_has_no_noise_loses_its_residual_and_the_rest_is_summed, 0, 2);
}
