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
 * Gathers the evidence of each quad, and counts the gauges of each tile, which
 * is a workgroup. Of the neighbours it reads only the input, so that the result
 * depends on no frame that the window did not hold.
 */

#include "polish_layout.h"

AVDN_STRUCT(AvdnGatherArgs) {
    AvdnAddress pixels;
    AvdnAddress residual;
    AvdnAddress tracks;
    AvdnAddress neighbours[AVDN_MAX_NEIGHBOURS]; ///< pixels: the nearest two, then oldest first
    AvdnAddress evidence;                        ///< written
    AvdnAddress histograms;                      ///< added to
    uint32_t    slots[AVDN_MAX_NEIGHBOURS / 4];  ///< a byte for each neighbour: its map of tracks
    int32_t     count;                           ///< of the neighbours
    int32_t     planes;                          ///< mask of those that were filtered
};

#define GATHER_WORKGROUP 16, 4

#ifdef VULKAN

#define ARGS      AvdnGatherArgs
#define WORKGROUP GATHER_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "tensor.glsl"

const ivec2 QUADS = ivec2(AVDN_QUADS(WIDTH), AVDN_QUADS(HEIGHT));
const ivec2 LAST  = (ivec2(WIDTH, HEIGHT) - 1) / 2; /* quads beyond it repeat it */
const ivec2 HALO  = ivec2(LOCAL_X, LOCAL_Y) + 2;

/* The samples of chroma in a quad. The network sees only their mean. */
const ivec2 CHROMA_SAMPLES = ivec2(2) >> CHROMA_SHIFT;

/* A tile with less detail than this is a bar, and tells nothing of the noise. */
const float MIN_DETAIL = 1.0 / 512.0;

struct Quad {
    vec4 luma;
    vec2 chroma;
};

shared vec3  means[HALO.y][HALO.x];
shared float gauges[AVDN_GAUGES][LOCAL_X * LOCAL_Y + 1];

Quad less(Quad a, Quad b)
{
    return Quad(a.luma - b.luma, a.chroma - b.chroma);
}

/* Chroma that keeps its noise would mislead the network, so it is shown as grey. */
bool is_grey(int plane)
{
    return plane > 0 && (args.planes >> plane & 1) == 0;
}

/* The input of a sample, or its residual. */
float own_sample(bool residual, int plane, ivec2 p)
{
    p = min(p, plane_size(plane) - 1);
    if (!residual)
        return is_grey(plane) ? 128.0 : SAMPLE(Samples(args.pixels).v[sample_index(plane, p)]);

    float value = float(Residuals(args.residual).v[sample_index(plane, p)]);
    return (args.planes >> plane & 1) != 0 ? value : 0.0;
}

Quad own_quad(bool residual, ivec2 quad)
{
    const int COUNT = CHROMA_SAMPLES.x * CHROMA_SAMPLES.y;
    Quad own        = Quad(vec4(0.0), vec2(PLANES == 1 && !residual ? 128.0 : 0.0));

    UNROLLED(i, 4)
        own.luma[i] = own_sample(residual, 0, 2 * quad + ivec2(i & 1, i >> 1));
    UNROLLED(c, PLANES - 1) {
        UNROLLED(i, COUNT) {
            ivec2 p = quad * CHROMA_SAMPLES + ivec2(i % CHROMA_SAMPLES.x, i / CHROMA_SAMPLES.x);
            own.chroma[c] += own_sample(residual, 1 + c, p) / COUNT;
        }
    }
    return own;
}

/*
 * The motion of a quad in pixels, and the error of its match. It is blended from
 * the four blocks around, but for those that move unlike the nearest.
 */
vec3 track_at(int slot, ivec2 quad)
{
    ivec2 centre  = 2 * quad + 1;
    vec2 share    = vec2(centre & 7) / 8.0;
    ivec2 nearest = vector_offset(load_vector(args.tracks, 0, slot, block_at(centre)));
    vec4 sum      = vec4(0.0);

    UNROLLED(i, 4) {
        ivec2 side   = ivec2(i & 1, i >> 1);
        uvec2 vector = load_vector(args.tracks, 0, slot, (centre >> 3) - 1 + side);
        vec2 weights = mix(1.0 - share, share, bvec2(side));
        ivec2 away   = abs(vector_offset(vector) - nearest);

        if (max(away.x, away.y) <= AVDN_SUBPEL)
            sum += weights.x * weights.y *
                   vec4(vector_offset(vector), min(vector_error(vector), MAX_HALF), 1.0);
    }
    return sum.xyz / (sum.w * vec3(AVDN_SUBPEL, AVDN_SUBPEL, 1.0));
}

