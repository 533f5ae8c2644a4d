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

/* How other stages read the mask of a picture, which tells graphics from what may be noisy. */

ARRAY(Masks, AvdnMask, 8);

ivec2 cell_count(int plane)
{
    return (plane_size(plane) + AVDN_CELL - 1) / AVDN_CELL;
}

/* Cells are laid out as samples are. */
int cell_index(int plane, ivec2 cell)
{
    uint left = plane == 2 && CHROMA_SHIFT_X != 0 ? uint(STRIDE) / 2 : 0;
    uint rows = uint(sample_index(plane, ivec2(0))) - left;

    return int((rows / AVDN_CELL + left + cell.y * STRIDE) / AVDN_CELL) + cell.x;
}

bool has_bit(Masks masks, int plane, ivec2 p, int board)
{
    uvec2 at  = uvec2(p) % AVDN_CELL;
    int index = cell_index(plane, ivec2(uvec2(p) / AVDN_CELL));

    return (masks.v[index].boards[board][at.y / 4] >> at.y % 4 * AVDN_CELL + at.x & 1u) != 0;
}

/* The sample lies in a long row or column of equal ones. */
bool in_bar(AvdnAddress mask, int plane, ivec2 p)
{
    return has_bit(Masks(mask), plane, p, AVDN_MASK_BAR);
}

/* It lies in a bar, or in an area without any noise. Chroma needs luma to agree. */
bool in_graphics(AvdnAddress mask, int plane, ivec2 p)
{
    bool clean      = has_bit(Masks(mask), plane, p, AVDN_MASK_CLEAN);
    bool luma_clean = has_bit(Masks(mask), 0, p << plane_shift(plane), AVDN_MASK_CLEAN);

    return in_bar(mask, plane, p) || clean && luma_clean;
}

/* It is part of lettering or of a logo, whatever lies round that. */
bool in_ink(AvdnAddress mask, int plane, ivec2 p)
{
    return has_bit(Masks(mask), 0, p << plane_shift(plane), AVDN_MASK_INK);
}

/* It lies near a hard edge on something calm. Lettering does, even after a lossy encoder. */
bool near_stroke(AvdnAddress mask, int plane, ivec2 p)
{
    return has_bit(Masks(mask), 0, p << plane_shift(plane), AVDN_MASK_STROKE);
}
