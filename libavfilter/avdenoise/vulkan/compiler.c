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

#include <stdio.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"

#include "compiler.h"

extern const unsigned char ff_avdenoise_shaders_data[];

#define MAX_SOURCES 64

/* Splits the embedded text. The list ends with an entry without a name: to shaderc, an error. */
static void list_sources(shaderc_include_result sources[MAX_SOURCES])
{
    const char *name = (const char *)ff_avdenoise_shaders_data;
    int count        = 0;

    while (*name) {
        const char *text = name + strlen(name) + 1;

        av_assert0(count < MAX_SOURCES - 1);
        sources[count++] = (shaderc_include_result) { name, strlen(name), text, strlen(text) };
        name             = text + strlen(text) + 1;
    }
    sources[count] = (shaderc_include_result) { "", 0, "not embedded", 12 };
}

static shaderc_include_result *find_source(void *sources, const char *path, int type,
                                           const char *includer, size_t depth)
{
    shaderc_include_result *source = sources;

    while (source->source_name_length && strcmp(source->source_name, av_basename(path)))
        source++;
    return source;
}

static void keep_source(void *sources, shaderc_include_result *source)
{
}

static void define_plan(shaderc_compile_options_t options, const AvdnPlan *plan)
{
    const AvdnFormat *format = &plan->format;
    const struct {
        const char *name;
        int         value;
    } macros[] = {
        { "WIDTH",          plan->width[0]          },
        { "HEIGHT",         plan->height[0]         },
        { "CHROMA_WIDTH",   plan->width[1]          },
        { "CHROMA_HEIGHT",  plan->height[1]         },
        { "CHROMA_SHIFT_X", format->chroma_shift[0] },
        { "CHROMA_SHIFT_Y", format->chroma_shift[1] },
        { "PLANES",         format->nb_planes       },
        { "STRIDE",         plan->stride            },
        { "OFFSET_U",       plan->offset[1]         },
        { "OFFSET_V",       plan->offset[2]         },
        { "SAMPLES",        plan->samples           },
        { "SAMPLE_BYTES",   plan->sample_bytes      },
        { "RADIUS",         plan->radius            },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(macros); i++) {
        char value[16];
        snprintf(value, sizeof(value), "%d", macros[i].value);
        shaderc_compile_options_add_macro_definition(options, macros[i].name, strlen(macros[i].name),
                                                     value, strlen(value));
    }
}

static void define_list(shaderc_compile_options_t options, const char *list)
{
    for (list += strspn(list, " "); *list; list += strspn(list, " ")) {
        const size_t name_length = strcspn(list, "=");
        const size_t length      = strcspn(list, " ");

        av_assert0(name_length < length);
        shaderc_compile_options_add_macro_definition(options, list, name_length, list + name_length + 1,
                                                     length - name_length - 1);
        list += length;
    }
}

int ff_avdn_compile(void *log, shaderc_compiler_t compiler, const AvdnPlan *plan,
                    const char *name, const char *macros,
                    shaderc_compilation_result_t *spirv)
{
    shaderc_include_result sources[MAX_SOURCES];
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    const shaderc_include_result *source;
    char file[64];

    if (!options)
        return AVERROR(ENOMEM);

    list_sources(sources);

    /* Drivers optimise again anyway, so doing it here only slows the start. */
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_zero);
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    shaderc_compile_options_set_forced_version_profile(options, 460, shaderc_profile_none);
    shaderc_compile_options_set_warnings_as_errors(options);
    shaderc_compile_options_set_include_callbacks(options, find_source, keep_source, sources);
    define_plan(options, plan);
    define_list(options, macros);

    snprintf(file, sizeof(file), "%s.comp.glsl", name);
    source = find_source(sources, file, 0, NULL, 0);
    *spirv = shaderc_compile_into_spv(compiler, source->content, source->content_length,
                                      shaderc_compute_shader, file, "main", options);
    shaderc_compile_options_release(options);
    if (!*spirv)
        return AVERROR(ENOMEM);

    if (shaderc_result_get_compilation_status(*spirv) != shaderc_compilation_status_success) {
        av_log(log, AV_LOG_ERROR, "Cannot compile %s with %s:\n%s", file, macros,
               shaderc_result_get_error_message(*spirv));
        shaderc_result_release(*spirv);
        *spirv = NULL;
        return AVERROR_BUG;
    }
    return 0;
}
