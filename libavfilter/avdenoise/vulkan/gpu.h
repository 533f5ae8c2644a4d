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
 * The Vulkan plumbing that all stages share: passes, buffers, submissions.
 *
 * Work runs on one queue, in the order in which it is recorded. So a buffer may
 * go back to its pool as soon as its last use is recorded. Recording cannot
 * fail on the spot: the first error is kept, later calls do nothing, and
 * ff_avdn_gpu_submit() returns it.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_GPU_H
#define AVFILTER_AVDENOISE_VULKAN_GPU_H

#include <shaderc/shaderc.h>

#include "libavutil/attributes.h"
#include "libavutil/buffer.h"
#include "libavutil/vulkan.h"

#include "../plan.h"
#include "profile.h"

typedef struct AvdnPassInfo {
    const char *shader;    ///< shaders/<shader>.comp.glsl
    const char *label;     ///< in the profile, if not the same
    const char *args;      ///< the struct of its push constants
    int         args_size;
    int         group[2];  ///< invocations of a workgroup
    int         area[2];   ///< items that a workgroup covers, if not one each
    int         cost;      ///< thousands of operations of an invocation, if over 4
    int         frames;    ///< bound: 0, 1 to write to, or also a second to read
} AvdnPassInfo;

#define AVDN_ARGS(type) .args = #type, .args_size = sizeof(type)

typedef struct AvdnPass AvdnPass;

typedef struct AvdnGpu {
    void              *log;
    FFVulkanContext   *vk;
    shaderc_compiler_t compiler;
    AvdnProfile       *profile;
    int                has_half;

    FFVkExecPool     pool;
    FFVkExecContext *exec;      ///< being recorded, or NULL
    uint64_t         submitted; ///< submissions are numbered from 1: their tickets
    uint64_t         completed;
    int              alongside;
    int              error;

    AvdnPass **passes;
    int        nb_passes;
    int        nb_linked;
    size_t     memory; ///< bytes in buffers
} AvdnGpu;

int ff_avdn_gpu_init(AvdnGpu *gpu, void *log, FFVulkanContext *vk, int profile);

/** Waits for the device. Only then may buffers and their pools be freed. */
void ff_avdn_gpu_stop(AvdnGpu *gpu);
void ff_avdn_gpu_uninit(AvdnGpu *gpu);

/** The ticket that covers all that has been recorded so far. */
uint64_t ff_avdn_gpu_ticket(const AvdnGpu *gpu);
int ff_avdn_gpu_submit(AvdnGpu *gpu);

/** Submits; or, given an error, drops what was recorded and keeps the error. */
int ff_avdn_gpu_end(AvdnGpu *gpu, int err);
int ff_avdn_gpu_wait(AvdnGpu *gpu, uint64_t ticket);

/**
 * Compiles a pass, which lives as long as the AvdnGpu.
 *
 * @param macros printf format of macros to define, as "A=1 B=2"
 */
int ff_avdn_pass_create(AvdnGpu *gpu, AvdnPass **created, const AvdnPlan *plan,
                        const AvdnPassInfo *info, const char *macros, ...) av_printf_format(5, 6);

/** Hands all new passes to the driver at once. Else their first use does. */
int ff_avdn_gpu_link(AvdnGpu *gpu);

/** Gives the next run of a pass its frames. They must live until the submission. */
void ff_avdn_pass_bind(AvdnGpu *gpu, AvdnPass *pass, AVFrame *destination, AVFrame *source);

/** Covers width x height items, depth times, after all that was recorded before. */
void ff_avdn_pass_run(AvdnGpu *gpu, AvdnPass *pass, const void *args, int width, int height, int depth);

/** Lets the next command overlap those since the last barrier. */
void ff_avdn_gpu_alongside(AvdnGpu *gpu);

void ff_avdn_gpu_clear(AvdnGpu *gpu, const AVBufferRef *buffer);

/** @param size a multiple of 4, up to 65536 */
void ff_avdn_gpu_write(AvdnGpu *gpu, const AVBufferRef *buffer, const void *data, size_t size);

#endif /* AVFILTER_AVDENOISE_VULKAN_GPU_H */
