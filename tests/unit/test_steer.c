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
 * The kernels of steering against plain C: the features, and the shipped network.
 */

#include "libavutil/crc.h"

#include "numbers.h"
#include "orders.h"
#include "samples.h"
#include "vectors.h"

#include "steer_vector.inc"

#define N AVDN_PATCH

static const struct Case {
    enum AVPixelFormat pix_fmt;
    int                width;
    int                height;
} cases[] = {
    { AV_PIX_FMT_YUV420P,   141, 35 },
    { AV_PIX_FMT_GRAY8,     131, 8  },
    { AV_PIX_FMT_YUV422P16, 50,  21 },
    { AV_PIX_FMT_YUV444P,   87,  12 },
};

static const struct Trial {
    enum Content content;
    int          nb_real;
    int          centre;
    int          most, count; ///< of the neighbours: what the plan allows, and what is taken
    int          neighbours[AVDN_STEER_NEIGHBOURS];
} trials[] = {
    { CONTENT_NATURAL, 11, 7, 8, 8, { 6, 8, 5, 9, 4, 10, 3, 2 } },
    { CONTENT_NATURAL, 9,  7, 4, 4, { 6, 8, 5, 4 } },
    { CONTENT_NATURAL, 1,  0, 8, 0, { 0 } },
    { CONTENT_RANDOM,  2,  1, 8, 1, { 0 } },
    { CONTENT_EXTREME, 4,  0, 4, 3, { 1, 2, 3 } },
    { CONTENT_FLAT,    3,  1, 8, 2, { 0, 2 } },
};

typedef struct Window {
    const struct Trial *trial;
    int                 count; ///< of the neighbours
    const double       *pixels[AVDN_MAX_SLOTS];
    const AvdnVector   *tracks;
} Window;

typedef struct Block {
    double samples[AVDN_COEFFS];
    double spectrum[AVDN_COEFFS];
    int    light;
} Block;

static double log_energy(double energy)
{
    return log2(energy + 0.05) / 4 - 0.75;
}

static Block read_block(const double *pixels, int plane, const int at[2], const int phase[2])
{
    Block b = { 0 };

    for (int i = 0; i < AVDN_COEFFS; i++)
        b.samples[i] = plane >= bench.plan.format.nb_planes ? 128 :
                       pixels[sample_at(plane, at[0] + i % N, at[1] + i / N)];
    for (int k = 0; k < AVDN_COEFFS; k++)
        for (int i = 0; i < AVDN_COEFFS; i++)
            b.spectrum[k] += b.samples[i] * bench.bases.rows[phase[0]][k % N][i % N] *
                             bench.bases.rows[phase[1]][k / N][i / N];
    return b;
}

/* @param n the number of a neighbour, or -1 for the centre */
static Block find_match(const Window *w, int plane, const int origin[2], int n, int moves)
{
    const int size[2] = { plane_width(plane), plane_height(plane) };
    const int slot    = n < 0 ? w->trial->centre : w->trial->neighbours[n];
    Vector vector     = { 0 };
    int at[2], phase[2];

    if (n >= 0 && moves)
        vector = nearest_vector(w->tracks, slot, plane, origin[0] + N / 2, origin[1] + N / 2);
    for (int axis = 0; axis < 2; axis++) {
        const int whole = whole_pixels(vector.offset[axis]);

        at[axis]    = av_clip(origin[axis] + whole, 0, FFMAX(size[axis] - N, 0));
        phase[axis] = AVDN_SUBPEL / 2;
        if (at[axis] == origin[axis] + whole)
            phase[axis] += vector.offset[axis] - whole * AVDN_SUBPEL;
    }

    Block match = read_block(w->pixels[slot], plane, at, phase);

    match.light = vector.light;
    return match;
}

/* Its spectrum becomes the block's own, plus a difference from which the gain is gone. */
static void take_out_light(Block *match, const Block *own)
{
    const double faded = pow(noise_gain(match->light), 7.0 / 8);
    const double angle = atan(light_gain(match->light) / faded);

    for (int k = 1; k < AVDN_COEFFS; k++)
        match->spectrum[k] = own->spectrum[k] + M_SQRT2 * (cos(angle) * match->spectrum[k] / faded -
                                                           sin(angle) * own->spectrum[k]);
}

