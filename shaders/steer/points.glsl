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

/* The points of steering, and their features. */

ARRAY(Points, uvec4, 16);
ARRAY(Levels, float, 4); /* a plane of points each for Y, U and V */
POINTER(Bands, AvdnBands, 16);

#define POINTS ivec2(AVDN_POINTS(WIDTH), AVDN_POINTS(HEIGHT))

/* A little under the variance that rounding to 8 bits leaves. */
const float ENERGY_FLOOR = 0.05;

/* Far above what the network learnt from; float pictures can go higher. */
const float MAX_FEATURE = 6.0;

/* Beyond its edges, a plane repeats them. */
int point_index(int plane, ivec2 point)
{
    point = clamp(point, ivec2(0), POINTS - 1);
    return (plane * POINTS.y + point.y) * POINTS.x + point.x;
}

/* Left, right, up and down. */
ivec2 to_side(int i)
{
    return i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5);
}

#define LOG_ENERGY(energy) (0.25 * log2((energy) + ENERGY_FLOOR) - 0.75)

uvec4 pack_features(mat2x4 features)
{
    vec4 low  = clamp(features[0], -MAX_FEATURE, MAX_FEATURE);
    vec4 high = clamp(features[1], -MAX_FEATURE, MAX_FEATURE);

    return uvec4(packHalf2x16(low.xy), packHalf2x16(low.zw),
                 packHalf2x16(high.xy), packHalf2x16(high.zw));
}
