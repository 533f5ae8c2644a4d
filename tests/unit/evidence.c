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

#include "evidence.h"
#include "numbers.h"

static int evidence_at(Tensor evidence, int x, int y, int channel)
{
    const int quads  = evidence.width * evidence.height, quad = y * evidence.width + x;
    const int chroma = channel - clue_channel(0, 4);

    if (chroma >= 0 && channel < LEVEL_CHANNEL)
        return ((AVDN_EVIDENCE_CHROMA + chroma / 2) * quads + quad) * 2 + channel % 2;
    return (FFMIN(channel / 4, AVDN_EVIDENCE_LEVEL) * quads + quad) * 4 + channel % 4;
}

Tensor alloc_quads(int channels)
{
    return alloc_tensor(AVDN_QUADS(bench.plan.width[0]), AVDN_QUADS(bench.plan.height[0]),
                        channels);
}

Tensor get_evidence(const AVBufferRef *buffer)
{
    const uint16_t *halves = bench_download(buffer);
    const Tensor evidence  = alloc_quads(EVIDENCE_CHANNELS);

    FOR_POINTS(evidence, x, y)
        for (int c = 0; c < evidence.channels; c++)
        point_at(evidence, x, y)[c] = from_half(halves[evidence_at(evidence, x, y, c)]);
    return evidence;
}

AvdnEvidence put_evidence(Tensor evidence, const Histograms *histograms, int nb_neighbours)
{
    const size_t size = count_values(evidence) * sizeof(uint16_t);
    uint16_t *halves  = bench_alloc(size);

    FOR_POINTS(evidence, x, y)
        for (int c = 0; c < evidence.channels; c++)
        halves[evidence_at(evidence, x, y, c)] = to_half(point_at(evidence, x, y)[c]);

    return (AvdnEvidence) {
        .tensor        = bench_buffer(halves, size),
        .histograms    = bench_buffer(histograms, sizeof(*histograms)),
        .nb_neighbours = nb_neighbours,
    };
}
