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

/*
 * The groups of group.comp.glsl in the common case, where the track fills them
 * and nothing is searched. An invocation owns one candidate, and its place in
 * the group is its rank.
 */

#include "../steer/steer_layout.h"
#include "collab_layout.h"

/* A workgroup covers a row of references, and has a row of invocations for each other slot. */
#define GROUP_TRACK_COLUMNS(radius)   ((radius) > 4 ? 16 : 32)
#define GROUP_TRACK_WORKGROUP(radius) GROUP_TRACK_COLUMNS(radius), 2 * (radius)

#ifdef VULKAN

#pragma parameter MISMATCH /* scale of the variance of poor matches, in thousandths */
#pragma parameter QUICK    /* whether the error of a candidate's block stands for its own */

#define ARGS      AvdnGroupArgs
#define WORKGROUP GROUP_TRACK_WORKGROUP(RADIUS)
#define TILE      1
#define GROUPING  AVDN_GROUPING_TRACK

#include "../common.glsl"
#include "../steer/orders.glsl"
#include "grouping.glsl"

shared float distances[LOCAL_Y][LOCAL_X];
shared uint  has_noise;

/*
 * The noise of a group lies between those of the four points round it, of which each invocation
 * looks at one, in U or in V. The factor allows for the rounding of that mean.
 */
bool all_are_clean(ivec2 cell, int n)
{
    ivec2 point = ivec2(floor(place_of(args.plane, origin_of(cell)))) + (ivec2(n, n >> 1) & 1);

    if (gl_LocalInvocationIndex == 0)
        has_noise = 0;
    barrier();
    if (noisiness(1.01 * variance_at(args.orders, args.plane << (n >> 2 & 1), point)) > 0.0)
        atomicOr(has_noise, 1u);
    barrier();
    return has_noise == 0;
}

void main()
{
    SlotTable table = SlotTable(args.slots);
    int column      = int(gl_LocalInvocationID.x);
    int n           = int(gl_LocalInvocationID.y);
    int slot        = other_slot(n, args.centre);
    ivec2 cell      = ivec2(invocation().x, workgroup().y);
    float distance  = 1e30;
    ivec2 position;
    uint source;

    if (present(args.orders) && all_are_clean(cell, n)) {
        if (cell.x < args.count[0] && n == 0)
            group_of(cell).v[0] = uvec2(AVDN_LEFT_OUT, 0);
        return;
    }

#if QUICK
    origin = origin_of(cell);
#else
    load_reference(cell);
#endif
    if (table.v.slots[slot].duplicate == 0) {
        predict(slot, position, source);
#if QUICK
        distance = vector_error(vector_to(slot));
#else
        int at   = guide_index(guide_level(args.plane), position);
        distance = squared_distance(match_patch(table.v.slots[slot].guide, at));
#endif
    }
    distances[n][column] = distance;
    barrier();

    int rank = 0;
    UNROLLED(i, LOCAL_Y)
        rank += int(distances[i][column] < distance || (distances[i][column] == distance && i < n));

    /* The first that is left out writes the reference. */
    if (cell.x < args.count[0] && rank <= OTHERS)
        group_of(cell).v[(rank + 1) % AVDN_MEMBERS] =
            rank < OTHERS ? pack_member(position, source) : reference_member(1);
}

#endif /* VULKAN */
