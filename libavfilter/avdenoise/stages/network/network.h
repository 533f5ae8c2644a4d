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
 * Runs the network that a file of weights describes. The stage that owns it
 * fills its input, and reads its output.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NETWORK_NETWORK_H
#define AVFILTER_AVDENOISE_STAGES_NETWORK_NETWORK_H

#include "../stage.h"
#include "chain.h"

typedef struct AvdnNetwork {
    const AvdnShared *shared;
    const char       *label; ///< in the profile; the owner may change it after init
    AvdnGraph         graph;
    int               width; ///< at size 0, in points
    int               height;

    /** NULL for those that only fused layers use, and those that never leave a chain. */
    AVBufferRef *tensors[AVDN_MAX_TENSORS];
    AVBufferRef *input;  ///< the first of those
    AVBufferRef *output; ///< the destination of the last layer

    AVBufferRef *weights;
    AVBufferRef *sums; ///< of a pool

    int       matrix; ///< the side of the cooperative matrices that chains use, or 0
    AvdnChain chains[AVDN_MAX_LAYERS]; ///< that start at each layer

    AvdnKernel *convolve[AVDN_MAX_LAYERS]; ///< for a layer, or for the chain that it starts
    AvdnKernel *pool_sum;
    AvdnKernel *pool_spread;
} AvdnNetwork;

/**
 * @param file  is checked, and need not outlive the call
 * @param width at size 0, in points; like the height, a multiple of 2^size for every size
 */
int ff_avdn_network_init(AvdnNetwork *network, const AvdnShared *shared, const uint8_t *file,
                         size_t size, int width, int height);

/** Also follows an init that failed. */
void ff_avdn_network_uninit(AvdnNetwork *network);

/** Records all layers that are not fused. */
void ff_avdn_network_run(AvdnNetwork *network);

/** These declare that the next dispatch reads the weights of a layer, as ff_avdn_reads() does. */
AvdnAddress ff_avdn_reads_matrices(const AvdnNetwork *network, const AvdnLayer *layer);
AvdnAddress ff_avdn_reads_biases(const AvdnNetwork *network, const AvdnLayer *layer);

#endif /* AVFILTER_AVDENOISE_STAGES_NETWORK_NETWORK_H */
