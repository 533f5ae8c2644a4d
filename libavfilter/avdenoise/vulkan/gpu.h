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
 * The device: what it must offer, and what lives as long as it is in use.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_GPU_H
#define AVFILTER_AVDENOISE_VULKAN_GPU_H

#include <shaderc/shaderc.h>

#include "queue.h"

typedef struct AvdnKernel AvdnKernel;

typedef struct AvdnGpu {
    void            *log;
    FFVulkanContext *vk;
    AvdnQueue        queue;

    const AVVulkanDeviceQueueFamily *copy_family; ///< of an engine that only copies, or NULL

    int      has_half;   ///< arithmetic in 16-bit floats, and it pays
    int      has_dot;    ///< dot products of packed bytes
    int      matrix;     ///< the side of its cooperative matrices of halves, or 0
    int      narrow;     ///< the size of subgroup to ask for in a narrow kernel, or 0
    uint64_t max_buffer; ///< bytes
    size_t   memory;     ///< bytes in all buffers
    float    luma_share; ///< of the bytes of a picture, for the profile

    shaderc_compiler_t compiler;
    int                threads; ///< that it runs on; 0 for one on each core
    AvdnKernel       **kernels;
    int                nb_kernels;
    int                nb_linked;
} AvdnGpu;

/** Refuses a device that lacks something, and says what. */
int ff_avdn_gpu_init(AvdnGpu *gpu, void *log, FFVulkanContext *vk, int threads, int profile);

/** Its queue must have been stopped, and all buffers freed. */
void ff_avdn_gpu_uninit(AvdnGpu *gpu);

#endif /* AVFILTER_AVDENOISE_VULKAN_GPU_H */
