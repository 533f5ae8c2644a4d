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
 * The executor of networks in plain C, and files of random weights for it.
 */

#ifndef TESTS_UNIT_NETWORK_TWIN_H
#define TESTS_UNIT_NETWORK_TWIN_H

#include "tensors.h"

/** For the list of an AvdnGraph. */
#define LAYER(name, from, to, bits) \
    { .kind = AVDN_LAYER_##name, .source = (from), .destination = (to), .flags = (bits) }

typedef struct WeightsFile {
    uint8_t  *data;
    size_t    size;
    AvdnGraph graph;
} WeightsFile;

/**
 * Its weights leave the results of a layer about as large as its inputs.
 *
 * @param graph needs no counts of tensors and layers: the lists end at the first of zeros
 */
WeightsFile random_file(const AvdnGraph *graph);

/** Draws the matrices of a layer anew. */
void redraw_matrices(WeightsFile *file, int layer, double sigma);

/** Runs one layer, fused or not. Its result is a new tensor, which replaces its destination. */
void twin_layer(const AvdnGraph *graph, const uint8_t *file, int index, Tensor *tensors);

/** The output of a network that has one input. */
Tensor twin_network(const uint8_t *file, size_t size, Tensor input);

/** Makes the bench use the cooperative matrices of lavapipe, or not use those of a GPU. */
void choose_other_convolution(void);

#endif /* TESTS_UNIT_NETWORK_TWIN_H */
