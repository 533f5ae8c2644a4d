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
 * Averages what stands still over up to 17 pictures. A collaborative group has only eight.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_TEMPORAL_TEMPORAL_H
#define AVFILTER_AVDENOISE_STAGES_TEMPORAL_TEMPORAL_H

#include "../stage.h"

typedef struct AvdnTemporal {
    const AvdnShared *shared;
    AvdnKernel       *kernel;
} AvdnTemporal;

/** Its state is an AvdnTemporal. It changes the residual. */
extern const AvdnMethod ff_avdn_temporal;

#endif /* AVFILTER_AVDENOISE_STAGES_TEMPORAL_TEMPORAL_H */
