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
 * Steering: a small network looks at each block of a picture along its track,
 * and gives orders that tell the collaborative sweep what is noise there.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_STEER_STEER_H
#define AVFILTER_AVDENOISE_STAGES_STEER_STEER_H

#include "../network/network.h"
#include "borrow.h"
#include "shaders/steer/steer_layout.h"

typedef struct AvdnSteering {
    const AvdnShared *shared;
    AvdnKernel       *blocks;
    AvdnKernel       *context;
    AvdnKernel       *map;
    AvdnKernel       *survey;
    AVBufferRef      *bands;   ///< an AvdnBands
    AVBufferRef      *levels;  ///< of Y, U and V: the mean of each point along its track
    AVBufferRef      *around;  ///< the same, smoothed
    AvdnNetwork       network; ///< from features to orders
    uint64_t          runs;    ///< of that, so far
    AvdnBorrower      borrower;
    int               borrowed; ///< the centre has the borrower's orders, and not the network's
} AvdnSteering;

/** Those of the centre. */
static inline const AVBufferRef *ff_avdn_orders(const AvdnSteering *steering)
{
    return steering->borrowed ? steering->borrower.orders : steering->network.output;
}

static inline const AVBufferRef *ff_avdn_levels_around(const AvdnSteering *steering)
{
    return steering->borrowed ? steering->borrower.around : steering->around;
}

/** Whether it is worth looking for clean parts to skip. No result depends on this. */
int ff_avdn_may_be_clean(const AvdnPicture *picture);

void ff_avdn_bands_init(AvdnBands *bands);

/** The content of steer.weights. */
const uint8_t *ff_avdn_steer_weights(size_t *size);

/**
 * Its state is an AvdnSteering, to which it points AvdnShared.steering. It writes the orders for
 * a centre that has its tracks or is alone, and that picture's noise: as a map, and as a model.
 */
extern const AvdnMethod ff_avdn_steer;

/** Writes only the orders, for a sweep that has a pilot. */
int ff_avdn_steer_again(void *state, const AvdnSlots *slots);

/** What comes before the network: its input, and the levels. */
void ff_avdn_steer_features(AvdnSteering *steering, const AvdnSlots *slots,
                            const AVBufferRef *tracks, int second);

/** What comes after it: the noise of the picture, from its orders. */
void ff_avdn_steer_findings(AvdnSteering *steering, AvdnPicture *picture);

#endif /* AVFILTER_AVDENOISE_STAGES_STEER_STEER_H */
