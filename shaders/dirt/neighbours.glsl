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

/* What the dirt stage's kernels share. Each has a workgroup for a cell, and args.neighbours. */

#include "../motion/vectors.glsl"
#include "../steer/noise_map.glsl"

ARRAY(Outliers, AvdnOutliers, 4);
ARRAY(Specks, AvdnSpeck, 4);

STATIC_ASSERT(a_workgroup_is_a_cell, LOCAL_X == AVDN_CELL && LOCAL_Y == AVDN_CELL);

const int   CENTRE = AVDN_NEIGHBOURS;
const ivec2 CELLS  = (ivec2(WIDTH, HEIGHT) + AVDN_CELL - 1) / AVDN_CELL;

/* Dust grows with the resolution of a scan. This is its scale, in cells. */
const int SPECK_SCALE = max(1, (max(WIDTH, HEIGHT) + 320) / 640);

int id = int(gl_LocalInvocationIndex);

int cell_index(ivec2 cell)
{
    return cell.y * (STRIDE / AVDN_CELL) + cell.x;
}

/* A blob counts the outliers of up to 3x3 cells, and adds up their luma. Blobs can be added. */
const ivec2 BLOB_LUMA_BITS = ivec2(0, 20);
const ivec2 BLOB_SIZE_BITS = ivec2(20, 12);

uint blob_of(float luma)
{
    return to_bits(1, BLOB_SIZE_BITS) | to_bits(uint(clamp(luma, 0.0, 255.0)), BLOB_LUMA_BITS);
}

float blob_size(uint blob)
{
    return float(get_bits(blob, BLOB_SIZE_BITS));
}

float blob_luma(uint blob)
{
    return float(get_bits(blob, BLOB_LUMA_BITS)) / max(blob_size(blob), 1.0);
}

/* Lanes ask for different neighbours, and an array of push constants may not be indexed so. */
int time_of(int neighbour)
{
    int time = 0;

    UNROLLED(i, AVDN_NEIGHBOURS)
        time = i == neighbour ? args.neighbours.times[i] : time;
    return time;
}

AvdnAddress pixels_of(int neighbour)
{
    int slot = args.neighbours.centre + time_of(neighbour);
    return SlotTable(args.neighbours.slots).v.slots[slot].pixels;
}

/* Reflects a point into an area, without repeating the edge. */
ivec2 mirror(ivec2 p, ivec2 size)
{
    return max(size - 1 - abs(size - 1 - abs(p)), 0);
}

#define CELL_SIGMA noise_sigma(args.map, 0, workgroup() * AVDN_CELL)
