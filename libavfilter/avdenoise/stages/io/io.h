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
 * Ingest and output: the two kernels that touch Vulkan frames.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_IO_IO_H
#define AVFILTER_AVDENOISE_STAGES_IO_IO_H

#include "../stage.h"

typedef struct AvdnIo {
    const AvdnShared *shared;
    AvdnKernel       *ingest;
    AvdnKernel       *output;
} AvdnIo;

/** @param in_place whether input frames are their own output frames */
int ff_avdn_io_init(AvdnIo *io, const AvdnShared *shared, int in_place);

/**
 * Fills the pixels of a picture from in, and copies in to out.
 *
 * @param previous to compare with, or NULL
 */
void ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                       AVFrame *in, AVFrame *out);

/** Adds the residual of a mask of planes to that copy, as the settings of the frame say. */
void ff_avdn_io_output(AvdnIo *io, const AvdnPicture *picture, int planes,
                       const AvdnSettings *settings, AVFrame *out);

#endif /* AVFILTER_AVDENOISE_STAGES_IO_IO_H */
