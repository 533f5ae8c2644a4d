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
 * The noise that a frame is filtered for: pinned, or combined over its window.
 */

#include "libavfilter/avdenoise/stages/noise/noise.h"

#include "numbers.h"
#include "statistics.h"

/* What the shaders must be tuned to. */
#define FEW_PATCHES    200.0
#define MEAN_PRIOR     0.01
#define ZONE_PRIOR     0.03
#define DIFFERS_FROM   0.4
#define DIFFERS_FULLY  1.0
#define COLOURED_FROM  0.22
#define COLOURED_FULLY 0.35
#define UNEVEN_FROM    0.12
#define UNEVEN_FULLY   0.3
#define ALONE_FROM     1.0
#define ALONE_FULLY    2.0
#define DOUBT          0.15

#define N AVDN_PATCH

static AvdnEstimator estimator;

static void open_estimator(void)
{
    bench_open("noise_model", "radius=8", AV_PIX_FMT_YUV420P, 420, 230, -1);
    ck_assert_int_eq(ff_avdn_noise_init(&estimator, &bench.shared), 0);
}

static void close_estimator(void)
{
    ff_avdn_noise_uninit(&estimator);
    bench_close();
}

/* The shaders and the host must get the same. */
static const AvdnNoise *run_model(const AvdnSlots *slots)
{
    const AvdnPicture *centre = slots->pictures[slots->centre];

    ff_avdn_noise_model(&estimator, slots);

    const AvdnStatistics *statistics = bench_download(centre->buffers[AVDN_STATISTICS]);
    const AvdnStatistics *report     = ff_avdn_mapping(centre->buffers[AVDN_REPORT]);

    ck_assert_mem_eq(statistics->noise, report->noise, sizeof(report->noise));
    return statistics->noise;
}

static void expect_noise(const AvdnNoise *actual, const AvdnNoise *expected, int plane)
{
    for (int k = 0; k < AVDN_COEFFS; k++)
        EXPECT_NEAR(actual->spectrum[k], expected->spectrum[k], 1e-3 * expected->spectrum[k],
                    "frequency %d of plane %d", k, plane);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        EXPECT_NEAR(actual->curve[bin], expected->curve[bin], 1e-4 * expected->curve[bin],
                    "bin %d of plane %d", bin, plane);
    EXPECT_NEAR(actual->variance, expected->variance, 1e-4 * expected->variance,
                "the variance of plane %d", plane);
    EXPECT_NEAR(actual->rho, expected->rho, 1e-3, "rho of plane %d", plane);
}

START_TEST(pinned_noise_has_the_spectrum_of_its_rho)
{
    static const float rhos[] = { 0, 0.1f, 0.5f, 0.95f };

    for (int i = 0; i < FF_ARRAY_ELEMS(rhos); i++) {
        bench_trial("rho %g", rhos[i]);
        const AvdnSlots slots = bench_slots(3, 1);
        const AvdnSettings pinned = { .sigma = { 0.01f, 10, 255 }, .rho = rhos[i] };

        slots.pictures[1]->settings = pinned;
        const AvdnNoise *actual    = run_model(&slots);

        for (int plane = 0; plane < 3; plane++) {
            AvdnNoise expected = { .variance = square(pinned.sigma[plane]), .rho = pinned.rho };

            for (int k = 0; k < AVDN_COEFFS; k++)
                expected.spectrum[k] =
                    correlated_gain(k / N, pinned.rho) * correlated_gain(k % N, pinned.rho);
            for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
                expected.curve[bin] = expected.variance;
            expect_noise(&actual[plane], &expected, plane);
        }
    }
}
END_TEST

/*
 * A letter for each frame. T is a temporal measurement, S a spatial one and
 * U none; L and H are temporal, but far too low and far too high.
 */
static const struct {
    const char *frames;
    char        counted;
} windows[] = {
    { "T",                 'T' },
    { "TTTTTTTTTTTTTTTTT", 'T' },
    { "SSUST",             'T' },
    { "USSU",              'S' },
    { "LTLTLTLTL",         'T' },
    { "TTHTTTHTT",         'T' },
    { "UUU",               0   },
};

