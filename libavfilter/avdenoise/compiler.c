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
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"

#include "compiler.h"

#define SOURCES(X)                                        \
    X(layout_h,                "layout.h")                \
    X(block_glsl,              "block.glsl")              \
    X(column_glsl,             "column.glsl")             \
    X(common_glsl,             "common.glsl")             \
    X(format_glsl,             "format.glsl")             \
    X(match_glsl,              "match.glsl")              \
    X(member_glsl,             "member.glsl")             \
    X(noise_glsl,              "noise.glsl")              \
    X(shrink_fitted_glsl,      "shrink_fitted.glsl")      \
    X(shrink_threshold_glsl,   "shrink_threshold.glsl")   \
    X(shrink_weights_glsl,     "shrink_weights.glsl")     \
    X(vectors_glsl,            "vectors.glsl")            \
    X(bilateral_comp_glsl,     "bilateral.comp.glsl")     \
    X(collab_comp_glsl,        "collab.comp.glsl")        \
    X(group_comp_glsl,         "group.comp.glsl")         \
    X(group_track_comp_glsl,   "group_track.comp.glsl")   \
    X(guide_comp_glsl,         "guide.comp.glsl")         \
    X(ingest_comp_glsl,        "ingest.comp.glsl")        \
    X(nlm_comp_glsl,           "nlm.comp.glsl")           \
    X(noise_fit_comp_glsl,     "noise_fit.comp.glsl")     \
    X(noise_model_comp_glsl,   "noise_model.comp.glsl")   \
    X(noise_sample_comp_glsl,  "noise_sample.comp.glsl")  \
    X(output_comp_glsl,        "output.comp.glsl")        \
    X(resolve_comp_glsl,       "resolve.comp.glsl")       \
    X(scene_comp_glsl,         "scene.comp.glsl")         \
    X(search_comp_glsl,        "search.comp.glsl")        \
    X(search_coarse_comp_glsl, "search_coarse.comp.glsl") \
    X(track_comp_glsl,         "track.comp.glsl")

#define DECLARE(symbol, name)                                   \
    extern const unsigned char ff_avdenoise_##symbol##_data[]; \
    extern const unsigned int ff_avdenoise_##symbol##_len;
SOURCES(DECLARE)

#define DESCRIBE(symbol, name)                                           \
    { name, sizeof(name) - 1, (const char *)ff_avdenoise_##symbol##_data, \
      ff_avdenoise_##symbol##_len, NULL },

/* @param sources ends with an entry without a name, which to shaderc is an error */
static shaderc_include_result *find_source(void *sources, const char *name, int type,
                                           const char *includer, size_t depth)
{
    shaderc_include_result *source = sources;

    while (source->source_name_length && strcmp(source->source_name, name))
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
    shaderc_include_result sources[] = { SOURCES(DESCRIBE) { "", 0, "not embedded", 12, NULL } };
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    const shaderc_include_result *source;
    char file[64];

    if (!options)
        return AVERROR(ENOMEM);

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
