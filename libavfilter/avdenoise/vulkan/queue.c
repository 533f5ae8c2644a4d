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

#include <string.h>

#include "libavutil/mem.h"
#include "libavutil/qsort.h"
#include "libavutil/time.h"

#include "queue.h"

/* An operating system resets a GPU that spends about two seconds on one
 * submission. This is 5 ms at 15 TFLOP/s, so a GPU a hundred times slower is safe. */
#define BUDGET (75 * 1000 * 1000)

#define MAX_UPDATE 65536            ///< bytes that Vulkan lets one command carry
#define MAX_DATA   (4 * MAX_UPDATE) ///< bytes of all commands in a submission

int ff_avdn_queue_init(AvdnQueue *queue, FFVulkanContext *vk,
                       const AVVulkanDeviceQueueFamily *family, int profile)
{
    AVVulkanDeviceQueueFamily one_queue = *family;

    *queue = (AvdnQueue) { .vk = vk, .budget = BUDGET, .data = av_malloc(MAX_DATA) };
    if (!queue->data || (profile && !(queue->profile = ff_avdn_profile_alloc(vk, AVDN_IN_FLIGHT))))
        return AVERROR(ENOMEM);

    queue->family = family->idx;
    queue->stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
    queue->reads  = VK_ACCESS_2_TRANSFER_READ_BIT;
    queue->writes = VK_ACCESS_2_TRANSFER_WRITE_BIT;
    if (family->flags & VK_QUEUE_COMPUTE_BIT) {
        queue->stages |= VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
        queue->reads  |= VK_ACCESS_2_SHADER_READ_BIT;
        queue->writes |= VK_ACCESS_2_SHADER_WRITE_BIT;
    }

    one_queue.num = 1;
    return ff_vk_exec_pool_init(vk, &one_queue, &queue->pool, AVDN_IN_FLIGHT,
                                profile ? AVDN_PROFILE_MARKS : 0, VK_QUERY_TYPE_TIMESTAMP, 1, NULL);
}

void ff_avdn_queue_stop(AvdnQueue *queue)
{
    queue->nb_commands = 0;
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
    av_freep(&queue->data);
}

int ff_avdn_queue_fail(AvdnQueue *queue, int err)
{
    if (err < 0 && !queue->error)
        queue->error = err;
    return queue->error;
}

/* Orders all commands so far before these stages, and shows them what was written. */
static void barrier(const AvdnQueue *queue, FFVkExecContext *exec, VkPipelineStageFlags2 stages,
                    VkAccessFlags2 access)
{
    const VkMemoryBarrier2 memory = {
        .sType         = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask  = queue->stages,
        .srcAccessMask = queue->writes,
        .dstStageMask  = stages,
        .dstAccessMask = access,
    };

    queue->vk->vkfn.CmdPipelineBarrier2(exec->buf, &(VkDependencyInfo) {
        .sType              = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers    = &memory,
    });
}

/* Makes a frame ready for a copy, and keeps its images until that is done. */
static int use_frame(FFVulkanContext *vk, FFVkExecContext *exec, AVFrame *frame,
                     VkAccessFlags2 access)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier2 barriers[AV_NUM_DATA_POINTERS];
    int nb_barriers = 0;
    int owned, err;

    /* A frame goes back to its frames context, so that is released after it. */
    RET(ff_vk_exec_add_dep_frame(vk, exec, frame, all, all));
    RET(ff_vk_exec_add_dep_buf(vk, exec, &frame->hw_frames_ctx, 1, 1));
    if (!access)
        return 0;

    /* On a device with one family, naming any other would ask for a change of owner. */
    owned = ((const AVVkFrame *)frame->data[0])->queue_family[0] == exec->qf;
    ff_vk_frame_barrier(vk, exec, frame, barriers, &nb_barriers, all,
                        VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, access, AVDN_IMAGE_LAYOUT,
                        owned ? exec->qf : VK_QUEUE_FAMILY_IGNORED);
    vk->vkfn.CmdPipelineBarrier2(exec->buf, &(VkDependencyInfo) {
        .sType                   = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .imageMemoryBarrierCount = nb_barriers,
        .pImageMemoryBarriers    = barriers,
    });

