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
 * Finds what has no noise in a picture, from its samples alone: bars, text,
 * panels and gradients. Kernels read the result through mask.glsl.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_GRAPHICS_GRAPHICS_H
#define AVFILTER_AVDENOISE_STAGES_GRAPHICS_GRAPHICS_H

#include "../stage.h"
#include "shaders/graphics/graphics_layout.h"

typedef struct AvdnGraphics {
    const AvdnShared *shared;
    AvdnKernel       *find_traits;
    AvdnKernel       *explain_cells;
    AvdnKernel       *judge_boxes;
    AvdnKernel       *write_mask;
    AVBufferRef      *traits;
    AVBufferRef      *cells;
} AvdnGraphics;

int ff_avdn_graphics_init(AvdnGraphics *graphics, const AvdnShared *shared);
void ff_avdn_graphics_uninit(AvdnGraphics *graphics);

/** Writes the mask of a picture that has its pixels. */
void ff_avdn_graphics_mask(AvdnGraphics *graphics, AvdnPicture *picture);

/** The above, for the table of stages. */
extern const AvdnMethod ff_avdn_graphics;

#endif /* AVFILTER_AVDENOISE_STAGES_GRAPHICS_GRAPHICS_H */
