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

#include "settle.h"

#include "shaders/settle/settle.comp.glsl"
#include "shaders/settle/settle_report.comp.glsl"

int ff_avdn_settle_init(AvdnSettler *settler, const AvdnShared *shared)
{
    static const AvdnKernelInfo info = {
        .shader    = "settle", AVDN_ARGS(AvdnSettleArgs),
        .workgroup = { SETTLE_WORKGROUP }, .area = { SETTLE_AREA },
        .any_size  = 1,
    };
    static const AvdnKernelInfo report = {
        .shader    = "settle_report", .label = "settle", AVDN_ARGS(AvdnSettleReportArgs),
        .workgroup = { SETTLE_REPORT_WORKGROUP },
        .any_size  = 1,
    };
    int err;

    *settler = (AvdnSettler) { .shared = shared };
    RET(ff_avdn_stage_kernel(shared, &settler->report, &report, NULL));
    RET(ff_avdn_stage_kernel(shared, &settler->settle, &info,
                             AVDN_PARAMETERS({ "MEASURED", shared->plan->measures_noise })));

fail:
    return err;
}

void ff_avdn_settle(AvdnSettler *settler, AvdnPicture *picture)
{
    const AvdnPlan *plan = settler->shared->plan;
    AvdnGpu *gpu         = settler->shared->gpu;

    for (int chroma = 0; chroma < 2; chroma++) {
        const unsigned planes = ff_avdn_plane_mask(plan, chroma);

        if (!planes)
            continue;
        ff_avdn_dispatch(gpu, settler->settle, &(AvdnSettleArgs) {
            .pixels     = ff_avdn_uses(gpu, picture->buffers[AVDN_PIXELS], planes | 1, 0),
            .map        = ff_avdn_reads(gpu, picture->buffers[AVDN_NOISE]),
            .residual   = ff_avdn_uses(gpu, picture->buffers[AVDN_RESIDUAL], 0, planes),
            .statistics = ff_avdn_uses(gpu, picture->buffers[AVDN_STATISTICS], 0, planes),
            .plane      = ff_avdn_first_plane(plan, chroma),
        }, plan->width[chroma], plan->height[chroma], ff_avdn_plane_count(plan, chroma));
    }
    ff_avdn_dispatch(gpu, settler->report, &(AvdnSettleReportArgs) {
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .report     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPORT]),
    }, 1, 1, 1);
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_settle_init(state, shared);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_settle(state, ff_avdn_centre(slots));
    return 0;
}

const AvdnMethod ff_avdn_settle_method = {
    .state_size = sizeof(AvdnSettler),
    .init       = init,
    .filter     = filter,
};
