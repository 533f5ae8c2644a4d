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
 * Measuring noise: the sampled spectra against a plain transform, and the fit
 * against the noise that was put in.
 */

#include "libavfilter/avdenoise/stages/noise/noise.h"

#include "guides.h"
#include "masks.h"
#include "members.h"
#include "numbers.h"
#include "samples.h"
#include "statistics.h"
#include "vectors.h"

/* What the shaders must be tuned to. */
#define CHANCE_MARGIN  6.0
#define CHANCE_EQUAL   36.0
#define DRAWN_CONTRAST 16.0
#define MAX_CLIPPED    0.6
#define CLIPPING_POWER 1.5
#define MIDDLE_RING    4
#define HIGH_RING      7
#define LEAST_SUM      0.05
#define BAND_SLACK     0.3
#define BAND_SPREAD    0.4
#define SUM_RATIO      2.5
#define PATCH_SCATTER  0.8
#define MAX_LEVEL      6.0

#define N AVDN_PATCH

/* Luma has more columns of patches than are sampled. */
#define WIDTH  555
#define HEIGHT 165

/* The pan between the two frames, in pixels of luma. */
#define PAN_X 2.75
#define PAN_Y (-1.5)

typedef struct Frames {
    double           *older;
    double           *newer;
    int               first;
    int               cut;
    uint8_t          *mask; ///< may be NULL
    const uint8_t    *guide;
    const AvdnVector *pair;
} Frames;

static AvdnEstimator estimator;

static void open_estimator(const char *shaders)
{
    bench_open(shaders, "", AV_PIX_FMT_YUV420P10, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_noise_init(&estimator, &bench.shared), 0);
}

static void close_estimator(void)
{
    ff_avdn_noise_uninit(&estimator);
    bench_close();
}

static const AvdnMeasurement *measure(Frames *frames)
{
    const AvdnSummary summary = { .cut = frames->cut };
    AvdnPicture *picture = bench_picture(), *previous = bench_picture();
    AvdnVector *pair     = put_pair(picture, PAN_X, PAN_Y);

    /* One block has matched its noise. */
    pair[10 * block_count(0, 0) + 20] = pack_vector(-7, 5, 0);
    bench_upload(picture->buffers[AVDN_PAIR], pair, ff_avdn_map_size(&bench.plan, 0));

    frames->pair  = pair;
    frames->guide = put_guide(picture, frames->newer);
    put_mask(picture, frames->mask ? frames->mask : alloc_mask());
    put_pixels(picture, frames->newer);
    put_pixels(previous, frames->older);
    bench_upload(picture->buffers[AVDN_STATISTICS], &summary, sizeof(summary));
    ff_avdn_noise_measure(&estimator, picture, frames->first ? NULL : previous);
    return ((const AvdnStatistics *)bench_download(picture->buffers[AVDN_STATISTICS]))->measured;
}

static void fill_rows(double *pixels, int top, int bottom, double luma, double chroma)
{
    for (int plane = 0; plane < 3; plane++)
        FOR_SAMPLES(plane, x, y)
            if (y << plane_shift(plane, 1) >= top && y << plane_shift(plane, 1) < bottom)
                pixels[sample_at(plane, x, y)] = plane ? chroma : luma;
}

static double coefficient(const double *pixels, int plane, const Member *m, int k)
{
    double sum = 0;

    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            sum += pixels[sample_at(plane, m->position[0] + x, m->position[1] + y)] *
                   bench.bases.rows[m->phase[1]][k / N][y] *
                   bench.bases.rows[m->phase[0]][k % N][x];
    return sum;
}

/* Luma does not follow a vector that its neighbours lack. */
static Member find_match(const Frames *frames, int plane, const Member *own)
{
    const Vector pan    = { { PAN_X * AVDN_SUBPEL, PAN_Y * AVDN_SUBPEL } };
    const Vector vector = plane ?
                              nearest_vector(frames->pair, AVDN_BACKWARD, plane,
                                             own->position[0] + N / 2, own->position[1] + N / 2) :
                              pan;
    Member match = *own;

    for (int axis = 0; axis < 2; axis++) {
        const int whole = whole_pixels(vector.offset[axis]);

        match.position[axis] = av_clip(own->position[axis] + whole, 0,
                                       (axis ? plane_height(plane) : plane_width(plane)) - N);
        match.phase[axis]   += vector.offset[axis] - whole * AVDN_SUBPEL;
    }
    return match;
}

