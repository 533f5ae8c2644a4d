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
 * The calls of libshaderc that the engine makes, straight on glslang. A plugin
 * must carry its compiler, and the rest of libshaderc is an optimiser that the
 * engine never runs, and that takes ten times as long to build.
 *
 * FFmpeg for Windows is built on this too, so it cannot use libavutil.
 */

#define _GNU_SOURCE

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <shaderc/shaderc.h>

struct shaderc_compiler {
    char unused;
};

struct shaderc_compile_options {
    int   version;
    char *preamble; ///< NULL if memory ran out

    shaderc_include_resolve_fn        open;
    shaderc_include_result_release_fn close;
    void                             *opaque;
};

struct shaderc_compilation_result {
    glslang_shader_t  *shader;
    glslang_program_t *program;
    const char        *error; ///< in the log of one of those, or NULL
};

typedef struct Included {
    glsl_include_result_t   file; ///< first, since glslang hands it back
    shaderc_include_result *source;
} Included;

shaderc_compiler_t shaderc_compiler_initialize(void)
{
    /* glslang counts its users, and has no other state. */
    static struct shaderc_compiler compiler;

    return glslang_initialize_process() ? &compiler : NULL;
}

void shaderc_compiler_release(shaderc_compiler_t compiler)
{
    glslang_finalize_process();
}

shaderc_compile_options_t shaderc_compile_options_initialize(void)
{
    shaderc_compile_options_t options = calloc(1, sizeof(*options));

    if (options)
        options->preamble = strdup("#extension GL_GOOGLE_include_directive : enable\n");
    return options;
}

void shaderc_compile_options_release(shaderc_compile_options_t options)
{
    free(options->preamble);
    free(options);
}

void shaderc_compile_options_set_optimization_level(shaderc_compile_options_t options,
                                                    shaderc_optimization_level level)
{
    assert(level == shaderc_optimization_level_zero);
}

void shaderc_compile_options_set_target_env(shaderc_compile_options_t options,
                                            shaderc_target_env target, uint32_t version)
{
    assert(target == shaderc_target_env_vulkan && version == shaderc_env_version_vulkan_1_3);
}

void shaderc_compile_options_set_forced_version_profile(shaderc_compile_options_t options,
                                                        int version, shaderc_profile profile)
{
    assert(profile == shaderc_profile_none);
    options->version = version;
}

/* The filter has the same shaders, and its tests fail on a warning. */
void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options)
{
}

void shaderc_compile_options_set_include_callbacks(shaderc_compile_options_t options,
                                                   shaderc_include_resolve_fn resolver,
                                                   shaderc_include_result_release_fn releaser,
                                                   void *user_data)
{
    options->open   = resolver;
    options->close  = releaser;
    options->opaque = user_data;
}

void shaderc_compile_options_add_macro_definition(shaderc_compile_options_t options,
                                                  const char *name, size_t name_length,
                                                  const char *value, size_t value_length)
{
    char *before = options->preamble;

    if (before && asprintf(&options->preamble, "%s#define %.*s %.*s\n", before, (int)name_length,
                           name, (int)value_length, value) < 0)
        options->preamble = NULL;
    free(before);
}

static glsl_include_result_t *open_file(void *opaque, const char *path, const char *includer,
                                        size_t depth)
{
    shaderc_compile_options_t options = opaque;
    Included *included                = malloc(sizeof(*included));

    if (!included)
        return NULL;
    included->source = options->open(options->opaque, path, shaderc_include_type_relative,
                                     includer, depth);
    included->file   = (glsl_include_result_t) {
        included->source->source_name, included->source->content, included->source->content_length,
    };
    return &included->file;
}

static int close_file(void *opaque, glsl_include_result_t *file)
{
    shaderc_compile_options_t options = opaque;

    options->close(options->opaque, ((Included *)file)->source);
    free(file);
    return 0;
}

static void compile(shaderc_compilation_result_t result, const char *code,
                    shaderc_compile_options_t options)
{
    const glslang_input_t input = {
        .language                = GLSLANG_SOURCE_GLSL,
        .stage                   = GLSLANG_STAGE_COMPUTE,
        .client                  = GLSLANG_CLIENT_VULKAN,
        .client_version          = GLSLANG_TARGET_VULKAN_1_3,
        .target_language         = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_6,
        .code                    = code,
        .default_version         = options->version,
        .default_profile         = GLSLANG_NO_PROFILE,
        .messages                = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource                = glslang_default_resource(),
        .callbacks               = { open_file, open_file, close_file },
        .callbacks_ctx           = options,
    };

    result->shader  = glslang_shader_create(&input);
    result->program = glslang_program_create();
    glslang_shader_set_preamble(result->shader, options->preamble);
    glslang_program_add_shader(result->program, result->shader);

    if (!glslang_shader_preprocess(result->shader, &input) ||
        !glslang_shader_parse(result->shader, &input))
        result->error = glslang_shader_get_info_log(result->shader);
    else if (!glslang_program_link(result->program, input.messages))
        result->error = glslang_program_get_info_log(result->program);
    else
        glslang_program_SPIRV_generate(result->program, input.stage);
}

shaderc_compilation_result_t shaderc_compile_into_spv(shaderc_compiler_t compiler,
                                                      const char *source_text,
                                                      size_t source_text_size,
                                                      shaderc_shader_kind shader_kind,
                                                      const char *input_file_name,
                                                      const char *entry_point_name,
                                                      shaderc_compile_options_t additional_options)
{
    shaderc_compilation_result_t result = calloc(1, sizeof(*result));
    char *code                          = calloc(source_text_size + 1, 1);

    assert(shader_kind == shaderc_compute_shader);
    if (result && code && additional_options->preamble) {
        compile(result, memcpy(code, source_text, source_text_size), additional_options);
    } else {
        free(result);
        result = NULL;
    }
    free(code);
    return result;
}

shaderc_compilation_status
shaderc_result_get_compilation_status(shaderc_compilation_result_t result)
{
    return result->error ? shaderc_compilation_status_compilation_error :
                           shaderc_compilation_status_success;
}

const char *shaderc_result_get_error_message(shaderc_compilation_result_t result)
{
    return result->error ? result->error : "";
}

const char *shaderc_result_get_bytes(shaderc_compilation_result_t result)
{
    return (const char *)glslang_program_SPIRV_get_ptr(result->program);
}

size_t shaderc_result_get_length(shaderc_compilation_result_t result)
{
    return glslang_program_SPIRV_get_size(result->program) * sizeof(uint32_t);
}

void shaderc_result_release(shaderc_compilation_result_t result)
{
    glslang_program_delete(result->program);
    glslang_shader_delete(result->shader);
    free(result);
}
