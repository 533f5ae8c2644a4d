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
 *
 * Among the kernels, NVIDIA's copies stop all other work for ten times as long as their bytes
 * need. So where the device has an engine that only copies, they get a queue of their own.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_TEXELS_H
#define AVFILTER_AVDENOISE_VULKAN_TEXELS_H

#include "libavutil/fifo.h"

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
    AvdnBufferPool  buffers; ///< which the kernels' queue may use at once
    AvdnTexelLayout layout;
    AvdnQueue       copies;  ///< if the device has a copy_family
    AVFifo         *stored;  ///< buffers that it may use at once, since it was the last to
} AvdnTexelPool;

typedef struct AvdnTexels {
    AVBufferRef           *buffer;
    const AvdnTexelLayout *layout;
    uint64_t               released; ///< the ticket after which the copies may read them, or 0
} AvdnTexels;

/** @param least_size of a buffer, for another use of the pool */
int ff_avdn_texel_pool_init(AvdnTexelPool *pool, AvdnGpu *gpu, enum AVPixelFormat format,
                            int width, int height, size_t least_size);
void ff_avdn_texel_pool_uninit(AvdnTexelPool *pool);

/** Records a copy of a Vulkan frame into new texels. The frame must live until it is submitted. */
int ff_avdn_texels_load(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame);

/**
 * With a copy_family, records that no more kernels use the texels, unless it has already.
 *
 * @return the ticket that storing them will wait for
 */
uint64_t ff_avdn_texels_release(AvdnTexelPool *pool, AvdnTexels *texels);

/**
 * The same as loading but the other way, which frees the texels. With a copy_family, it waits for
 * the kernels and submits the copy. The frame's later users wait for that by its semaphores.
 */
int ff_avdn_texels_store(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame);

#endif /* AVFILTER_AVDENOISE_VULKAN_TEXELS_H */
