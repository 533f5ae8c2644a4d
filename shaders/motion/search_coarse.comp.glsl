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
 * Motion at the top of the pyramid: a workgroup tries every offset of a block.
 * Brightness and contrast are ignored, so that a fade or a flash is no cut.
 */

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
#define TILE      4
#define SPAN      1

#include "../common.glsl"
#include "block.glsl"

const int TILES = 5; /* each way, for offsets of -10 to 9 */
STATIC_ASSERT(four_lanes_own_a_tile, LOCAL_X >= 4 * TILES * TILES);

/* A change of light is believed if it divides an error by this. A guess, which keeps real cuts. */
const float RELIGHT_COST = 2.5;

shared float scores[TILES * TILES];
shared uvec2 vectors[TILES * TILES];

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

/* Those in this lane's row of the tile. */
vec4 tile_errors(AvdnAddress guide, ivec2 centre, vec2 own_sums, float energy)
{
    mat4 quarters[3];
    Sums sums[TILE * TILE];

    match_tile(guide, quarter_index(centre), sums);
    UNROLLED(i, TILE * TILE) {
        quarters[0][i / TILE][i % TILE] = sums[i].pixels;
        quarters[1][i / TILE][i % TILE] = sums[i].squares;
        quarters[2][i / TILE][i % TILE] = squared_distance(sums[i]);
    }

    vec4 pixels     = share_rows(quarters[0]);
    vec4 difference = pixels - own_sums.y;
    vec4 errors     = max(share_rows(quarters[2]) - difference * difference / BLOCK_AREA, 0.0);
    vec4 energies   = max(share_rows(quarters[1]) - pixels * pixels / BLOCK_AREA, 0.0);

    return min(errors, RELIGHT_COST * at_own_contrast(errors, energy, energies));
}

vec2 light_at(AvdnAddress guide, ivec2 offset, vec2 own)
{
    Sums sums  = match_patch(guide, quarter_index(offset));
    vec2 other = moments(block_sums(sums));
    float gain = gains(own.y, other.yyyy).x;

    float whole = block_sum(squared_distance(sums));
    float error = max(whole - BLOCK_AREA * (other.x - own.x) * (other.x - own.x), 0.0);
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
    vec2 sums    = block_sums(reference_sums());
    vec2 own     = moments(sums);
    uvec2 vector = best_match(tile_errors(target, centre, sums, own.y), centre, ivec2(0), score);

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

        if (lane() == 0) {
            Vectors(args.vectors).v[index] = with_variance(vectors[best], own.y / BLOCK_AREA);
            Lights(args.lights).v[index]   = light;
        }
    }
}

#endif /* VULKAN */
