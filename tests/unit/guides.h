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
 * Guides in plain C: the reference for their kernel, and the input of others.
 */

#ifndef TESTS_UNIT_GUIDES_H
#define TESTS_UNIT_GUIDES_H

#include "bench.h"

/** How far a sum of squared differences may be off, as a share of itself. */
static inline double match_precision(void)
{
    return bench_uses_halves() ? 0.01 : 0;
}

/** The levels that the format has. */
int guide_levels(void);

/** How often a level is halved along an axis. */
int guide_shift(int level, int axis);

/** The index of a point of a level, which may lie in its margin. */
int guide_at(int level, int x, int y);

size_t guide_bytes(void);

/** @param residual may be NULL */
uint8_t *make_guide(const double *pixels, const double *residual);

/** Makes the guide of some pixels, and gives it to a picture too. */
uint8_t *put_guide(AvdnPicture *picture, const double *pixels);

#endif /* TESTS_UNIT_GUIDES_H */
