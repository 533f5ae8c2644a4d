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
 * A convolution from one tensor to another, for any device. An invocation owns a short column of
 * points in the plane z. To enlarge, each plane is computed for each point of a 2x2 square.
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

#define CONVOLVE_WORKGROUP  16, 4
#define CONVOLVE_AREA(taps) 16, (taps) == 2 ? 8 : 16 ///< points of the smaller tensor

#ifdef VULKAN

#pragma parameter HALF    /* whether to compute in 16-bit floats */
#pragma parameter KIND    /* of layer */
#pragma parameter REPEATS /* whether the source repeats its edges; else 0 lies beyond them */

#define ARGS      AvdnConvolveArgs
#define WORKGROUP CONVOLVE_WORKGROUP

#include "../kernel.glsl"
#include "tensor.glsl"

const int TAPS  = AVDN_TAPS(KIND);
const int ROWS  = ivec2(CONVOLVE_AREA(TAPS)).y / LOCAL_Y; /* of an invocation */
const int PITCH = AVDN_PITCH(KIND);
const int READS = PITCH * (ROWS - 1) + TAPS;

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

/* The rows of taps that share their reads. Floats leave registers for only one. */
const int SHARED = HALF != 0 ? TAPS : 1;

void main()
{
    const int COLUMN = READS - TAPS + SHARED;
    int z            = int(gl_WorkGroupID.z);
    ivec2 point      = invocation() * ivec2(1, ROWS);
    ivec2 first      = point * PITCH - TAPS / 3;
    real8 sums[ROWS];

    /* The deepest tensors of a small picture fill little of a workgroup. */
    if (!inside(point, size / PITCH))
        return;

    UNROLLED(row, ROWS)
        sums[row] = unpack8(Tensor(args.biases).v[z]);

    LOOP(i, args.nb_planes * TAPS * TAPS / SHARED) {
        int tap        = i * SHARED;
        int matrices   = z * args.nb_planes * TAPS * TAPS + tap;
        Tensor weights = Tensor(advance(args.weights, matrices * AVDN_CHANNELS * 16));
        real8 column[COLUMN];

        UNROLLED(y, COLUMN)
            column[y] = load(tap / (TAPS * TAPS), first + ivec2(tap / TAPS % TAPS, tap % TAPS + y));
        UNROLLED(y, SHARED) {
            UNROLLED(channel, AVDN_CHANNELS) {
                real8 factors = unpack8(weights.v[y * AVDN_CHANNELS + channel]);
                UNROLLED(row, ROWS)
                    sums[row] = mad8(factors, AT(column[row * PITCH + y], channel), sums[row]);
            }
        }
    }

    UNROLLED(row, ROWS)
        sums[row] += addend(place_of(z, point + ivec2(0, row)));
    UNROLLED(row, ROWS)
        store(place_of(z, point + ivec2(0, row)), sums[row]);
}

#endif /* VULKAN */
