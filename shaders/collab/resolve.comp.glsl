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
 * Turns the sums of a picture into a residual. A weight was added only at the
 * corner of its patch, so it is spread under the taper here.
 */

#include "collab_layout.h"

AVDN_STRUCT(AvdnResolveArgs) {
    AvdnAddress sums;
    AvdnAddress bases;
    AvdnAddress residual;  ///< written
    int32_t     plane;     ///< of workgroup z = 0
    float       sum_scale; ///< units of a sum in one code, at a weight of 1
};

#define RESOLVE_WORKGROUP 8, 16
#define RESOLVE_AREA      32, 64 ///< samples

#ifdef VULKAN

#pragma parameter PACKED /* whether a weight shares a word with its sum */

#define ARGS      AvdnResolveArgs
#define WORKGROUP RESOLVE_WORKGROUP

#include "../common.glsl"
#include "../fours.glsl"

const int   SIDE = 4; /* of the square of samples that an invocation has */
const int   HALO = AVDN_PATCH - 1;
const ivec2 AREA = ivec2(RESOLVE_AREA);
STATIC_ASSERT(the_area_fits, AREA == SIDE * ivec2(LOCAL_X, LOCAL_Y));

shared vec4 spread[AREA.y + HALO][LOCAL_X];

int plane = args.plane + int(gl_WorkGroupID.z);
float taper[AVDN_PATCH];

uvec4 load_words(int first, ivec2 p)
{
    ivec2 at = clamp(p, ivec2(0), plane_size(plane) - 1);

    return Quads(args.sums).v[(first + sample_index(plane, at)) / SIDE];
}

/* Of four corners. One that has overflowed is too much for every pixel of its patch. */
vec4 load_weights(ivec2 p)
{
    uvec4 words = load_words(PACKED != 0 ? 0 : SAMPLES, p) & (min(p.x, p.y) < 0 ? 0u : ~0u);

    if (PACKED == 0)
        return vec4(words);
    return mix(vec4(words & AVDN_WEIGHT_MASK), vec4(1e30), bvec4(words & AVDN_WEIGHT_OVERFLOW));
}

/* What the corners of their own row give four samples. */
vec4 spread_along(ivec2 p)
{
    mat3x4 corners = mat3x4(load_weights(p - ivec2(2 * SIDE, 0)), load_weights(p - ivec2(SIDE, 0)),
                            load_weights(p));
    vec4 sums      = vec4(0.0);

    UNROLLED(i, SIDE * AVDN_PATCH) {
        int x = 2 * SIDE + i % SIDE - i / SIDE;

        sums[i % SIDE] += taper[i / SIDE] * corners[x / SIDE][x % SIDE];
    }
    return sums;
}

void main()
{
    const int ROUNDS = (AREA.y + HALO + LOCAL_Y - 1) / LOCAL_Y;

    ivec2 local  = ivec2(gl_LocalInvocationID.xy);
    ivec2 origin = invocation() * SIDE;
    vec4 rows[ROUNDS];
    ivec4 sums[SIDE];

    UNROLLED(i, AVDN_PATCH)
        taper[i] = Bases(args.bases).v.taper[i];

    /* All loads come first, so that their waits overlap. */
    UNROLLED(n, ROUNDS)
        rows[n] = spread_along(ivec2(origin.x, workgroup().y * AREA.y - HALO +
                                               min(n * LOCAL_Y + local.y, AREA.y + HALO - 1)));
    UNROLLED(row, SIDE)
        sums[row] = ivec4(load_words(0, origin + ivec2(0, row))) >> AVDN_WEIGHT_BITS(PACKED);
    UNROLLED(n, ROUNDS)
        if (n * LOCAL_Y + local.y < AREA.y + HALO)
            spread[n * LOCAL_Y + local.y][local.x] = rows[n];
    barrier();

    /* Under this weight a sum cannot have wrapped; the 8 covers its rounding.
     * Only motion that piles patches up can pass it, and then the input stays. */
    float safe_weight = AVDN_MAX_SUM(PACKED) / (AVDN_MAX_RESIDUAL * args.sum_scale + 8);

    UNROLLED(row, SIDE) {
        ivec2 p      = origin + ivec2(0, row);
        vec4 weights = vec4(0.0), residuals;

        UNROLLED(i, AVDN_PATCH)
            weights += taper[i] * spread[SIDE * local.y + row + HALO - i][local.x];
        UNROLLED(x, SIDE)
            residuals[x] = weights[x] > 0.0 && weights[x] < safe_weight ?
                           sums[row][x] / (weights[x] * args.sum_scale) : 0.0;
        if (inside(p, plane_size(plane)))
            store_residuals(args.residual, sample_index(plane, p), residuals);
    }
}

#endif /* VULKAN */
