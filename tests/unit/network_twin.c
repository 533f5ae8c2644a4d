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

#include "libavutil/intreadwrite.h"

#include "network_twin.h"
#include "numbers.h"

#define MAX_FILE (1 << 20)

#define FEATURES (AVDN_FEATURE_PLANES * AVDN_CHANNELS)
#define OUTPUTS  (AVDN_OUTPUT_PLANES * AVDN_CHANNELS)

/* Random weights leave a layer's results about as large as its inputs, and biases this large. */
#define BIAS_SIGMA 0.5

enum { DETAIL, INPUT, NEAR, FAR, NB_KINDS };

static void append(Twin *twin, uint16_t bits)
{
    EXPECT(twin->size < MAX_FILE, "the shape has too many weights");
    AV_WL16(twin->file + twin->size, bits);
    twin->size += sizeof(bits);
}

static const double *draw(Twin *twin, int count, double sigma)
{
    double *values = bench_alloc(count * sizeof(*values));

    for (int i = 0; i < count; i++) {
        const uint16_t half = to_half(sigma * random_normal());

        append(twin, half);
        values[i] = from_half(half);
    }
    return values;
}

static const double *draw_weights(Twin *twin, int inputs, int outputs)
{
    return draw(twin, inputs * outputs, 1 / sqrt(inputs));
}

/* Weights lie as [output plane][input plane][tap][input channel][output channel]. */
static double weigh(const double *weights, const double *inputs, int nb_inputs, int output,
                    int tap, int nb_taps)
{
    const int n = AVDN_CHANNELS;
    double sum  = 0;

    for (int input = 0; input < nb_inputs; input++) {
        const int matrix = (output / n * (nb_inputs / n) + input / n) * nb_taps + tap;

        sum += inputs[input] * weights[(matrix * n + input % n) * n + output % n];
    }
    return sum;
}

static double quantile(const uint32_t *counts, double share)
{
    double left = 0;
    int bin     = 0;

    for (int i = 0; i < AVDN_GAUGE_BINS; i++)
        left += share * counts[i];
    for (; left > counts[bin]; bin++)
        left -= counts[bin];
    return bin ? exp2((bin + left / counts[bin]) / AVDN_GAUGE_OCTAVE + AVDN_GAUGE_LOWEST) : 0;
}

static void find_figures(Twin *twin, const Histograms *histograms, int nb_neighbours)
{
    static const double in_unit[NB_KINDS] = { [DETAIL] = 0.25, [INPUT] = 0.25, [FAR] = 0.5 };
    double quantiles[AVDN_GAUGES][2];
    double *figure = twin->figures;

    for (int gauge = 0; gauge < AVDN_GAUGES; gauge++) {
        quantiles[gauge][0] = quantile(histograms->counts[gauge], 0.15);
        quantiles[gauge][1] = quantile(histograms->counts[gauge], 0.5);
        twin->units[gauge / NB_KINDS] += in_unit[gauge % NB_KINDS] *
                                         (quantiles[gauge][0] + quantiles[gauge][1]) / 2;
    }
    for (int gauge = 0; gauge < AVDN_GAUGES; gauge++)
        for (int i = 0; i < 2; i++)
            *figure++ = log2(quantiles[gauge][i] / fmax(twin->units[gauge / NB_KINDS], 1e-9) +
                             1.0 / 32) / 2;
    for (int chroma = 0; chroma < 2; chroma++)
        *figure++ = log2(av_clipd(twin->units[chroma], 0.125, 64)) / 2;
    *figure = 1.0 / (1 + nb_neighbours);
}

static void dense(Twin *twin, double *outputs, int nb_outputs, const double *inputs, int nb_inputs)
{
    const double *weights = draw_weights(twin, nb_inputs, nb_outputs);
    const double *biases  = draw(twin, nb_outputs, BIAS_SIGMA);

    for (int output = 0; output < nb_outputs; output++) {
        outputs[output] = biases[output];
        for (int input = 0; input < nb_inputs; input++)
            outputs[output] += inputs[input] * weights[input * nb_outputs + output];
    }
}

static void find_biases(Twin *twin)
{
    double hidden[AVDN_FIGURE_UNITS];

    dense(twin, hidden, AVDN_FIGURE_UNITS, twin->figures, AVDN_FIGURES);
    for (int i = 0; i < AVDN_FIGURE_UNITS; i++)
        hidden[i] = fmax(hidden[i], 0);
    dense(twin, twin->biases, twin->nb_biases, hidden, AVDN_FIGURE_UNITS);
}

