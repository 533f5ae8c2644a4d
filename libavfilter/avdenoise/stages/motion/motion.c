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

#include "motion.h"

#include "shaders/motion/guide.comp.glsl"
#include "shaders/motion/scene.comp.glsl"
#include "shaders/motion/search.comp.glsl"
#include "shaders/motion/search_coarse.comp.glsl"
#include "shaders/motion/track.comp.glsl"

#define TOP (AVDN_LEVELS - 1)

/* Those above have so few blocks that to leave some out would save nothing. */
#define SPARSE_LEVELS 2

/* The share of the noise variance that is left in a guide, roughly. */
#define PREFILTERED_NOISE 0.25f
#define PILOT_NOISE       0.1f

/* The hash takes a sample for each invocation, and memory hands out 64 bytes at a time. */
#define HASHED_BYTES ((size_t)AVDN_MAX_INVOCATIONS * 64)

static const AvdnKernelInfo guide_info = {
    .shader    = "guide", AVDN_ARGS(AvdnGuideArgs),
    .workgroup = { GUIDE_WORKGROUP }, .area = { GUIDE_AREA },
    .any_size  = 1,
};

static const AvdnKernelInfo coarse_info = {
    .shader    = "search_coarse", AVDN_ARGS(AvdnCoarseArgs),
    .workgroup = { COARSE_WORKGROUP }, .area = { COARSE_AREA },
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo search_info = {
    .shader    = "search", AVDN_ARGS(AvdnSearchArgs),
    .workgroup = { SEARCH_WORKGROUP }, .area = { SEARCH_AREA }, .cost = 6,
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo track_info = {
    .shader    = "track", AVDN_ARGS(AvdnTrackArgs),
    .workgroup = { TRACK_WORKGROUP }, .area = { TRACK_AREA }, .cost = 3 * AVDN_MAX_RADIUS,
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo scene_info = {
    .shader = "scene", AVDN_ARGS(AvdnSceneArgs), .workgroup = { SCENE_WORKGROUP },
    .any_size  = 1,
};

static int span_of(const AvdnPlan *plan, int level)
{
    return level < SPARSE_LEVELS ? plan->span : 1;
}

static void dispatch_blocks(const AvdnMotion *motion, AvdnKernel *kernel, const void *args,
                            int level, int depth)
{
    const AvdnPlan *plan = motion->shared->plan;
    const int span       = span_of(plan, level);

    ff_avdn_dispatch(motion->shared->gpu, kernel, args,
                     (AVDN_BLOCKS(plan->width[0], level) + span - 1) / span,
                     (AVDN_BLOCKS(plan->height[0], level) + span - 1) / span, depth);
}

int ff_avdn_motion_init(AvdnMotion *motion, const AvdnShared *shared)
{
    const AvdnPlan *plan = shared->plan;
    int err;

    *motion = (AvdnMotion) { .shared = shared };

    for (int level = 1; level < AVDN_LEVELS; level++)
        RET(ff_avdn_buffer_alloc(shared->gpu, &motion->levels[level],
                                 2 * ff_avdn_map_size(plan, level)));
    RET(ff_avdn_buffer_alloc(shared->gpu, &motion->lights, 2 * sizeof(float[2]) *
                             ff_avdn_map_size(plan, TOP) / sizeof(AvdnVector)));

    RET(ff_avdn_stage_kernel(shared, &motion->guide, &guide_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &motion->scene, &scene_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &motion->search[TOP], &coarse_info, NULL));

    /* On the way down, a wider tile gains nothing. */
    for (int level = 0; level < TOP; level++)
        RET(ff_avdn_stage_kernel(shared, &motion->search[level], &search_info, AVDN_PARAMETERS(
            { "TILE", level ? 3 : 4        },
            { "SPAN", span_of(plan, level) })));

    if (plan->radius && plan->measures_noise && plan->motion != AVDN_MOTION_DIRECT)
        RET(ff_avdn_stage_kernel(shared, &motion->track, &track_info, AVDN_PARAMETERS(
            { "MOVING", plan->motion == AVDN_MOTION_CHAINED },
            { "SPAN",   span_of(plan, 0)                    })));

fail:
    return err;
}

void ff_avdn_motion_uninit(AvdnMotion *motion)
{
    for (int level = 0; level < AVDN_LEVELS; level++)
        av_buffer_unref(&motion->levels[level]);
    av_buffer_unref(&motion->lights);
}

/* Writes the map from one picture to another at an offset, and with 2 maps also the one back. */
static void search(AvdnMotion *motion, const AvdnPicture *from, const AvdnPicture *to,
                   const AVBufferRef *maps, size_t offset, int nb_maps)
{
    AvdnGpu *gpu = motion->shared->gpu;

    for (int level = TOP; level >= 0; level--) {
        const AvdnSearchArgs args = {
            .guides  = { ff_avdn_reads_guide(motion->shared, from, level),
                         ff_avdn_reads_guide(motion->shared, to, level) },
            .parents = level < TOP ? ff_avdn_reads(gpu, motion->levels[level + 1]) : 0,
            .lights  = level < TOP ? ff_avdn_reads(gpu, motion->lights) :
                                     ff_avdn_writes(gpu, motion->lights),
            .vectors = level ? ff_avdn_writes(gpu, motion->levels[level]) :
                               ff_avdn_writes(gpu, maps) + offset,
            .level   = level,
            .is_pair = nb_maps == 2,
        };
        const AvdnCoarseArgs coarse = {
            .guides  = { args.guides[0], args.guides[1] },
            .vectors = args.vectors, .lights = args.lights,
        };

        dispatch_blocks(motion, motion->search[level], level < TOP ? (const void *)&args : &coarse,
                        level, nb_maps);
    }
}

void ff_avdn_motion_pair(AvdnMotion *motion, AvdnPicture *picture, enum AvdnBufferKind residual,
                         const AvdnPicture *previous)
{
    const AvdnPlan *plan     = motion->shared->plan;
    AvdnGpu *gpu             = motion->shared->gpu;
    const AvdnGuideArgs args = {
        .pixels   = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
        .residual = ff_avdn_reads(gpu, ff_avdn_buffer(picture, residual)),
        .guide    = ff_avdn_writes(gpu, picture->buffers[AVDN_GUIDE]),
    };

    ff_avdn_dispatch(gpu, motion->guide, &args, AVDN_GUIDE_SIZE(plan->width[0]),
                     AVDN_GUIDE_SIZE(plan->height[0]), 1);
    if (previous)
        search(motion, picture, previous, picture->buffers[AVDN_PAIR], 0, 2);
}

void ff_avdn_motion_summarise(AvdnMotion *motion, AvdnPicture *picture, const AVBufferRef *changed)
{
    AvdnGpu *gpu             = motion->shared->gpu;
    const AvdnSceneArgs args = {
        .pixels     = ff_avdn_reads_some(gpu, picture->buffers[AVDN_PIXELS], HASHED_BYTES),
        .pair       = ff_avdn_reads(gpu, picture->buffers[AVDN_PAIR]),
        .coarse     = ff_avdn_reads(gpu, motion->levels[AVDN_SCENE_LEVEL]),
        .changed    = ff_avdn_writes(gpu, changed),
        .statistics = ff_avdn_writes(gpu, picture->buffers[AVDN_STATISTICS]),
        .report     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPORT]),
        .first      = picture->first,
    };

    ff_avdn_dispatch(gpu, motion->scene, &args, 1, 1, 1);
}

void ff_avdn_motion_track(AvdnMotion *motion, const AvdnSlots *slots, int reach,
                          const AVBufferRef *tracks)
{
    const AvdnShared *shared = motion->shared;
    const AvdnPlan *plan     = shared->plan;
    const int first          = FFMAX(slots->centre - reach, 0);
    const int last           = FFMIN(slots->centre + reach, slots->nb_real - 1);

    if (motion->track) {
        const AvdnTrackArgs args = {
            .slots  = ff_avdn_slots_use(shared, slots, AVDN_PAIR, AVDN_WHOLE, 0),
            .tracks = ff_avdn_writes(shared->gpu, tracks),
            .centre = slots->centre,
            .first  = first,
            .last   = last,
        };

        for (int slot = first; slot <= last; slot++)
            ff_avdn_reads_guide(shared, slots->pictures[slot], 0);
        dispatch_blocks(motion, motion->track, &args, 0, 2);
    } else if (plan->motion == AVDN_MOTION_DIRECT) {
        for (int slot = first; slot <= last; slot++)
            if (slot != slots->centre)
                search(motion, ff_avdn_centre(slots), slots->pictures[slot], tracks,
                       slot * ff_avdn_map_size(plan, 0), 1);
    }
}

/* No earlier window still reads the guide or the pair of the centre. */
static int match(AvdnMotion *motion, const AvdnSlots *slots, enum AvdnBufferKind residual,
                 float guide_noise)
{
    ff_avdn_motion_pair(motion, ff_avdn_centre(slots), residual, ff_avdn_previous(slots));
    ff_avdn_centre(slots)->guide_noise = guide_noise;
    return 0;
}

int ff_avdn_motion_match_input(void *state, const AvdnSlots *slots)
{
    return match(state, slots, AVDN_NO_BUFFER, 1);
}

int ff_avdn_motion_match_prefiltered(void *state, const AvdnSlots *slots)
{
    return match(state, slots, AVDN_RESIDUAL, PREFILTERED_NOISE);
}

int ff_avdn_motion_match_pilot(void *state, const AvdnSlots *slots)
{
    return match(state, slots, AVDN_PILOT,
                 ff_avdn_centre(slots)->settings.strength[0] > 0 ? PILOT_NOISE : 1);
}

int ff_avdn_motion_find_cut(void *state, const AvdnSlots *slots)
{
    AvdnMotion *motion = state;

    ff_avdn_motion_summarise(motion, ff_avdn_centre(slots), motion->shared->changed);
    return 0;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    shared->motion = state;
    return ff_avdn_motion_init(state, shared);
}

static void uninit(void *state)
{
    ff_avdn_motion_uninit(state);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_motion_track(state, slots, AVDN_MAX_SLOTS, ff_avdn_centre(slots)->buffers[AVDN_TRACKS]);
    return 0;
}

const AvdnMethod ff_avdn_motion = {
    .state_size = sizeof(AvdnMotion),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
