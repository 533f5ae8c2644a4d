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

#include "../../layout.h"

AVDN_STRUCT(AvdnCoarseArgs) {
    AvdnAddress guides[2]; ///< workgroup z searches from guides[z] in the other
    AvdnAddress vectors;   ///< written: a map for each z
};

#define COARSE_WORKGROUP 64, 1
#define COARSE_AREA      1, 1 ///< blocks

#ifdef VULKAN

#define ARGS      AvdnCoarseArgs
#define WORKGROUP COARSE_WORKGROUP

/* Brightness is ignored, so that a fade or a flash is no cut. */
#define ZERO_MEAN 1
#define TILE      5

#include "../common.glsl"
#include "block.glsl"

const int TOP   = AVDN_LEVELS - 1;
const int TILES = 4; /* each way, for offsets of -10 to 9 */
STATIC_ASSERT(four_lanes_own_a_tile, LOCAL_X == 4 * TILES * TILES);

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];

void main()
{
    int map   = int(gl_WorkGroupID.z);
    int tile  = lane() >> 2;
    float score;

    load_block(args.guides[map], TOP, workgroup());
    ivec2 centre = (ivec2(tile % TILES, tile / TILES) - TILES / 2) * TILE + TILE_REACH;
    uvec2 vector = search_tile(args.guides[1 - map], centre, ivec2(0), score);

    /* The scene kernel needs the variance of the block. */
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
        Vectors(args.vectors).v[block_index(TOP, map, workgroup())] = vectors[best];
    }
}

#endif /* VULKAN */
