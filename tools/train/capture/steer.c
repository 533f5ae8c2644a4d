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

/**
 * @file
 * Records the groups and the features of each centre of the last sweep, and its
 * pilot if it has one. steer/examples.py reads them.
 */

#include "libavfilter/avdenoise/stages/collab/collab.h"
#include "libavfilter/avdenoise/stages/steer/steer.h"

#include "recorder.h"

WRAPPED(ff_avdn_collab);
WRAPPED(ff_avdn_choose_lender);
WRAPPED(ff_avdn_may_be_clean);

/* The network in training may find noise where this one does not. */
int __wrap_ff_avdn_may_be_clean(const AvdnPicture *picture)
{
    return 0;
}

/* Every picture gives its own features, and the training draws lenders of its own. */
int __wrap_ff_avdn_choose_lender(const AvdnPlan *plan, const AvdnSlots *slots)
{
    return slots->centre;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return __real_ff_avdn_collab.init(state, shared, sweep);
}

static void uninit(void *state)
{
    __real_ff_avdn_collab.uninit(state);
}

static int filter(void *state, const AvdnSlots *slots)
{
    const AvdnCollab *collab     = state;
    const AvdnSteering *steering = collab->shared->steering;
    const AvdnPicture *centre    = ff_avdn_centre(slots);
    const int err                = __real_ff_avdn_collab.filter(state, slots);
    const AVBufferRef *const buffers[] = {
        collab->members[0], collab->members[1], steering->network.input, steering->around,
        centre->buffers[AVDN_PILOT],
    };
    int32_t header[1 + AVDN_MAX_SLOTS + 4] = { frame_number(centre) };

    for (int i = 0; i < slots->nb_real; i++)
        header[1 + i] = frame_number(slots->pictures[i]);
    for (int i = 0; i < 4; i++)
        header[1 + AVDN_MAX_SLOTS + i] = collab->grids[i / 2].count[i % 2];

    if (collab->sweep->writes == AVDN_RESIDUAL)
        record(collab->shared->gpu, header, FF_ARRAY_ELEMS(header), buffers,
               FF_ARRAY_ELEMS(buffers) - (collab->sweep->reads != AVDN_PILOT));
    return err;
}

static int finish(void *state, AvdnPicture *picture)
{
    return __real_ff_avdn_collab.finish(state, picture);
}

const AvdnMethod __wrap_ff_avdn_collab = {
    .state_size = sizeof(AvdnCollab),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
    .finish     = finish,
};
