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

    for (int plane = 0; plane < 3; plane++)
        statistics->noise[plane] = make_noise(sigma);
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
