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
 * Measures the noise, and makes a model of it: for each plane a spectrum, a
 * brightness curve and a gain by zone. Kernels read it through model.glsl.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H
#define AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H

#include "../stage.h"
#include "shaders/noise/noise_layout.h"

typedef struct AvdnEstimator {
    const AvdnShared *shared;
    AvdnKernel       *sample;
    AvdnKernel       *start;
    AvdnKernel       *fit;
    AvdnKernel       *result;
    AvdnKernel       *zones;
    AvdnKernel       *model;
    AVBufferRef      *samples;
    AVBufferRef      *sums[2]; ///< the iterations of the fit take turns at them
} AvdnEstimator;

int ff_avdn_noise_init(AvdnEstimator *noise, const AvdnShared *shared);
void ff_avdn_noise_uninit(AvdnEstimator *noise);

/**
 * Measures a picture that has its pair, its summary and its mask.
 *
 * @param previous NULL measures it on itself
 */
void ff_avdn_noise_measure(AvdnEstimator *noise, AvdnPicture *picture, const AvdnPicture *previous);

/** Writes the model of the centre into its statistics and its report. */
void ff_avdn_noise_model(AvdnEstimator *noise, const AvdnSlots *slots);

/* The above, for the table of stages. The method measures. */
extern const AvdnMethod ff_avdn_noise;
int ff_avdn_noise_record_model(void *state, const AvdnSlots *slots);

#endif /* AVFILTER_AVDENOISE_STAGES_NOISE_NOISE_H */
