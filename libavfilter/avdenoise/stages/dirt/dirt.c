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

#include "dirt.h"

#include "shaders/dirt/dirt_fill.comp.glsl"
#include "shaders/dirt/dirt_find.comp.glsl"
#include "shaders/dirt/dirt_judge.comp.glsl"

static int init(AvdnDirt *dirt, const AvdnShared *shared)
{
    static const AvdnKernelInfo find = {
        .shader = "dirt_find", AVDN_ARGS(AvdnDirtFindArgs), .workgroup = { DIRT_FIND_WORKGROUP },
    };
    static const AvdnKernelInfo judge = {
        .shader = "dirt_judge", AVDN_ARGS(AvdnDirtJudgeArgs), .workgroup = { DIRT_JUDGE_WORKGROUP },
    };
    static const AvdnKernelInfo fill = {
        .shader = "dirt_fill", AVDN_ARGS(AvdnDirtFillArgs), .workgroup = { DIRT_FILL_WORKGROUP },
    };
    const size_t cells = ff_avdn_cell_count(shared->plan);
    int err;

    RET(ff_avdn_buffer_alloc(shared->gpu, &dirt->suspects, cells * sizeof(AvdnSuspects)));
    RET(ff_avdn_buffer_alloc(shared->gpu, &dirt->verdicts, cells * sizeof(AvdnSpeck)));
    RET(ff_avdn_stage_kernel(shared, &dirt->find, &find, NULL));
    RET(ff_avdn_stage_kernel(shared, &dirt->judge, &judge, NULL));
    RET(ff_avdn_stage_kernel(shared, &dirt->fill, &fill, NULL));

fail:
    return err;
}

void ff_avdn_dirt_uninit(AvdnDirt *dirt)
{
    av_buffer_unref(&dirt->suspects);
    av_buffer_unref(&dirt->verdicts);
}

/* Declares that the next dispatch reads them. At the end of a scene they all lie on one side. */
static AvdnWitnesses use_witnesses(const AvdnShared *shared, const AvdnPicture *picture)
{
    const AvdnKept *kept = &picture->kept;
    const int before     = FFMIN(kept->centre, 2);
    const int after      = FFMIN(kept->count - 1 - kept->centre, 2);
    AvdnWitnesses w      = {
        .slots  = ff_avdn_kept_use(shared, kept),
        .tracks = ff_avdn_reads(shared->gpu, picture->buffers[AVDN_TRACKS]),
        .centre = kept->centre,
    };

    if (before && after) {
        memcpy(w.times, (const int32_t[]) { -1, 1, -before, after }, sizeof(w.times));
    } else if (before + after == 2) {
        for (int i = 0; i < AVDN_WITNESSES; i++)
            w.times[i] = (after ? 1 : -1) * (1 + i % 2);
    }
    return w;
}

int ff_avdn_dirt(AvdnDirt *dirt, AvdnShared *shared, AvdnPicture *picture)
{
    const AvdnPlan *plan = shared->plan;
    AvdnGpu *gpu         = shared->gpu;
    const int width      = plan->width[0], height = plan->height[0];
    int err;

    if (!picture->settings.dirt || !plan->planes)
        return 0;
    if (!dirt->suspects)
        RET(init(dirt, shared));
    RET(ff_avdn_picture_need(&shared->pictures, picture, AVDN_REPAIR));

    ff_avdn_dispatch(gpu, dirt->find, &(AvdnDirtFindArgs) {
        .witnesses  = use_witnesses(shared, picture),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .suspects   = ff_avdn_writes(gpu, dirt->suspects),
        .dirt       = picture->settings.dirt,
    }, width, height, 1);

    ff_avdn_dispatch(gpu, dirt->judge, &(AvdnDirtJudgeArgs) {
        .witnesses = use_witnesses(shared, picture),
        .suspects  = ff_avdn_reads(gpu, dirt->suspects),
        .verdicts  = ff_avdn_writes(gpu, dirt->verdicts),
        .dirt      = picture->settings.dirt,
    }, width, height, 1);

    ff_avdn_dispatch(gpu, dirt->fill, &(AvdnDirtFillArgs) {
        .witnesses  = use_witnesses(shared, picture),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .mask       = ff_avdn_reads(gpu, picture->buffers[AVDN_MASK]),
        .residual   = ff_avdn_reads(gpu, picture->buffers[AVDN_RESIDUAL]),
        .suspects   = ff_avdn_reads(gpu, dirt->suspects),
        .verdicts   = ff_avdn_reads(gpu, dirt->verdicts),
        .repair     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPAIR]),
        .filtered   = ff_avdn_filtered_planes(plan, &picture->settings),
        .dirt       = picture->settings.dirt,
    }, width, height, 1);
    picture->repaired = plan->planes;

fail:
    return err;
}
