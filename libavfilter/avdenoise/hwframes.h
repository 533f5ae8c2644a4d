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
 * The device and the pool of output frames, and the way there and back for
 * software frames.
 */

#ifndef AVFILTER_AVDENOISE_HWFRAMES_H
#define AVFILTER_AVDENOISE_HWFRAMES_H

#include "libavutil/vulkan.h"

#include "engine.h"
#include "repack.h"

/** Starts zeroed. */
typedef struct AvdnFrames {
    void            *log;
    FFVulkanContext *vk;
    AvdnStream       stream;  ///< its device and its pool serve only ff_avdn_frames_init()
    AVBufferRef     *uploads; ///< their pool
    AvdnRepacker     before_upload;
    AvdnRepacker     after_download;
} AvdnFrames;

/** Finds the format in which the frames of a stream of either kind are filtered. */
int ff_avdn_sw_format(void *log, const AvdnStream *stream, enum AVPixelFormat *format);

/** Sets up vk with a pool of that format, on the stream's device or a new one. */
int ff_avdn_frames_init(AvdnFrames *frames, void *log, FFVulkanContext *vk,
                        const AvdnStream *stream, enum AVPixelFormat format);

/** Leaves vk to the caller. */
void ff_avdn_frames_uninit(AvdnFrames *frames);

/** Fails, and says why, for a frame of another size, format or device than the stream's. */
int ff_avdn_frames_check(const AvdnFrames *frames, const AVFrame *in);

/** Makes a Vulkan frame of a software frame that has passed the check. The caller frees it. */
int ff_avdn_frames_upload(AvdnFrames *frames, AVFrame **out, const AVFrame *in);

/** Replaces a frame by a Vulkan frame for a result, with the same properties. */
int ff_avdn_frames_get(AvdnFrames *frames, AVFrame **frame);

/** Copies such a frame and its properties into a software one. */
int ff_avdn_frames_download(AvdnFrames *frames, AVFrame *out, const AVFrame *in);

/** Replaces such a frame by a software one, if the stream wants that. */
int ff_avdn_frames_return(AvdnFrames *frames, AVFrame **frame);

#endif /* AVFILTER_AVDENOISE_HWFRAMES_H */
