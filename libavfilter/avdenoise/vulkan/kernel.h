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
 * Kernels, which are compiled compute shaders, and their dispatches.
 *
 * A shader begins with its interface: the struct of its push constants, and the
 * shape of its workgroups. The rest is under "#ifdef VULKAN", so the C that
 * runs the shader includes it to get those. kernel.glsl is the other side.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_KERNEL_H
#define AVFILTER_AVDENOISE_VULKAN_KERNEL_H

#include <assert.h>

#include "buffer.h"
#include "compiler.h"

#define AVDN_PUSH_SIZE 128 ///< bytes that every device offers

typedef struct AvdnKernelInfo {
    const char *shader;       ///< the file NAME.comp.glsl
    const char *label;        ///< in the profile, if not the same
    int         args_size;    ///< set by AVDN_ARGS()
    int         workgroup[2]; ///< invocations
    int         area[2];      ///< items that a workgroup covers, if not one for each invocation
    int         cost;         ///< thousands of operations of an invocation, if over 4
    int         any_size;     ///< it takes the size of pictures at run time: see stage.h
    int         narrow;       ///< it takes so many registers that Intel runs it on the fewest lanes

    /** Pushed too, unless it is NULL. It must outlive the kernel's dispatches. */
    const AvdnGeometry *geometry;
} AvdnKernelInfo;

/** Names the push constants of a kernel. Does not compile unless they fit. */
#define AVDN_ARGS(type)                                                                    \
    .args_size = sizeof(type) + 0 * sizeof(struct {                                        \
        static_assert(AVDN_PUSH_HEADER + sizeof(type) <= AVDN_PUSH_SIZE, "too many bytes"); \
        int unused;                                                                        \
    })

/**
 * Makes a kernel, which lives as long as the AvdnGpu. The same shader with
 * the same parameters is compiled only once.
 */
int ff_avdn_kernel_create(AvdnGpu *gpu, AvdnKernel **created, const AvdnKernelInfo *info,
                          const AvdnParameters *parameters);

/** Compiles and links all new kernels, side by side. Else their first use does. */
int ff_avdn_kernels_link(AvdnGpu *gpu);
void ff_avdn_kernels_free(AvdnGpu *gpu);

/** Renames the next dispatches of a kernel in the profile, for one that stages share. */
void ff_avdn_kernel_label(AvdnKernel *kernel, const char *label);

/**
 * Runs a kernel over width x height items, depth times, with the buffers that
 * were declared since the last command. Long work is split over submissions.
 */
void ff_avdn_dispatch(AvdnGpu *gpu, AvdnKernel *kernel, const void *args,
                      int width, int height, int depth);

#endif /* AVFILTER_AVDENOISE_VULKAN_KERNEL_H */
