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

/* Packs and unpacks an AvdnMember. */

ARRAY(Members, uvec2, 8); /* AvdnMember, in one load or store */

/* The bits of AvdnMember.source. Every member has these. */
const ivec2 SLOT_BITS    = ivec2(0, 7);
const ivec2 ASTRAY_BIT   = ivec2(7, 1); /* the motion put most of it beyond an edge */
const ivec2 PHASE_X_BITS = ivec2(8, 4);
const ivec2 PHASE_Y_BITS = ivec2(12, 4);
const ivec2 LIGHT_BITS   = ivec2(16, 8); /* that of its track */

/* The reference, which is first, describes its group. */
const ivec2 REPEATS_BITS = ivec2(24, 8); /* how often each member stands in the group */

/* The others have the variance of their mismatch there: a half, less its sign and last bits. */
const ivec2 MISMATCH_BITS = ivec2(24, 8);
const int   MISMATCH_LOST = 7;
const float MOST_MISMATCH = 61440.0;

/* The phase of a patch that lies on whole pixels. */
const ivec2 ALIGNED = ivec2(AVDN_SUBPEL / 2);

STATIC_ASSERT(a_source_holds_them,
              AVDN_MAX_SLOTS <= 1 << SLOT_BITS.y && AVDN_PHASES <= 1 << PHASE_X_BITS.y);

uvec2 pack_member(ivec2 position, uint source)
{
    return uvec2(pack_point(position), source);
}

AvdnMember load_member(AvdnAddress members, int index)
{
    uvec2 words = Members(members).v[index];
    return AvdnMember(words.x, words.y);
}

uint with_phase(uint source, ivec2 phase)
{
    source = bitfieldInsert(source, 0u, PHASE_X_BITS.x, PHASE_X_BITS.y + PHASE_Y_BITS.y);
    return source | to_bits(phase.x, PHASE_X_BITS) | to_bits(phase.y, PHASE_Y_BITS);
}

uint make_source(int slot, ivec2 phase)
{
    return with_phase(to_bits(slot, SLOT_BITS), phase);
}

uint with_mismatch(uint source, float variance)
{
    uint bits = packHalf2x16(vec2(min(variance, MOST_MISMATCH), 0.0)) + (1 << MISMATCH_LOST - 1);

    return source | to_bits(bits >> MISMATCH_LOST, MISMATCH_BITS);
}

uint with_light(uint source, int light)
{
    return bitfieldInsert(source, uint(light), LIGHT_BITS.x, LIGHT_BITS.y);
}

uint as_reference(uint source, int repeats)
{
    return source | to_bits(repeats, REPEATS_BITS);
}

int source_slot(uint source)
{
    return int(get_bits(source, SLOT_BITS));
}

bool source_astray(uint source)
{
    return get_bits(source, ASTRAY_BIT) != 0;
}

ivec2 source_phase(uint source)
{
    return ivec2(get_bits(source, PHASE_X_BITS), get_bits(source, PHASE_Y_BITS));
}

int source_light(uint source)
{
    return bitfieldExtract(int(source), LIGHT_BITS.x, LIGHT_BITS.y);
}

float source_mismatch(uint source)
{
    return unpackHalf2x16(get_bits(source, MISMATCH_BITS) << MISMATCH_LOST).x;
}

float source_repeats(uint reference)
{
    return float(get_bits(reference, REPEATS_BITS));
}
