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
 * The embedded GLSL, compiled for a plan.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_COMPILER_H
#define AVFILTER_AVDENOISE_VULKAN_COMPILER_H

#include <shaderc/shaderc.h>

#include "../plan.h"

/**
 * Compiles shaders/<name>.comp.glsl. A warning is an error.
 *
 * @param macros to define besides those of the plan, as "A=1 B=2"
 * @param spirv  for the caller to free with shaderc_result_release()
 */
int ff_avdn_compile(void *log, shaderc_compiler_t compiler, const AvdnPlan *plan,
                    const char *name, const char *macros,
                    shaderc_compilation_result_t *spirv);

#endif /* AVFILTER_AVDENOISE_VULKAN_COMPILER_H */
