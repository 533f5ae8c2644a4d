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

#include "../common.glsl"
#include "block.glsl"

const int TILES = 4; /* each way, for offsets of -10 to 9 */

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];

void main()
{
    int field = int(gl_WorkGroupID.z);
    int tile  = lane() >> 2;
    float score;

    load_block(args.guides[field], args.level, workgroup());
    ivec2 centre = (ivec2(tile % TILES, tile / TILES) - TILES / 2) * TILE + TILE_REACH;
    uvec2 vector = search_tile(args.guides[1 - field], centre, ivec2(0), score);

    /* The scene pass needs the variance of the block. */
    vector.y |= packHalf2x16(vec2(0.0, block_error(reference_sums()) / BLOCK_AREA));
    if (lane() == 4 * tile) {
        scores[tile]  = score;
        vectors[tile] = vector;
    }
    barrier();

    if (lane() == 0) {
        int best = (TILES + 1) * TILES / 2; /* the tile with no motion in it */
        UNROLLED(i, TILES * TILES)
            if (scores[i] < scores[best])
                best = i;
        Vectors(args.vectors).v[block_index(args.level, field, workgroup())] = vectors[best];
    }
}