static double in_band(const double *values, int band)
{
    double sum = 0, shares = 0;

    for (int k = 0; k < AVDN_COEFFS; k++) {
        sum    += band_share(band, k) * values[k];
        shares += band_share(band, k);
    }
    return sum / shares;
}

static double change_in_band(const Block *own, const Block *match, int band)
{
    double energies[AVDN_COEFFS];

    for (int k = 0; k < AVDN_COEFFS; k++)
        energies[k] = square(match->spectrum[k] - own->spectrum[k]) / 2;
    return log_energy(in_band(energies, band));
}

static Block mean_of(const Block *blocks, int count)
{
    Block mean = { 0 };

    for (int n = 0; n < count; n++) {
        for (int i = 0; i < AVDN_COEFFS; i++) {
            mean.samples[i]  += blocks[n].samples[i] / count;
            mean.spectrum[i] += blocks[n].spectrum[i] / count;
        }
    }
    return mean;
}

/* b[0] is the block itself. Where matches are lacking, the last one stands in. */
static void describe_spectra(double out[][AVDN_CHANNELS], const Block *b, int count)
{
    const int nearest = FFMIN(count, 2);
    const Block mean  = mean_of(b, count + 1), near = count ? mean_of(b + 1, nearest) : b[0];
    double own[AVDN_COEFFS], means[AVDN_COEFFS], typical[AVDN_COEFFS];
    double bend[AVDN_COEFFS], spread[AVDN_COEFFS];

    for (int k = 0; k < AVDN_COEFFS; k++) {
        double sum = 0;

        for (int n = 0; n <= count; n++)
            sum += square(b[n].spectrum[k] - mean.spectrum[k]);
        own[k]     = k ? square(b->spectrum[k]) : 0;
        means[k]   = k ? square(mean.spectrum[k]) : 0;
        typical[k] = log_energy(means[k]);
        bend[k]    = square(b->spectrum[k] - near.spectrum[k]) * nearest / (nearest + 1);
        spread[k]  = log_energy(sum / FFMAX(count, 1));
    }
    for (int band = 0; band < AVDN_BANDS; band++) {
        const double first  = change_in_band(b, b + FFMIN(count, 1), band);
        const double second = change_in_band(b, b + nearest, band);

        out[AVDN_FEATURE_OWN][band]            = log_energy(in_band(own, band));
        out[AVDN_FEATURE_MEAN][band]           = log_energy(in_band(means, band));
        out[AVDN_FEATURE_TYPICAL_MEAN][band]   = in_band(typical, band);
        out[AVDN_FEATURE_NEAR_LEAST][band]     = fmin(first, second);
        out[AVDN_FEATURE_NEAR_MOST][band]      = fmax(first, second);
        out[AVDN_FEATURE_BEND][band]           = log_energy(in_band(bend, band));
        out[AVDN_FEATURE_TYPICAL_SPREAD][band] = in_band(spread, band);
        out[AVDN_FEATURE_FAR_LEAST][band]      =
            fmin(change_in_band(b, b + count, band),
                 change_in_band(b, b + count - (count > 1), band));
    }
}

static void skew_and_kurtosis(double *out, const double *values)
{
    double mean = 0, moments[5] = { [2] = 0.25 };

    for (int i = 0; i < AVDN_COEFFS; i++)
        mean += values[i] / AVDN_COEFFS;
    for (int i = 0; i < AVDN_COEFFS; i++)
        for (int power = 2; power <= 4; power++)
            moments[power] += pow(values[i] - mean, power) / AVDN_COEFFS;
    out[0] = moments[3] / pow(moments[2], 1.5) / 2;
    out[1] = log2(1 + moments[4] / square(moments[2])) / 2 - 1;
}

static void describe_samples(double *out, const Block *b, int count, const Block *unmoved)
{
    const Block mean = mean_of(b, count + 1), others = count ? mean_of(b + 1, count) : b[0];
    double deviations[AVDN_COEFFS], steps = 0, flat = 0, change = 0;

    for (int i = 0; i < AVDN_COEFFS; i++) {
        deviations[i] = b->samples[i] - others.samples[i];
        change       += square(b->samples[i] - unmoved->samples[i]) / AVDN_COEFFS;
        if (i >= N) {
            steps += fabs(b->samples[i] - b->samples[i - N]) / (AVDN_COEFFS - N);
            flat  += fabs(b->samples[i] - b->samples[i - N]) < 0.125;
        }
    }
    out[0] = log_energy(square(steps));
    out[1] = log_energy(change / 2);
    out[3] = 2 * flat / (AVDN_COEFFS - N) - 1;
    skew_and_kurtosis(out + 4, deviations);
    skew_and_kurtosis(out + 6, mean.samples);
}

