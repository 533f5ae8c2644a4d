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

#include "config.h"

#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"
#include "libswscale/swscale.h"

#include "pixel_format.h"
#include "repack.h"

/* libswscale changes the range of the yuvj formats, and rounds planar RGB in the high bits. */
static int converts_exactly(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int planar_rgb           = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB;

    if (av_strstart(desc->name, "yuvj", NULL) ||
        ((desc->flags & planar_rgb) == planar_rgb && desc->comp[0].shift))
        return 0;
#if CONFIG_SWSCALE
    return sws_isSupportedInput(format) && sws_isSupportedOutput(format);
#else
    return 0;
#endif
}

static int same_samples(const AVPixFmtDescriptor *a, const AVPixFmtDescriptor *b)
{
    return a->nb_components == b->nb_components && a->comp[0].depth == b->comp[0].depth &&
           a->log2_chroma_w == b->log2_chroma_w && a->log2_chroma_h == b->log2_chroma_h &&
           !((a->flags ^ b->flags) & ~(AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PLANAR));
}

enum AVPixelFormat ff_avdn_repacked_format(enum AVPixelFormat format)
{
    const enum AVPixelFormat swapped = av_pix_fmt_swap_endianness(format);
    enum AVPixelFormat found         = AV_PIX_FMT_NONE;

    if (format == AV_PIX_FMT_VULKAN)
        return format;

    /* Swapping bytes is the cheapest conversion; otherwise the first match is planar. */
    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts + 1; *p != AV_PIX_FMT_NONE; p++) {
        if (*p == format)
            return format;
        if (*p == swapped || (found == AV_PIX_FMT_NONE &&
                              same_samples(av_pix_fmt_desc_get(*p), av_pix_fmt_desc_get(format))))
            found = *p;
    }
    return found != AV_PIX_FMT_NONE && converts_exactly(format) ? found : AV_PIX_FMT_NONE;
}

int ff_avdn_repack(AvdnRepacker *repacker, AVFrame *to, const AVFrame *from)
{
#if CONFIG_SWSCALE
    /* sws_scale() does not look at the colour tags, so no tag can change a sample. */
    if (to->format != from->format) {
        if (!repacker->sws)
            repacker->sws = sws_getContext(from->width, from->height, from->format,
                                           to->width, to->height, to->format,
                                           SWS_POINT | SWS_BITEXACT | SWS_ACCURATE_RND,
                                           NULL, NULL, NULL);
        if (!repacker->sws)
            return AVERROR(ENOMEM);
        return sws_scale(repacker->sws, (const uint8_t *const *)from->data, from->linesize,
                         0, from->height, to->data, to->linesize);
    }
#endif
    return av_frame_copy(to, from);
}

void ff_avdn_repacker_uninit(AvdnRepacker *repacker)
{
#if CONFIG_SWSCALE
    sws_free_context(&repacker->sws);
#endif
}
