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
 * The shrink rules in plain C. The fitted ones follow tools/train/steer/rule.py.
 */

#ifndef TESTS_UNIT_SHRINK_H
#define TESTS_UNIT_SHRINK_H

#include "shaders/layout.h"

/** Values at [vertical][horizontal] frequencies, or at pixels. */
typedef struct Square {
    double at[AVDN_PATCH][AVDN_PATCH];
} Square;

/** Coefficients are in sigmas. Their planes are the mean, then differences from coarse to fine. */
typedef struct Shrinkage {
    Square noisy[AVDN_MEMBERS];
    Square pilot[AVDN_MEMBERS]; ///< in the second sweep
    double searched;            ///< share of the other members that a search found
    const double *hints;        ///< for the fitted rules

    Square clean[AVDN_MEMBERS];
    double weights[AVDN_MEMBERS]; ///< of each member, up to 1
    double closest_call;          ///< the least distance of a decision from its threshold
} Shrinkage;

/** The orthonormal Haar transform across members. */
double haar_basis(int plane, int member);

void shrink_by_threshold(Shrinkage *s, int pooled);

enum Rule { RULE_FIRST, RULE_SECOND };

void shrink_by_fit(Shrinkage *s, enum Rule rule);

#endif /* TESTS_UNIT_SHRINK_H */
