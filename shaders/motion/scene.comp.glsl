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

/* Tells the host whether a new picture is a repeat, a cut, or noisy. It is one workgroup. */

#include "../layout.h"

AVDN_STRUCT(AvdnSceneArgs) {
    AvdnAddress pixels;
    AvdnAddress pair;
    AvdnAddress coarse;     ///< the pair at AVDN_SCENE_LEVEL
    AvdnAddress changed;    ///< the word that ingest sets; reset here
    AvdnAddress statistics; ///< gets the summary, and totals of 0
    AvdnAddress report;     ///< gets the summary
    int32_t     first;      ///< the picture has no pair
};

#define SCENE_WORKGROUP 256, 1

#ifdef VULKAN

#define ARGS      AvdnSceneArgs
#define WORKGROUP SCENE_WORKGROUP

#include "../common.glsl"
#include "vectors.glsl"

/*
 * A cut leaves most of the coarse picture unexplained by motion. Noise does so
 * too where the picture is flat, but it fades at the coarse level: there, even
 * film grain keeps under NOISE_SHARE of the error that it causes at full size.
 * On test footage, water and fast action score up to 0.65, and cuts from 0.9.
 */
const float NOISE_SHARE   = 0.12;
const float CUT_THRESHOLD = 0.76;

/* A block whose error reaches this share of its variance has no match at all. */
const float UNRELATED = 0.5;

/* A block counts in proportion to its variance up to this, and fully beyond. */
const float FULL_VARIANCE = 100.0;

/* Weight of an imagined block that matches, so that near-flat pictures have no cuts. */
const float PRIOR = 0.02;

/* This share of the blocks that differ at all are taken to differ only by their noise. */
const float MATCHED_SHARE = 0.35;

/* The errors of a grid of blocks are counted in bins, so many to an octave, from this one up. */
const int   GRID         = 16;
const int   BINS         = 96;
const int   OCTAVE_BINS  = 4;
const float LEAST_OCTAVE = -8.0;

STATIC_ASSERT(an_invocation_has_a_block, GRID * GRID == LOCAL_X);

shared vec4 sums[LOCAL_X];
shared uint hashes[LOCAL_X];
shared float contrasts[LOCAL_X];
shared uint histogram[BINS];

uint scramble(uint x)
{
    x = (x ^ x >> 15) * 0x9E3779B1u;
    x = (x ^ x >> 13) * 0x9E3779B1u;
    return x ^ x >> 16;
}

/* The weight of a block, and that times the share which is unexplained. */
vec2 judge(int map, ivec2 block)
{
    const int SCALE = 1 << AVDN_SCENE_LEVEL;
    uvec2 vector    = load_vector(args.coarse, AVDN_SCENE_LEVEL, map, block);
    float fine      = 1e30;
    int distinct    = 0;

    UNROLLED(i, 4) {
        ivec2 child = (block + ivec2(i & 1, i >> 1)) * SCALE + SCALE / 4;
        uvec2 match = load_vector(args.pair, 0, map, child);

        /* Beyond that, the error comes from what the other picture shows, such as lettering. */
        fine      = min(fine, min(vector_error(match), 2.0 * vector_variance(match)));
        distinct += int(vector_is(match, AVDN_MATCH_DISTINCT));
    }

    float variance = max(vector_variance(vector) - 0.5 * NOISE_SHARE * fine, 0.0);
    float error    = max(vector_error(vector) - NOISE_SHARE * fine, 0.0);
    float weight   = min(variance / FULL_VARIANCE, 1.0);
    float share    = min(error / max(UNRELATED * variance, 1e-3), 1.0);

    /* Fine texture aliases at the coarse level, and matches only at full size. */
    return vec2(weight, distinct > 2 ? 0.0 : weight * share * share);
}