/* Whether a row or a column of a patch is flat and has not changed, as in a bar. */
static int touches_bar(const Frames *frames, int plane, int x, int y)
{
    for (int line = 0; line < 2 * N; line++) {
        const int first =
            line < N ? sample_at(plane, x, y + line) : sample_at(plane, x + line - N, y);
        const int step  = line < N ? 1 : bench.plan.stride;
        int dead        = 1;

        for (int at = first; at < first + N * step; at += step)
            dead &= frames->newer[at] == frames->newer[first] &&
                    (frames->first || frames->cut || frames->newer[at] == frames->older[at]);
        if (dead)
            return 1;
    }
    return 0;
}

/* Whether more samples equal those of the frame before than such noise would leave. */
static int beyond_chance(int unchanged, double sigma)
{
    return unchanged > CHANCE_MARGIN + CHANCE_EQUAL / sigma;
}

/* Of a patch of luma: samples at a limit of either range, with none beyond. */
static double clipped_share(const Frames *frames, int x, int y)
{
    double low = INFINITY, high = -INFINITY;
    int count  = 0;

    for (int k = 0; k < AVDN_COEFFS; k++) {
        low  = fmin(low, frames->newer[sample_at(0, x + k % N, y + k / N)]);
        high = fmax(high, frames->newer[sample_at(0, x + k % N, y + k / N)]);
    }
    for (int k = 0; k < AVDN_COEFFS; k++) {
        const double code = frames->newer[sample_at(0, x + k % N, y + k / N)];

        count +=
            code == 0 || code >= 255 || (code == 16 && low == 16) || (code == 235 && high == 235);
    }
    return (double)count / AVDN_COEFFS;
}

/* What a patch is if the mask touches it, or else its energy. */
static double unless_masked(const Frames *frames, int plane, int x, int y, double energy)
{
    const double corner = frames->newer[luma_under(plane, x, y)];
    double contrast     = 0;
    int masked = 0, stroked = 0;

    for (int k = 0; k < AVDN_COEFFS; k++) {
        const double luma = frames->newer[luma_under(plane, x + k % N, y + k / N)];

        masked  += in_graphics(frames->mask, plane, x + k % N, y + k / N);
        stroked |= frames->mask[luma_under(plane, x + k % N, y + k / N)] & STROKE;
        contrast = fmax(contrast, fabs(luma - corner));
    }
    if (masked < AVDN_COEFFS)
        return masked || stroked ? AVDN_PATCH_BLANK : energy;
    return contrast >= DRAWN_CONTRAST ? AVDN_PATCH_DRAWN : AVDN_PATCH_PLAIN;
}

