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

/* Loads and stores of four samples at once, from an index that is a multiple of 4. */

ARRAY(Longs, uvec2, 8);
ARRAY(Quads, uvec4, 16);

vec4 load_codes(AvdnAddress pixels, int at)
{
#if SAMPLE_BYTES == 1
    return vec4(uvec4(Words(pixels).v[at / 4]) >> uvec4(0, 8, 16, 24) & 0xFFu);
#elif SAMPLE_BYTES == 2
    return vec4(Longs(pixels).v[at / 4].xxyy >> uvec4(0, 16, 0, 16) & 0xFFFFu) / 256.0;
#else
    return uintBitsToFloat(Quads(pixels).v[at / 4]);
#endif
}

vec4 load_residuals(AvdnAddress residual, int at)
{
    uvec2 halves = Longs(residual).v[at / 4];

    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

void store_residuals(AvdnAddress residual, int at, vec4 values)
{
    Longs(residual).v[at / 4] = uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
}
