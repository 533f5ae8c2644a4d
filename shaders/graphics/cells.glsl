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

/* Boards, and the cells that hold them. Workgroup z is the plane. */

#include "mask.glsl"

ARRAY(Boards, uvec2, 8);
ARRAY(Cells, AvdnCell, 8);

#define BOARD(words) uvec2((words)[0], (words)[1])
#define WORDS(board) uint[2]((board).x, (board).y)

const uvec2 NONE      = uvec2(0);
const uvec2 ALL       = uvec2(~0u);
const uint  EACH_BYTE = 0x01010101u;

/* The shapes of the boxes of cells that are judged as a whole, smallest first. */
const ivec2 STRIP   = ivec2(4, 2);
const ivec2 SMALL   = ivec2(4, 4);
const ivec2 LARGE   = ivec2(8, 8);
const ivec2 BOXES[] = { STRIP, SMALL, LARGE };

int plane = int(gl_WorkGroupID.z);

int clamped_index(ivec2 cell)
{
    return cell_index(plane, clamp(cell, ivec2(0), cell_count(plane) - 1));
}

/* Cells outside the plane have no traits. */
uvec2 load_trait(AvdnAddress traits, ivec2 cell, int trait)
{
    uvec2 board = Boards(traits).v[clamped_index(cell) * AVDN_TRAITS + trait];
    return inside(cell, cell_count(plane)) ? board : NONE;
}

/* The samples of a row of a cell that lie inside the plane. */
uint real_samples(ivec2 cell, int row)
{
    ivec2 left = plane_size(plane) - cell * AVDN_CELL;
    return row < left.y ? (1u << clamp(left.x, 0, AVDN_CELL)) - 1 : 0u;
}

uint count_of(uvec2 board)
{
    return uint(bitCount(board.x) + bitCount(board.y));
}

uint pack_bytes(uvec4 v)
{
    return v.x | v.y << 8 | v.z << 16 | v.w << 24;
}

uvec4 unpack_bytes(uint word)
{
    return uvec4(word) >> uvec4(0, 8, 16, 24) & 0xFFu;
}

/* These give each sample the bit of its neighbour on one side, where the other cell lies. */
uvec2 from_left(uvec2 own, uvec2 other)
{
    return own << 1 & ~EACH_BYTE | other >> 7 & EACH_BYTE;
}

uvec2 from_right(uvec2 own, uvec2 other)
{
    return (own & ~EACH_BYTE) >> 1 | (other & EACH_BYTE) << 7;
}

uvec2 from_above(uvec2 own, uvec2 other)
{
    return own << 8 | uvec2(other.y, own.x) >> 24;
}

uvec2 from_below(uvec2 own, uvec2 other)
{
    return own >> 8 | uvec2(own.y, other.x) << 24;
}
