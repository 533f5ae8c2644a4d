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
 * Writes the repair. A speck grows from its outliers over the samples near them
 * that differ too, and is filled with what the neighbours have there. A dropout or a
 * hot pixel is filled from the samples beside it.
 */

#include "dirt_layout.h"

AVDN_STRUCT(AvdnDirtFillArgs) {
    AvdnNeighbours neighbours;
    AvdnAddress    statistics;
    AvdnAddress    map;        ///< of the noise
    AvdnAddress    residual;
    AvdnAddress    outliers;
    AvdnAddress    specks;
    AvdnAddress    repair;     ///< written, and not 0 just where dirt is taken
    int32_t        filtered;   ///< mask of the planes that have a residual
    float          dirt;
};

#define DIRT_FILL_WORKGROUP AVDN_CELL, AVDN_CELL

#ifdef VULKAN

#define ARGS      AvdnDirtFillArgs
#define WORKGROUP DIRT_FILL_WORKGROUP

#include "../common.glsl"
#include "../settle/settled.glsl"
#include "neighbours.glsl"
#include "dropout.glsl"

/* A speck grows this many pixels, over samples that differ by so many errors of the match. */
const int   GROWTH        = 3;
const float GROWTH_ERRORS = 2.5;
const float RIM_ERRORS    = 1.0; /* beside an outlier */

/* A neighbour counts as the inverse of its error to this power. */
const float TRUST_POWER = 4.0;

/*
 * A hot pixel stands out from all eight round it by these sigmas, by codes that
 * the option divides, and by a multiple of their own range. A lens spreads a
 * star, so that the four beside it get more of its light than those at its corners.
 */
const float HOT_SIGMAS = 3.0;
const float HOT_CODES  = 24.0;
const float HOT_RANGES = 1.5;
const float HOT_SPREAD = 0.1;

/* Marks a sample that is taken although its fill is no different. */
const float LEAST_REPAIR = 1.0 / 1024.0;

shared AvdnSpeck specks[3][3];
shared uint      rows[3 * AVDN_CELL]; /* of the dirt in those cells */
shared bool      taken[AVDN_CELL][AVDN_CELL];

ivec2 local = ivec2(gl_LocalInvocationID.xy);

void load_specks()
{
    if (id < 9) {
        ivec2 cell      = workgroup() + ivec2(id % 3, id / 3) - 1;
        AvdnSpeck speck = AvdnSpeck(uint[2](0, 0), 0.0);

        if (inside(cell, CELLS))
            speck = Specks(args.specks).v[cell_index(cell)];
        specks[id / 3][id % 3] = speck;
    }
    barrier();

    if (id < rows.length()) {
        uint row = 0;
        UNROLLED(i, 3) {
            uint word = specks[id / AVDN_CELL][i].board[id % AVDN_CELL / 4];
            row      |= bitfieldExtract(word, id % 4 * AVDN_CELL, AVDN_CELL) << i * AVDN_CELL;
        }
        rows[id] = row;
    }
    barrier();
}

bool has_dirt_within(int reach)
{
    uint found = 0;

    for (int y = -reach; y <= reach; y++)
        found |= rows[AVDN_CELL + local.y + y];
    return bitfieldExtract(found, AVDN_CELL + local.x - reach, 2 * reach + 1) != 0;
}

/* How much brighter the centre is than its neighbours, round the specks nearby. */
float excess()
{
    vec2 sum = vec2(0.0);

    LOOP(i, 9)
        if ((specks[i / 3][i % 3].board[0] | specks[i / 3][i % 3].board[1]) != 0)
            sum += vec2(specks[i / 3][i % 3].excess, 1.0);
    return sum.x / max(sum.y, 1.0);
}

/* The mean of the neighbours, by how well they match; and the same mean of their errors. */
vec2 prediction(int plane, ivec2 p)
{
    vec3 sum = vec3(0.0);

    LOOP(i, AVDN_NEIGHBOURS) {
        AvdnMatch match = Outliers(args.outliers).v[cell_index(workgroup())].matches[i];
        ivec2 offset    = whole_pixels(plane_offset(unpack_point(match.offset), plane));

        sum += vec3(clamped_sample(pixels_of(i), plane, p + offset), match.error, 1.0) *
               pow(match.error + 1.0, -TRUST_POWER);
    }
    return sum.xy / sum.z;
}

/* Replaces the luma of a hot or a dead pixel. */
bool cool(inout float luma, ivec2 p)
{
    float low = 1e30, high = -1e30, beside = 0.0, corners = 0.0;

    UNROLLED(i, 9) {
        if (i == 4)
            continue;

        float code = clamped_sample(pixels_of(CENTRE), 0,
                                    mirror(p + ivec2(i % 3, i / 3) - 1, plane_size(0)));

        low      = min(low, code);
        high     = max(high, code);
        beside  += i % 2 == 1 ? code / 4.0 : 0.0;
        corners += i % 2 == 0 ? code / 4.0 : 0.0;
    }

    float peak = max(luma - high, low - luma);
    if (peak < max(HOT_CODES, HOT_RANGES * (high - low)) / args.dirt)
        return false;

    /* A sensor has noise. In a clean picture, this is the dot of a letter. */
    float sigma  = CELL_SIGMA;
    float spread = (beside - corners) * sign(luma - beside);
    if (peak < HOT_SIGMAS * sigma + HOT_CODES / args.dirt ||
        spread > HOT_SPREAD * args.dirt * peak + sigma || sigma == 0.0)
        return false;

    /* It stays in its place, which a glint does not. */
    UNROLLED(i, 2)
        if (abs(clamped_sample(pixels_of(i), 0, p) - luma) > peak / 2.0)
            return false;

    luma = beside;
    return true;
}

/* The repair makes up what the residual lacks of the fill. */
void store(int plane, ivec2 p, bool take, float fill)
{
    float repair = 0.0;

    if (take) {
        repair = fill - clamped_sample(pixels_of(CENTRE), plane, p) -
                 settled_residual(args.residual, args.filtered, plane, p,
                                  drift(args.statistics, plane));
        repair = abs(repair) < LEAST_REPAIR ? LEAST_REPAIR : repair;
    }
    Residuals(args.repair).v[sample_index(plane, p)] = float16_t(repair);
}

void main()
{
    ivec2 p    = min(invocation(), plane_size(0) - 1);
    float luma = clamped_sample(pixels_of(CENTRE), 0, p);
    float fill = luma;
    int line   = find_line(fill, p);
    bool alone = line == DROPOUT; /* it is filled from its own picture */
    bool take  = false;

    load_specks();
    if (line == NO_LINE && has_dirt_within(GROWTH)) {
        vec2 predicted = prediction(0, p);

        fill = predicted.x + excess();
        take = abs(luma - fill) > (has_dirt_within(1) ? RIM_ERRORS : GROWTH_ERRORS) * predicted.y;
    }
    taken[local.y][local.x] = take;

    if (!take && !alone) {
        fill  = luma;
        alone = cool(fill, p);
    }
    if (p == invocation())
        store(0, p, take || alone, fill);
    barrier();

    /* Chroma is taken where the first luma under it is. */
    ivec2 under = local << CHROMA_SHIFT;
    p           = (workgroup() * AVDN_CELL >> CHROMA_SHIFT) + local;
    if (PLANES > 1 && inside(under, ivec2(AVDN_CELL)) && inside(p, plane_size(1))) {
        take = taken[under.y][under.x];
        LOOP(i, 2)
            store(1 + i, p, take, take ? prediction(1 + i, p).x : 0.0);
    }
}

#endif /* VULKAN */
