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
 * The result with the least error is off by something that has nothing in common
 * with the input. So the covariance of the input and what was removed is the
 * variance of all the noise, with the part that stayed. Workgroup z is the plane.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnInferArgs) {
    AvdnAddress pixels;
    AvdnAddress residual;
    AvdnAddress report;    ///< gets the variance that is inferred
    float       trusts[3]; ///< factors on that; with 0, the plane may have no residual
};

#define INFER_WORKGROUP 16, 16

#ifdef VULKAN

#define ARGS      AvdnInferArgs
#define WORKGROUP INFER_WORKGROUP

#include "../common.glsl"

/* A plane is sampled at this many rows of this many patches. */
const int SIDE = 2 * LOCAL_X;

/* The result is only near the least error, so no more is inferred than this times what went. */
const float MAX_RATIO = 2.0;

shared vec4 sums[LOCAL_X * LOCAL_Y];
shared float counts[LOCAL_X * LOCAL_Y];

int plane = int(gl_WorkGroupID.z);

/* Of what was removed from a patch: covariance with the input, variance, mean, and its square. */
vec4 moments(ivec2 origin)
{
    vec4 sum = vec4(0.0);

    LOOP(i, AVDN_COEFFS) {
        ivec2 p       = min(origin + ivec2(i % AVDN_PATCH, i / AVDN_PATCH), plane_size(plane) - 1);
        float code    = clamped_sample(args.pixels, plane, p);
        float removed = -float(Residuals(args.residual).v[sample_index(plane, p)]);

        sum += vec4(removed * code, removed * removed, removed, code) / AVDN_COEFFS;
    }
    return vec4(sum.xy - sum.z * sum.wz, sum.z, sum.z * sum.z);
}

void main()
{
    int id      = int(gl_LocalInvocationIndex);
    ivec2 room  = max(plane_size(plane) - AVDN_PATCH, 0);
    vec4 sum    = vec4(0.0);
    float count = 0.0;

    for (int i = id; i < SIDE * SIDE && args.trusts[plane] > 0.0; i += sums.length()) {
        vec4 found = moments(ivec2(i % SIDE, i / SIDE) * room / (SIDE - 1));

        sum   += found;
        count += float(found.y > 0.0);
    }
    sums[id]   = sum;
    counts[id] = count;
    barrier();

    if (id == 0) {
        LOOP(i, sums.length() - 1) {
            sum   += sums[i + 1];
            count += counts[i + 1];
        }
        sum /= max(count, 1.0);

        /* The means of the patches count as they were removed, less their drift. */
        Statistics(args.report).v.inferred[plane] =
            args.trusts[plane] * (clamp(sum.x, 0.0, MAX_RATIO * max(sum.y, 0.0)) +
                                  sum.w - sum.z * sum.z);
    }
}

#endif /* VULKAN */
