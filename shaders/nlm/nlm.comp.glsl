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
 * Non-local means, for COUNT planes from FIRST on that share their weights,
 * over slots within REACH of the centre. An invocation owns 4 x ROWS pixels,
 * whose patches overlap enough for running sums to pay.
 *
 * With MEASURED, distances are in units of the noise and have its floor taken
 * off, and other pictures are read along the motion.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnNlmArgs) {
    AvdnAddress slots;       ///< an AvdnSlotTable, for the pixels
    AvdnAddress tracks;
    AvdnAddress map;         ///< of the noise in the centre
    AvdnAddress statistics;  ///< for its correlation
    AvdnAddress residual;    ///< written
    int32_t     centre;
    float       h;           ///< in sigmas with MEASURED, else in codes
    float       guide_noise; ///< share of the noise variance left in the guides
};

#define NLM_WORKGROUP  16, 4
#define NLM_AREA(rows) 16 * 4, 4 * (rows) ///< samples

#ifdef VULKAN

#pragma parameter FIRST    /* plane */
#pragma parameter COUNT    /* of planes: 1 or 2 */
#pragma parameter PATCH    /* half-width */
#pragma parameter SEARCH   /* half-width */
#pragma parameter REACH    /* RADIUS; or 0, for the first slot alone */
#pragma parameter ROWS     /* of an invocation: 2 or 4 */
#pragma parameter MEASURED /* whether noise and motion are known */

#define ARGS      AvdnNlmArgs
#define WORKGROUP NLM_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "../steer/noise_map.glsl"

#if COUNT == 1
#define Pixel float
#else
#define Pixel vec2
#endif

const int SIDE = 4; /* a column of it is a vec4 */
const int BOX  = 2 * PATCH + 1;
const int SPAN = SIDE + 2 * PATCH;
STATIC_ASSERT(the_area_fits, ivec2(NLM_AREA(ROWS)) == ivec2(SIDE * LOCAL_X, ROWS * LOCAL_Y));

/* Offsets side by side that share their loads, as far as registers allow. */
const int BATCH = COUNT == 1 ? 5 : 3;

const float MIN_DENOMINATOR = 1e-30;

Pixel sums[ROWS][SIDE];
float weights[ROWS][SIDE];
float largest[ROWS][SIDE];

Pixel load(AvdnAddress pixels, ivec2 p)
{
#if COUNT == 1
    return clamped_sample(pixels, FIRST, p);
#else
    return vec2(clamped_sample(pixels, FIRST, p), clamped_sample(pixels, FIRST + 1, p));
#endif
}

/*
 * Adds BATCH offsets, from `offset` rightward, but for those with a bit in `skipped`.
 * A weight is trust * 2^(-rate * max(sum of scaled squares - floor, 0)).
 */
void add_offsets(AvdnAddress centre, AvdnAddress other, ivec2 origin, ivec2 offset,
                 Pixel scale, float floors[BATCH], float rate, float trust, uint skipped)
{
    vec4 boxes[BATCH][SIDE];

    UNROLLED(i, BATCH * SIDE)
        boxes[i / SIDE][i % SIDE] = vec4(-floors[i / SIDE]);

    LOOP(y, ROWS + 2 * PATCH) {
        Pixel own[SPAN], values[SPAN + BATCH - 1];
        vec4 covers = vec4(lessThan(uvec4(y - ivec4(0, 1, 2, 3)), uvec4(BOX)));

        UNROLLED(x, SPAN)
            own[x] = load(centre, origin + ivec2(x, y) - PATCH);
        UNROLLED(x, SPAN + BATCH - 1)
            values[x] = load(other, origin + ivec2(x, y) - PATCH + offset);

        UNROLLED(b, BATCH) {
            float squares[SPAN], run = 0.0;
            UNROLLED(x, SPAN) {
                Pixel jump = values[x + b] - own[x];
                squares[x] = COUNT == 1 ? dot(jump, jump) : dot(jump * jump, scale);
                run       += x < BOX - 1 ? squares[x] : 0.0;
            }
            UNROLLED(x, SIDE) {
                run         += squares[x + BOX - 1];
                boxes[b][x] += run * covers;
                run         -= squares[x];
            }
        }
    }

    UNROLLED(i, ROWS * SIDE) {
        int x = i % SIDE, y = i / SIDE;
        UNROLLED(b, BATCH) {
            float weight = ((skipped >> b & 1u) != 0 ? 0.0 : trust) *
                           exp2(-rate * max(boxes[b][x][y], 0.0));
            sums[y][x]    += weight * load(other, origin + offset + ivec2(x + b, y));
            weights[y][x] += weight;
            largest[y][x]  = max(largest[y][x], weight);
        }
    }
}

