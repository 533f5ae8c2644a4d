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

#include "polish_twin.h"

enum { DETAIL, INPUT, NEAR, FAR, NB_KINDS };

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
    double *figure = twin->tensors[AVDN_UNET_FIGURES].values;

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

Twin twin_run(const WeightsFile *file, Tensor evidence, const Histograms *histograms,
              int nb_neighbours)
{
    const Tensor features = alloc_quads(AVDN_FEATURE_PLANES * AVDN_CHANNELS);
    Twin twin             = { .file = file };

    twin.tensors[AVDN_UNET_FEATURES] = features;
    twin.tensors[AVDN_UNET_FIGURES]  = alloc_tensor(1, 1, AVDN_FIGURES);
    find_figures(&twin, histograms, nb_neighbours);
    FOR_POINTS(features, x, y)
        make_features(&twin, point_at(features, x, y), point_at(evidence, x, y));

    for (int i = 0; i < file->graph.nb_layers - 1; i++) {
        twin_layer(&file->graph, file->data, i, twin.tensors);
        if (i == AVDN_UNET_EMBED)
            twin.embedded = twin.tensors[file->graph.layers[i].destination];
    }
    return twin;
}

static double mix_sample(const Twin *twin, const double *evidence, const double *outputs,
                         int sample)
{
    const double scale = scale_of(twin, sample);
    const double near  = (evidence[clue_channel(AVDN_CLUE_NEAR, sample)] +
                          evidence[clue_channel(AVDN_CLUE_NEAR + 1, sample)]) / 2;
    double change      = 4 * twin->units[sample >= 4] * outputs[AVDN_OUTPUT_CORRECTIONS + sample] +
                         near * outputs[AVDN_OUTPUT_NEAR_SHARES + sample];

    for (int clue = 0; clue < AVDN_CLUES; clue++) {
        const double value = evidence[clue_channel(clue, sample)];
        const int shares   = sample < 4 ? AVDN_OUTPUT_LUMA_SHARES : AVDN_OUTPUT_CHROMA_SHARES;

        change += outputs[shares + clue] *
                  (clue < AVDN_CLUE_FAR ? value : scale * compress(value / scale));
    }
    return change;
}

Tensor twin_mix(const Twin *twin, Tensor evidence, Tensor source)
{
    const AvdnGraph *graph = &twin->file->graph;
    const AvdnLayer *last  = &graph->layers[graph->nb_layers - 1];
    const Tensor changes   = alloc_quads(QUAD_SAMPLES);
    Tensor tensors[AVDN_MAX_TENSORS];

    tensors[last->source] = source;
    twin_layer(graph, twin->file->data, graph->nb_layers - 1, tensors);

    FOR_POINTS(changes, x, y)
        for (int i = 0; i < QUAD_SAMPLES; i++)
        point_at(changes, x, y)[i] = mix_sample(twin, point_at(evidence, x, y),
                                                    point_at(tensors[last->destination], x, y), i);
    return changes;
}
