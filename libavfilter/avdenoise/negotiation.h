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
 * The pixel formats that the filter offers to libavfilter, and the stream that comes of it.
 */

#ifndef AVFILTER_AVDENOISE_NEGOTIATION_H
#define AVFILTER_AVDENOISE_NEGOTIATION_H

#include "libavfilter/avfilter.h"

#include "engine.h"

/**
 * Sets one list of formats on both links, such that no conversion round the filter loses depth,
 * chroma or alpha that the graph would keep without it.
 *
 * @param prefer_yuv whether to let libavfilter convert RGB that is not filtered as it is; it
 *                   converts to YUV if that is what follows
 */
int ff_avdn_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                          AVFilterFormatsConfig **cfg_out, int prefer_yuv);

/** What the engine needs to know of the links, once the input is configured. */
AvdnStream ff_avdn_describe_links(AVFilterContext *ctx);

#endif /* AVFILTER_AVDENOISE_NEGOTIATION_H */
