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
 * Chooses the members of each group, on the guide. An invocation owns one
 * reference patch and keeps the closest candidates in order; the earlier wins
 * a tie.
 */

#include "collab_layout.h"

#define GROUP_WORKGROUP 32, 2

#ifdef VULKAN

#pragma parameter GROUPING /* AVDN_GROUPING_* */
#pragma parameter MISMATCH /* scale of the variance of poor matches, in thousandths */
#pragma parameter SEARCH   /* half-width of the search in the centre */
#pragma parameter REFINE   /* half-width of the search round a vector */

#define ARGS      AvdnGroupArgs
#define WORKGROUP GROUP_WORKGROUP

/* The presets keep to the registers that AMD and Intel have. A wider tile suits REFINE better. */
#if REFINE > 0
#define TILE 5
#else
#define TILE 3
#endif

#include "../common.glsl"
#include "grouping.glsl"

const float NONE   = 1e30;
const uint  NO_KEY = 1u << 30;

/* Above any distance: a track takes spatial matches only for its empty places. */
const float FILL_COST = 8388608.0;

float distances[OTHERS];
uvec2 members[OTHERS];

bool offer(float distance, uvec2 member)
{
    if (distance >= distances[OTHERS - 1])
        return false;
    UNROLLED(n, OTHERS) {
        int i = OTHERS - 1 - n;
        if (i > 0 && distance < distances[max(i - 1, 0)]) {
            distances[i] = distances[max(i - 1, 0)];
            members[i]   = members[max(i - 1, 0)];
        } else if (distance < distances[i]) {
            distances[i] = distance;
            members[i]   = member;
        }
    }
    return true;
}

/*
 * Scores the square of positions round `expected`, clipped to the plane. Only
 * `expected` itself has the phases of `source`.
 */
void search_square(AvdnAddress guide, ivec2 expected, int reach, uint source, bool spatial)
{
    ivec2 first  = max(expected - reach, 0);
    ivec2 last   = min(expected + reach, plane_size(args.plane) - AVDN_PATCH);
    float lowest = NONE;
    uvec2 closest = uvec2(0);

    [[dont_unroll]] for (int y = first.y; y <= last.y; y += TILE) {
        [[dont_unroll]] for (int x = first.x; x <= last.x; x += TILE) {
            Sums sums[TILE * TILE];
            ivec2 middle = ivec2(x, y) + TILE_REACH;
            match_tile(guide, guide_index(guide_level(args.plane), middle), sums);

            /* Few get in, so take the closest of the tile until one does not. Its
             * distance fits 22 bits, which leaves room for its index. */
            uint keys[TILE * TILE];
            UNROLLED(i, TILE * TILE) {
                ivec2 p    = ivec2(x + i % TILE, y + i / TILE);
                bool valid = all(lessThanEqual(p, last)) && !(spatial && p == expected);
                keys[i]    = valid ? squared_distance(sums[i]) << 5 | i : NO_KEY;
            }

            for (uint taken = 0;;) {
                uint key = NO_KEY - taken;
                UNROLLED(i, TILE * TILE)
                    key = min(key, keys[i] - taken); /* those already taken wrap round */
                key  += taken;
                taken = key + 1;

                ivec2 p        = ivec2(x, y) + ivec2((key & 31u) % TILE, (key & 31u) / TILE);
                uint placed    = p == expected ? source : with_phase(source, ALIGNED);
                uvec2 member   = pack_member(p, placed);
                float distance = key == NO_KEY ? NONE : float(key >> 5);
                if (GROUPING == AVDN_GROUPING_TRACK && !spatial) {
                    closest = distance < lowest ? member : closest;
                    lowest  = min(distance, lowest);
                    break;
                }
                if (!offer(distance + (GROUPING == AVDN_GROUPING_TRACK ? FILL_COST : 0.0), member))
                    break;
            }
        }
    }
    if (REFINE > 0 && lowest < NONE)
        offer(lowest, closest);
}

void main()
{
    SlotTable table = SlotTable(args.slots);
    ivec2 cell      = invocation();
    int level       = guide_level(args.plane);
    uint own        = make_source(args.centre, ALIGNED);

    if (!inside(cell, ivec2(args.count[0], args.count[1])))
        return;

    load_reference(cell);
    UNROLLED(i, OTHERS) {
        distances[i] = NONE;
        members[i]   = uvec2(0);
    }

    /* The other slots, oldest first, and the centre last. */
    LOOP(n, SLOTS) {
        bool spatial   = n == SLOTS - 1;
        int slot       = spatial ? args.centre : other_slot(n, args.centre);
        ivec2 position = origin;
        uint source    = own;

        if (spatial ? GROUPING == AVDN_GROUPING_TRACK && distances[OTHERS - 1] < NONE :
                      table.v.slots[slot].duplicate != 0 || !predict(slot, position, source))
            continue;

        AvdnAddress guide = table.v.slots[slot].guide;
        if (spatial || REFINE > 0)
            search_square(guide, position, spatial ? SEARCH : REFINE, source, spatial);
        else
            offer(squared_distance(match_patch(guide, guide_index(level, position))),
                  pack_member(position, source));
    }

    /* A smaller group fills the places by repeating each member. The Haar
     * transform of that is the smaller one, with `repeats` times the variance. */
    int repeats = distances[6] < NONE ? 1 : distances[2] < NONE ? 2 : distances[0] < NONE ? 4 : 8;
    Members to  = group_of(cell);

    to.v[0] = reference_member(repeats);
    UNROLLED(i, OTHERS) {
        int m       = i + 1;
        uvec2 which = pack_member(origin, own);
        UNROLLED(halvings, 3)
            if (repeats == 1 << halvings && m >> halvings > 0)
                which = members[max((m >> halvings) - 1, 0)];
        to.v[m] = which;
    }
}

#endif /* VULKAN */
