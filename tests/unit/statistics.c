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

#include <stddef.h>

#include "numbers.h"
#include "samples.h"
#include "statistics.h"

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

    for (int plane = 0; plane < 3; plane++) {
        statistics->noise[plane] = make_noise(sigma);
        for (int zone = 0; zone < AVDN_ZONES; zone++)
            statistics->gains[plane][zone] = random_real(-0.5, 0.5);
    }
    bench_upload(picture->buffers[AVDN_STATISTICS], statistics, sizeof(*statistics));
    return statistics->noise;
}

double variance_at(const AvdnNoise *noise, double luma)
{
    const double width = 256.0 / AVDN_NOISE_BINS;
    double sum         = 0;

    luma = av_clipd(luma, width / 2, 256 - width / 2);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        sum += noise->curve[bin] * fmax(1 - fabs(luma / width - (bin + 0.5)), 0);
    return sum;
}

static int offered_count(int plane, int axis)
{
    return FFMAX(((axis ? plane_height(plane) : plane_width(plane)) - 4) / AVDN_PATCH, 1);
}

int sampled_count(int plane, int axis)
{
    return FFMIN(offered_count(plane, axis), axis ? AVDN_NOISE_ROWS : AVDN_NOISE_COLUMNS);
}

int zone_count(int plane, int axis)
{
    return (sampled_count(plane, axis) + AVDN_ZONE - 1) / AVDN_ZONE;
}

static double zone_share(int plane, int axis, int zone, int start)
{
    const double thinning = (double)sampled_count(plane, axis) / offered_count(plane, axis);
    const double patch    = (start - 4.0) / AVDN_PATCH * thinning;
    const double at       = (patch - (AVDN_ZONE - 1) / 2.0) / AVDN_ZONE;

    return fmax(1 - fabs(av_clipd(at, 0, zone_count(plane, axis) - 1) - zone), 0);
}

double gain_at(const AvdnNoise *noise, int plane, int x, int y)
{
    const AvdnStatistics *statistics =
        (const AvdnStatistics *)((const char *)noise - offsetof(AvdnStatistics, noise));
    double sum = 0;

    for (int row = 0; row < zone_count(plane, 1); row++)
        for (int column = 0; column < zone_count(plane, 0); column++)
            sum += statistics->gains[plane][row * AVDN_ZONE_COLUMNS + column] *
                   zone_share(plane, 0, column, x) * zone_share(plane, 1, row, y);
    return exp2(sum);
}
