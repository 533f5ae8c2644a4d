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

#include <string.h>

#include "libavfilter/filters.h"
#include "libavfilter/formats.h"
#include "libavfilter/video.h"
#include "libavutil/hwcontext.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"

#include "negotiation.h"
#include "repack.h"

static int lists_palette(const AVFilterFormats *list)
{
    for (unsigned i = 0; i < list->nb_formats; i++)
        if (list->formats[i] == AV_PIX_FMT_PAL8)
            return 1;
    return 0;
}

/* A buffer source may not have listed its format yet, so its option has to tell. */
static int palette_arrives(const AVFilterLink *link)
{
    enum AVPixelFormat format;

    for (;; link = link->src->inputs[0]) {
        if (link->incfg.formats && !lists_palette(link->incfg.formats))
            return 0;
        if (!link->src->nb_inputs)
            break;
    }
    if (link->incfg.formats)
        return link->incfg.formats->nb_formats == 1;
    return av_opt_get_pixel_fmt(link->src, "pix_fmt", AV_OPT_SEARCH_CHILDREN, &format) >= 0 &&
           format == AV_PIX_FMT_PAL8;
}

int ff_avdn_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                          AVFilterFormatsConfig **cfg_out, int prefer_yuv)
{
    /* libavfilter takes a palette to be opaque, and would convert it to RGB without alpha. */
    const int needs_alpha    = palette_arrives(ctx->inputs[0]);
    AVFilterFormats *formats = NULL;
    int err;

    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));) {
        const enum AVPixelFormat format   = av_pix_fmt_desc_get_id(desc);
        const enum AVPixelFormat repacked = ff_avdn_repacked_format(format);

        if (repacked == AV_PIX_FMT_NONE)
            continue;
        if (desc->flags & AV_PIX_FMT_FLAG_RGB &&
            ((prefer_yuv && repacked != format) ||
             (needs_alpha && !(desc->flags & AV_PIX_FMT_FLAG_ALPHA))))
            continue;
        if ((err = ff_add_format(&formats, format)) < 0)
            return err;
    }
    return ff_set_common_formats2(ctx, cfg_in, cfg_out, formats);
}

/* Whether no other filter will read the samples before the host, or its encoder, does. */
static int leads_to_sink(const AVFilterLink *link)
{
    while (link->dst->nb_outputs && link->dst->filter->flags & AVFILTER_FLAG_METADATA_ONLY)
        link = link->dst->outputs[0];
    return !link->dst->nb_outputs;
}

static int comes_from_upload(const AVFilterLink *link)
{
    return !strcmp(link->src->filter->name, "hwupload") &&
           !ff_filter_link(link->src->inputs[0])->hw_frames_ctx;
}

/* The link need not keep the engine's pool: hwmap=reverse=1 puts in its own. */
static AVFrame *get_frame(void *opaque)
{
    AVFilterContext *ctx = opaque;

    return ff_get_video_buffer(ctx->outputs[0], ctx->outputs[0]->w, ctx->outputs[0]->h);
}

AvdnStream ff_avdn_describe_links(AVFilterContext *ctx)
{
    AVFilterLink *inlink = ctx->inputs[0];
    AvdnStream stream    = {
        .format     = inlink->format,
        .width      = inlink->w,
        .height     = inlink->h,
        .time_base  = inlink->time_base,
        .frame_rate = ff_filter_link(inlink)->frame_rate,
        .threads    = ctx->thread_type ? ff_filter_get_nb_threads(ctx) : 1,
        .get_frame  = get_frame,
        .opaque     = ctx,
    };

    if (inlink->format == AV_PIX_FMT_VULKAN) {
        stream.pool       = ff_filter_link(inlink)->hw_frames_ctx;
        stream.pool_grows = comes_from_upload(inlink);
        stream.may_pad    = leads_to_sink(ctx->outputs[0]);
    } else if (ctx->hw_device_ctx &&
               ((AVHWDeviceContext *)ctx->hw_device_ctx->data)->type == AV_HWDEVICE_TYPE_VULKAN) {
        stream.device = ctx->hw_device_ctx;
    }
    return stream;
}
