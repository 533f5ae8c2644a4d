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
 * What differs between the versions of FFmpeg that the filter builds in.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_COMPAT_H
#define AVFILTER_AVDENOISE_VULKAN_COMPAT_H

#include "libavutil/internal.h"
#include "libavutil/version.h"
#include "libavutil/vulkan.h"

static inline int ff_avdn_add_descriptor_set(FFVulkanContext *vk, FFVulkanShader *shader,
                                             const FFVulkanDescriptorSetBinding *bindings,
                                             int count)
{
#if LIBAVUTIL_VERSION_MAJOR < 61
    return ff_vk_shader_add_descriptor_set(vk, shader, bindings, count, 0, 0);
#else
    ff_vk_shader_add_descriptor_set(vk, shader, bindings, count, 0);
    return 0;
#endif
}

static inline void ff_avdn_lock_queue(FFVulkanContext *vk, int family, int index, int lock)
{
#if FF_API_VULKAN_SYNC_QUEUES
    FF_DISABLE_DEPRECATION_WARNINGS
    (lock ? vk->hwctx->lock_queue : vk->hwctx->unlock_queue)(vk->device, family, index);
    FF_ENABLE_DEPRECATION_WARNINGS
#endif
}

#endif /* AVFILTER_AVDENOISE_VULKAN_COMPAT_H */
