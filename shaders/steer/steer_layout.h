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
 * What steering hands to its network and takes from it, both in C and in GLSL.
 * tools/train/steer/layout.py says the same in Python.
 *
 * The network works on points, one for each 8x8 block of luma. Its tensors are
 * planes of points, each with eight channels as halves.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_STEER_STEER_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_STEER_STEER_LAYOUT_H

#include "../layout.h"

#define AVDN_DRAWN_SHARE 0.25 ///< of the steps between rows: in lettering, at least so many are 0

/** Six rings of rising frequency, and then the horizontal and the vertical axis. */
#define AVDN_BANDS 8
#define AVDN_RINGS 6

AVDN_STRUCT(AvdnBands) {
    float shares[AVDN_BANDS][AVDN_COEFFS]; ///< of each coefficient; the rings add up to 1
    float means[AVDN_BANDS][AVDN_COEFFS];  ///< the same, scaled to add up to 1 in each band
    float sizes[AVDN_BANDS];               ///< the mean of its shares
};

/*
 * The planes of features, first for luma and then for the mean of U and V. All
 * but the last hold a log energy for each band. A change is the difference from
 * a match along the track, at the scale of one picture's noise. A typical energy
 * is a geometric mean, which a few large coefficients hardly raise.
 */
#define AVDN_FEATURE_OWN            0 ///< the block itself
#define AVDN_FEATURE_MEAN           1 ///< its mean along the track
#define AVDN_FEATURE_TYPICAL_MEAN   2
#define AVDN_FEATURE_NEAR_LEAST     3 ///< the lesser of the two nearest changes
#define AVDN_FEATURE_NEAR_MOST      4
#define AVDN_FEATURE_FAR_LEAST      5
#define AVDN_FEATURE_BEND           6 ///< the block against the mean of the two nearest matches
#define AVDN_FEATURE_TYPICAL_SPREAD 7 ///< the variance along the track
#define AVDN_FEATURE_SAMPLES        8 ///< what the samples show and a spectrum does not
#define AVDN_BLOCK_FEATURES         9

/* Two planes follow for the point as a whole. */
#define AVDN_FEATURE_LEVELS (2 * AVDN_BLOCK_FEATURES)
#define AVDN_FEATURE_MOTION (AVDN_FEATURE_LEVELS + 1)
#define AVDN_STEER_FEATURES (AVDN_FEATURE_LEVELS + 2)

/* The planes of orders, first for luma and then for chroma. orders.glsl gives their scales. */
#define AVDN_ORDER_MEAN       0 ///< by band, what the mean of a group is divided by
#define AVDN_ORDER_DIFFERENCE 1 ///< and the differences between its members
#define AVDN_ORDER_CONTROLS   2
#define AVDN_ORDER_NOISE      3 ///< the variance of the noise, and its shape in all bands but 0
#define AVDN_ORDERS           4

/* The channels of AVDN_ORDER_CONTROLS. */
#define AVDN_CONTROL_WEIGHT  0 ///< of a group, among those that overlap it
#define AVDN_CONTROL_PULL    1 ///< of its mean, toward the level round it
#define AVDN_CONTROL_BALANCE 2 ///< between the noise of U and of V
#define AVDN_CONTROL_HINTS   3 ///< for the rule, which has learnt what they mean
#define AVDN_HINTS           3

#endif /* AVFILTER_AVDENOISE_SHADERS_STEER_STEER_LAYOUT_H */
