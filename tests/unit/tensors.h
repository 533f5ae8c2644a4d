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
 * The tensors of polish as arrays of doubles, and their way to and from the GPU.
 */

#ifndef TESTS_UNIT_TENSORS_H
#define TESTS_UNIT_TENSORS_H

#include "libavfilter/avdenoise/stages/polish/network.h"

#include "bench.h"

/** A quad has four samples of luma, row by row, and then U and V. */
#define QUAD_SAMPLES 6

#define EVIDENCE_CHANNELS (AVDN_EVIDENCE_PLANES * AVDN_CHANNELS)
#define LEVEL_CHANNEL     (AVDN_CLUES * QUAD_SAMPLES) ///< of the evidence: the mean Y, U and V

#define FOR_QUADS(tensor, x, y)                     \
    for (int y = 0; (y) < (tensor).height; (y)++)   \
        for (int x = 0; (x) < (tensor).width; (x)++)

typedef struct Tensor {
    int     width;
    int     height;
    int     channels;
    double *values;
} Tensor;

typedef struct Histograms {
    uint32_t counts[AVDN_GAUGES][AVDN_GAUGE_BINS];
} Histograms;

/** The channels of a quad. */
static inline double *quad_at(Tensor tensor, int x, int y)
{
    return tensor.values + (ptrdiff_t)(y * tensor.width + x) * tensor.channels;
}

/** Where the evidence has a sample of a clue. */
static inline int clue_channel(int clue, int sample)
{
    return sample < 4 ? 4 * clue + sample : 4 * AVDN_CLUES + 2 * clue + sample - 4;
}

/** Zeros, at 1 / 2^size of the quads of the bench's plan each way. */
Tensor alloc_tensor(int size, int channels);

Tensor get_tensor(const AVBufferRef *buffer, int size, int channels);

Tensor get_evidence(const AVBufferRef *buffer);

AvdnEvidence put_evidence(Tensor evidence, const Histograms *histograms, int nb_neighbours);

#endif /* TESTS_UNIT_TENSORS_H */
