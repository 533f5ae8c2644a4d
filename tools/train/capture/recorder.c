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

#include "libavfilter/avdenoise/stages/io/io.h"

#include "recorder.h"

#define RECENT  256 ///< more pictures than are ever under way
#define PENDING 32  ///< records on their way from the GPU

WRAPPED(ff_avdn_io_ingest);

static const AvdnPicture *pictures[RECENT]; ///< by the number of their frame
static int32_t newest = -1;

static struct Record {
    int32_t      header[MAX_HEADER];
    int          nb_numbers;
    uint64_t     ticket;
    AVBufferRef *buffer;
} records[PENDING];
static int64_t nb_records;
static AVBufferPool *staging;
static AvdnQueue *queue;

void __wrap_ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                              const AvdnTexels *texels)
{
    pictures[++newest % RECENT] = picture;
    __real_ff_avdn_io_ingest(io, picture, previous, texels);
}

int32_t frame_number(const AvdnPicture *picture)
{
    int32_t number = newest;

    while (pictures[number % RECENT] != picture)
        number--;
    return number;
}

static const FFVkBuffer *vulkan_buffer(const AVBufferRef *buffer)
{
    return (const FFVkBuffer *)buffer->data;
}

typedef struct Copy {
    VkBuffer     from;
    VkBuffer     to;
    VkBufferCopy region;
} Copy;

static int emit_copy(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    const Copy *c = command->data;

    vk->vkfn.CmdCopyBuffer(exec->buf, c->from, c->to, 1, &c->region);
    return 0;
}

static void copy(AvdnGpu *gpu, const AVBufferRef *to, size_t offset, const AVBufferRef *from)
{
    const AvdnCommand command = { .emit = emit_copy, .label = "capture", .size = sizeof(Copy) };
    Copy *c;

    ff_avdn_reads(gpu, from);
    c = ff_avdn_queue_add(&gpu->queue, &command);
    check(c ? 0 : AVERROR(ENOMEM), "record a copy");
    *c = (Copy) {
        .from   = vulkan_buffer(from)->buf,
        .to     = vulkan_buffer(to)->buf,
        .region = { .dstOffset = offset, .size = vulkan_buffer(from)->size },
    };
}

static void write_record(struct Record *r)
{
    if (!r->buffer)
        return;
    check(ff_avdn_queue_wait(queue, r->ticket), "run the filter");
    if (!fwrite(r->header, sizeof(*r->header), r->nb_numbers, stdout) ||
        !fwrite(ff_avdn_mapping(r->buffer), vulkan_buffer(r->buffer)->size, 1, stdout))
        check(AVERROR(errno), "write");
    av_buffer_unref(&r->buffer);
}

void record(AvdnGpu *gpu, const int32_t *header, int nb_numbers,
            const AVBufferRef *const *buffers, int nb_buffers)
{
    const int memory = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT |
                       VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    struct Record *r = &records[nb_records++ % PENDING];
    size_t size      = 0;

    queue = &gpu->queue;
    write_record(r);

    for (int i = 0; i < nb_buffers; i++)
        size += vulkan_buffer(buffers[i])->size;
    check(ff_vk_get_pooled_buffer(gpu->vk, &staging, &r->buffer, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                  NULL, size, memory), "allocate");
    for (int i = nb_buffers - 1; i >= 0; i--)
        copy(gpu, r->buffer, size -= vulkan_buffer(buffers[i])->size, buffers[i]);

    memcpy(r->header, header, nb_numbers * sizeof(*header));
    r->nb_numbers = nb_numbers;
    r->ticket     = ff_avdn_queue_ticket(queue);
}

void finish_records(void)
{
    for (int i = 0; i < PENDING; i++)
        write_record(&records[i]);
    av_buffer_pool_uninit(&staging);
}
