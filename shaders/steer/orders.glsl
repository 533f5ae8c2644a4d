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

/* How kernels read the orders of the steering network. */

#include "points.glsl"

/* Octaves of variance for an order of 1, and those of the noise for an order of 0. */
const float OCTAVES       = 4.0;
const float USUAL_OCTAVES = 3.0;

/* Keep every sigma and its inverse within halves. */
const float LEAST_OCTAVES = -12.0;
const float MOST_OCTAVES  = 20.0;

/* Under the first variance there is no noise, and from the second on it is filtered in full. */
const vec2 FAINTEST = vec2(0.04, 0.1);

#define ORDER(orders, i) float((orders)[(i) / 4][(i) % 4])

/* Where the middle of a patch lies among the points, of which the first is at 0. */
vec2 place_of(int plane, ivec2 origin)
{
    return vec2(origin + AVDN_PATCH / 2 << plane_shift(plane)) / AVDN_PATCH - 0.5;
}

mat2x4 load_orders(AvdnAddress orders, int plane, int order, ivec2 point)
{
    uvec4 bits = Points(orders).v[point_index(min(plane, 1) * AVDN_ORDERS + order, point)];

    return mat2x4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y),
                  unpackHalf2x16(bits.z), unpackHalf2x16(bits.w));
}

/* The log2 of the variance of the noise, from channel 0 of AVDN_ORDER_NOISE. */
float noise_octaves(int plane, float level, float balance)
{
    return USUAL_OCTAVES + OCTAVES * level + (plane == 0 ? 0.0 : plane == 1 ? -balance : balance);
}

#define VARIANCE_OF(octaves) exp2(clamp(octaves, LEAST_OCTAVES, MOST_OCTAVES))

float variance_at(AvdnAddress orders, int plane, ivec2 point)
{
    float level   = ORDER(load_orders(orders, plane, AVDN_ORDER_NOISE, point), 0);
    float balance = ORDER(load_orders(orders, plane, AVDN_ORDER_CONTROLS, point),
                          AVDN_CONTROL_BALANCE);

    return VARIANCE_OF(noise_octaves(plane, level, balance));
}

/* 0 where the picture is clean, and 1 where it has noise. */
float noisiness(float variance)
{
    return clamp((variance - FAINTEST.x) / (FAINTEST.y - FAINTEST.x), 0.0, 1.0);
}