static double scale_of(const Twin *twin, int sample)
{
    return 4 * (twin->units[sample >= 4] + 1.0 / 1024);
}

static double compress(double x)
{
    return av_clipd(x / sqrt(1 + fabs(x) / 2), -16, 16);
}

/* The feature for the mean magnitude of some clues, which lie one after another. */
static double magnitude(const Twin *twin, const double *evidence, int clue, int nb_clues,
                        int chroma)
{
    const int count = nb_clues * (chroma ? 2 : 4);
    double mean     = 0;

    for (int i = 0; i < count; i++)
        mean += fabs(evidence[clue_channel(clue, 4 * chroma) + i]) / count;
    return 0.375 * log2(fmin(mean / scale_of(twin, 4 * chroma), 256) + 1.0 / 32) + 0.5;
}

static void make_features(const Twin *twin, double *features, const double *evidence)
{
    double *next = features + LEVEL_CHANNEL;

    for (int clue = 0; clue < AVDN_CLUES; clue++) {
        for (int i = 0; i < QUAD_SAMPLES; i++)
            features[clue_channel(clue, i)] = compress(evidence[clue_channel(clue, i)] /
                                                       scale_of(twin, i));
        *next++ = magnitude(twin, evidence, clue, 1, 0);
    }
    *next++ = magnitude(twin, evidence, AVDN_CLUE_NEAR, 2, 1);
    *next++ = magnitude(twin, evidence, AVDN_CLUE_FAR, 2, 1);
    *next++ = magnitude(twin, evidence, AVDN_CLUE_INPUT, 1, 1);
    for (int plane = 0; plane < 3; plane++)
        *next++ = av_clipd((evidence[LEVEL_CHANNEL + plane] - 128) / (plane ? 32 : 64), -2, 2);
}

static Tensor alloc_layer(const Twin *twin, int size)
{
    return alloc_tensor(size, twin->shape.planes[size] * AVDN_CHANNELS);
}

static Tensor embed(Twin *twin, Tensor evidence)
{
    const Tensor result   = alloc_layer(twin, 0);
    const double *weights = draw_weights(twin, FEATURES, result.channels);

    FOR_QUADS(result, x, y) {
        double features[FEATURES];

        make_features(twin, features, quad_at(evidence, x, y));
        for (int c = 0; c < result.channels; c++)
            quad_at(result, x, y)[c] = twin->biases[c] +
                                       weigh(weights, features, FEATURES, c, 0, 1);
    }
    return result;
}

static Tensor rectified(const Twin *twin, Tensor source, int size)
{
    const Tensor result = alloc_layer(twin, size);

    FOR_QUADS(result, x, y)
        for (int c = 0; c < result.channels; c++)
            quad_at(result, x, y)[c] = fmax(quad_at(source, x, y)[c], 0);
    return result;
}

/* With three taps the size stays, and with two it is halved. Biases are drawn if NULL. */
static Tensor convolve(Twin *twin, Tensor source, int size, int taps, const double *biases)
{
    const Tensor result   = alloc_layer(twin, size);
    const double *weights = draw_weights(twin, source.channels * taps * taps, result.channels);

    if (!biases)
        biases = draw(twin, result.channels, BIAS_SIGMA);

    FOR_QUADS(result, x, y) {
        for (int c = 0; c < result.channels; c++) {
            quad_at(result, x, y)[c] = biases[c];
            for (int tap = 0; tap < taps * taps; tap++) {
                const int column = (taps == 2 ? 2 * x : x - 1) + tap / taps;
                const int row    = (taps == 2 ? 2 * y : y - 1) + tap % taps;

                if (column >= 0 && column < source.width && row >= 0 && row < source.height)
                    quad_at(result, x, y)[c] += weigh(weights, quad_at(source, column, row),
                                                      source.channels, c, tap, taps * taps);
            }
        }
    }
    return result;
}

static void run_blocks(Twin *twin, int size, int count)
{
    for (int i = 0; i < count; i++) {
        const Tensor before = twin->tensors[size];
        const Tensor middle = convolve(twin, before, size, 3, NULL);
        const Tensor after  = convolve(twin, rectified(twin, middle, size), size, 3, NULL);

        FOR_QUADS(after, x, y)
            for (int c = 0; c < after.channels; c++)
                quad_at(after, x, y)[c] += quad_at(before, x, y)[c];
        twin->tensors[size] = after;
    }
}

