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

#include "shaders/layout.h"

AVDN_STRUCT(AvdnLimitArgs) {
    AvdnAddress residual; ///< changed in place
};

#define LIMIT_WORKGROUP 32, 8

#ifdef VULKAN

#pragma parameter LIMIT /* in codes */

#define ARGS      AvdnLimitArgs
#define WORKGROUP LIMIT_WORKGROUP

#include "../common.glsl"

void main()
{
    Residuals residual = Residuals(args.residual);
    int at             = sample_index(0, invocation());

    if (inside(invocation(), plane_size(0)))
        residual.v[at] = float16_t(clamp(float(residual.v[at]), -LIMIT, LIMIT));
}

#endif /* VULKAN */
