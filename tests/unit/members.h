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
 * The members of a group unpacked, and the grid of reference patches.
 */

#ifndef TESTS_UNIT_MEMBERS_H
#define TESTS_UNIT_MEMBERS_H

#include "shaders/collab/collab_layout.h"

#include "shaders/layout.h"

/** The phase of a patch that lies on whole pixels. */
#define UNSHIFTED (AVDN_SUBPEL / 2)

typedef struct Member {
    int    slot;
    int    position[2];
    int    phase[2];
    int    astray;
    int    light;    ///< as in a track
    double mismatch; ///< a variance, of which four bits are kept
} Member;

typedef struct Group {
    Member members[AVDN_MEMBERS];
    int    repeats;
} Group;

void pack_group(AvdnMember packed[AVDN_MEMBERS], const Group *group);
Group unpack_group(const AvdnMember packed[AVDN_MEMBERS]);

/**
 * Where reference patches start along a side: every step from -offset on,
 * pushed inside, until one is flush with the end.
 *
 * @param starts has room for size of them
 * @return how many there are
 */
int grid_starts(int *starts, int size, int step, int offset);

#endif /* TESTS_UNIT_MEMBERS_H */
