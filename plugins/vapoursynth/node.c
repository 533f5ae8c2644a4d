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

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"

#include "arguments.h"
#include "download.h"
#include "node.h"

/* Threads ask a little out of order, and later filters for neighbours. So results are kept: one
 * for each thread, and this many more. */
#define SPARE_RESULTS 16

typedef struct Result {
    const VSFrame *frame;
    int            number;
} Result;

typedef struct Node {
    Frames      frames;
    VSNode     *clip;
    AvdnOptions options;
    AvdnEngine *engine;
    Downloader  downloader;

    int reach;
    int ahead; ///< the most frames that one has waited for, and one to send during its download

    /* The present run. */
    int first_exact; ///< results before it lack some of their past, and are dropped
    int next_in, next_out;

    /* The request that is being served. */
    VSFrameContext *context;
    int             last_in;
    int             send_error;

    Result *results; ///< a ring, by their numbers
    int     nb_results;
} Node;

static const VSFrame *find_result(const Node *node, int number)
{
    const Result *result = &node->results[number % node->nb_results];

    return result->number == number ? result->frame : NULL;
}

/* Does nothing once the request has no more input. */
static void send_next(void *opaque)
{
    Node *node       = opaque;
    const VSAPI *api = node->frames.host.api;
    const VSFrame *source;
    AVFrame *frame;

    if (node->next_in > node->last_in)
        return;

    source           = api->getFrameFilter(node->next_in, node->clip, node->context);
    frame            = frames_lend(&node->frames, source);
    node->send_error = frame ? ff_avdn_engine_send(node->engine, frame, 1) : AVERROR(ENOMEM);
    av_frame_free(&frame);
    api->freeFrame(source);
    if (node->send_error >= 0 && ++node->next_in == node->frames.video.numFrames)
        node->send_error = ff_avdn_engine_flush(node->engine);
}

/* Returns AVERROR(EAGAIN) if no frame is due. */
static int receive_next(Node *node)
{
    Result *result = &node->results[node->next_out % node->nb_results];
    AvdnFindings found;
    AVFrame *frame;
    int err = ff_avdn_engine_receive(node->engine, &frame, &found, 1);

    node->ahead = FFMAX(node->ahead, node->next_in - node->next_out);
    if (err >= 0 && node->next_out >= node->first_exact &&
        (err = downloader_run(&node->downloader, &frame)) >= 0) {
        node->frames.host.api->freeFrame(result->frame);
        *result = (Result) { frames_finish(&node->frames, frame, &found), node->next_out };
    }
    av_frame_free(&frame);
    node->next_out += err >= 0;
    return err;
}

/* Sends the frames up to one, and takes what is due up to another. */
static int advance(Node *node, int last_in, int last_out, VSFrameContext *context)
{
    int err = 0;

    node->context    = context;
    node->last_in    = last_in;
    node->send_error = 0;

    while (err >= 0 && node->send_error >= 0) {
        err = node->next_out <= last_out ? receive_next(node) : AVERROR(EAGAIN);
        if (err == AVERROR(EAGAIN) && node->next_in <= last_in) {
            err = 0;
            send_next(node);
        }
    }
    return err < 0 && err != AVERROR(EAGAIN) ? err : node->send_error;
}

/* Returns the first frame to send for one that the present run cannot give, or gives later than
 * a new one would; else -1. */
static int find_start(const Node *node, int number)
{
    const int behind = FFMAX(node->next_out, node->first_exact) - number;

    /* In a run in order, the last of many threads asks far ahead, and that is no jump. */
    if (behind <= 0)
        return number - node->next_in > FFMAX(node->reach, node->nb_results) ?
               number - node->reach : -1;

    /* Whoever steps back is likely to do so again. */
    if (behind <= node->nb_results)
        number -= node->nb_results / 2;
    return FFMAX(number - node->reach, 0);
}

static int restart(Node *node, int start)
{
    int err = ff_avdn_engine_flush(node->engine);

    /* What the engine still holds lacks some of its future. */
    node->first_exact = node->next_in;
    if (err < 0 || (err = advance(node, -1, node->next_in - 1, NULL)) < 0)
        return err;

    node->next_in     = node->next_out = start;
    node->first_exact = start ? start + node->reach : 0;
    return 0;
}

/* Asks for those of some frames that the request does not hold, and returns their number. */
static int request(const Node *node, int first, int last, VSFrameContext *context)
{
    const VSAPI *api = node->frames.host.api;
    int count        = 0;

    for (int number = first; number <= last; number++) {
        const VSFrame *frame = api->getFrameFilter(number, node->clip, context);

        if (!frame)
            api->requestFrameFilter(number, node->clip, context);
        count += !frame;
        api->freeFrame(frame);
    }
    return count;
}

