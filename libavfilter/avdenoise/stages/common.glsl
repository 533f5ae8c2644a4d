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
 * What every pass shares. The compiler defines ARGS, the push constants, and
 * the plan: geometry, format and RADIUS. See compiler.c.
 */

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

#include "../layout.h"

layout (local_size_x = GROUP_X, local_size_y = GROUP_Y) in;

layout (push_constant, scalar) uniform Push {
    int first_row; /* long passes are dispatched in bands of workgroups */
    layout (offset = AVDN_PUSH_HEADER) ARGS args;
};

#define ARRAY(name, type, align)                                      \
    layout (buffer_reference, scalar, buffer_reference_align = align) \
    buffer name { type v[]; }

#define POINTER(name, type, align)                                    \
    layout (buffer_reference, scalar, buffer_reference_align = align) \
    buffer name { type v; }

/* Registers can only hold arrays that are indexed by constants. */
#define UNROLLED(i, n) [[unroll]] for (int i = 0; i < (n); i++)
#define LOOP(i, n)     [[dont_unroll]] for (int i = 0; i < (n); i++)

/* An integer under an exponent is a float, which is faster than a conversion. */
#if SAMPLE_BYTES == 1
ARRAY(Samples, uint8_t, 1);
#define SAMPLE(s)       (uintBitsToFloat(uint(s) | 0x4B000000u) - 8388608.0)
#define TO_SAMPLE(code) uint8_t(uint(code))
#elif SAMPLE_BYTES == 2
ARRAY(Samples, uint16_t, 2);
#define SAMPLE(s)       (uintBitsToFloat(uint(s) | 0x47000000u) - 32768.0)
#define TO_SAMPLE(code) uint16_t(uint((code) * 256.0))
#else
ARRAY(Samples, float, 4);
#define SAMPLE(s)       (s)
#define TO_SAMPLE(code) (code)
#endif

ARRAY(Bytes, uint8_t, 1);
ARRAY(Words, uint, 4);
ARRAY(Residuals, float16_t, 2);
ARRAY(Vectors, uvec2, 8); /* AvdnVector */
ARRAY(Members, uvec2, 8); /* AvdnMember */
POINTER(Bases, AvdnBases, 16);
POINTER(Statistics, AvdnStatistics, 4);
POINTER(Window, AvdnWindowTable, 8);

const float PI           = 3.14159265358979;
const int   SLOTS        = 2 * RADIUS + 1;
const ivec2 CHROMA_SHIFT = ivec2(CHROMA_SHIFT_X, CHROMA_SHIFT_Y);
const ivec2 GUIDE_SIZE   = ivec2(AVDN_GUIDE_SIZE(WIDTH), AVDN_GUIDE_SIZE(HEIGHT));

ivec2 workgroup()
{
    return ivec2(gl_WorkGroupID.xy) + ivec2(0, first_row);
}

ivec2 invocation()
{
    return workgroup() * ivec2(GROUP_X, GROUP_Y) + ivec2(gl_LocalInvocationID.xy);
}

/* This cannot guard a read at a constant index: lavapipe makes that in any case. */
bool present(AvdnAddress address)
{
    return address != uvec2(0);
}

/* Moving the pointer leaves constant indices, which cost no arithmetic. */
AvdnAddress advance(AvdnAddress address, int bytes)
{
    uint carry;
    uint low = uaddCarry(address.x, uint(bytes), carry);
    return uvec2(low, address.y + carry);
}

bool inside(ivec2 p, ivec2 size)
{
    return all(lessThan(uvec2(p), uvec2(size)));
}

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

/* The mean luma under a patch of a plane; exact for one on a grid of 4. */
float patch_luma(AvdnAddress guide, int plane, ivec2 origin)
{
    int level = 2 + plane_shift(plane).y;
    uint sum  = 0;

    UNROLLED(i, 4) {
        ivec2 p = origin + ivec2(i & 1, i >> 1) * 4 + 2 << plane_shift(plane);
        sum    += uint(Bytes(guide).v[guide_index(level, p >> level)]);
    }
    return float(sum) / 4.0;
}

float noise_variance(AvdnAddress statistics, int plane, float luma)
{
    float at = clamp(luma * (AVDN_NOISE_BINS / 256.0) - 0.5, 0.0, AVDN_NOISE_BINS - 1.0);
    int bin  = min(int(at), AVDN_NOISE_BINS - 2);
    return mix(Statistics(statistics).v.noise[plane].curve[bin],
               Statistics(statistics).v.noise[plane].curve[bin + 1], at - bin);
}

uint pack_point(ivec2 p)
{
    return uint(p.x) & 0xFFFFu | uint(p.y) << 16;
}

ivec2 unpack_point(uint bits)
{
    return ivec2(int(bits << 16), int(bits)) >> 16;
}