static void check_patch(const Frames *frames, const AvdnNoiseSamples *samples, int plane, int index,
                        int x, int y)
{
    const Member own   = { .position = { x, y }, .phase = { UNSHIFTED, UNSHIFTED } };
    const Member match = find_match(frames, plane, &own);
    const double luma  = patch_luma(frames->guide, plane, x, y);
    const int alone    = frames->first || frames->cut;
    const double share = plane ? 0 : clipped_share(frames, x, y);
    const double gain  = pow(1 - fmin(share, MAX_CLIPPED), -CLIPPING_POWER / 2);
    int flat = 1, unchanged = 0;
    double energy = 0;

    for (int k = 0; k < AVDN_COEFFS; k++) {
        const double newer = k ? gain * coefficient(frames->newer, plane, &own, k) : 0;
        const double older = k ? gain * coefficient(frames->older, plane, &match, k) : 0;
        const double expected[2] = { alone ? newer : (newer - older) * M_SQRT1_2,
                                     alone ? 0 : (newer + older) * M_SQRT1_2 };
        const int at       = sample_at(plane, x + k % N, y + k / N);

        for (int i = 0; i < 2; i++)
            EXPECT_NEAR(from_half(samples->coeffs[k][index] >> 16 * i & 0xFFFF), expected[i],
                        HALF_STEP * fabs(expected[i]) + 0.002,
                        "plane %d, patch at %d,%d: value %d of coefficient %d", plane, x, y, i, k);
        energy    += square(expected[0]) / (AVDN_COEFFS - 1);
        flat      &= frames->newer[at] == frames->newer[sample_at(plane, x, y)];
        unchanged += !alone && frames->newer[at] == frames->older[at];
    }

    if (flat || unchanged == AVDN_COEFFS)
        energy = flat && (luma <= 16 || luma >= 235) ? AVDN_PATCH_BLANK : AVDN_PATCH_SILENT;
    else if (touches_bar(frames, plane, x, y) || beyond_chance(unchanged, sqrt(energy)) ||
             share > MAX_CLIPPED)
        energy = AVDN_PATCH_BLANK;
    energy = unless_masked(frames, plane, x, y, energy);
    EXPECT_NEAR(samples->energy[index], energy, 1e-4 * fabs(energy),
                "plane %d, patch at %d,%d: the energy", plane, x, y);
    EXPECT_NEAR(samples->luma[index], luma, 0, "plane %d, patch at %d,%d: the luma", plane, x, y);
}

/* Patches lie on a grid of 8 from 4 on. If there are too many, they are thinned out evenly. */
static void check_samples(const Frames *frames)
{
    const AvdnNoiseSamples *samples = bench_download(estimator.samples);

    for (int plane = 0; plane < 3; plane++) {
        const int offered = (plane_width(plane) - 4) / N;
        const int columns = FFMIN(offered, AVDN_NOISE_COLUMNS);

        for (int row = 0; row < (plane_height(plane) - 4) / N; row++)
            for (int column = 0; column < columns; column++)
                check_patch(frames, &samples[plane], plane, row * AVDN_NOISE_COLUMNS + column,
                            column * offered / columns * N + 4, row * N + 4);
    }
}

START_TEST(a_sample_is_the_spectrum_of_a_patch_against_its_match)
{
    static const char *const kinds[] = { "a pair", "a first frame", "a cut" };

    open_estimator("noise_sample");
    for (int kind = 0; kind < FF_ARRAY_ELEMS(kinds); kind++) {
        bench_trial("%s", kinds[kind]);
        const enum Content content = kind == 2 ? CONTENT_EXTREME : CONTENT_RANDOM;
        Frames frames = { .older = make_pixels(content), .first = kind == 1, .cut = kind == 2 };

        /* A bar, a flat grey, a clipped area, and rows that repeat the frame before. */
        frames.newer = make_pixels(content);
        fill_rows(frames.older, 64, 72, 255, 128);
        fill_rows(frames.newer, 0, 24, 16, 128);
        fill_rows(frames.newer, 24, 48, 100, 128);
        fill_rows(frames.newer, 48, 72, 255, 128);
        memcpy(&frames.newer[sample_at(0, 0, 120)], &frames.older[sample_at(0, 0, 120)],
               16 * bench.plan.stride * sizeof(double));

        /* Clipping to limited range on the right, and a mask on the left. */
        frames.mask = alloc_mask();
        FOR_SAMPLES(0, x, y)
            if (x > 400 && y >= 72 && y < 120)
                frames.newer[sample_at(0, x, y)] =
                    av_clipd(frames.newer[sample_at(0, x, y)], 16, 235);
        for (int plane = 0; plane < 3; plane++)
            FOR_SAMPLES(plane, x, y)
                frames.mask[sample_at(plane, x, y)] = x < 22 ? BAR : x < 90 ? CLEAN :
                                                       x < 122 ? STROKE : INK;

        measure(&frames);
        check_samples(&frames);
    }
    close_estimator();
}
END_TEST

