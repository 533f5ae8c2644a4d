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
 * Tensors as arrays of doubles, and their way to and from the GPU.
 */

#ifndef TESTS_UNIT_TENSORS_H
#define TESTS_UNIT_TENSORS_H

#include "libavfilter/avdenoise/stages/network/network.h"

#include "bench.h"

#define FOR_POINTS(tensor, x, y)                    \
    for (int y = 0; (y) < (tensor).height; (y)++)   \
        for (int x = 0; (x) < (tensor).width; (x)++)

typedef struct Tensor {
    int     width;
    int     height;
    int     channels;
    double *values; ///< [row][column][channel]
} Tensor;

static inline size_t count_values(Tensor tensor)
{
    return (size_t)tensor.width * tensor.height * tensor.channels;
}

/** The channels of a point. */
static inline double *point_at(Tensor tensor, int x, int y)
{
    return tensor.values + (ptrdiff_t)(y * tensor.width + x) * tensor.channels;
}

/** Zeros. */
Tensor alloc_tensor(int width, int height, int channels);

Tensor get_tensor(const AVBufferRef *buffer, int width, int height, int channels);

/** Also rounds the tensor itself to halves, so that a twin starts from the same values. */
void put_tensor(const AVBufferRef *buffer, Tensor tensor);

double root_mean_square(const double *values, size_t count);

/**
 * @param steps the error allowed, in steps of a half at the size of the values of the point, or
 *              of the whole tensor if those are larger
 * @return what the buffer holds
 */
Tensor check_tensor(const AVBufferRef *buffer, Tensor expected, double steps);

#endif /* TESTS_UNIT_TENSORS_H */
