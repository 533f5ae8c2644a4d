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
 * Settles the residual after the last sweep: zeroes it where the picture must
 * stay as it is, and sums up the rest for the output to take its mean off.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnSettleArgs) {
    AvdnAddress mask;
    AvdnAddress residual;   ///< changed in place
    AvdnAddress statistics; ///< has the noise; its drift and its count of changes are added to
    int32_t     plane;      ///< of workgroup z = 0
};

#define SETTLE_WORKGROUP 32, 8
#define SETTLE_AREA      32, 32 ///< samples

#ifdef VULKAN

#define ARGS      AvdnSettleArgs
#define WORKGROUP SETTLE_WORKGROUP

#include "../common.glsl"
#include "../graphics/mask.glsl"

const int SIDE = LOCAL_X;
const int ROWS = SIDE / LOCAL_Y;
STATIC_ASSERT(the_area_fits, ivec2(SETTLE_AREA) == ivec2(SIDE) && LOCAL_X * LOCAL_Y == 16 * 16);
STATIC_ASSERT(the_largest_drift_fits,
              AVDN_MAX_SIZE * AVDN_MAX_SIZE / AVDN_DRIFT_UNIT <= 0x7FFFFFFF / AVDN_MAX_RESIDUAL);

/* Noise over this sigma, where it is clipped, leaves specks that pass for ink. */
const float MAX_INK_SIGMA = 22.0;

shared vec2 drifts[16 * 16];

/* Adds a sum of residuals, and their count, to those of the plane. */
void add_drift(int plane, vec2 drift)
{
    Statistics to = Statistics(args.statistics);
    int id        = int(gl_LocalInvocationIndex);

    drifts[id] = drift;
    UNROLLED(level, 2) {
        int count = level == 0 ? 16 : 1;
        barrier();
        if (id < count) {
            drift = vec2(0.0);
            UNROLLED(i, 16)
                drift += drifts[id + i * count];
            drifts[id] = drift;
        }
    }

    if (id == 0) {
        atomicAdd(to.v.drift[plane], int(roundEven(drift.x / AVDN_DRIFT_UNIT)));
        atomicAdd(to.v.changed[plane], int(drift.y));
    }
}

bool is_all_kept(int plane)
{
    Statistics from = Statistics(args.statistics);
    bool graphics   = from.v.noise[plane].graphics != 0;
    float own       = from.v.noise[plane].variance;
    float sum       = 0.0;

    UNROLLED(i, PLANES)
        sum += from.v.noise[i].variance;

    /* Lettering can be too dense for a mask, and polish would not leave it alone. */
    return (from.v.noise[0].graphics != 0 ? own : sum) == 0.0 || graphics;
}

/* Every load is made, so that their waits overlap. */
bool is_kept(int plane, ivec2 p)
{
    bool graphics  = in_graphics(args.mask, plane, p);
    bool ink       = in_ink(args.mask, plane, p);
    bool whole     = is_all_kept(plane);
    float variance = Statistics(args.statistics).v.noise[0].variance;

    ink = ink && variance <= MAX_INK_SIGMA * MAX_INK_SIGMA;
    return whole || graphics || ink;
}

void main()
{
    int plane     = args.plane + int(gl_WorkGroupID.z);
    ivec2 origin  = workgroup() * SIDE;
    ivec2 local   = ivec2(gl_LocalInvocationID.xy) * ivec2(1, ROWS);
    Residuals own = Residuals(advance(args.residual, sample_index(plane, origin + local) * 2));
    vec2 drift    = vec2(0.0);
    float residuals[ROWS];
    bool kept[ROWS];

    UNROLLED(row, ROWS) {
        residuals[row] = float(own.v[row * STRIDE]);
        kept[row]      = is_kept(plane, min(origin + local + ivec2(0, row), plane_size(plane) - 1));
    }

    UNROLLED(row, ROWS) {
        ivec2 at      = origin + local + ivec2(0, row);
        float settled = kept[row] ? 0.0 : residuals[row];

        if (inside(at, plane_size(plane))) {
            drift += vec2(settled, settled != 0.0);
            if (settled != residuals[row])
                own.v[row * STRIDE] = float16_t(settled);
        }
    }
    add_drift(plane, drift);
}

#endif /* VULKAN */
