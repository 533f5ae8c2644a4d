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

#include "libavfilter/formats.h"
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
