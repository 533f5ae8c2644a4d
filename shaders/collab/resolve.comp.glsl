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

#define RESOLVE_WORKGROUP 32, 8
#define RESOLVE_AREA      32, 32 ///< samples

#ifdef VULKAN

#pragma parameter PACKED /* whether a weight shares a word with its sum */

#define ARGS      AvdnResolveArgs
#define WORKGROUP RESOLVE_WORKGROUP

#include "../common.glsl"

const int SIDE = LOCAL_X;
const int ROWS = SIDE / LOCAL_Y;
const int HALO = AVDN_PATCH - 1;
STATIC_ASSERT(the_area_fits, ivec2(RESOLVE_AREA) == ivec2(SIDE));

shared float corners[SIDE + HALO][SIDE + HALO];
shared float spread[SIDE + HALO][SIDE];
shared uint  was_filtered;

/* One that has overflowed is too much for every pixel of its patch. */
float corner_weight(uint word)
{
    if (PACKED == 0)
        return float(word);
    return (word & AVDN_WEIGHT_OVERFLOW) != 0 ? 1e30 : float(word & AVDN_WEIGHT_MASK);
}

void main()
{
    const int LOADS = ((SIDE + HALO) * (SIDE + HALO) + LOCAL_X * LOCAL_Y - 1) / (LOCAL_X * LOCAL_Y);

    int plane    = args.plane + int(gl_WorkGroupID.z);
    int id       = int(gl_LocalInvocationIndex);
    ivec2 size   = plane_size(plane);
    ivec2 origin = workgroup() * SIDE;
    ivec2 local  = ivec2(gl_LocalInvocationID.xy) * ivec2(1, ROWS);
    int first    = sample_index(plane, origin + local);
    float taper[AVDN_PATCH], sums[ROWS];
    uint weights[LOADS];

    /* All loads come first, so that their waits overlap. */
    UNROLLED(n, LOADS) {
        int i      = id + n * LOCAL_X * LOCAL_Y;
        ivec2 p    = origin + ivec2(i % (SIDE + HALO), i / (SIDE + HALO)) - HALO;
        int at     = sample_index(plane, clamp(p, ivec2(0), size - 1));
        weights[n] = Words(args.sums).v[PACKED != 0 ? at : SAMPLES + at];
        weights[n] = inside(p, size) ? weights[n] : 0u;
    }
    UNROLLED(row, ROWS)
        sums[row] = float(int(Words(advance(args.sums, first * 4)).v[row * STRIDE]) >>
                          AVDN_WEIGHT_BITS(PACKED));
    UNROLLED(i, AVDN_PATCH)
        taper[i] = Bases(args.bases).v.taper[i];

    if (id == 0)
        was_filtered = 0;
    barrier();

    uint bits = 0;
    UNROLLED(n, LOADS) {
        int i = id + n * LOCAL_X * LOCAL_Y;
        if (i < (SIDE + HALO) * (SIDE + HALO))
            corners[i / (SIDE + HALO)][i % (SIDE + HALO)] = corner_weight(weights[n]);
        bits |= weights[n];
    }
    if (bits != 0)
        atomicOr(was_filtered, 1u);
    barrier();

    if (was_filtered == 0) {
        UNROLLED(row, ROWS)
            Residuals(advance(args.residual, first * 2)).v[row * STRIDE] = float16_t(0.0);
        return;
    }

    for (int y = id / SIDE; y < SIDE + HALO; y += LOCAL_Y) {
        float sum = 0.0;
        UNROLLED(i, AVDN_PATCH)
            sum += taper[i] * corners[y][local.x + HALO - i];
        spread[y][local.x] = sum;
    }
    barrier();

    /* Under this weight a sum cannot have wrapped; the 8 covers its rounding.
     * Only motion that piles patches up can pass it, and then the input stays. */
    float safe_weight = AVDN_MAX_SUM(PACKED) / (AVDN_MAX_RESIDUAL * args.sum_scale + 8);

    UNROLLED(row, ROWS) {
        ivec2 at     = local + ivec2(0, row);
        float weight = 0.0;

        UNROLLED(i, AVDN_PATCH)
            weight += taper[i] * spread[at.y + HALO - i][at.x];
        if (inside(origin + at, size)) {
            bool known     = weight > 0.0 && weight < safe_weight;
            float residual = known ? sums[row] / (weight * args.sum_scale) : 0.0;

            Residuals(advance(args.residual, first * 2)).v[row * STRIDE] = float16_t(residual);
        }
    }
}

#endif /* VULKAN */
