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
#include <stdlib.h>
#include <string.h>

#include <check.h>

#include "libavutil/macros.h"

#include "tuning.h"

extern const char ff_avdenoise_shaders_data[];

/* Names and texts take turns, and an empty name ends them. */
static const char *next_string(const char *string)
{
    return string + strlen(string) + 1;
}

static const char *shader_text(const char *file)
{
    for (const char *name = ff_avdenoise_shaders_data; *name; name = next_string(next_string(name)))
        if (!strcmp(name, file))
            return next_string(name);
    ck_abort_msg("%s is not embedded", file);
    return NULL;
}

double tuned_constant(const char *name)
{
    const char *const sources[] = {
        shader_text("block.glsl"),
        shader_text("graphics_boxes.comp.glsl"),
        shader_text("graphics_cells.comp.glsl"),
        shader_text("graphics_mask.comp.glsl"),
        shader_text("graphics_traits.comp.glsl"),
        shader_text("model_zones.glsl"),
        shader_text("noise_model.comp.glsl"),
        shader_text("noise_sample.comp.glsl"),
        shader_text("noise_zones.comp.glsl"),
        shader_text("search_coarse.comp.glsl"),
        shader_text("settle.comp.glsl"),
        shader_text("shrink_threshold.glsl"),
        shader_text("tally_total.comp.glsl"),
    };
    char word[64];

    snprintf(word, sizeof(word), " %s ", name);
    for (int i = 0; i < FF_ARRAY_ELEMS(sources); i++) {
        for (const char *at = sources[i]; (at = strstr(at, word)); at++) {
            const char *number = at + strlen(word) + strspn(at + strlen(word), " =");
            char *end;
            const double value = strtod(number, &end);

            if (end > number && (*end == ';' || *end == '\n'))
                return value;
        }
    }
    ck_abort_msg("no shader defines %s", name);
    return 0;
}
