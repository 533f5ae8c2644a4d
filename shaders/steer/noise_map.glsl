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

/*
 * How kernels read the noise map of a picture. For each point it has the sigmas of Y, U
 * and V as halves: 0 where the picture is clean, and so must stay as it is.
 */

ARRAY(NoiseMap, uvec2, 8);

/* At a sample of a plane. Beyond its edges, the map repeats them. */
float noise_sigma(AvdnAddress map, int plane, ivec2 p)
{
    uvec2 point = uvec2(clamp(p, ivec2(0), plane_size(plane) - 1) << plane_shift(plane)) / 8;
    uvec2 bits  = NoiseMap(map).v[point.y * AVDN_POINTS(WIDTH) + point.x];

    return unpackHalf2x16(plane == 0 ? bits.x : plane == 1 ? bits.x >> 16 : bits.y).x;
}

float noise_variance(AvdnAddress map, int plane, ivec2 p)
{
    float sigma = noise_sigma(map, plane, p);

    return sigma * sigma;
}
