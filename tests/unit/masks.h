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
 * Masks in plain C: a byte for each sample, laid out as samples are, with a bit
 * for each board.
 */

#ifndef TESTS_UNIT_MASKS_H
#define TESTS_UNIT_MASKS_H

#include "samples.h"

#define BAR    (1 << AVDN_MASK_BAR)
#define CLEAN  (1 << AVDN_MASK_CLEAN)
#define INK    (1 << AVDN_MASK_INK)
#define STROKE (1 << AVDN_MASK_STROKE)

/** Nothing is masked. */
uint8_t *alloc_mask(void);

void put_mask(AvdnPicture *picture, const uint8_t *mask);
uint8_t *get_mask(const AvdnPicture *picture);

/** The luma sample at the corner of a sample of any plane. */
int luma_under(int plane, int x, int y);

/** As in mask.glsl. */
int in_graphics(const uint8_t *mask, int plane, int x, int y);

#endif /* TESTS_UNIT_MASKS_H */
