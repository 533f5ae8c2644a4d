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
 * Compiles the embedded GLSL.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_COMPILER_H
#define AVFILTER_AVDENOISE_VULKAN_COMPILER_H

#include <shaderc/shaderc.h>

#define AVDN_MAX_PARAMETERS 40

/** A macro that a shader asks for with "#pragma parameter NAME". */
typedef struct AvdnParameter {
    const char *name;
    int         value;
} AvdnParameter;

/** They end at the first without a name. */
typedef struct AvdnParameters {
    AvdnParameter list[AVDN_MAX_PARAMETERS + 1];
} AvdnParameters;

/** Makes a pointer to AvdnParameters of { "NAME", value }, ... */
#define AVDN_PARAMETERS(...) (&(const AvdnParameters) { .list = { __VA_ARGS__ } })

/** @param more may be NULL */
void ff_avdn_parameters_add(AvdnParameters *parameters, const AvdnParameters *more);

/** Our shaders: the name and the text of each file in turn, and then an empty name. */
extern const unsigned char ff_avdenoise_shaders_data[];

/**
 * Compiles NAME.comp.glsl. A warning is an error, and so is any difference
 * between the parameters and those that it and its includes ask for.
 *
 * @param files laid out as ff_avdenoise_shaders_data is
 * @param spirv for the caller to free with shaderc_result_release()
 */
int ff_avdn_compile(void *log, shaderc_compiler_t compiler, const char *files, const char *name,
                    const AvdnParameters *parameters, shaderc_compilation_result_t *spirv);

#endif /* AVFILTER_AVDENOISE_VULKAN_COMPILER_H */
