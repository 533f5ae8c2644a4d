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
 * over slots within REACH of the centre. An invocation owns a square of pixels,
 * whose patches overlap enough for running sums to pay.
 *
 * With MEASURED, distances are in units of the noise and have its floor taken
 * off, and other frames are read along the motion.
 */

#include "common.glsl"
#include "vectors.glsl"

#if COUNT == 1
#define Pixel float
#else
#define Pixel vec2
#endif

const int SIDE = 4;
const int BOX  = 2 * PATCH + 1;
const int SPAN = SIDE + 2 * PATCH;

const float MIN_DENOMINATOR = 1e-30;

Pixel sums[SIDE][SIDE];
float weights[SIDE][SIDE];
float largest[SIDE][SIDE];

Pixel load(AvdnAddress pixels, ivec2 p)
{
#if COUNT == 1
    return clamped_sample(pixels, FIRST, p);
#else
    return vec2(clamped_sample(pixels, FIRST, p), clamped_sample(pixels, FIRST + 1, p));
#endif
}

/* The weight is trust * 2^(-rate * max(sum of scaled squares - noise_floor, 0)). */
void add_offset(AvdnAddress centre, AvdnAddress other, ivec2 origin, ivec2 offset,
                Pixel scale, float noise_floor, float rate, float trust)
{
    float boxes[SIDE][SIDE];
    Pixel values[SIDE][SIDE];

    UNROLLED(i, SIDE * SIDE)
        boxes[i / SIDE][i % SIDE] = -noise_floor;

    UNROLLED(y, SPAN) {
        float squares[SPAN];
        UNROLLED(x, SPAN) {
            ivec2 at    = ivec2(x, y) - PATCH;
            Pixel value = load(other, origin + at + offset);
            Pixel step  = value - load(centre, origin + at);
            squares[x]  = COUNT == 1 ? dot(step, step) : dot(step * step, scale);
            if (inside(at, ivec2(SIDE)))
                values[at.y & SIDE - 1][at.x & SIDE - 1] = value;
        }

        float run = 0.0;
        UNROLLED(x, BOX - 1)
            run += squares[x];
        UNROLLED(x, SIDE) {
            run += squares[x + BOX - 1];
            UNROLLED(row, SIDE)
                if (y >= row && y < row + BOX)
                    boxes[row][x] += run;
            run -= squares[x];
        }
    }

    UNROLLED(y, SIDE) {
        UNROLLED(x, SIDE) {
            float weight = trust * exp2(-rate * max(boxes[y][x], 0.0));
            sums[y][x]    += weight * values[y][x];
            weights[y][x] += weight;
            largest[y][x]  = max(largest[y][x], weight);
        }
    }
}

void main()
{
    Window window      = Window(args.window);
    ivec2 origin       = invocation() * SIDE;
    AvdnAddress centre = window.v.slots[args.centre].pixels;

    if (!inside(origin, plane_size(FIRST)))
        return;

    /* One plane leaves its scale out of the squares, and in `unit`. */
    Pixel scale = Pixel(1.0 / COUNT);
    float unit  = BOX * BOX;
    float rho   = 0.0;
#if MEASURED
    float luma     = patch_luma(window.v.slots[args.centre].guide, FIRST, origin - 2);
    float variance = noise_variance(args.statistics, 0, luma);
    rho            = max(Statistics(args.statistics).v.noise[FIRST].rho, 1e-6);
#if COUNT == 1
    unit *= max(variance, 1e-8);
#else
    scale /= max(vec2(noise_variance(args.statistics, 1, luma), noise_variance(args.statistics, 2, luma)), 1e-8);
#endif
#endif
    float rate = log2(exp(1.0)) / (unit * args.h * args.h);

    UNROLLED(i, SIDE * SIDE) {
        sums[i / SIDE][i % SIDE]    = Pixel(0.0);
        weights[i / SIDE][i % SIDE] = 0.0;
        largest[i / SIDE][i % SIDE] = 0.0;
    }

    LOOP(slot, 2 * REACH + 1) {
        ivec2 motion = ivec2(0);
        float trust  = 1.0;

        if (window.v.slots[slot].duplicate != 0)
            continue;
#if MEASURED && REACH > 0
        if (slot != args.centre) {
            uvec2 vector = load_vector(args.tracks, 0, slot, block_at(origin + SIDE / 2 << plane_shift(FIRST)));
            motion = whole_pixels(plane_offset(vector_offset(vector), FIRST));
            trust  = confidence(vector, variance * args.guide_noise);
            if (trust < MIN_CONFIDENCE)
                continue;
        }
#endif

        LOOP(i, (2 * SEARCH + 1) * (2 * SEARCH + 1)) {
            ivec2 offset      = ivec2(i % (2 * SEARCH + 1), i / (2 * SEARCH + 1)) - SEARCH;
            float noise_floor = MEASURED != 0 ? 2.0 * unit : 0.0;

            if (slot == args.centre) {
                if (offset == ivec2(0))
                    continue;
                if (MEASURED != 0)
                    noise_floor *= 1.0 - pow(rho, length(vec2(offset)));
            }
            add_offset(centre, window.v.slots[slot].pixels, origin, motion + offset, scale, noise_floor, rate, trust);
        }
    }

    /* The pixel itself weighs as much as its best candidate. */
    UNROLLED(i, SIDE * SIDE) {
        ivec2 at    = ivec2(i % SIDE, i / SIDE);
        float total = weights[at.y][at.x] + largest[at.y][at.x];
        vec2 change = vec2(sums[at.y][at.x] - weights[at.y][at.x] * load(centre, origin + at));

        if (inside(origin + at, plane_size(FIRST)))
            UNROLLED(c, COUNT)
                Residuals(args.residual).v[sample_index(FIRST + c, origin + at)] =
                    float16_t(total > MIN_DENOMINATOR ? change[c] / total : 0.0);
    }
}
