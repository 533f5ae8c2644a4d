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

#include "shaders/temporal/temporal.comp.glsl"

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    static const AvdnKernelInfo info = {
        .shader    = "temporal", AVDN_ARGS(AvdnTemporalArgs),
        .workgroup = { TEMPORAL_WORKGROUP }, .area = { TEMPORAL_AREA },
        .any_size  = 1,
    };
    AvdnTemporal *temporal = state;

    temporal->shared = shared;
    return ff_avdn_stage_kernel(shared, &temporal->kernel, &info, NULL);
}

/* That of the first slot may lead out of the scene. */
static AvdnAddress reads_pair(AvdnGpu *gpu, const AvdnSlots *slots, int slot)
{
    if (!slot || slot == slots->nb_real)
        return 0;
    return ff_avdn_reads(gpu, slots->pictures[slot]->buffers[AVDN_PAIR]);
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
    const float excess         = AVDN_STRENGTH_EXCESS(strength);

    ff_avdn_dispatch(gpu, temporal->kernel, &(AvdnTemporalArgs) {
        .slots     = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, planes, 0),
        .model     = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .pairs     = { reads_pair(gpu, slots, slots->centre),
                       reads_pair(gpu, slots, slots->centre + 1) },
        .residual  = ff_avdn_uses(gpu, picture->buffers[AVDN_RESIDUAL], planes, planes),
        .plane     = ff_avdn_first_plane(plan, chroma),
        .centre    = slots->centre,
        .count     = slots->nb_real,
        .tolerance = FFMAX(picture->settings.temporal, 1),
        .caution   = excess * excess,
        .share     = share * FFMIN(picture->settings.temporal, 1),
    }, plan->width[chroma], plan->height[chroma], ff_avdn_plane_count(plan, chroma));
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
    .state_size = sizeof(AvdnTemporal), .init = init, .filter = filter,
};
