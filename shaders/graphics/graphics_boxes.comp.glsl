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
 * Judges the boxes of luma that start at each cell. An encoder leaves small
 * areas of noisy footage as calm as any graphics. But over a box they rise and
 * fall by faint amounts, and they ring beside a hard edge.
 */

#include "graphics_layout.h"

AVDN_STRUCT(AvdnBoxesArgs) {
    AvdnAddress cells; ///< their boxes are written
};

#define GRAPHICS_BOXES_WORKGROUP 8, 8

#ifdef VULKAN

#define ARGS      AvdnBoxesArgs
#define WORKGROUP GRAPHICS_BOXES_WORKGROUP

#include "../common.glsl"
#include "cells.glsl"

/*
 * In samples of a box, from rendered text and screens against coded night
 * footage. The faint corners of letters and frames are flaws too.
 */
const uint MAX_FLAWS = 12;
const uint FEW_FLAWS = 3;
const uint MIN_HARD  = 16;

/* Of each cell, on average. Noise between two bars is enclosed, but has none. */
const uint MIN_PAPER = 8;

bool is_clean(ivec2 box, uvec4 counts, uvec4 slopes)
{
    uvec2 reversals  = min(slopes.xy, slopes.zw);
    uint unexplained = counts.x;
    uint flaws       = unexplained + reversals.x + reversals.y;
    bool lettered    = counts.z >= MIN_HARD;

    if (counts.y < MIN_PAPER * box.x * box.y)
        return false;
    if (box == STRIP)
        return lettered && flaws <= FEW_FLAWS;
    if (box == SMALL)
        return lettered ? flaws <= MAX_FLAWS : flaws == 0 && slopes == uvec4(0);

    /* A gradient behind lettering may have been rounded twice, and then it wavers. */
    return flaws <= MAX_FLAWS || lettered && unexplained <= FEW_FLAWS;
}

void main()
{
    ivec2 cell  = invocation();
    Cells cells = Cells(args.cells);
    uint boxes  = 0;

    /* This is where noisy footage ends. */
    if (!inside(cell, cell_count(0)) ||
        unpack_bytes(cells.v[clamped_index(cell)].counts).x > MAX_FLAWS)
        return;

    UNROLLED(shape, BOXES.length()) {
        ivec2 size   = min(BOXES[shape], cell_count(0));
        uvec4 counts = uvec4(0), slopes = uvec4(0);

        LOOP(y, size.y) {
            UNROLLED(x, BOXES[shape].x) {
                int index = clamped_index(cell + ivec2(x, y));
                counts += unpack_bytes(x < size.x ? cells.v[index].counts : 0u);
                slopes += unpack_bytes(x < size.x ? cells.v[index].slopes : 0u);
            }
        }
        if (inside(cell + size - 1, cell_count(0)) && is_clean(BOXES[shape], counts, slopes))
            boxes |= 1u << shape;
    }
    cells.v[cell_index(0, cell)].boxes = boxes;
}

#endif /* VULKAN */
