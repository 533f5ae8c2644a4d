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
 * with the same result. Where the kernel defines SPAN as 2, only every second
 * block of each row and column is matched, and stands for the three after it.
 */

#extension GL_KHR_shader_subgroup_shuffle : require

#include "match.glsl"
#include "vectors.glsl"

STATIC_ASSERT(a_lane_takes_a_row_of_the_tile, TILE <= 4);

const float BLOCK_AREA = 256.0;
const int   TOP        = AVDN_LEVELS - 1;

/*
 * A match pays this share of its error for each pixel, up to PULL_LIMIT, that
 * it lies from the prediction. In flat areas the error is the noise, so the
 * cost scales with it. Half as much loses 0.04 dB at sigma 25. Beyond that limit
 * lie so many offsets that one fits the noise by luck, so they count FAR times.
 */
const float PULL       = 0.04;
const float PULL_LIMIT = 4.0;
const float FAR        = 1.2;

/*
 * A camera's own filter and an encoder carry noise into the next frame, where
 * it matches itself at no motion, and a little at one pixel. Where motion is
 * predicted, those errors count so many times.
 */
const float STUCK      = 3.0;
const float NEAR_STUCK = 1.3;

/*
 * Where no motion is expected, a match that stands still counts this share of its
 * error. Noise alone moves an error by a tenth, which hides detail as faint as stars.
 */
const float STILL     = 0.8;
const float TOP_STILL = 0.9; /* at the coarsest levels, where nothing tells yet */

/* The most that light changes contrast by. Beyond it, any slope would match any other. */
const float MAX_GAIN = 8.0;

/* Noise bends a parabola too: this share of the error flattens it. */
const float PARABOLA_DAMPING = 0.75;

/* The doubt of an offset, in its units squared, is this times the error over the curvature. */
const float DOUBT    = 8.0;
const float ROUNDING = 1.0 / 6.0; /* the variance that rounding to 8 bits gives a difference */

int   block_level;
ivec2 block_origin;
float stillness = 1.0; /* under 1 where no motion is expected, as STILL is */

int lane()
{
    return int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
}

const ivec2 OWN_BLOCKS = ivec2(8, 4); /* of a workgroup */
const int   OWN_LANES  = 4 * OWN_BLOCKS.x * OWN_BLOCKS.y;

ivec2 own_block()
{
    return SPAN * (workgroup() * OWN_BLOCKS + ivec2(lane() >> 2 & 7, lane() >> 5));
}

void store_own_vector(AvdnAddress maps, int level, int map, uvec2 vector)
{
    ivec2 block = own_block() + (ivec2(lane(), lane() >> 1) & 1);

    if ((lane() & 3) < SPAN * SPAN && inside(block, block_count(level)))
        Vectors(maps).v[block_index(level, map, block)] = vector;
}

/* A light is a gain and an offset in codes, from the reference to the other picture. */
const vec2 SAME_LIGHT = vec2(1.0, 0.0);

ARRAY(Lights, vec2, 8); /* one for each block of the top level */
#if SPAN == 1
POINTER(EightBytes, uvec2, 8);
#else
POINTER(EightBytes, uvec2, 4);
#endif

float block_sum(float quarter)
{
    quarter += subgroupShuffleXor(quarter, 1);
    return quarter + subgroupShuffleXor(quarter, 2);
}

/* Of a block: the sum of the squares of its pixels, and of those. */
vec2 block_sums(Sums quarter)
{
    return vec2(block_sum(quarter.squares), block_sum(quarter.pixels));
}

/* Its mean, and its energy about that. */
vec2 moments(vec2 sums)
{
    return vec2(sums.y / BLOCK_AREA, max(sums.x - sums.y * sums.y / BLOCK_AREA, 0.0));
}

int quarter_index(ivec2 offset)
{
    ivec2 quarter = ivec2(lane(), lane() >> 1) & 1;
    return guide_index(block_level, block_origin + offset + quarter * AVDN_PATCH);
}

/* One that stands for four lies amid them. */
ivec2 origin_of(ivec2 block)
{
    return block * 8 + (SPAN - 1) * 4;
}

void load_block(AvdnAddress guide, int level, ivec2 block)
{
    block_level  = level;
    block_origin = origin_of(min(block, block_count(level) - 1));
    UNROLLED(y, AVDN_PATCH)
        reference[y] = EightBytes(advance(guide, quarter_index(ivec2(0)) + y * GUIDE_SIZE.x)).v;
}

/* Keeps the tile round an offset, and the word read beyond it, in the margin. */
ivec2 reachable(ivec2 offset)
{
    int margin = AVDN_GUIDE_MARGIN >> block_level;
    ivec2 last = (GUIDE_SIZE >> block_level) - margin - 16 - TILE_REACH - 4;
    return clamp(block_origin + offset, ivec2(TILE_REACH - margin), last) - block_origin;
}

