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
 * What ingest and output share, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_IO_IO_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_IO_IO_LAYOUT_H

#include "../layout.h"

/** Where the components of a frame lie among its texels, in samples. */
AVDN_STRUCT(AvdnComponents) {
    AvdnAddress texels;
    int32_t     start[3];
    int32_t     pitch[3];
};

#endif /* AVFILTER_AVDENOISE_SHADERS_IO_IO_LAYOUT_H */
