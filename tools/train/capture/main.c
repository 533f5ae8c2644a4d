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
 * Feeds the filter with scenes, as recorder.h describes.
 */

#include <stdio.h>
#include <stdlib.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"

#include "recorder.h"

#define FORMAT AV_PIX_FMT_YUV420P10

/* The frames stay on the GPU, since nobody wants them. */
static AVFilterGraph *open_graph(int width, int height, const char *options)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFilterGraphSegment *segment;
    AVFilterInOut *inputs, *outputs;
    char chain[512];

    snprintf(chain, sizeof(chain), "buffer@in=video_size=%dx%d:pix_fmt=yuv420p10:time_base=1/25,"
             "hwupload@up,avdenoise_vulkan=%s,buffersink@out", width, height, options);
    check(graph ? 0 : AVERROR(ENOMEM), "allocate");
    check(avfilter_graph_segment_parse(graph, chain, 0, &segment), "parse the options");
    check(avfilter_graph_segment_create_filters(segment, 0), "create the filters");
    check(av_hwdevice_ctx_create(&avfilter_graph_get_filter(graph, "hwupload@up")->hw_device_ctx,
                                 AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0), "open a Vulkan device");
    check(avfilter_graph_segment_apply(segment, 0, &inputs, &outputs), "apply the options");
    check(avfilter_graph_config(graph, NULL), "start the filter");
    avfilter_graph_segment_free(&segment);
    return graph;
}

static void send_frame(AVFilterGraph *graph, int width, int height)
{
    const int size = av_image_get_buffer_size(FORMAT, width, height, 1);
    AVFrame *frame = av_frame_alloc();

    check(frame && (frame->buf[0] = av_buffer_alloc(size)) ? 0 : AVERROR(ENOMEM), "allocate");
    frame->format = FORMAT;
    frame->width  = width;
    frame->height = height;
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, FORMAT,
                         width, height, 1);
    check(fread(frame->buf[0]->data, size, 1, stdin) ? 0 : AVERROR_EOF, "read a frame");
    check(av_buffersrc_add_frame(avfilter_graph_get_filter(graph, "buffer@in"), frame), "send");
    av_frame_free(&frame);
}

static void drop_output(AVFilterGraph *graph)
{
    AVFrame *out = av_frame_alloc();
    int err      = out ? 0 : AVERROR(ENOMEM);

    while (err >= 0) {
        av_frame_unref(out);
        err = av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), out);
    }
    check(err == AVERROR(EAGAIN) ? 0 : err, "run the filter");
    av_frame_free(&out);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "Usage: capture WIDTH HEIGHT OPTIONS <scenes >records\n");
        return EXIT_FAILURE;
    }

    const int width = atoi(argv[1]), height = atoi(argv[2]);
    AVFilterGraph *graph = open_graph(width, height, argv[3]);

    av_log_set_level(AV_LOG_WARNING);
    for (int32_t count; fread(&count, sizeof(count), 1, stdin);) {
        while (count--) {
            send_frame(graph, width, height);
            drop_output(graph);
        }
        /* Between two plain scenes, the filter could miss the cut. */
        check(avfilter_graph_send_command(graph, "avdenoise_vulkan", "drain", "", NULL, 0, 0),
              "end a scene");
        drop_output(graph);
    }

    finish_records();
    avfilter_graph_free(&graph);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
