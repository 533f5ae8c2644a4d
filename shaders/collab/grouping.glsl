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

/* What both grouping kernels share: the reference patch, and its track. */

#include "../motion/match.glsl"
#include "../motion/vectors.glsl"
#include "../steer/noise_map.glsl"
#include "member.glsl"

const int   OTHERS         = AVDN_MEMBERS - 1;
const float MISMATCH_SCALE = MISMATCH / 1000.0;

/* A mismatch is given at most this many times the variance of the noise. */
const float MAX_MISMATCH = 64.0;

ivec2 origin;

ivec2 origin_of(ivec2 cell)
{
    return clamp(cell * args.step - ivec2(args.offset[0], args.offset[1]),
                 ivec2(0), plane_size(args.plane) - AVDN_PATCH);
}

void load_reference(ivec2 cell)
{
    origin = origin_of(cell);
    UNROLLED(y, AVDN_PATCH)
        reference[y] = load_row(SlotTable(args.slots).v.slots[args.centre].guide,
                                guide_index(guide_level(args.plane), origin), y).xy;
}

uvec2 reference_member(int repeats)
{
    uint source = make_source(args.centre, ALIGNED);
    return pack_member(origin, as_reference(source, repeats));
}

Members group_of(ivec2 cell)
{
    return Members(advance(args.members, (cell.y * args.count[0] + cell.x) * AVDN_MEMBERS * 8));
}

ivec2 middle_in_luma()
{
    return origin + AVDN_PATCH / 2 << plane_shift(args.plane);
}

uvec2 vector_to(int slot)
{
    return load_vector(args.tracks, 0, slot, block_at(middle_in_luma()));
}

/* Where the motion puts the reference in a slot. False if it cannot be trusted. */
bool predict(int slot, out ivec2 position, out uint source)
{
    uvec2 vector = vector_to(slot);
    ivec2 offset = plane_offset(vector_offset(vector), args.plane);
    ivec2 target = origin + whole_pixels(offset);
    ivec2 phase  = offset - whole_pixels(offset) * AVDN_SUBPEL + ALIGNED;

    position = clamp(target, ivec2(0), plane_size(args.plane) - AVDN_PATCH);
    source   = make_source(slot, mix(ALIGNED, phase, equal(position, target)));
    source   = with_light(source, vector_light(vector));
    if (any(greaterThan(abs(position - target), ivec2(AVDN_PATCH / 2))))
        source |= to_bits(1, ASTRAY_BIT);

    if (GROUPING == AVDN_GROUPING_TRACK && MISMATCH == 0)
        return true;

    float variance = noise_variance(args.map, 0, middle_in_luma());
    float trust    = confidence(vector, variance * args.guide_noise);
    if (MISMATCH > 0) {
        float extra = PI / 2 * MISMATCH_LIMIT * MISMATCH_LIMIT * (1.0 - trust) / (1.0 + trust);
        extra       = min(extra * MISMATCH_SCALE * MISMATCH_SCALE, MAX_MISMATCH * variance);
        source      = with_mismatch(source, extra);
    }

    /* Even a poor match along a track does better than a spatial one. */
    return GROUPING == AVDN_GROUPING_TRACK || trust >= MIN_CONFIDENCE;
}
