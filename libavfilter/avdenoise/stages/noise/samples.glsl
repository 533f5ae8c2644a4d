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

POINTER(NoiseSamples, AvdnNoiseSamples, 4);

NoiseSamples plane_samples(AvdnAddress samples, int plane)
{
    return NoiseSamples(advance(samples, plane * NOISE_SAMPLES_BYTES));
}

/* The patches that a plane offers, on a grid of 8 that starts at 4 if it can. */
ivec2 patch_count(int plane)
{
    ivec2 size = plane_size(plane);
    return min(size / AVDN_PATCH, max((size - 4) / AVDN_PATCH, 1));
}

ivec2 sampled_count(int plane)
{
    return min(patch_count(plane), ivec2(AVDN_NOISE_COLUMNS, AVDN_NOISE_ROWS));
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

/* A picture is measured against the one before, unless that shows something else. */
bool temporal(AvdnAddress statistics, bool first)
{
    return !first && Statistics(statistics).v.summary.cut == 0;
}
