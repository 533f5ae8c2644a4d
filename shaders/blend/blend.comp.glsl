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

/* Adds a share of one settled residual to another. Workgroup z is the plane. */

#include "../layout.h"

AVDN_STRUCT(AvdnBlendArgs) {
    AvdnAddress from;
    AvdnAddress statistics; ///< with its drift, which is taken off
    AvdnAddress to;         ///< added to
    int32_t     planes;     ///< mask of those that it has
    float       share;
};

#define BLEND_WORKGROUP 64, 4

#ifdef VULKAN

#define ARGS      AvdnBlendArgs
#define WORKGROUP BLEND_WORKGROUP

#include "../common.glsl"
#include "../settle/settled.glsl"

void main()
{
    int plane    = int(gl_WorkGroupID.z);
    ivec2 p      = invocation();
    Residuals to = Residuals(args.to);
    int at       = sample_index(plane, p);

    if (inside(p, plane_size(plane))) {
        float own = settled_residual(args.from, args.planes, plane, p,
                                     drift(args.statistics, plane));
        to.v[at]  = float16_t(float(to.v[at]) + args.share * own);
    }
}

#endif /* VULKAN */
