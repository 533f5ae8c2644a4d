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
 * GPU buffers that shaders reach by address.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_BUFFER_H
#define AVFILTER_AVDENOISE_VULKAN_BUFFER_H

#include "gpu.h"

/** Its data is an FFVkBuffer. Says why before it returns NULL. */
AVBufferRef *ff_avdn_buffer_alloc(AvdnGpu *gpu, size_t size);

/** @param readable by the host too, at ff_avdn_mapping() */
AVBufferPool *ff_avdn_pool_alloc(AvdnGpu *gpu, size_t size, int readable);

static inline AvdnAddress ff_avdn_address(const AVBufferRef *buffer)
{
    return buffer ? ((const FFVkBuffer *)buffer->data)->address : 0;
}

static inline void *ff_avdn_mapping(const AVBufferRef *buffer)
{
    return ((const FFVkBuffer *)buffer->data)->mapped_mem;
}

#endif /* AVFILTER_AVDENOISE_VULKAN_BUFFER_H */
