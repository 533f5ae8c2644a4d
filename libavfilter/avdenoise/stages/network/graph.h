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
 * Reads and checks the list of layers in a file of weights, without Vulkan.
 * tools/train/graph.py writes these files.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NETWORK_GRAPH_H
#define AVFILTER_AVDENOISE_STAGES_NETWORK_GRAPH_H

#include <stddef.h>

#include "shaders/network/network_layout.h"

#define AVDN_GRAPH_MAGIC   "avdn-net"
#define AVDN_GRAPH_VERSION 1

#define AVDN_MAX_TENSORS 64
#define AVDN_MAX_LAYERS  128
#define AVDN_MAX_PLANES  64 ///< of a tensor

#define AVDN_SMALLEST_SIZE 7
#define AVDN_ONE_POINT     15 ///< the size of a tensor that stands for the whole picture

#define AVDN_POINT_BYTES sizeof(uint16_t[AVDN_CHANNELS]) ///< in a plane; also a row of a file

typedef struct AvdnShape {
    int planes;
    int size; ///< its sides are 1 / 2^size of those at size 0
} AvdnShape;

typedef struct AvdnLayer {
    int kind;        ///< AVDN_LAYER_POINT and so on
    int source;      ///< the index of a tensor
    int destination;
    int flags;
    int condition;   ///< with AVDN_CONDITIONED, the tensor that holds its biases
    int first_plane; ///< of those

    /* Offsets in the file. */
    size_t matrices; ///< [plane computed][plane of the source][x][y][input][output]
    size_t biases;
    size_t end;
} AvdnLayer;

typedef struct AvdnGraph {
    int       nb_inputs; ///< the first so many tensors are given
    int       nb_tensors;
    int       nb_layers;
    AvdnShape shapes[AVDN_MAX_TENSORS];
    AvdnLayer layers[AVDN_MAX_LAYERS];
} AvdnGraph;

/** Refuses a file that could not be run as it stands, and logs why. */
int ff_avdn_graph_read(AvdnGraph *graph, void *log, const uint8_t *file, size_t size);

/** The planes that a layer computes at each point of the smaller of its tensors. */
static inline int ff_avdn_layer_depth(const AvdnGraph *graph, const AvdnLayer *layer)
{
    return graph->shapes[layer->destination].planes * (layer->kind == AVDN_LAYER_ENLARGE ? 4 : 1);
}

/** The side of a tensor, from that at size 0. */
static inline int ff_avdn_tensor_side(const AvdnGraph *graph, int tensor, int side)
{
    return graph->shapes[tensor].size == AVDN_ONE_POINT ? 1 : side >> graph->shapes[tensor].size;
}

#endif /* AVFILTER_AVDENOISE_STAGES_NETWORK_GRAPH_H */
