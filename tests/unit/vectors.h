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

/**
 * @file
 * Fields of motion vectors in plain C.
 */

#ifndef TESTS_UNIT_VECTORS_H
#define TESTS_UNIT_VECTORS_H

#include "bench.h"

/** A block with less confidence than this is not used. */
#define MIN_CONFIDENCE 0.05

/** The mean absolute mismatch that leaves no confidence. */
#define MISMATCH_LIMIT (0.02 * 255)

#define FOR_BLOCKS(level, column, row)                          \
    for (int row = 0; (row) < block_count(level, 1); (row)++)   \
        for (int column = 0; (column) < block_count(level, 0); (column)++)

typedef struct Vector {
    int    offset[2]; ///< in 1 / AVDN_SUBPEL pixels
    double error;
    double variance;  ///< in a pair
    int    light;     ///< in a track, packed
    double doubts[2];
} Vector;

/** The gain on the contrast of a match, and the part of it that the noise has. */
double light_gain(int light);
double noise_gain(int light);

/** Most are the same light. */
int random_light(void);

/** Blocks along an axis of a level. */
int block_count(int level, int axis);

Vector block_vector(const AvdnVector *fields, int level, int field, int column, int row);

/** That of the block whose centre is nearest to a point of a plane, in the pixels of the plane. */
Vector nearest_vector(const AvdnVector *fields, int field, int plane, int x, int y);

/** To the nearest pixel; a half goes up. */
int whole_pixels(int offset);

/** From 0 to 1, given the variance of the noise in what was matched. */
double confidence(Vector vector, double variance);

/** The mean and the mean square of the differences between a block of a guide and its match. */
typedef struct Difference {
    double mean;
    double energy;
} Difference;

/** @param from, to NULL for a black one */
Difference block_difference(const uint8_t *from, const uint8_t *to, int level, int column, int row,
                            int dx, int dy);

/** Whether a block of level 0 lies in the picture both before and after it has moved. */
int stays_in_view(int column, int row, double dx, double dy);

/** @param x, y in pixels */
AvdnVector pack_vector(double x, double y, double error);

/** Gives a picture a pair with one vector back to the picture before, and its opposite forward. */
AvdnVector *put_pair(AvdnPicture *picture, double x, double y);

/**
 * Fields of level 0. Most offsets are within two pixels, and some up to reach.
 *
 * @param error the highest
 */
AvdnVector *make_vectors(int nb_fields, int reach, double error);

/** Such a field for each slot, with lights and doubts. */
AvdnVector *put_tracks(AvdnSlots *slots, int reach, double error);

#endif /* TESTS_UNIT_VECTORS_H */
