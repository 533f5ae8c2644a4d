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
 * The autoregressive filter that gives white noise a measured spectrum.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_SHAPE_H
#define AVFILTER_AVDENOISE_GRAIN_SHAPE_H

#include "shaders/layout.h"

#define AVDN_GRAIN_LAG  3
#define AVDN_GRAIN_TAPS (2 * AVDN_GRAIN_LAG * (AVDN_GRAIN_LAG + 1))

/* The range of ar_coeff_shift. */
#define AVDN_GRAIN_MIN_SHIFT 6
#define AVDN_GRAIN_MAX_SHIFT 9

/** The three planes share one grain_scale_shift, so their gains must stay close. */
#define AVDN_GRAIN_MAX_GAIN 5.5

typedef struct AvdnGrainShape {
    double taps[AVDN_GRAIN_TAPS]; ///< of the pixels before this one, in raster order
} AvdnGrainShape;

/**
 * The result fits the least shift, and is stable at every shift that it fits.
 *
 * @param spectrum variance of each DCT coefficient, at any scale
 */
AvdnGrainShape ff_avdn_grain_shape(const double spectrum[AVDN_COEFFS]);

/** Whether the taps fit in 8 bits, with this many after the point. */
int ff_avdn_grain_fits(const AvdnGrainShape *shape, int shift);

/** The factor by which the rounded filter raises sigma; infinite if it rings on. */
double ff_avdn_grain_gain(const AvdnGrainShape *shape, int shift);

/** Rounds the taps so that their sum, which the gain is touchy about, is kept. */
void ff_avdn_grain_round(const AvdnGrainShape *shape, int shift, int8_t taps[AVDN_GRAIN_TAPS]);

#endif /* AVFILTER_AVDENOISE_GRAIN_SHAPE_H */
