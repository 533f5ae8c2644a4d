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

#include "libavfilter/filters.h"
#include "libavfilter/video.h"
#include "libavfilter/vulkan_filter.h"

#include "hwframes.h"

static const AVHWFramesContext *frames_context(const AVBufferRef *ref)
{
    return (const AVHWFramesContext *)ref->data;
}

enum AVPixelFormat ff_avdn_sw_format(AVFilterLink *link)
{
    if (link->format == AV_PIX_FMT_VULKAN)
        return frames_context(ff_filter_link(link)->hw_frames_ctx)->sw_format;
    return link->format;
}

static int get_device(AVFilterContext *ctx, AVBufferRef **device)
{
    AVFilterLink *inlink = ctx->inputs[0];

    if (inlink->format == AV_PIX_FMT_VULKAN)
        return av_buffer_replace(device, frames_context(ff_filter_link(inlink)->hw_frames_ctx)->device_ref);
    if (ctx->hw_device_ctx && ((AVHWDeviceContext *)ctx->hw_device_ctx->data)->type == AV_HWDEVICE_TYPE_VULKAN)
        return av_buffer_replace(device, ctx->hw_device_ctx);

    if (av_hwdevice_ctx_create(device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) >= 0)
        return 0;

    av_log(ctx, AV_LOG_ERROR, "Cannot open a Vulkan 1.3 device. Install the Vulkan driver of "
           "your GPU, or Mesa's lavapipe to run on the CPU.\n");
    return AVERROR(ENODEV);
}

/* Always a pool of our own: results are held for long, and the input's may be a decoder's. */
static int create_pool(AVFilterLink *inlink, AVBufferRef *device, AVBufferRef **pool)
{
    AVHWFramesContext *frames;
    AVVulkanFramesContext *vulkan;
    int err;

    *pool = av_hwframe_ctx_alloc(device);
    if (!*pool)
        return AVERROR(ENOMEM);

    frames            = (AVHWFramesContext *)(*pool)->data;
    frames->format    = AV_PIX_FMT_VULKAN;
    frames->sw_format = ff_avdn_sw_format(inlink);
    frames->width     = inlink->w;
    frames->height    = inlink->h;

    /* An image with subsampled planes cannot have an odd size. */
    vulkan        = frames->hwctx;
    vulkan->usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    if (inlink->format != AV_PIX_FMT_VULKAN || (inlink->w | inlink->h) & 1)
        vulkan->flags = AV_VK_FRAME_FLAG_NONE | AV_VK_FRAME_FLAG_DISABLE_MULTIPLANE;

    err = av_hwframe_ctx_init(*pool);
    if (err < 0 && err != AVERROR(ENOMEM) && err != AVERROR_EXTERNAL)
        av_log(inlink->dst, AV_LOG_ERROR, "The device cannot hold frames of %dx%d %s. Scale them, or "
               "put a format filter first.\n", inlink->w, inlink->h, av_get_pix_fmt_name(frames->sw_format));
    return err;
}

int ff_avdn_frames_init(AVFilterContext *ctx, FFVulkanContext *vk)
{
    AVFilterLink *inlink = ctx->inputs[0];
    AVBufferRef *device  = NULL;
    AVBufferRef *pool    = NULL;
    int err;

    RET(get_device(ctx, &device));
    RET(create_pool(inlink, device, &pool));
    RET(ff_vk_filter_init_context(ctx, vk, pool, inlink->w, inlink->h, ff_avdn_sw_format(inlink)));
    if (inlink->format == AV_PIX_FMT_VULKAN)
        RET(av_buffer_replace(&ff_filter_link(ctx->outputs[0])->hw_frames_ctx, vk->frames_ref));

fail:
    av_buffer_unref(&pool);
    av_buffer_unref(&device);
    return err;
}

static int check_frame(AVFilterContext *ctx, const FFVulkanContext *vk, const AVFrame *in)
{
    const AVFilterLink *inlink = ctx->inputs[0];
    const int on_gpu           = in->format == AV_PIX_FMT_VULKAN;
    const AVHWFramesContext *pool   = on_gpu ? frames_context(in->hw_frames_ctx) : vk->frames;
    const enum AVPixelFormat format = on_gpu ? pool->sw_format : in->format;

    if (in->width == vk->frames->width && in->height == vk->frames->height && in->format == inlink->format &&
        format == vk->frames->sw_format && pool->device_ctx == vk->device)
        return 0;

    av_log(ctx, AV_LOG_ERROR, "The stream changed from %dx%d %s to %dx%d %s, or to another device. "
           "Rebuild the filter graph, or put a scale filter first.\n", vk->frames->width, vk->frames->height,
           av_get_pix_fmt_name(vk->frames->sw_format), in->width, in->height, av_get_pix_fmt_name(format));
    return AVERROR(EINVAL);
}

/* libavutil reports a failing device under several names. */
static int device_error(int err)
{
    return err >= 0 || err == AVERROR(ENOMEM) ? err : AVERROR_EXTERNAL;
}

static int upload(AVFrame *out, const AVFrame *in)
{
    AVFrame *upright;
    int err;

    if (FFMIN3(in->linesize[0], in->linesize[1], in->linesize[2]) >= 0)
        return av_hwframe_transfer_data(out, in, 0);

    /* A transfer cannot read rows that run backward, as vflip leaves them. */
    upright = av_frame_alloc();
    if (!upright)
        return AVERROR(ENOMEM);
    upright->format = in->format;
    upright->width  = in->width;
    upright->height = in->height;
    RET(av_frame_get_buffer(upright, 0));
    RET(av_frame_copy(upright, in));
    RET(av_hwframe_transfer_data(out, upright, 0));

fail:
    av_frame_free(&upright);
    return err;
}

int ff_avdn_frames_get(AVFilterContext *ctx, const FFVulkanContext *vk, AVFrame **out, const AVFrame *in)
{
    int err = check_frame(ctx, vk, in);

    if (err < 0)
        return err;

    *out = av_frame_alloc();
    if (!*out)
        return AVERROR(ENOMEM);

    RET(av_hwframe_get_buffer(vk->frames_ref, *out, 0));
    RET(av_frame_copy_props(*out, in));
    if (in->format != AV_PIX_FMT_VULKAN)
        RET(upload(*out, in));
    return 0;

fail:
    av_frame_free(out);
    return device_error(err);
}

int ff_avdn_frames_return(AVFilterContext *ctx, AVFrame **frame)
{
    AVFilterLink *outlink = ctx->outputs[0];
    AVFrame *out;
    int err;

    if (outlink->format == AV_PIX_FMT_VULKAN)
        return 0;

    out = ff_get_video_buffer(outlink, outlink->w, outlink->h);
    if (!out)
        return AVERROR(ENOMEM);

    RET(av_hwframe_transfer_data(out, *frame, 0));
    RET(av_frame_copy_props(out, *frame));
    FFSWAP(AVFrame *, out, *frame);

fail:
    av_frame_free(&out);
    return device_error(err);
}