void main()
{
    SlotTable table    = SlotTable(args.slots);
    ivec2 origin       = invocation() * ivec2(SIDE, ROWS);
    ivec2 square       = origin & -SIDE; /* it has one level of noise, and one vector */
    AvdnAddress centre = table.v.slots[args.centre].pixels;

    if (!inside(origin, plane_size(FIRST)))
        return;

    /* One plane leaves its scale out of the squares, and in `unit`. */
    Pixel scale = Pixel(1.0 / COUNT);
    float unit  = BOX * BOX;
    float rho   = 0.0;
#if MEASURED
    float variance = noise_variance(args.map, 0, square << plane_shift(FIRST));
    rho            = max(Statistics(args.statistics).v.noise[FIRST].rho, 1e-6);
#if COUNT == 1
    unit *= max(variance, 1e-8);
#else
    UNROLLED(i, COUNT)
        scale[i] /= max(noise_variance(args.map, i + 1, square), 1e-8);
#endif
#endif
    float rate = log2(exp(1.0)) / (unit * args.h * args.h);

    UNROLLED(i, ROWS * SIDE) {
        sums[i / SIDE][i % SIDE]    = Pixel(0.0);
        weights[i / SIDE][i % SIDE] = 0.0;
        largest[i / SIDE][i % SIDE] = 0.0;
    }

    LOOP(slot, 2 * REACH + 1) {
        ivec2 motion = ivec2(0);
        float trust  = 1.0;

        if (REACH > 0 && table.v.slots[slot].duplicate != 0)
            continue;
#if MEASURED && REACH > 0
        if (slot != args.centre) {
            ivec2 middle = square + SIDE / 2 << plane_shift(FIRST);
            uvec2 vector = load_vector(args.tracks, 0, slot, block_at(middle));
            motion = whole_pixels(plane_offset(vector_offset(vector), FIRST));
            trust  = confidence(vector, variance * args.guide_noise);
            if (trust < MIN_CONFIDENCE)
                continue;
        }
#endif

        const int BATCHES = 2 * SEARCH / BATCH + 1;
        LOOP(i, BATCHES * (2 * SEARCH + 1)) {
            ivec2 first  = ivec2(i % BATCHES * BATCH, i / BATCHES) - SEARCH;
            uint skipped = 0;
            float floors[BATCH];

            UNROLLED(b, BATCH) {
                ivec2 offset = first + ivec2(b, 0);
                bool central = REACH == 0 || slot == args.centre;
                skipped  |= uint(offset.x > SEARCH || (central && offset == ivec2(0))) << b;
                floors[b] = MEASURED == 0 ? 0.0 :
                            2.0 * unit * (central ? 1.0 - pow(rho, length(vec2(offset))) : 1.0);
            }
            add_offsets(centre, REACH > 0 ? table.v.slots[slot].pixels : centre, origin,
                        motion + first, scale, floors, rate, trust, skipped);
        }
    }

    /* The pixel itself weighs as much as its best candidate. */
    UNROLLED(i, ROWS * SIDE) {
        ivec2 at    = ivec2(i % SIDE, i / SIDE);
        float total = weights[at.y][at.x] + largest[at.y][at.x];
        vec2 change = vec2(sums[at.y][at.x] - weights[at.y][at.x] * load(centre, origin + at));

        if (inside(origin + at, plane_size(FIRST)))
            UNROLLED(c, COUNT)
                Residuals(args.residual).v[sample_index(FIRST + c, origin + at)] =
                    float16_t(total > MIN_DENOMINATOR ? change[c] / total : 0.0);
    }
}

#endif /* VULKAN */
