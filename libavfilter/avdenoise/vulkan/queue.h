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
 * Recording and submitting commands, on one queue.
 *
 * Commands take effect in the order in which they are recorded: each declares
 * the buffers that it reads and writes, and the barriers follow from that. So a
 * buffer may go back to its pool as soon as its last use is recorded.
 *
 * Recording cannot fail on the spot. The first error is kept, later calls do
 * nothing, and ff_avdn_queue_submit() returns it.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_QUEUE_H
#define AVFILTER_AVDENOISE_VULKAN_QUEUE_H

#include "libavutil/vulkan.h"

#include "hazards.h"
#include "profile.h"

#define AVDN_IN_FLIGHT 6 ///< submissions at most

typedef struct AvdnQueue {
    FFVulkanContext *vk;
    AvdnProfile     *profile;
    FFVkExecPool     pool;
    FFVkExecContext *exec;                      ///< being recorded, or NULL
    FFVkExecContext *in_flight[AVDN_IN_FLIGHT]; ///< by their number
    AvdnHazards      hazards;

    /* Submissions are numbered from 1. Such a number is a ticket. */
    uint64_t submitted;
    uint64_t completed;

    /* In thousands of operations, as estimated by the commands. */
    int64_t budget; ///< of a submission
    int64_t spent;  ///< in the one being recorded

    int error;
} AvdnQueue;

/** @param profile whether to time the commands */
int ff_avdn_queue_init(AvdnQueue *queue, FFVulkanContext *vk,
                       const AVVulkanDeviceQueueFamily *family, int profile);

/** Waits for the device. Only then may buffers and their pools be freed. */
void ff_avdn_queue_stop(AvdnQueue *queue);
void ff_avdn_queue_uninit(AvdnQueue *queue);

/** Keeps err if it is the first error. Returns the error that is kept, or 0. */
int ff_avdn_queue_fail(AvdnQueue *queue, int err);

/** Submits what was recorded; or, after an error, drops it. */
int ff_avdn_queue_submit(AvdnQueue *queue);

/** The ticket that covers all that has been recorded so far. */
uint64_t ff_avdn_queue_ticket(const AvdnQueue *queue);
int ff_avdn_queue_wait(AvdnQueue *queue, uint64_t ticket);

/**
 * Makes queue->exec ready for a command, after the barrier that its declared
 * uses call for. Submits first if the command would overrun the budget.
 */
int ff_avdn_queue_start(AvdnQueue *queue, int64_t cost);

/** Makes a frame ready for compute shaders, and keeps its images until they are done. */
int ff_avdn_queue_use_frame(AvdnQueue *queue, AVFrame *frame, VkAccessFlags2 access);

void ff_avdn_queue_clear(AvdnQueue *queue, const AVBufferRef *buffer);

/** @param size a multiple of 4 */
void ff_avdn_queue_write(AvdnQueue *queue, const AVBufferRef *buffer,
                         const void *data, size_t size);

#endif /* AVFILTER_AVDENOISE_VULKAN_QUEUE_H */
