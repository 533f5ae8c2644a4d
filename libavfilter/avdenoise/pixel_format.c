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

#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/pixdesc.h"

#include "pixel_format.h"

/* Each plane of these is an image format that every device has. */
const enum AVPixelFormat ff_avdn_pix_fmts[] = {
    AV_PIX_FMT_VULKAN,
    AV_PIX_FMT_YUV420P,    AV_PIX_FMT_YUV422P,    AV_PIX_FMT_YUV444P,
    AV_PIX_FMT_YUV420P10,  AV_PIX_FMT_YUV422P10,  AV_PIX_FMT_YUV444P10,
    AV_PIX_FMT_YUV420P12,  AV_PIX_FMT_YUV422P12,  AV_PIX_FMT_YUV444P12,
    AV_PIX_FMT_YUV420P16,  AV_PIX_FMT_YUV422P16,  AV_PIX_FMT_YUV444P16,
    AV_PIX_FMT_YUVA420P,   AV_PIX_FMT_YUVA422P,   AV_PIX_FMT_YUVA444P,
    AV_PIX_FMT_YUVA420P10, AV_PIX_FMT_YUVA422P10, AV_PIX_FMT_YUVA444P10,
    AV_PIX_FMT_YUVA422P12, AV_PIX_FMT_YUVA444P12,
    AV_PIX_FMT_YUVA420P16, AV_PIX_FMT_YUVA422P16, AV_PIX_FMT_YUVA444P16,
    AV_PIX_FMT_NV12,       AV_PIX_FMT_NV16,       AV_PIX_FMT_NV24,
    AV_PIX_FMT_P010,       AV_PIX_FMT_P210,       AV_PIX_FMT_P410,
    AV_PIX_FMT_P012,       AV_PIX_FMT_P212,       AV_PIX_FMT_P412,
    AV_PIX_FMT_P016,       AV_PIX_FMT_P216,       AV_PIX_FMT_P416,
    AV_PIX_FMT_GRAY8,      AV_PIX_FMT_GRAY10,     AV_PIX_FMT_GRAY12,
    AV_PIX_FMT_GRAY14,     AV_PIX_FMT_GRAY16,     AV_PIX_FMT_GRAYF32,
    AV_PIX_FMT_GBRP,       AV_PIX_FMT_GBRP10,     AV_PIX_FMT_GBRP12,
    AV_PIX_FMT_GBRP14,     AV_PIX_FMT_GBRP16,     AV_PIX_FMT_GBRPF32,
    AV_PIX_FMT_GBRAP,      AV_PIX_FMT_GBRAP10,    AV_PIX_FMT_GBRAP12,
    AV_PIX_FMT_GBRAP14,    AV_PIX_FMT_GBRAP16,    AV_PIX_FMT_GBRAPF32,
    AV_PIX_FMT_RGBA,       AV_PIX_FMT_BGRA,       AV_PIX_FMT_RGBA64,
    AV_PIX_FMT_RGB0,       AV_PIX_FMT_BGR0,       AV_PIX_FMT_RGBAF32,
    AV_PIX_FMT_NONE,
};

static int check_supported(void *log, enum AVPixelFormat pix_fmt)
{
    const int has_alpha        = !!(av_pix_fmt_desc_get(pix_fmt)->flags & AV_PIX_FMT_FLAG_ALPHA);
    enum AVPixelFormat nearest = AV_PIX_FMT_NONE;

    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts + 1; *p != AV_PIX_FMT_NONE; p++) {
        if (*p == pix_fmt)
            return 0;
        nearest = av_find_best_pix_fmt_of_2(nearest, *p, pix_fmt, has_alpha, NULL);
    }

    av_log(log, AV_LOG_ERROR, "Pixel format %s is not supported. Put format=%s "
           "before hwupload, or give the filter software frames.\n",
           av_get_pix_fmt_name(pix_fmt), av_get_pix_fmt_name(nearest));
    return AVERROR(ENOTSUP);
}

int ff_avdn_format_init(void *log, AvdnFormat *format, enum AVPixelFormat pix_fmt)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    const int err = check_supported(log, pix_fmt);

    if (err < 0)
        return err;

    *format = (AvdnFormat) {
        .pix_fmt      = pix_fmt,
        .nb_planes    = desc->nb_components >= 3 ? 3 : 1,
        .chroma_shift = { desc->log2_chroma_w, desc->log2_chroma_h },
        .depth        = desc->comp[0].depth,
        .shift        = desc->comp[0].shift,
        .is_rgb       = !!(desc->flags & AV_PIX_FMT_FLAG_RGB),
        .is_float     = !!(desc->flags & AV_PIX_FMT_FLAG_FLOAT),
        .has_alpha    = !!(desc->flags & AV_PIX_FMT_FLAG_ALPHA),
    };

    for (int c = 0; c < format->nb_planes; c++) {
        format->image[c]    = desc->comp[c].plane;
        format->channel[c]  = desc->comp[c].offset / ((format->depth + 7) / 8);
        format->step[c]     = desc->comp[c].step / ((format->depth + 7) / 8);
        format->mask_bit[c] = av_pix_fmt_count_planes(pix_fmt) >= 3 ? desc->comp[c].plane : c;
    }
    return 0;
}
