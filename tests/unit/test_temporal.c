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
 * The temporal stage against its twin.
 */

#include "libavfilter/avdenoise/stages/temporal/temporal.h"

#include "guides.h"
#include "numbers.h"
#include "samples.h"
#include "statistics.h"

#define WIDTH  75
#define HEIGHT 43
#define SIGMA  8

typedef struct Trial {
    int    count, centre;
    double temporal;
    double strength;
} Trial;

typedef struct Scene {
    const Trial     *trial;
    const double    *pixels[AVDN_MAX_SLOTS];
    const double    *residual;
    const uint8_t   *guide;
    const AvdnNoise *noise;
} Scene;

enum { MEAN, PILOT, TREND, NB_SERIES };

static int nb_still, nb_doubtful, nb_moving; ///< patches

/* With the edge repeated. */
static int reflect(int at, int size)
{
    return at < 0 ? -1 - at : at < size ? at : 2 * size - 1 - at;
}

static double falling_step(double value, double from, double to)
{
    const double t = av_clipd((value - from) / (to - from), 0, 1);

    return 1 - t * t * (3 - 2 * t);
}

static double basis(int k, int i)
{
    return dct_basis(k % 8, i % 8) * dct_basis(k / 8, i / 8);
}

static void load_series(const Scene *s, int at, double series[NB_SERIES])
{
    const int count = s->trial->count;

    series[MEAN]  = series[TREND] = 0;
    series[PILOT] = s->pixels[s->trial->centre][at] + s->residual[at];
    for (int slot = 0; slot < count; slot++) {
        series[MEAN]  += s->pixels[slot][at] / count;
        series[TREND] += s->pixels[slot][at] * (slot - (count - 1) / 2.0) / count *
                         sqrt(12 / (square(count) - 1));
    }
}

static void add_patch(const Scene *s, int plane, int left, int top, double *residual)
{
    const Trial *trial = s->trial;
    const int width = plane_width(plane), height = plane_height(plane);
    const int x = av_clip(left, 0, width - AVDN_PATCH), y = av_clip(top, 0, height - AVDN_PATCH);
    const double variance = variance_at(&s->noise[plane], patch_luma(s->guide, plane, x, y)) *
                            gain_at(s->noise, plane, x, y) / trial->count;
    double series[AVDN_COEFFS][NB_SERIES], change[AVDN_COEFFS] = { 0 }, trend = 0, misfit = 0;

    for (int i = 0; i < AVDN_COEFFS; i++) {
        load_series(s, sample_at(plane, reflect(left + i % 8, width), reflect(top + i / 8, height)),
                    series[i]);
        trend  += square(series[i][TREND]) / AVDN_COEFFS;
        misfit += square(series[i][MEAN] - series[i][PILOT]) / AVDN_COEFFS;
    }

    for (int k = 0; k < AVDN_COEFFS; k++) {
        const double noise =
            variance * s->noise[plane].spectrum[k] * square(fmax(trial->strength, 1));
        double mean = 0, pilot = 0;

        for (int i = 0; i < AVDN_COEFFS; i++) {
            mean  += basis(k, i) * series[i][MEAN];
            pilot += basis(k, i) * series[i][PILOT];
        }
        if (k)
            mean *= square(pilot) / (square(pilot) + noise);
        for (int i = 0; i < AVDN_COEFFS; i++)
            change[i] += basis(k, i) * (mean - pilot);
    }

    const double allowed = variance * fmax(trial->temporal, 1);
    const double still   = falling_step(trend / allowed, 1.3, 2.2) *
                           falling_step(misfit / allowed, 1.8, 3.5);
    const double share   = pow(fmin(trial->strength, 1), 1.5) * fmin(trial->temporal, 1) / 4;

    ++*(still == 1 ? &nb_still : still ? &nb_doubtful : &nb_moving);
    for (int v = FFMAX(top, 0); v < FFMIN(top + AVDN_PATCH, height); v++)
        for (int u = FFMAX(left, 0); u < FFMIN(left + AVDN_PATCH, width); u++)
            residual[sample_at(plane, u, v)] += share * still * change[(v - top) * 8 + u - left];
}

/* The light rises over time toward the right, and the pilot gets worse toward the bottom. */
static Scene put_scene(AvdnSlots *slots, const Trial *trial)
{
    AvdnPicture *picture = ff_avdn_centre(slots);
    const double *clean  = make_view(0, 0, 0);
    double *residual     = alloc_samples();
    Scene scene          = { .trial = trial, .residual = residual };

    for (int slot = 0; slot < trial->count; slot++) {
        double *pixels = alloc_samples();

        for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
            FOR_SAMPLES(plane, x, y) {
                const int at       = sample_at(plane, x, y);
                const double rise  = 12 * pow((double)x / plane_width(plane), 4) / trial->count;
                const double error = SIGMA * square((double)y / plane_height(plane));

                pixels[at] =
                    quantise(clean[at] + rise * (slot - trial->centre) + SIGMA * random_normal());
                if (slot == trial->centre)
                    residual[at] =
                        from_half(to_half(clean[at] - pixels[at] + error * random_normal()));
            }
        }
        put_pixels(slots->pictures[slot], scene.pixels[slot] = pixels);
    }
    put_residual(picture, AVDN_RESIDUAL, residual);
    scene.guide = put_guide(picture, scene.pixels[trial->centre]);
    scene.noise = put_noise(picture, SIGMA);

    picture->settings.temporal    = (float)trial->temporal;
    picture->settings.strength[0] = picture->settings.strength[1] = (float)trial->strength;
    return scene;
}

static void check_trial(AvdnTemporal *temporal, const Trial *trial)
{
    static const int grids[][2] = { { 0, 0 }, { 4, 4 }, { 2, 6 }, { 6, 2 } };

    bench_trial("slot %d of %d", trial->centre, trial->count);
    AvdnSlots slots   = bench_slots(trial->count, trial->centre);
    const Scene scene = put_scene(&slots, trial);
    double *change    = alloc_samples();

    ck_assert_int_eq(ff_avdn_temporal.filter(temporal, &slots), 0);
    const double *after = get_residual(ff_avdn_centre(&slots), AVDN_RESIDUAL);

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
        for (int i = 0; i < FF_ARRAY_ELEMS(grids); i++)
            for (int top = -grids[i][1]; top < plane_height(plane); top += AVDN_PATCH)
                for (int left = -grids[i][0]; left < plane_width(plane); left += AVDN_PATCH)
                    add_patch(&scene, plane, left, top, change);

        /* The mean is rounded to a half, and so is the residual after each grid. */
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            EXPECT_NEAR(after[at], scene.residual[at] + change[at],
                        0.02 + 5 * HALF_STEP * fabs(after[at]), "plane %d at %d,%d", plane, x, y);
        }
    }
}

START_TEST(both_kernels_match_their_twin)
{
    static const Trial trials[] = { { 17, 8, 1, 1 }, { 9, 0, 2, 1.5 }, { 2, 1, 0.5, 0.6 } };
    AvdnTemporal temporal       = { 0 };

    bench_open(NULL, "radius=8", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_temporal.init(&temporal, &bench.shared, NULL), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_trial(&temporal, &trials[i]);
    ck_assert(nb_still && nb_doubtful && nb_moving);
    ff_avdn_temporal.uninit(&temporal);
    bench_close();
}
END_TEST

SUITE(temporal)
{
    tcase_add_test(add_case(suite, "temporal", NULL), both_kernels_match_their_twin);
}
