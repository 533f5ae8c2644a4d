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

#include <stdlib.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavfilter/filters.h"
#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "driver.h"
#include "graph.h"

/* Seconds. Check counts a test's microseconds in an int, and fails any that runs past 2147. */
#define HEAVY_TIMEOUT 2140
#define LONG_TIMEOUT  (3 * 3600) ///< for a test and its fixtures together

static int nb_threads; ///< of each graph, or 0 for one on each core
static int nb_complaints;
static char last_complaint[512];
static char last_warning[512];

static void keep_complaint(void *object, int level, const char *format, va_list values)
{
    const AVFilterContext *filter = object;

    if (level > AV_LOG_WARNING || !object || !filter->av_class ||
        strcmp(filter->av_class->class_name, "AVFilter") ||
        strcmp(filter->filter->name, "avdenoise_vulkan"))
        return;

    if (level == AV_LOG_WARNING) {
        vsnprintf(last_warning, sizeof(last_warning), format, values);
        return;
    }

    /* libavfilter adds this one in the name of the filter. */
    if (av_strstart(format, "Failed to configure", NULL))
        return;
    nb_complaints++;
    vsnprintf(last_complaint, sizeof(last_complaint), format, values);
}

int complaint_count(void)
{
    return nb_complaints;
}

const char *complaint(void)
{
    return last_complaint;
}

const char *warning(void)
{
    return last_warning;
}

static void set_up(void)
{
    av_log_set_callback(keep_complaint);
}

/* Faults are injected by counting calls, which must come in the same order each time. */
static void use_one_thread(void)
{
    nb_threads = 1;
}

static void tear_down(void)
{
    clips_free();
    nb_threads = 0;
    av_log_set_callback(av_log_default_callback);
}

/* Returns NULL for a heavy case that nobody asked for. */
static TCase *add_filter_case(Suite *suite, const TTest *test, const char *tag)
{
    const int heavy  = tag && !strcmp(tag, TAG_HEAVY);
    const int faults = tag && !strcmp(tag, TAG_FAULTS);
    TCase *tcase;

    if (heavy && !getenv("AVDENOISE_HEAVY"))
        return NULL;

    tcase = add_case(suite, test->name, tag);
    if (heavy || faults)
        tcase_set_timeout(tcase, HEAVY_TIMEOUT);
    if (faults)
        tcase_add_checked_fixture(tcase, use_one_thread, NULL);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, test);
    return tcase;
}

void add_filter_test(Suite *suite, const TTest *test, const char *tag)
{
    add_filter_case(suite, test, tag);
}

void add_long_test(Suite *suite, SFun work, const TTest *test)
{
    TCase *tcase = add_filter_case(suite, test, TAG_HEAVY);

    if (!tcase)
        return;
    tcase_set_timeout(tcase, LONG_TIMEOUT);
    tcase_add_checked_fixture(tcase, work, NULL);
}

static void open_ends(Graph *g, const AVFrame *like)
{
    AVBufferSrcParameters *stream = av_buffersrc_parameters_alloc();

    g->source = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name("buffer"), "source");
    g->sink   = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name("buffersink"), "sink");
    av_assert0(stream && g->source && g->sink);

    stream->format        = like->format;
    stream->width         = like->width;
    stream->height        = like->height;
    stream->color_space   = like->colorspace;
    stream->color_range   = like->color_range;
    stream->hw_frames_ctx = like->hw_frames_ctx;
    stream->time_base     = (AVRational){ 1, 25 };
    av_assert0(av_buffersrc_parameters_set(g->source, stream) >= 0);
    av_assert0(avfilter_init_dict(g->source, NULL) >= 0 && avfilter_init_dict(g->sink, NULL) >= 0);
    av_free(stream);
}

int graph_open(Graph *g, const AVFrame *like, const char *chain, AVBufferRef *device)
{
    AVFilterGraphSegment *segment = NULL;
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int err;

    nb_complaints     = 0;
    last_complaint[0] = 0;
    last_warning[0]   = 0;

    *g = (Graph){ .graph = avfilter_graph_alloc(), .out = clip_new() };
    av_assert0(g->graph);
    g->graph->nb_threads = nb_threads;
    avfilter_graph_set_auto_convert(g->graph, AVFILTER_AUTO_CONVERT_NONE);

    av_assert0(avfilter_graph_segment_parse(g->graph, chain, 0, &segment) >= 0);
    av_assert0(avfilter_graph_segment_create_filters(segment, 0) >= 0);
    for (unsigned i = 0; device && i < g->graph->nb_filters; i++)
        if (g->graph->filters[i]->filter->flags & AVFILTER_FLAG_HWDEVICE)
            g->graph->filters[i]->hw_device_ctx = av_buffer_ref(device);

    err = avfilter_graph_segment_apply(segment, 0, &inputs, &outputs);
    if (err >= 0) {
        open_ends(g, like);
        av_assert0(avfilter_link(g->source, 0, inputs->filter_ctx, inputs->pad_idx) >= 0);
        av_assert0(avfilter_link(outputs->filter_ctx, outputs->pad_idx, g->sink, 0) >= 0);
        err = avfilter_graph_config(g->graph, NULL);
    }

    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    avfilter_graph_segment_free(&segment);
    return err;
}

int graph_send(Graph *g, AVFrame *frame)
{
    const int err = av_buffersrc_add_frame_flags(g->source, frame, AV_BUFFERSRC_FLAG_KEEP_REF);

    return err < 0 && err != AVERROR_EOF ? err : graph_collect(g);
}

int graph_collect(Graph *g)
{
    int err = 0;

    while (err >= 0) {
        AVFrame *out = av_frame_alloc();

        av_assert0(out && g->out->count < CLIP_CAPACITY);
        err = av_buffersink_get_frame(g->sink, out);
        if (err >= 0)
            g->out->frames[g->out->count++] = out;
        else
            av_frame_free(&out);
    }

    if (err == AVERROR_EOF) {
        g->ended   = 1;
        g->end_pts = ff_filter_link(g->sink->inputs[0])->current_pts;
    }
    return err == AVERROR_EOF || err == AVERROR(EAGAIN) ? 0 : err;
}

void graph_close(Graph *g)
{
    avfilter_graph_free(&g->graph);
}

int try_chain(const Clip *in, const char *chain, Clip **out)
{
    Graph g;
    int err = graph_open(&g, in->frames[0], chain, driver_device());

    for (int i = 0; i <= in->count && err >= 0 && !g.ended; i++)
        err = graph_send(&g, i < in->count ? in->frames[i] : NULL);
    ck_assert_msg(err < 0 || g.ended, "%s: the stream did not end", chain);

    *out = g.out;
    graph_close(&g);
    return err;
}

Clip *run_chain(const Clip *in, const char *chain)
{
    Clip *out;
    const int err = try_chain(in, chain, &out);

    ck_assert_msg(err >= 0 && !complaint_count(), "%s on %dx%d %s: %s. %s", chain,
                  in->frames[0]->width, in->frames[0]->height,
                  av_get_pix_fmt_name(in->frames[0]->format), av_err2str(err), complaint());
    ck_assert_msg(out->count == in->count, "%s: %d frames in, %d out", chain, in->count,
                  out->count);
    for (int i = 0; i < in->count; i++)
        out->truth[i] = av_frame_clone(in->truth[i]);
    return out;
}

Clip *denoise(const Clip *in, const char *options, ...)
{
    char chain[512] = FILTER;
    va_list values;

    va_start(values, options);
    vsnprintf(chain + strlen(FILTER), sizeof(chain) - strlen(FILTER), options, values);
    va_end(values);
    return run_chain(in, chain);
}
