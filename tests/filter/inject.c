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

#include <stdatomic.h>
#include <string.h>

#include <shaderc/shaderc.h>

#include "libavfilter/video.h"
#include "libavutil/fifo.h"
#include "libavutil/mem.h"
#include "libavutil/refstruct.h"
#include "libavutil/vulkan.h"

#include "tests/guard.h"

#include "driver.h"
#include "inject.h"

static atomic_int countdown; ///< shaders are linked on several threads
static const char *failed;
static int transfer_error;
static int litter = -1;

void inject_at(int number)
{
    countdown = number;
    failed    = NULL;
}

const char *injected(void)
{
    return failed;
}

int inject(const char *name)
{
    if (countdown <= 0 || atomic_fetch_sub(&countdown, 1) != 1)
        return 0;
    failed = name;
    return 1;
}

#define FALLIBLE(type, name, failure, arguments, ...)      \
    WRAP(type, name, __VA_ARGS__)                          \
    {                                                      \
        return inject(#name) ? (failure) : name arguments; \
    }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define POINTER(type, name, ...) FALLIBLE(type *, name, NULL, __VA_ARGS__)
#define STATUS(name, ...)        FALLIBLE(int, name, AVERROR(ENOMEM), __VA_ARGS__)

// clang-format off
POINTER(AVFifo, av_fifo_alloc2, (count, size, flags), size_t count, size_t size, unsigned flags)
POINTER(AVFrame, av_frame_alloc, (), void)
POINTER(AVBufferRef, av_hwframe_ctx_alloc, (device), AVBufferRef *device)
POINTER(void, av_mallocz, (size), size_t size)
POINTER(void, av_refstruct_alloc_ext_c, (size, flags, opaque, release),
        size_t size, unsigned flags, AVRefStructOpaque opaque,
        void (*release)(AVRefStructOpaque, void *))
POINTER(AVFrame, ff_get_video_buffer, (link, width, height), AVFilterLink *link, int width,
        int height)
POINTER(struct shaderc_compiler, shaderc_compiler_initialize, (), void)

STATUS(av_buffer_replace, (to, from), AVBufferRef **to, const AVBufferRef *from)
STATUS(av_dict_set, (dict, key, value, flags), AVDictionary **dict, const char *key,
       const char *value, int flags)
STATUS(av_dict_set_int, (dict, key, value, flags), AVDictionary **dict, const char *key,
       int64_t value, int flags)
STATUS(av_dynarray_add_nofree, (array, count, item), void *array, int *count, void *item)
STATUS(av_fifo_write, (fifo, items, count), AVFifo *fifo, const void *items, size_t count)
STATUS(av_frame_copy_props, (to, from), AVFrame *to, const AVFrame *from)
STATUS(av_frame_get_buffer, (frame, align), AVFrame *frame, int align)
STATUS(av_hwframe_ctx_init, (pool), AVBufferRef *pool)
STATUS(av_hwframe_get_buffer, (pool, frame, flags), AVBufferRef *pool, AVFrame *frame, int flags)
STATUS(ff_vk_exec_add_dep_frame, (vk, exec, frame, wait, signal), FFVulkanContext *vk,
       FFVkExecContext *exec, AVFrame *frame, VkPipelineStageFlagBits2 wait,
       VkPipelineStageFlagBits2 signal)
STATUS(ff_vk_init, (vk, log, device, pool), FFVulkanContext *vk, void *log, AVBufferRef *device,
       AVBufferRef *pool)
// clang-format on

void inject_transfer_error(int err)
{
    transfer_error = err;
}

WRAP(int, av_hwframe_transfer_data, AVFrame *to, const AVFrame *from, int flags)
{
    if (inject("av_hwframe_transfer_data"))
        return AVERROR(ENOMEM);
    return transfer_error ? transfer_error : av_hwframe_transfer_data(to, from, flags);
}

void inject_litter(int byte)
{
    litter = byte;
}

WRAP(int, ff_vk_get_pooled_buffer, FFVulkanContext *vk, AVBufferPool **pool, AVBufferRef **buffer,
     VkBufferUsageFlags usage, void *next, size_t size, VkMemoryPropertyFlagBits memory)
{
    const uint64_t before = driver_allocated();
    int err;

    if (inject("ff_vk_get_pooled_buffer"))
        return AVERROR(ENOMEM);
    guard_buffers(vk);
    if (litter >= 0)
        memory = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

    /* One that comes round again may still be in use on the device. */
    err = ff_vk_get_pooled_buffer(vk, pool, buffer, usage, next, size, memory);
    if (err >= 0 && litter >= 0 && driver_allocated() > before)
        memset(((FFVkBuffer *)(*buffer)->data)->mapped_mem, litter, size);
    return err;
}