/*
 * Puts a frame among the results, unless it has to ask for input first. Other requests may move
 * the run meanwhile. But a request keeps all that it got, so in the end it holds what it needs.
 */
static int produce(Node *node, int number, VSFrameContext *context)
{
    int err = 0;

    while (err >= 0 && !find_result(node, number)) {
        const int start = find_start(node, number);
        const int last  = number + FFMIN(node->ahead, node->frames.video.numFrames - 1 - number);

        if (request(node, start < 0 ? node->next_in : start, last, context))
            return 0;
        if (start >= 0)
            err = restart(node, start);
        if (err >= 0)
            err = advance(node, last, number, context);
    }
    return err;
}

static const VSFrame *VS_CC get_frame(int number, int reason, void *opaque, void **state,
                                      VSFrameContext *context, VSCore *core, const VSAPI *api)
{
    Node *node = opaque;
    const VSFrame *frame;
    const char *error;

    if (reason == arError)
        return NULL;

    host_begin_call(&node->frames.host);
    if ((error = host_end_call(produce(node, number, context))))
        api->setFilterError(error, context);

    frame = error ? NULL : find_result(node, number);
    return frame ? api->addFrameRef(frame) : NULL;
}

static void VS_CC free_node(void *opaque, VSCore *core, const VSAPI *api)
{
    Node *node = opaque;

    downloader_uninit(&node->downloader);
    ff_avdn_engine_free(&node->engine);
    av_opt_free(&node->options);
    for (int i = 0; node->results && i < node->nb_results; i++)
        api->freeFrame(node->results[i].frame);
    api->freeNode(node->clip);
    av_free(node->results);
    av_free(node);
}

static int start_engine(Node *node, const char *device)
{
    AvdnStream stream = {
        .format         = node->frames.format,
        .width          = node->frames.video.width,
        .height         = node->frames.video.height,
        .host_downloads = 1,
    };
    int err = ff_avdn_engine_create(&node->engine, &node->options, &node->options);

    if (err >= 0 && device)
        err = av_hwdevice_ctx_create(&stream.device, AV_HWDEVICE_TYPE_VULKAN, device, NULL, 0);
    if (err >= 0)
        err = ff_avdn_engine_start(node->engine, &stream, NULL);
    av_buffer_unref(&stream.device);
    return err;
}

static int init_node(Node *node, const VSMap *arguments)
{
    const Host *host = &node->frames.host;
    VSCoreInfo core;
    int err, is_unset;

    host->api->getCoreInfo(host->core, &core);
    node->nb_results = core.numThreads + SPARE_RESULTS;
    if (!(node->results = av_calloc(node->nb_results, sizeof(*node->results))))
        return AVERROR(ENOMEM);

    err = arguments_read(host, arguments, av_pix_fmt_desc_get(node->frames.format), &node->options);
    if (err >= 0)
        err = start_engine(node, host->api->mapGetData(arguments, "device", 0, &is_unset));
    if (err < 0)
        return err;

    /* A guess that is too low costs only another round of requests. */
    node->reach = ff_avdn_engine_reach(node->engine);
    node->ahead = node->reach / 3;

    node->downloader = (Downloader) {
        .engine = node->engine, .frames = &node->frames, .meanwhile = send_next, .opaque = node,
    };
    return downloader_init(&node->downloader);
}

int node_create(const Host *host, VSNode **result, VSNode *clip, enum AVPixelFormat format,
                const VSMap *arguments)
{
    const VSAPI *api = host->api;
    Node *node       = av_mallocz(sizeof(*node));
    int err;

    if (!node)
        return AVERROR(ENOMEM);
    node->frames = (Frames) { *host, *api->getVideoInfo(clip), format };
    node->clip   = api->addNodeRef(clip);
    ff_avdn_options_init(&node->options);

    if ((err = init_node(node, arguments)) < 0 || ff_avdn_engine_copies(node->engine)) {
        *result = err < 0 ? NULL : api->addNodeRef(clip);
        free_node(node, host->core, api);
        return err;
    }

    /* In this mode, one thread at a time is in get_frame(). */
    *result = api->createVideoFilter2("Denoise", &node->frames.video, get_frame, free_node,
                                      fmUnordered, &(VSFilterDependency) { clip, rpGeneral }, 1,
                                      node, host->core);
    return *result ? 0 : AVERROR(EINVAL);
}
