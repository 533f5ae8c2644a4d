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

/* Between the texels of args.frame and 8-bit codes. */

#pragma parameter LUMA_STEP     /* samples from one of the first component to the next */
#pragma parameter CHROMA_STEP   /* and of the others */
#pragma parameter DEPTH         /* bits of a sample */
#pragma parameter SHIFT         /* unused bits below them */
#pragma parameter RGB
#pragma parameter FLOAT_SAMPLES
#pragma parameter FIELD         /* 0 or 1 for the even or the odd rows, -1 for all */

#if FLOAT_SAMPLES
ARRAY(Texels, float, 4);
#define TO_TEXEL(value) (value)
#define TEXEL(stored)   (stored)
#elif DEPTH > 8
ARRAY(Texels, uint16_t, 2);
#define TO_TEXEL(value) uint16_t(uint(value))
#define TEXEL(stored)   float(uint(stored))
#else
ARRAY(Texels, uint8_t, 1);
#define TO_TEXEL(value) uint8_t(uint(value))
#define TEXEL(stored)   float(uint(stored))
#endif

const float MAX_VALUE  = (1 << min(DEPTH, 16)) - 1;
const float CODE_SCALE = 256.0 / (1 << min(DEPTH, 16));

const int ROWS = 4; /* for each invocation */

/* RGB is filtered as a mean and two differences, whose noise is far less correlated. */
const mat3 TO_OPPONENT   = mat3(1.0 / 3, 0.5, 0.25, 1.0 / 3, 0.0, -0.5, 1.0 / 3, -0.5, 0.25);
const mat3 FROM_OPPONENT = mat3(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, 2.0 / 3, -4.0 / 3, 2.0 / 3);

ivec2 texel_at(ivec2 p)
{
    return FIELD < 0 ? p : ivec2(p.x, 2 * p.y + FIELD);
}

int texel_index(int component, ivec2 p)
{
    return args.frame.start[component] + args.frame.pitch[component] * texel_at(p).y +
           (component == 0 ? LUMA_STEP : CHROMA_STEP) * p.x;
}

float load_texel(int component, ivec2 p)
{
    return TEXEL(Texels(args.frame.texels).v[texel_index(component, p)]);
}

void store_texel(int component, ivec2 p, float texel)
{
    Texels(args.frame.texels).v[texel_index(component, p)] = TO_TEXEL(texel);
}

float texel_to_code(float texel)
{
#if FLOAT_SAMPLES
    return texel * 255.0;
#else
    /* Bits below the depth are kept, so that the texel can be rebuilt. */
    return (SHIFT > 0 ? texel / (1 << SHIFT) : min(texel, MAX_VALUE)) * CODE_SCALE;
#endif
}

float code_to_texel(float code)
{
#if FLOAT_SAMPLES
    return code / 255.0;
#else
    return clamp(roundEven(code / CODE_SCALE), 0.0, MAX_VALUE) * (1 << SHIFT);
#endif
}

bool finite(float x)
{
    return (floatBitsToUint(x) & 0x7F800000u) != 0x7F800000u;
}
