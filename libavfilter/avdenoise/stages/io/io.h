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
 * Ingest and output: the two kernels that touch the texels of a frame.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_IO_IO_H
#define AVFILTER_AVDENOISE_STAGES_IO_IO_H

#include "../../vulkan/texels.h"
#include "../stage.h"

typedef struct AvdnIo {
    const AvdnShared *shared;
    AvdnKernel       *ingest;
    AvdnKernel       *output;
} AvdnIo;

int ff_avdn_io_init(AvdnIo *io, const AvdnShared *shared);

/**
 * Fills the pixels of a picture from the texels of its frame.
 *
 * @param previous to compare with, or NULL
 */
void ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                       const AvdnTexels *texels);

/**
 * Adds the residual of a mask of planes to texels, as the settings of their frame say.
 *
 * @param pixels of that frame, to rebuild the texels from if the plan can; or NULL
 */
void ff_avdn_io_output(AvdnIo *io, const AvdnPicture *picture, int planes,
                       const AvdnSettings *settings, const AVBufferRef *pixels,
                       const AvdnTexels *texels);

#endif /* AVFILTER_AVDENOISE_STAGES_IO_IO_H */
