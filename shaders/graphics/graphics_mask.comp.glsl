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

/* Writes the mask of a picture from its cells. */

#include "graphics_layout.h"

AVDN_STRUCT(AvdnMaskArgs) {
    AvdnAddress traits;
    AvdnAddress cells;
    AvdnAddress mask; ///< written
};

#define GRAPHICS_MASK_WORKGROUP 8, 8

#ifdef VULKAN

#define ARGS      AvdnMaskArgs
#define WORKGROUP GRAPHICS_MASK_WORKGROUP

#include "../common.glsl"
#include "cells.glsl"

/* Cells along a bar. An encoder leaves shorter runs of equal samples in noisy footage. */
const int BAR_LENGTH = 16;

/* Ink counts where the 5x5 cells round it have this many seeds. */
const uint MIN_SEEDS = 8;

/* Paper in the 3x3 cells round one: for its chroma to be without noise, and for a stroke. */
const uint MIN_CHROMA_PAPER = 24;
const uint MIN_STROKE_PAPER = 48;

ivec2 cell = invocation();

#define CELL(at) Cells(args.cells).v[clamped_index(at)]

/* Runs are aligned to their length. The last looks inward, so that it is as long. */
uvec2 find_bars()
{
    ivec2 first = min(cell / BAR_LENGTH * BAR_LENGTH, cell_count(plane) - BAR_LENGTH);
    uint rows = 0xFFu, columns = 0xFFu;

    UNROLLED(i, BAR_LENGTH) {
        rows    &= CELL(ivec2(first.x + i, cell.y)).level;
        columns &= CELL(ivec2(cell.x, first.y + i)).level >> AVDN_CELL;
    }

    uvec2 board = uvec2(columns * EACH_BYTE);
    UNROLLED(y, AVDN_CELL)
        board[y / 4] |= (rows >> y & 1u) * 0xFFu << y % 4 * AVDN_CELL;
    return board;
}

uvec4 counts_within(int reach)
{
    uvec4 sum = uvec4(0);

    LOOP(y, 2 * reach + 1) {
        UNROLLED(x, 2 * reach + 1) {
            ivec2 at = cell + ivec2(x, y) - reach;
            sum += unpack_bytes(CELL(at).counts) * uint(inside(at, cell_count(plane)));
        }
    }
    return sum;
}

/* The cells just outside a clean box hold its border with whatever is beside it. */
uvec2 find_clean()
{
    bool within = false, beside = false;

    LOOP(y, LARGE.y + 2) {
        UNROLLED(x, LARGE.x + 2) {
            ivec2 offset = ivec2(x, y) - 1;
            uint boxes   = CELL(cell - offset).boxes * uint(inside(cell - offset, cell_count(0)));

            UNROLLED(shape, BOXES.length()) {
                bool clean = (boxes >> shape & 1u) != 0;
                within     = within || clean && inside(offset, BOXES[shape]);
                beside     = beside || clean && inside(offset + 1, BOXES[shape] + 2);
            }
        }
    }
    return within ? BOARD(CELL(cell).enclosed) : beside ? BOARD(CELL(cell).explained) : NONE;
}

uvec2 ink_at(int dx, int dy)
{
    return load_trait(args.traits, cell + ivec2(dx, dy), AVDN_TRAIT_INK);
}

/* With the paper that fills a wide stroke, and the blend of a letter into its outline. */
uvec2 find_ink()
{
    uvec2 ink = ink_at(0, 0);

    if (counts_within(2).w < MIN_SEEDS)
        return NONE;
    return ink | BOARD(CELL(cell).paper) |
           from_left(ink, ink_at(-1, 0)) & from_right(ink, ink_at(1, 0)) |
           from_above(ink, ink_at(0, -1)) & from_below(ink, ink_at(0, 1));
}

void main()
{
    uvec2 boards[AVDN_MASK_BOARDS] = { NONE, NONE, NONE, NONE };

    if (!inside(cell, cell_count(plane)))
        return;

    uint paper = counts_within(1).y;
    uint hard  = unpack_bytes(CELL(cell).counts).z;

    if (CELL(cell).level != 0)
        boards[AVDN_MASK_BAR] = find_bars();
    if (plane > 0) {
        boards[AVDN_MASK_CLEAN] = paper >= MIN_CHROMA_PAPER ? ALL : NONE;
    } else {
        if (BOARD(CELL(cell).enclosed) != NONE)
            boards[AVDN_MASK_CLEAN] = find_clean();
        boards[AVDN_MASK_INK]    = find_ink();
        boards[AVDN_MASK_STROKE] = hard > 0 && paper >= MIN_STROKE_PAPER ? ALL : NONE;
    }

    UNROLLED(i, AVDN_MASK_BOARDS)
        Masks(args.mask).v[cell_index(plane, cell)].boards[i] = WORDS(boards[i]);
}

#endif /* VULKAN */
