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

/* Finds the traits of each sample. An invocation takes one row of a cell. */

#include "graphics_layout.h"

AVDN_STRUCT(AvdnTraitsArgs) {
    AvdnAddress pixels;
    AvdnAddress traits; ///< written: AVDN_TRAITS boards for each cell
    float       unit;   ///< the least difference that the format has, in codes
};

/* Invocation x is the row, and y the cell along it. Workgroup z is the plane. */
#define GRAPHICS_TRAITS_WORKGROUP 32, 8
#define GRAPHICS_TRAITS_AREA      64, 32 ///< samples

#ifdef VULKAN

#define ARGS      AvdnTraitsArgs
#define WORKGROUP GRAPHICS_TRAITS_WORKGROUP

#include "../common.glsl"
#include "cells.glsl"

/* In codes. Rounding bends a ramp by one; from the others on, a difference is no longer faint. */
const float RAMP_BEND     = 1.01;
const float EDGE_CONTRAST = 8.0;
const float HARD_CONTRAST = 48.0;

/* Noise of any kind puts more samples within this many codes of a value than on it. */
const float NEAR_CODES = 6.0;

const ivec2 AREA = ivec2(GRAPHICS_TRAITS_AREA);
const int   HALO = 2;
const ivec2 TILE = AREA + 2 * HALO;
STATIC_ASSERT(an_invocation_has_a_row, AREA == ivec2(LOCAL_Y * AVDN_CELL, LOCAL_X));

/* The spare column puts neighbouring rows into different banks. */
shared float tile[TILE.y][TILE.x + 1];

ivec2 start = ivec2(gl_LocalInvocationID.yx) * ivec2(AVDN_CELL, 1);
uint rows[AVDN_TRAITS];

float near(int x, int dx, int dy)
{
    return tile[start.y + HALO + dy][start.x + HALO + x + dx];
}

void survey(int x)
{
    float own     = near(x, 0, 0);
    vec2 range    = vec2(own);
    vec2 least    = vec2(1e30); /* of the slopes in x and y */
    vec2 greatest = vec2(-1e30);

    UNROLLED(i, 3) {
        UNROLLED(j, 3)
            range = vec2(min(range.x, near(x, j - 1, i - 1)), max(range.y, near(x, j - 1, i - 1)));
        UNROLLED(j, 2) {
            vec2 slope = vec2(near(x, j, i - 1) - near(x, j - 1, i - 1),
                              near(x, i - 1, j) - near(x, i - 1, j - 1));
            least    = min(least, slope);
            greatest = max(greatest, slope);
        }
    }

    vec2 steepest = max(greatest, -least);
    bool stripes  = min(steepest.x, steepest.y) == 0.0;
    bool ramp     = all(lessThan(greatest - least, vec2(RAMP_BEND))) &&
                    all(lessThanEqual(steepest, vec2(EDGE_CONTRAST)));

    /* The mean of R, G and B wavers by less than a unit along a clean gradient. */
    vec2 slope = (vec2(near(x, 1, 0), near(x, 0, 1)) - own) / (0.9 * args.unit);

    rows[AVDN_TRAIT_CALM]   |= uint(stripes || ramp) << x;
    rows[AVDN_TRAIT_EDGE]   |= uint(range.y - range.x >= EDGE_CONTRAST) << x;
    rows[AVDN_TRAIT_HARD]   |= uint(range.y - range.x >= HARD_CONTRAST) << x;
    rows[AVDN_TRAIT_RISE_X] |= uint(slope.x > 1.0) << x;
    rows[AVDN_TRAIT_RISE_Y] |= uint(slope.y > 1.0) << x;
    rows[AVDN_TRAIT_FALL_X] |= uint(slope.x < -1.0) << x;
    rows[AVDN_TRAIT_FALL_Y] |= uint(slope.y < -1.0) << x;
}

/* Sorts the 24 samples round one. The counts were chosen on lettering and on clipped noise. */
void look_for_ink(int x)
{
    int equal = -1, close = -1, far = 0;

    UNROLLED(i, 25) {
        float away = abs(near(x, i % 5 - 2, i / 5 - 2) - near(x, 0, 0));
        equal += int(away == 0.0);
        close += int(away <= NEAR_CODES);
        far   += int(away >= HARD_CONTRAST);
    }
    close -= equal;

    int others     = 24 - equal;
    bool ink       = far >= 3 && equal >= 2 && close <= equal;
    bool seed      = ink && equal >= 4 && 4 * close <= equal && 2 * far >= others;
    bool two_tones = ink && equal >= 10 && close == 0 && 4 * far >= 3 * others;

    rows[AVDN_TRAIT_INK]  |= uint(ink) << x;
    rows[AVDN_TRAIT_SEED] |= uint(seed) << x;
    rows[AVDN_TRAIT_CALM] |= uint(two_tones) << x;
}

void main()
{
    const int INVOCATIONS = LOCAL_X * LOCAL_Y;
    ivec2 origin          = workgroup() * AREA;

    if (!inside(origin, plane_size(plane)))
        return;

    UNROLLED(n, (TILE.x * TILE.y + INVOCATIONS - 1) / INVOCATIONS) {
        int i    = min(int(gl_LocalInvocationIndex) + n * INVOCATIONS, TILE.x * TILE.y - 1);
        ivec2 at = ivec2(i % TILE.x, i / TILE.x);
        tile[at.y][at.x] = clamped_sample(args.pixels, plane, origin + at - HALO);
    }
    barrier();

    UNROLLED(trait, AVDN_TRAITS)
        rows[trait] = 0;
    UNROLLED(x, AVDN_CELL)
        survey(x);
    for (uint todo = plane == 0 ? rows[AVDN_TRAIT_HARD] : 0u; todo != 0; todo &= todo - 1)
        look_for_ink(findLSB(todo));

    ivec2 cell = (origin + start) / AVDN_CELL;
    if (inside(cell, cell_count(plane))) {
        int first = cell_index(plane, cell) * AVDN_TRAITS * AVDN_CELL + start.y % AVDN_CELL;
        uint real = real_samples(cell, start.y % AVDN_CELL);
        UNROLLED(trait, AVDN_TRAITS)
            Bytes(args.traits).v[first + trait * AVDN_CELL] = uint8_t(rows[trait] & real);
    }
}

#endif /* VULKAN */
