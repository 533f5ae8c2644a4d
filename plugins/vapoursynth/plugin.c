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
 * core.avdenoise.Denoise(clip, ...)
 */

#include "arguments.h"
#include "formats.h"
#include "node.h"

static int denoise(const Host *host, VSNode **restored, VSNode *clip, const VSMap *arguments)
{
    VSNode *carried = NULL, *result = NULL;
    enum AVPixelFormat format;
    VSVideoFormat carrier;
    int err = formats_choose(host, host->api->getVideoInfo(clip), &carrier, &format);

    if (err >= 0)
        err = formats_carry(host, &carried, clip, &carrier);
    if (err >= 0)
        err = node_create(host, &result, carried, format, arguments);
    if (err >= 0)
        err = formats_restore(host, restored, clip, carried, result);

    host->api->freeNode(result);
    host->api->freeNode(carried);
    return err;
}

static void VS_CC call(const VSMap *in, VSMap *out, void *unused, VSCore *core, const VSAPI *api)
{
    const Host host = { api, core };
    VSNode *clip    = api->mapGetNode(in, "clip", 0, NULL), *result = NULL;
    const char *error;

    host_begin_call(&host);
    if ((error = host_end_call(denoise(&host, &result, clip, in))))
        api->mapSetError(out, error);
    else
        api->mapConsumeNode(out, "clip", result, maReplace);
    api->freeNode(clip);
}

VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *api);

VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *api)
{
    AVBPrint declaration;

    av_bprint_init(&declaration, 0, AV_BPRINT_SIZE_UNLIMITED);
    arguments_declare(&declaration);
    api->configPlugin("avdenoise.vulkan", "avdenoise", "Removes the noise that it measures",
                      VS_MAKE_VERSION(VERSION_MAJOR, VERSION_MINOR), VS_MAKE_VERSION(4, 0), 0,
                      plugin);
    if (av_bprint_is_complete(&declaration))
        api->registerFunction("Denoise", declaration.str, "clip:vnode;", call, NULL, plugin);
    av_bprint_finalize(&declaration, NULL);
}
