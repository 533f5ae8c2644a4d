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
 * Gathers the evidence of each quad, and counts the gauges of each tile. An
 * invocation owns a square of 2x2 quads, which move as one. Of the neighbours it
 * reads only the input, so that the result depends on no frame that the window
 * did not hold. Beyond its edges, a picture repeats them.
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
#define GATHER_AREA      32, 8 ///< quads

#ifdef VULKAN

#define ARGS      AvdnGatherArgs
#define WORKGROUP GATHER_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "../network/tensor.glsl"

const ivec2 QUADS = ivec2(AVDN_QUADS(WIDTH), AVDN_QUADS(HEIGHT));
const ivec2 AREA  = ivec2(GATHER_AREA);
const ivec2 TILE  = ivec2(8, 2); /* in squares */
const ivec2 TILES = ivec2(LOCAL_X, LOCAL_Y) / TILE;

/* Gauges are summed in fixed point, so that the order does not matter. They span the histogram. */
const float GAUGE_UNITS = 1048576.0;
const float MAX_GAUGE   = 4000.0;

/* The samples of chroma in a quad. The network sees only their mean. */
const ivec2 CHROMA_SAMPLES = ivec2(2) >> CHROMA_SHIFT;

/* A tile with less detail than this is a bar, and tells nothing of the noise. */
const float MIN_DETAIL = 1.0 / 512.0;

/* The rows of its luma, and the rows of its quads' U and V. */
struct Square {
    real4 luma[4];
    real4 chroma[2];
};

const Square NOTHING = Square(real4[](real4(0.0), real4(0.0), real4(0.0), real4(0.0)),
                              real4[](real4(0.0), real4(0.0)));

shared vec3 means[AREA.y + 2][AREA.x + 2];
shared uint gauges[TILES.y * TILES.x][AVDN_GAUGES];

ivec2 local = ivec2(gl_LocalInvocationID.xy);
ivec2 first = 2 * invocation(); /* quad */

/* The input of the first quad. Samples are taken less this, so that flat areas stay exact. */
vec3 base;

/* Chroma that keeps its noise would mislead the network, so it is shown as grey. */
bool is_grey()
{
    return PLANES == 1 || (args.planes & 6) == 0;
}

/* The input of a sample, and its residual. */
vec2 own_sample(int plane, ivec2 p)
{
    int at = sample_index(plane, clamp(p, ivec2(0), plane_size(plane) - 1));

    return vec2(SAMPLE(Samples(args.pixels).v[at]),
                (args.planes >> plane & 1) != 0 ? float(Residuals(args.residual).v[at]) : 0.0);
}

/* Column 0 is the input, and column 1 the residual. */
void load_quad(ivec2 quad, out mat2x4 luma, out mat2 chroma)
{
    const int COUNT = CHROMA_SAMPLES.x * CHROMA_SAMPLES.y;

    UNROLLED(i, 4) {
        vec2 own   = own_sample(0, 2 * quad + ivec2(i & 1, i >> 1));
        luma[0][i] = own.x;
        luma[1][i] = own.y;
    }
    chroma = mat2(vec2(is_grey() ? 128.0 : 0.0), vec2(0.0));
    if (!is_grey())
        UNROLLED(i, COUNT) {
            ivec2 p = quad * CHROMA_SAMPLES + ivec2(i % CHROMA_SAMPLES.x, i / CHROMA_SAMPLES.x);
            chroma += transpose(mat2(own_sample(1, p), own_sample(2, p))) / COUNT;
        }
}

vec3 mean_of(mat2x4 luma, mat2 chroma)
{
    return vec3(dot(luma[0] + luma[1], vec4(0.25)), chroma[0] + chroma[1]);
}

/* The ring of quads round the workgroup's. */
void load_ring()
{
    const int ROW = AREA.x + 2;
    mat2x4 luma;
    mat2 chroma;

    [[dont_unroll]]
    for (int i = int(gl_LocalInvocationIndex); i < 2 * (ROW + AREA.y); i += LOCAL_X * LOCAL_Y) {
        ivec2 at = i < 2 * ROW ? ivec2(i % ROW, i / ROW * (AREA.y + 1)) :
                                 ivec2(i % 2 * (AREA.x + 1), i / 2 - ROW + 1);

        load_quad(workgroup() * AREA + at - 1, luma, chroma);
        means[at.y][at.x] = mean_of(luma, chroma);
    }
}

void set_quad(inout Square square, ivec2 quad, vec4 luma, vec2 chroma)
{
    UNROLLED(i, 4)
        square.luma[2 * quad.y + (i >> 1)][2 * quad.x + (i & 1)] = real(luma[i]);
    UNROLLED(i, 2)
        square.chroma[quad.y][2 * quad.x + i] = real(chroma[i]);
}

