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
    AvdnAddress pixels;
    AvdnAddress map;        ///< of the noise
    AvdnAddress residual;   ///< changed in place
    AvdnAddress statistics; ///< has the noise; its totals are added to
    int32_t     plane;      ///< of workgroup z = 0
};

#define SETTLE_WORKGROUP 32, 8
#define SETTLE_AREA      32, 32 ///< samples

#ifdef VULKAN

#pragma parameter MEASURED /* whether the noise is known; else the residual is only summed up */

#define ARGS      AvdnSettleArgs
#define WORKGROUP SETTLE_WORKGROUP

#include "../common.glsl"
#include "../steer/noise_map.glsl"
#include "graphics.glsl"

const int SIDE = LOCAL_X;
const int ROWS = SIDE / LOCAL_Y;
STATIC_ASSERT(the_area_fits, ivec2(SETTLE_AREA) == ivec2(SIDE) && LOCAL_X * LOCAL_Y == 16 * 16);
STATIC_ASSERT(a_column_lies_in_one_point, ROWS <= AVDN_PATCH / 2);
STATIC_ASSERT(the_largest_drift_fits,
              AVDN_MAX_SIZE * AVDN_MAX_SIZE / AVDN_DRIFT_UNIT <= 0x7FFFFFFF / AVDN_MAX_RESIDUAL);

/* Noise over this sigma, where it is clipped, leaves specks that pass for ink. */
const float MAX_INK_SIGMA = 22.0;

shared vec3 sums[16 * 16];

/* Adds a sum of residuals, their count and their energy to those of the plane. */
void add_totals(int plane, vec3 sum)
{
    Statistics to = Statistics(args.statistics);
    int id        = int(gl_LocalInvocationIndex);

    sums[id] = sum;
    UNROLLED(level, 2) {
        int count = level == 0 ? 16 : 1;
        barrier();
        if (id < count) {
            sum = vec3(0.0);
            UNROLLED(i, 16)
                sum += sums[id + i * count];
            sums[id] = sum;
        }
    }

    if (id == 0 && sum.y > 0.0) {
        uint energy = uint(roundEven(sum.z));

        if (MEASURED != 0)
            atomicAdd(to.v.totals[plane].drift, int(roundEven(sum.x / AVDN_DRIFT_UNIT)));
        atomicAdd(to.v.totals[plane].changed, int(sum.y));
        if (atomicAdd(to.v.totals[plane].energy[0], energy) > ~energy)
            atomicAdd(to.v.totals[plane].energy[1], 1);
    }
}

bool is_graphics(int plane, ivec2 p)
{
    float variance = Statistics(args.statistics).v.noise[0].variance;

    return in_bar(args.pixels, plane, p) || variance <= MAX_INK_SIGMA * MAX_INK_SIGMA &&
                                            in_ink(args.pixels, p << plane_shift(plane));
}

/* A bit for each sample of a column that is kept. Few need more than the first loads. */
uint find_kept(int plane, ivec2 origin)
{
    uint suspects = 0, kept = 0;
    float column[ROWS + 2];

    UNROLLED(row, ROWS + 2)
        column[row] = clamped_sample(args.pixels, plane, origin + ivec2(0, row - 1));
    UNROLLED(row, ROWS) {
        vec4 beside = vec4(clamped_sample(args.pixels, plane, origin + ivec2(-1, row)),
                           clamped_sample(args.pixels, plane, origin + ivec2(1, row)),
                           column[row], column[row + 2]);

        suspects |= uint(may_be_graphics(column[row + 1], beside)) << row;
    }
    if (noise_sigma(args.map, plane, origin) == 0.0)
        return ~0u;

    for (; suspects != 0; suspects &= suspects - 1)
        kept |= uint(is_graphics(plane, origin + ivec2(0, findLSB(suspects)))) << findLSB(suspects);
    return kept;
}

void main()
{
    int plane     = args.plane + int(gl_WorkGroupID.z);
    ivec2 origin  = workgroup() * SIDE + ivec2(gl_LocalInvocationID.xy) * ivec2(1, ROWS);
    Residuals own = Residuals(advance(args.residual, sample_index(plane, origin) * 2));
    vec3 sum      = vec3(0.0);
    float residuals[ROWS];

    UNROLLED(row, ROWS)
        residuals[row] = float(own.v[row * STRIDE]);

    uint kept = MEASURED != 0 && inside(origin, plane_size(plane)) ? find_kept(plane, origin) : 0;

    UNROLLED(row, ROWS) {
        float settled = (kept >> row & 1) != 0 ? 0.0 : residuals[row];

        if (inside(origin + ivec2(0, row), plane_size(plane))) {
            sum += vec3(settled, settled != 0.0, settled * settled);
            if (settled != residuals[row])
                own.v[row * STRIDE] = float16_t(settled);
        }
    }
    add_totals(plane, sum);
}

#endif /* VULKAN */
