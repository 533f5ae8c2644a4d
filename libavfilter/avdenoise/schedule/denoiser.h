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
 * A stream of whole frames, or of one field of each: analyses each as it
 * arrives, sends it through the sweeps, and outputs the result.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_DENOISER_H
#define AVFILTER_AVDENOISE_SCHEDULE_DENOISER_H

#include "../plan.h"
#include "../vulkan/texels.h"

/** A frame on its way through one denoiser, or two. */
typedef struct AvdnTask {
    AVFrame     *frame;   ///< only its properties, until the texels are stored
    AvdnTexels   texels;  ///< of the input, and then of the result
    AVBufferRef *pixels;  ///< or in between these, from which the output rebuilds them
    AvdnSettings settings;
    int          enabled; ///< else the frame only lends itself to its neighbours
    int          pending; ///< denoisers that have yet to record their output

    /* Results, once nothing is pending. */
    uint64_t     ticket;
    int          cut;
    AVBufferRef *report;  ///< an AvdnStatistics; its noise is valid after the ticket
} AvdnTask;

typedef struct AvdnDenoiser AvdnDenoiser;

/**
 * Sets *denoiser even when it fails, for ff_avdn_denoiser_free().
 *
 * @param texels   the pool of its tasks' texels; and of its pixels, if the plan rebuilds those
 * @param settings those that it is likely to start with, so that their kernels compile now
 */
int ff_avdn_denoiser_create(AvdnDenoiser **denoiser, AvdnGpu *gpu, const AvdnPlan *plan,
                            AvdnBufferPool *texels, const AvdnSettings *settings);
void ff_avdn_denoiser_free(AvdnDenoiser **denoiser);

/**
 * Records a frame, and what earlier ones waited for. The caller submits that.
 * The task must live while it is pending.
 */
int ff_avdn_denoiser_send(AvdnDenoiser *denoiser, AvdnTask *task);

/** Submits the output of every task sent so far. A new stream may follow. */
int ff_avdn_denoiser_flush(AvdnDenoiser *denoiser);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_DENOISER_H */