/* Adds the share of a plane to the features of a point, and returns its level. */
static double describe_block(double *point, const Window *w, int plane, int x, int y)
{
    const int origin[2] = {
        FFMIN((x >> plane_shift(plane, 0)) * N, FFMAX(plane_width(plane) - N, 0)),
        FFMIN((y >> plane_shift(plane, 1)) * N, FFMAX(plane_height(plane) - N, 0)),
    };
    const Block unmoved = find_match(w, plane, origin, w->count ? 0 : -1, 0);
    double own[AVDN_BLOCK_FEATURES][AVDN_CHANNELS] = { 0 };
    Block blocks[1 + AVDN_STEER_NEIGHBOURS]        = { 0 };

    for (int n = -1; n < w->count; n++)
        blocks[n + 1] = find_match(w, plane, origin, n, 1);
    for (int n = 0; n < w->count; n++)
        take_out_light(&blocks[n + 1], blocks);
    describe_spectra(own, blocks, w->count);
    describe_samples(own[AVDN_FEATURE_SAMPLES], blocks, w->count, &unmoved);
    for (int band = 0; band < AVDN_BANDS && plane; band++)
        own[AVDN_FEATURE_SAMPLES][2] += (plane - 1.5) * own[AVDN_FEATURE_TYPICAL_SPREAD][band];

    for (int i = 0; i < AVDN_BLOCK_FEATURES * AVDN_CHANNELS; i++)
        point[!!plane * AVDN_BLOCK_FEATURES * AVDN_CHANNELS + i] +=
            own[i / AVDN_CHANNELS][i % AVDN_CHANNELS] / (plane ? 2 : 1);
    return mean_of(blocks, w->count + 1).spectrum[0] / N;
}

/* Returns the level round the point. */
static double describe_level(double *point, Tensor levels, int plane, int x, int y)
{
    const int reach  = plane ? 3 : 1;
    const double own = point_at(levels, x, y)[plane];
    double *out      = point + AVDN_FEATURE_LEVELS * AVDN_CHANNELS;
    double mean = 0, energy = 0;

    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const double share = plane ? (1 + (abs(dx) < 3)) * (1 + (abs(dy) < 3)) / 144.0 :
                                         1.0 / 9;
            const double level = point_at(levels, av_clip(x + dx, 0, levels.width - 1),
                                          av_clip(y + dy, 0, levels.height - 1))[plane];

            mean   += share * level;
            energy += share * square(level);
        }
    }
    out[plane]     = log_energy(AVDN_COEFFS * square(mean - own));
    out[3 + plane] = log_energy(AVDN_COEFFS * (energy - square(mean)));
    if (plane)
        out[5 + plane] = fabs(own - 128) / 32;
    else
        point[AVDN_FEATURE_MOTION * AVDN_CHANNELS + 1] = own / 64 - 2;
    return mean;
}

static Vector nearest_at(const Window *w, int x, int y)
{
    if (!w->count)
        return (Vector){ 0 };
    return block_vector(w->tracks, 0, w->trial->neighbours[0], av_clip(x, 0, block_count(0, 0) - 1),
                        av_clip(y, 0, block_count(0, 1) - 1));
}

