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
    AvdnAddress lights;    ///< written: a gain and an offset for each of those vectors
};

#define COARSE_WORKGROUP 128, 1
#define COARSE_AREA      1, 1 ///< blocks

#ifdef VULKAN

#define ARGS      AvdnCoarseArgs
#define WORKGROUP COARSE_WORKGROUP

/* Brightness and contrast are ignored, so that a fade or a flash is no cut. */
#define EXACT_MATCH
#define ZERO_MEAN 1
#define TILE      4

#include "../common.glsl"
#include "block.glsl"

const int TILES = 5; /* each way, for offsets of -10 to 9 */
STATIC_ASSERT(four_lanes_own_a_tile, LOCAL_X >= 4 * TILES * TILES);

/* The most that light changes contrast by. Beyond it, any slope would match any other. */
const float MAX_GAIN = 8.0;

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];
shared vec4  matched[2][LOCAL_X]; /* Intel has no registers left for these */

/* The mean of the block at an offset in a guide, and its energy about that. */
vec2 moments(AvdnAddress guide, ivec2 offset)
{
    reference_light = vec2(0.0);

    vec2 sums = match_patch(guide, quarter_index(offset));
    return vec2(block_sum(sums.y) / BLOCK_AREA, block_error(sums));
}

/* The factor on contrast between blocks of two energies. Under a code, there is none to go by. */
vec4 gains(float own, vec4 others)
{
    return clamp(sqrt((others + BLOCK_AREA) / (own + BLOCK_AREA)), 1.0 / MAX_GAIN, MAX_GAIN);
}

/* What is left of some errors, once the other blocks have the contrast of the reference. */
vec4 at_own_contrast(vec4 errors, float own, vec4 others)
{
    vec4 gain = gains(own, others);

    return max(own + (others / gain - (own + others - errors)) / gain, 0.0);
}

/* Against black, the error of a block is its energy. */
void match_twice(AvdnAddress guide, ivec2 centre)
{
    LOOP(lit, 2) {
        reference_light      = lit * SAME_LIGHT;
        matched[lit][lane()] = row_errors(guide, centre);
    }
}

vec4 tile_errors(float energy)
{
    vec4 errors = matched[1][lane()];

    return min(errors, RELIGHT_COST * at_own_contrast(errors, energy, matched[0][lane()]));
}

vec2 light_at(AvdnAddress guide, ivec2 offset, vec2 own)
{
    vec2 other = moments(guide, offset);
    float gain = gains(own.y, other.yyyy).x;

    reference_light = SAME_LIGHT;

    float error = error_at(guide, offset);
    float whole = error + BLOCK_AREA * (other.x - own.x) * (other.x - own.x);
    float left  = gain * at_own_contrast(vec4(error), own.y, other.yyyy).x + BLOCK_AREA;
    return RELIGHT_COST * left < whole ? vec2(gain, other.x - gain * own.x) : SAME_LIGHT;
}

void main()
{
    int map            = int(gl_WorkGroupID.z);
    int tile           = min(lane() >> 2, TILES * TILES - 1);
    AvdnAddress target = args.guides[1 - map];
    float score;

    stillness = TOP_STILL;
    load_block(args.guides[map], TOP, workgroup());

    ivec2 centre = reachable((ivec2(tile % TILES, tile / TILES) - TILES / 2) * TILE);

    match_twice(target, centre);

    vec2 own     = moments(reference_guide, ivec2(0));
    uvec2 vector = best_match(tile_errors(own.y), centre, ivec2(0), score);

    if (lane() == 4 * tile) {
        scores[tile]  = score;
        vectors[tile] = vector;
    }
    barrier();

    if (lane() < 4) {
        int best = TILES * TILES / 2; /* the tile with no motion in it */
        LOOP(i, TILES * TILES)
            if (scores[i] < scores[best])
                best = i;

        vec2 light = light_at(target, whole_pixels(vector_offset(vectors[best])), own);
        int index  = block_index(TOP, map, workgroup());

        /* The scene kernel needs the variance of the block. */
        if (lane() == 0) {
            Vectors(args.vectors).v[index] = with_variance(vectors[best], own.y / BLOCK_AREA);
            Lights(args.lights).v[index]   = light;
        }
    }
}

#endif /* VULKAN */
