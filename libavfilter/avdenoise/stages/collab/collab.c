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

#include <assert.h>

#include "../steer/steer.h"
#include "collab.h"

#include "shaders/collab/collab.comp.glsl"
#include "shaders/collab/group.comp.glsl"
#include "shaders/collab/group_track.comp.glsl"
#include "shaders/collab/resolve.comp.glsl"
#include "shaders/collab/steady.comp.glsl"

static_assert(!(GROUP_TRACK_COLUMNS(AVDN_MAX_RADIUS) % COLLAB_GROUPS), "for AVDN_LEFT_OUT");

/* The last patch of a row or a column is flush with the edge. */
static AvdnGrid make_grid(const AvdnPlan *plan, int chroma, int step, int offset_x, int offset_y)
{
    const int size[2] = { plan->width[chroma], plan->height[chroma] };
    AvdnGrid grid     = { .step = step, .offset = { offset_x, offset_y } };

    for (int i = 0; i < 2; i++)
        grid.count[i] = size[i] == AVDN_PATCH ? 1 :
                        (size[i] - AVDN_PATCH + grid.offset[i] + step - 1) / step + 1;
    return grid;
}

static int has_pilot(const AvdnCollab *collab)
{
    return collab->sweep->reads != AVDN_NO_BUFFER;
}

/*
 * The finest scale at which no sum can wrap, even if every group that can reach
 * a pixel puts all its members there. Where that would be under 1, there are so
 * many groups to choose from that they never agree on one pixel.
 */
static int choose_sum_scale(const AvdnPlan *plan, const AvdnSweep *sweep)
{
    const int per_slot = plan->grouping == AVDN_GROUPING_BEST ? AVDN_MEMBERS - 1 : 1;
    const double own   = (AVDN_PATCH + 2.0 * plan->search) / plan->least_step;
    const double other = (AVDN_PATCH + 2.0 * plan->refine) / plan->least_step;
    const double pile  = own * own * AVDN_MEMBERS + other * other * 2 * sweep->radius * per_slot;
    const double most  = pile * AVDN_MAX_WEIGHT(plan->packs_sums) * AVDN_MAX_RESIDUAL;

    return av_clip(AVDN_MAX_SUM(plan->packs_sums) / most, 1, AVDN_MAX_SUM_SCALE);
}

static int create_steadying(AvdnCollab *collab)
{
    static const AvdnKernelInfo steady = {
        .shader   = "steady", AVDN_ARGS(AvdnSteadyArgs), .workgroup = { STEADY_WORKGROUP },
        .any_size = 1,
    };
    const AvdnPlan *plan = collab->shared->plan;
    const int err        = ff_avdn_buffer_alloc(collab->shared->gpu, &collab->steadied,
                                                ff_avdn_tracks_size(plan));

    return err < 0 ? err : ff_avdn_stage_kernel(collab->shared, &collab->steady, &steady, NULL);
}

static int create_grouping(AvdnCollab *collab)
{
    const AvdnPlan *plan     = collab->shared->plan;
    const int spatial_tiles  = (2 * plan->search + 5) / 5;
    const int temporal_tiles = (2 * plan->refine + 5) / 5;
    const int mismatch       = lrintf(collab->sweep->mismatch * 1000);
    const AvdnKernelInfo group = {
        .shader   = "group", AVDN_ARGS(AvdnGroupArgs), .workgroup = { GROUP_WORKGROUP },
        .any_size = 1, .narrow = 1,
        .cost     = 3 * (spatial_tiles * spatial_tiles +
                         2 * plan->radius * temporal_tiles * temporal_tiles),
    };
    const AvdnKernelInfo group_track = {
        .shader    = "group_track", .label = "group", AVDN_ARGS(AvdnGroupArgs),
        .workgroup = { GROUP_TRACK_WORKGROUP(plan->radius) },
        .area      = { GROUP_TRACK_COLUMNS(plan->radius), 1 },
        .any_size  = 1,
    };
    int err;

    RET(ff_avdn_stage_kernel(collab->shared, &collab->group, &group, AVDN_PARAMETERS(
        { "GROUPING", plan->grouping },
        { "MISMATCH", mismatch       },
        { "SEARCH",   plan->search   },
        { "REFINE",   plan->refine   })));
    if (plan->grouping == AVDN_GROUPING_TRACK && !plan->refine && 2 * plan->radius >= AVDN_MEMBERS)
        RET(ff_avdn_stage_kernel(collab->shared, &collab->group_track, &group_track,
                                 AVDN_PARAMETERS(
            { "MISMATCH", mismatch       },
            { "QUICK",    plan->span > 1 })));

fail:
    return err;
}

