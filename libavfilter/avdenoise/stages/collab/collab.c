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

#include <stdio.h>

#include "collab.h"

#define FILTER_GROUPS 16 ///< in a workgroup

static const AvdnPassInfo resolve_info = {
    "resolve", AVDN_ARGS(AvdnResolveArgs), .group = { 32, 8 }, .area = { 32, 32 },
};

/* Reference patches along a side, the last flush with the edge. */
static int grid_count(int size, int step, int offset)
{
    return size == AVDN_PATCH ? 1 : (size - AVDN_PATCH + offset + step - 1) / step + 1;
}

static int alloc_members(AvdnCollab *collab, int chroma)
{
    const AvdnPlan *plan = collab->plan;
    const int step       = FFMIN(plan->step[0], plan->step[plan->nb_rounds - 1]);

    if (!ff_avdn_plane_count(plan, chroma))
        return 0;

    collab->members[chroma] = ff_avdn_buffer_alloc(collab->gpu, sizeof(AvdnMember[AVDN_MEMBERS]) *
                                                   grid_count(plan->width[chroma], step, step - 1) *
                                                   grid_count(plan->height[chroma], step, step - 1));
    return collab->members[chroma] ? 0 : AVERROR(ENOMEM);
}

int ff_avdn_collab_init(AvdnCollab *collab, AvdnGpu *gpu, const AvdnPlan *plan, AvdnAddress bases)
{
    const int spatial_tiles  = (2 * plan->search + 5) / 5;
    const int temporal_tiles = (2 * plan->refine + 5) / 5;
    const int mismatch       = (int)(plan->mismatch * 1000 + 0.5f); /* printf's point follows the locale */
    const AvdnPassInfo group_info = {
        "group", AVDN_ARGS(AvdnGroupArgs), .group = { 32, 2 },
        .cost = 3 * (spatial_tiles * spatial_tiles + 2 * plan->radius * temporal_tiles * temporal_tiles),
    };
    const int track_columns       = plan->radius > 4 ? 16 : 32; /* 256 invocations at most */
    const AvdnPassInfo track_info = {
        "group_track", "group", AVDN_ARGS(AvdnGroupArgs),
        .group = { track_columns, 2 * plan->radius }, .area = { track_columns, 1 },
    };
    char macros[128];
    int err;

    *collab = (AvdnCollab) { gpu, plan, bases };

    RET(alloc_members(collab, 0));
    RET(alloc_members(collab, 1));
    snprintf(macros, sizeof(macros), "GROUPING=%d SEARCH=%d REFINE=%d MISMATCH=(%d/1000.0)",
             plan->grouping, plan->search, plan->refine, mismatch);
    RET(ff_avdn_pass_create(gpu, &collab->group, plan, &group_info, "%s", macros));
    if (plan->grouping == AVDN_GROUPING_TRACK && !plan->refine && 2 * plan->radius >= AVDN_MEMBERS)
        RET(ff_avdn_pass_create(gpu, &collab->group_track, plan, &track_info, "%s", macros));
    RET(ff_avdn_pass_create(gpu, &collab->resolve, plan, &resolve_info, " "));

    for (int round = 0; round < plan->nb_rounds; round++) {
        const AvdnPassInfo info = {
            "collab", round ? "collab_pilot" : NULL, AVDN_ARGS(AvdnCollabArgs),
            .group = { FILTER_GROUPS * AVDN_PATCH, 1 }, .area = { FILTER_GROUPS, 1 }, .cost = round ? 24 : 8,
        };
        RET(ff_avdn_pass_create(gpu, &collab->filter[round], plan, &info,
                                "GROUPING=%d SHRINK=%d PILOT=%d MISMATCH=(%d/1000.0)",
                                plan->grouping, round ? AVDN_SHRINK_FITTED : plan->shrink, round,
                                round ? 0 : mismatch));
    }

fail:
    return err;
}

void ff_avdn_collab_uninit(AvdnCollab *collab)
{
    av_buffer_unref(&collab->members[0]);
    av_buffer_unref(&collab->members[1]);
}

void ff_avdn_collab_filter(AvdnCollab *collab, const AvdnContext *context, int round)
{
    const AvdnPlan *plan      = collab->plan;
    const AvdnPicture *centre = context->slots[context->centre];
    const int step            = plan->step[round];
    const int full            = collab->group_track && context->nb_real >= AVDN_MEMBERS;
    AvdnPass *grouping        = full ? collab->group_track : collab->group;
    AvdnCollabArgs filters[2];
    int rows[2], depths[2];
    int count = 0;

    /* Each frame has its grid elsewhere, so that where nothing moves, the
     * passes that write to a pixel still see it in different patches. */
    const uint32_t hash = centre->summary.hash >> 16 * round;
    const int offset[2] = { (int)(hash & 0xFF) % step, (int)(hash >> 8 & 0xFF) % step };

    for (int chroma = 0; chroma < 2; chroma++) {
        const AvdnGroupArgs group = {
            .window      = context->table,
            .tracks      = context->tracks,
            .statistics  = ff_avdn_at(centre, AVDN_STATISTICS),
            .members     = ff_avdn_address(collab->members[chroma]),
            .centre      = context->centre,
            .plane       = chroma,
            .step        = step,
            .offset      = { offset[0], offset[1] },
            .count       = { grid_count(plan->width[chroma], step, offset[0]),
                             grid_count(plan->height[chroma], step, offset[1]) },
            .guide_noise = context->guide_noise,
        };

        if (!ff_avdn_plane_count(plan, chroma) || centre->settings.strength[chroma] <= 0)
            continue;
        if (count)
            ff_avdn_gpu_alongside(collab->gpu);
        ff_avdn_pass_run(collab->gpu, grouping, &group, group.count[0], group.count[1], 1);

        rows[count]      = group.count[1];
        depths[count]    = ff_avdn_plane_count(plan, chroma);
        filters[count++] = (AvdnCollabArgs) {
            .window     = context->table,
            .statistics = group.statistics,
            .members    = group.members,
            .bases      = collab->bases,
            .plane      = ff_avdn_first_plane(plan, chroma),
            .columns    = group.count[0],
            .strength   = centre->settings.strength[chroma],
        };
    }

    for (int i = 0; i < count; i++) {
        if (i)
            ff_avdn_gpu_alongside(collab->gpu);
        ff_avdn_pass_run(collab->gpu, collab->filter[round], &filters[i], filters[i].columns, rows[i], depths[i]);
    }
}

void ff_avdn_collab_resolve(AvdnCollab *collab, AvdnPicture *picture, enum AvdnBufferKind residual)
{
    const AvdnPlan *plan = collab->plan;

    for (int chroma = 0; chroma < 2; chroma++) {
        const AvdnResolveArgs args = {
            .pixels     = ff_avdn_at(picture, AVDN_PIXELS),
            .sums       = ff_avdn_at(picture, AVDN_SUMS),
            .bases      = collab->bases,
            .residual   = ff_avdn_at(picture, residual),
            .statistics = residual == AVDN_RESIDUAL ? ff_avdn_at(picture, AVDN_STATISTICS) : 0,
            .plane      = ff_avdn_first_plane(plan, chroma),
        };

        if (!ff_avdn_plane_count(plan, chroma))
            continue;
        if (chroma && ff_avdn_plane_count(plan, 0))
            ff_avdn_gpu_alongside(collab->gpu);
        ff_avdn_pass_run(collab->gpu, collab->resolve, &args, plan->width[chroma], plan->height[chroma],
                         ff_avdn_plane_count(plan, chroma));
    }
}
