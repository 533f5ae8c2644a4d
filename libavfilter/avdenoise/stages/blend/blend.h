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
 * A picture that shows shares of the changes to others, for the frames of a hold.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_BLEND_BLEND_H
#define AVFILTER_AVDENOISE_STAGES_BLEND_BLEND_H

#include "../stage.h"

typedef struct AvdnBlender {
    AvdnShared  *shared;
    AvdnKernel  *kernel;
    AvdnPicture *result; ///< has what the output reads, and a report of no noise
} AvdnBlender;

int ff_avdn_blender_init(AvdnBlender *blender, AvdnShared *shared);
void ff_avdn_blender_uninit(AvdnBlender *blender);

/** Leaves the result without any change. */
int ff_avdn_blend_start(AvdnBlender *blender);

/** Adds a share of the residual and the repair of a finished picture. */
int ff_avdn_blend_add(AvdnBlender *blender, const AvdnPicture *picture, float share);

#endif /* AVFILTER_AVDENOISE_STAGES_BLEND_BLEND_H */
