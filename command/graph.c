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
#include <stdio.h>
#include <string.h>

#include "libavfilter/avfilter.h"
#include "libavutil/pixdesc.h"

#include "graph.h"
#include "log.h"

const char *graph_before(const Job *job)
{
    List filters = { 0 };

    /* Else all would take the format of the first, be that a grey leader. */
    if (job->frames.is_mixed)
        ADD(&filters, text("format=%s", av_get_pix_fmt_name(job->frames.format)));
    list_add(&filters, job->options->before.items);
    return filters.count ? text("%s,", list_join(&filters, ",")) : "";
}

const char *graph_denoiser(const Options *options, const char *setting)
{
    List settings = { 0 };

    list_add(&settings, options->settings.items);
    ADD(&settings, setting);
    return text("avdenoise_vulkan%s%s%s", settings.count ? "=" : "", list_join(&settings, ":"),
                list_join(&options->after, ""));
}

static av_printf_format(3, 0) void relay(void *from, int level, const char *format, va_list values)
{
    char line[1024];

    if (level <= AV_LOG_ERROR) {
        vsnprintf(line, sizeof(line), format, values);
        log_error("%.*s", (int)strcspn(line, "\n"), line);
    }
}

int graph_check(const Options *options)
{
    const Options alone  = { .settings = options->settings };
    AVFilterGraph *graph = checked(avfilter_graph_alloc());
    int err;

    av_log_set_callback(relay);
    graph->nb_threads = 1;

    err = avfilter_graph_parse_ptr(graph, graph_denoiser(&alone, NULL), NULL, NULL, NULL);
    avfilter_graph_free(&graph);
    return err;
}

void graph_open(List *arguments, const Job *job, int gpu)
{
    const List *gpus = &job->options->gpus;

    if (gpus->count)
        ADD(arguments, "-init_hw_device", text("vulkan=gpu:%s", gpus->items[gpu]),
            "-filter_hw_device", "gpu");
    list_add(arguments, job->source.arguments.items);
}

const char *graph_stream(const Job *job)
{
    return job->source.video ? text("0:%d", job->source.video->index) : "0:V:0";
}

const char *graph_time(int64_t time)
{
    return text("%" PRId64 "us", time);
}