/* The weights of a Catmull-Rom spline, between the second and the third of four samples. */
vec4 spline(float t)
{
    return 0.5 * (((vec4(-1.0, 3.0, -3.0, 1.0) * t + vec4(2.0, -5.0, 4.0, -1.0)) * t +
                   vec4(-1.0, 0.0, 1.0, 0.0)) * t + vec4(0.0, 2.0, 0.0, 0.0));
}

/* Samples are taken less `base`, so that a flat area comes out exactly flat. */
vec4 moved_luma(AvdnAddress pixels, ivec2 quad, vec2 motion, float base)
{
    ivec2 first = 2 * quad + ivec2(floor(motion)) - 1;
    vec4 across = spline(fract(motion.x));
    vec4 down   = spline(fract(motion.y));
    vec4 luma   = vec4(0.0);

    UNROLLED(y, 5) {
        vec2 row = vec2(0.0);
        UNROLLED(x, 5) {
            float value = clamped_sample(pixels, 0, first + ivec2(x, y)) - base;
            row += value * vec2(x < 4 ? across[x & 3] : 0.0, x > 0 ? across[x - 1 & 3] : 0.0);
        }
        luma += vec4(y < 4 ? down[y & 3] * row : vec2(0.0),
                     y > 0 ? down[y - 1 & 3] * row : vec2(0.0));
    }
    return luma + base;
}

/* Interpolates linearly, and takes the mean over the quad in the same weights. */
float moved_chroma(AvdnAddress pixels, int plane, ivec2 quad, vec2 motion, float base)
{
    motion      /= vec2(1 << CHROMA_SHIFT_X, 1 << CHROMA_SHIFT_Y);
    ivec2 first  = quad * CHROMA_SAMPLES + ivec2(floor(motion));
    vec2 t       = fract(motion);
    float sum    = 0.0;

    UNROLLED(y, CHROMA_SAMPLES.y + 1) {
        float down = y == 0 ? 1.0 - t.y : y == CHROMA_SAMPLES.y ? t.y : 1.0;
        UNROLLED(x, CHROMA_SAMPLES.x + 1) {
            float across = x == 0 ? 1.0 - t.x : x == CHROMA_SAMPLES.x ? t.x : 1.0;
            sum += across * down * (clamped_sample(pixels, plane, first + ivec2(x, y)) - base);
        }
    }
    return sum / (CHROMA_SAMPLES.x * CHROMA_SAMPLES.y) + base;
}

/* Fills the near and the far clues. Where neighbours are lacking, the input stands in. */
void follow_neighbours(ivec2 quad, Quad own, Quad result, inout Quad clues[AVDN_CLUES])
{
    vec4 totals = vec4(0.0);

    UNROLLED(i, 4)
        clues[AVDN_CLUE_NEAR + i] = Quad(vec4(0.0), vec2(0.0));

    [[dont_unroll]]
    for (int next = 0; next < args.count; next++) {
        /* Lavapipe may run the body once more, with no lane active, and still load these. */
        int n              = min(next, AVDN_MAX_NEIGHBOURS - 1);
        AvdnAddress pixels = args.neighbours[n];
        vec3 track         = track_at(int(args.slots[n / 4] >> 8 * (n % 4) & 0xFFu), quad);
        Quad moved         = Quad(moved_luma(pixels, quad, track.xy, own.luma.x), own.chroma);

        UNROLLED(c, PLANES - 1)
            if (!is_grey(1 + c))
                moved.chroma[c] = moved_chroma(pixels, 1 + c, quad, track.xy, own.chroma[c]);
        moved = less(moved, result);

        /* The better that a neighbour matches, the more it counts in a mean. */
        int clue     = n < 2 ? n : 2 + int(2 * (n - 2) >= args.count - 2);
        vec4 weights = vec4(equal(ivec4(clue), ivec4(0, 1, 2, 3))) / (track.z + 1.0);
        totals      += weights;
        UNROLLED(i, 4) {
            clues[AVDN_CLUE_NEAR + i].luma   += weights[i] * moved.luma;
            clues[AVDN_CLUE_NEAR + i].chroma += weights[i] * moved.chroma;
        }
    }

    UNROLLED(i, 4) {
        Quad sum = clues[AVDN_CLUE_NEAR + i];
        clues[AVDN_CLUE_NEAR + i] = totals[i] > 0.0 ?
            Quad(sum.luma / totals[i], sum.chroma / totals[i]) : clues[AVDN_CLUE_INPUT];
    }
}

