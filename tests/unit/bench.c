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

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "libavfilter/avdenoise/stages/bases.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "libavutil/refstruct.h"

#include "tests/filter/driver.h"

#include "bench.h"
#include "numbers.h"
#include "options.h"
#include "spy.h"

/* As a half it is NaN, and as a float or an integer it is huge. */
#define RUBBISH 0x7F7F7F7F

Bench bench;

static AVBufferRef **owned;
static int nb_owned;

AVBufferRef *bench_own(AVBufferRef *buffer)
{
    EXPECT(buffer && av_dynarray_add_nofree(&owned, &nb_owned, buffer) >= 0, "out of memory");
    return buffer;
}

void bench_open(const char *shaders, const char *options, enum AVPixelFormat pix_fmt,
                int width, int height, int field)
{
    snprintf(bench.setup, sizeof(bench.setup), "%s %dx%d field %d '%s'",
             av_get_pix_fmt_name(pix_fmt), width, height, field, options);
    bench_trial("start");
    spy_keep_shaders(shaders);
    bench.plan = make_plan(options, pix_fmt, width, height, field);

    bench.device = driver_device();
    ck_assert_int_eq(ff_vk_init(&bench.vk, NULL, bench.device, NULL), 0);
    ck_assert_int_eq(ff_avdn_gpu_init(&bench.gpu, NULL, &bench.vk, 0, 0), 0);
    ck_assert_int_eq(ff_avdn_shared_init(&bench.shared, &bench.gpu, &bench.plan), 0);

    ff_avdn_bases_init(&bench.bases);
}

void bench_close(void)
{
    ff_avdn_queue_stop(&bench.gpu.queue);
    while (nb_owned)
        av_buffer_unref(&owned[--nb_owned]);
    av_freep(&owned);

    ff_avdn_shared_uninit(&bench.shared);
    ff_avdn_gpu_uninit(&bench.gpu);
    ff_vk_uninit(&bench.vk);
    spy_reset();
    bench = (Bench){ 0 };
}

void bench_trial(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vsnprintf(bench.trial, sizeof(bench.trial), format, values);
    va_end(values);
    random_seed(bench.trial);
}

void *bench_alloc(size_t size)
{
    return bench_own(av_buffer_allocz(size))->data;
}

static const FFVkBuffer *vulkan_buffer(const AVBufferRef *buffer)
{
    return (const FFVkBuffer *)buffer->data;
}

static void wait_for_gpu(void)
{
    EXPECT(!ff_avdn_queue_wait(&bench.gpu.queue, ff_avdn_queue_ticket(&bench.gpu.queue)),
           "the device failed");
}

typedef struct Transfer {
    VkBuffer to;
    VkBuffer from; ///< or none, for rubbish
    size_t   size;
} Transfer;

static int emit_transfer(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    const Transfer *t = command->data;

    if (t->from)
        vk->vkfn.CmdCopyBuffer(exec->buf, t->from, t->to, 1, &(VkBufferCopy){ .size = t->size });
    else
        vk->vkfn.CmdFillBuffer(exec->buf, t->to, 0, VK_WHOLE_SIZE, RUBBISH);
    return 0;
}

static void transfer(const AVBufferRef *to, const AVBufferRef *from, size_t size)
{
    const AvdnCommand command = { .emit = emit_transfer, .size = sizeof(Transfer) };

    ff_avdn_reads(&bench.gpu, from);
    ff_avdn_writes(&bench.gpu, to);
    Transfer *t = ff_avdn_queue_add(&bench.gpu.queue, &command);

    EXPECT(t, "the device failed");
    *t = (Transfer){
        .to   = vulkan_buffer(to)->buf,
        .from = from ? vulkan_buffer(from)->buf : VK_NULL_HANDLE,
        .size = size,
    };
}

static void copy_buffer(const AVBufferRef *to, const AVBufferRef *from, size_t size)
{
    ff_avdn_queue_clear(&bench.gpu.queue, to);
    transfer(to, from, size);
    wait_for_gpu();
}

static AVBufferRef *alloc_staging(size_t size)
{
    AvdnBufferPool pool;
    AVBufferRef *buffer;

    EXPECT(!ff_avdn_pool_init(&bench.gpu, &pool, size, 1) &&
           !ff_avdn_pool_get(&bench.gpu, &pool, &buffer), "out of memory");
    ff_avdn_pool_uninit(&pool);
    return buffer;
}

void bench_upload(const AVBufferRef *buffer, const void *data, size_t size)
{
    AVBufferRef *staging = alloc_staging(size);

    EXPECT(size <= vulkan_buffer(buffer)->size, "a buffer has under %zu bytes", size);
    memcpy(ff_avdn_mapping(staging), data, size);
    copy_buffer(buffer, staging, size);
    av_buffer_unref(&staging);
}

void *bench_download(const AVBufferRef *buffer)
{
    const size_t size    = vulkan_buffer(buffer)->size;
    AVBufferRef *staging = alloc_staging(size);
    void *data           = bench_alloc(size);

    copy_buffer(staging, buffer, size);
    memcpy(data, ff_avdn_mapping(staging), size);
    av_buffer_unref(&staging);
    return data;
}

AVBufferRef *bench_buffer(const void *data, size_t size)
{
    AVBufferRef *buffer;

    EXPECT(!ff_avdn_buffer_alloc(&bench.gpu, &buffer, size), "out of memory");
    bench_upload(bench_own(buffer), data, size);
    return buffer;
}

static void free_picture(void *opaque, uint8_t *data)
{
    av_refstruct_unref(&data);
}

AvdnPicture *bench_picture(void)
{
    AvdnPicture *picture;

    EXPECT(!ff_avdn_picture_alloc(&bench.shared.pictures, &picture), "out of memory");
    bench_own(av_buffer_create((uint8_t *)picture, sizeof(*picture), free_picture, NULL, 0));

    for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++) {
        EXPECT(!ff_avdn_picture_need(&bench.shared.pictures, picture, kind), "out of memory");
        transfer(picture->buffers[kind], NULL, 0);
    }
    picture->settings = (AvdnSettings){ .strength = { 1, 1 } };
    return picture;
}

AvdnSlots bench_slots(int nb_real, int centre)
{
    AvdnSlots slots = { .nb_real = nb_real, .centre = centre };

    for (int i = 0; i < nb_real; i++)
        slots.pictures[i] = bench_picture();
    ff_avdn_slots_publish(&bench.shared, &slots);
    return slots;
}
