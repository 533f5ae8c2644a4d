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
 * Explains the samples of a cell as graphics, as far as that goes. Graphics are
 * paper, which is anything calm, and strokes, which have contrast and paper on
 * both sides. Faint noise lacks the contrast, and strong noise the paper.
 */

#include "graphics_layout.h"

AVDN_STRUCT(AvdnCellsArgs) {
    AvdnAddress traits;
    AvdnAddress cells; ///< written, but for their boxes
};

#define GRAPHICS_CELLS_WORKGROUP 8, 8

#ifdef VULKAN

#define ARGS      AvdnCellsArgs
#define WORKGROUP GRAPHICS_CELLS_WORKGROUP

#include "../common.glsl"
#include "cells.glsl"

/* The paper beside a stroke may lie this many cells away. */
const int PAPER_REACH = 2;

ivec2 cell = invocation();

uvec2 trait_at(int trait, int dx, int dy)
{
    return load_trait(args.traits, cell + ivec2(dx, dy), trait);
}

/* The samples that have a trait among the 3x3 round them. */
uvec2 widened(int trait)
{
    uvec2 rows[3];

    UNROLLED(i, 3) {
        uvec2 own = trait_at(trait, 0, i - 1);
        rows[i]   = own | from_left(own, trait_at(trait, -1, i - 1)) |
                          from_right(own, trait_at(trait, 1, i - 1));
    }
    return rows[1] | from_above(rows[1], rows[0]) | from_below(rows[1], rows[2]);
}

/* Carries each bit on to the side of the cell, against a direction. */
uvec2 smeared(uvec2 board, ivec2 direction)
{
    UNROLLED(i, AVDN_CELL - 1)
        board |= direction.x < 0 ? from_left(board, NONE) :
                 direction.x > 0 ? from_right(board, NONE) :
                 direction.y < 0 ? from_above(board, NONE) : from_below(board, NONE);
    return board;
}

/* The whole of each row or column that has a bit. */
uvec2 whole_lines(uvec2 board, ivec2 axis)
{
    return smeared(board, axis) | smeared(board, -axis);
}

uvec2 sees_calm(ivec2 direction)
{
    uvec2 beyond = NONE;

    UNROLLED(i, PAPER_REACH)
        beyond |= load_trait(args.traits, cell + (i + 1) * direction, AVDN_TRAIT_CALM);
    return smeared(trait_at(AVDN_TRAIT_CALM, 0, 0), direction) | whole_lines(beyond, direction);
}

/* The border of the plane may stand in for the paper on one side. */
uvec2 enclosed_along(ivec2 axis)
{
    uvec2 before = sees_calm(-axis);
    uvec2 after  = sees_calm(axis);

    return before & after |
           (inside(cell - PAPER_REACH * axis, cell_count(plane)) ? NONE : after) |
           (inside(cell + PAPER_REACH * axis, cell_count(plane)) ? NONE : before);
}

uint level_lines(uvec2 slopes_x, uvec2 slopes_y)
{
    uint lines = (~whole_lines(slopes_y, ivec2(0, 1)).x & 0xFFu) << AVDN_CELL;

    UNROLLED(y, AVDN_CELL)
        lines |= uint((slopes_x[y / 4] >> y % 4 * AVDN_CELL & 0xFFu) == 0) << y;
    return lines;
}

void main()
{
    if (!inside(cell, cell_count(plane)))
        return;

    uvec2 real = NONE;
    UNROLLED(y, AVDN_CELL)
        real[y / 4] |= real_samples(cell, y) << y % 4 * AVDN_CELL;

    uvec2 paper     = widened(AVDN_TRAIT_CALM) & real;
    uvec2 near_edge = widened(AVDN_TRAIT_EDGE);
    uvec2 enclosed  = paper | enclosed_along(ivec2(1, 0)) | enclosed_along(ivec2(0, 1));
    uvec2 explained = paper | enclosed & near_edge;
    uvec2 slopes[4];
    uvec4 faint;

    UNROLLED(i, 4) {
        slopes[i] = trait_at(AVDN_TRAIT_RISE_X + i, 0, 0);
        faint[i]  = count_of(slopes[i] & ~near_edge);
    }
    uvec4 counts = uvec4(count_of(real & ~explained), count_of(paper),
                         count_of(trait_at(AVDN_TRAIT_HARD, 0, 0)),
                         count_of(trait_at(AVDN_TRAIT_SEED, 0, 0)));

    Cells(args.cells).v[cell_index(plane, cell)] =
        AvdnCell(WORDS(paper), WORDS(enclosed), WORDS(explained), pack_bytes(counts),
                 pack_bytes(faint), level_lines(slopes[0] | slopes[2], slopes[1] | slopes[3]), 0u);
}

#endif /* VULKAN */
