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
 * The polish network in plain C. It draws random weights as it needs them, and
 * so writes the file for the kernels that it is compared with.
 */

#ifndef TESTS_UNIT_NETWORK_TWIN_H
#define TESTS_UNIT_NETWORK_TWIN_H

#include "tensors.h"

typedef struct Twin {
    AvdnNetworkShape shape;
    uint8_t         *file;
    size_t           size; ///< of the file

    double figures[AVDN_FIGURES];
    double units[2];
    double biases[AVDN_MAX_BIASES];
    int    nb_biases;

    Tensor embedded;
    Tensor tensors[AVDN_NETWORK_SIZES]; ///< as they are at the end

    const double *last_weights;
    const double *last_biases;
} Twin;

/** Runs all layers but the last. */
Twin twin_run(const AvdnNetworkShape *shape, Tensor evidence, const Histograms *histograms,
              int nb_neighbours);

/** The last layer: from the largest tensor, the change to each sample of each quad. */
Tensor twin_mix(const Twin *twin, Tensor evidence, Tensor tensor);

#endif /* TESTS_UNIT_NETWORK_TWIN_H */
