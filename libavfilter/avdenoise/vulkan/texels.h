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
 * The texels of a frame: a buffer with the bytes of its images, and the copies each way.
 *
 * Kernels never see an image, so the filter makes no image view. NVIDIA's driver 580 can lose
 * a new one while another thread submits work, and shaders then get the image of an old one.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_TEXELS_H
#define AVFILTER_AVDENOISE_VULKAN_TEXELS_H

#include "buffer.h"

/** Where the planes of a frame lie in its buffer. */
typedef struct AvdnTexelLayout {
    int               nb_planes;
    int               offset[4]; ///< bytes
    int               pitch[4];  ///< bytes of a row
    VkBufferImageCopy regions[4];
} AvdnTexelLayout;

typedef struct AvdnTexelPool {
    AvdnGpu        *gpu;
    AvdnBufferPool  buffers;
    AvdnTexelLayout layout;
} AvdnTexelPool;

typedef struct AvdnTexels {
    AVBufferRef           *buffer;
    const AvdnTexelLayout *layout;
} AvdnTexels;

int ff_avdn_texel_pool_init(AvdnTexelPool *pool, AvdnGpu *gpu, enum AVPixelFormat format,
                            int width, int height);
void ff_avdn_texel_pool_uninit(AvdnTexelPool *pool);

/** Records a copy of a Vulkan frame into new texels. The frame must live until it is submitted. */
int ff_avdn_texels_load(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame);

/** The same the other way, which frees the texels. */
void ff_avdn_texels_store(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame);

#endif /* AVFILTER_AVDENOISE_VULKAN_TEXELS_H */
