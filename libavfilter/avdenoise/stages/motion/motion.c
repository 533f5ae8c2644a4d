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

#define TOP (AVDN_LEVELS - 1)

static const AvdnPassInfo guide_info = {
    "guide", AVDN_ARGS(AvdnGuideArgs), .group = { 32, 2 }, .area = { 256, 16 },
};

static const AvdnPassInfo coarse_info = {
    "search_coarse", AVDN_ARGS(AvdnSearchArgs), .group = { 64, 1 }, .area = { 1, 1 },
};

static const AvdnPassInfo search_info = {
    "search", AVDN_ARGS(AvdnSearchArgs), .group = { 128, 1 }, .area = { 8, 4 }, .cost = 6,
};

static const AvdnPassInfo track_info = {
    "track", AVDN_ARGS(AvdnTrackArgs), .group = { 128, 1 }, .area = { 8, 4 }, .cost = 3 * AVDN_MAX_RADIUS,
};

static const AvdnPassInfo scene_info = {
    "scene", AVDN_ARGS(AvdnSceneArgs), .group = { 256, 1 },
};

int ff_avdn_motion_init(AvdnMotion *motion, AvdnGpu *gpu, const AvdnPlan *plan)
{
    int err;

    *motion = (AvdnMotion) { gpu, plan };

    for (int level = 1; level < AVDN_LEVELS; level++) {
        motion->levels[level] = ff_avdn_buffer_alloc(gpu, 2 * ff_avdn_field_size(plan, level));
        if (!motion->levels[level])
            return AVERROR(ENOMEM);
    }
    motion->tracks = ff_avdn_buffer_alloc(gpu, (2 * plan->radius + 1) * ff_avdn_field_size(plan, 0));
    if (!motion->tracks)
        return AVERROR(ENOMEM);

    /* The top level ignores brightness, so that a fade or a flash is no cut. */
    RET(ff_avdn_pass_create(gpu, &motion->guide, plan, &guide_info, " "));
    RET(ff_avdn_pass_create(gpu, &motion->search[TOP], plan, &coarse_info, "ZERO_MEAN=1 TILE=5"));
    RET(ff_avdn_pass_create(gpu, &motion->search[0], plan, &search_info, "ZERO_MEAN=0 TILE=%d SEEDS=0",
                            plan->thorough ? 5 : 3));
    RET(ff_avdn_pass_create(gpu, &motion->scene, plan, &scene_info, " "));

    /* On the way down, a tile of 5 gains nothing; at the bottom, seeds do not. */
    motion->search[1] = motion->search[0];
    if (plan->thorough)
        RET(ff_avdn_pass_create(gpu, &motion->search[1], plan, &search_info, "ZERO_MEAN=0 TILE=3 SEEDS=1"));
    motion->search[2] = motion->search[1];

    if (plan->radius && plan->algo != AVDN_ALGO_NLM && plan->motion != AVDN_MOTION_DIRECT)
        RET(ff_avdn_pass_create(gpu, &motion->track, plan, &track_info, "ZERO_MEAN=0 TILE=5 MOVING=%d SEARCH=%d",
                                plan->motion == AVDN_MOTION_CHAINED, plan->thorough));

fail:
    return err;
}

void ff_avdn_motion_uninit(AvdnMotion *motion)
{
    for (int level = 0; level < AVDN_LEVELS; level++)
        av_buffer_unref(&motion->levels[level]);
    av_buffer_unref(&motion->tracks);
}

/* One field from the first picture to the second, or also the one back. */
static void search(AvdnMotion *motion, const AvdnPicture *from, const AvdnPicture *to,
                   AvdnAddress vectors, int nb_fields)
{
    const AvdnPlan *plan = motion->plan;
    AvdnSearchArgs args  = { .guides = { ff_avdn_at(from, AVDN_GUIDE), ff_avdn_at(to, AVDN_GUIDE) } };

    for (int level = TOP; level >= 0; level--) {
        args.parents = args.vectors;
        args.vectors = level ? ff_avdn_address(motion->levels[level]) : vectors;
        args.level   = level;
        ff_avdn_pass_run(motion->gpu, motion->search[level], &args, AVDN_BLOCKS(plan->width[0], level),
                         AVDN_BLOCKS(plan->height[0], level), nb_fields);
    }
}

void ff_avdn_motion_pair(AvdnMotion *motion, AvdnPicture *picture, AvdnAddress residual,
                         const AvdnPicture *previous)
{
    const AvdnGuideArgs args = {
        .pixels   = ff_avdn_at(picture, AVDN_PIXELS),
        .residual = residual,
        .guide    = ff_avdn_at(picture, AVDN_GUIDE),
    };

    ff_avdn_pass_run(motion->gpu, motion->guide, &args, AVDN_GUIDE_SIZE(motion->plan->width[0]),
                     AVDN_GUIDE_SIZE(motion->plan->height[0]), 1);
    if (previous)
        search(motion, picture, previous, ff_avdn_at(picture, AVDN_PAIR), 2);
}

void ff_avdn_motion_summarise(AvdnMotion *motion, AvdnPicture *picture, AvdnAddress changed, int first)
{
    const AvdnSceneArgs args = {
        .pixels     = ff_avdn_at(picture, AVDN_PIXELS),
        .pair       = ff_avdn_at(picture, AVDN_PAIR),
        .coarse     = ff_avdn_address(motion->levels[AVDN_SCENE_LEVEL]),
        .changed    = changed,
        .statistics = ff_avdn_at(picture, AVDN_STATISTICS),
        .report     = ff_avdn_at(picture, AVDN_REPORT),
        .first      = first,
    };

    ff_avdn_pass_run(motion->gpu, motion->scene, &args, 1, 1, 1);
}

void ff_avdn_motion_track(AvdnMotion *motion, AvdnContext *context)
{
    const AvdnPlan *plan = motion->plan;

    context->tracks = ff_avdn_address(motion->tracks);

    if (motion->track) {
        const AvdnTrackArgs args = { context->table, context->tracks, context->centre };
        ff_avdn_pass_run(motion->gpu, motion->track, &args, AVDN_BLOCKS(plan->width[0], 0),
                         AVDN_BLOCKS(plan->height[0], 0), 2);
    } else if (plan->motion == AVDN_MOTION_DIRECT) {
        for (int slot = 0; slot < context->nb_real; slot++)
            if (slot != context->centre)
                search(motion, context->slots[context->centre], context->slots[slot],
                       context->tracks + slot * ff_avdn_field_size(plan, 0), 1);
    }
}
