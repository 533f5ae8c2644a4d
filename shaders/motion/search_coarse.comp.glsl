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

#include "../layout.h"

AVDN_STRUCT(AvdnCoarseArgs) {
    AvdnAddress guides[2]; ///< workgroup z searches from guides[z] in the other
    AvdnAddress vectors;   ///< written: a map for each z
};

#define COARSE_WORKGROUP 128, 1
#define COARSE_AREA      1, 1 ///< blocks

#ifdef VULKAN

#define ARGS      AvdnCoarseArgs
#define WORKGROUP COARSE_WORKGROUP

/* Brightness is ignored, so that a fade or a flash is no cut. That takes a second sum. */
#define EXACT_MATCH
#define ZERO_MEAN 1
#define TILE      4

#include "../common.glsl"
#include "block.glsl"

const int TOP   = AVDN_LEVELS - 1;
const int TILES = 5; /* each way, for offsets of -10 to 9 */
STATIC_ASSERT(four_lanes_own_a_tile, LOCAL_X >= 4 * TILES * TILES);

/* Nothing tells yet whether the camera moves, so this lies between STILL and 1. */
const float TOP_STILL = 0.9;

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];

/* The sum of the squares of the reference's pixels, and their sum. */
vec2 reference_sums()
{
    vec2 sums = vec2(0.0);

    LOOP(y, AVDN_PATCH) {
        Row row = reference_row(y);
        UNROLLED(x, AVDN_PATCH) {
            float pixel = float(row[x] & 0xFFu);
            sums       += vec2(pixel * pixel, pixel);
        }
    }
    return sums;
}

void main()
{
    int map   = int(gl_WorkGroupID.z);
    int tile  = min(lane() >> 2, TILES * TILES - 1);
    float score;

    stillness = TOP_STILL;
    load_block(args.guides[map], TOP, workgroup());
    ivec2 centre = (ivec2(tile % TILES, tile / TILES) - TILES / 2) * TILE;
    uvec2 vector = search_tile(args.guides[1 - map], centre, ivec2(0), score);

    /* The scene kernel needs the variance of the block. */
    float variance = block_error(reference_sums()) / BLOCK_AREA;
    if (lane() == 4 * tile) {
        scores[tile]  = score;
        vectors[tile] = vector;
    }
    barrier();

    if (lane() == 0) {
        int best = TILES * TILES / 2; /* the tile with no motion in it */
        LOOP(i, TILES * TILES)
            if (scores[i] < scores[best])
                best = i;
        Vectors(args.vectors).v[block_index(TOP, map, workgroup())] =
            with_variance(vectors[best], variance);
    }
}

#endif /* VULKAN */