static void describe_motion(double *point, const Window *w, int x, int y)
{
    static const int beside[4][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    const struct Trial *t = w->trial;
    const Vector own      = nearest_at(w, x, y);
    double *out = point + AVDN_FEATURE_MOTION * AVDN_CHANNELS, spread = 0;

    for (int i = 0; i < 4; i++) {
        const Vector other = nearest_at(w, x + beside[i][0], y + beside[i][1]);

        spread += hypot(other.offset[0] - own.offset[0], other.offset[1] - own.offset[1]) / 4;
    }
    out[0] = log_energy(own.error / 2);
    out[2] = log2((hypot(own.offset[0], own.offset[1]) + 1) / AVDN_SUBPEL) / 3;
    out[3] = log2((spread + 1) / AVDN_SUBPEL) / 3;
    out[4] = !w->count;
    out[5] = 2.0 / (w->count + 1);
    out[6] = w->count > 1 && t->neighbours[0] + t->neighbours[1] == 2 * t->centre;
    out[7] = t->nb_real % 2;
}

static void check_features(AvdnSteering *steering, const struct Trial *trial)
{
    const int width = steering->network.width, height = steering->network.height;
    const Tensor expected = alloc_tensor(width, height, AVDN_STEER_FEATURES * AVDN_CHANNELS);
    const Tensor levels   = alloc_tensor(width, height, 3);
    AvdnSlots slots       = bench_slots(trial->nb_real, trial->centre);
    Window w              = { .trial = trial, .count = trial->count };

    bench_trial("%s, %d pictures", content_names[trial->content], trial->nb_real);
    bench.plan.neighbours = trial->most;
    w.tracks = put_tracks(&slots, 40, 300);
    for (int slot = 0; slot < trial->nb_real; slot++)
        put_pixels(slots.pictures[slot], w.pixels[slot] = make_pixels(trial->content));
    ff_avdn_steer_features(steering, &slots, ff_avdn_centre(&slots)->buffers[AVDN_TRACKS],
                           trial->nb_real % 2);

    const Tensor found  = get_tensor(steering->network.input, width, height, expected.channels);
    const float *around = bench_download(steering->around);

    FOR_POINTS(levels, x, y)
        for (int plane = 0; plane < 3; plane++)
        point_at(levels, x, y)[plane] = describe_block(point_at(expected, x, y), &w, plane, x, y);

    FOR_POINTS(levels, x, y)
    {
        double *point = point_at(expected, x, y);

        describe_motion(point, &w, x, y);
        for (int plane = 0; plane < 3; plane++)
            EXPECT_NEAR(around[(plane * height + y) * width + x],
                        describe_level(point, levels, plane, x, y), 1e-3,
                        "the level of plane %d round %d,%d", plane, x, y);
        for (int c = 0; c < expected.channels; c++)
            EXPECT_NEAR(point_at(found, x, y)[c], av_clipd(point[c], -6, 6), 5e-3,
                        "channel %d of feature %d at %d,%d", c % AVDN_CHANNELS, c / AVDN_CHANNELS,
                        x, y);
    }
}

START_TEST(features_describe_each_block_along_its_track)
{
    bench_open("steer_blocks steer_context", "radius=5", cases[_i].pix_fmt,
               cases[_i].width, cases[_i].height, -1);
    AvdnSteering *steering = start_steering();
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_features(steering, &trials[i]);
    bench_close();
}
END_TEST

START_TEST(the_shipped_network_orders_what_the_tool_does)
{
    size_t size;
    const uint8_t *weights = ff_avdn_steer_weights(&size);

    ck_assert_msg(~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0u, weights, size) ==
                  VECTOR_CHECKSUM, "the weights have changed: run tools.train.steer.vectors");
    bench_open(NULL, _i ? "plain=1" : "", AV_PIX_FMT_YUV420P, N * VECTOR_COLUMNS, N * VECTOR_ROWS,
               -1);
    AvdnSteering *steering = start_steering();

    const Tensor input = alloc_tensor(VECTOR_COLUMNS, VECTOR_ROWS,
                                      AVDN_STEER_FEATURES * AVDN_CHANNELS);

    for (int64_t i = 0; i < count_values(input); i++)
        input.values[i] = (double)((i * i % 65521 * 31 + i) % 257 - 128) / 512;
    put_tensor(steering->network.input, input);
    ff_avdn_network_run(&steering->network);

    const Tensor orders = get_tensor(steering->network.output, input.width, input.height,
                                     2 * AVDN_ORDERS * AVDN_CHANNELS);

    for (size_t i = 0; i < FF_ARRAY_ELEMS(vector_orders); i++)
        EXPECT_NEAR(orders.values[i * VECTOR_EVERY], vector_orders[i],
                    (_i ? 0.01 : 0.04) + 0.01 * fabs(vector_orders[i]), "value %zu", i);
    bench_close();
}
END_TEST

SUITE(steer)
{
    tcase_add_loop_test(add_case(suite, "steer_features", NULL),
                        features_describe_each_block_along_its_track, 0, 2);
    tcase_add_loop_test(add_case(suite, "steer_formats", TAG_SLOW),
                        features_describe_each_block_along_its_track, 2, FF_ARRAY_ELEMS(cases));
    tcase_add_loop_test(add_case(suite, "steer_network", NULL),
                        the_shipped_network_orders_what_the_tool_does, 0, 2);
}
