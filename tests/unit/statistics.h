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
 * Noise models in plain C.
 */

#ifndef TESTS_UNIT_STATISTICS_H
#define TESTS_UNIT_STATISTICS_H

#include "bench.h"

/** Noise of about this sigma, which differs with every frequency and brightness. */
AvdnNoise make_noise(double sigma);

/** Gives each plane of a picture such noise, with a gain for each zone, and returns the three. */
const AvdnNoise *put_noise(AvdnPicture *picture, double sigma);

/** The brightness curve, linear between the centres of its bins. */
double variance_at(const AvdnNoise *noise, double luma);

/** The patches that are sampled along an axis of a plane, and the zones that they make. */
int sampled_count(int plane, int axis);
int zone_count(int plane, int axis);

/**
 * The gain for the patch at a point: its logarithm is linear between the centres of zones.
 *
 * @param noise from put_noise()
 */
double gain_at(const AvdnNoise *noise, int plane, int x, int y);

#endif /* TESTS_UNIT_STATISTICS_H */
