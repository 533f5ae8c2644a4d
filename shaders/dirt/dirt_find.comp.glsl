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
 * Finds the outliers of the centre and of each neighbour: samples that lie well
 * outside the range of the 3x3 round their place in two other pictures. That range
 * allows for a vector that is a pixel off. The constants of this stage come from a
 * ladder on clips with grain and dust, and on clean ones with water and spray.
 */

#include "dirt_layout.h"

AVDN_STRUCT(AvdnDirtFindArgs) {
    AvdnNeighbours neighbours;
    AvdnAddress    statistics;
    AvdnAddress    map;        ///< of the noise
    AvdnAddress    outliers;   ///< written
    float          dirt;
};

#define DIRT_FIND_WORKGROUP AVDN_CELL, AVDN_CELL

#ifdef VULKAN

#define ARGS      AvdnDirtFindArgs
#define WORKGROUP DIRT_FIND_WORKGROUP

#include "../common.glsl"
#include "neighbours.glsl"

/*
 * An outlier stands out by so many sigmas, and by two amounts that the option
 * divides: codes, and a multiple of the error that noise does not explain.
 */
const float SIGMAS   = 2.0;
const float CONTRAST = 10.0;
const float MISMATCH = 4.0;

/*
 * The range of coarse grain over 3x3 is narrow. It gets up to this many sigmas more, by the square
 * of its correlation, so that its peaks pass as seldom as those of white noise: one in a million.
 */
const float COARSE_SIGMAS = 1.75;

/*
 * Flicker is taken for a gain, but not for a large one where the picture is darker than a level.
 * A match strays toward what is as bright, and so shows too little of it. The factor is a guess.
 */
const float MIN_LEVEL  = 48.0;
const float GAIN_DOUBT = 1.5;

/* With both neighbours on one side, the error counts this many times. */
const float END_DOUBT = 1.25;

/* The mean absolute difference of two samples of Gaussian noise, in sigmas. */
const float NOISE_ERROR = 1.128;

/* No sample adds more to the error of a match, so that dirt hardly counts. */
const float MAX_ERROR = 32.0;

/* The vector of another block must leave less than this share of the error. */
const float BETTER = 0.85;

/* Of eight samples on a ring round a speck, this many may be like it. A dropout has two. */
const int   MAX_ALIKE = 2;
const float ALIKE     = 0.4; /* of the way from the speck to its neighbours */

/* The radii of two such rings. The wider is for blotches, and none of it may be alike. */
const vec2 RINGS = vec2(6.0, 14.0) * SPECK_SCALE;

const int   CANDIDATES = 5;
const int   SIDE       = AVDN_CELL + 2;
const float UNIT       = 1.0 / 8.0; /* of sums, in codes */

STATIC_ASSERT(a_sum_of_errors_fits, MAX_ERROR / UNIT * LOCAL_X * LOCAL_Y < 0x8000);

/* The pictures that each is compared with. */
const ivec2 OTHERS[CENTRE + 1] = {
    ivec2(CENTRE, 1), ivec2(CENTRE, 0), ivec2(CENTRE, 0), ivec2(CENTRE, 1), ivec2(0, 1),
};

shared int       errors[AVDN_NEIGHBOURS][CANDIDATES]; /* sums of pack_error() */
shared AvdnMatch matches[AVDN_NEIGHBOURS];
shared float     gains[CENTRE + 1]; /* of the light in each, less that in the centre */
shared int       level;             /* sum of the centre's luma */
shared float     tiles[CENTRE + 1][SIDE][SIDE];
shared uint      blobs[CENTRE + 1];
shared uint      board[2];
shared int       excess;

/* One addition sums both the absolute and the signed error. Sums compare by the first. */
int pack_error(int error)
{
    return abs(error) * 0x10000 + error;
}

vec2 unpack_errors(int sum)
{
    return vec2(sum + 0x8000 >> 16, bitfieldExtract(sum, 0, 16));
}

/* Dirt leads the vector of its own block astray, so those of four blocks further off are tried. */
ivec2 candidate(int neighbour, int i)
{
    ivec2 away = i == 0 ? ivec2(0) : (ivec2(i & 1, i >> 1 & 1) * 4 - 2) * SPECK_SCALE;
    int slot   = args.neighbours.centre + time_of(neighbour);

    if (time_of(neighbour) == 0)
        return ivec2(0);
    return vector_offset(load_vector(args.neighbours.tracks, 0, slot, workgroup() + away));
}

