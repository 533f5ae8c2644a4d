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
 * From measured noise to the parameters of AV1's film grain synthesis.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_PARAMS_H
#define AVFILTER_AVDENOISE_GRAIN_PARAMS_H

#include "libavutil/film_grain_params.h"

#include "shaders/layout.h"

/** The grain that one plane should get. All zeros is none. */
typedef struct AvdnGrain {
    double spectrum[AVDN_COEFFS];  ///< as in AvdnNoise, but at any scale
    double curve[AVDN_NOISE_BINS]; ///< as in AvdnNoise
} AvdnGrain;

/**
 * The parameters hold at every bit depth.
 *
 * @param nb_planes 1 or 3
 * @param black     the luma of bars, which gets no grain
 */
AVFilmGrainAOMParams ff_avdn_grain_params(const AvdnGrain *planes, int nb_planes, int black);

#endif /* AVFILTER_AVDENOISE_GRAIN_PARAMS_H */
