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
 * A convolution from one tensor to another. The planes that it computes are counted
 * by z. To enlarge, it computes each four times, for each point of a 2x2 square.
 */

#include "network_layout.h"

AVDN_STRUCT(AvdnConvolveArgs) {
    AvdnAddress source;
    AvdnAddress weights;     ///< matrices: [z][source plane][x][y]
    AvdnAddress biases;      ///< a plane's worth for each z
    AvdnAddress destination; ///< written
    int32_t     size[2];     ///< of the source
    int32_t     nb_planes;   ///< of the source
    int32_t     rectifies;   ///< negative values of the source count as 0
    int32_t     adds;        ///< to the destination, in place of replacing it
};

/* The area is in points of the smaller tensor. */
#define CONVOLVE_WORKGROUP(matrix, subgroup) \
    (matrix) > 0 ? 4 * (subgroup) : 16, (matrix) > 0 ? 1 : 4
#define CONVOLVE_AREA(matrix, taps) (matrix) > 0 ? (matrix) : 16, (taps) == 2 ? 8 : 16

#ifdef VULKAN

#pragma parameter HALF     /* whether to compute in 16-bit floats */
#pragma parameter KIND     /* of layer */
#pragma parameter REPEATS  /* whether the source repeats its edges; else 0 lies beyond them */
#pragma parameter MATRIX   /* the side of the cooperative matrices to use, or 0 */
#pragma parameter SUBGROUP /* the size of every subgroup, if they are used */

#define ARGS      AvdnConvolveArgs
#define WORKGROUP CONVOLVE_WORKGROUP(MATRIX, SUBGROUP)

#include "../kernel.glsl"
#include "tensor.glsl"

const int   TAPS  = AVDN_TAPS(KIND);
const ivec2 AREA  = ivec2(CONVOLVE_AREA(MATRIX, TAPS));
const int   ROWS  = AREA.y / 4;        /* of an invocation, or of a subgroup */
const int   PITCH = TAPS == 2 ? 2 : 1; /* in the source, from one point to the next */
const int   READS = PITCH * (ROWS - 1) + TAPS;

ivec2 size = ivec2(args.size[0], args.size[1]);

real8 load(int plane, ivec2 p)
{
    ivec2 at   = clamp(p, ivec2(0), size - 1);
    uvec4 bits = Tensor(args.source).v[(plane * size.y + at.y) * size.x + at.x];
    real least = real(args.rectifies != 0 ? 0.0 : -MAX_HALF);

    return max8(unpack8(REPEATS != 0 || at == p ? bits : uvec4(0)), ZERO + least);
}

/* Where a result goes in the destination, or -1 if that is beyond its edges. */
int place_of(int z, ivec2 point)
{
    ivec2 sides = size / PITCH;

    if (KIND == AVDN_LAYER_ENLARGE) {
        sides *= 2;
        point  = 2 * point + ivec2(z & 1, z >> 1 & 1);
        z    >>= 2;
    }
    return inside(point, sides) ? (z * sides.y + point.y) * sides.x + point.x : -1;
}

/* What a result is added to. Load all before the first store, or each waits for the last. */
real8 addend(int place)
{
    return unpack8(args.adds != 0 && place >= 0 ? Tensor(args.destination).v[place] : uvec4(0));
}

void store(int place, real8 sum)
{
    if (place >= 0)
        Tensor(args.destination).v[place] = pack8(sum);
}

#if MATRIX
#include "convolve_matrix.glsl"
#else
#include "convolve_plain.glsl"
#endif

#endif /* VULKAN */
