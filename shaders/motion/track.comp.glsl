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
 * Vectors from the centre to every other slot, by hopping along the pairs, and the light there.
 * Workgroup z is the direction.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnTrackArgs) {
    AvdnAddress slots;  ///< an AvdnSlotTable, for the guides and the pairs
    AvdnAddress tracks; ///< written: a map for each slot but the centre
    int32_t     centre;
    int32_t     first;  ///< of those slots
    int32_t     last;
};

#define TRACK_WORKGROUP 128, 1
#define TRACK_AREA      8, 4 ///< blocks that are matched

#ifdef VULKAN

#pragma parameter MOVING /* if 0, all vectors are zero, and only their errors are found */
#pragma parameter SPAN   /* see block.glsl */

#define ARGS      AvdnTrackArgs
#define WORKGROUP TRACK_WORKGROUP
#define TILE      4

#include "../common.glsl"
#include "block.glsl"
#include "light.glsl"

STATIC_ASSERT(the_area_fits, ivec2(TRACK_AREA) == OWN_BLOCKS && LOCAL_X == OWN_LANES);

/* A change of light is believed if it divides an error by this. */
const float RELIGHT_COST = 2.0;

/* The noise fades too if it has this share of the octaves. Detail adds to a rough variance. */
const float FADE = 0.6;

AvdnAddress guide_of(int slot)
{
    return SlotTable(args.slots).v.slots[slot].guide;
}

float variance_of(int slot)
{
    return SlotTable(args.slots).v.slots[slot].variance;
}

/* No smaller error can be explained so, which spares most blocks the look. */
bool exceeds_noise(uvec2 vector, int slot)
{
    return vector_error(vector) > RELIGHT_COST * (variance_of(slot) + variance_of(args.centre));
}

/*
 * Finds the light of a match, and for a search puts the reference in it. Noise counts as
 * contrast: a fade gives it the same gain, and else it matters only where it hides the picture.
 * If there is such a light, `unlit` gets the error without it.
 */
int take_light(int slot, ivec2 offset, bool searches, inout float unlit)
{
    Sums sums      = match_patch(guide_of(slot), quarter_index(reachable(whole_pixels(offset))));
    vec2 own       = moments(block_sums(reference_sums()));
    vec2 other     = moments(block_sums(sums));
    vec2 contrasts = sqrt(vec2(own.y, other.y) / BLOCK_AREA + ROUNDING);
    vec2 explained = vec2(other.x - own.x, contrasts.y - contrasts.x);
    float error    = block_sum(squared_distance(sums)) / BLOCK_AREA;

    if (RELIGHT_COST * (error - dot(explained, explained) + ROUNDING) >= error)
        return 0;

    float gain  = clamp(contrasts.y / contrasts.x, 1.0 / MAX_GAIN, MAX_GAIN);
    float noise = log2((variance_of(slot) + 1e-3) / (variance_of(args.centre) + 1e-3)) / 2.0;

    unlit = error;
    if (searches)
        relight(vec2(gain, other.x - gain * own.x));
    return pack_light(log2(gain), noise * sign(gain - 1.0) > FADE * abs(log2(gain)));
}

void main()
{
    SlotTable table = SlotTable(args.slots);
    int direction   = int(gl_WorkGroupID.z);
    int hop         = direction == AVDN_FORWARD ? 1 : -1;
    ivec2 block     = own_block();
    ivec2 offset    = ivec2(0);
    float error     = 0.0;
    bool was_far    = false; /* a slow fade shows in no single pair */

    [[dont_unroll]]
    for (int next = args.centre + hop; next >= args.first && next <= args.last; next += hop) {
        /* Lavapipe may run the body once more, with no lane active, and still load this. */
        int slot = clamp(next, 0, SLOTS - 1);

        /* The last hop may have changed its light. Kept through the loop, it spills on Intel. */
        load_block(guide_of(args.centre), 0, block);

#if MOVING
        /* A pair belongs to the newer of its pictures. */
        AvdnAddress pair = table.v.slots[max(slot, slot - hop)].pair;
        ivec2 middle     = origin_of(block) + 8 + whole_pixels(offset);
        uvec2 vector     = load_vector(pair, 0, direction, block_at(middle));
        bool searches    = slot != args.centre + hop;
        float unlit      = 0.0;
        int light        = 0;

        offset += vector_offset(vector);
        error   = max(error, vector_error(vector));
        vector  = with_doubts_of(pack_vector(offset, error), vector);

        [[dont_flatten]] if (was_far || exceeds_noise(vector, slot))
            light = take_light(slot, offset, searches, unlit);
        if (searches) {
            ivec2 centre = reachable(tile_centre(offset));
            float score;

            stillness = 4 * max(abs(offset.x), abs(offset.y)) <= AVDN_SUBPEL ? STILL : 1.0;
            vector    = best_match(row_errors(guide_of(slot), centre), centre, offset, score);
            offset    = vector_offset(vector);

            /* Later stages see the pictures as they are. The light is most of that error. */
            if (unlit > 0.0)
                vector = with_doubts_of(pack_vector(offset, unlit), vector);
        }
        was_far = exceeds_noise(vector, slot);
        vector  = with_light(vector, light);
#else
        uvec2 vector = make_vector(offset, error_at(guide_of(slot), offset));
#endif

        store_own_vector(args.tracks, 0, slot, vector);
    }
}

#endif /* VULKAN */
