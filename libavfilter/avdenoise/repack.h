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
 * Software formats that differ from a filtered one only in packing or byte order.
 *
 * The filter has to take these itself. libavfilter intersects a filter's list of formats with
 * those of the filters and the encoder that follow, and converts the source only afterwards, to
 * what is left. It guards chroma and alpha in that, but not depth: without rgb48be, all that the
 * filter and the PNG encoder have in common is 8-bit rgba and gray.
 */

#ifndef AVFILTER_AVDENOISE_REPACK_H
#define AVFILTER_AVDENOISE_REPACK_H

#include "libavutil/frame.h"

/** Converts frames of one size and format. Starts zeroed. */
typedef struct AvdnRepacker {
    struct SwsContext *sws;
} AvdnRepacker;

/**
 * The member of ff_avdn_pix_fmts that holds exactly the samples of this format: the format itself
 * if it is one, and AV_PIX_FMT_NONE if there is none or libswscale cannot get there and back.
 */
enum AVPixelFormat ff_avdn_repacked_format(enum AVPixelFormat format);

/** Copies the samples between two frames of the same format, or of a format and its repacking. */
int ff_avdn_repack(AvdnRepacker *repacker, AVFrame *to, const AVFrame *from);

void ff_avdn_repacker_uninit(AvdnRepacker *repacker);

#endif /* AVFILTER_AVDENOISE_REPACK_H */
