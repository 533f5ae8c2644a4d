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

#include "flicker.h"

#include "shaders/flicker/flicker_apply.comp.glsl"
#include "shaders/flicker/flicker_measure.comp.glsl"
#include "shaders/flicker/flicker_smooth.comp.glsl"

/* Fewer pictures cannot show that brightness goes to and fro. */
#define MIN_PICTURES 5

static int init(AvdnFlicker *flicker, const AvdnShared *shared)
{
    static const AvdnKernelInfo measure = {
        .shader    = "flicker_measure", AVDN_ARGS(AvdnFlickerMeasureArgs),
        .workgroup = { FLICKER_MEASURE_WORKGROUP }, .area = { 1, 1 },
    };
    static const AvdnKernelInfo smooth = {
        .shader    = "flicker_smooth", AVDN_ARGS(AvdnFlickerSmoothArgs),
        .workgroup = { FLICKER_SMOOTH_WORKGROUP },
    };
    static const AvdnKernelInfo apply = {
        .shader    = "flicker_apply", AVDN_ARGS(AvdnFlickerApplyArgs),
        .workgroup = { FLICKER_APPLY_WORKGROUP },
    };
    int err;

    RET(ff_avdn_buffer_alloc(shared->gpu, &flicker->lights, sizeof(AvdnLights)));
    RET(ff_avdn_stage_kernel(shared, &flicker->measure, &measure, NULL));
    RET(ff_avdn_stage_kernel(shared, &flicker->smooth, &smooth, NULL));
    RET(ff_avdn_stage_kernel(shared, &flicker->apply, &apply, NULL));

fail:
    return err;
}

void ff_avdn_flicker_uninit(AvdnFlicker *flicker)
{
    av_buffer_unref(&flicker->lights);
}

int ff_avdn_flicker(AvdnFlicker *flicker, AvdnShared *shared, AvdnPicture *picture)
{
    const AvdnPlan *plan = shared->plan;
    const AvdnKept *kept = &picture->kept;
    AvdnGpu *gpu         = shared->gpu;
    int err;

    if (!picture->settings.flicker || !(plan->planes & 1) || kept->count < MIN_PICTURES)
        return 0;
    if (!flicker->lights)
        RET(init(flicker, shared));
    RET(ff_avdn_picture_need(&shared->pictures, picture, AVDN_REPAIR));

    ff_avdn_dispatch(gpu, flicker->measure, &(AvdnFlickerMeasureArgs) {
        .slots  = ff_avdn_kept_use(shared, kept),
        .tracks = ff_avdn_reads(gpu, picture->buffers[AVDN_TRACKS]),
        .mask   = ff_avdn_reads(gpu, picture->buffers[AVDN_MASK]),
        .lights = ff_avdn_writes(gpu, flicker->lights),
        .centre = kept->centre,
    }, AVDN_NODE_COLUMNS, AVDN_NODE_ROWS, kept->count);

    ff_avdn_dispatch(gpu, flicker->smooth, &(AvdnFlickerSmoothArgs) {
        .lights = ff_avdn_writes(gpu, flicker->lights),
        .centre = kept->centre,
        .count  = kept->count,
        .share  = picture->settings.flicker,
    }, 1, 1, 1);

    ff_avdn_dispatch(gpu, flicker->apply, &(AvdnFlickerApplyArgs) {
        .slots    = ff_avdn_kept_use(shared, kept),
        .lights   = ff_avdn_reads(gpu, flicker->lights),
        .mask     = ff_avdn_reads(gpu, picture->buffers[AVDN_MASK]),
        .repair   = ff_avdn_writes(gpu, picture->buffers[AVDN_REPAIR]),
        .centre   = kept->centre,
        .count    = kept->count,
        .repaired = picture->repaired & 1,
    }, plan->width[0], plan->height[0], 1);
    picture->repaired |= 1;

fail:
    return err;
}
