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

#include <inttypes.h>
#include <string.h>

#include "libavutil/avstring.h"

#include "arguments.h"

/* A grain table needs every frame in order, and measure counts them. */
static int is_offered(const AVOption *option)
{
    return option->type != AV_OPT_TYPE_CONST && !av_strstart(option->name, "grain_", NULL) &&
           strcmp(option->name, "measure");
}

/* Python turns a number into a text where one is declared, so a choice may be either. */
static const char *type_of(const AVOption *option)
{
    if (!strcmp(option->name, "planes"))
        return "int[]";
    if (option->unit || option->type == AV_OPT_TYPE_STRING || option->type == AV_OPT_TYPE_BOOL)
        return "data";
    return option->type == AV_OPT_TYPE_FLOAT ? "float" : "int";
}

void arguments_declare(AVBPrint *declaration)
{
    av_bprintf(declaration, "clip:vnode;");
    for (const AVOption *option = ff_avdn_options; option->name; option++)
        if (is_offered(option))
            av_bprintf(declaration, "%s:%s:opt;", option->name, type_of(option));
    av_bprintf(declaration, "device:data:opt;");
}

/* They are a list, as in any other plugin, where FFmpeg has a mask and its own order of RGB. */
static int read_planes(const Host *host, const VSMap *in, const AVPixFmtDescriptor *format,
                       AvdnOptions *options)
{
    options->planes = 0;
    for (int i = 0; i < host->api->mapNumElements(in, "planes"); i++) {
        const int64_t plane = host->api->mapGetInt(in, "planes", i, NULL);

        if (plane < 0 || plane >= format->nb_components) {
            av_log(options, AV_LOG_ERROR, "The clip has no plane %" PRId64 ".\n", plane);
            return AVERROR(EINVAL);
        }
        options->planes |= 1 << format->comp[plane].plane;
    }
    return 0;
}

static int read_option(const VSAPI *api, const VSMap *in, const char *name, AvdnOptions *options)
{
    switch (api->mapGetType(in, name)) {
    case ptInt:   return av_opt_set_int(options, name, api->mapGetInt(in, name, 0, NULL), 0);
    case ptFloat: return av_opt_set_double(options, name, api->mapGetFloat(in, name, 0, NULL), 0);
    default:      return av_opt_set(options, name, api->mapGetData(in, name, 0, NULL), 0);
    }
}

int arguments_read(const Host *host, const VSMap *in, const AVPixFmtDescriptor *format,
                   AvdnOptions *options)
{
    int err = 0;

    for (const AVOption *option = ff_avdn_options; option->name && err >= 0; option++) {
        if (!is_offered(option) || host->api->mapGetType(in, option->name) == ptUnset)
            continue;
        err = strcmp(option->name, "planes") ? read_option(host->api, in, option->name, options) :
                                               read_planes(host, in, format, options);
    }
    return err;
}
