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
#include "samples.h"
#include "statistics.h"

#define MAP_HALVES 4 ///< of a point

AvdnNoise make_noise(double sigma)
{
    AvdnNoise noise = { .variance = square(sigma), .rho = random_real(0.1, 0.5) };

    for (int k = 0; k < AVDN_COEFFS; k++)
        noise.spectrum[k] = random_real(0.6, 1.4);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        noise.curve[bin] = noise.variance * random_real(0.7, 1.3);
    return noise;
}

const AvdnNoise *put_noise(AvdnPicture *picture, double sigma)
{
    AvdnStatistics *statistics = bench_alloc(sizeof(*statistics));

    for (int plane = 0; plane < 3; plane++)
        statistics->noise[plane] = make_noise(sigma);
    bench_upload(picture->buffers[AVDN_STATISTICS], statistics, sizeof(*statistics));
    return statistics->noise;
}

static Tensor alloc_map(void)
{
    return alloc_tensor(AVDN_POINTS(plane_width(0)), AVDN_POINTS(plane_height(0)), 3);
}

Tensor make_map(double sigma, double clean_share)
{
    const Tensor map = alloc_map();

    for (size_t i = 0; i < count_values(map); i++)
        map.values[i] = random_real(0, 1) < clean_share ? 0 : sigma * random_real(0.7, 1.3);
    return map;
}

Tensor put_map(AvdnPicture *picture, Tensor map)
{
    const size_t size = count_values(map) / 3 * sizeof(uint16_t[MAP_HALVES]);
    uint16_t *halves  = bench_alloc(size);

    for (size_t i = 0; i < count_values(map); i++)
        map.values[i] = from_half(halves[i / 3 * MAP_HALVES + i % 3] = to_half(map.values[i]));
    bench_upload(picture->buffers[AVDN_NOISE], halves, size);
    return map;
}

Tensor get_map(const AvdnPicture *picture)
{
    const uint16_t *halves = bench_download(picture->buffers[AVDN_NOISE]);
    const Tensor map       = alloc_map();

    for (size_t i = 0; i < count_values(map); i++)
        map.values[i] = from_half(halves[i / 3 * MAP_HALVES + i % 3]);
    return map;
}

double sigma_at(Tensor map, int plane, int x, int y)
{
    x = av_clip(x, 0, plane_width(plane) - 1) << plane_shift(plane, 0);
    y = av_clip(y, 0, plane_height(plane) - 1) << plane_shift(plane, 1);
    return point_at(map, x / AVDN_PATCH, y / AVDN_PATCH)[plane];
}