static int create_filtering(AvdnCollab *collab)
{
    const AvdnKernelInfo resolve = {
        .shader    = "resolve", AVDN_ARGS(AvdnResolveArgs),
        .workgroup = { RESOLVE_WORKGROUP }, .area = { RESOLVE_AREA },
        .any_size  = 1,
    };
    const AvdnKernelInfo filter = {
        .shader    = "collab", AVDN_ARGS(AvdnCollabArgs),
        .workgroup = { COLLAB_WORKGROUP }, .area = { COLLAB_AREA },
        .label     = has_pilot(collab) ? "collab_pilot" : NULL,
        .cost      = has_pilot(collab) ? 16 : 8,
        .any_size  = 1, .narrow = 1,
    };
    const AvdnPlan *plan = collab->shared->plan;
    int err;

    RET(ff_avdn_stage_kernel(collab->shared, &collab->resolve, &resolve,
                             AVDN_PARAMETERS({ "PACKED", plan->packs_sums })));
    RET(ff_avdn_stage_kernel(collab->shared, &collab->filter, &filter, AVDN_PARAMETERS(
        { "GROUPING", plan->grouping              },
        { "SHRINK",   collab->sweep->shrink       },
        { "PILOT",    has_pilot(collab)           },
        { "MISMATCH", collab->sweep->mismatch > 0 },
        { "PACKED",   plan->packs_sums            })));

fail:
    return err;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    AvdnCollab *collab = state;
    int err;

    *collab = (AvdnCollab) {
        .shared = shared, .sweep = sweep, .sum_scale = choose_sum_scale(shared->plan, sweep),
    };

    for (int chroma = 0; chroma < 2; chroma++) {
        const int step         = ff_avdn_step(shared->plan, chroma, 0);
        const AvdnGrid largest = make_grid(shared->plan, chroma, step, step - 1, step - 1);

        if (ff_avdn_plane_count(shared->plan, chroma))
            RET(ff_avdn_buffer_alloc(shared->gpu, &collab->members[chroma],
                                     sizeof(AvdnMember[AVDN_MEMBERS]) *
                                     largest.count[0] * largest.count[1]));
    }
    if (shared->plan->radius && shared->plan->motion != AVDN_MOTION_OFF)
        RET(create_steadying(collab));
    RET(create_grouping(collab));
    RET(create_filtering(collab));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnCollab *collab = state;

    av_buffer_unref(&collab->steadied);
    av_buffer_unref(&collab->members[0]);
    av_buffer_unref(&collab->members[1]);
}

static void steady_tracks(AvdnCollab *collab, const AvdnSlots *slots)
{
    const AvdnPlan *plan = collab->shared->plan;
    AvdnGpu *gpu         = collab->shared->gpu;

    ff_avdn_dispatch(gpu, collab->steady, &(AvdnSteadyArgs) {
        .tracks   = ff_avdn_reads(gpu, ff_avdn_centre(slots)->buffers[AVDN_TRACKS]),
        .steadied = ff_avdn_writes(gpu, collab->steadied),
        .centre   = slots->centre,
    }, AVDN_BLOCKS(plan->width[0], 0), AVDN_BLOCKS(plan->height[0], 0), slots->nb_real - 1);
}

static void choose_groups(AvdnCollab *collab, const AvdnSlots *slots, int chroma, AvdnGrid grid)
{
    const AvdnPicture *centre = slots->pictures[slots->centre];
    const int filled          = collab->group_track && slots->nb_real >= AVDN_MEMBERS;
    const int skips           = filled && ff_avdn_may_be_clean(centre);
    const int weighs          = collab->shared->plan->grouping == AVDN_GROUPING_BEST ||
                                collab->sweep->mismatch > 0;
    const AVBufferRef *tracks = collab->steady ? collab->steadied : centre->buffers[AVDN_TRACKS];
    AvdnGpu *gpu              = collab->shared->gpu;
    const AvdnGroupArgs args  = {
        .slots       = ff_avdn_reads(gpu, collab->shared->table),
        .tracks      = ff_avdn_reads(gpu, tracks),
        .map         = weighs ? ff_avdn_reads(gpu, centre->buffers[AVDN_NOISE]) : 0,
        .orders      = skips ? ff_avdn_reads(gpu, ff_avdn_orders(collab->shared->steering)) : 0,
        .members     = ff_avdn_writes(gpu, collab->members[chroma]),
        .centre      = slots->centre,
        .plane       = chroma,
        .step        = grid.step,
        .offset      = { grid.offset[0], grid.offset[1] },
        .count       = { grid.count[0], grid.count[1] },
        .guide_noise = centre->guide_noise,
    };

    for (int slot = 0; slot < slots->nb_real && !(filled && collab->shared->plan->span > 1); slot++)
        ff_avdn_reads_guide(collab->shared, slots->pictures[slot],
                            chroma ? collab->shared->plan->format.chroma_shift[1] : 0);
    ff_avdn_dispatch(gpu, filled ? collab->group_track : collab->group, &args,
                     grid.count[0], grid.count[1], 1);
}

