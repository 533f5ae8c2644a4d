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
 * The tally against plain C: what a residual removes, and how that raises the model.
 */

#include "libavfilter/avdenoise/stages/tally/tally.h"
#include "shaders/tally/tally_layout.h"

#include "guides.h"
#include "numbers.h"
#include "samples.h"
#include "statistics.h"

/* What the shaders must be tuned to. */
#define MAX_DC        2.0
#define PRIOR_PATCHES 8.0

#define N      AVDN_PATCH
#define MARGIN 1.25

/** Means over the sampled patches that changed. */
typedef struct Removed {
    double variance;
    double coeffs[AVDN_COEFFS];
    double bin_energy[AVDN_NOISE_BINS];
    double bin_count[AVDN_NOISE_BINS];
} Removed;

static double coefficient(const double *residual, int plane, int left, int top, int k)
{
    double sum = 0;

    for (int i = 0; i < AVDN_COEFFS; i++)
        sum += residual[sample_at(plane, left + i % N, top + i / N)] *
               bench.bases.rows[AVDN_SUBPEL / 2][k % N][i % N] *
               bench.bases.rows[AVDN_SUBPEL / 2][k / N][i / N];
    return sum;
}

static Removed measure(const double *residual, const uint8_t *guide, int plane)
{
    Removed r = { 0 };
    int count = 0;

    for (int i = 0; i < AVDN_TALLY_SIDE * AVDN_TALLY_SIDE; i++) {
        const int left = i % AVDN_TALLY_SIDE * (plane_width(plane) - N) / (AVDN_TALLY_SIDE - 1);
        const int top  = i / AVDN_TALLY_SIDE * (plane_height(plane) - N) / (AVDN_TALLY_SIDE - 1);
        const int bin  = (int)patch_luma(guide, plane, left, top) * AVDN_NOISE_BINS / 256;
        double energy  = 0;

        for (int k = 0; k < AVDN_COEFFS; k++) {
            const double own = square(coefficient(residual, plane, left, top, k));

            r.coeffs[k] += own;
            energy      += own / AVDN_COEFFS;
        }
        r.variance        += energy;
        r.bin_energy[bin] += energy;
        r.bin_count[bin]  += energy > 0;
        count             += energy > 0;
    }

    r.variance /= count;
    for (int k = 0; k < AVDN_COEFFS; k++)
        r.coeffs[k] /= count;
    r.coeffs[0] = fmin(r.coeffs[0], MAX_DC * (r.coeffs[1] + r.coeffs[N]) / 2);
    return r;
}

static void check_model(const AvdnNoise *after, const AvdnNoise *before, const Removed *r,
                        double gain)
{
    double variance = 0;

    for (int k = 0; k < AVDN_COEFFS; k++) {
        const double own = fmax(before->variance * before->spectrum[k], gain * r->coeffs[k]);

        EXPECT_NEAR(after->variance * after->spectrum[k], own, 1e-3 * own, "coefficient %d", k);
        variance += own / AVDN_COEFFS;
    }
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++) {
        const double level = (r->bin_energy[bin] / r->variance + PRIOR_PATCHES) /
                             (r->bin_count[bin] + PRIOR_PATCHES);
        const double own =
            before->curve[bin] + fmax(variance - before->variance, 0) * level * !!gain;

        EXPECT_NEAR(after->curve[bin], own, 1e-3 * own, "bin %d", bin);
    }
}

/* The residual is as strong as the model, so that some frequencies rise and some stay. */
START_TEST(the_model_rises_to_what_polish_has_removed)
{
    AvdnTally tally;

    bench_open("tally_rows tally_total", "", AV_PIX_FMT_YUV420P, 75, 67, -1);
    ck_assert_int_eq(ff_avdn_tally_init(&tally, &bench.shared), 0);

    AvdnPicture *picture    = bench_picture();
    const uint8_t *guide    = put_guide(picture, make_pixels(CONTENT_NATURAL));
    const AvdnNoise *before = put_noise(picture, 5);
    double *residual        = make_residual(8);

    /* Luma has a bar, and elsewhere a mean, as in a fade. */
    FOR_SAMPLES(0, x, y) {
        double *own = &residual[sample_at(0, x, y)];
        *own        = y < 20 ? 0 : from_half(to_half(*own + 3));
    }
    put_residual(picture, AVDN_RESIDUAL, residual);
    picture->polished             = 3;
    picture->settings.strength[1] = 0.5;
    ff_avdn_tally(&tally, picture, AVDN_RESIDUAL, AVDN_STATISTICS, MARGIN);

    const AvdnStatistics *after = bench_download(picture->buffers[AVDN_STATISTICS]);
    for (int plane = 0; plane < 3; plane++) {
        static const double gains[3] = { MARGIN, 8 * MARGIN, 0 };
        const Removed removed        = measure(residual, guide, plane);

        bench_trial("plane %d", plane);
        EXPECT_NEAR(after->removed[plane], removed.variance, 1e-3 * removed.variance, "removed");
        check_model(&after->noise[plane], &before[plane], &removed, gains[plane]);
    }

    /* White noise has swamped the model of U. */
    EXPECT_NEAR(after->noise[1].rho, 0, 0.1, "rho");
    ff_avdn_tally_uninit(&tally);
    bench_close();
}
END_TEST

SUITE(tally)
{
    tcase_add_test(add_case(suite, "tally", NULL), the_model_rises_to_what_polish_has_removed);
}
