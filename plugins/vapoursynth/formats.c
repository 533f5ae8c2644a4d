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

#include <VSHelper4.h>

#include "libavfilter/avdenoise/pixel_format.h"
#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/pixdesc.h"

#include "formats.h"

#define DEEPEST 16

/** A sample of the carrier is scale times that of the clip, plus offset. */
typedef struct Mapping {
    int scale, offset;
} Mapping;

static enum AVPixelFormat find_pix_fmt(const VSVideoFormat *format)
{
    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts; *p != AV_PIX_FMT_NONE; p++) {
        const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(*p);

        if (desc->nb_components == format->numPlanes &&
            av_pix_fmt_count_planes(*p) == format->numPlanes &&
            desc->comp[0].depth == format->bitsPerSample &&
            desc->log2_chroma_w == format->subSamplingW &&
            desc->log2_chroma_h == format->subSamplingH &&
            !!(desc->flags & AV_PIX_FMT_FLAG_RGB) == (format->colorFamily == cfRGB) &&
            !!(desc->flags & AV_PIX_FMT_FLAG_FLOAT) == (format->sampleType == stFloat))
            return *p;
    }
    return AV_PIX_FMT_NONE;
}

static enum AVPixelFormat try_carrier(const Host *host, const VSVideoFormat *format,
                                      VSVideoFormat *carrier, int type, int bits)
{
    host->api->queryVideoFormat(carrier, format->colorFamily, type, bits, format->subSamplingW,
                                format->subSamplingH, host->core);
    return find_pix_fmt(carrier);
}

int formats_choose(const Host *host, const VSVideoInfo *video, VSVideoFormat *carrier,
                   enum AVPixelFormat *pix_fmt)
{
    const VSVideoFormat *format = &video->format;
    const int is_float          = format->sampleType == stFloat;
    char name[32];

    if (!vsh_isConstantVideoFormat(video)) {
        av_log(NULL, AV_LOG_ERROR, "The clip must have one size and one format.\n");
        return AVERROR(EINVAL);
    }

    *pix_fmt = is_float ? try_carrier(host, format, carrier, stFloat, 32) : AV_PIX_FMT_NONE;
    for (int bits = is_float ? DEEPEST : format->bitsPerSample;
         bits <= DEEPEST && *pix_fmt == AV_PIX_FMT_NONE; bits++)
        *pix_fmt = try_carrier(host, format, carrier, stInteger, bits);
    if (*pix_fmt != AV_PIX_FMT_NONE)
        return 0;

    host->api->getVideoFormatName(format, name);
    av_log(NULL, AV_LOG_ERROR, "Format %s is not supported. Resize the clip to 4:2:0, 4:2:2 or "
           "4:4:4, in floats or up to 16 bits.\n", name);
    return AVERROR(ENOTSUP);
}

/* Floats take the limited range, which leaves room for what lies beyond black and white. */
static Mapping mapping_of(const VSVideoFormat *format, const VSVideoFormat *carrier, int plane)
{
    if (format->sampleType == stInteger)
        return (Mapping) { 1 << (carrier->bitsPerSample - format->bitsPerSample), 0 };
    if (carrier->sampleType == stFloat)
        return (Mapping) { 1, 0 };
    return plane ? (Mapping) { 224 << 8, 128 << 8 } : (Mapping) { 219 << 8, 16 << 8 };
}

/* Calls std.Expr, and frees the arguments. */
static int evaluate(const Host *host, VSNode **node, VSMap *arguments, const VSVideoFormat *format)
{
    const VSAPI *api = host->api;
    VSMap *result;
    const char *error;

    api->mapSetInt(arguments, "format",
                   api->queryVideoFormatID(format->colorFamily, format->sampleType,
                                           format->bitsPerSample, format->subSamplingW,
                                           format->subSamplingH, host->core), maReplace);
    result = api->invoke(api->getPluginByID(VSH_STD_PLUGIN_ID, host->core), "Expr", arguments);
    if ((error = api->mapGetError(result)))
        av_log(NULL, AV_LOG_ERROR, "%s\n", error);
    *node = error ? NULL : api->mapGetNode(result, "clip", 0, NULL);

    api->freeMap(result);
    api->freeMap(arguments);
    return *node ? 0 : AVERROR(ENOTSUP);
}

int formats_carry(const Host *host, VSNode **carried, VSNode *clip, const VSVideoFormat *carrier)
{
    const VSAPI *api            = host->api;
    const VSVideoFormat *format = &api->getVideoInfo(clip)->format;
    VSMap *arguments;

    if (vsh_isSameVideoFormat(format, carrier)) {
        *carried = api->addNodeRef(clip);
        return 0;
    }

    arguments = api->createMap();
    api->mapSetNode(arguments, "clips", clip, maAppend);
    for (int plane = 0; plane < format->numPlanes; plane++) {
        const Mapping mapping = mapping_of(format, carrier, plane);
        char expression[64];

        snprintf(expression, sizeof(expression), "x %d * %d +", mapping.scale, mapping.offset);
        api->mapSetData(arguments, "expr", expression, -1, dtUtf8, maAppend);
    }
    return evaluate(host, carried, arguments, carrier);
}

int formats_restore(const Host *host, VSNode **restored, VSNode *clip, VSNode *carried,
                    VSNode *result)
{
    const VSAPI *api             = host->api;
    const VSVideoFormat *format  = &api->getVideoInfo(clip)->format;
    const VSVideoFormat *carrier = &api->getVideoInfo(carried)->format;
    VSMap *arguments;

    if (vsh_isSameVideoFormat(format, carrier)) {
        *restored = api->addNodeRef(result);
        return 0;
    }

    arguments = api->createMap();
    api->mapSetNode(arguments, "clips", result, maAppend);
    api->mapSetNode(arguments, "clips", carried, maAppend);
    api->mapSetNode(arguments, "clips", clip, maAppend);
    for (int plane = 0; plane < format->numPlanes; plane++) {
        char expression[64];

        snprintf(expression, sizeof(expression), "x y - %d / z +",
                 mapping_of(format, carrier, plane).scale);
        api->mapSetData(arguments, "expr", expression, -1, dtUtf8, maAppend);
    }
    return evaluate(host, restored, arguments, format);
}
