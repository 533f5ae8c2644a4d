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

#include "libavutil/mem.h"

#include "buffer.h"

static void free_buffer(void *opaque, uint8_t *data)
{
    const AvdnGpu *gpu = opaque;

    ff_vk_free_buf(gpu->vk, (FFVkBuffer *)data);
    av_free(data);
}

static AVBufferRef *alloc_buffer(AvdnGpu *gpu, size_t size, int readable)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkMemoryPropertyFlags memory = readable ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT :
                                                    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    FFVkBuffer *buffer = av_mallocz(sizeof(*buffer));
    AVBufferRef *ref   = buffer ? av_buffer_create((uint8_t *)buffer, sizeof(*buffer), free_buffer, gpu, 0) : NULL;

    if (!ref) {
        av_free(buffer);
        return NULL;
    }

    if (ff_vk_create_buf(gpu->vk, buffer, size, NULL, NULL, usage, memory) < 0 ||
        (readable && ff_vk_map_buffer(gpu->vk, buffer, &buffer->mapped_mem, 0) < 0)) {
        av_buffer_unref(&ref);
        return NULL;
    }

    gpu->memory += size;
    return ref;
}

AVBufferRef *ff_avdn_buffer_alloc(AvdnGpu *gpu, size_t size)
{
    return alloc_buffer(gpu, size, 0);
}

static AVBufferRef *alloc_local(void *gpu, size_t size)
{
    return alloc_buffer(gpu, size, 0);
}

static AVBufferRef *alloc_readable(void *gpu, size_t size)
{
    return alloc_buffer(gpu, size, 1);
}

AVBufferPool *ff_avdn_pool_alloc(AvdnGpu *gpu, size_t size, int readable)
{
    return av_buffer_pool_init2(size, gpu, readable ? alloc_readable : alloc_local, NULL);
}
