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

#include "queue.h"

/* An operating system resets a GPU that spends about two seconds on one
 * submission. This is 5 ms at 15 TFLOP/s, so a GPU a hundred times slower is safe. */
#define BUDGET (75 * 1000 * 1000)

/* Each command takes at least its share of the budget, and one mark in a profile. */
#define MAX_COMMANDS (AVDN_PROFILE_MARKS - 1)

#define MAX_UPDATE 65536 ///< bytes that one command may carry

#define STAGES (VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT)
#define READS  (VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_TRANSFER_READ_BIT)
#define WRITES (VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT)

int ff_avdn_queue_init(AvdnQueue *queue, FFVulkanContext *vk,
                       const AVVulkanDeviceQueueFamily *family, int profile)
{
    AVVulkanDeviceQueueFamily one_queue = *family;

    *queue = (AvdnQueue) { .vk = vk, .budget = BUDGET };
    if (profile && !(queue->profile = ff_avdn_profile_alloc(vk, AVDN_IN_FLIGHT)))
        return AVERROR(ENOMEM);

    one_queue.num = 1;
    return ff_vk_exec_pool_init(vk, &one_queue, &queue->pool, AVDN_IN_FLIGHT,
                                profile ? AVDN_PROFILE_MARKS : 0, VK_QUERY_TYPE_TIMESTAMP, 1, NULL);
}

void ff_avdn_queue_stop(AvdnQueue *queue)
{
    if (queue->exec)
        ff_vk_exec_discard_deps(queue->vk, queue->exec);
    queue->exec = NULL;

    for (; queue->completed < queue->submitted; queue->completed++) {
        FFVkExecContext *exec = queue->in_flight[queue->completed % AVDN_IN_FLIGHT];

        ff_vk_exec_wait(queue->vk, exec);
        ff_avdn_profile_collect(queue->profile, exec);
    }
}

void ff_avdn_queue_uninit(AvdnQueue *queue)
{
    /* A pool that failed to start has freed itself. */
    if (queue->pool.pool_size)
        ff_vk_exec_pool_free(queue->vk, &queue->pool);
    av_freep(&queue->profile);
}

int ff_avdn_queue_fail(AvdnQueue *queue, int err)
{
    if (err < 0 && !queue->error)
        queue->error = err;
    return queue->error;
}

/* Orders all commands so far before these stages, and shows them what was written. */
static void barrier(AvdnQueue *queue, VkPipelineStageFlags2 stages, VkAccessFlags2 access)
{
    const VkMemoryBarrier2 memory = {
        .sType         = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask  = STAGES,
        .srcAccessMask = WRITES,
        .dstStageMask  = stages,
        .dstAccessMask = access,
    };

    queue->vk->vkfn.CmdPipelineBarrier2(queue->exec->buf, &(VkDependencyInfo) {
        .sType              = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers    = &memory,
    });
}

int ff_avdn_queue_submit(AvdnQueue *queue)
{
    if (!queue->exec)
        return queue->error;

    if (!queue->error) {
        barrier(queue, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT);
        ff_avdn_queue_fail(queue, ff_vk_exec_submit(queue->vk, queue->exec));
    }
    if (queue->error)
        ff_vk_exec_discard_deps(queue->vk, queue->exec);
    else
        queue->in_flight[queue->submitted++ % AVDN_IN_FLIGHT] = queue->exec;
    queue->exec = NULL;
    return queue->error;
}

uint64_t ff_avdn_queue_ticket(const AvdnQueue *queue)
{
    return queue->submitted + !!queue->exec;
}

int ff_avdn_queue_wait(AvdnQueue *queue, uint64_t ticket)
{
    FFVulkanContext *vk = queue->vk;

    if (ticket > queue->submitted)
        ff_avdn_queue_submit(queue);

    while (!queue->error && queue->completed < ticket) {
        FFVkExecContext *exec = queue->in_flight[queue->completed % AVDN_IN_FLIGHT];

        /* ff_vk_exec_wait() would hide the loss of the device. */
        if (vk->vkfn.WaitForFences(vk->hwctx->act_dev, 1, &exec->fence,
                                   VK_TRUE, UINT64_MAX) != VK_SUCCESS)
            return ff_avdn_queue_fail(queue, AVERROR_EXTERNAL);

        /* The frames go back at once, since they may belong to a decoder's fixed pool. */
        ff_vk_exec_discard_deps(vk, exec);
        ff_avdn_profile_collect(queue->profile, exec);
        queue->completed++;
    }
    return queue->error;
}

