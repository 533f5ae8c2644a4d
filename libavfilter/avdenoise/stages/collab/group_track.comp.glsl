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

#include "../common.glsl"
#include "member.glsl"

shared float distances[GROUP_Y][GROUP_X];

void main()
{
    Window window  = Window(args.window);
    int column     = int(gl_LocalInvocationID.x);
    int n          = int(gl_LocalInvocationID.y);
    int slot       = other_slot(n);
    ivec2 cell     = ivec2(invocation().x, workgroup().y);
    float distance = 1e30;
    ivec2 position;
    uint source;

    load_reference(cell);
    if (window.v.slots[slot].duplicate == 0) {
        predict(slot, position, source);
        distance = match_patch(window.v.slots[slot].guide, guide_index(guide_level(args.plane), position)).x;
    }
    distances[n][column] = distance;
    barrier();

    int rank = 0;
    UNROLLED(i, GROUP_Y)
        rank += int(distances[i][column] < distance || (distances[i][column] == distance && i < n));

    /* The first that is left out writes the reference. */
    if (cell.x < args.count[0] && rank <= OTHERS)
        group_of(cell).v[(rank + 1) % AVDN_MEMBERS] = rank < OTHERS ? uvec2(pack_point(position), source) : reference_member(1);
}
