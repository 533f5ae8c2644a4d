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
 * The bits of AvdnMember.source. Every member has a slot, a flag and two phases.
 * The reference, which is first, describes its group in the upper half; the
 * others have the variance of their mismatch there.
 */

ARRAY(Members, uvec2, 8); /* AvdnMember */

/* The phase of a patch that lies on whole pixels. */
const ivec2 ALIGNED = ivec2(AVDN_SUBPEL / 2);

/* The motion put most of the member beyond an edge, and it was pushed back inside. */
const uint ASTRAY = 0x80u;

STATIC_ASSERT(a_source_holds_them, AVDN_MAX_SLOTS <= ASTRAY && AVDN_PHASES <= 1 << 4);

uint with_phase(uint source, ivec2 phase)
{
    return source & ~0xFF00u | uint(phase.x) << 8 | uint(phase.y) << 12;
}

uint make_source(int slot, ivec2 phase)
{
    return with_phase(uint(slot), phase);
}

uint with_mismatch(uint source, float variance)
{
    return source | packHalf2x16(vec2(0.0, min(variance, 65504.0)));
}

/* `repeats` is how often each member stands in the group. */
uint as_reference(uint source, float luma, int repeats)
{
    return source | uint(luma) << 16 | uint(repeats) << 24;
}

int source_slot(uint source)
{
    return int(source & (ASTRAY - 1));
}

bool source_astray(uint source)
{
    return (source & ASTRAY) != 0;
}

ivec2 source_phase(uint source)
{
    return ivec2(bitfieldExtract(source, 8, 4), bitfieldExtract(source, 12, 4));
}

float source_mismatch(uint source)
{
    return unpackHalf2x16(source).y;
}

float source_luma(uint reference)
{
    return float(reference >> 16 & 0xFFu);
}

float source_repeats(uint reference)
{
    return float(reference >> 24);
}
