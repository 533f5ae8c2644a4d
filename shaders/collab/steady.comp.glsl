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
 * Steadies the tracks that groups follow. Noise shakes the vector of a soft block, so each axis
 * becomes a mean with those of the eight blocks that touch it, weighted against their doubts.
 * Workgroup z is the slot, with the centre left out.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnSteadyArgs) {
    AvdnAddress tracks;
    AvdnAddress steadied; ///< written
    int32_t     centre;
};

#define STEADY_WORKGROUP 16, 8

#ifdef VULKAN

#define ARGS      AvdnSteadyArgs
#define WORKGROUP STEADY_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"

/* In the units of a doubt: how far the true motion of blocks that touch differs. */
const float SPREAD = 3.0;

/* A vector that is further off than this and so many doubts belongs to something else. */
const float APART  = 36.0;
const float DOUBTS = 8.0;

void main()
{
    int slot    = other_slot(int(gl_WorkGroupID.z), args.centre);
    ivec2 block = invocation();
    uvec2 own   = load_vector(args.tracks, 0, slot, block);
    vec2 reach  = 1.0 / (APART + DOUBTS * vector_doubts(own));
    vec2 total  = 1.0 / vector_doubts(own), sum = vec2(0.0);

    UNROLLED(n, 8) {
        int i       = n + n / 4;
        uvec2 other = load_vector(args.tracks, 0, slot, block + 2 * (ivec2(i % 3, i / 3) - 1));
        vec2 away   = vector_offset(other) - vector_offset(own);
        vec2 weight = exp(-dot(away * away, reach)) / (vector_doubts(other) + SPREAD);

        sum   += weight * away;
        total += weight;
    }

    own.x = pack_point(vector_offset(own) + ivec2(roundEven(sum / total)));
    if (inside(block, block_count(0)))
        Vectors(args.steadied).v[block_index(0, slot, block)] = own;
}

#endif /* VULKAN */
