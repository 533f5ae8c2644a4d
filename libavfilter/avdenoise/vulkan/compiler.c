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

#include "compiler.h"

#define MAX_SOURCES 128
#define DECLARATION "\n#pragma parameter "

/** The files that a shader may include. Their user_data is set once it has. */
typedef struct Sources {
    shaderc_include_result list[MAX_SOURCES];
} Sources;

static int count_parameters(const AvdnParameters *parameters)
{
    int count = 0;

    while (parameters && parameters->list[count].name)
        count++;
    return count;
}

void ff_avdn_parameters_add(AvdnParameters *parameters, const AvdnParameters *more)
{
    const int first = count_parameters(parameters);
    const int count = count_parameters(more);

    av_assert0(first + count <= AVDN_MAX_PARAMETERS);
    for (int i = 0; i < count; i++)
        parameters->list[first + i] = more->list[i];
}

/* The list ends with an entry without a name, which shaderc takes for an error. */
static void list_sources(Sources *sources, const char *files)
{
    const char *name = files;

    for (int i = 0; i < MAX_SOURCES; i++) {
        const char *text = *name ? name + strlen(name) + 1 : "no such file";

        sources->list[i] = (shaderc_include_result) {
            .source_name        = name,
            .source_name_length = strlen(name),
            .content            = text,
            .content_length     = strlen(text),
        };
        if (!*name)
            return;
        name = text + sources->list[i].content_length + 1;
    }
    av_assert0(!"too many shader files");
}

/* No two files have the same name, so the folders of a path are only for the reader. */
static shaderc_include_result *open_source(void *sources, const char *path, int type,
                                           const char *includer, size_t depth)
{
    shaderc_include_result *source = ((Sources *)sources)->list;

    while (source->source_name_length && strcmp(source->source_name, av_basename(path)))
        source++;
    source->user_data = source;
    return source;
}

static void close_source(void *sources, shaderc_include_result *source)
{
}

static int is_given(const AvdnParameters *parameters, const char *declaration)
{
    const char *rest;

    for (const AvdnParameter *p = parameters->list; p->name; p++)
        if (av_strstart(declaration, p->name, &rest) && av_isspace(*rest))
            return 1;
    return 0;
}

/* Without this check, a missing parameter could pass for 0 in an #if. */
static int parameters_match(const Sources *sources, const AvdnParameters *parameters)
{
    int count = 0;

    for (const shaderc_include_result *s = sources->list; s->source_name_length; s++) {
        for (const char *at = s->content; s->user_data && (at = strstr(at, DECLARATION)); count++) {
            at += strlen(DECLARATION);
            if (!is_given(parameters, at))
                return 0;
        }
    }
    return count == count_parameters(parameters);
}

static shaderc_compile_options_t make_options(Sources *sources, const AvdnParameters *parameters)
{
    shaderc_compile_options_t options = shaderc_compile_options_initialize();

    if (!options)
        return NULL;

    /* Drivers optimise again anyway, so doing it here only slows the start. */
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_zero);
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_3);
    shaderc_compile_options_set_forced_version_profile(options, 460, shaderc_profile_none);
    shaderc_compile_options_set_warnings_as_errors(options);
    shaderc_compile_options_set_include_callbacks(options, open_source, close_source, sources);

    for (const AvdnParameter *p = parameters->list; p->name; p++) {
        char value[16];

        snprintf(value, sizeof(value), "%d", p->value);
        shaderc_compile_options_add_macro_definition(options, p->name, strlen(p->name),
                                                     value, strlen(value));
    }
    return options;
}

int ff_avdn_compile(void *log, shaderc_compiler_t compiler, const char *files, const char *name,
                    const AvdnParameters *parameters, shaderc_compilation_result_t *spirv)
{
    Sources sources;
    shaderc_compile_options_t options = make_options(&sources, parameters);
    const shaderc_include_result *source;
    const char *fault;
    char file[64];

    if (!options)
        return AVERROR(ENOMEM);

    snprintf(file, sizeof(file), "%s.comp.glsl", name);
    list_sources(&sources, files);
    source = open_source(&sources, file, 0, NULL, 0);
    *spirv = shaderc_compile_into_spv(compiler, source->content, source->content_length,
                                      shaderc_compute_shader, file, "main", options);
    shaderc_compile_options_release(options);
    if (!*spirv)
        return AVERROR(ENOMEM);

    if (shaderc_result_get_compilation_status(*spirv) != shaderc_compilation_status_success)
        fault = shaderc_result_get_error_message(*spirv);
    else if (!parameters_match(&sources, parameters))
        fault = "It asks for other parameters.\n";
    else
        return 0;

    av_log(log, AV_LOG_ERROR, "Cannot compile %s:\n%s", file, fault);
    for (const AvdnParameter *p = parameters->list; p->name; p++)
        av_log(log, AV_LOG_VERBOSE, "%s=%d\n", p->name, p->value);
    shaderc_result_release(*spirv);
    *spirv = NULL;
    return AVERROR_BUG;
}