static AvdnMeasurement make_measurement(char letter, int plane)
{
    const double sigma = letter == 'L' ? 1 : letter == 'H' ? 30 : random_real(9.5, 10.5);
    AvdnMeasurement m  = {
        .noise  = make_noise(sigma / (1 + plane)),
        .source = letter == 'U' ? AVDN_NOISE_UNKNOWN :
                  letter == 'S' ? AVDN_NOISE_SPATIAL : AVDN_NOISE_TEMPORAL,
    };

    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        m.patches[bin] = random_int(0, 1) * 20;
    return m;
}

/* From the mean squared step between neighbours, which is 2 (1 - rho) of the variance. */
static double rho_of(const float spectrum[AVDN_COEFFS])
{
    double steps = 0;

    for (int k = 0; k < AVDN_COEFFS; k++)
        for (int i = 0; i < N - 1; i++)
            steps += spectrum[k] * (square(dct_basis(k / N, i + 1) - dct_basis(k / N, i)) +
                                    square(dct_basis(k % N, i + 1) - dct_basis(k % N, i)));
    return 1 - steps / (2 * N * (N - 1)) / 2;
}

/* A bin weighs by its patches plus 1. A spectrum from few patches is smoothed. */
static AvdnNoise combine(const AvdnMeasurement *list, int count)
{
    double means[AVDN_COEFFS] = { 0 }, patches = 0, total = 0;
    AvdnNoise noise           = { 0 };

    for (int i = 0; i < count; i++)
        noise.variance += list[i].noise.variance / count;

    for (int bin = 0; count && bin < AVDN_NOISE_BINS; bin++) {
        double sum = 0, in_bin = 0;

        for (int i = 0; i < count; i++) {
            sum    += (list[i].patches[bin] + 1) * list[i].noise.curve[bin];
            in_bin += list[i].patches[bin];
        }
        noise.curve[bin] = sum / (in_bin + count);
        patches         += in_bin;
    }

    for (int k = 0; k < AVDN_COEFFS; k++) {
        means[k] = !count;
        for (int i = 0; i < count; i++)
            means[k] += list[i].noise.spectrum[k] / count;
    }
    for (int k = 0; k < AVDN_COEFFS; k++) {
        double near = 0;

        for (int i = 0; i < 9; i++)
            near += means[av_clip(k / N + i / 3 - 1, 0, N - 1) * N +
                          av_clip(k % N + i % 3 - 1, 0, N - 1)] / 9;
        noise.spectrum[k] = (patches * means[k] + FEW_PATCHES * near) / (patches + FEW_PATCHES);
        total += noise.spectrum[k];
    }
    for (int k = 0; k < AVDN_COEFFS; k++)
        noise.spectrum[k] *= AVDN_COEFFS / total;

    noise.rho = rho_of(noise.spectrum);
    return noise;
}

START_TEST(measured_noise_is_the_mean_of_the_best_source_without_outliers)
{
    for (int w = 0; w < FF_ARRAY_ELEMS(windows); w++) {
        bench_trial("frames %s", windows[w].frames);
        const int nb_frames       = strlen(windows[w].frames);
        const AvdnSlots slots = bench_slots(nb_frames, random_int(0, nb_frames - 1));
        static AvdnMeasurement counted[3][AVDN_MAX_SLOTS];
        int count = 0;

        for (int i = 0; i < nb_frames; i++) {
            AvdnStatistics statistics = { 0 };

            for (int plane = 0; plane < 3; plane++)
                statistics.measured[plane] = counted[plane][count] =
                    make_measurement(windows[w].frames[i], plane);
            count += windows[w].frames[i] == windows[w].counted;
            bench_upload(slots.pictures[i]->buffers[AVDN_STATISTICS], &statistics,
                         sizeof(statistics));
        }

        const AvdnNoise *actual = run_model(&slots);

        for (int plane = 0; plane < 3; plane++) {
            const AvdnNoise expected = combine(counted[plane], count);
            expect_noise(&actual[plane], &expected, plane);
        }
    }
}
END_TEST