typedef struct Noise {
    const char *name;
    double      sigma;     ///< at a luma of 128
    double      slope;     ///< sigma grows by this share up to a luma of 192
    double      rho;
    int         cut;
    int         bars;
    double      tolerance; ///< of sigma, as a share
} Noise;

static double sigma_at(const Noise *noise, double luma)
{
    return noise->sigma * (1 + noise->slope * (luma - 128) / 64);
}

/* Of variance 1, and correlated along both axes. */
static const double *make_field(int plane, double rho)
{
    const double fresh = sqrt(1 - square(rho));
    double *field      = alloc_samples();

    FOR_SAMPLES(plane, x, y)
        field[sample_at(plane, x, y)] =
            x ? rho * field[sample_at(plane, x - 1, y)] + fresh * random_normal() : random_normal();
    FOR_SAMPLES(plane, x, y)
        if (y)
            field[sample_at(plane, x, y)] =
                rho * field[sample_at(plane, x, y - 1)] + fresh * field[sample_at(plane, x, y)];
    return field;
}

/* Faint texture on a ramp of luma from 64 at the left to 192 at the right. */
static double *make_frame(const Noise *noise, double left, double top)
{
    double *pixels = make_view(left, top, 0);

    for (int plane = 0; plane < 3; plane++) {
        const double *field = make_field(plane, noise->rho);

        FOR_SAMPLES(plane, x, y) {
            const int at      = sample_at(plane, x, y);
            const double luma = 64 + 128 * (left + (x << plane_shift(plane, 0))) / WIDTH;

            pixels[at] = quantise((plane ? 128 : luma) + (pixels[at] - 128) / 3 +
                                  sigma_at(noise, luma) * field[at]);
        }
    }
    if (noise->bars) {
        fill_rows(pixels, 0, 44, 16, 128);
        fill_rows(pixels, HEIGHT - 45, HEIGHT, 16, 128);
    }
    return pixels;
}

static void check_shape(const AvdnNoise *measured, const Noise *noise)
{
    double sum = 0;

    /* In quarters of the spectrum, since one frequency alone has few samples. */
    for (int quarter = 0; quarter < 4; quarter++) {
        double actual = 0, expected = 0;

        for (int i = 0; i < 16; i++) {
            const int u = quarter / 2 * 4 + i / 4, v = quarter % 2 * 4 + i % 4;

            actual   += measured->spectrum[u * N + v];
            expected += correlated_gain(u, noise->rho) * correlated_gain(v, noise->rho);
        }
        EXPECT_NEAR(actual / expected, 1, 3 * noise->tolerance,
                    "the share of quarter %d of the spectrum", quarter);
        sum += actual;
    }
    EXPECT_NEAR(sum / AVDN_COEFFS, 1, 1e-3, "the mean of the spectrum");

    for (int bin = 5; bin < 11; bin++)
        EXPECT_NEAR(sqrt(measured->curve[bin]) / sigma_at(noise, 16 * bin + 8), 1,
                    2 * noise->tolerance, "the share of sigma in bin %d", bin);
}

static void check_noise(const Noise *noise)
{
    bench_trial("%s", noise->name);
    Frames frames = { .older = make_frame(noise, noise->cut * 5000, 0), .cut = noise->cut };

    frames.newer = make_frame(noise, PAN_X, PAN_Y);
    const AvdnMeasurement *measured = measure(&frames);
    const double sigma              = noise->sigma * sqrt(1 + square(noise->slope) / 3);

    for (int plane = 0; plane < 3; plane++) {
        EXPECT_NEAR(measured[plane].source, noise->cut ? AVDN_NOISE_SPATIAL : AVDN_NOISE_TEMPORAL,
                    0, "the source of plane %d", plane);
        EXPECT_NEAR(sqrt(measured[plane].noise.variance) / sigma, 1, noise->tolerance,
                    "the share of sigma in plane %d", plane);
    }
    check_shape(&measured[0].noise, noise);
}

