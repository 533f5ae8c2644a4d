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
 * Records the groups and the features of each centre. steer/examples.py reads them.
 */

#include "libavfilter/avdenoise/stages/collab/collab.h"

#include "recorder.h"

WRAPPED(ff_avdn_steer);

void __wrap_ff_avdn_steer(AvdnSteering *steering, const AvdnSlots *slots)
{
    const AvdnCollab *collab = (AvdnCollab *)((char *)steering - offsetof(AvdnCollab, steering));
    const AVBufferRef *const buffers[] = {
        collab->members[0], collab->members[1], steering->network.input, steering->around,
    };
    int32_t header[1 + AVDN_MAX_SLOTS + 4] = { frame_number(slots->pictures[slots->centre]) };

    for (int i = 0; i < slots->nb_real; i++)
        header[1 + i] = frame_number(slots->pictures[i]);
    for (int i = 0; i < 4; i++)
        header[1 + AVDN_MAX_SLOTS + i] = collab->grids[i / 2].count[i % 2];

    /* Nothing that is recorded depends on the orders, so the network need not run. */
    ff_avdn_steer_features(steering, slots);
    record(steering->shared->gpu, header, FF_ARRAY_ELEMS(header), buffers, FF_ARRAY_ELEMS(buffers));
}
