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
 * The noise model: a spectrum and a brightness curve for each plane.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H
#define AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H

#include "../picture.h"

typedef struct AvdnEstimator {
    AvdnGpu        *gpu;
    const AvdnPlan *plan;
    AvdnAddress     bases;
    AvdnPass       *sample;
    AvdnPass       *fit;
    AvdnPass       *model;
    AVBufferRef    *samples;
    AVBufferRef    *sums; ///< of two rounds, in turn
} AvdnEstimator;

int ff_avdn_noise_init(AvdnEstimator *noise, AvdnGpu *gpu, const AvdnPlan *plan, AvdnAddress bases);
void ff_avdn_noise_uninit(AvdnEstimator *noise);

/**
 * Measures a picture that has its pair and its summary.
 *
 * @param previous NULL for the first
 */
void ff_avdn_noise_measure(AvdnEstimator *noise, AvdnPicture *picture, const AvdnPicture *previous);

/** Writes the noise of the centre into its statistics and its report. */
void ff_avdn_noise_model(AvdnEstimator *noise, const AvdnContext *context);

#endif /* AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H */
