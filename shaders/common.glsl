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

/* What the kernels of all stages share: the geometry of the plan, and ways into its buffers. */

#pragma parameter ANY_SIZE       /* whether the geometry is pushed; else the next eight hold it */
#pragma parameter FIXED_WIDTH_0
#pragma parameter FIXED_WIDTH_1
#pragma parameter FIXED_HEIGHT_0
#pragma parameter FIXED_HEIGHT_1
#pragma parameter FIXED_STRIDE
#pragma parameter FIXED_OFFSET_0
#pragma parameter FIXED_OFFSET_1
#pragma parameter FIXED_SAMPLES
#pragma parameter CHROMA_SHIFT_X /* log2 of the subsampling */
#pragma parameter CHROMA_SHIFT_Y
#pragma parameter PLANES         /* 1 or 3 */
#pragma parameter SAMPLE_BYTES
#pragma parameter RADIUS         /* of the window */
#pragma parameter HALF           /* whether to compute in 16-bit floats */
#pragma parameter DOT            /* whether the device multiplies packed bytes */

#include "kernel.glsl"

#if ANY_SIZE
#define GEOMETRY(pushed, fixed) geometry.pushed
#else
#define GEOMETRY(pushed, fixed) fixed
#endif

#define WIDTH         GEOMETRY(width[0],  FIXED_WIDTH_0)  /* of luma, in a picture */
#define HEIGHT        GEOMETRY(height[0], FIXED_HEIGHT_0)
#define CHROMA_WIDTH  GEOMETRY(width[1],  FIXED_WIDTH_1)
#define CHROMA_HEIGHT GEOMETRY(height[1], FIXED_HEIGHT_1)
#define STRIDE        GEOMETRY(stride,    FIXED_STRIDE)   /* in samples, of every plane */
#define OFFSET_U      GEOMETRY(offset[0], FIXED_OFFSET_0) /* in samples */
#define OFFSET_V      GEOMETRY(offset[1], FIXED_OFFSET_1)
#define SAMPLES       GEOMETRY(samples,   FIXED_SAMPLES)  /* in a picture, with the gaps */
#define GUIDE_SIZE    ivec2(AVDN_GUIDE_SIZE(WIDTH), AVDN_GUIDE_SIZE(HEIGHT))

#if SAMPLE_BYTES == 1
ARRAY(Samples, uint8_t, 1);
#define SAMPLE(s)       float(uint(s))
#define TO_SAMPLE(code) uint8_t(uint(code))
#elif SAMPLE_BYTES == 2
ARRAY(Samples, uint16_t, 2);
#define SAMPLE(s)       (float(uint(s)) / 256.0)
#define TO_SAMPLE(code) uint16_t(uint((code) * 256.0))
#else
ARRAY(Samples, float, 4);
#define SAMPLE(s)       (s)
#define TO_SAMPLE(code) (code)
#endif

ARRAY(Residuals, float16_t, 2);
ARRAY(Vectors, uvec2, 8); /* AvdnVector */
POINTER(Bases, AvdnBases, 16);
POINTER(Statistics, AvdnStatistics, 4);
POINTER(SlotTable, AvdnSlotTable, 8);

const float PI           = 3.14159265358979;
const int   SLOTS        = 2 * RADIUS + 1;
const ivec2 CHROMA_SHIFT = ivec2(CHROMA_SHIFT_X, CHROMA_SHIFT_Y);

ivec2 plane_size(int plane)
{
    return plane == 0 ? ivec2(WIDTH, HEIGHT) : ivec2(CHROMA_WIDTH, CHROMA_HEIGHT);
}

ivec2 plane_shift(int plane)
{
    return plane == 0 ? ivec2(0) : CHROMA_SHIFT;
}

/* Pixels, residuals, sums and weights are all laid out alike. */
int sample_index(int plane, ivec2 p)
{
    return (plane == 0 ? 0 : plane == 1 ? OFFSET_U : OFFSET_V) + p.y * STRIDE + p.x;
}

float clamped_sample(AvdnAddress pixels, int plane, ivec2 p)
{
    p = clamp(p, ivec2(0), plane_size(plane) - 1);
    return SAMPLE(Samples(pixels).v[sample_index(plane, p)]);
}

/* The log2 of how much smaller a level of the guide is. */
ivec2 guide_shift(int level)
{
    return level == AVDN_LEVELS ? ivec2(1, 0) : ivec2(level);
}

/* The level of the guide that has the size of a plane. */
int guide_level(int plane)
{
    return plane == 0 ? 0 : CHROMA_SHIFT_X == CHROMA_SHIFT_Y ? CHROMA_SHIFT_X : AVDN_LEVELS;
}

int guide_index(int level, ivec2 p)
{
    p += ivec2(AVDN_GUIDE_MARGIN) >> guide_shift(level);
    if (level == AVDN_LEVELS)
        p.y += GUIDE_SIZE.y * 3 / 2;
    else if (level > 0)
        p += ivec2(GUIDE_SIZE.x - (GUIDE_SIZE.x >> (level - 1)), GUIDE_SIZE.y);
    return p.y * GUIDE_SIZE.x + p.x;
}

/* A part of a packed word is named by a constant: its lowest bit, and its number of bits. */
uint get_bits(uint word, ivec2 bits)
{
    return bitfieldExtract(word, bits.x, bits.y);
}

/* The value must fit. */
uint to_bits(uint value, ivec2 bits)
{
    return value << bits.x;
}

uint pack_point(ivec2 p)
{
    return uint(p.x) & 0xFFFFu | uint(p.y) << 16;
}

ivec2 unpack_point(uint bits)
{
    return ivec2(int(bits << 16), int(bits)) >> 16;
}
