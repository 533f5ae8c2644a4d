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

#include "libavutil/refstruct.h"

#include "blend.h"

#include "shaders/blend/blend.comp.glsl"

int ff_avdn_blender_init(AvdnBlender *blender, AvdnShared *shared)
{
    static const AvdnKernelInfo info = {
        .shader   = "blend", AVDN_ARGS(AvdnBlendArgs), .workgroup = { BLEND_WORKGROUP },
        .any_size = 1,
    };

    *blender = (AvdnBlender) { .shared = shared };
    return ff_avdn_stage_kernel(shared, &blender->kernel, &info, NULL);
}

void ff_avdn_blender_uninit(AvdnBlender *blender)
{
    av_refstruct_unref(&blender->result);
}

static int need_cleared(AvdnBlender *blender, enum AvdnBufferKind kind)
{
    const int err = ff_avdn_picture_need(&blender->shared->pictures, blender->result, kind);

    if (err >= 0)
        ff_avdn_queue_clear(&blender->shared->gpu->queue, blender->result->buffers[kind]);
    return err;
}

int ff_avdn_blend_start(AvdnBlender *blender)
{
    int err;

    /* The host may be reading the report, so that is cleared only once. */
    if (!blender->result) {
        RET(ff_avdn_picture_alloc(&blender->shared->pictures, &blender->result));
        RET(need_cleared(blender, AVDN_STATISTICS));
        RET(need_cleared(blender, AVDN_REPORT));
    }
    blender->result->first    = 1;
    blender->result->repaired = 0;
    RET(need_cleared(blender, AVDN_RESIDUAL));

fail:
    return err;
}

static void add(const AvdnBlender *blender, const AvdnPicture *picture, enum AvdnBufferKind kind,
                int planes, float share)
{
    const AvdnPlan *plan = blender->shared->plan;
    AvdnGpu *gpu         = blender->shared->gpu;

    /* A repair has no drift. */
    const AvdnPicture *drifting = kind == AVDN_REPAIR ? blender->result : picture;

    ff_avdn_dispatch(gpu, blender->kernel, &(AvdnBlendArgs) {
        .from       = ff_avdn_reads(gpu, picture->buffers[kind]),
        .statistics = ff_avdn_reads(gpu, drifting->buffers[AVDN_STATISTICS]),
        .to         = ff_avdn_changes(gpu, blender->result->buffers[kind]),
        .planes     = planes,
        .share      = share,
    }, plan->width[0], plan->height[0], plan->format.nb_planes);
}

int ff_avdn_blend_add(AvdnBlender *blender, const AvdnPicture *picture, float share)
{
    const int planes = ff_avdn_filtered_planes(blender->shared->plan, &picture->settings);
    int err          = 0;

    if (planes)
        add(blender, picture, AVDN_RESIDUAL, planes, share);
    if (picture->repaired) {
        if (!blender->result->repaired)
            RET(need_cleared(blender, AVDN_REPAIR));
        blender->result->repaired |= picture->repaired;
        add(blender, picture, AVDN_REPAIR, picture->repaired, share);
    }

fail:
    return err;
}
