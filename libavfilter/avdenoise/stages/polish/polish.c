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

#include "polish.h"

#include "shaders/polish/gather.comp.glsl"

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    static const AvdnKernelInfo gather = {
        .shader    = "gather", .label = "polish_gather", AVDN_ARGS(AvdnGatherArgs),
        .workgroup = { GATHER_WORKGROUP }, .area = { GATHER_AREA }, .cost = 16, .narrow = 1,
    };
    AvdnPolisher *polisher = state;
    AvdnEvidence *evidence = &polisher->evidence;
    size_t size;
    const uint8_t *weights = ff_avdn_unet_weights(sweep->large, &size);
    int err;

    *polisher = (AvdnPolisher) { .shared = shared, .sweep = sweep };

    RET(ff_avdn_buffer_alloc(shared->gpu, &evidence->tensor,
                             AVDN_EVIDENCE_PLANES * AVDN_POINT_BYTES *
                             ff_avdn_quads(shared->plan)));
    RET(ff_avdn_buffer_alloc(shared->gpu, &evidence->histograms,
                             sizeof(uint32_t[AVDN_GAUGES][AVDN_GAUGE_BINS])));
    ff_avdn_queue_clear(&shared->gpu->queue, evidence->histograms);

    RET(ff_avdn_unet_init(&polisher->unet, shared, weights, size));
    RET(ff_avdn_stage_kernel(shared, &polisher->gather, &gather, NULL));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnPolisher *polisher = state;

    ff_avdn_unet_uninit(&polisher->unet);
    av_buffer_unref(&polisher->evidence.tensor);
    av_buffer_unref(&polisher->evidence.histograms);
}

static void add_neighbour(AvdnGatherArgs *args, AvdnGpu *gpu, const AvdnSlots *slots, int slot)
{
    args->neighbours[args->count] = ff_avdn_reads(gpu, slots->pictures[slot]->buffers[AVDN_PIXELS]);
    args->slots[args->count / 4] |= slot << 8 * (args->count % 4);
    args->count++;
}

/* The first of the slots round the centre, if that many others lie with it in the window. */
static int first_around(const AvdnSlots *slots, int others)
{
    return av_clip(slots->centre - others / 2, 0, slots->nb_real - 1 - others);
}

static void choose_neighbours(AvdnGatherArgs *args, AvdnGpu *gpu, const AvdnSlots *slots)
{
    const int nb_all  = FFMIN(slots->nb_real - 1, AVDN_MAX_NEIGHBOURS);
    const int nb_near = FFMIN(nb_all, 2);
    const int all     = first_around(slots, nb_all);
    const int closest = first_around(slots, nb_near);

    for (int slot = closest; slot <= closest + nb_near; slot++)
        if (slot != slots->centre)
            add_neighbour(args, gpu, slots, slot);
    for (int slot = all; slot <= all + nb_all; slot++)
        if (slot < closest || slot > closest + nb_near)
            add_neighbour(args, gpu, slots, slot);

    /* Every address must be valid, whether it is used or not. */
    for (int i = args->count; i < AVDN_MAX_NEIGHBOURS; i++)
        args->neighbours[i] = args->pixels;
}

/*
 * The network has only learnt from U and V together, filtered as luma is. It would take noise
 * that the user has left in them for detail, and do harm to luma.
 */
static int shown_planes(const AvdnPolisher *polisher, const AvdnPicture *picture)
{
    const AvdnSettings *settings = &picture->settings;
    const int planes             = ff_avdn_filtered_planes(polisher->shared->plan, settings);
    const int is_pinned          = polisher->sweep->optional && settings->sigma[1] > 0;
    const int is_weak            = 2 * settings->strength[1] < FFMIN(settings->strength[0], 1);

    return (planes & 6) == 6 && !is_pinned && !is_weak ? planes : planes & 1;
}

static void gather(AvdnPolisher *polisher, const AvdnSlots *slots, const AvdnPicture *picture)
{
    const AvdnPlan *plan = polisher->shared->plan;
    AvdnGpu *gpu         = polisher->shared->gpu;
    AvdnGatherArgs args  = {
        .pixels     = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
        .residual   = ff_avdn_reads(gpu, picture->buffers[AVDN_RESIDUAL]),
        .tracks     = ff_avdn_reads(gpu, picture->buffers[AVDN_TRACKS]),
        .evidence   = ff_avdn_writes(gpu, polisher->evidence.tensor),
        .histograms = ff_avdn_writes(gpu, polisher->evidence.histograms),
        .planes     = shown_planes(polisher, picture),
    };

    choose_neighbours(&args, gpu, slots);
    polisher->evidence.nb_neighbours = args.count;
    polisher->evidence.is_second     = polisher->sweep->is_second;
    ff_avdn_dispatch(gpu, polisher->gather, &args, AVDN_QUADS(plan->width[0]),
                     AVDN_QUADS(plan->height[0]), 1);
}

static int filter(void *state, const AvdnSlots *slots)
{
    AvdnPolisher *polisher = state;
    AvdnPicture *picture   = slots->pictures[slots->centre];
    int planes             = shown_planes(polisher, picture);

    /* With no neighbour to give clues, the network gains little, and loses on smooth pictures. */
    if (polisher->sweep->optional && slots->nb_real == 1)
        return 0;
    if (polisher->sweep->optional && picture->settings.sigma[0] > 0)
        planes &= ~1;

    if (planes) {
        gather(polisher, slots, picture);
        ff_avdn_unet_run(&polisher->unet, &polisher->evidence, picture, planes);
    }
    return 0;
}

const AvdnMethod ff_avdn_polish = {
    .state_size = sizeof(AvdnPolisher),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
