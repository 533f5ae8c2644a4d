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
 * with the same result. If the kernel defines ZERO_MEAN as 1, a change of
 * brightness costs nothing.
 */

#extension GL_KHR_shader_subgroup_shuffle : require

#include "match.glsl"
#include "vectors.glsl"

const float BLOCK_AREA = 256.0;

/*
 * A match pays this share of its error for each pixel, up to PULL_LIMIT, that
 * it lies from the prediction. In flat areas the error is the noise, so the
 * cost scales with it. Half as much loses 0.04 dB at sigma 25.
 */
const float PULL       = 0.04;
const float PULL_LIMIT = 4.0;

/* Noise bends a parabola too: this share of the error flattens it. */
const float PARABOLA_DAMPING = 0.75;

int   block_level;
ivec2 block_origin;

int lane()
{
    return int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
}

const ivec2 OWN_BLOCKS = ivec2(8, 4); /* of a workgroup */
const int   OWN_LANES  = 4 * OWN_BLOCKS.x * OWN_BLOCKS.y;

ivec2 own_block()
{
    return workgroup() * OWN_BLOCKS + ivec2(lane() >> 2 & 7, lane() >> 5);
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
    block_level     = level;
    block_origin    = min(block, block_count(level) - 1) * 8;
    reference_guide = guide;
    reference_at    = quarter_index(ivec2(0));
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
    return uvec2(pack_point(offset), packHalf2x16(vec2(error / BLOCK_AREA, 0.0)));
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

    float error = errors[TILE * TILE / 2];
    int found   = TILE * TILE / 2;
    best        = pulled(error, centre, prediction);
    UNROLLED(i, TILE * TILE) {
        ivec2 offset = centre + ivec2(i % TILE, i / TILE) - TILE_REACH;
        float score  = pulled(errors[i], offset, prediction);
        error = score < best ? errors[i] : error;
        found = score < best ? i : found;
        best  = min(score, best);
    }

    /* On the rim, the parabola is that through the nearest three positions. */
    ivec2 at     = ivec2(found % TILE, found / TILE);
    ivec2 middle = clamp(at, 1, TILE - 2);
    ivec2 line   = ivec2(at.y * TILE + middle.x, middle.y * TILE + at.x);
    vec2 before = vec2(0.0), between = vec2(0.0), after = vec2(0.0);
    UNROLLED(i, TILE * TILE) {
        bvec2 here = equal(line, ivec2(i));
        ivec2 back = max(i - ivec2(1, TILE), 0);
        ivec2 on   = min(i + ivec2(1, TILE), TILE * TILE - 1);
        before  = mix(before, vec2(errors[back.x], errors[back.y]), here);
        between = mix(between, vec2(errors[i]), here);
        after   = mix(after, vec2(errors[on.x], errors[on.y]), here);
    }

    vec2 curvature = 2.0 * max(before + after - 2.0 * between, 0.0);
    vec2 descent   = before - after - curvature * vec2(at - middle);
    vec2 vertex    = descent / (curvature + PARABOLA_DAMPING * error);
    vec2 fraction  = error > 0.0 ? clamp(vertex, -0.5, 0.5) : vec2(0.0);
    ivec2 offset   = (centre + at - TILE_REACH) * AVDN_SUBPEL;
    return make_vector(offset + ivec2(roundEven(fraction * AVDN_SUBPEL)), error);
}
