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

#include "libavutil/pixdesc.h"

#include "graph.h"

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