Square less(Square a, Square b)
{
    UNROLLED(y, 4)
        a.luma[y] -= b.luma[y];
    UNROLLED(y, 2)
        a.chroma[y] -= b.chroma[y];
    return a;
}

/* The index of the square's left quad in row y of a plane of the evidence, less its last bit. */
int pair_index(int plane, int y)
{
    return ((plane * QUADS.y + first.y + y) * QUADS.x + first.x) / 2;
}

/* Stores a row of quads, and adds it to its gauges. */
void store_row(int clue, Square square, int y)
{
    int kind   = clue < AVDN_CLUE_NEAR ? clue : 1 + clue / 2;
    ivec2 tile = ivec2(gl_LocalInvocationID.xy / uvec2(TILE));
    real4 top  = square.luma[2 * y], bottom = square.luma[2 * y + 1];
    vec2 size  = vec2(dot(vec4(abs(top) + abs(bottom)), vec4(1.0 / 8.0)),
                      dot(vec4(abs(square.chroma[y])), vec4(1.0 / 4.0)));

    if (first.x < QUADS.x) {
        Tensor(args.evidence).v[pair_index(clue, y)] =
            pack8(real8(top.xy, bottom.xy, top.zw, bottom.zw));
        Pairs(args.evidence).v[pair_index(AVDN_EVIDENCE_CHROMA + clue, y)] =
            pack8(real8(square.chroma[y], real4(0.0))).xy;
    }
    size = min(size, MAX_GAUGE) * (GAUGE_UNITS / (2 * TILE.x * TILE.y));
    UNROLLED(i, 2)
        atomicAdd(gauges[tile.y * TILES.x + tile.x][4 * i + kind],
                  uint(size[i] * (clue < AVDN_CLUE_NEAR ? 1.0 : 0.5) + 0.5));
}

/* Stores what comes from the picture itself, and returns its result less the base. */
Square gather_own()
{
    Square result = NOTHING, removed = NOTHING, around = NOTHING;
    mat2x4 luma;
    mat2 chroma;

    UNROLLED(i, 4) {
        ivec2 quad = ivec2(i & 1, i >> 1), at = 2 * local + quad + 1;

        load_quad(first + quad, luma, chroma);
        if (i == 0)
            base = vec3(luma[0].x, chroma[0]);
        means[at.y][at.x] = mean_of(luma, chroma);
        set_quad(result, quad, luma[0] - base.x + luma[1], chroma[0] - base.yz + chroma[1]);
        set_quad(removed, quad, -luma[1], -chroma[1]);
        if (quad.x == 1)
            store_row(AVDN_CLUE_INPUT, removed, quad.y);
    }
    load_ring();
    barrier();

    UNROLLED(y, 2) {
        vec3 levels[2];

        UNROLLED(x, 2) {
            ivec2 at = 2 * local + ivec2(x, y);
            vec3 sum = vec3(0.0);

            levels[x] = means[at.y + 1][at.x + 1];
            UNROLLED(i, 9)
                sum += (means[at.y + i / 3][at.x + i % 3] - base) / 9.0;
            set_quad(around, ivec2(x, y), sum.xxxx, sum.yz);
        }
        if (first.x < QUADS.x)
            Tensor(args.evidence).v[pair_index(AVDN_EVIDENCE_LEVEL, y)] =
                pack_floats(vec4(levels[0], 0.0), vec4(levels[1], 0.0));
        store_row(AVDN_CLUE_DETAIL, less(result, around), y);
    }
    return result;
}

/*
 * The motion of the square in pixels, and the error of its match. It is blended
 * from the four blocks around, but for those that move unlike the nearest.
 */
