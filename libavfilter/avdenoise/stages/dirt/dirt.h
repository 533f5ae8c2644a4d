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
 * Takes out what is in one picture only, as dust and dropouts are, or in one
 * sample only, as a hot pixel is.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_DIRT_DIRT_H
#define AVFILTER_AVDENOISE_STAGES_DIRT_DIRT_H

#include "../stage.h"

typedef struct AvdnDirt {
    const AvdnShared *shared;

    AvdnKernel  *find;
    AvdnKernel  *verify;
    AvdnKernel  *fill;
    AVBufferRef *outliers; ///< an AvdnOutliers for each cell of luma
    AVBufferRef *specks;   ///< and an AvdnSpeck
} AvdnDirt;

/** Its state is an AvdnDirt. It gives a settled picture its repair. */
extern const AvdnMethod ff_avdn_dirt;

#endif /* AVFILTER_AVDENOISE_STAGES_DIRT_DIRT_H */