static double ramp(double from, double fully, double x)
{
    return av_clipd((x - from) / (fully - from), 0, 1);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared here. */
#define FOR_ZONES(zone)                                                   \
    for (int zone = 0; (zone) < AVDN_ZONES; (zone)++)                     \
        if ((zone) % AVDN_ZONE_COLUMNS < zone_count(0, 0) &&              \
            (zone) / AVDN_ZONE_COLUMNS < zone_count(0, 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of luma. Returns the mean gain, which has been taken out of them. */
static double expected_gains(double gains[AVDN_ZONES], const AvdnZone zones[AVDN_ZONES], double rho)
{
    double trust = 0, mean = 0, differing = 0, noisy = 0, overall = 0;

    FOR_ZONES(i) {
        trust += zones[i].trust;
        noisy += zones[i].noisy;
    }
    FOR_ZONES(i)
        mean += zones[i].level * zones[i].trust / trust;
    FOR_ZONES(i)
        differing += zones[i].trust *
                     ramp(DIFFERS_FROM, DIFFERS_FULLY, fabs(zones[i].level - mean));

    FOR_ZONES(i) {
        double sum = 0, weights = 0;

        FOR_ZONES(j) {
            const int dx = i % AVDN_ZONE_COLUMNS - j % AVDN_ZONE_COLUMNS;
            const int dy = i / AVDN_ZONE_COLUMNS - j / AVDN_ZONE_COLUMNS;
            const int d2 = dx * dx + dy * dy;
            const double weight = d2 > 8 ? 0 : exp2(-4 * d2) + ZONE_PRIOR / (1 + d2 * d2);

            sum     += weight * zones[j].trust * zones[j].level;
            weights += weight * zones[j].trust;
        }
        gains[i] = (sum + MEAN_PRIOR * mean) / (weights + MEAN_PRIOR) *
                   (1 - ramp(COLOURED_FROM, COLOURED_FULLY, rho)) *
                   fmax(ramp(UNEVEN_FROM, UNEVEN_FULLY, differing / (trust + 1)),
                        ramp(ALONE_FROM, ALONE_FULLY,
                             fabs(sum / (weights + DOUBT))));
        overall += exp2(gains[i]) * zones[i].noisy / noisy;
    }
    FOR_ZONES(i)
        gains[i] -= log2(overall);
    return overall;
}

/*
 * Levels scatter more with each _i, and the noise gets coarser. One zone lies far
 * off, and the second frame is an outlier.
 */
START_TEST(zones_count_where_many_differ_or_one_by_much)
{
    bench_trial("scatter %d", _i);
    const AvdnSlots slots   = bench_slots(4, 2);
    AvdnStatistics measured = { .measured = { make_measurement('T', 0) } };
    AvdnStatistics outlier  = { .measured = { make_measurement('H', 0) } };
    AvdnZone *zones         = measured.measured[0].zones;
    double gains[AVDN_ZONES];

    for (int i = 0; i < AVDN_ZONES; i++) {
        outlier.measured[0].zones[i] = (AvdnZone) { .level = 5, .trust = 1, .noisy = 1 };
        zones[i] = (AvdnZone){
            .level = random_real(-1, 1) * _i / 3,
            .trust = random_real(0, 1),
            .noisy = random_real(0, 1),
        };
    }
    zones[AVDN_ZONE_COLUMNS + 1] = (AvdnZone) { .level = 3, .trust = 1, .noisy = 1 };
    for (int k = 0; k < AVDN_COEFFS; k++)
        measured.measured[0].noise.spectrum[k] = correlated_gain(k / N, 0.08 * _i) *
                                                 correlated_gain(k % N, 0.08 * _i);
    for (int i = 0; i < 4; i++)
        bench_upload(slots.pictures[i]->buffers[AVDN_STATISTICS], i == 1 ? &outlier : &measured,
                     sizeof(measured));

    const AvdnNoise *noise       = run_model(&slots);
    const double overall         = expected_gains(gains, zones, noise->rho);
    const double variance        = measured.measured[0].noise.variance * overall;
    const AvdnStatistics *actual = bench_download(slots.pictures[2]->buffers[AVDN_STATISTICS]);

    EXPECT_NEAR(noise->variance, variance, 1e-3 * variance, "the variance");
    FOR_ZONES(i)
        EXPECT_NEAR(actual->gains[0][i], gains[i], 1e-3, "the gain of zone %d", i);
}
END_TEST

SUITE(noise_model)
{
    TCase *tcase = add_case(suite, "noise_model", NULL);

    tcase_add_checked_fixture(tcase, open_estimator, close_estimator);
    tcase_add_test(tcase, pinned_noise_has_the_spectrum_of_its_rho);
    tcase_add_test(tcase, measured_noise_is_the_mean_of_the_best_source_without_outliers);
    tcase_add_loop_test(tcase, zones_count_where_many_differ_or_one_by_much, 0, 7);
}
