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
 * Between the texels of a frame and 8-bit codes. Component c is channel
 * CHANNEL[c] of image IMAGE[c], with DEPTH bits from bit SHIFT up.
 */

#extension GL_EXT_shader_image_load_formatted : require

const ivec3 IMAGE   = ivec3(IMAGE_0, IMAGE_1, IMAGE_2);
const ivec3 CHANNEL = ivec3(CHANNEL_0, CHANNEL_1, CHANNEL_2);

const float MAX_VALUE   = (1 << min(DEPTH, 16)) - 1;
const float TEXEL_SCALE = (DEPTH > 8 ? 65535.0 : 255.0) / (1 << SHIFT);
const float CODE_SCALE  = 256.0 / (1 << min(DEPTH, 16));

const int ROWS = 4; /* for each invocation */

/* RGB is filtered as a mean and two differences, whose noise is far less correlated. */
const mat3 TO_OPPONENT   = mat3(1.0 / 3, 0.5, 0.25, 1.0 / 3, 0.0, -0.5, 1.0 / 3, -0.5, 0.25);
const mat3 FROM_OPPONENT = mat3(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, 2.0 / 3, -4.0 / 3, 2.0 / 3);

/* A plan covers the whole frame, or every other row from FIELD on. */
ivec2 texel_at(ivec2 p)
{
    return FIELD < 0 ? p : ivec2(p.x, 2 * p.y + FIELD);
}

float texel_to_code(float texel)
{
#if FLOAT_SAMPLES
    return texel * 255.0;
#else
    return min(roundEven(texel * TEXEL_SCALE), MAX_VALUE) * CODE_SCALE;
#endif
}

float code_to_texel(float code)
{
#if FLOAT_SAMPLES
    return code / 255.0;
#else
    return clamp(roundEven(code / CODE_SCALE), 0.0, MAX_VALUE) / TEXEL_SCALE;
#endif
}

bool finite(float x)
{
    return (floatBitsToUint(x) & 0x7F800000u) != 0x7F800000u;
}
