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

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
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
    AvdnFlicker *flicker = state;
    int err;

    flicker->shared = shared;
    RET(ff_avdn_buffer_alloc(shared->gpu, &flicker->lights, sizeof(AvdnLights)));
    RET(ff_avdn_stage_kernel(shared, &flicker->measure, &measure, NULL));
    RET(ff_avdn_stage_kernel(shared, &flicker->smooth, &smooth, NULL));
    RET(ff_avdn_stage_kernel(shared, &flicker->apply, &apply, NULL));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnFlicker *flicker = state;

    av_buffer_unref(&flicker->lights);
}

static int filter(void *state, const AvdnSlots *slots)
{
    const AvdnFlicker *flicker = state;
    const AvdnShared *shared   = flicker->shared;
    const AvdnPlan *plan       = shared->plan;
    AvdnPicture *picture       = ff_avdn_centre(slots);
    AvdnGpu *gpu               = shared->gpu;

    if (slots->nb_real < MIN_PICTURES)
        return 0;

    ff_avdn_dispatch(gpu, flicker->measure, &(AvdnFlickerMeasureArgs) {
        .slots  = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, AVDN_WHOLE, 0),
        .tracks = ff_avdn_reads(gpu, picture->buffers[AVDN_TRACKS]),
        .lights = ff_avdn_writes(gpu, flicker->lights),
        .centre = slots->centre,
    }, AVDN_NODE_COLUMNS, AVDN_NODE_ROWS, slots->nb_real);

    ff_avdn_dispatch(gpu, flicker->smooth, &(AvdnFlickerSmoothArgs) {
        .lights = ff_avdn_writes(gpu, flicker->lights),
        .centre = slots->centre,
        .count  = slots->nb_real,
        .share  = picture->settings.flicker,
    }, 1, 1, 1);

    ff_avdn_dispatch(gpu, flicker->apply, &(AvdnFlickerApplyArgs) {
        .slots    = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, AVDN_WHOLE, 0),
        .lights   = ff_avdn_reads(gpu, flicker->lights),
        .map      = ff_avdn_reads(gpu, picture->buffers[AVDN_NOISE]),
        .repair   = ff_avdn_writes(gpu, picture->buffers[AVDN_REPAIR]),
        .centre   = slots->centre,
        .count    = slots->nb_real,
        .repaired = picture->repaired & 1,
    }, plan->width[0], plan->height[0], 1);
    picture->repaired |= 1;
    return 0;
}

const AvdnMethod ff_avdn_flicker = {
    .state_size = sizeof(AvdnFlicker),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
