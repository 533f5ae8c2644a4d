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
#include "libavfilter/video.h"
#include "libavfilter/vulkan_filter.h"
#include "libavutil/pixdesc.h"

#include "hwframes.h"

#define USAGE (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT)

static const AVHWFramesContext *frames_context(const AVBufferRef *ref)
{
    return (const AVHWFramesContext *)ref->data;
}

enum AVPixelFormat ff_avdn_sw_format(AVFilterLink *link)
{
    if (link->format == AV_PIX_FMT_VULKAN)
        return frames_context(ff_filter_link(link)->hw_frames_ctx)->sw_format;
    return ff_avdn_repacked_format(link->format);
}

static int get_device(AVFilterContext *ctx, AVBufferRef **device)
{
    AVFilterLink *inlink = ctx->inputs[0];

    if (inlink->format == AV_PIX_FMT_VULKAN)
        return av_buffer_replace(device,
                                 frames_context(ff_filter_link(inlink)->hw_frames_ctx)->device_ref);
    if (ctx->hw_device_ctx &&
        ((AVHWDeviceContext *)ctx->hw_device_ctx->data)->type == AV_HWDEVICE_TYPE_VULKAN)
        return av_buffer_replace(device, ctx->hw_device_ctx);

    if (av_hwdevice_ctx_create(device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) >= 0)
        return 0;

    av_log(ctx, AV_LOG_ERROR, "Cannot open a Vulkan 1.3 device. Install the Vulkan driver of "
           "your GPU, or Mesa's lavapipe to run on the CPU.\n");
    return AVERROR(ENODEV);
}

/* Whether no other filter will read the samples before the host, or its encoder, does. */
static int leads_to_sink(const AVFilterLink *link)
{
    while (link->dst->nb_outputs && link->dst->filter->flags & AVFILTER_FLAG_METADATA_ONLY)
        link = link->dst->outputs[0];
    return !link->dst->nb_outputs;
}

/*
 * Encoders need all planes in one image, but such an image must have a whole number of chroma
 * samples (VUID-VkImageCreateInfo-format-04712 and 04713). So for them it is padded, as a
 * decoder's is. Other filters would take the padding for picture, and get one image a plane.
 */
static void choose_images(const AVFilterContext *ctx, AVHWFramesContext *pool)
{
    const AVFilterLink *inlink     = ctx->inputs[0];
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pool->sw_format);
    const int width                = FFALIGN(inlink->w, 1 << desc->log2_chroma_w);
    const int height               = FFALIGN(inlink->h, 1 << desc->log2_chroma_h);
    const int padded               = width != inlink->w || height != inlink->h;
    AVVulkanFramesContext *vulkan  = pool->hwctx;

    vulkan->usage = USAGE;
    if (inlink->format == AV_PIX_FMT_VULKAN && (!padded || leads_to_sink(ctx->outputs[0]))) {
        pool->width  = width;
        pool->height = height;
    } else {
        pool->width   = inlink->w;
        pool->height  = inlink->h;
        vulkan->flags = AV_VK_FRAME_FLAG_NONE | AV_VK_FRAME_FLAG_DISABLE_MULTIPLANE;
    }
}

/*
 * Results are held for long, and the input's pool may be a fixed one, such as a decoder's. But
 * that of hwupload grows. Sharing it lets hwdownload use the same staging buffers, which
 * measures faster.
 */
static int can_share_pool(AVFilterLink *inlink)
{
    const AVFilterContext *source = inlink->src;
    const AVHWFramesContext *pool;
    const AVPixFmtDescriptor *desc;

    if (inlink->format != AV_PIX_FMT_VULKAN || strcmp(source->filter->name, "hwupload") ||
        ff_filter_link(source->inputs[0])->hw_frames_ctx)
        return 0;

    pool = frames_context(ff_filter_link(inlink)->hw_frames_ctx);
    desc = av_pix_fmt_desc_get(pool->sw_format);
    return (((const AVVulkanFramesContext *)pool->hwctx)->usage & USAGE) == USAGE &&
           pool->width % (1 << desc->log2_chroma_w) == 0 &&
           pool->height % (1 << desc->log2_chroma_h) == 0;
}

static int create_pool(AVFilterContext *ctx, AVBufferRef *device, AVBufferRef **ref)
{
    AVHWFramesContext *pool;
    int err;

    *ref = av_hwframe_ctx_alloc(device);
    if (!*ref)
        return AVERROR(ENOMEM);

    pool            = (AVHWFramesContext *)(*ref)->data;
    pool->format    = AV_PIX_FMT_VULKAN;
    pool->sw_format = ff_avdn_sw_format(ctx->inputs[0]);
    choose_images(ctx, pool);

    err = av_hwframe_ctx_init(*ref);
    if (err < 0 && err != AVERROR(ENOMEM) && err != AVERROR_EXTERNAL)
        av_log(ctx, AV_LOG_ERROR, "The device cannot hold frames of %dx%d %s. Scale them, or put "
               "a format filter first.\n", pool->width, pool->height,
               av_get_pix_fmt_name(pool->sw_format));
    return err;
}

