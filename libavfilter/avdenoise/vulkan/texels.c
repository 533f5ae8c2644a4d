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

#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"

#include "texels.h"

#define ROW_ALIGN 128 ///< texels. Intel's driver asks for the most, which is so many bytes

int ff_avdn_texel_pool_init(AvdnTexelPool *pool, AvdnGpu *gpu, enum AVPixelFormat format,
                            int width, int height, size_t least_size)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    AvdnTexelLayout *layout        = &pool->layout;
    int size                       = 0;
    int steps[4], err;

    *pool = (AvdnTexelPool) { .gpu = gpu, .layout.nb_planes = av_pix_fmt_count_planes(format) };
    av_image_fill_max_pixsteps(steps, NULL, desc);

    for (int i = 0; i < layout->nb_planes; i++) {
        const int chroma  = i == 1 || i == 2;
        const int columns = AV_CEIL_RSHIFT(width,  chroma * desc->log2_chroma_w);
        const int rows    = AV_CEIL_RSHIFT(height, chroma * desc->log2_chroma_h);

        layout->offset[i]  = size;
        layout->pitch[i]   = FFALIGN(columns, ROW_ALIGN) * steps[i];
        layout->regions[i] = (VkBufferImageCopy) {
            .bufferOffset                = size,
            .bufferRowLength             = FFALIGN(columns, ROW_ALIGN),
            .imageSubresource.layerCount = 1,
            .imageExtent                 = { columns, rows, 1 },
        };
        size += layout->pitch[i] * rows;
    }

    RET(ff_avdn_pool_init(gpu, &pool->buffers, FFMAX(size, least_size), 0));
    if (gpu->copy_family) {
        pool->stored = av_fifo_alloc2(1, sizeof(AVBufferRef *), AV_FIFO_FLAG_AUTO_GROW);
        RET(pool->stored ? 0 : AVERROR(ENOMEM));
        RET(ff_avdn_queue_init(&pool->copies, gpu->vk, gpu->copy_family, 0));
    }

fail:
    return err;
}

static int take_stored(AvdnTexelPool *pool, AVBufferRef **buffer)
{
    return pool->stored && av_fifo_read(pool->stored, buffer, 1) >= 0;
}

void ff_avdn_texel_pool_uninit(AvdnTexelPool *pool)
{
    AVBufferRef *buffer;

    ff_avdn_queue_stop(&pool->copies);
    ff_avdn_queue_uninit(&pool->copies);
    while (take_stored(pool, &buffer))
        av_buffer_unref(&buffer);
    av_fifo_freep2(&pool->stored);
    ff_avdn_pool_uninit(&pool->buffers);
}

typedef struct Copy {
    VkBuffer               buffer;
    const AvdnTexelLayout *layout;
} Copy;

static int emit_copy(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    const Copy *copy  = command->data;
    AVVkFrame *images = (AVVkFrame *)command->frame->data[0];

    for (int i = 0; i < copy->layout->nb_planes; i++) {
        VkImage image            = images->img[FFMIN(i, ff_vk_count_images(images) - 1)];
        VkBufferImageCopy region = copy->layout->regions[i];

        region.imageSubresource.aspectMask = ff_vk_aspect_flag(command->frame, i);
        if (command->access == VK_ACCESS_2_TRANSFER_READ_BIT)
            vk->vkfn.CmdCopyImageToBuffer(exec->buf, image, AVDN_IMAGE_LAYOUT, copy->buffer,
                                          1, &region);
        else
            vk->vkfn.CmdCopyBufferToImage(exec->buf, copy->buffer, image, AVDN_IMAGE_LAYOUT,
                                          1, &region);
    }
    return 0;
}

static void add_copy(AvdnQueue *queue, const AvdnTexels *texels, AVFrame *frame,
                     VkAccessFlags2 access)
{
    const FFVkBuffer *buffer = (const FFVkBuffer *)texels->buffer->data;
    Copy *copy;

    ff_avdn_hazards_declare(&queue->hazards, buffer, 0, AVDN_WHOLE);
    copy = ff_avdn_queue_add(queue, &(AvdnCommand) {
        .emit   = emit_copy,
        .label  = "copy",
        .cost   = AVDN_COST_OF_BYTES(2 * buffer->size),
        .size   = sizeof(*copy),
        .frame  = frame,
        .access = access,
    });
    if (copy)
        *copy = (Copy) { .buffer = buffer->buf, .layout = texels->layout };
}

