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
 * CHANNEL[c] of image IMAGE[c].
 */

#pragma parameter IMAGES        /* in a frame */
#pragma parameter IMAGE_0
#pragma parameter IMAGE_1
#pragma parameter IMAGE_2
#pragma parameter CHANNEL_0
#pragma parameter CHANNEL_1
#pragma parameter CHANNEL_2
#pragma parameter DEPTH         /* bits of a sample */
#pragma parameter SHIFT         /* unused bits below them */
#pragma parameter RGB
#pragma parameter FLOAT_SAMPLES
#pragma parameter FIELD         /* 0 or 1 for the even or the odd rows, -1 for all */

#extension GL_EXT_samplerless_texture_functions : require

/* Not every device can read a storage image of unnamed format, so reads are from a texture. */
layout (set = 0, binding = 0) uniform writeonly image2D destination[IMAGES];
layout (set = 0, binding = 1) uniform texture2D source[IMAGES];

const ivec3 IMAGE   = ivec3(IMAGE_0, IMAGE_1, IMAGE_2);
const ivec3 CHANNEL = ivec3(CHANNEL_0, CHANNEL_1, CHANNEL_2);

const float MAX_VALUE   = (1 << min(DEPTH, 16)) - 1;
const float TEXEL_SCALE = (DEPTH > 8 ? 65535.0 : 255.0) / (1 << SHIFT);
const float CODE_SCALE  = 256.0 / (1 << min(DEPTH, 16));

const int ROWS = 4; /* for each invocation */

/* RGB is filtered as a mean and two differences, whose noise is far less correlated. */
const mat3 TO_OPPONENT   = mat3(1.0 / 3, 0.5, 0.25, 1.0 / 3, 0.0, -0.5, 1.0 / 3, -0.5, 0.25);
const mat3 FROM_OPPONENT = mat3(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, 2.0 / 3, -4.0 / 3, 2.0 / 3);

ivec2 texel_at(ivec2 p)
{
    return FIELD < 0 ? p : ivec2(p.x, 2 * p.y + FIELD);
}

/* The fourth image is alpha. */
bool in_image(int image, ivec2 p)
{
    return inside(p, plane_size(image == 3 ? 0 : image));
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
