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

#include "libavutil/pixdesc.h"

#include "hwframes.h"

/* The filter only copies. The other two are for the filters that follow. */
#define USAGE (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | \
               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT)

static const AVHWFramesContext *frames_context(const AVBufferRef *ref)
{
    return (const AVHWFramesContext *)ref->data;
}

int ff_avdn_sw_format(void *log, const AvdnStream *stream, enum AVPixelFormat *format)
{
    if (stream->format != AV_PIX_FMT_VULKAN) {
        /* One that has no repacking is left for the plan to refuse by its name. */
        *format = ff_avdn_repacked_format(stream->format);
        if (*format == AV_PIX_FMT_NONE)
            *format = stream->format;
        return 0;
    }

    if (!stream->pool || frames_context(stream->pool)->format != AV_PIX_FMT_VULKAN) {
        av_log(log, AV_LOG_ERROR, "Vulkan frames need a Vulkan frames context on the input.\n");
        return AVERROR(EINVAL);
    }
    *format = frames_context(stream->pool)->sw_format;
    return 0;
}

static int get_device(void *log, const AvdnStream *stream, AVBufferRef **device)
{
    if (stream->format == AV_PIX_FMT_VULKAN)
        return av_buffer_replace(device, frames_context(stream->pool)->device_ref);
    if (stream->device)
        return av_buffer_replace(device, stream->device);

    if (av_hwdevice_ctx_create(device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) >= 0)
        return 0;

    av_log(log, AV_LOG_ERROR, "Cannot open a Vulkan 1.3 device. Install the Vulkan driver of "
           "your GPU, or Mesa's lavapipe to run on the CPU.\n");
    return AVERROR(ENODEV);
}

/*
 * Encoders need all planes in one image, but such an image must have a whole number of chroma
 * samples (VUID-VkImageCreateInfo-format-04712 and 04713). So for them it is padded, as a
 * decoder's is. Other filters would take the padding for picture, and get one image a plane.
 */
static void choose_images(const AvdnStream *stream, AVHWFramesContext *pool)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pool->sw_format);
    const int width                = FFALIGN(stream->width, 1 << desc->log2_chroma_w);
    const int height               = FFALIGN(stream->height, 1 << desc->log2_chroma_h);
    const int padded               = width != stream->width || height != stream->height;
    AVVulkanFramesContext *vulkan  = pool->hwctx;

    vulkan->usage = USAGE;
    if (stream->format == AV_PIX_FMT_VULKAN && (!padded || stream->may_pad)) {
        pool->width  = width;
        pool->height = height;
    } else {
        pool->width  = stream->width;
        pool->height = stream->height;

        /* These have an image a plane anyway, and with the flag FFmpeg takes their usage from
         * an uninitialised variable. */
        if (!(desc->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA)))
            vulkan->flags = AV_VK_FRAME_FLAG_NONE | AV_VK_FRAME_FLAG_DISABLE_MULTIPLANE;
    }
}

/*
 * The host may hold results, and the input's pool may be a fixed one, such as a decoder's. Sharing
 * that of an upload lets the download use the same staging buffers, which measures faster.
 */
static int can_share_pool(const AvdnStream *stream)
{
    const AVHWFramesContext *pool;
    const AVPixFmtDescriptor *desc;

    if (stream->format != AV_PIX_FMT_VULKAN || !stream->pool_grows)
        return 0;

    pool = frames_context(stream->pool);
    desc = av_pix_fmt_desc_get(pool->sw_format);
    return (((const AVVulkanFramesContext *)pool->hwctx)->usage & USAGE) == USAGE &&
           pool->width % (1 << desc->log2_chroma_w) == 0 &&
           pool->height % (1 << desc->log2_chroma_h) == 0;
}

static int create_pool(const AvdnFrames *frames, enum AVPixelFormat format, AVBufferRef *device,
                       AVBufferRef **ref)
{
    AVHWFramesContext *pool;
    int err;

    *ref = av_hwframe_ctx_alloc(device);
    if (!*ref)
        return AVERROR(ENOMEM);

    pool            = (AVHWFramesContext *)(*ref)->data;
    pool->format    = AV_PIX_FMT_VULKAN;
    pool->sw_format = format;
    choose_images(&frames->stream, pool);

    err = av_hwframe_ctx_init(*ref);
    if (err < 0 && err != AVERROR(ENOMEM) && err != AVERROR_EXTERNAL)
        av_log(frames->log, AV_LOG_ERROR, "The device cannot hold frames of %dx%d %s. Scale them, "
               "or put a format filter first.\n", pool->width, pool->height,
               av_get_pix_fmt_name(format));

    /* FFmpeg adds this where it can, as on Intel. The CPU would then read each frame out of the
     * device's own memory, which it does not cache, and not have a queue copy it. */
    ((AVVulkanFramesContext *)pool->hwctx)->usage &= ~VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT;
    return err;
}

int ff_avdn_frames_init(AvdnFrames *frames, void *log, FFVulkanContext *vk,
                        const AvdnStream *stream, enum AVPixelFormat format)
{
    AVBufferRef *device = NULL;
    AVBufferRef *pool   = NULL;
    int err;

    *frames = (AvdnFrames) { .log = log, .vk = vk, .stream = *stream };

    RET(get_device(log, stream, &device));
    if (can_share_pool(stream))
        RET(av_buffer_replace(&pool, stream->pool));
    else
        RET(create_pool(frames, format, device, &pool));
    RET(ff_vk_init(vk, log, device, pool));

    /* The transfers of a pool share their command buffers, with no lock. */
    if (stream->host_downloads)
        RET(create_pool(frames, format, device, &frames->uploads));
    else
        RET(av_buffer_replace(&frames->uploads, pool));

fail:
    av_buffer_unref(&pool);
    av_buffer_unref(&device);
    return err;
}