static void check_silence(void)
{
    bench_trial("a picture that stands still without noise");
    Frames frames = { make_view(0, 0, 0), make_view(0, 0, 0) };
    const AvdnMeasurement *measured = measure(&frames);

    for (int plane = 0; plane < 3; plane++)
        EXPECT(measured[plane].source == AVDN_NOISE_TEMPORAL && measured[plane].noise.variance == 0,
               "plane %d has source %d, variance %g", plane, measured[plane].source,
               measured[plane].noise.variance);

    bench_trial("black");
    fill_rows(frames.newer, 0, HEIGHT, 16, 128);
    measured = measure(&frames);
    for (int plane = 0; plane < 3; plane++)
        EXPECT_NEAR(measured[plane].source, AVDN_NOISE_UNKNOWN, 0, "the source of plane %d", plane);
}

/* A page of graphics, but for a strip of noise at its left. */
static void check_graphics(int noisy_columns, int is_graphics)
{
    bench_trial("graphics beside %d columns of noise", noisy_columns);
    Frames frames = { make_view(0, 0, 10), make_view(PAN_X, PAN_Y, 10), .mask = alloc_mask() };

    for (int plane = 0; plane < 3; plane++)
        FOR_SAMPLES(plane, x, y)
            frames.mask[sample_at(plane, x, y)] =
                CLEAN * (x << plane_shift(plane, 0) >= noisy_columns);

    const AvdnMeasurement *measured = measure(&frames);
    for (int plane = 0; plane < 3; plane++) {
        EXPECT_NEAR(measured[plane].noise.graphics, is_graphics, 0, "the flag of plane %d", plane);
        EXPECT_NEAR(sqrt(measured[plane].noise.variance), is_graphics ? 0 : 10, !is_graphics,
                    "sigma in plane %d", plane);
    }
}

START_TEST(the_fit_finds_the_noise_that_was_added)
{
    /* Picture leaks into faint noise. */
    static const Noise noises[] = {
        { "faint white noise",      2,  .tolerance = 0.15 },
        { "strong white noise",     20, .tolerance = 0.03 },
        { "correlated noise",       8,  .rho   = 0.5, .tolerance = 0.1  },
        { "noise that follows luma", 8, .slope = 0.5, .tolerance = 0.07 },
        { "noise between bars",     8,  .bars  = 1,   .tolerance = 0.07 },
        { "noise after a cut",      10, .cut   = 1,   .tolerance = 0.08 },
    };

    open_estimator("noise_sample noise_start noise_fit noise_result");
    for (int i = 0; i < FF_ARRAY_ELEMS(noises); i++)
        check_noise(&noises[i]);
    check_silence();
    check_graphics(20, 1);
    check_graphics(120, 0);
    close_estimator();
}
END_TEST

static double falloff(double x)
{
    return 1 + pow(x, 4);
}

static double scaled_energy(const AvdnNoiseSamples *samples, const AvdnNoise *noise, int index,
                            int k, int of_sum)
{
    const double coeff = from_half(samples->coeffs[k][index] >> 16 * of_sum & 0xFFFF);

    return fmin(square(coeff) / (noise->spectrum[k] * variance_at(noise, samples->luma[index])),
                500);
}

static double sum_near(const AvdnNoiseSamples *samples, const AvdnNoise *noise, int index, int k)
{
    double sum = 0;
    int count  = 0;

    for (int other = 1; other < AVDN_COEFFS; other++) {
        if (abs(other / N - k / N) <= 2 && abs(other % N - k % N) <= 2) {
            sum += scaled_energy(samples, noise, index, other, 1);
            count++;
        }
    }
    return sum / count;
}

