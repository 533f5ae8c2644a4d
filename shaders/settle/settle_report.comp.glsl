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

/* Tells the host how much was removed from a picture that is settled. Invocation x is the plane. */

#include "../layout.h"

AVDN_STRUCT(AvdnSettleReportArgs) {
    AvdnAddress statistics;
    AvdnAddress report; ///< written
};

#define SETTLE_REPORT_WORKGROUP 3, 1

#ifdef VULKAN

#define ARGS      AvdnSettleReportArgs
#define WORKGROUP SETTLE_REPORT_WORKGROUP

#include "../common.glsl"
#include "settled.glsl"

void main()
{
    int plane         = int(gl_LocalInvocationID.x);
    AvdnTotals totals = Statistics(args.statistics).v.totals[plane];
    float energy      = float(totals.energy[1]) * exp2(32.0) + float(totals.energy[0]);
    float mean        = drift(args.statistics, plane);

    Statistics(args.report).v.removed[plane] =
        max(energy / max(totals.changed, 1) - mean * mean, 0.0);
}

#endif /* VULKAN */
