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
 * What polish has round its network, in plain C.
 */

#ifndef TESTS_UNIT_POLISH_TWIN_H
#define TESTS_UNIT_POLISH_TWIN_H

#include "evidence.h"
#include "network_twin.h"

typedef struct Twin {
    const WeightsFile *file;
    double             units[2];
    Tensor             embedded;
    Tensor             tensors[AVDN_MAX_TENSORS]; ///< as they are at the end
} Twin;

/** Runs all layers but the last. */
Twin twin_run(const WeightsFile *file, Tensor evidence, const Histograms *histograms,
              int nb_neighbours);

/** From the source of the last layer, the change to each sample of each quad. */
Tensor twin_mix(const Twin *twin, Tensor evidence, Tensor source);

#endif /* TESTS_UNIT_POLISH_TWIN_H */