static void filter_groups(AvdnCollab *collab, const AvdnSlots *slots, int chroma, AvdnGrid grid)
{
    const AvdnShared *shared  = collab->shared;
    const AvdnPicture *centre = slots->pictures[slots->centre];
    const unsigned planes     = ff_avdn_plane_mask(shared->plan, chroma);
    const float *sigma        = centre->settings.sigma;
    const int shaped          = collab->sweep->shrink == AVDN_SHRINK_FITTED &&
                                !(sigma[chroma] > 0 && centre->settings.rho > 0);
    const AvdnCollabArgs args = {
        .slots      = ff_avdn_slots_use(shared, slots, AVDN_SUMS, planes, planes),
        .statistics = ff_avdn_uses(shared->gpu, centre->buffers[AVDN_STATISTICS],
                                   shaped ? 0 : AVDN_WHOLE, 0),
        .members    = ff_avdn_reads(shared->gpu, collab->members[chroma]),
        .bases      = ff_avdn_reads(shared->gpu, shared->bases),
        .orders     = ff_avdn_reads(shared->gpu, ff_avdn_orders(shared->steering)),
        .around     = ff_avdn_reads(shared->gpu, ff_avdn_levels_around(shared->steering)),
        .bands      = ff_avdn_reads(shared->gpu, shared->steering->bands),
        .plane      = ff_avdn_first_plane(shared->plan, chroma),
        .columns    = grid.count[0],
        .strength   = centre->settings.strength[chroma],
        .sum_scale  = collab->sum_scale,
        .pinned     = { sigma[chroma], sigma[chroma ? 2 : 0] },
        .shaped     = shaped,
    };

    ff_avdn_slots_use(shared, slots, AVDN_PIXELS, planes, 0);
    ff_avdn_slots_use(shared, slots, collab->sweep->reads, planes, 0);
    ff_avdn_dispatch(shared->gpu, collab->filter, &args, grid.count[0], grid.count[1],
                     ff_avdn_plane_count(shared->plan, chroma));
}

static int filter(void *state, const AvdnSlots *slots)
{
    AvdnCollab *collab        = state;
    const AvdnPicture *centre = slots->pictures[slots->centre];
    const AvdnPlan *plan      = collab->shared->plan;
    AvdnGrid *grids           = collab->grids;
    const int neighbours      = FFMIN(slots->centre, slots->nb_real - 1 - slots->centre);
    const uint32_t hash       = centre->summary.hash >> 16 * has_pilot(collab);
    int active[2];

    /* Each picture has its grid elsewhere, so that where nothing moves, the
     * windows that write to a pixel still see it in different patches. */
    for (int chroma = 0; chroma < 2; chroma++) {
        const int step = ff_avdn_step(plan, chroma, neighbours);

        grids[chroma]  = make_grid(plan, chroma, step, (hash & 0xFF) % step,
                                   (hash >> 8 & 0xFF) % step);
        active[chroma] = collab->members[chroma] && centre->settings.strength[chroma] > 0;
    }

    if (collab->steady && slots->nb_real > 1 && (active[0] || active[1]))
        steady_tracks(collab, slots);

    /* In this order, luma and chroma run side by side. */
    for (int chroma = 0; chroma < 2; chroma++)
        if (active[chroma])
            choose_groups(collab, slots, chroma, grids[chroma]);
    for (int chroma = 0; chroma < 2; chroma++)
        if (active[chroma])
            filter_groups(collab, slots, chroma, grids[chroma]);
    return 0;
}

static void resolve(AvdnCollab *collab, AvdnPicture *picture, int chroma)
{
    const AvdnPlan *plan       = collab->shared->plan;
    const unsigned planes      = ff_avdn_plane_mask(plan, chroma);
    AvdnGpu *gpu               = collab->shared->gpu;
    const AvdnResolveArgs args = {
        .sums      = ff_avdn_uses(gpu, picture->buffers[AVDN_SUMS], planes, 0),
        .bases     = ff_avdn_reads(gpu, collab->shared->bases),
        .residual  = ff_avdn_uses(gpu, picture->buffers[collab->sweep->writes], 0, planes),
        .plane     = ff_avdn_first_plane(plan, chroma),
        .sum_scale = collab->sum_scale,
    };

    ff_avdn_dispatch(gpu, collab->resolve, &args, plan->width[chroma], plan->height[chroma],
                     ff_avdn_plane_count(plan, chroma));
}

static int finish(void *state, AvdnPicture *picture)
{
    AvdnCollab *collab = state;
    const int err = ff_avdn_picture_need(&collab->shared->pictures, picture, collab->sweep->writes);

    for (int chroma = 0; chroma < 2 && err >= 0; chroma++)
        if (collab->members[chroma])
            resolve(collab, picture, chroma);
    return err;
}

const AvdnMethod ff_avdn_collab = {
    .state_size = sizeof(AvdnCollab),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
    .finish     = finish,
};
