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
 * Shaders reach buffers by address, with no check of their bounds. On lavapipe an address is a
 * pointer, so the filter's buffers can be put against pages that fault.
 */

#ifndef TESTS_GUARD_H
#define TESTS_GUARD_H

#include "libavutil/vulkan.h"

/**
 * Guards the buffers that vk makes from now on, if it is lavapipe and $AVDENOISE_GUARD is
 * "start" or "end". That side of each touches its guard, and the other lies within a page of one.
 *
 * @return whether they are guarded
 */
int guard_buffers(FFVulkanContext *vk);

#endif /* TESTS_GUARD_H */
