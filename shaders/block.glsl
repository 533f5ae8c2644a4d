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
 * Matching a 16x16 block. Four lanes own it, a quarter each, and all four end
 * with the same result. With ZERO_MEAN a change of brightness costs nothing.
 */

#extension GL_KHR_shader_subgroup_shuffle : require

#include "match.glsl"
#include "vectors.glsl"

const float BLOCK_AREA = 256.0;

/*
 * A match pays this share of its error for each pixel, up to PULL_LIMIT, that
 * it lies from the prediction. In flat areas the error is the noise, so the
 * cost scales with it. Best of a ladder at sigma 4 to 25.
 */
#ifndef PULL
#define PULL 0.04
#endif
#ifndef PULL_LIMIT
#define PULL_LIMIT 4.0
#endif

/* Noise bends a parabola too: this share of the error flattens it. */
#ifndef PARABOLA_DAMPING
#define PARABOLA_DAMPING 0.75
#endif

int   block_level;
ivec2 block_origin;
float block_variance;

int lane()
{
    return int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
}

/* Workgroups own 8x4 blocks. */
ivec2 own_block()
{
    return workgroup() * ivec2(8, 4) + ivec2(lane() >> 2 & 7, lane() >> 5);
}

float block_sum(float quarter)
{
    quarter += subgroupShuffleXor(quarter, 1);
    return quarter + subgroupShuffleXor(quarter, 2);
}

int quarter_index(ivec2 offset)
{
    ivec2 quarter = ivec2(lane(), lane() >> 1) & 1;
    return guide_index(block_level, block_origin + offset + quarter * AVDN_PATCH);
}

void load_block(AvdnAddress guide, int level, ivec2 block)
{
    block_level  = level;
    block_origin = min(block, block_count(level) - 1) * 8;
    load_reference(guide, quarter_index(ivec2(0)));

    float mean     = block_sum(reference_sum) / BLOCK_AREA;
    block_variance = max(block_sum(reference_energy) / BLOCK_AREA - mean * mean, 0.0);
}

/* Keeps the tile round an offset, and the word read beyond it, in the margin. */
ivec2 reachable(ivec2 offset)
{
    int margin = AVDN_GUIDE_MARGIN >> block_level;
    ivec2 last = (GUIDE_SIZE >> block_level) - margin - 16 - TILE_REACH - 4;
    return clamp(block_origin + offset, ivec2(TILE_REACH - margin), last) - block_origin;
}

float block_error(vec2 sums)
{
#if ZERO_MEAN
    float difference = block_sum(sums.y);
    return max(block_sum(sums.x) - difference * difference / BLOCK_AREA, 0.0);
#else
    return block_sum(sums.x);
#endif
}

/* The 1 lets the prediction win among perfect matches. */
float pulled(float error, ivec2 offset, ivec2 prediction)
{
    vec2 away = abs(vec2(offset) - vec2(prediction) / AVDN_SUBPEL);
    return (error + 1.0) * (1.0 + PULL * min(away.x + away.y, PULL_LIMIT));
}

float error_at(AvdnAddress guide, ivec2 offset)
{
    return block_error(match_patch(guide, quarter_index(offset)));
}

uvec2 make_vector(ivec2 offset, float error)
{
    return uvec2(pack_point(offset), packHalf2x16(vec2(error / BLOCK_AREA, block_variance)));
}

/*
 * The best match in the tile round `centre`, placed between pixels by a
 * parabola. The centre wins a tie, and after it the first in raster order.
 */
uvec2 search_tile(AvdnAddress guide, ivec2 centre, ivec2 prediction, out float best)
{
    vec2 sums[TILE * TILE];
    float errors[TILE * TILE];

    centre = reachable(centre);
    match_tile(guide, quarter_index(centre), sums);
    UNROLLED(i, TILE * TILE)
        errors[i] = block_error(sums[i]);

    ivec2 found;
    float error;
    vec2 before, after;
    UNROLLED(n, TILE * TILE + 1) {
        int i       = n == 0 ? TILE * TILE / 2 : n - 1;
        ivec2 at    = ivec2(i % TILE, i / TILE);
        float score = pulled(errors[i], centre + at - TILE_REACH, prediction);
        if (n == 0 || score < best) {
            /* On the rim both sides are the point itself: no parabola. */
            ivec2 side = ivec2(1, TILE) * ivec2(lessThan(abs(at - TILE_REACH), ivec2(TILE_REACH)));
            best   = score;
            found  = at;
            error  = errors[i];
            before = vec2(errors[i - side.x], errors[i - side.y]);
            after  = vec2(errors[i + side.x], errors[i + side.y]);
        }
    }

    vec2 bend     = 2.0 * max(before + after - 2.0 * error, 0.0) + PARABOLA_DAMPING * error;
    vec2 fraction = error > 0.0 ? clamp((before - after) / bend, -0.5, 0.5) : vec2(0.0);
    ivec2 offset  = (centre + found - TILE_REACH) * AVDN_SUBPEL;
    return make_vector(offset + ivec2(roundEven(fraction * AVDN_SUBPEL)), error);
}
