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
 * Commands take effect as if they ran in the order in which they are recorded.
 * So a buffer may go back to its pool as soon as its last use is recorded. But
 * each declares the buffers that it reads and writes, and is kept until the
 * submission, which runs it as late as those allow. Chains of small kernels
 * that have nothing to do with each other thus share their barriers.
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

#define AVDN_MAX_COMMANDS (AVDN_PROFILE_MARKS - 1) ///< in a submission

#define AVDN_IMAGE_LAYOUT VK_IMAGE_LAYOUT_GENERAL

/** A byte costs as much as 40 operations where memory is slow. */
#define AVDN_COST_OF_BYTES(bytes) ((bytes) / 25)

typedef struct AvdnQueue AvdnQueue;

typedef struct AvdnCommand {
    /** Writes the command into exec. Its frame is ready for a copy. */
    int (*emit)(FFVulkanContext *vk, FFVkExecContext *exec, const struct AvdnCommand *command);

    const char    *label;     ///< in the profile
    int64_t        cost;      ///< in thousands of operations
    size_t         size;      ///< of its data
    AVFrame       *frame;     ///< or NULL. It lives until the submission, and is used once in it
    VkAccessFlags2 access;    ///< to that frame; or 0, only to wait for its earlier users
    int            continued; ///< the next command does more of the same, with the same buffers

    /* Set by the queue. */
    void                 *data;
    const struct AvdnUse *uses;
    int                   nb_uses;
    int                   tier;
} AvdnCommand;

struct AvdnQueue {
    FFVulkanContext *vk;
    AvdnProfile     *profile;
    FFVkExecPool     pool;
    FFVkExecContext *in_flight[AVDN_IN_FLIGHT]; ///< by their number

    /* Its family, and all that its commands can do. */
    uint32_t              family;
    VkPipelineStageFlags2 stages;
    VkAccessFlags2        reads;
    VkAccessFlags2        writes;

    /* The submission that is being recorded. */
    AvdnHazards hazards;
    AvdnCommand commands[AVDN_MAX_COMMANDS]; ///< as recorded, until they are submitted
    int         nb_commands;
    uint8_t    *data;                        ///< that they carry
    size_t      data_used;

    /* Submissions are numbered from 1. Such a number is a ticket. */
    uint64_t submitted;
    uint64_t completed;

    /* In thousands of operations, as estimated by the commands. */
    int64_t budget; ///< of a submission
    int64_t spent;  ///< in the one being recorded

    int error;
};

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

/** Lets go of the frames of the submissions that have completed, without waiting. */
int ff_avdn_queue_poll(AvdnQueue *queue);

/**
 * Records a command, with the buffers that were declared since the last one.
 * Submits first if it would overrun the budget.
 *
 * @return its data, for the caller to fill; NULL after an error
 */
void *ff_avdn_queue_add(AvdnQueue *queue, const AvdnCommand *command);

void ff_avdn_queue_clear(AvdnQueue *queue, const AVBufferRef *buffer);

/** @param size a multiple of 4 */
void ff_avdn_queue_write(AvdnQueue *queue, const AVBufferRef *buffer,
                         const void *data, size_t size);

#endif /* AVFILTER_AVDENOISE_VULKAN_QUEUE_H */