/* What the error of a match would be if all fine detail of a patch were noise. Slopes add none. */
float own_error(ivec2 origin)
{
    float sum = 0.0;

    IN_RUNS(i, AVDN_COEFFS / 4, 4) {
        ivec2 p     = origin + ivec2(i & 1 | (i & 2) << 1, i >> 2 & 1 | (i & 8) >> 1);
        float twist = 0.0;

        UNROLLED(j, 4)
            twist += clamped_sample(args.pixels, 0, p + 2 * ivec2(j & 1, j >> 1)) *
                     (j == 0 || j == 3 ? 1.0 : -1.0);
        sum += twist * twist / 2.0;
    }
    return sum / (AVDN_COEFFS / 4);
}

/* A change of light, or motion that was not followed, adds to the error but not to the detail. */
void count_error(ivec2 place, bool starts_scene)
{
    ivec2 block = (2 * place + 1) * block_count(0) / (2 * GRID);
    float error = own_error(block * AVDN_PATCH);

    if (!starts_scene)
        error = min(error, vector_error(load_vector(args.pair, 0, AVDN_BACKWARD, block)));

    float bin = (log2(max(error, 1e-9)) - LEAST_OCTAVE) * OCTAVE_BINS;
    if (error > 0.0)
        atomicAdd(histogram[int(clamp(bin, 0.0, BINS - 1.0))], 1);
}

/* Steering measures the noise only once the picture has a window, and that is too late. */
float rough_variance()
{
    uint count  = 0, below = 0;
    float place = 0.0; /* in bins, over each of which its errors are taken to be spread evenly */

    UNROLLED(i, BINS)
        count += histogram[i];
    UNROLLED(i, BINS) {
        place += clamp((MATCHED_SHARE * count - below) / max(histogram[i], 1e-3), 0.0, 1.0);
        below += histogram[i];
    }
    return count == 0 ? 0.0 : 0.5 * exp2(place / OCTAVE_BINS + LEAST_OCTAVE);
}

void main()
{
    int id         = int(gl_LocalInvocationID.x);
    ivec2 count    = block_count(AVDN_SCENE_LEVEL);
    vec4 sum       = vec4(0.0);
    float contrast = 0.0;

    if (id < BINS)
        histogram[id] = 0;

    if (args.first == 0) {
        for (int i = id; i < count.x * count.y; i += LOCAL_X) {
            ivec2 block = ivec2(i % count.x, i / count.x);
            uvec2 own   = load_vector(args.coarse, AVDN_SCENE_LEVEL, AVDN_BACKWARD, block);

            sum      += vec4(judge(AVDN_BACKWARD, block), judge(AVDN_FORWARD, block));
            contrast += vector_variance(own);
        }
    }

    uint where = scramble(uint(id) + 1);
    ivec2 spot = ivec2(where & 0xFFFFu, where >> 16) % plane_size(0);
    float code = clamped_sample(args.pixels, 0, spot);

    sums[id]      = sum;
    contrasts[id] = contrast;
    hashes[id]    = scramble(where + uint(clamp(code, 0.0, 255.0)));

    UNROLLED(level, findMSB(LOCAL_X)) {
        int gap = LOCAL_X / 2 >> level;
        barrier();
        if (id < gap) {
            sums[id]      += sums[id + gap];
            contrasts[id] += contrasts[id + gap];
            hashes[id]    += hashes[id + gap];
        }
    }
    barrier();

    vec2 unexplained = sums[0].yw / (sums[0].xz + PRIOR * count.x * count.y);
    bool cut         = max(unexplained.x, unexplained.y) > CUT_THRESHOLD;

    count_error(ivec2(id % GRID, id / GRID), args.first != 0 || cut);
    barrier();

    if (id == 0) {
        AvdnSummary summary;

        summary.repeat   = uint(args.first == 0 && Words(args.changed).v[0] == 0);
        summary.change   = uintBitsToFloat(Words(args.changed).v[0]);
        summary.cut      = uint(cut);
        summary.hash     = hashes[0];
        summary.variance = rough_variance();
        summary.contrast = contrasts[0] / (count.x * count.y);

        Statistics(args.statistics).v.summary = summary;
        Statistics(args.report).v.summary     = summary;
        Words(args.changed).v[0]              = 0;
        UNROLLED(plane, 3)
            Statistics(args.statistics).v.totals[plane] = AvdnTotals(0, 0, uint[](0, 0));
    }
}

#endif /* VULKAN */