fail:
    return err;
}

/*
 * Tiers are counted back from the end, so each command runs as late as it can. The small kernels
 * that end the analysis of a frame then run beside the sweep, and not alone after it.
 */
static void place_commands(AvdnQueue *queue)
{
    int tier = 0, nearest = 0, furthest = 0;

    ff_avdn_hazards_reset(&queue->hazards);
    for (int i = queue->nb_commands - 1; i >= 0; i--) {
        AvdnCommand *command = &queue->commands[i];

        if (ff_avdn_hazards_full(&queue->hazards, command->nb_uses)) {
            ff_avdn_hazards_reset(&queue->hazards);
            nearest = furthest + 1;
        }

        /* A profile keeps the order of the recording, or it could not tell the kernels apart. */
        command->tier = tier = ff_avdn_hazards_place(&queue->hazards, command->uses,
                                                     command->nb_uses,
                                                     FFMAX(nearest, queue->profile ? tier : 0));
        furthest = FFMAX(furthest, tier);
    }
}

/* In a tier the small commands go first, so that they wait on memory while the large ones run. */
static int in_order(const AvdnCommand *a, const AvdnCommand *b)
{
    return a->tier != b->tier ? b->tier - a->tier : FFDIFFSIGN(a->cost, b->cost);
}

static int emit_commands(AvdnQueue *queue, FFVkExecContext *exec)
{
    const AvdnCommand *end = queue->commands + queue->nb_commands;
    FFVulkanContext *vk    = queue->vk;
    int tier               = -1;
    int err                = 0;

    /* The barrier of an image waits for all work before it, so these come first. */
    for (const AvdnCommand *c = queue->commands; c < end; c++)
        if (c->frame)
            RET(use_frame(vk, exec, c->frame, c->access));

    ff_avdn_profile_mark(queue->profile, exec, NULL);
    for (const AvdnCommand *c = queue->commands; c < end; c++) {
        if (c->tier != tier)
            barrier(queue, exec, queue->stages, queue->reads | queue->writes);
        tier = c->tier;
        RET(c->emit(vk, exec, c));
        ff_avdn_profile_mark(queue->profile, exec, c->label);
    }
    barrier(queue, exec, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT);

fail:
    return err;
}

static int submit(AvdnQueue *queue)
{
    FFVkExecContext *exec;
    int64_t start;
    int err;

    if (queue->submitted >= AVDN_IN_FLIGHT &&
        ff_avdn_queue_wait(queue, queue->submitted + 1 - AVDN_IN_FLIGHT))
        return queue->error;

    start = av_gettime_relative();
    place_commands(queue);
    if (!queue->profile)
        AV_QSORT(queue->commands, queue->nb_commands, AvdnCommand, in_order);

    exec = ff_vk_exec_get(queue->vk, &queue->pool);
    RET(ff_vk_exec_start(queue->vk, exec));
    RET(emit_commands(queue, exec));
    RET(ff_vk_exec_submit(queue->vk, exec));
    queue->in_flight[queue->submitted++ % AVDN_IN_FLIGHT] = exec;
    ff_avdn_profile_host(queue->profile, AVDN_SUBMITTING, start);
    return 0;

fail:
    ff_vk_exec_discard_deps(queue->vk, exec);
    return err;
}

int ff_avdn_queue_submit(AvdnQueue *queue)
{
    if (queue->nb_commands && !queue->error)
        ff_avdn_queue_fail(queue, submit(queue));

    queue->nb_commands = 0;
    queue->data_used   = 0;
    queue->spent       = 0;
    return queue->error;
}

uint64_t ff_avdn_queue_ticket(const AvdnQueue *queue)
{
    return queue->submitted + !!queue->nb_commands;
}

