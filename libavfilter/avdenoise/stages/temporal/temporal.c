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

#include "temporal.h"

#include "shaders/temporal/temporal_mean.comp.glsl"
#include "shaders/temporal/temporal_shrink.comp.glsl"

/* One grid of patches would show its seams. Each column and row has few of these. */
static const int grids[][2] = { { 0, 0 }, { 4, 4 }, { 2, 6 }, { 6, 2 } };

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    static const AvdnKernelInfo mean = {
        .shader    = "temporal_mean", AVDN_ARGS(AvdnTemporalMeanArgs),
        .workgroup = { TEMPORAL_MEAN_WORKGROUP },
    };
    static const AvdnKernelInfo shrink = {
        .shader    = "temporal_shrink", AVDN_ARGS(AvdnTemporalShrinkArgs),
        .workgroup = { TEMPORAL_SHRINK_WORKGROUP },
    };
    AvdnTemporal *temporal = state;
    int err;

    temporal->shared = shared;
    RET(ff_avdn_buffer_alloc(shared->gpu, &temporal->means,
                             shared->plan->samples * sizeof(uint16_t[4])));
    RET(ff_avdn_stage_kernel(shared, &temporal->mean, &mean, NULL));
    RET(ff_avdn_stage_kernel(shared, &temporal->shrink, &shrink, NULL));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnTemporal *temporal = state;

    av_buffer_unref(&temporal->means);
}

static void average(const AvdnTemporal *temporal, const AvdnSlots *slots, int chroma)
{
    const AvdnShared *shared   = temporal->shared;
    const AvdnPlan *plan       = shared->plan;
    const AvdnPicture *picture = ff_avdn_centre(slots);
    AvdnGpu *gpu               = shared->gpu;
    const unsigned planes      = ff_avdn_plane_mask(plan, chroma);
    const float strength       = picture->settings.strength[chroma];
    const float share          = AVDN_STRENGTH_SHARE(strength);

    ff_avdn_dispatch(gpu, temporal->mean, &(AvdnTemporalMeanArgs) {
        .slots    = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, AVDN_WHOLE, 0),
        .residual = ff_avdn_uses(gpu, picture->buffers[AVDN_RESIDUAL], planes, 0),
        .means    = ff_avdn_uses(gpu, temporal->means, 0, planes),
        .plane    = ff_avdn_first_plane(plan, chroma),
        .centre   = slots->centre,
        .count    = slots->nb_real,
    }, plan->width[chroma], plan->height[chroma], ff_avdn_plane_count(plan, chroma));

    for (int i = 0; i < FF_ARRAY_ELEMS(grids); i++)
        ff_avdn_dispatch(gpu, temporal->shrink, &(AvdnTemporalShrinkArgs) {
            .pixels     = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
            .guide      = ff_avdn_reads(gpu, picture->buffers[AVDN_GUIDE]),
            .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
            .bases      = ff_avdn_reads(gpu, shared->bases),
            .means      = ff_avdn_uses(gpu, temporal->means, planes, 0),
            .residual   = ff_avdn_uses(gpu, picture->buffers[AVDN_RESIDUAL], 0, planes),
            .plane      = ff_avdn_first_plane(plan, chroma),
            .grid       = { grids[i][0], grids[i][1] },
            .count      = slots->nb_real,
            .tolerance  = picture->settings.temporal,
            .strength   = AVDN_STRENGTH_EXCESS(strength),
            .share      = share * FFMIN(picture->settings.temporal, 1) / FF_ARRAY_ELEMS(grids),
        }, plan->width[chroma] + grids[i][0], plan->height[chroma] + grids[i][1],
           ff_avdn_plane_count(plan, chroma));
}

static int filter(void *state, const AvdnSlots *slots)
{
    const AvdnTemporal *temporal = state;
    const AvdnPlan *plan         = temporal->shared->plan;
    const int planes             = ff_avdn_filtered_planes(plan, &ff_avdn_centre(slots)->settings);

    for (int chroma = 0; chroma < 2 && slots->nb_real > 1; chroma++)
        if (planes & ff_avdn_plane_mask(plan, chroma))
            average(temporal, slots, chroma);
    return 0;
}

const AvdnMethod ff_avdn_temporal = {
    .state_size = sizeof(AvdnTemporal),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