static int emit_handover(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    vk->vkfn.CmdPipelineBarrier2(exec->buf, &(VkDependencyInfo) {
        .sType                    = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .bufferMemoryBarrierCount = 1,
        .pBufferMemoryBarriers    = command->data,
    });
    return 0;
}

/* A buffer belongs to one family, and both queues must record that it passes to the other. */
static void add_handover(AvdnQueue *queue, const AvdnTexels *texels, const AvdnQueue *from,
                         const AvdnQueue *to, AVFrame *awaited)
{
    const FFVkBuffer *buffer = (const FFVkBuffer *)texels->buffer->data;
    VkBufferMemoryBarrier2 *barrier;

    ff_avdn_hazards_declare(&queue->hazards, buffer, 0, AVDN_WHOLE);
    barrier = ff_avdn_queue_add(queue, &(AvdnCommand) {
        .emit = emit_handover, .label = "copy", .size = sizeof(*barrier), .frame = awaited,
    });
    if (barrier)
        *barrier = (VkBufferMemoryBarrier2) {
            .sType               = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
            .srcStageMask        = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .srcAccessMask       = queue->writes,
            .dstStageMask        = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .dstAccessMask       = queue->reads | queue->writes,
            .srcQueueFamilyIndex = from->family,
            .dstQueueFamilyIndex = to->family,
            .buffer              = buffer->buf,
            .size                = VK_WHOLE_SIZE,
        };
}

static int submit_copies(AvdnTexelPool *pool)
{
    ff_avdn_queue_submit(&pool->copies);
    return ff_avdn_queue_poll(&pool->copies);
}

int ff_avdn_texels_load(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame)
{
    AvdnQueue *kernels = &pool->gpu->queue, *copies = &pool->copies;
    int err;

    *texels = (AvdnTexels) { .layout = &pool->layout };
    ff_avdn_profile_count(kernels->profile, 2 * pool->buffers.size);

    /* Kernels may have yet to read a buffer of the pool, so only their own queue can fill that. */
    if (!take_stored(pool, &texels->buffer)) {
        RET(ff_avdn_pool_get(pool->gpu, &pool->buffers, &texels->buffer));
        add_copy(kernels, texels, frame, VK_ACCESS_2_TRANSFER_READ_BIT);
        return 0;
    }

    /* The semaphores of the frame make the kernels wait for the copy. */
    add_copy(copies, texels, frame, VK_ACCESS_2_TRANSFER_READ_BIT);
    add_handover(copies, texels, copies, kernels, NULL);
    RET(submit_copies(pool));
    add_handover(kernels, texels, copies, kernels, frame);

fail:
    return err;
}

uint64_t ff_avdn_texels_release(AvdnTexelPool *pool, AvdnTexels *texels)
{
    AvdnQueue *kernels = &pool->gpu->queue;

    if (!texels->released) {
        ff_avdn_profile_count(kernels->profile, 2 * pool->buffers.size);
        add_handover(kernels, texels, kernels, &pool->copies, NULL);
        texels->released = ff_avdn_queue_ticket(kernels);
    }
    return texels->released;
}

int ff_avdn_texels_store(AvdnTexelPool *pool, AvdnTexels *texels, AVFrame *frame)
{
    AvdnQueue *kernels = &pool->gpu->queue, *copies = &pool->copies;
    int err            = 0;

    if (pool->gpu->copy_family) {
        /* A wait on the device would hold up the loads that follow in that queue. */
        RET(ff_avdn_queue_wait(kernels, ff_avdn_texels_release(pool, texels)));
        add_handover(copies, texels, kernels, copies, NULL);
        add_copy(copies, texels, frame, VK_ACCESS_2_TRANSFER_WRITE_BIT);
        RET(submit_copies(pool));
        RET(av_fifo_write(pool->stored, &texels->buffer, 1));
        texels->buffer = NULL;
    } else {
        ff_avdn_profile_count(kernels->profile, 2 * pool->buffers.size);
        add_copy(kernels, texels, frame, VK_ACCESS_2_TRANSFER_WRITE_BIT);
        av_buffer_unref(&texels->buffer);
    }

fail:
    return err;
}
