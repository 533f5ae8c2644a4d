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
 * What a filter needs of the binary interface of frei0r 1.2, so that no header has to be found.
 */

#ifndef PLUGINS_FREI0R_ABI_H
#define PLUGINS_FREI0R_ABI_H

#include <stdint.h>

#define F0R_VERSION      1
#define F0R_TYPE_FILTER  0
#define F0R_MODEL_RGBA   1
#define F0R_PARAM_DOUBLE 1 ///< from 0 to 1

typedef struct F0rPluginInfo {
    const char *name;
    const char *author;
    int         type;
    int         colour_model;
    int         frei0r_version;
    int         major_version;
    int         minor_version;
    int         nb_parameters;
    const char *explanation;
} F0rPluginInfo;

typedef struct F0rParameterInfo {
    const char *name;
    int         type;
    const char *explanation;
} F0rParameterInfo;

int f0r_init(void);
void f0r_deinit(void);
void f0r_get_plugin_info(F0rPluginInfo *info);
void f0r_get_param_info(F0rParameterInfo *info, int index);
void *f0r_construct(unsigned width, unsigned height);
void f0r_destruct(void *instance);
void f0r_set_param_value(void *instance, void *value, int index);
void f0r_get_param_value(void *instance, void *value, int index);

/** Rows follow each other without a gap. */
void f0r_update(void *instance, double time, const uint32_t *in, uint32_t *out);

#endif /* PLUGINS_FREI0R_ABI_H */
