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

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/bprint.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"

#include "tests/store.h"

#include "inject.h"
#include "spirv_cache.h"

/* The name and the text of each file in turn, and then an empty name. */
extern const char ff_avdenoise_shaders_data[];

/* It stands in for libshaderc's own, and has one member or the other. */
struct shaderc_compilation_result {
    AVBufferRef                 *stored;
    shaderc_compilation_result_t compiled;
};

/* What the filter has set for this thread's next compilation. */
static _Thread_local struct Options {
    Key                        macros;
    shaderc_include_resolve_fn open;
    void                      *opaque;
    AVBPrint                  *included; ///< the paths so far, each with its null
} next;

static Key sources;

static void hash_sources(void)
{
    for (const char *at = ff_avdenoise_shaders_data; *at; at += strlen(at) + 1)
        sources = key_add(sources, at, strlen(at));
}

WRAP(shaderc_compile_options_t, shaderc_compile_options_initialize, void)
{
    next = (struct Options){ 0 };
    if (inject("shaderc_compile_options_initialize"))
        return NULL;
    return shaderc_compile_options_initialize();
}

WRAP(void, shaderc_compile_options_add_macro_definition, shaderc_compile_options_t options,
     const char *name, size_t name_length, const char *value, size_t value_length)
{
    next.macros = key_add(key_add(next.macros, name, name_length), value, value_length);
    shaderc_compile_options_add_macro_definition(options, name, name_length, value, value_length);
}

static shaderc_include_result *note_include(void *opaque, const char *path, int type,
                                            const char *includer, size_t depth)
{
    av_bprint_append_data(next.included, path, strlen(path) + 1);
    return next.open(opaque, path, type, includer, depth);
}

WRAP(void, shaderc_compile_options_set_include_callbacks, shaderc_compile_options_t options,
     shaderc_include_resolve_fn open, shaderc_include_result_release_fn close, void *opaque)
{
    next.open   = open;
    next.opaque = opaque;
    shaderc_compile_options_set_include_callbacks(options, note_include, close, opaque);
}

static Key key_of_includes(Key key)
{
    return key_add(key, "includes", strlen("includes"));
}

/* The filter checks its parameters against the files that were included, so it is told them. */
static AVBufferRef *load(Key key, const char *file)
{
    AVBufferRef *paths = store_get(key_of_includes(key));
    AVBufferRef *spirv = paths ? store_get(key) : NULL;

    for (size_t at = 0; spirv && at < paths->size; at += strlen((char *)paths->data + at) + 1)
        next.open(next.opaque, (char *)paths->data + at, shaderc_include_type_relative, file, 1);
    av_buffer_unref(&paths);
    return spirv;
}

static void save(Key key, shaderc_compilation_result_t result, const AVBPrint *included)
{
    av_assert0(result && av_bprint_is_complete(included));
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
        return;
    store_put(key, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    store_put(key_of_includes(key), included->str, included->len);
}

shaderc_compilation_result_t __wrap_shaderc_compile_into_spv(
    shaderc_compiler_t compiler, const char *text, size_t size, shaderc_shader_kind kind,
    const char *file, const char *entry, shaderc_compile_options_t options)
{
    static AVOnce once = AV_ONCE_INIT;
    Key key            = key_add((Key){ 0 }, text, size);

    if (inject("shaderc_compile_into_spv"))
        return NULL;

    ff_thread_once(&once, hash_sources);
    if (options)
        key = key_add(key_add(key, &next.macros, sizeof(Key)), &sources, sizeof(Key));

    shaderc_compilation_result_t result = av_mallocz(sizeof(*result));
    av_assert0(result);
    result->stored = load(key, file);
    if (!result->stored) {
        AVBPrint included;

        av_bprint_init(&included, 0, AV_BPRINT_SIZE_UNLIMITED);
        next.included    = &included;
        result->compiled = shaderc_compile_into_spv(compiler, text, size, kind, file, entry,
                                                    options);
        next.included    = NULL;
        save(key, result->compiled, &included);
        av_bprint_finalize(&included, NULL);
    }
    return result;
}

WRAP(shaderc_compilation_status, shaderc_result_get_compilation_status,
     shaderc_compilation_result_t result)
{
    return result->stored ? shaderc_compilation_status_success :
                            shaderc_result_get_compilation_status(result->compiled);
}

WRAP(const char *, shaderc_result_get_error_message, shaderc_compilation_result_t result)
{
    return result->stored ? "" : shaderc_result_get_error_message(result->compiled);
}

const char *__wrap_shaderc_result_get_bytes(shaderc_compilation_result_t result)
{
    return result->stored ? (char *)result->stored->data :
                            shaderc_result_get_bytes(result->compiled);
}

size_t __wrap_shaderc_result_get_length(shaderc_compilation_result_t result)
{
    return result->stored ? result->stored->size : shaderc_result_get_length(result->compiled);
}

void __wrap_shaderc_result_release(shaderc_compilation_result_t result)
{
    av_buffer_unref(&result->stored);
    if (result->compiled)
        shaderc_result_release(result->compiled);
    av_free(result);
}
