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
 * The polish network: a U-Net that turns the evidence of a picture into a change
 * to its residual. tools/train/polish/network.py defines it, and writes its weights.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_POLISH_NETWORK_H
#define AVFILTER_AVDENOISE_STAGES_POLISH_NETWORK_H

#include "../stage.h"
#include "shaders/polish/polish_layout.h"

/**
 * How a file of weights begins, in 16-bit little-endian numbers. Halves follow,
 * layer by layer as they run, each as its kernel describes.
 */
typedef struct AvdnNetworkShape {
    uint16_t planes[AVDN_NETWORK_SIZES]; ///< of the tensor of each size, largest first; even
    uint16_t down[AVDN_NETWORK_SIZES];   ///< blocks of two layers there, on the way down
    uint16_t up[AVDN_NETWORK_SIZES];     ///< and on the way up
    uint16_t unused[AVDN_NETWORK_SIZES];
} AvdnNetworkShape;

/** What the network is told of a picture. */
typedef struct AvdnEvidence {
    AVBufferRef *tensor;
    AVBufferRef *histograms; ///< of the gauges; the network clears them
    int          nb_neighbours;
    int          is_second;  ///< the sweep before had a pilot
} AvdnEvidence;

typedef struct AvdnNetwork {
    const AvdnShared   *shared;
    AvdnNetworkShape    shape;
    enum AvdnBufferKind residual; ///< that it changes: AVDN_RESIDUAL, unless the owner sets another

    AvdnKernel *describe;    ///< figures.comp.glsl
    AvdnKernel *embed;
    AvdnKernel *convolve[3]; ///< with 1, 2 and 3 taps
    AvdnKernel *mix;
    int         depth;       ///< planes that a workgroup of a convolution writes

    AVBufferRef *weights;
    AVBufferRef *figures;
    AVBufferRef *tensors[AVDN_NETWORK_SIZES];
    AVBufferRef *scratch[AVDN_NETWORK_SIZES]; ///< the tensor between the layers of a block
    size_t       next;       ///< while recording, the offset of the next layer's weights
} AvdnNetwork;

/** The content of small.weights or of large.weights. */
const uint8_t *ff_avdn_network_weights(int large, size_t *size);

int ff_avdn_network_init(AvdnNetwork *network, const AvdnShared *shared,
                         const uint8_t *weights, size_t size);
void ff_avdn_network_uninit(AvdnNetwork *network);

/** Changes a mask of planes of the picture's residual. */
void ff_avdn_network_run(AvdnNetwork *network, const AvdnEvidence *evidence,
                         AvdnPicture *picture, int planes);

/** Bytes of one plane of a tensor, at 1 / 2^size of the quads each way. */
static inline size_t ff_avdn_tensor_plane(const AvdnPlan *plan, int size)
{
    return sizeof(uint16_t[AVDN_CHANNELS]) * (AVDN_QUADS(plan->width[0]) >> size) *
           (AVDN_QUADS(plan->height[0]) >> size);
}

#endif /* AVFILTER_AVDENOISE_STAGES_POLISH_NETWORK_H */