void load_means()
{
    for (int i = int(gl_LocalInvocationIndex); i < HALO.x * HALO.y; i += LOCAL_X * LOCAL_Y) {
        ivec2 at    = ivec2(i % HALO.x, i / HALO.x);
        ivec2 quad  = clamp(workgroup() * ivec2(LOCAL_X, LOCAL_Y) + at - 1, ivec2(0), LAST);
        Quad own    = own_quad(false, quad);
        Quad change = own_quad(true, quad);

        means[at.y][at.x] = vec3(dot(own.luma + change.luma, vec4(0.25)),
                                 own.chroma + change.chroma);
    }
    barrier();
}

void count_gauges(Quad clues[AVDN_CLUES])
{
    int id = int(gl_LocalInvocationIndex);

    UNROLLED(kind, 4) {
        Quad a = clues[kind < 2 ? kind : 2 * kind - 2];
        Quad b = clues[kind < 2 ? kind : 2 * kind - 1];

        gauges[kind][id]     = dot(abs(a.luma) + abs(b.luma), vec4(1.0 / 8.0));
        gauges[4 + kind][id] = dot(abs(a.chroma) + abs(b.chroma), vec2(1.0 / 4.0));
    }
    barrier();

    float mean = 0.0;
    if (id < AVDN_GAUGES) {
        UNROLLED(i, LOCAL_X * LOCAL_Y)
            mean += gauges[id][i] / (LOCAL_X * LOCAL_Y);
        gauges[id][0] = mean;
    }
    barrier();

    if (id < AVDN_GAUGES && gauges[AVDN_CLUE_DETAIL][0] >= MIN_DETAIL) {
        float bin = (log2(max(mean, 1e-30)) - AVDN_GAUGE_LOWEST) * AVDN_GAUGE_OCTAVE;
        int index = id * AVDN_GAUGE_BINS + int(clamp(bin, 0.0, AVDN_GAUGE_BINS - 1.0));
        atomicAdd(Words(args.histograms).v[index], 1u);
    }
}

void store_evidence(Quad clues[AVDN_CLUES], vec3 level)
{
    vec4 values[2 * AVDN_EVIDENCE_PLANES];

    UNROLLED(clue, AVDN_CLUES) {
        values[clue]                  = clues[clue].luma;
        values[AVDN_CLUES + clue / 2] = vec4(clues[clue & ~1].chroma, clues[clue | 1].chroma);
    }
    values[2 * AVDN_EVIDENCE_PLANES - 1] = vec4(level, 0.0);

    UNROLLED(plane, AVDN_EVIDENCE_PLANES)
        Tensor(args.evidence).v[(plane * QUADS.y + invocation().y) * QUADS.x + invocation().x] =
            pack_floats(values[2 * plane], values[2 * plane + 1]);
}

void main()
{
    ivec2 quad  = min(invocation(), LAST);
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    Quad own    = own_quad(false, quad);
    Quad change = own_quad(true, quad);
    Quad result = Quad(own.luma + change.luma, own.chroma + change.chroma);
    Quad clues[AVDN_CLUES];

    load_means();
    vec3 level  = means[local.y + 1][local.x + 1];
    vec3 around = vec3(0.0);
    UNROLLED(i, 9)
        around += (means[local.y + i / 3][local.x + i % 3] - level) / 9.0;

    clues[AVDN_CLUE_DETAIL] = Quad(result.luma - level.x - around.x, -around.yz);
    clues[AVDN_CLUE_INPUT]  = Quad(-change.luma, -change.chroma);
    follow_neighbours(quad, own, result, clues);

    if (inside(invocation(), QUADS))
        store_evidence(clues, level);
    count_gauges(clues);
}

#endif /* VULKAN */
