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
 * Accumulators to a residual. A weight was added only at the corner of its
 * patch, so it is spread under the aggregation window here.
 */

#include "common.glsl"

const int SIDE = 32;
const int ROWS = SIDE / GROUP_Y;
const int HALO = AVDN_PATCH - 1;

/* Under this weight a sum cannot have wrapped. It takes some 500 patches of the
 * highest weight on one pixel to pass it; such a pixel keeps its input. */
const float SAFE_WEIGHT = 2147483647.0 / (AVDN_MAX_RESIDUAL * AVDN_SUM_SCALE + 8);

shared float corners[SIDE + HALO][SIDE + HALO];
shared float spread[SIDE + HALO][SIDE];
shared bool  row_varies[SIDE];
shared bool  column_varies[SIDE];

void main()
{
    int plane    = args.plane + int(gl_WorkGroupID.z);
    ivec2 size   = plane_size(plane);
    ivec2 origin = workgroup() * SIDE;
    ivec2 local  = ivec2(gl_LocalInvocationID.xy);
    float window[AVDN_PATCH];

    UNROLLED(i, AVDN_PATCH)
        window[i] = Bases(args.bases).v.window[i];

    UNROLLED(n, ((SIDE + HALO) * (SIDE + HALO) + GROUP_X * GROUP_Y - 1) / (GROUP_X * GROUP_Y)) {
        int i    = int(gl_LocalInvocationIndex) + n * GROUP_X * GROUP_Y;
        ivec2 at = ivec2(i % (SIDE + HALO), i / (SIDE + HALO));
        ivec2 p  = origin + at - HALO;
        if (at.y < SIDE + HALO)
            corners[at.y][at.x] = inside(p, size) ? float(Words(args.sums).v[SAMPLES + sample_index(plane, p)]) : 0.0;
    }
    if (local.y == 0)
        row_varies[local.x] = column_varies[local.x] = false;
    barrier();

    for (int y = local.y; y < SIDE + HALO; y += GROUP_Y) {
        float sum = 0.0;
        UNROLLED(i, AVDN_PATCH)
            sum += window[i] * corners[y][local.x + HALO - i];
        spread[y][local.x] = sum;
    }

    /* A whole row or column of equal samples is a bar, and has no noise. Tiles
     * at the far edges look inward, so that their runs are as long. */
    ivec2 inward = max(min(origin, size - SIDE), 0);
    UNROLLED(row, ROWS) {
        ivec2 at = local * ivec2(1, ROWS) + ivec2(0, row);
        if (clamped_sample(args.pixels, plane, ivec2(inward.x, origin.y) + at) !=
            clamped_sample(args.pixels, plane, ivec2(inward.x, origin.y + at.y)))
            row_varies[at.y] = true;
        if (clamped_sample(args.pixels, plane, ivec2(origin.x, inward.y) + at) !=
            clamped_sample(args.pixels, plane, ivec2(origin.x + at.x, inward.y)))
            column_varies[at.x] = true;
    }
    barrier();

    UNROLLED(row, ROWS) {
        ivec2 at     = local * ivec2(1, ROWS) + ivec2(0, row);
        int index    = sample_index(plane, origin + at);
        float weight = 0.0;

        UNROLLED(i, AVDN_PATCH)
            weight += window[i] * spread[at.y + HALO - i][at.x];
        if (inside(origin + at, size)) {
            bool known = weight > 0.0 && weight < SAFE_WEIGHT && row_varies[at.y] && column_varies[at.x];
            float sum  = float(int(Words(args.sums).v[index]));
            Residuals(args.residual).v[index] = float16_t(known ? sum / (weight * AVDN_SUM_SCALE) : 0.0);
        }
    }
}