vec3 track_at(int slot)
{
    ivec2 centre = 2 * first + 2;
    vec2 share   = vec2(centre & 7) / 8.0;
    vec4 sum     = vec4(0.0);
    ivec2 nearest;

    /* The nearest comes first. */
    UNROLLED(i, 4) {
        ivec2 side   = ivec2(i & 1, i >> 1) ^ (centre >> 2 & 1);
        uvec2 vector = load_vector(args.tracks, 0, slot, (centre >> 3) - 1 + side);
        vec2 weights = mix(1.0 - share, share, bvec2(side));

        if (i == 0)
            nearest = vector_offset(vector);
        ivec2 away = abs(vector_offset(vector) - nearest);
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

void add_luma(inout Square sum, AvdnAddress pixels, vec2 motion, float weight)
{
    ivec2 corner = 2 * first + ivec2(floor(motion)) - 1;
    real4 across = real4(spline(fract(motion.x)));
    real4 down   = real4(spline(fract(motion.y)) * weight);

    UNROLLED(y, 7) {
        real4 row = real4(0.0);
        real s[7];

        UNROLLED(x, 7)
            s[x] = real(clamped_sample(pixels, 0, corner + ivec2(x, y)) - base.x);
        UNROLLED(x, 4)
            row = fma(real4(s[x], s[x + 1], s[x + 2], s[x + 3]), real4(across[x]), row);
        UNROLLED(i, 4)
            if (y - i >= 0 && y - i < 4)
                sum.luma[y - i & 3] = fma(row, real4(down[i]), sum.luma[y - i & 3]);
    }
}

/* The share of sample i in the mean of `count` that lie a fraction t further on. */
real chroma_share(int i, int count, float t)
{
    return real((i < 0 || i > count ? 0.0 : i == 0 ? 1.0 - t : i == count ? t : 1.0) / count);
}

/* Interpolates linearly, and takes the mean over each quad in the same weights. */
void add_chroma(inout Square sum, AvdnAddress pixels, vec2 motion, float weight)
{
    const ivec2 N = CHROMA_SAMPLES;
    vec2 moved    = motion / vec2(1 << CHROMA_SHIFT_X, 1 << CHROMA_SHIFT_Y);
    ivec2 corner  = first * N + ivec2(floor(moved));
    vec2 t        = fract(moved);

    UNROLLED(y, 2 * N.y + 1) {
        real4 row = real4(0.0);

        UNROLLED(x, 2 * N.x + 1) {
            real2 pair = real2(vec2(clamped_sample(pixels, 1, corner + ivec2(x, y)),
                                    clamped_sample(pixels, 2, corner + ivec2(x, y))) - base.yz);
            if (x <= N.x)
                row.xy += pair * chroma_share(x, N.x, t.x);
            if (x >= N.x)
                row.zw += pair * chroma_share(x - N.x, N.x, t.x);
        }
        if (y <= N.y)
            sum.chroma[0] += row * (chroma_share(y, N.y, t.y) * real(weight));
        if (y >= N.y)
            sum.chroma[1] += row * (chroma_share(y - N.y, N.y, t.y) * real(weight));
    }
}

Square scaled(Square a, float factor)
{
    UNROLLED(y, 4)
        a.luma[y] *= real(factor);
    UNROLLED(y, 2)
        a.chroma[y] *= real(factor);
    return a;
}

/* Stores the near and the far clues. Where neighbours are lacking, the input stands in. */
void gather_neighbours(Square result)
{
    int count   = max(args.count, 4);
    int clue    = AVDN_CLUE_NEAR;
    float total = 0.0;
    Square mean = NOTHING;

    LOOP(next, count) {
        /* Lavapipe may run the body once more, with no lane active, and still load these. */
        int n              = min(next, AVDN_MAX_NEIGHBOURS - 1);
        AvdnAddress pixels = args.neighbours[n];
        vec3 track         = track_at(int(args.slots[n / 4] >> 8 * (n % 4) & 0xFFu));

        /* The better that a neighbour matches, the more it counts in a mean. */
        track       = n < args.count ? track : vec3(0.0);
        total      += 1.0 / (track.z + 1.0);
        float share = 1.0 / (track.z + 1.0) / total;

        mean = scaled(mean, 1.0 - share);
        add_luma(mean, pixels, track.xy, share);
        if (!is_grey())
            add_chroma(mean, pixels, track.xy, share);

        if (n < 2 || n == (count + 1) / 2 || n == count - 1) {
            UNROLLED(y, 2)
                store_row(clue, less(mean, result), y);
            clue++;
            mean  = NOTHING;
            total = 0.0;
        }
    }
}

void count_gauge(int tile, int gauge)
{
    float size = float(gauges[tile][gauge]) / GAUGE_UNITS;
    float bin  = (log2(max(size, 1e-30)) - AVDN_GAUGE_LOWEST) * AVDN_GAUGE_OCTAVE;
    int index  = gauge * AVDN_GAUGE_BINS + int(clamp(bin, 0.0, AVDN_GAUGE_BINS - 1.0));

    if (workgroup().x * AREA.x + tile % TILES.x * 2 * TILE.x < QUADS.x &&
        float(gauges[tile][AVDN_CLUE_DETAIL]) >= MIN_DETAIL * GAUGE_UNITS)
        atomicAdd(Words(args.histograms).v[index], 1u);
}

void main()
{
    int tile  = int(gl_LocalInvocationIndex / AVDN_GAUGES);
    int gauge = int(gl_LocalInvocationIndex % AVDN_GAUGES);

    if (tile < gauges.length())
        gauges[tile][gauge] = 0;
    barrier();
    gather_neighbours(gather_own());
    barrier();
    if (tile < gauges.length())
        count_gauge(tile, gauge);
}

#endif /* VULKAN */