/* The 1 lets the prediction win among perfect matches. */
float pulled(float error, ivec2 offset, ivec2 prediction)
{
    vec2 away   = abs(vec2(offset) - vec2(prediction) / AVDN_SUBPEL);
    int moved   = abs(offset.x) + abs(offset.y);
    bool moving = max(abs(prediction.x), abs(prediction.y)) > AVDN_SUBPEL / 2;
    bool lags   = moving && (moved == 0 || moved == 1 && max(away.x, away.y) >= 1.0);
    float stuck = !lags ? 1.0 : moved == 0 ? STUCK : NEAR_STUCK;
    float steps = away.x + away.y;
    float pull  = steps > PULL_LIMIT ? FAR * (1.0 + PULL * PULL_LIMIT) : 1.0 + PULL * steps;

    return (error + 1.0) * (stillness == 1.0 ? stuck * pull : moved == 0 ? stillness : pull);
}

float error_at(AvdnAddress guide, ivec2 offset)
{
    return block_sum(squared_distance(match_patch(guide, quarter_index(offset))));
}

/* The result clips, as a flash does. */
void relight(vec2 light)
{
    UNROLLED(i, 2 * AVDN_PATCH)
        reference[i / 2][i % 2] = packUnorm4x8(unpackUnorm4x8(reference[i / 2][i % 2]) * light.x +
                                               light.y / 255.0);
}

uvec2 make_vector(ivec2 offset, float error)
{
    return pack_vector(offset, error / BLOCK_AREA);
}

/* The centre of the tile that lies most evenly round an offset. */
ivec2 tile_centre(ivec2 offset)
{
    return TILE % 2 != 0 ? whole_pixels(offset) : (offset >> 3) + 1;
}

/* Lane i of the four gets the sum of their rows i. */
vec4 share_rows(mat4 rows)
{
    bool lower = (lane() & 2) != 0, odd = (lane() & 1) != 0;
    vec4 even_row = (lower ? rows[2] : rows[0]) + subgroupShuffleXor(lower ? rows[0] : rows[2], 2);
    vec4 odd_row  = (lower ? rows[3] : rows[1]) + subgroupShuffleXor(lower ? rows[1] : rows[3], 2);

    return (odd ? odd_row : even_row) + subgroupShuffleXor(odd ? even_row : odd_row, 1);
}

/* The errors of the block in this lane's row of the tile. */
vec4 row_errors(AvdnAddress guide, ivec2 centre)
{
    mat4 squares = mat4(0.0);
    Sums sums[TILE * TILE];

    match_tile(guide, quarter_index(centre), sums);
    UNROLLED(i, TILE * TILE)
        squares[i / TILE][i % TILE] = squared_distance(sums[i]);
    return share_rows(squares);
}

/* Positive floats sort as their bits do. The last four give way to the position. */
ivec2 best_position(vec4 errors, ivec2 corner, ivec2 prediction, out float score)
{
    int y     = lane() & 3;
    uint best = ~0u;

    UNROLLED(x, TILE) {
        uint bits = floatBitsToUint(pulled(errors[x], corner + ivec2(x, y), prediction));
        best      = min(best, y < TILE ? (bits | 15u) - (4 * y + x) : ~0u);
    }
    best  = min(best, subgroupShuffleXor(best, 1));
    best  = min(best, subgroupShuffleXor(best, 2));
    score = uintBitsToFloat(best | 15u);
    return ivec2(~best, ~best >> 2) & 3;
}

float element(vec4 v, int i)
{
    return i < 2 ? (i == 0 ? v.x : v.y) : i == 2 ? v.z : v.w;
}

/*
 * The best match in the tile round `centre`, placed between pixels by a
 * parabola. The last in raster order wins a tie.
 */
uvec2 best_match(vec4 errors, ivec2 centre, ivec2 prediction, out float score)
{
    ivec2 at = best_position(errors, centre - TILE_REACH, prediction, score);

    /* On the rim, the parabola is that through the nearest three positions. */
    ivec2 middle = clamp(at, 1, TILE - 2);
    uint first   = gl_SubgroupInvocationID & ~3u;
    vec4 row     = subgroupShuffle(errors, first + at.y);
    vec3 across  = middle.x == 1 ? row.xyz : row.yzw;
    vec3 down;
    UNROLLED(i, 3)
        down[i] = subgroupShuffle(element(errors, at.x), first + middle.y + i - 1);

    float error    = element(row, at.x);
    vec2 before    = vec2(across.x, down.x);
    vec2 after     = vec2(across.z, down.z);
    vec2 curvature = 2.0 * max(before + after - 2.0 * vec2(across.y, down.y), 0.0);
    vec2 descent   = before - after - curvature * vec2(at - middle);
    vec2 vertex    = descent / (curvature + PARABOLA_DAMPING * error);
    vec2 fraction  = error > 0.0 ? clamp(vertex, -0.5, 0.5) : vec2(0.0);
    ivec2 offset   = (centre + at - TILE_REACH) * AVDN_SUBPEL;

    /* From the rim, it would push a sharp match at rest half a pixel outward. */
    if (offset == ivec2(0))
        fraction *= vec2(equal(at, middle));
    return with_doubts(make_vector(offset + ivec2(roundEven(fraction * AVDN_SUBPEL)), error),
                       DOUBT * (error + ROUNDING * BLOCK_AREA) / (curvature + error / 32.0 + 1.0));
}