/* The median of the candidates, which is the motion of the background. */
ivec2 common_motion(int neighbour)
{
    ivec2 least = ivec2(0x7FFF), second = least, third = least;

    UNROLLED(i, CANDIDATES) {
        ivec2 offset = candidate(neighbour, i);

        third  = min(third, max(second, offset));
        second = min(second, max(least, offset));
        least  = min(least, offset);
    }
    return third;
}

/* Each invocation compares one sample of an area that is larger than a speck. */
void match()
{
    ivec2 away = (ivec2(gl_LocalInvocationID.xy) - AVDN_CELL / 2) * 2 * SPECK_SCALE;
    ivec2 p    = workgroup() * AVDN_CELL + AVDN_CELL / 2 + away + (id >> 3 & 1);
    float luma = clamped_sample(pixels_of(CENTRE), 0, p);

    if (id < AVDN_NEIGHBOURS * CANDIDATES)
        errors[id / CANDIDATES][id % CANDIDATES] = 0;
    barrier();

    atomicAdd(level, int(luma / UNIT));
    LOOP(i, AVDN_NEIGHBOURS * CANDIDATES) {
        int neighbour = i % AVDN_NEIGHBOURS, which = i / AVDN_NEIGHBOURS;
        float other   = clamped_sample(pixels_of(neighbour), 0,
                                       p + whole_pixels(candidate(neighbour, which)));
        int error     = int(clamp(other - luma, -MAX_ERROR, MAX_ERROR) / UNIT);

        atomicAdd(errors[neighbour][which], pack_error(error));
    }
    barrier();

    if (id < AVDN_NEIGHBOURS) {
        int best = 0, least = int(errors[id][0] * BETTER);

        LOOP(i, CANDIDATES) {
            best  = errors[id][i] < least ? i : best;
            least = min(least, errors[id][i]);
        }

        /* What all samples differ by is flicker, and no fault of the match. */
        vec2 means  = unpack_errors(errors[id][best]) * UNIT / (LOCAL_X * LOCAL_Y);
        matches[id] = AvdnMatch(pack_point(candidate(id, best)),
                                sqrt(max((means.x - means.y) * (means.x + means.y), 0.0)));
        gains[id]   = GAIN_DOUBT * means.y / max(level * UNIT / (LOCAL_X * LOCAL_Y), MIN_LEVEL);
    }
    barrier();
}

ivec2 offset_of(int picture)
{
    return picture == CENTRE ? ivec2(0) : whole_pixels(unpack_point(matches[picture].offset));
}

void load_tiles()
{
    UNROLLED(i, CENTRE + 1) {
        ivec2 origin = workgroup() * AVDN_CELL - 1 + offset_of(i);

        for (int at = id; at < SIDE * SIDE; at += LOCAL_X * LOCAL_Y)
            tiles[i][at / SIDE][at % SIDE] =
                clamped_sample(pixels_of(i), 0, origin + ivec2(at % SIDE, at / SIDE));
    }
    barrier();
}

bool is_like(float other, float luma, float between)
{
    return (other - luma) / (between - luma) < ALIKE;
}

/*
 * The match of an area overlooks something as small as a star. That is in both
 * neighbours, along the vector of its own block or else in the same place.
 */
bool has_moved_alone(float luma, float between)
{
    bvec2 found = bvec2(true);

    UNROLLED(i, 4) {
        ivec2 offset = i < 2 ? whole_pixels(candidate(i, 0)) : ivec2(0);
        float other  = clamped_sample(pixels_of(i % 2), 0, invocation() + offset);

        found[i / 2] = found[i / 2] && is_like(other, luma, between);
    }
    return any(found);
}

