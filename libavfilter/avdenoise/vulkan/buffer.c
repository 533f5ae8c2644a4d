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

#include "buffer.h"

#define USAGE (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | \
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)

#define READABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

int ff_avdn_pool_init(AvdnGpu *gpu, AvdnBufferPool *pool, size_t size, int readable)
{
    *pool = (AvdnBufferPool) { .size = size, .readable = readable };
    if (size <= gpu->max_buffer)
        return 0;

    av_log(gpu->log, AV_LOG_ERROR, "Frames of this size need a buffer of %zu MB, and the largest "
           "on %s is %" PRIu64 " MB. Scale or crop them first, or use a larger step.\n",
           size >> 20, gpu->vk->props.properties.deviceName, gpu->max_buffer >> 20);
    return AVERROR(ENOTSUP);
}

void ff_avdn_pool_uninit(AvdnBufferPool *pool)
{
    av_buffer_pool_uninit(&pool->pool);
}

static void count_memory(AvdnGpu *gpu, AvdnBufferPool *pool, const void *buffer)
{
    for (int i = 0; i < pool->nb_known; i++)
        if (pool->known[i] == buffer)
            return;

    if (pool->nb_known < AVDN_POOL_CAPACITY) {
        pool->known[pool->nb_known++] = buffer;
        gpu->memory                  += pool->size;
    }
}

int ff_avdn_pool_get(AvdnGpu *gpu, AvdnBufferPool *pool, AVBufferRef **buffer)
{
    const int memory = pool->readable ? READABLE : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const int err    = ff_vk_get_pooled_buffer(gpu->vk, &pool->pool, buffer, USAGE, NULL,
                                               pool->size, memory);

    if (err >= 0)
        count_memory(gpu, pool, (*buffer)->data);
    return err;
}

int ff_avdn_buffer_alloc(AvdnGpu *gpu, AVBufferRef **buffer, size_t size)
{
    AvdnBufferPool pool;
    int err = ff_avdn_pool_init(gpu, &pool, size, 0);

    if (err >= 0)
        err = ff_avdn_pool_get(gpu, &pool, buffer);
    ff_avdn_pool_uninit(&pool);
    return err;
}

static AvdnAddress declare(AvdnGpu *gpu, const AVBufferRef *buffer, unsigned read,
                           unsigned written, size_t bytes)
{
    if (read | written)
        ff_avdn_hazards_declare(&gpu->queue.hazards, buffer->data, read, written);
    ff_avdn_profile_count(gpu->queue.profile, bytes);
    return ((const FFVkBuffer *)buffer->data)->address;
}

static size_t bytes_in(const AvdnGpu *gpu, const AVBufferRef *buffer, unsigned planes)
{
    const size_t size = ((const FFVkBuffer *)buffer->data)->size;
    const size_t luma = (size_t)((float)size * gpu->luma_share);

    if (planes == AVDN_WHOLE)
        return size;
    return (planes & 1) * luma + av_popcount(planes & 6) * (size - FFMIN(luma, size)) / 2;
}

AvdnAddress ff_avdn_uses(AvdnGpu *gpu, const AVBufferRef *buffer, unsigned read, unsigned written)
{
    if (!buffer)
        return 0;
    return declare(gpu, buffer, read, written,
                   bytes_in(gpu, buffer, read) + bytes_in(gpu, buffer, written));
}

AvdnAddress ff_avdn_reads_some(AvdnGpu *gpu, const AVBufferRef *buffer, size_t bytes)
{
    if (!buffer)
        return 0;
    return declare(gpu, buffer, AVDN_WHOLE, 0, FFMIN(bytes, bytes_in(gpu, buffer, AVDN_WHOLE)));
}
