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
 * The pixel formats that are filtered, and where their samples lie.
 */

#ifndef AVFILTER_AVDENOISE_PIXEL_FORMAT_H
#define AVFILTER_AVDENOISE_PIXEL_FORMAT_H

#include "libavutil/pixfmt.h"

typedef struct AvdnFormat {
    enum AVPixelFormat pix_fmt;
    int nb_planes;       ///< 1 or 3: alpha is not filtered
    int chroma_shift[2]; ///< x, y
    int depth;
    int shift;           ///< unused low bits
    int is_rgb;
    int is_float;
    int has_alpha;
    int image[3];        ///< of each component: Y, U, V or R, G, B
    int channel[3];
    int step[3];         ///< channels of its image
    int mask_bit[3];     ///< its bit in the planes option
} AvdnFormat;

/** AV_PIX_FMT_VULKAN, then the software formats. Ends with AV_PIX_FMT_NONE. */
extern const enum AVPixelFormat ff_avdn_pix_fmts[];

/** Fails, naming the nearest format that works, for any other than those. */
int ff_avdn_format_init(void *log, AvdnFormat *format, enum AVPixelFormat pix_fmt);

#endif /* AVFILTER_AVDENOISE_PIXEL_FORMAT_H */
