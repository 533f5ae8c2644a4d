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
 * The shader's side of kernel.c. Before it includes this, a shader defines ARGS
 * as the struct of its push constants, and WORKGROUP as "x, y".
 */

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

/* Does not compile unless the condition holds. The name says what it means. */
#define STATIC_ASSERT(name, condition) struct name { int holds[(condition) ? 1 : -1]; }

const int LOCAL_X = ivec2(WORKGROUP).x;
const int LOCAL_Y = ivec2(WORKGROUP).y;
STATIC_ASSERT(every_device_runs_the_workgroup, LOCAL_X * LOCAL_Y <= AVDN_MAX_INVOCATIONS);

layout (local_size_x = LOCAL_X, local_size_y = LOCAL_Y) in;

layout (push_constant, scalar) uniform Push {
    ivec2 first_workgroup; /* long work is dispatched in parts */
    layout (offset = AVDN_PUSH_HEADER) ARGS args;
#if ANY_SIZE
    layout (offset = AVDN_PUSH_GEOMETRY) AvdnGeometry pushed_geometry;
#endif
};

/* A choice between two push constants would be compiled as a branch. */
#if ANY_SIZE
AvdnGeometry geometry = pushed_geometry;
#endif

/* These declare a type that turns an address into an array `v`, or into one value `v`. */
#define ARRAY(name, type, align)                                      \
    layout (buffer_reference, scalar, buffer_reference_align = align) \
    buffer name { type v[]; }

#define POINTER(name, type, align)                                    \
    layout (buffer_reference, scalar, buffer_reference_align = align) \
    buffer name { type v; }

/* Registers can only hold arrays that are indexed by constants. */
#define UNROLLED(i, n) [[unroll]] for (int i = 0; i < (n); i++)
#define LOOP(i, n)     [[dont_unroll]] for (int i = 0; i < (n); i++)

/* The loads of a run overlap, and the code stays short. A run must divide n. */
#define IN_RUNS(i, n, run)      \
    LOOP(i##_run, (n) / (run)) \
        [[unroll]] for (int i = i##_run * (run), i##_left = (run); i##_left > 0; i++, i##_left--)

ARRAY(Bytes, uint8_t, 1);
ARRAY(Words, uint, 4);

ivec2 workgroup()
{
    return ivec2(gl_WorkGroupID.xy) + first_workgroup;
}

ivec2 invocation()
{
    return workgroup() * ivec2(LOCAL_X, LOCAL_Y) + ivec2(gl_LocalInvocationID.xy);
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
