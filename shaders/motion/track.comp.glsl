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
 * Vectors from the centre to every other slot, by hopping along the pairs.
 * Workgroup z is the direction.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnTrackArgs) {
    AvdnAddress slots;  ///< an AvdnSlotTable, for the guides and the pairs
    AvdnAddress tracks; ///< written: a map for each slot but the centre
    int32_t     centre;
};

#define TRACK_WORKGROUP 128, 1
#define TRACK_AREA      8, 4 ///< blocks

#ifdef VULKAN

#pragma parameter MOVING      /* if 0, all vectors are zero, and only their errors are found */
#pragma parameter SEARCH_HOPS /* a small search follows every so many hops, but never the first */

#define ARGS      AvdnTrackArgs
#define WORKGROUP TRACK_WORKGROUP
#define TILE      4

#include "../common.glsl"
#include "block.glsl"

STATIC_ASSERT(the_area_fits, ivec2(TRACK_AREA) == OWN_BLOCKS && LOCAL_X == OWN_LANES);

void main()
{
    SlotTable table = SlotTable(args.slots);
    int direction   = int(gl_WorkGroupID.z);
    int hop         = direction == AVDN_FORWARD ? 1 : -1;
    ivec2 block     = own_block();
    ivec2 offset    = ivec2(0);
    float error     = 0.0;
    bool is_relit   = false;

    load_block(table.v.slots[args.centre].guide, 0, block);

    [[dont_unroll]]
    for (int next = args.centre + hop; next >= 0 && next < SLOTS; next += hop) {
        /* Lavapipe may run the body once more, with no lane active, and still load this. */
        int slot = clamp(next, 0, SLOTS - 1);
        if (table.v.slots[slot].duplicate != 0)
            break;

#if MOVING
        /* A pair belongs to the newer of its pictures. */
        AvdnAddress pair = table.v.slots[max(slot, slot - hop)].pair;
        ivec2 middle     = block * 8 + 8 + whole_pixels(offset);
        uvec2 vector     = load_vector(pair, 0, direction, block_at(middle));

        offset  += vector_offset(vector);
        error    = max(error, vector_error(vector));
        is_relit = is_relit || vector_is(vector, AVDN_MATCH_RELIT);
        vector   = pack_vector(offset, error);
        if (slot != args.centre + hop && abs(slot - args.centre) % SEARCH_HOPS == 0) {
            AvdnAddress guide = table.v.slots[slot].guide;
            ivec2 centre      = reachable(tile_centre(offset));
            float score;

            stillness = 4 * max(abs(offset.x), abs(offset.y)) <= AVDN_SUBPEL ? STILL : 1.0;
            vector    = best_match(row_errors(guide, centre), centre, offset, score);

            /* This search would follow a change of light, until that has gone again. */
            if (is_relit && RELIGHT_COST * vector_error(vector) > error)
                vector = pack_vector(offset, vector_error(vector));
            offset = vector_offset(vector);
        }
#else
        uvec2 vector = make_vector(offset, error_at(table.v.slots[slot].guide, offset));
#endif

        if ((lane() & 3) == 0 && inside(block, block_count(0)))
            Vectors(args.tracks).v[block_index(0, slot, block)] = vector;
    }
}

#endif /* VULKAN */
