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
 * Polish: a small network removes the noise that the model cannot describe, such
 * as what a camera or an encoder has carried from frame to frame. It judges by
 * the result so far, what was removed, and the neighbours along the motion.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_POLISH_POLISH_H
#define AVFILTER_AVDENOISE_STAGES_POLISH_POLISH_H

#include "unet.h"

typedef struct AvdnPolisher {
    const AvdnShared *shared;
    const AvdnSweep  *sweep;
    AvdnKernel       *gather;
    AvdnEvidence      evidence;
    AvdnUnet          unet;
} AvdnPolisher;

/**
 * Its state is an AvdnPolisher. It changes a residual in place, and has
 * the window of the sweep before it.
 */
extern const AvdnMethod ff_avdn_polish;

#endif /* AVFILTER_AVDENOISE_STAGES_POLISH_POLISH_H */
