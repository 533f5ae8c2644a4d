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

/* The sampled patches of a picture, which noise_sample writes and the fit reads. */

#pragma parameter NOISE_SAMPLES_BYTES /* the size of AvdnNoiseSamples */

#include "grid.glsl"

POINTER(NoiseSamples, AvdnNoiseSamples, 4);

/* The energy of a coefficient counts for at most this many times that of the noise. */
const float MAX_ENERGY = 500.0;

NoiseSamples plane_samples(AvdnAddress samples, int plane)
{
    return NoiseSamples(advance(samples, plane * NOISE_SAMPLES_BYTES));
}

bool is_sampled(int plane, int index)
{
    ivec2 cell = ivec2(index % AVDN_NOISE_COLUMNS, index / AVDN_NOISE_COLUMNS);
    return inside(cell, sampled_count(plane));
}

float patch_energy(AvdnAddress samples, int plane, int index)
{
    return is_sampled(plane, index) ? plane_samples(samples, plane).v.energy[index] :
                                      AVDN_PATCH_BLANK;
}

/* In a smaller picture a cut can go unseen, and then all of it would pass for noise. */
const int MIN_PAIRED_AREA = 32 * 32;

/* A picture is measured against the one before, unless that may show something else. */
bool temporal(AvdnAddress statistics, bool first)
{
    return !first && WIDTH * HEIGHT >= MIN_PAIRED_AREA &&
           Statistics(statistics).v.summary.cut == 0;
}

/* 1 / falloff() is 1 for small x, a half at 1, and drops fast after. */
float falloff(float x)
{
    x *= x;
    return 1.0 + x * x;
}

int span(int i, int reach)
{
    return min(i + reach, AVDN_PATCH - 1) - max(i - reach, 0) + 1;
}

/* The frequencies within reach of one, without the DC. */
int count_near(int u, int v, int reach)
{
    return span(u, reach) * span(v, reach) - int(max(u, v) <= reach);
}