int ff_avdn_frames_init(AvdnFrames *frames, AVFilterContext *ctx, FFVulkanContext *vk)
{
    AVFilterLink *inlink = ctx->inputs[0];
    AVBufferRef *device  = NULL;
    AVBufferRef *ref     = NULL;
    const AVHWFramesContext *pool;
    int err;

    *frames = (AvdnFrames) { .ctx = ctx, .vk = vk, .width = inlink->w, .height = inlink->h };

    RET(get_device(ctx, &device));
    if (can_share_pool(inlink))
        RET(av_buffer_replace(&ref, ff_filter_link(inlink)->hw_frames_ctx));
    else
        RET(create_pool(ctx, device, &ref));
    pool = frames_context(ref);
    RET(ff_vk_filter_init_context(ctx, vk, ref, pool->width, pool->height, pool->sw_format));
    if (inlink->format == AV_PIX_FMT_VULKAN)
        RET(av_buffer_replace(&ff_filter_link(ctx->outputs[0])->hw_frames_ctx, vk->frames_ref));

fail:
    av_buffer_unref(&ref);
    av_buffer_unref(&device);
    return err;
}

void ff_avdn_frames_uninit(AvdnFrames *frames)
{
    ff_avdn_repacker_uninit(&frames->before_upload);
    ff_avdn_repacker_uninit(&frames->after_download);
}

int ff_avdn_frames_check(const AvdnFrames *frames, const AVFrame *in)
{
    const enum AVPixelFormat link   = frames->ctx->outputs[0]->format;
    const AVHWFramesContext *ours   = frames->vk->frames;
    const int on_gpu                = in->format == AV_PIX_FMT_VULKAN;
    const AVHWFramesContext *theirs = on_gpu ? frames_context(in->hw_frames_ctx) : ours;

    if (in->width == frames->width && in->height == frames->height && in->format == link &&
        theirs->sw_format == ours->sw_format && theirs->device_ctx == ours->device_ctx)
        return 0;

    av_log(frames->ctx, AV_LOG_ERROR, "The stream changed from %dx%d %s to %dx%d %s, or to another "
           "device. Rebuild the filter graph, or put a scale filter first.\n",
           frames->width, frames->height,
           av_get_pix_fmt_name(link == AV_PIX_FMT_VULKAN ? ours->sw_format : link),
           in->width, in->height, av_get_pix_fmt_name(on_gpu ? theirs->sw_format : in->format));
    return AVERROR(EINVAL);
}

static int transfer(const AvdnFrames *frames, AVFrame *to, const AVFrame *from)
{
    const int err = av_hwframe_transfer_data(to, from, 0);

    /* The filter explains a lack of memory itself, wherever it arises. */
    if (err < 0 && err != AVERROR(ENOMEM))
        av_log(frames->ctx, AV_LOG_ERROR, "Cannot copy a frame %s the GPU: %s.\n",
               to->format == AV_PIX_FMT_VULKAN ? "to" : "from", av_err2str(err));
    return err;
}

/* A software frame in the format of the pool. */
static AVFrame *alloc_staging(const AvdnFrames *frames)
{
    AVFrame *staging = av_frame_alloc();

    if (!staging)
        return NULL;
    staging->format = frames->vk->frames->sw_format;
    staging->width  = frames->width;
    staging->height = frames->height;
    if (av_frame_get_buffer(staging, 0) < 0)
        av_frame_free(&staging);
    return staging;
}

static int upload(AvdnFrames *frames, AVFrame *out, const AVFrame *in)
{
    AVFrame *staging;
    int err;

    /* A transfer cannot read rows that run backward, as vflip leaves them. */
    if (in->format == frames->vk->frames->sw_format &&
        FFMIN3(in->linesize[0], in->linesize[1], in->linesize[2]) >= 0)
        return transfer(frames, out, in);

    if (!(staging = alloc_staging(frames)))
        return AVERROR(ENOMEM);
    RET(ff_avdn_repack(&frames->before_upload, staging, in));
    RET(transfer(frames, out, staging));

fail:
    av_frame_free(&staging);
    return err;
}

static int download(AvdnFrames *frames, AVFrame *out, const AVFrame *in)
{
    AVFrame *staging;
    int err;

    /* Where vflip follows, it lends a frame whose rows run backward. */
    if (out->format == frames->vk->frames->sw_format &&
        FFMIN3(out->linesize[0], out->linesize[1], out->linesize[2]) >= 0)
        return transfer(frames, out, in);

    if (!(staging = alloc_staging(frames)))
        return AVERROR(ENOMEM);
    RET(transfer(frames, staging, in));
    RET(ff_avdn_repack(&frames->after_download, out, staging));

fail:
    av_frame_free(&staging);
    return err;
}

int ff_avdn_frames_get(AvdnFrames *frames, AVFrame **out, const AVFrame *in)
{
    const int on_gpu = in->format == AV_PIX_FMT_VULKAN;
    int err;

    /* The link need not still have our pool: hwmap=reverse=1 puts in its own. */
    *out = on_gpu ? ff_get_video_buffer(frames->ctx->outputs[0], frames->width, frames->height) :
                    av_frame_alloc();
    if (!*out)
        return AVERROR(ENOMEM);

    if (on_gpu) {
        (*out)->width  = frames->width;
        (*out)->height = frames->height;
    } else {
        RET(av_hwframe_get_buffer(frames->vk->frames_ref, *out, 0));
        RET(upload(frames, *out, in));
    }
    RET(av_frame_copy_props(*out, in));
    return 0;

fail:
    av_frame_free(out);
    return err;
}

int ff_avdn_frames_return(AvdnFrames *frames, AVFrame **frame)
{
    AVFilterLink *outlink = frames->ctx->outputs[0];
    AVFrame *out;
    int err;

    if (outlink->format == AV_PIX_FMT_VULKAN)
        return 0;

    out = ff_get_video_buffer(outlink, frames->width, frames->height);
    if (!out)
        return AVERROR(ENOMEM);

    RET(download(frames, out, *frame));
    RET(av_frame_copy_props(out, *frame));
    FFSWAP(AVFrame *, out, *frame);

fail:
    av_frame_free(&out);
    return err;
}
