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
 * GPU buffers. Each is an AVBufferRef whose data is an FFVkBuffer.
 *
 * Shaders reach them by address. The only way to get an address is to declare
 * what the next dispatch does with the buffer, so no barrier can be forgotten.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_BUFFER_H
#define AVFILTER_AVDENOISE_VULKAN_BUFFER_H

#include "shaders/layout.h"
#include "gpu.h"

#define AVDN_POOL_CAPACITY 128

typedef struct AvdnBufferPool {
    AVBufferPool *pool;
    size_t        size;
    int           readable;                  ///< by the host too, at ff_avdn_mapping()
    const void   *known[AVDN_POOL_CAPACITY]; ///< the buffers whose memory has been counted
    int           nb_known;
} AvdnBufferPool;

/** Allocates nothing yet, but refuses a size that the device cannot give. */
int ff_avdn_pool_init(AvdnGpu *gpu, AvdnBufferPool *pool, size_t size, int readable);
void ff_avdn_pool_uninit(AvdnBufferPool *pool);

/** The buffer has any content. */
int ff_avdn_pool_get(AvdnGpu *gpu, AvdnBufferPool *pool, AVBufferRef **buffer);

/** A single buffer, with any content. */
int ff_avdn_buffer_alloc(AvdnGpu *gpu, AVBufferRef **buffer, size_t size);

/**
 * Declares that the next dispatch reads and writes these parts of a buffer.
 * The profile takes the first three for planes, and counts their bytes once if
 * they are read, and once if they are written.
 *
 * @return its address; 0 for no buffer
 */
AvdnAddress ff_avdn_uses(AvdnGpu *gpu, const AVBufferRef *buffer, unsigned read, unsigned written);

static inline AvdnAddress ff_avdn_reads(AvdnGpu *gpu, const AVBufferRef *buffer)
{
    return ff_avdn_uses(gpu, buffer, AVDN_WHOLE, 0);
}

/** The same to the barriers, but the profile counts only so many bytes. */
AvdnAddress ff_avdn_reads_some(AvdnGpu *gpu, const AVBufferRef *buffer, size_t bytes);

/** It may read a little of the buffer as well. */
static inline AvdnAddress ff_avdn_writes(AvdnGpu *gpu, const AVBufferRef *buffer)
{
    return ff_avdn_uses(gpu, buffer, 0, AVDN_WHOLE);
}

static inline AvdnAddress ff_avdn_changes(AvdnGpu *gpu, const AVBufferRef *buffer)
{
    return ff_avdn_uses(gpu, buffer, AVDN_WHOLE, AVDN_WHOLE);
}

static inline void *ff_avdn_mapping(const AVBufferRef *buffer)
{
    return ((const FFVkBuffer *)buffer->data)->mapped_mem;
}

#endif /* AVFILTER_AVDENOISE_VULKAN_BUFFER_H */
