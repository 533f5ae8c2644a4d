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

#include <shaderc/shaderc.h>

#include "libavutil/avassert.h"
#include "libavutil/thread.h"

#include "inject.h"
#include "spirv_cache.h"

#define CAPACITY 16384

static struct {
    uint64_t                     key;
    shaderc_compilation_result_t result;
} entries[CAPACITY];

static int nb_entries, started;
static AVMutex entries_lock = AV_MUTEX_INITIALIZER;

/* Hash of those that are defined for the next compilation. */
static _Thread_local uint64_t macros;

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash + ((const uint8_t *)data)[i] + 1) * 0x9E3779B97F4A7C15u ^ hash >> 29;
    return hash;
}

WRAP(shaderc_compile_options_t, shaderc_compile_options_initialize, void)
{
    macros = 0;
    if (inject("shaderc_compile_options_initialize"))
        return NULL;
    return shaderc_compile_options_initialize();
}

WRAP(void, shaderc_compile_options_add_macro_definition, shaderc_compile_options_t options,
     const char *name, size_t name_length, const char *value, size_t value_length)
{
    macros = hash_bytes(hash_bytes(macros, name, name_length), value, value_length);
    shaderc_compile_options_add_macro_definition(options, name, name_length, value, value_length);
}

WRAP(void, shaderc_result_release, shaderc_compilation_result_t result)
{
    if (!started)
        shaderc_result_release(result);
}

static shaderc_compilation_result_t look_up(uint64_t key)
{
    shaderc_compilation_result_t result = NULL;

    ff_mutex_lock(&entries_lock);
    for (int i = 0; i < nb_entries && !result; i++)
        if (entries[i].key == key)
            result = entries[i].result;
    ff_mutex_unlock(&entries_lock);
    return result;
}

WRAP(shaderc_compilation_result_t, shaderc_compile_into_spv, shaderc_compiler_t compiler,
     const char *text, size_t size, shaderc_shader_kind kind, const char *file, const char *entry,
     shaderc_compile_options_t options)
{
    const uint64_t key = hash_bytes(macros, file, strlen(file));
    shaderc_compilation_result_t result;

    if (inject("shaderc_compile_into_spv"))
        return NULL;

    result = look_up(key);
    if (result) {
        /* The caller checks its parameters against the files that were included. */
        shaderc_result_release(shaderc_compile_into_preprocessed_text(
            compiler, text, size, kind, file, entry, options));
        return result;
    }

    result = shaderc_compile_into_spv(compiler, text, size, kind, file, entry, options);
    if (started && result) {
        ff_mutex_lock(&entries_lock);
        av_assert0(nb_entries < CAPACITY);
        entries[nb_entries].key      = key;
        entries[nb_entries++].result = result;
        ff_mutex_unlock(&entries_lock);
    }
    return result;
}

void spirv_cache_start(void)
{
    started = 1;
}

void spirv_cache_stop(void)
{
    started = 0;
    while (nb_entries)
        shaderc_result_release(entries[--nb_entries].result);
}
