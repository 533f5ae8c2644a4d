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

#define SETTLE_WORKGROUP 16, 16
#define SETTLE_AREA      64, 64 ///< samples

#ifdef VULKAN

#pragma parameter MEASURED /* whether the noise is known; else the residual is only summed up */

#define ARGS      AvdnSettleArgs
#define WORKGROUP SETTLE_WORKGROUP

#include "../common.glsl"
#include "../fours.glsl"
#include "../steer/noise_map.glsl"
#include "graphics.glsl"

const int SIDE = 4; /* of the square of samples that an invocation has, which lies in one point */
STATIC_ASSERT(the_area_fits, ivec2(SETTLE_AREA) == SIDE * ivec2(LOCAL_X, LOCAL_Y));
STATIC_ASSERT(two_levels_sum_it_up, LOCAL_X * LOCAL_Y == 16 * 16);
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

/* Those to the left and to the right of four samples. Beyond its edges, a plane repeats them. */
mat2x4 beside_row(int plane, ivec2 first, vec4 row)
{
    vec4 left  = vec4(clamped_sample(args.pixels, plane, first - ivec2(1, 0)), row.xyz);
    vec4 right = vec4(row.yzw, clamped_sample(args.pixels, plane, first + ivec2(SIDE, 0)));

    return mat2x4(left, mix(right, row, equal(ivec4(plane_size(plane).x - first.x),
                                              ivec4(1, 2, 3, 4))));
}

/* A bit for each sample of a square that is kept. Few need more than the first loads. */
uint find_kept(int plane, ivec2 origin, uint counted)
{
    uint suspects = 0, kept = 0;
    vec4 rows[SIDE + 2];

    UNROLLED(y, SIDE + 2) {
        int row = clamp(origin.y + y - 1, 0, plane_size(plane).y - 1);

        rows[y] = load_codes(args.pixels, sample_index(plane, ivec2(origin.x, row)));
    }
    UNROLLED(y, SIDE) {
        mat2x4 sides = beside_row(plane, origin + ivec2(0, y), rows[y + 1]);

        UNROLLED(x, SIDE) {
            vec4 beside = vec4(sides[0][x], sides[1][x], rows[y][x], rows[y + 2][x]);

            suspects |= uint(may_be_graphics(rows[y + 1][x], beside)) << SIDE * y + x;
        }
    }

    for (suspects &= counted; suspects != 0; suspects &= suspects - 1) {
        int i = findLSB(suspects);

        kept |= uint(is_graphics(plane, origin + ivec2(i % SIDE, i / SIDE))) << i;
    }
    return kept;
}

bvec4 bits_of_row(uint bits, int y)
{
    return bvec4(uvec4(bits >> SIDE * y) & uvec4(1, 2, 4, 8));
}

vec3 settle_square(int plane, ivec2 origin)
{
    ivec2 size   = min(plane_size(plane) - origin, SIDE);
    uint counted = ((1u << size.x) - 1) * 0x1111u & (1u << SIDE * size.y) - 1;
    int at       = sample_index(plane, origin);
    vec3 sum     = vec3(0.0);
    vec4 rows[SIDE];

    if (MEASURED != 0 && noise_sigma(args.map, plane, origin) == 0.0) {
        UNROLLED(y, SIDE)
            store_residuals(args.residual, at + y * STRIDE, vec4(0.0));
        return sum;
    }
    UNROLLED(y, SIDE)
        rows[y] = load_residuals(args.residual, at + y * STRIDE);

    uint kept = MEASURED != 0 ? find_kept(plane, origin, counted) : 0;

    UNROLLED(y, SIDE) {
        vec4 row = mix(vec4(0.0), rows[y], bits_of_row(counted & ~kept, y));

        sum += vec3(dot(row, vec4(1.0)), dot(abs(sign(row)), vec4(1.0)), dot(row, row));
        if (any(bits_of_row(kept, y)))
            store_residuals(args.residual, at + y * STRIDE, row);
    }
    return sum;
}

void main()
{
    int plane    = args.plane + int(gl_WorkGroupID.z);
    ivec2 origin = invocation() * SIDE;

    add_totals(plane, inside(origin, plane_size(plane)) ? settle_square(plane, origin) : vec3(0.0));
}

#endif /* VULKAN */
