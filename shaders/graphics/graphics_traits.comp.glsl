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

const int   INVOCATIONS = LOCAL_X * LOCAL_Y;
const ivec2 CELLS       = AREA / AVDN_CELL;
const int   CELL_WORDS  = 2 * AVDN_TRAITS;

/* The spare column puts neighbouring rows into different banks. */
shared float tile[TILE.y][TILE.x + 1];
shared uint  boards[CELLS.x * CELLS.y * CELL_WORDS];

/* Few samples could be ink. Listed here, they keep every invocation busy. */
shared uint suspects[AREA.x * AREA.y];
shared uint nb_suspects;

float sample_at(ivec2 p)
{
    return tile[p.y + HALO][p.x + HALO];
}

/* Gives a trait to the samples of a row of a cell, from p on. */
void add_bits(ivec2 p, int trait, uint bits)
{
    uvec2 cell = uvec2(p) / AVDN_CELL, at = uvec2(p) % AVDN_CELL;

    atomicOr(boards[(cell.y * CELLS.x + cell.x) * CELL_WORDS + 2 * trait + at.y / 4],
             bits << at.y % 4 * AVDN_CELL + at.x);
}

/* The least and the greatest of something. */
vec2 range_of(vec3 v)
{
    return vec2(min(min(v.x, v.y), v.z), max(max(v.x, v.y), v.z));
}

vec2 joined(vec2 a, vec2 b)
{
    return vec2(min(a.x, b.x), max(a.y, b.y));
}

/* Three samples above each other, with their range, and those of their slopes. */
struct Column {
    vec3 codes;
    vec2 range;
    vec2 down;
    vec2 across; /* from the column on the left */
};

Column load_column(ivec2 p, vec3 left)
{
    vec3 codes = vec3(sample_at(p - ivec2(0, 1)), sample_at(p), sample_at(p + ivec2(0, 1)));

    return Column(codes, range_of(codes), range_of(codes.yzz - codes.xyy), range_of(codes - left));
}

#define TRAIT(name) (1u << AVDN_TRAIT_##name % 4 * 8)

/* The traits of the sample in the middle of three columns, each in the low bit of its byte. */
uvec2 survey(Column left, Column own, Column right)
{
    vec2 range    = joined(joined(left.range, own.range), right.range);
    vec2 down     = joined(joined(left.down, own.down), right.down);
    vec2 across   = joined(own.across, right.across);
    vec2 steepest = max(vec2(across.y, down.y), -vec2(across.x, down.x));
    bool stripes  = min(steepest.x, steepest.y) == 0.0;
    bool ramp     = max(across.y - across.x, down.y - down.x) < RAMP_BEND &&
                    max(steepest.x, steepest.y) <= EDGE_CONTRAST;

    /* The mean of R, G and B wavers by less than a unit along a clean gradient. */
    vec2 slope  = vec2(right.codes.y, own.codes.z) - own.codes.y;
    float least = 0.9 * args.unit;

    return uvec2((stripes || ramp ? TRAIT(CALM) : 0u) |
                 (range.y - range.x >= EDGE_CONTRAST ? TRAIT(EDGE) : 0u) |
                 (range.y - range.x >= HARD_CONTRAST ? TRAIT(HARD) : 0u) |
                 (slope.x > least ? TRAIT(RISE_X) : 0u),
                 (slope.y > least ? TRAIT(RISE_Y) : 0u) | (slope.x < -least ? TRAIT(FALL_X) : 0u) |
                 (slope.y < -least ? TRAIT(FALL_Y) : 0u));
}

void survey_row(ivec2 start, uint real)
{
    Column left = load_column(start - ivec2(1, 0), vec3(0.0));
    Column own  = load_column(start, left.codes);
    uvec2 rows  = uvec2(0);

    UNROLLED(x, AVDN_CELL) {
        Column right = load_column(start + ivec2(x + 1, 0), own.codes);

        rows |= survey(left, own, right) << x;
        left  = own;
        own   = right;
    }
    rows &= real * EACH_BYTE;
    UNROLLED(trait, AVDN_TRAIT_INK)
        add_bits(start, trait, rows[trait / 4] >> trait % 4 * 8 & 0xFFu);

    uint hard = plane == 0 ? rows.x >> AVDN_TRAIT_HARD * 8 & 0xFFu : 0u;
    if (hard != 0)
        for (uint at = atomicAdd(nb_suspects, bitCount(hard)); hard != 0; hard &= hard - 1)
            suspects[at++] = pack_point(start + ivec2(findLSB(hard), 0));
}

/* Sorts the 24 samples round one. The counts were chosen on lettering and on clipped noise. */
void look_for_ink(ivec2 p)
{
    int equal = -1, close = -1, far = 0;

    LOOP(y, 5) {
        UNROLLED(x, 5) {
            float away = abs(sample_at(p + ivec2(x, y) - 2) - sample_at(p));
            equal += int(away == 0.0);
            close += int(away <= NEAR_CODES);
            far   += int(away >= HARD_CONTRAST);
        }
    }
    close -= equal;

    int others = 24 - equal;
    if (far >= 3 && equal >= 2 && close <= equal) {
        add_bits(p, AVDN_TRAIT_INK, 1);
        add_bits(p, AVDN_TRAIT_SEED, uint(equal >= 4 && 4 * close <= equal && 2 * far >= others));
        add_bits(p, AVDN_TRAIT_CALM, uint(equal >= 10 && close == 0 && 4 * far >= 3 * others));
    }
}

/* An invocation keeps to one column, so that little of an address changes from load to load. */
void load_tile(ivec2 origin, uint id)
{
    const uint ROWS = INVOCATIONS / TILE.x;
    ivec2 at        = ivec2(id % TILE.x, id / TILE.x);
    STATIC_ASSERT(the_rows_come_out_even, TILE.y % ROWS == 0);

    if (at.y < ROWS)
        UNROLLED(i, TILE.y / ROWS)
            tile[at.y + i * ROWS][at.x] =
                clamped_sample(args.pixels, plane, origin + at + ivec2(0, i * ROWS) - HALO);
}

void main()
{
    uint id      = gl_LocalInvocationIndex;
    ivec2 origin = workgroup() * AREA;
    ivec2 start  = ivec2(gl_LocalInvocationID.yx) * ivec2(AVDN_CELL, 1);

    if (!inside(origin, plane_size(plane)))
        return;

    load_tile(origin, id);
    for (uint i = id; i < boards.length(); i += INVOCATIONS)
        boards[i] = 0;
    if (id == 0)
        nb_suspects = 0;
    barrier();

    survey_row(start, real_samples((origin + start) / AVDN_CELL, start.y % AVDN_CELL));
    barrier();

    for (uint i = id; i < nb_suspects; i += INVOCATIONS)
        look_for_ink(unpack_point(suspects[i]));
    barrier();

    for (uint i = id; i < boards.length(); i += INVOCATIONS) {
        uint n     = i / CELL_WORDS;
        ivec2 cell = workgroup() * CELLS + ivec2(n % CELLS.x, n / CELLS.x);

        if (inside(cell, cell_count(plane)))
            Words(args.traits).v[cell_index(plane, cell) * CELL_WORDS + i % CELL_WORDS] = boards[i];
    }
}

#endif /* VULKAN */
