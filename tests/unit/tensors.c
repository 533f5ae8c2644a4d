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

#include "numbers.h"
#include "tensors.h"

static int stored_at(Tensor tensor, int x, int y, int channel)
{
    const int plane = channel / AVDN_CHANNELS;

    return ((plane * tensor.height + y) * tensor.width + x) * AVDN_CHANNELS +
           channel % AVDN_CHANNELS;
}

Tensor alloc_tensor(int width, int height, int channels)
{
    Tensor tensor = { .width = width, .height = height, .channels = channels };

    tensor.values = bench_alloc(count_values(tensor) * sizeof(double));
    return tensor;
}

Tensor get_tensor(const AVBufferRef *buffer, int width, int height, int channels)
{
    const uint16_t *halves = bench_download(buffer);
    const Tensor tensor    = alloc_tensor(width, height, channels);

    FOR_POINTS(tensor, x, y)
        for (int c = 0; c < channels; c++)
        point_at(tensor, x, y)[c] = from_half(halves[stored_at(tensor, x, y, c)]);
    return tensor;
}

void put_tensor(const AVBufferRef *buffer, Tensor tensor)
{
    const size_t size = count_values(tensor) * sizeof(uint16_t);
    uint16_t *halves  = bench_alloc(size);

    FOR_POINTS(tensor, x, y)
    {
        for (int c = 0; c < tensor.channels; c++) {
            const uint16_t half = to_half(point_at(tensor, x, y)[c]);

            halves[stored_at(tensor, x, y, c)] = half;
            point_at(tensor, x, y)[c]          = from_half(half);
        }
    }
    bench_upload(buffer, halves, size);
}

double root_mean_square(const double *values, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += square(values[i]);
    return sqrt(sum / (double)count);
}

Tensor check_tensor(const AVBufferRef *buffer, Tensor expected, double steps)
{
    const Tensor actual  = get_tensor(buffer, expected.width, expected.height, expected.channels);
    const double typical = root_mean_square(expected.values, count_values(expected));

    FOR_POINTS(expected, x, y)
    {
        const double *point = point_at(expected, x, y);
        const double scale  = fmax(typical, root_mean_square(point, expected.channels));

        for (int c = 0; c < expected.channels; c++)
            EXPECT_NEAR(point_at(actual, x, y)[c], point[c], steps * HALF_STEP * scale,
                        "channel %d at %d,%d of %dx%d", c, x, y, expected.width, expected.height);
    }
    return actual;
}
