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

/* Motion at the top of the pyramid: a workgroup tries every offset of a block. */

#include "common.glsl"
#include "block.glsl"

const int TILES = 5; /* each way, for a reach of 12 */

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];

void main()
{
    int field = int(gl_WorkGroupID.z);
    int tile  = min(lane() >> 2, TILES * TILES - 1);
    float score;

    load_block(args.guides[field], args.level, workgroup());
    ivec2 centre = (ivec2(tile % TILES, tile / TILES) - TILES / 2) * TILE;
    uvec2 vector = search_tile(args.guides[1 - field], centre, ivec2(0), score);
    if (lane() == 4 * tile) {
        scores[tile]  = score;
        vectors[tile] = vector;
    }
    barrier();

    if (lane() == 0) {
        int best = TILES * TILES / 2;
        UNROLLED(i, TILES * TILES)
            if (scores[i] < scores[best])
                best = i;
        Vectors(args.vectors).v[block_index(args.level, field, workgroup())] = vectors[best];
    }
}
