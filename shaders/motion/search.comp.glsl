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
 * Motion at one level of the pyramid, from the median of the 3x3 blocks round
 * the parent. By seeds, an object too small for that can keep its own vector.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnSearchArgs) {
    AvdnAddress guides[2]; ///< workgroup z searches from guides[z] in the other
    AvdnAddress parents;   ///< the maps of the level above
    AvdnAddress lights;    ///< of the top level
    AvdnAddress vectors;   ///< written: a map for each z
    int32_t     level;
    int32_t     is_pair;   ///< else the map is part of a track, and tells of no light
};

#define SEARCH_WORKGROUP 128, 1
#define SEARCH_AREA      8, 4 ///< blocks that are matched

#ifdef VULKAN

#pragma parameter TILE /* side of the square of offsets that is scored: 3 or 4 */
#pragma parameter SPAN /* see block.glsl */

#define ARGS      AvdnSearchArgs
#define WORKGROUP SEARCH_WORKGROUP

#include "../common.glsl"
#include "block.glsl"

#extension GL_KHR_shader_subgroup_vote : require

STATIC_ASSERT(the_area_fits, ivec2(SEARCH_AREA) == OWN_BLOCKS && LOCAL_X == OWN_LANES);

/* A grid of parents, over the whole picture, votes on whether the camera stands still. */
const ivec2 VOTERS = ivec2(16, 8);
const uint  QUORUM = 80;
STATIC_ASSERT(each_lane_asks_one_voter, VOTERS.x * VOTERS.y == LOCAL_X);

/* Parents this slow, in eighths, are at rest. Those at the top are few, and get more room. */
const int REST     = 1;
const int TOP_REST = 2;

/* A match is distinct under this share of the mean error of its tile. */
const float DISTINCT = 0.4;

shared uint votes;

bool camera_is_still(int map)
{
    ivec2 voter  = ivec2(lane() % VOTERS.x, lane() / VOTERS.x);
    ivec2 parent = (2 * voter + 1) * block_count(args.level + 1) / (2 * VOTERS);
    ivec2 speed  = abs(vector_offset(load_vector(args.parents, args.level + 1, map, parent)));

    if (lane() == 0)
        votes = 0;
    barrier();
    if (max(speed.x, speed.y) <= (args.level + 2 == AVDN_LEVELS ? TOP_REST : REST))
        atomicAdd(votes, 1u);
    barrier();
    return votes >= QUORUM;
}

ivec2 median3(ivec2 a, ivec2 b, ivec2 c)
{
    return max(min(a, b), min(max(a, b), c));
}

ivec2 parent_offset(ivec2 block, int i)
{
    int map      = int(gl_WorkGroupID.z);
    ivec2 parent = (block >> 1) + ivec2(i % 3, i / 3) - 1;
    return 2 * vector_offset(load_vector(args.parents, args.level + 1, map, parent));
}

ivec2 parent_median(ivec2 block)
{
    ivec2 low[3], middle[3], high[3];
    UNROLLED(row, 3) {
        ivec2 a = parent_offset(block, 3 * row);
        ivec2 b = parent_offset(block, 3 * row + 1);
        ivec2 c = parent_offset(block, 3 * row + 2);
        low[row]    = min(min(a, b), c);
        middle[row] = median3(a, b, c);
        high[row]   = max(max(a, b), c);
    }
    return median3(max(max(low[0], low[1]), low[2]),
                   median3(middle[0], middle[1], middle[2]),
                   min(min(high[0], high[1]), high[2]));
}

/* A large object drags the top blocks round it, so they cannot rule out a still ground. */
float stillness_under(ivec2 median, int map)
{
    if (camera_is_still(map) || max(abs(median.x), abs(median.y)) <= 2 * REST)
        return STILL;
    return args.level + 1 == TOP ? TOP_STILL : 1.0;
}

bool near(ivec2 a, ivec2 b)
{
    return all(lessThanEqual(abs(whole_pixels(a) - whole_pixels(b)), ivec2(1)));
}

/*
 * The tile will cover what is near the median, so only seeds far from it are
 * scored: the block's own parent, and those on its two sides.
 */
ivec2 best_seed(AvdnAddress target, ivec2 block, ivec2 median)
{
    ivec2 sides    = (block & 1) * 2 - 1;
    ivec2 seeds[3] = { parent_offset(block, 4), parent_offset(block, 4 + sides.x),
                       parent_offset(block, 4 + 3 * sides.y) };
    uint todo      = 0;

    UNROLLED(i, 3) {
        bool known = near(seeds[i], median);
        UNROLLED(j, i)
            known = known || ((todo >> j & 2u) != 0 && near(seeds[i], seeds[j]));
        todo |= known ? 0u : 2u << i | 1u;
    }

    ivec2 best   = median;
    float lowest = 1e30;
    for (; subgroupAny(todo != 0); todo &= todo - 1) {
        ivec2 seed = median;
        UNROLLED(i, 3)
            seed = findLSB(todo) == i + 1 ? seeds[i] : seed;

        ivec2 offset = reachable(whole_pixels(seed));
        float score  = pulled(error_at(target, offset), offset, median);
        if (score < lowest) {
            lowest = score;
            best   = seed;
        }
    }
    return best;
}

/* Later stages see the pictures as they are, so the error is told without the change of light. */
uvec2 in_own_light(AvdnAddress own, AvdnAddress target, ivec2 offset)
{
    load_block(own, block_level, own_block());
    return make_vector(offset, error_at(target, whole_pixels(offset)));
}

float tile_mean(vec4 errors)
{
    float sum = 0.0;

    UNROLLED(x, TILE)
        sum += errors[x];
    return block_sum((lane() & 3) < TILE ? sum : 0.0) / (TILE * TILE * BLOCK_AREA);
}

void main()
{
    int map            = int(gl_WorkGroupID.z);
    ivec2 block        = own_block();
    ivec2 top          = block_at(block * 8 + 8 >> TOP - args.level);
    vec2 light         = Lights(args.lights).v[block_index(TOP, map, top)];
    ivec2 median       = parent_median(block);
    AvdnAddress target = args.guides[1 - map];
    float score;

    load_block(args.guides[map], args.level, block);
    stillness = stillness_under(median, map);
    [[dont_flatten]] if (light != SAME_LIGHT)
        relight(light);

    ivec2 centre = reachable(tile_centre(best_seed(target, block, median)));
    vec4 errors  = row_errors(target, centre);
    uvec2 vector = best_match(errors, centre, median, score);
    uint flags   = vector_error(vector) < DISTINCT * tile_mean(errors) ? AVDN_MATCH_DISTINCT : 0u;

    /* No motion is exact, where a seed may be a pixel off, so it must beat the whole tile. */
    if (!inside(TILE_REACH - centre, ivec2(TILE))) {
        float error = error_at(target, ivec2(0));

        if (pulled(error, ivec2(0), median) < score)
            vector = with_doubts_of(make_vector(ivec2(0), error), vector);
    }
    if (light != SAME_LIGHT)
        vector = with_doubts_of(in_own_light(args.guides[map], target, vector_offset(vector)),
                                vector);
    if (args.is_pair != 0)
        vector = with_variance(vector, moments(block_sums(reference_sums())).y / BLOCK_AREA) |
                 uvec2(0, flags);
    store_own_vector(args.vectors, args.level, map, vector);
}

#endif /* VULKAN */
