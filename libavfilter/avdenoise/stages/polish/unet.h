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
 * The polish network: a U-Net that turns the evidence of a picture into a change
 * to its residual. The layers at both its ends are fused into the kernels here,
 * so neither its features nor its outputs are ever stored.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_POLISH_UNET_H
#define AVFILTER_AVDENOISE_STAGES_POLISH_UNET_H

#include "../network/network.h"
#include "shaders/polish/polish_layout.h"

/** The inputs of its graph. */
enum { AVDN_UNET_FEATURES, AVDN_UNET_FIGURES, AVDN_UNET_INPUTS };

/** The layers that it begins with: two from the figures to the biases, and one for the features. */
enum { AVDN_UNET_HIDDEN, AVDN_UNET_BIASES, AVDN_UNET_EMBED };

/** What the network is told of a picture. */
typedef struct AvdnEvidence {
    AVBufferRef *tensor;
    AVBufferRef *histograms; ///< of the gauges; the network clears them
    int          nb_neighbours;
    int          is_second;  ///< the sweep before had a pilot
} AvdnEvidence;

typedef struct AvdnUnet {
    const AvdnShared   *shared;

    AvdnNetwork  network;
    AvdnKernel  *describe; ///< figures.comp.glsl
    AvdnKernel  *embed;
    AvdnKernel  *mix;
    AVBufferRef *figures;
} AvdnUnet;

/** The content of small.weights or of large.weights. */
const uint8_t *ff_avdn_unet_weights(int large, size_t *size);

int ff_avdn_unet_init(AvdnUnet *unet, const AvdnShared *shared, const uint8_t *file, size_t size);
void ff_avdn_unet_uninit(AvdnUnet *unet);

/** Changes a mask of planes of the picture's residual. */
void ff_avdn_unet_run(AvdnUnet *unet, const AvdnEvidence *evidence, AvdnPicture *picture,
                      int planes);

/** In a plane of the evidence. */
static inline int ff_avdn_quads(const AvdnPlan *plan)
{
    return AVDN_QUADS(plan->width[0]) * AVDN_QUADS(plan->height[0]);
}

#endif /* AVFILTER_AVDENOISE_STAGES_POLISH_UNET_H */