/* Returns whether the oldest submission completed within so many nanoseconds. */
static int retire(AvdnQueue *queue, uint64_t timeout)
{
    FFVulkanContext *vk   = queue->vk;
    FFVkExecContext *exec = queue->in_flight[queue->completed % AVDN_IN_FLIGHT];
    const int64_t start   = av_gettime_relative();

    /* ff_vk_exec_wait() would hide the loss of the device. */
    const VkResult ret = vk->vkfn.WaitForFences(vk->hwctx->act_dev, 1, &exec->fence, VK_TRUE,
                                                timeout);

    if (ret != VK_SUCCESS) {
        ff_avdn_queue_fail(queue, ret == VK_TIMEOUT && !timeout ? 0 : AVERROR_EXTERNAL);
        return 0;
    }
    ff_avdn_profile_host(queue->profile, AVDN_WAITING, start);

    /* The frames go back at once, since they may belong to a decoder's fixed pool. */
    ff_vk_exec_discard_deps(vk, exec);
    ff_avdn_profile_collect(queue->profile, exec);
    queue->completed++;
    return 1;
}

int ff_avdn_queue_wait(AvdnQueue *queue, uint64_t ticket)
{
    if (ticket > queue->submitted)
        ff_avdn_queue_submit(queue);

    while (!queue->error && queue->completed < ticket)
        retire(queue, UINT64_MAX);
    return queue->error;
}

int ff_avdn_queue_poll(AvdnQueue *queue)
{
    while (!queue->error && queue->completed < queue->submitted && retire(queue, 0))
        continue;
    return queue->error;
}

void *ff_avdn_queue_add(AvdnQueue *queue, const AvdnCommand *command)
{
    const size_t size = FFALIGN(command->size, sizeof(uint64_t));
    const size_t uses = queue->hazards.nb_uses * sizeof(*command->uses);
    AvdnCommand added = *command;

    if (queue->spent + command->cost > queue->budget || queue->nb_commands == AVDN_MAX_COMMANDS ||
        queue->data_used + size + uses > MAX_DATA)
        ff_avdn_queue_submit(queue);

    added.data        = queue->data + queue->data_used;
    added.uses        = memcpy(queue->data + queue->data_used + size, queue->hazards.uses, uses);
    added.nb_uses     = queue->hazards.nb_uses;
    queue->data_used += size + uses;
    queue->spent     += command->cost;

    queue->commands[queue->nb_commands++] = added;
    ff_avdn_profile_charge(queue->profile, command->label);
    if (!command->continued)
        queue->hazards.nb_uses = 0;
    return queue->error ? NULL : added.data;
}

typedef struct Transfer {
    VkBuffer buffer;
    size_t   offset;
    uint8_t  bytes[]; ///< none to clear the buffer
} Transfer;

static int emit_transfer(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    const Transfer *transfer = command->data;
    const size_t size        = command->size - sizeof(*transfer);

    if (size)
        vk->vkfn.CmdUpdateBuffer(exec->buf, transfer->buffer, transfer->offset, size,
                                 transfer->bytes);
    else
        vk->vkfn.CmdFillBuffer(exec->buf, transfer->buffer, 0, VK_WHOLE_SIZE, 0);
    return 0;
}

static Transfer *add_transfer(AvdnQueue *queue, const AVBufferRef *buffer, size_t offset,
                              size_t size)
{
    const FFVkBuffer *to = (const FFVkBuffer *)buffer->data;
    const size_t bytes   = size ? size : to->size;
    Transfer *transfer;

    ff_avdn_hazards_declare(&queue->hazards, to, 0, AVDN_WHOLE);
    ff_avdn_profile_count(queue->profile, bytes);
    transfer = ff_avdn_queue_add(queue, &(AvdnCommand) {
        .emit  = emit_transfer,
        .label = "clear",
        .cost  = AVDN_COST_OF_BYTES(bytes),
        .size  = sizeof(*transfer) + size,
    });
    if (transfer)
        *transfer = (Transfer) { .buffer = to->buf, .offset = offset };
    return transfer;
}

void ff_avdn_queue_clear(AvdnQueue *queue, const AVBufferRef *buffer)
{
    add_transfer(queue, buffer, 0, 0);
}

void ff_avdn_queue_write(AvdnQueue *queue, const AVBufferRef *buffer,
                         const void *data, size_t size)
{
    for (size_t at = 0; at < size; at += MAX_UPDATE) {
        const size_t part  = FFMIN(size - at, MAX_UPDATE);
        Transfer *transfer = add_transfer(queue, buffer, at, part);

        if (transfer)
            memcpy(transfer->bytes, (const uint8_t *)data + at, part);
    }
}
