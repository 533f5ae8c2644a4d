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

/* Reading and writing the planes of tensors. */

#include "../real8.glsl"

ARRAY(Tensor, uvec4, 16);
ARRAY(Pairs, uvec2, 8);

const float MAX_HALF = 65504.0;

real8 unpack8(uvec4 bits)
{
#if HALF
    return from_stored(bits);
#else
    return real8(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y),
                 unpackHalf2x16(bits.z), unpackHalf2x16(bits.w));
#endif
}

uvec4 pack_floats(vec4 low, vec4 high)
{
    low  = clamp(low, -MAX_HALF, MAX_HALF);
    high = clamp(high, -MAX_HALF, MAX_HALF);
    return uvec4(packHalf2x16(low.xy), packHalf2x16(low.zw),
                 packHalf2x16(high.xy), packHalf2x16(high.zw));
}

uvec4 pack8(real8 a)
{
#if HALF
    return to_stored(a);
#else
    return pack_floats(a[0], a[1]);
#endif
}
