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
 * What the orders of the steering network mean, in plain C.
 */

#ifndef TESTS_UNIT_ORDERS_H
#define TESTS_UNIT_ORDERS_H

#include "libavfilter/avdenoise/stages/steer/steer.h"

#include "shrink.h"
#include "tensors.h"

/** For one plane of a picture, at one place. */
typedef struct Orders {
    double at[AVDN_ORDERS][AVDN_CHANNELS];
    int    plane;
    double pinned; ///< the variance that replaces the one that was found, or 0
    int    shaped; ///< else the shapes of the spectra do not count
} Orders;

/** Gives the bench its steering. */
AvdnSteering *start_steering(void);

/** The share of a coefficient in a band. */
double band_share(int band, int k);

/** Random orders for noise of about this sigma, in the output of the network. */
Tensor put_orders(const AvdnSteering *steering, double sigma);

/** Puts a tensor into a plane of floats for each channel, as steering has its levels. */
void put_levels(const AVBufferRef *buffer, Tensor levels);

/** A channel of a tensor, between its points. */
double between_points(Tensor tensor, int channel, double x, double y);

Orders orders_at(Tensor orders, int plane, double x, double y);

/** Orders fade where they have found no noise, unless the variance is 0. */
void pin_orders(Orders *orders, double variance);

/** That of the noise. */
double ordered_variance(const Orders *orders);

/** From 0 where the picture is clean to 1. */
double noisiness(const Orders *orders);

/** What coefficient k is divided by in plane p of a group's spectrum, as a variance. */
double ordered_divisor(const Orders *orders, int p, int k);

/** The DC of the group's mean is given from the level round it. */
void shrink_by_orders(Shrinkage *s, const Orders *orders, const AvdnSweep *sweep);

#endif /* TESTS_UNIT_ORDERS_H */
