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
 * What is known of the noise in a picture, in plain C: its model, and its map.
 */

#ifndef TESTS_UNIT_STATISTICS_H
#define TESTS_UNIT_STATISTICS_H

#include "tensors.h"

/** Noise of about this sigma, which differs with every frequency and brightness. */
AvdnNoise make_noise(double sigma);

/** Gives each plane of a picture such a model, and returns the three. */
const AvdnNoise *put_noise(AvdnPicture *picture, double sigma);

/** The sigmas of Y, U and V at each point: about this one, but 0 for a share of them. */
Tensor make_map(double sigma, double clean_share);

/** Also rounds the map itself to halves, and returns it. */
Tensor put_map(AvdnPicture *picture, Tensor map);
Tensor get_map(const AvdnPicture *picture);

/** At a sample of a plane, or at the nearest one inside. */
double sigma_at(Tensor map, int plane, int x, int y);

#endif /* TESTS_UNIT_STATISTICS_H */
