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
#include "shaders/dirt/dirt_verify.comp.glsl"

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    static const AvdnKernelInfo find = {
        .shader = "dirt_find", AVDN_ARGS(AvdnDirtFindArgs), .workgroup = { DIRT_FIND_WORKGROUP },
    };
    static const AvdnKernelInfo verify = {
        .shader = "dirt_verify", AVDN_ARGS(AvdnDirtVerifyArgs),
        .workgroup = { DIRT_VERIFY_WORKGROUP },
    };
    static const AvdnKernelInfo fill = {
        .shader = "dirt_fill", AVDN_ARGS(AvdnDirtFillArgs), .workgroup = { DIRT_FILL_WORKGROUP },
    };
    AvdnDirt *dirt     = state;
    const size_t cells = shared->plan->offset[1] / (AVDN_CELL * AVDN_CELL);
    int err;

    dirt->shared = shared;
    RET(ff_avdn_buffer_alloc(shared->gpu, &dirt->outliers, cells * sizeof(AvdnOutliers)));
    RET(ff_avdn_buffer_alloc(shared->gpu, &dirt->specks, cells * sizeof(AvdnSpeck)));
    RET(ff_avdn_stage_kernel(shared, &dirt->find, &find, NULL));
    RET(ff_avdn_stage_kernel(shared, &dirt->verify, &verify, NULL));
    RET(ff_avdn_stage_kernel(shared, &dirt->fill, &fill, NULL));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnDirt *dirt = state;

    av_buffer_unref(&dirt->outliers);
    av_buffer_unref(&dirt->specks);
}

/* Declares that the next dispatch reads them. At the end of a scene they all lie on one side. */
static AvdnNeighbours use_neighbours(const AvdnShared *shared, const AvdnSlots *slots)
{
    const int before = FFMIN(slots->centre, 2);
    const int after  = FFMIN(slots->nb_real - 1 - slots->centre, 2);
    AvdnNeighbours w = {
        .slots  = ff_avdn_reads(shared->gpu, shared->table),
        .tracks = ff_avdn_reads(shared->gpu, ff_avdn_centre(slots)->buffers[AVDN_TRACKS]),
        .centre = slots->centre,
    };

    for (int slot = slots->centre - before; slot <= slots->centre + after; slot++)
        ff_avdn_reads(shared->gpu, slots->pictures[slot]->buffers[AVDN_PIXELS]);

    if (before && after) {
        memcpy(w.times, (const int32_t[]) { -1, 1, -before, after }, sizeof(w.times));
    } else if (before + after == 2) {
        for (int i = 0; i < AVDN_NEIGHBOURS; i++)
            w.times[i] = (after ? 1 : -1) * (1 + i % 2);
    }
    return w;
}

static int filter(void *state, const AvdnSlots *slots)
{
    const AvdnDirt *dirt     = state;
    const AvdnShared *shared = dirt->shared;
    const AvdnPlan *plan     = shared->plan;
    AvdnPicture *picture     = ff_avdn_centre(slots);
    AvdnGpu *gpu             = shared->gpu;
    const int width          = plan->width[0], height = plan->height[0];

    ff_avdn_dispatch(gpu, dirt->find, &(AvdnDirtFindArgs) {
        .neighbours = use_neighbours(shared, slots),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .map        = ff_avdn_reads(gpu, picture->buffers[AVDN_NOISE]),
        .outliers   = ff_avdn_writes(gpu, dirt->outliers),
        .dirt       = picture->settings.dirt,
    }, width, height, 1);

    ff_avdn_dispatch(gpu, dirt->verify, &(AvdnDirtVerifyArgs) {
        .neighbours = use_neighbours(shared, slots),
        .outliers   = ff_avdn_reads(gpu, dirt->outliers),
        .specks     = ff_avdn_writes(gpu, dirt->specks),
        .dirt       = picture->settings.dirt,
    }, width, height, 1);

    ff_avdn_dispatch(gpu, dirt->fill, &(AvdnDirtFillArgs) {
        .neighbours = use_neighbours(shared, slots),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .map        = ff_avdn_reads(gpu, picture->buffers[AVDN_NOISE]),
        .residual   = ff_avdn_reads(gpu, picture->buffers[AVDN_RESIDUAL]),
        .outliers   = ff_avdn_reads(gpu, dirt->outliers),
        .specks     = ff_avdn_reads(gpu, dirt->specks),
        .repair     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPAIR]),
        .filtered   = ff_avdn_filtered_planes(plan, &picture->settings),
        .dirt       = picture->settings.dirt,
    }, width, height, 1);
    picture->repaired = plan->planes;
    return 0;
}

const AvdnMethod ff_avdn_dirt = {
    .state_size = sizeof(AvdnDirt),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