static AvdnZone judge_zone(const AvdnNoiseSamples *samples, const AvdnNoise *noise, int plane,
                           int column, int row)
{
    const int rings[2] = { MIDDLE_RING, HIGH_RING };
    double energy[3] = { 0 }, weight[3] = { 0 }, of_sum = 0, noisy = 0, bands[3];
    double octaves = 0, squares = 0;

    for (int i = 0; i < AVDN_ZONE * AVDN_ZONE; i++) {
        const int x     = column * AVDN_ZONE + i % AVDN_ZONE, y = row * AVDN_ZONE + i / AVDN_ZONE;
        const int index = y * AVDN_NOISE_COLUMNS + x;

        if (x >= sampled_count(plane, 0) || y >= sampled_count(plane, 1) ||
            samples->energy[index] <= 0)
            continue;
        noisy += 1.0 / (AVDN_ZONE * AVDN_ZONE);

        double own = 0;
        for (int k = 1; k < AVDN_COEFFS; k++) {
            const int band    = (k / N + k % N >= rings[0]) + (k / N + k % N >= rings[1]);
            const double near = sum_near(samples, noise, index, k);
            const double w    = sqrt(noise->spectrum[k]) / square(near + LEAST_SUM);

            energy[band] += w * scaled_energy(samples, noise, index, k, 0);
            weight[band] += w;
            of_sum       += w * near;
            own          += sqrt(noise->spectrum[k]) * scaled_energy(samples, noise, index, k, 0);
        }
        octaves += log2(own);
        squares += square(log2(own));
    }
    for (int band = 0; band < 3; band++)
        bands[band] = log2(energy[band] / weight[band]);

    const double total  = energy[0] + energy[1] + energy[2];
    const double lowest = FFMIN3(bands[0], bands[1], bands[2]);
    const double spread = FFMAX3(bands[0], bands[1], bands[2]) - lowest;
    const double count  = noisy * AVDN_ZONE * AVDN_ZONE;
    const double level  = fmin(log2(total / (weight[0] + weight[1] + weight[2])),
                               lowest + BAND_SLACK);
    const double doubt  = falloff(spread / BAND_SPREAD) * falloff(of_sum / total / SUM_RATIO) *
                          falloff((squares / count - square(octaves / count)) /
                                  square(PATCH_SCATTER));
    return (AvdnZone) {
        .level = level,
        .trust = level > MAX_LEVEL ? 0 : noisy / doubt,
        .noisy = noisy,
    };
}

START_TEST(a_zone_compares_its_patches_with_the_fit)
{
    open_estimator("noise_sample noise_start noise_fit noise_result noise_zones");
    bench_trial("noise that grows from the top down");
    Frames frames = { make_view(0, 0, 3), make_view(PAN_X, PAN_Y, 3) };

    for (int plane = 0; plane < 3; plane++)
        FOR_SAMPLES(plane, x, y)
            frames.newer[sample_at(plane, x, y)] =
                quantise(frames.newer[sample_at(plane, x, y)] + 0.1 * y * random_normal());

    const AvdnMeasurement *measured = measure(&frames);
    const AvdnNoiseSamples *samples = bench_download(estimator.samples);

    for (int plane = 0; plane < 3; plane++) {
        for (int row = 0; row < zone_count(plane, 1); row++) {
            for (int column = 0; column < zone_count(plane, 0); column++) {
                const AvdnZone got = measured[plane].zones[row * AVDN_ZONE_COLUMNS + column];
                const AvdnZone due = judge_zone(&samples[plane], &measured[plane].noise, plane,
                                                column, row);

                EXPECT_NEAR(got.level, due.level, 1e-3, "plane %d: level %d,%d", plane, column,
                            row);
                EXPECT_NEAR(got.trust, due.trust, 1e-3, "plane %d: trust %d,%d", plane, column,
                            row);
                EXPECT_NEAR(got.noisy, due.noisy, 0, "plane %d: share %d,%d", plane, column, row);
            }
        }
    }

    /* Texture in a picture alone must not pass for a noisier zone. */
    frames.cut = 1;
    EXPECT_NEAR(measure(&frames)->zones[0].trust, 0, 0, "the trust after a cut");
    close_estimator();
}
END_TEST

SUITE(noise_measure)
{
    TCase *tcase = add_case(suite, "noise_measure", NULL);

    tcase_add_test(tcase, a_sample_is_the_spectrum_of_a_patch_against_its_match);
    tcase_add_test(tcase, the_fit_finds_the_noise_that_was_added);
    tcase_add_test(tcase, a_zone_compares_its_patches_with_the_fit);
}
