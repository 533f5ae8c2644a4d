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
 * Plans chains, without Vulkan. A chain is a convolution and some of the 1x1 layers that follow
 * it, which one dispatch runs on tiles in shared memory. Only what later layers read is stored.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NETWORK_CHAIN_H
#define AVFILTER_AVDENOISE_STAGES_NETWORK_CHAIN_H

#include "graph.h"
#include "shaders/network/chain.comp.glsl"

/** Region 0 of a tile holds the source of the chain, and region n + 1 the result of layer n. */
typedef struct AvdnChain {
    int nb_layers; ///< 0 for no chain
    int rows;      ///< of a tile
    int cells;     ///< of shared memory, each for one plane of a point

    /* Of each region. */
    int tensors[AVDN_CHAIN_LAYERS + 1];
    int planes[AVDN_CHAIN_LAYERS + 1];
    int starts[AVDN_CHAIN_LAYERS + 1]; ///< its first cell

    /* Masks of regions. */
    int loaded;
    int added_to;
    int rectified;
    int stored;
} AvdnChain;

/**
 * Finds the longest chain that starts with a layer.
 *
 * @param matrix the side of the cooperative matrices, or 0
 * @param points of the tensors that have the size of its tiles
 */
void ff_avdn_chain_plan(AvdnChain *chain, const AvdnGraph *graph, int first, int matrix,
                        int points);

/** Copies the matrices of a layer from a file to a copy of it, in the order that chains read. */
void ff_avdn_chain_arrange(uint8_t *arranged, const uint8_t *file, const AvdnGraph *graph,
                           const AvdnLayer *layer, int matrix);

#endif /* AVFILTER_AVDENOISE_STAGES_NETWORK_CHAIN_H */
