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

#include <VSConstants4.h>

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "frames.h"

/** The opaque of the buffer of a plane. */
typedef struct Reference {
    const VSAPI   *api;
    const VSFrame *frame;
} Reference;

static void release_plane(void *opaque, uint8_t *data)
{
    Reference *reference = opaque;

    reference->api->freeFrame(reference->frame);
    av_free(reference);
}

static void release_properties(void *api, uint8_t *map)
{
    ((const VSAPI *)api)->freeMap((VSMap *)map);
}

/* With a buffer for each plane, FFmpeg can have the GPU read and write them in place. */
static int wrap_plane(const Frames *frames, AVFrame *to, const VSFrame *from, int plane, int flags)
{
    const VSAPI *api     = frames->host.api;
    const int place      = av_pix_fmt_desc_get(frames->format)->comp[plane].plane;
    Reference *reference = av_malloc(sizeof(*reference));

    to->data[place]     = (uint8_t *)api->getReadPtr(from, plane);
    to->linesize[place] = api->getStride(from, plane);
    if (reference)
        to->buf[place] = av_buffer_create(to->data[place], (size_t)to->linesize[place] *
                                          api->getFrameHeight(from, plane), release_plane,
                                          reference, flags);
    if (!reference || !to->buf[place]) {
        av_free(reference);
        return AVERROR(ENOMEM);
    }
    *reference = (Reference) { api, api->addFrameRef(from) };
    return 0;
}

static AVFrame *wrap(const Frames *frames, const VSFrame *from, int flags)
{
    AVFrame *frame = av_frame_alloc();

    for (int plane = 0; frame && plane < frames->video.format.numPlanes; plane++)
        if (wrap_plane(frames, frame, from, plane, flags) < 0)
            av_frame_free(&frame);

    if (frame) {
        frame->format = frames->format;
        frame->width  = frames->video.width;
        frame->height = frames->video.height;
    }
    return frame;
}

AVFrame *frames_lend(const Frames *frames, const VSFrame *source)
{
    const VSAPI *api = frames->host.api;
    AVFrame *frame   = wrap(frames, source, AV_BUFFER_FLAG_READONLY);
    VSMap *properties;
    int is_unset;

    if (!frame)
        return NULL;

    properties = api->createMap();
    api->copyMap(api->getFramePropertiesRO(source), properties);
    if (api->mapGetInt(properties, "_FieldBased", 0, &is_unset) != VSC_FIELD_PROGRESSIVE)
        frame->flags |= AV_FRAME_FLAG_INTERLACED;

    /* The engine passes this on to the result. */
    frame->opaque_ref = av_buffer_create((uint8_t *)properties, 0, release_properties, (void *)api,
                                         AV_BUFFER_FLAG_READONLY);
    if (!frame->opaque_ref) {
        api->freeMap(properties);
        av_frame_free(&frame);
    }
    return frame;
}

/* Nobody else has the planes of a new frame, so they may be written where they are read. */
AVFrame *frames_alloc(const Frames *frames)
{
    const VSAPI *api = frames->host.api;
    VSFrame *blank   = api->newVideoFrame(&frames->video.format, frames->video.width,
                                          frames->video.height, NULL, frames->host.core);
    AVFrame *frame   = wrap(frames, blank, 0);

    api->freeFrame(blank);
    return frame;
}

const VSFrame *frames_finish(const Frames *frames, const AVFrame *result, const AvdnFindings *found)
{
    const VSAPI *api           = frames->host.api;
    const Reference *reference = av_buffer_get_opaque(result->buf[0]);
    VSFrame *frame             = api->copyFrame(reference->frame, frames->host.core);
    VSMap *properties          = api->getFramePropertiesRW(frame);

    api->copyMap((const VSMap *)result->opaque_ref->data, properties);
    for (int plane = 0; plane < found->nb_planes; plane++)
        api->mapSetFloat(properties, "AvdenoiseSigma", found->sigma[plane],
                         plane ? maAppend : maReplace);
    if (found->nb_planes)
        api->mapSetFloat(properties, "AvdenoiseRho", found->rho, maReplace);
    api->mapSetInt(properties, "AvdenoiseSceneCut", found->cut, maReplace);
    return frame;
}
