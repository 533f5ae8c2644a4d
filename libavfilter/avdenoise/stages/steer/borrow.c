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

#include "../network/graph.h"
#include "borrow.h"

#include "shaders/steer/steer_borrow.comp.glsl"

/* The factors within which the rough variances of two pictures are alike, and their contrasts. */
#define SAME_NOISE    1.2f
#define SAME_CONTRAST 1.12f

/* This is added to each, since detail that moves makes the rough variance of clean video waver. */
#define WAVERING 4

int ff_avdn_borrower_init(AvdnBorrower *borrower, const AvdnShared *shared)
{
    static const AvdnKernelInfo info = {
        .shader    = "steer_borrow", AVDN_ARGS(AvdnSteerBorrowArgs),
        .workgroup = { STEER_BORROW_WORKGROUP },
        .any_size  = 1,
    };
    const AvdnPlan *plan = shared->plan;
    const size_t points  = ff_avdn_count_points(plan);
    int err;

    *borrower = (AvdnBorrower) { .shared = shared };

    RET(ff_avdn_buffer_alloc(shared->gpu, &borrower->orders,
                             FFMAX(points * 2 * AVDN_ORDERS * AVDN_POINT_BYTES,
                                   ff_avdn_tracks_size(plan))));
    RET(ff_avdn_buffer_alloc(shared->gpu, &borrower->around, points * sizeof(float[3])));
    RET(ff_avdn_buffer_alloc(shared->gpu, &borrower->changes, points * sizeof(float)));
    RET(ff_avdn_stage_kernel(shared, &borrower->kernel, &info, NULL));

fail:
    return err;
}

void ff_avdn_borrower_uninit(AvdnBorrower *borrower)
{
    av_buffer_unref(&borrower->orders);
    av_buffer_unref(&borrower->around);
    av_buffer_unref(&borrower->changes);
}

int ff_avdn_can_lend(const AvdnPlan *plan, const AvdnSlots *slots, int slot)
{
    return plan->loan_reach && 2 * FFMIN(slot, slots->nb_real - 1 - slot) >= plan->neighbours;
}

static int are_within(float factor, float a, float b)
{
    return FFMAX(a, b) + WAVERING <= factor * (FFMIN(a, b) + WAVERING);
}

/* A fade scales the noise, which shows more surely in the contrast. */
static int are_alike(const AvdnPicture *a, const AvdnPicture *b)
{
    return are_within(SAME_NOISE, a->summary.variance, b->summary.variance) &&
           are_within(SAME_CONTRAST, a->summary.contrast, b->summary.contrast);
}

static int least_hash(const AvdnSlots *slots)
{
    int least = 0;

    for (int i = 1; i < slots->nb_real; i++)
        if (slots->pictures[i]->summary.hash < slots->pictures[least]->summary.hash)
            least = i;
    return least;
}

/*
 * Nothing may be keyed on the number of a frame. So the count starts from the least hash in the
 * window, which stays there for several centres, and meanwhile one picture in five lends. Counting
 * from two after it breaks the fewest runs when it changes.
 */
static int rank_of(const AvdnPlan *plan, int least, int slot)
{
    const int period = 2 * plan->loan_reach + 1;

    return (slot + period * AVDN_MAX_SLOTS - least - plan->neighbours / 2) % period;
}

int ff_avdn_choose_lender(const AvdnPlan *plan, const AvdnSlots *slots)
{
    const AvdnPicture *centre = ff_avdn_centre(slots);
    const int least           = least_hash(slots);
    int lender                = slots->centre;

    /* The map of a pinned sigma needs the centre's own features. */
    if (!ff_avdn_can_lend(plan, slots, lender) || ff_avdn_is_pinned(&centre->settings))
        return lender;

    for (int i = slots->centre - plan->loan_reach; i <= slots->centre + plan->loan_reach; i++)
        if (ff_avdn_can_lend(plan, slots, i) && are_alike(slots->pictures[i], centre) &&
            rank_of(plan, least, i) < rank_of(plan, least, lender))
            lender = i;
    return lender;
}

void ff_avdn_borrow(AvdnBorrower *borrower, const AvdnSlots *slots, int lender,
                    const AVBufferRef *orders, const AVBufferRef *around)
{
    const AvdnShared *shared  = borrower->shared;
    const AvdnPlan *plan      = shared->plan;
    const AvdnPicture *centre = ff_avdn_centre(slots);
    AvdnGpu *gpu              = shared->gpu;

    ff_avdn_dispatch(gpu, borrower->kernel, &(AvdnSteerBorrowArgs) {
        .guides  = { ff_avdn_reads_guide(shared, centre, 0),
                     ff_avdn_reads_guide(shared, slots->pictures[lender], 0) },
        .tracks  = ff_avdn_reads_some(gpu, centre->buffers[AVDN_TRACKS], ff_avdn_map_size(plan, 0)),
        .orders  = { ff_avdn_reads(gpu, orders), ff_avdn_writes(gpu, borrower->orders) },
        .around  = { ff_avdn_reads(gpu, around), ff_avdn_writes(gpu, borrower->around) },
        .changes = ff_avdn_writes(gpu, borrower->changes),
        .lender  = lender,
    }, AVDN_POINTS(plan->width[0]), AVDN_POINTS(plan->height[0]), 1);
}
