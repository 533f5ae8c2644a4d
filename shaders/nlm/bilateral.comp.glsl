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

/* A bilateral filter of luma, as a residual to make a guide from. */

#include "../layout.h"

AVDN_STRUCT(AvdnBilateralArgs) {
    AvdnAddress pixels;
    AvdnAddress residual; ///< written
};

#define BILATERAL_WORKGROUP 32, 4

#ifdef VULKAN

#define ARGS      AvdnBilateralArgs
#define WORKGROUP BILATERAL_WORKGROUP

#include "../common.glsl"

const float SPATIAL_SIGMA = 3.0;
const float RANGE_SIGMA   = 0.02 * 255.0;
const int   REACH         = 6; /* two sigmas */

void main()
{
    ivec2 p = invocation();
    if (!inside(p, plane_size(0)))
        return;

    float own = clamped_sample(args.pixels, 0, p);
    vec2 sum  = vec2(0.0);
    LOOP(y, 2 * REACH + 1) {
        UNROLLED(x, 2 * REACH + 1) {
            vec2 away  = vec2(x, y) - REACH;
            float jump = clamped_sample(args.pixels, 0, p + ivec2(away)) - own;
            sum += vec2(jump, 1.0) *
                   exp(dot(away, away) * (-0.5 / (SPATIAL_SIGMA * SPATIAL_SIGMA)) +
                       jump * jump * (-0.5 / (RANGE_SIGMA * RANGE_SIGMA)));
        }
    }
    Residuals(args.residual).v[sample_index(0, p)] = float16_t(sum.x / sum.y);
}

#endif /* VULKAN */