static void start_submission(AvdnQueue *queue)
{
    if (queue->submitted >= AVDN_IN_FLIGHT)
        ff_avdn_queue_wait(queue, queue->submitted + 1 - AVDN_IN_FLIGHT);
    if (queue->error)
        return;

    queue->exec  = ff_vk_exec_get(queue->vk, &queue->pool);
    queue->spent = 0;
    if (!ff_avdn_queue_fail(queue, ff_vk_exec_start(queue->vk, queue->exec)))
        ff_avdn_profile_mark(queue->profile, queue->exec, NULL);
}

int ff_avdn_queue_start(AvdnQueue *queue, int64_t cost)
{
    const int hazard = ff_avdn_hazards_start(&queue->hazards);

    cost = FFMAX(cost, queue->budget / MAX_COMMANDS + 1);
    if (queue->spent + cost > queue->budget)
        ff_avdn_queue_submit(queue);
    if (!queue->exec)
        start_submission(queue);

    queue->spent += cost;
    if (hazard && !queue->error)
        barrier(queue, STAGES, WRITES | READS);
    return queue->error;
}

int ff_avdn_queue_use_frame(AvdnQueue *queue, AVFrame *frame, VkAccessFlags2 access)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    FFVkExecContext *exec           = queue->exec;
    VkImageMemoryBarrier2 barriers[AV_NUM_DATA_POINTERS];
    int nb_barriers = 0;
    int owned, err;

    /* A frame goes back to its frames context, so that is released after it. */
    RET(ff_vk_exec_add_dep_frame(queue->vk, exec, frame, all, all));
    RET(ff_vk_exec_add_dep_buf(queue->vk, exec, &frame->hw_frames_ctx, 1, 1));

    /* On a device with one family, naming any other would ask for a change of owner. */
    owned = ((const AVVkFrame *)frame->data[0])->queue_family[0] == exec->qf;
    ff_vk_frame_barrier(queue->vk, exec, frame, barriers, &nb_barriers, all,
                        VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, access, VK_IMAGE_LAYOUT_GENERAL,
                        owned ? exec->qf : VK_QUEUE_FAMILY_IGNORED);
    queue->vk->vkfn.CmdPipelineBarrier2(exec->buf, &(VkDependencyInfo) {
        .sType                   = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .imageMemoryBarrierCount = nb_barriers,
        .pImageMemoryBarriers    = barriers,
    });

fail:
    return ff_avdn_queue_fail(queue, err);
}

/* A byte costs as much as 40 operations on a GPU whose memory is slow. */
static int start_transfer(AvdnQueue *queue, const FFVkBuffer *buffer)
{
    ff_avdn_hazards_declare(&queue->hazards, buffer, 0, AVDN_WHOLE);
    return ff_avdn_queue_start(queue, buffer->size / 25);
}

void ff_avdn_queue_clear(AvdnQueue *queue, const AVBufferRef *buffer)
{
    const FFVkBuffer *to = (const FFVkBuffer *)buffer->data;

    if (start_transfer(queue, to))
        return;
    queue->vk->vkfn.CmdFillBuffer(queue->exec->buf, to->buf, 0, VK_WHOLE_SIZE, 0);
    ff_avdn_profile_mark(queue->profile, queue->exec, "clear");
}

void ff_avdn_queue_write(AvdnQueue *queue, const AVBufferRef *buffer,
                         const void *data, size_t size)
{
    const FFVkBuffer *to = (const FFVkBuffer *)buffer->data;

    for (size_t at = 0; at < size && !start_transfer(queue, to); at += MAX_UPDATE) {
        queue->vk->vkfn.CmdUpdateBuffer(queue->exec->buf, to->buf, at, FFMIN(size - at, MAX_UPDATE),
                                        (const uint8_t *)data + at);
        ff_avdn_profile_mark(queue->profile, queue->exec, "clear");
    }
}
