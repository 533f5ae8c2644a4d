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
 * Evens out brightness that jumps from picture to picture, as a whole or in
 * broad areas.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_FLICKER_FLICKER_H
#define AVFILTER_AVDENOISE_STAGES_FLICKER_FLICKER_H

#include "../stage.h"

typedef struct AvdnFlicker {
    const AvdnShared *shared;

    AvdnKernel  *measure;
    AvdnKernel  *smooth;
    AvdnKernel  *apply;
    AVBufferRef *lights; ///< an AvdnLights
} AvdnFlicker;

/** Its state is an AvdnFlicker. It adds to the repair of a settled picture. */
extern const AvdnMethod ff_avdn_flicker;

#endif /* AVFILTER_AVDENOISE_STAGES_FLICKER_FLICKER_H */
