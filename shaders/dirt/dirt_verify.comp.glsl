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
 * Decides whether the outliers of a cell are dirt. They are not if the neighbours
 * have many round about, which is motion that was not followed; if the like of them
 * lies in a straight line in the neighbours, as a fast ball does; if they are a small
 * part of something larger; or if the whole area differs, as in a flash.
 */

#include "dirt_layout.h"

AVDN_STRUCT(AvdnDirtVerifyArgs) {
    AvdnNeighbours neighbours;
    AvdnAddress    outliers;
    AvdnAddress    specks; ///< written
    float          dirt;
};

#define DIRT_VERIFY_WORKGROUP AVDN_CELL, AVDN_CELL

#ifdef VULKAN

#define ARGS      AvdnDirtVerifyArgs
#define WORKGROUP DIRT_VERIFY_WORKGROUP

#include "../common.glsl"
#include "neighbours.glsl"

/* The fastest that a ball is looked for, in cells a picture. */
const int REACH = 6 + 2 * SPECK_SCALE;

/* Two blobs are alike within this many codes, by the ratio of their sizes. */
const float ALIKE_LUMA = 20.0;

/* A ball has this much likeness along its line, beyond what each neighbour shows by chance. */
const float BALL   = 0.499; /* just under a half, which the sum can equal */
const float CHANCE = 0.3;

/* Dirt has this many times the outliers of the neighbours round it. The option divides it. */
const float UNREST = 2.5;

/* A speck has this share of the outliers round it marked, or a fill would cut a hole in them. */
const float MIN_MARKED = 1.0 / 8.0;

/* It is spray or rain if this share of the cells round about has so many outliers. */
const float CROWD = 0.33;
const float BUSY  = 3.0;

/* It is a flash if this share of the area round about differs by so many codes. */
const float FLASH_SHARE = 0.35;
const float FLASH_CODES = 20.0;

shared float excesses[LOCAL_X * LOCAL_Y];
shared uint  area_outliers[2];
shared uint  busy_cells;
shared uint  marked;   /* the blob of the samples on this cell's board */
shared uint  rejected;

uint blob_in(int neighbour, ivec2 cell)
{
    ivec2 within = clamp(cell, ivec2(0), CELLS - 1);
    uint blob    = Outliers(args.outliers).v[cell_index(within)].blobs[neighbour];
    return within == cell ? blob : 0;
}

uint blob_round(int neighbour, ivec2 cell)
{
    uint blob = 0;

    LOOP(i, 9)
        blob += blob_in(neighbour, cell + ivec2(i % 3, i / 3) - 1);
    return blob;
}

/* Counts only what is as bright as the marked samples, since a ball may pass other outliers. */
float like_round(int neighbour, ivec2 cell)
{
    float size = 0.0;

    LOOP(i, 9) {
        uint blob = blob_in(neighbour, cell + ivec2(i % 3, i / 3) - 1);

        size += abs(blob_luma(blob) - blob_luma(marked)) > ALIKE_LUMA ? 0.0 : blob_size(blob);
    }
    return size;
}

float likeness(float a, float b)
{
    return min(a, b) / max(a, b);
}

/* At the end of a scene, one picture stands for two neighbours. */
bool is_double(int neighbour)
{
    bool found = false;

    for (int i = 0; i < neighbour; i++)
        found = found || time_of(i) == time_of(neighbour);
    return found;
}

/* Each invocation tries some places in one neighbour, and the others in proportion. */
bool flies(float own, int anchor)
{
    int reach  = REACH * abs(time_of(anchor));
    int side   = 2 * reach + 1;
    bool found = false;

    for (int i = id; i < side * side; i += LOCAL_X * LOCAL_Y) {
        ivec2 away = ivec2(i % side, i / side) - reach;
        float sum  = 0.0;

        if (blob_in(anchor, workgroup() + away) == 0)
            continue;

        LOOP(neighbour, AVDN_NEIGHBOURS) {
            ivec2 part = ivec2(roundEven(vec2(away * time_of(neighbour)) / time_of(anchor)));

            if (!is_double(neighbour))
                sum += likeness(own, like_round(neighbour, workgroup() + part)) - CHANCE;
        }
        found = found || sum >= BALL;
    }
    return found;
}

/* One neighbour may have dirt of its own, so the calmer counts. */
bool is_restless(uint own)
{
    float close = min(blob_size(blob_round(0, workgroup())), blob_size(blob_round(1, workgroup())));
    float wide  = min(area_outliers[0], area_outliers[1]) * 9.0 / (LOCAL_X * LOCAL_Y);

    return UNREST * max(close, wide) > args.dirt * blob_size(own) ||
           busy_cells > CROWD * args.dirt * LOCAL_X * LOCAL_Y;
}

/* A few samples of something large that moves fast can pass for a speck. */
bool is_fragment(float own)
{
    int count = 0;

    LOOP(i, 9) {
        ivec2 cell   = workgroup() + ivec2(i % 3, i / 3) - 1;
        ivec2 within = clamp(cell, ivec2(0), CELLS - 1);

        UNROLLED(word, 2)
            count += int(within == cell) *
                     bitCount(Outliers(args.outliers).v[cell_index(within)].board[word]);
    }
    return count < MIN_MARKED * own;
}

/* Each invocation has a cell of the area round about. Returns their median excess. */
float survey_area()
{
    ivec2 cell = workgroup() + (ivec2(gl_LocalInvocationID.xy) - LOCAL_X / 2) * SPECK_SCALE;
    int rank   = 0, differ = 0;

    cell         = mirror(cell, CELLS);
    excesses[id] = Outliers(args.outliers).v[cell_index(cell)].excess;
    if (id == 0)
        area_outliers[0] = area_outliers[1] = busy_cells = marked = 0;
    barrier();

    float own = excesses[id];
    UNROLLED(i, 2)
        atomicAdd(area_outliers[i], uint(blob_size(blob_in(i, cell))));
    if (blob_size(blob_in(0, cell) + blob_in(1, cell) + blob_in(CENTRE, cell)) >= BUSY)
        atomicAdd(busy_cells, 1);
    LOOP(i, excesses.length()) {
        rank   += int(excesses[i] < own || excesses[i] == own && i < id);
        differ += int(abs(excesses[i]) > FLASH_CODES);
    }
    barrier();

    if (rank == excesses.length() / 2) {
        excesses[0] = own;
        rejected    = uint(differ > FLASH_SHARE * excesses.length());
    }
    barrier();
    return excesses[0];
}

void main()
{
    int index             = cell_index(workgroup());
    AvdnOutliers outliers = Outliers(args.outliers).v[index];
    AvdnSpeck speck       = AvdnSpeck(uint[2](0, 0), 0.0);

    if ((outliers.board[0] | outliers.board[1]) != 0) {
        speck.excess = survey_area();

        if ((outliers.board[id / 32] >> id % 32 & 1) != 0)
            atomicAdd(marked, blob_of(clamped_sample(pixels_of(CENTRE), 0, invocation())));
        barrier();

        float own        = max(like_round(CENTRE, workgroup()), blob_size(marked));
        bool false_alarm = is_restless(blob_round(CENTRE, workgroup())) || is_fragment(own);
        LOOP(i, 3)
            false_alarm = false_alarm || flies(own, i + 1);
        if (false_alarm)
            atomicOr(rejected, 1);
        barrier();

        if (rejected == 0)
            speck.board = outliers.board;
    }
    if (id == 0)
        Specks(args.specks).v[index] = speck;
}

#endif /* VULKAN */
