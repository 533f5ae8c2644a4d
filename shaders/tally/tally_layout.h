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
 * What the kernels of the tally hand each other, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_TALLY_TALLY_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_TALLY_TALLY_LAYOUT_H

#include "../layout.h"

/** A plane is sampled at this many rows of this many patches. */
#define AVDN_TALLY_SIDE 32

/* Where the sums of a row lie. They are floats, and only count patches that changed. */
#define AVDN_TALLY_COEFF(k)    (k)                                     ///< energy
#define AVDN_TALLY_ENERGY(bin) (AVDN_COEFFS + (bin))                   ///< of a sample, by luma
#define AVDN_TALLY_COUNT(bin)  (AVDN_COEFFS + AVDN_NOISE_BINS + (bin)) ///< of patches, by luma
#define AVDN_TALLY_SUMS        (AVDN_COEFFS + 2 * AVDN_NOISE_BINS)

#endif /* AVFILTER_AVDENOISE_SHADERS_TALLY_TALLY_LAYOUT_H */
