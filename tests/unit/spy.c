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

#include <check.h>

#include "libavfilter/avdenoise/vulkan/compiler.h"
#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/dict.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"

#include "tests/filter/spirv_cache.h"

#include "spy.h"
#include "uniformity.h"

#define MAX_WATCHES 4

__typeof__(ff_avdn_compile) __real_ff_avdn_compile, __wrap_ff_avdn_compile;
__typeof__(ff_avdn_dispatch) __real_ff_avdn_dispatch, __wrap_ff_avdn_dispatch;

typedef struct Watch {
    const AvdnKernel *kernel;
    void           *args;
    size_t          size;
} Watch;

static struct Spy {
    const char   *kept;
    int           compile_variants;
    AVDictionary *variants; ///< the name of the shader of each
    Watch         watches[MAX_WATCHES];
    int           nb_watches;
    char         *files;
    void (*on_dispatch)(const AvdnHazards *hazards);
} spy;

void spy_keep_shaders(const char *shaders)
{
    spy.kept = shaders;
}

void spy_compile_variants(void)
{
    spy.compile_variants = 1;
}

int spy_count_variants(const char *shader)
{
    const AVDictionaryEntry *variant = NULL;
    int count                        = 0;

    while ((variant = av_dict_iterate(spy.variants, variant)))
        count += !strcmp(variant->value, shader);
    return count;
}

void spy_on_args(const AvdnKernel *kernel, void *args, size_t size)
{
    ck_assert_int_lt(spy.nb_watches, MAX_WATCHES);
    spy.watches[spy.nb_watches++] = (Watch){ kernel, args, size };
}

void spy_on_dispatch(void (*callback)(const AvdnHazards *hazards))
{
    spy.on_dispatch = callback;
}

void spy_add_shader(const char *file, const char *text)
{
    const char *ours = (const char *)ff_avdenoise_shaders_data, *end = ours;
    AVBPrint files;

    while (*end)
        end += strlen(end) + 1;
    av_bprint_init(&files, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_append_data(&files, file, strlen(file) + 1);
    av_bprint_append_data(&files, text, strlen(text) + 1);
    av_bprint_append_data(&files, ours, end - ours);
    ck_assert_int_eq(av_bprint_finalize(&files, &spy.files), 0);
}

void spy_reset(void)
{
    av_free(spy.files);
    av_dict_free(&spy.variants);
    spy = (struct Spy){ 0 };
}

static int is_listed(const char *name, const char *list)
{
    while (*list) {
        const size_t length = strcspn(list, " ");

        if (length == strlen(name) && !strncmp(list, name, length))
            return 1;
        list += length + !!list[length];
    }
    return 0;
}

static int is_new_variant(const char *name, const AvdnParameters *parameters)
{
    static AVMutex lock = AV_MUTEX_INITIALIZER; /* shaders are compiled on several threads */
    char key[1024];

    av_strlcpy(key, name, sizeof(key));
    for (const AvdnParameter *p = parameters->list; p->name; p++)
        av_strlcatf(key, sizeof(key), " %d", p->value);

    ff_mutex_lock(&lock);
    const int is_new = !av_dict_get(spy.variants, key, NULL, AV_DICT_MATCH_CASE);
    av_assert0(av_dict_set(&spy.variants, key, name, AV_DICT_MATCH_CASE) >= 0);
    ff_mutex_unlock(&lock);
    return is_new;
}

int __wrap_ff_avdn_compile(void *log, shaderc_compiler_t compiler, const char *files,
                           const char *name, const AvdnParameters *parameters,
                           shaderc_compilation_result_t *spirv)
{
    static const char empty[] = "#version 460\nvoid main() {}\n";

    if (spy.files)
        files = spy.files;
    if (!spy.kept || is_listed(name, spy.kept))
        return __real_ff_avdn_compile(log, compiler, files, name, parameters, spirv);

    if (spy.compile_variants && is_new_variant(name, parameters)) {
        const int err = __real_ff_avdn_compile(log, compiler, files, name, parameters, spirv);
        if (err < 0)
            return err;

        const int by_lane = indexes_push_constants_by_lane(*spirv);

        __wrap_shaderc_result_release(*spirv);
        if (by_lane) {
            fprintf(stderr, "%s indexes its push constants by what differs between lanes\n", name);
            return AVERROR_BUG;
        }
    }

    *spirv = __wrap_shaderc_compile_into_spv(compiler, empty, sizeof(empty) - 1,
                                             shaderc_compute_shader, name, "main", NULL);
    return *spirv ? 0 : AVERROR(ENOMEM);
}

void __wrap_ff_avdn_dispatch(AvdnGpu *gpu, AvdnKernel *kernel, const void *args,
                             int width, int height, int depth)
{
    for (int i = 0; i < spy.nb_watches; i++)
        if (spy.watches[i].kernel == kernel)
            memcpy(spy.watches[i].args, args, spy.watches[i].size);
    if (spy.on_dispatch)
        spy.on_dispatch(&gpu->queue.hazards);
    __real_ff_avdn_dispatch(gpu, kernel, args, width, height, depth);
}
