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

/*
 * Describes the whole picture by two quantiles of each gauge. Noise is in every
 * tile, and so shows in the low ones; motion that was not followed does not.
 * Two dense layers turn these figures into biases. It runs as one workgroup.
 */

#include "polish_layout.h"

AVDN_STRUCT(AvdnFiguresArgs) {
    AvdnAddress histograms; ///< cleared here
    AvdnAddress weights[2]; ///< of each layer
    AvdnAddress biases[2];
    AvdnAddress figures;    ///< written: an AvdnFigures
    AvdnAddress tensor;     ///< written: the one point that the second layer gives
    int32_t     nb_planes;  ///< of the tensor
    int32_t     nb_neighbours;
    int32_t     is_second;  ///< the sweep before had a pilot
};

#define FIGURES_WORKGROUP AVDN_MAX_BIASES / 2, 1

#ifdef VULKAN

#define ARGS      AvdnFiguresArgs
#define WORKGROUP FIGURES_WORKGROUP

#include "../kernel.glsl"

POINTER(Figures, AvdnFigures, 16);

const vec2 QUANTILES = vec2(0.15, 0.5);

/* The network knows no unit under this, and takes fainter noise as if it were that strong. */
const float MIN_KNOWN_UNIT = 0.125;

/* The figures after the quantiles. Those left over are 0; see tools/train/polish/network.py. */
const int UNIT_FIGURES     = 2 * AVDN_GAUGES;
const int NEIGHBOUR_FIGURE = UNIT_FIGURES + 2;
const int SECOND_FIGURE    = UNIT_FIGURES + 3;

/* Bins are first added up in runs. */
const int RUN   = 8;
const int RUNS  = AVDN_GAUGE_BINS / RUN;
const int LOADS = AVDN_GAUGES * AVDN_GAUGE_BINS / LOCAL_X;

shared uint  counts[AVDN_GAUGES][AVDN_GAUGE_BINS + 1];
shared float run_counts[AVDN_GAUGES][RUNS];
shared float quantiles[2 * AVDN_GAUGES];
shared float figures[AVDN_FIGURES];
shared float hidden[AVDN_FIGURE_UNITS];

int id = int(gl_LocalInvocationID.x);

/* The first bin also holds all that is smaller, so it stands for 0. */
float quantile(int gauge, float share)
{
    float total = 0.0;
    int first   = 0;

    UNROLLED(run, RUNS)
        total += run_counts[gauge][run];

    /* It lies in the first run that has more than is left. */
    float left = share * total;
    UNROLLED(run, RUNS - 1) {
        if (first == run * RUN && left > run_counts[gauge][run]) {
            left  -= run_counts[gauge][run];
            first += RUN;
        }
    }

    float position = float(first);
    UNROLLED(i, RUN) {
        float count = float(counts[gauge][first + i]);
        position   += left <= 0.0 ? 0.0 : min(left / max(count, 1e-9), 1.0);
        left       -= count;
    }
    return position < 1.0 ? 0.0 : exp2(position / AVDN_GAUGE_OCTAVE + AVDN_GAUGE_LOWEST);
}

/* Half of it comes from the far clue, and a quarter each from the detail and the input. */
float unit_of(int chroma)
{
    float sum = 0.0;

    UNROLLED(i, AVDN_GAUGES)
        sum += quantiles[chroma * AVDN_GAUGES + i] * (i < 4 ? 1.0 / 8.0 : i < 6 ? 0.0 : 1.0 / 4.0);
    return sum;
}

float figure(int index)
{
    if (index < UNIT_FIGURES)
        return 0.5 * log2(quantiles[index] / max(unit_of(index / AVDN_GAUGES), 1e-9) + 1.0 / 32.0);
    if (index < NEIGHBOUR_FIGURE)
        return 0.5 * log2(clamp(unit_of(index - UNIT_FIGURES), MIN_KNOWN_UNIT, 64.0));
    return index == NEIGHBOUR_FIGURE ? 1.0 / (1.0 + args.nb_neighbours) :
           index == SECOND_FIGURE ? float(args.is_second) : 0.0;
}

/* An invocation computes two outputs of a layer, whose weights share a word. */
vec2 own_weights(AvdnAddress weights, int nb_inputs, int from)
{
    const int WORDS = AVDN_CHANNELS / 2;
    int row         = id / WORDS * nb_inputs + from;

    return unpackHalf2x16(Words(weights).v[row * WORDS + id % WORDS]);
}

vec2 own_biases(AvdnAddress biases)
{
    return unpackHalf2x16(Words(biases).v[id]);
}

void main()
{
    Figures to = Figures(args.figures);

    UNROLLED(n, LOADS) {
        int i = n * LOCAL_X + id;
        counts[i / AVDN_GAUGE_BINS][i % AVDN_GAUGE_BINS] = Words(args.histograms).v[i];
    }
    UNROLLED(n, LOADS)
        Words(args.histograms).v[n * LOCAL_X + id] = 0;
    barrier();
    if (id < AVDN_GAUGES * RUNS) {
        uint sum = 0;
        UNROLLED(i, RUN)
            sum += counts[id / RUNS][id % RUNS * RUN + i];
        run_counts[id / RUNS][id % RUNS] = float(sum);
    }
    barrier();
    if (id < quantiles.length())
        quantiles[id] = quantile(id / 2, QUANTILES[id % 2]);
    barrier();
    if (id < AVDN_FIGURES)
        to.v.figures[id] = figures[id] = figure(id);
    if (id < 2)
        to.v.units[id] = unit_of(id);
    barrier();

    if (2 * id < AVDN_FIGURE_UNITS) {
        vec2 sum = own_biases(args.biases[0]);
        UNROLLED(i, AVDN_FIGURES)
            sum += figures[i] * own_weights(args.weights[0], AVDN_FIGURES, i);
        hidden[2 * id]     = max(sum.x, 0.0);
        hidden[2 * id + 1] = max(sum.y, 0.0);
    }
    barrier();

    if (2 * id < args.nb_planes * AVDN_CHANNELS) {
        vec2 sum = own_biases(args.biases[1]);
        UNROLLED(i, AVDN_FIGURE_UNITS)
            sum += hidden[i] * own_weights(args.weights[1], AVDN_FIGURE_UNITS, i);
        Words(args.tensor).v[id] = packHalf2x16(sum);
    }
}

#endif /* VULKAN */
