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
 * The evidence of polish as a tensor of doubles, and its way to and from the GPU.
 */

#ifndef TESTS_UNIT_EVIDENCE_H
#define TESTS_UNIT_EVIDENCE_H

#include "libavfilter/avdenoise/stages/polish/unet.h"

#include "tensors.h"

/** A quad has four samples of luma, row by row, and then U and V. */
#define QUAD_SAMPLES 6

#define EVIDENCE_CHANNELS (AVDN_EVIDENCE_PLANES * AVDN_CHANNELS)
#define LEVEL_CHANNEL     (AVDN_CLUES * QUAD_SAMPLES) ///< of the evidence: the mean Y, U and V

typedef struct Histograms {
    uint32_t counts[AVDN_GAUGES][AVDN_GAUGE_BINS];
} Histograms;

/** Where the evidence has a sample of a clue. */
static inline int clue_channel(int clue, int sample)
{
    return sample < 4 ? 4 * clue + sample : 4 * AVDN_CLUES + 2 * clue + sample - 4;
}

/** Zeros, for each quad of the bench's plan. */
Tensor alloc_quads(int channels);

Tensor get_evidence(const AVBufferRef *buffer);

AvdnEvidence put_evidence(Tensor evidence, const Histograms *histograms, int nb_neighbours);

#endif /* TESTS_UNIT_EVIDENCE_H */
