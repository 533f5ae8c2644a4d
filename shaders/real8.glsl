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
 * real8: a column of eight values. With HALF it is four pairs of halves, which
 * take half the instructions, registers and shared memory. Stored is its form
 * in shared memory, where it is moved in accesses of 16 bytes.
 */

#if HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#define real   float16_t
#define real2  f16vec2
#define real4  f16vec4
#define real8  f16mat2x4
#define Stored uvec4

Stored to_stored(real8 a)
{
    return uvec4(packFloat2x16(a[0].xy), packFloat2x16(a[0].zw),
                 packFloat2x16(a[1].xy), packFloat2x16(a[1].zw));
}

real8 from_stored(Stored s)
{
    return real8(unpackFloat2x16(s.x), unpackFloat2x16(s.y),
                 unpackFloat2x16(s.z), unpackFloat2x16(s.w));
}
#else
#define real           float
#define real2          vec2
#define real4          vec4
#define real8          mat2x4
#define Stored         mat2x4
#define to_stored(a)   (a)
#define from_stored(s) (s)
#endif

#define AT(column, i) column[(i) / 4][(i) % 4]
#define ZERO          real8(real(0.0))

real8 mad8(real8 a, real b, real8 c)
{
    return real8(fma(a[0], real4(b), c[0]), fma(a[1], real4(b), c[1]));
}

real8 clamp8(real8 a, float low, float high)
{
    return real8(clamp(a[0], real(low), real(high)), clamp(a[1], real(low), real(high)));
}

real8 min8(real8 a, float limit)
{
    return real8(min(a[0], real(limit)), min(a[1], real(limit)));
}

real8 max8(real8 a, real8 b)
{
    return real8(max(a[0], b[0]), max(a[1], b[1]));
}

real8 abs8(real8 a)
{
    return real8(abs(a[0]), abs(a[1]));
}

real sum8(real8 a)
{
    real4 halves = a[0] + a[1];
    return (halves.x + halves.z) + (halves.y + halves.w);
}

/* Each value's two neighbours added up, with `before` and `after` beyond the ends. */
real8 neighbours8(real8 a, real before, real after)
{
    return real8(real4(before, a[0].xyz) + real4(a[0].yzw, a[1].x),
                 real4(a[0].w, a[1].xyz) + real4(a[1].yzw, after));
}