/* Adds the tensor of the next size. Each plane has weights for each quad of a 2x2 square. */
static void enlarge(Twin *twin, int size)
{
    const Tensor source   = twin->tensors[size + 1], skip = twin->tensors[size];
    const Tensor result   = alloc_layer(twin, size);
    const double *weights = draw_weights(twin, source.channels, 4 * result.channels);
    const double *biases  = draw(twin, 4 * result.channels, BIAS_SIGMA);

    FOR_QUADS(result, x, y) {
        for (int c = 0; c < result.channels; c++) {
            const int plane  = 4 * (c / AVDN_CHANNELS) + 2 * (y & 1) + (x & 1);
            const int output = plane * AVDN_CHANNELS + c % AVDN_CHANNELS;

            quad_at(result, x, y)[c] = quad_at(skip, x, y)[c] + biases[output] +
                weigh(weights, quad_at(source, x / 2, y / 2), source.channels, output, 0, 1);
        }
    }
    twin->tensors[size] = result;
}

static Twin start_file(const AvdnNetworkShape *shape)
{
    const uint16_t *const rows[] = { shape->planes, shape->down, shape->up, shape->unused };
    Twin twin = { .shape = *shape, .file = bench_alloc(MAX_FILE) };

    for (int row = 0; row < FF_ARRAY_ELEMS(rows); row++)
        for (int size = 0; size < AVDN_NETWORK_SIZES; size++)
            append(&twin, rows[row][size]);
    for (int size = 0; size < AVDN_NETWORK_SIZES; size++)
        twin.nb_biases += shape->planes[size] * AVDN_CHANNELS;
    return twin;
}

Twin twin_run(const AvdnNetworkShape *shape, Tensor evidence, const Histograms *histograms,
              int nb_neighbours)
{
    Twin twin            = start_file(shape);
    const double *biases = twin.biases;

    find_figures(&twin, histograms, nb_neighbours);
    find_biases(&twin);
    twin.tensors[0] = twin.embedded = embed(&twin, evidence);
    run_blocks(&twin, 0, shape->down[0]);

    for (int size = 1; size < AVDN_NETWORK_SIZES; size++) {
        const Tensor larger = rectified(&twin, twin.tensors[size - 1], size - 1);

        biases            += larger.channels;
        twin.tensors[size] = convolve(&twin, larger, size, 2, biases);
        run_blocks(&twin, size, shape->down[size]);
    }
    for (int size = AVDN_NETWORK_SIZES - 2; size >= 0; size--) {
        enlarge(&twin, size);
        run_blocks(&twin, size, shape->up[size]);
    }

    /* Small weights keep the shares of the clues near 1, as they are after training. */
    twin.last_weights = draw(&twin, twin.embedded.channels * OUTPUTS, 0.02);
    twin.last_biases  = draw(&twin, OUTPUTS, BIAS_SIGMA);
    return twin;
}

static double mix_sample(const Twin *twin, const double *evidence, const double *outputs,
                         int sample)
{
    const double scale = scale_of(twin, sample);
    const double near  = (evidence[clue_channel(AVDN_CLUE_NEAR, sample)] +
                          evidence[clue_channel(AVDN_CLUE_NEAR + 1, sample)]) / 2;
    double change      = 4 * twin->units[sample >= 4] * outputs[sample] +
                         near * outputs[AVDN_CHANNELS + sample];

    for (int clue = 0; clue < AVDN_CLUES; clue++) {
        const double value = evidence[clue_channel(clue, sample)];
        const int share    = sample < 4 ? 2 * AVDN_CHANNELS + clue :
                                          clue / 2 * AVDN_CHANNELS + QUAD_SAMPLES + clue % 2;
        const double most  = clue == AVDN_CLUE_INPUT ? 0.125 : INFINITY;

        change += fmin(outputs[share], most) *
                  (clue < AVDN_CLUE_FAR ? value : scale * compress(value / scale));
    }
    return change;
}

Tensor twin_mix(const Twin *twin, Tensor evidence, Tensor tensor)
{
    const Tensor changes = alloc_tensor(0, QUAD_SAMPLES);

    FOR_QUADS(changes, x, y) {
        double outputs[OUTPUTS];

        for (int c = 0; c < OUTPUTS; c++)
            outputs[c] = twin->last_biases[c] +
                         weigh(twin->last_weights, quad_at(tensor, x, y), tensor.channels, c, 0, 1);
        for (int i = 0; i < QUAD_SAMPLES; i++)
            quad_at(changes, x, y)[i] = mix_sample(twin, quad_at(evidence, x, y), outputs, i);
    }
    return changes;
}