/* A speck stands alone in its own picture too, where an edge that has moved does not. */
bool stands_alone(float luma, float between)
{
    ivec2 alike = ivec2(0);

    LOOP(i, 16) {
        float angle = (i % 8) * PI / 4.0;
        ivec2 away  = ivec2(roundEven(vec2(cos(angle), sin(angle)) * RINGS[i / 8]));
        float other = clamped_sample(pixels_of(CENTRE), 0, invocation() + away);

        alike += ivec2(i < 8, i >= 8) * int(is_like(other, luma, between));
    }
    return alike.x <= MAX_ALIKE || alike.y == 0;
}

void main()
{
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    float lumas[CENTRE + 1], low[CENTRE + 1], high[CENTRE + 1];

    if (id == 0) {
        UNROLLED(i, CENTRE + 1)
            blobs[i] = 0;
        board[0]      = board[1] = 0;
        excess        = level    = 0;
        gains[CENTRE] = 0.0;
    }
    match();
    load_tiles();

    UNROLLED(i, CENTRE + 1) {
        low[i] = high[i] = lumas[i] = tiles[i][local.y + 1][local.x + 1];
        UNROLLED(j, i < 2 || i == CENTRE ? 9 : 0) {
            low[i]  = min(low[i],  tiles[i][local.y + j / 3][local.x + j % 3]);
            high[i] = max(high[i], tiles[i][local.y + j / 3][local.x + j % 3]);
        }
    }

    float between  = 0.5 * (lumas[0] + lumas[1]);
    float sigma    = CELL_SIGMA;
    float rho      = clamp(Statistics(args.statistics).v.noise[0].rho, 0.0, 1.0);
    float margin   = SIGMAS * sigma + CONTRAST / args.dirt;
    float coarse   = COARSE_SIGMAS * rho * rho * sigma;

    /* Between two pictures, what is hidden in one shows in the other. Not so at a scene's end. */
    float error    = time_of(0) * time_of(1) < 0 ?
                     min(matches[0].error, matches[1].error) :
                     max(matches[0].error, matches[1].error) * END_DOUBT;
    float mismatch = max(error - NOISE_ERROR * sigma, 0.0);

    /*
     * The outliers of the neighbours speak for the picture. So flicker and coarse grain explain
     * them away only as far as the match is calm, or more of a spray would pass for dirt.
     */
    float calm = sigma * sigma / max(sigma * sigma + mismatch * mismatch, 1e-6);

    /*
     * What has only just come into view has no neighbour. At a scene's end, that may be
     * anything along the border, since its vector cannot point to where it came from.
     */
    int border = time_of(0) * time_of(1) < 0 ? 0 : AVDN_CELL / 2;
    bool seen  = inside(invocation() - border, max(plane_size(0) - 2 * border, 0)) &&
                 (inside(invocation() + offset_of(0), plane_size(0)) ||
                  inside(invocation() + offset_of(1), plane_size(0)));

    UNROLLED(i, CENTRE + 1) {
        /* The best match steers round what is only in the neighbour, and that is sought here. */
        float luma   = i == CENTRE ? lumas[i] :
                       clamped_sample(pixels_of(i), 0,
                                      invocation() + whole_pixels(common_motion(i)));
        float excuse = i == CENTRE ? 1.0 : calm;
        vec2 range   = vec2(1e30, -1e30);

        /* Dirt can pull at a gain, so each range counts both as it is and in this light. */
        UNROLLED(j, 2) {
            int other  = OTHERS[i][j];
            float gain = 1.0 + excuse * (gains[i] - gains[other]);

            range = vec2(min(range.x, low[other] * min(gain, 1.0)),
                         max(range.y, high[other] * max(gain, 1.0)));
        }
        float beyond = max(range.x - luma, luma - range.y) - margin - excuse * coarse;

        if (seen && beyond > 0.0)
            atomicAdd(blobs[i], blob_of(luma));
        if (seen && i == CENTRE && beyond > MISMATCH * mismatch / args.dirt &&
            stands_alone(lumas[i], between) && !has_moved_alone(lumas[i], between))
            atomicOr(board[id / 32], 1u << id % 32);
    }
    atomicAdd(excess, int(roundEven((lumas[CENTRE] - between) / UNIT)));
    barrier();

    if (id == 0)
        Outliers(args.outliers).v[cell_index(workgroup())] =
            AvdnOutliers(matches, board, blobs, excess * UNIT / (LOCAL_X * LOCAL_Y));
}

#endif /* VULKAN */