void ff_avdn_frames_uninit(AvdnFrames *frames)
{
    av_buffer_unref(&frames->uploads);
    ff_avdn_repacker_uninit(&frames->before_upload);
    ff_avdn_repacker_uninit(&frames->after_download);
}

int ff_avdn_frames_check(const AvdnFrames *frames, const AVFrame *in)
{
    const AvdnStream *stream        = &frames->stream;
    const AVHWFramesContext *ours   = frames->vk->frames;
    const int on_gpu                = in->format == AV_PIX_FMT_VULKAN;
    const AVHWFramesContext *theirs = on_gpu ? frames_context(in->hw_frames_ctx) : ours;

    if (in->width == stream->width && in->height == stream->height &&
        in->format == stream->format && theirs->sw_format == ours->sw_format &&
        theirs->device_ctx == ours->device_ctx)
        return 0;

    av_log(frames->log, AV_LOG_ERROR, "The stream changed from %dx%d %s to %dx%d %s, or to another "
           "device. Rebuild the filter graph, or put a scale filter first.\n",
           stream->width, stream->height,
           av_get_pix_fmt_name(stream->format == AV_PIX_FMT_VULKAN ? ours->sw_format :
                                                                     stream->format),
           in->width, in->height, av_get_pix_fmt_name(on_gpu ? theirs->sw_format : in->format));
    return AVERROR(EINVAL);
}

static int transfer(const AvdnFrames *frames, AVFrame *to, const AVFrame *from)
{
    const int err = av_hwframe_transfer_data(to, from, 0);

    /* The engine explains a lack of memory itself, wherever it arises. */
    if (err < 0 && err != AVERROR(ENOMEM))
        av_log(frames->log, AV_LOG_ERROR, "Cannot copy a frame %s the GPU: %s.\n",
               to->format == AV_PIX_FMT_VULKAN ? "to" : "from", av_err2str(err));
    return err;
}

static AVFrame *alloc_software(const AvdnFrames *frames, enum AVPixelFormat format)
{
    AVFrame *frame = av_frame_alloc();

    if (!frame)
        return NULL;
    frame->format = format;
    frame->width  = frames->stream.width;
    frame->height = frames->stream.height;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

static int upload(AvdnFrames *frames, AVFrame *out, const AVFrame *in)
{
    AVFrame *staging;
    int err;

    /* A transfer cannot read rows that run backward, as vflip leaves them. */
    if (in->format == frames->vk->frames->sw_format &&
        FFMIN3(in->linesize[0], in->linesize[1], in->linesize[2]) >= 0)
        return transfer(frames, out, in);

    if (!(staging = alloc_software(frames, frames->vk->frames->sw_format)))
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

    if (!(staging = alloc_software(frames, frames->vk->frames->sw_format)))
        return AVERROR(ENOMEM);
    RET(transfer(frames, staging, in));
    RET(ff_avdn_repack(&frames->after_download, out, staging));

fail:
    av_frame_free(&staging);
    return err;
}

static int alloc_vulkan(const AvdnFrames *frames, AVBufferRef *pool, AVFrame **out)
{
    const AvdnStream *stream = &frames->stream;
    const int from_host      = stream->format == AV_PIX_FMT_VULKAN && stream->get_frame;
    int err                  = 0;

    *out = from_host ? stream->get_frame(stream->opaque) : av_frame_alloc();
    if (!*out)
        return AVERROR(ENOMEM);
    if (!from_host)
        err = av_hwframe_get_buffer(pool, *out, 0);

    /* Its image may be padded. */
    (*out)->width  = stream->width;
    (*out)->height = stream->height;
    return err;
}

int ff_avdn_frames_upload(AvdnFrames *frames, AVFrame **out, const AVFrame *in)
{
    const int err = alloc_vulkan(frames, frames->uploads, out);

    return err < 0 ? err : upload(frames, *out, in);
}

int ff_avdn_frames_get(AvdnFrames *frames, AVFrame **frame)
{
    AVFrame *out;
    int err;

    RET(alloc_vulkan(frames, frames->vk->frames_ref, &out));
    RET(av_frame_copy_props(out, *frame));
    FFSWAP(AVFrame *, out, *frame);

fail:
    av_frame_free(&out);
    return err;
}

int ff_avdn_frames_download(AvdnFrames *frames, AVFrame *out, const AVFrame *in)
{
    const int err = download(frames, out, in);

    return err < 0 ? err : av_frame_copy_props(out, in);
}

int ff_avdn_frames_return(AvdnFrames *frames, AVFrame **frame)
{
    const AvdnStream *stream = &frames->stream;
    AVFrame *out;
    int err;

    if (stream->format == AV_PIX_FMT_VULKAN || stream->host_downloads)
        return 0;

    out = stream->get_frame ? stream->get_frame(stream->opaque) :
                              alloc_software(frames, stream->format);
    if (!out)
        return AVERROR(ENOMEM);

    RET(ff_avdn_frames_download(frames, out, *frame));
    FFSWAP(AVFrame *, out, *frame);

fail:
    av_frame_free(&out);
    return err;
}
