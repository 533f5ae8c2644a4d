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
 * Decode a video, denoise it and encode it as FFV1, through the public API.
 * Prints the noise level that the filter measured in each frame.
 *
 * cc denoise.c $(pkg-config --cflags --libs libavfilter libavformat libavcodec libavutil)
 */

#include <stdio.h>

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>

#define TRY(call)                  \
    do {                           \
        const int status = (call); \
        if (status < 0)            \
            return status;         \
    } while (0)

typedef struct Pipeline {
    AVFormatContext *input, *output;
    const AVStream *stream;
    AVCodecContext *decoder, *encoder;
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    AVPacket *packet;
    AVFrame *frame;
} Pipeline;

/** Running out of frames or packets is how each draining loop ends. */
static int drained(int ret)
{
    return ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret;
}

static int open_input(Pipeline *p, const char *path)
{
    const AVCodec *codec;

    TRY(avformat_open_input(&p->input, path, NULL, NULL));
    TRY(avformat_find_stream_info(p->input, NULL));
    const int index = av_find_best_stream(p->input, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    TRY(index);
    p->stream = p->input->streams[index];

    p->decoder = avcodec_alloc_context3(codec);
    if (!p->decoder)
        return AVERROR(ENOMEM);
    TRY(avcodec_parameters_to_context(p->decoder, p->stream->codecpar));
    p->decoder->pkt_timebase = p->stream->time_base;
    return avcodec_open2(p->decoder, codec, NULL);
}

/** Given software frames, the filter opens a Vulkan device itself. */
static int open_graph(Pipeline *p, const char *options)
{
    const AVCodecParameters *par = p->stream->codecpar;
    AVFilterContext *denoiser;
    char args[256];

    p->graph = avfilter_graph_alloc();
    if (!p->graph)
        return AVERROR(ENOMEM);

    snprintf(args, sizeof(args),
             "video_size=%dx%d:pix_fmt=%d:time_base=%d/%d:colorspace=%d:range=%d", par->width,
             par->height, par->format, p->stream->time_base.num, p->stream->time_base.den,
             par->color_space, par->color_range);
    TRY(avfilter_graph_create_filter(&p->source, avfilter_get_by_name("buffer"),
                                     "source", args, NULL, p->graph));
    TRY(avfilter_graph_create_filter(&denoiser, avfilter_get_by_name("avdenoise_vulkan"),
                                     "denoiser", options, NULL, p->graph));
    TRY(avfilter_graph_create_filter(&p->sink, avfilter_get_by_name("buffersink"),
                                     "sink", NULL, NULL, p->graph));
    TRY(avfilter_link(p->source, 0, denoiser, 0));
    TRY(avfilter_link(denoiser, 0, p->sink, 0));
    return avfilter_graph_config(p->graph, NULL);
}

static int open_output(Pipeline *p, const char *path)
{
    TRY(avformat_alloc_output_context2(&p->output, NULL, NULL, path));
    AVStream *stream = avformat_new_stream(p->output, NULL);
    p->encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_FFV1));
    if (!stream || !p->encoder)
        return AVERROR(ENOMEM);

    p->encoder->width               = av_buffersink_get_w(p->sink);
    p->encoder->height              = av_buffersink_get_h(p->sink);
    p->encoder->pix_fmt             = av_buffersink_get_format(p->sink);
    p->encoder->time_base           = av_buffersink_get_time_base(p->sink);
    p->encoder->colorspace          = av_buffersink_get_colorspace(p->sink);
    p->encoder->color_range         = av_buffersink_get_color_range(p->sink);
    p->encoder->color_primaries     = p->decoder->color_primaries;
    p->encoder->color_trc           = p->decoder->color_trc;
    p->encoder->sample_aspect_ratio = p->decoder->sample_aspect_ratio;
    TRY(avcodec_open2(p->encoder, NULL, NULL));

    TRY(avcodec_parameters_from_context(stream->codecpar, p->encoder));
    stream->time_base      = p->encoder->time_base;
    stream->avg_frame_rate = p->stream->avg_frame_rate;
    TRY(avio_open(&p->output->pb, path, AVIO_FLAG_WRITE));
    return avformat_write_header(p->output, NULL);
}

/* Each of the next three stages takes NULL as the end of the stream. */

static int encode(Pipeline *p, const AVFrame *frame)
{
    int ret;

    TRY(avcodec_send_frame(p->encoder, frame));
    while ((ret = avcodec_receive_packet(p->encoder, p->packet)) >= 0) {
        av_packet_rescale_ts(p->packet, p->encoder->time_base, p->output->streams[0]->time_base);
        TRY(av_interleaved_write_frame(p->output, p->packet));
    }
    return drained(ret);
}

/** The filter looks ahead, so it holds frames back until the stream ends. */
static int denoise(Pipeline *p, AVFrame *frame)
{
    int ret;

    TRY(av_buffersrc_add_frame(p->source, frame));
    while ((ret = av_buffersink_get_frame(p->sink, p->frame)) >= 0) {
        const AVDictionaryEntry *sigma =
            av_dict_get(p->frame->metadata, "lavfi.avdenoise.sigma_y", NULL, 0);
        if (sigma)
            printf("sigma %s\n", sigma->value);
        TRY(encode(p, p->frame));
        av_frame_unref(p->frame);
    }
    return drained(ret);
}

static int decode(Pipeline *p, const AVPacket *packet)
{
    int ret;

    TRY(avcodec_send_packet(p->decoder, packet));
    av_packet_unref(p->packet);
    while ((ret = avcodec_receive_frame(p->decoder, p->frame)) >= 0) {
        p->frame->pts = p->frame->best_effort_timestamp;
        TRY(denoise(p, p->frame));
    }
    return drained(ret);
}

static int transcode(Pipeline *p, const char *in, const char *out, const char *options)
{
    int ret;

    p->packet = av_packet_alloc();
    p->frame  = av_frame_alloc();
    if (!p->packet || !p->frame)
        return AVERROR(ENOMEM);

    TRY(open_input(p, in));
    TRY(open_graph(p, options));
    TRY(open_output(p, out));

    while ((ret = av_read_frame(p->input, p->packet)) >= 0) {
        if (p->packet->stream_index == p->stream->index)
            TRY(decode(p, p->packet));
        av_packet_unref(p->packet);
    }
    TRY(drained(ret));

    TRY(decode(p, NULL));
    TRY(denoise(p, NULL));
    TRY(encode(p, NULL));
    TRY(av_write_trailer(p->output));
    return avio_closep(&p->output->pb);
}

int main(int argc, char **argv)
{
    Pipeline p = { 0 };

    if (argc != 3 && argc != 4) {
        fprintf(stderr, "Usage: %s INPUT OUTPUT.mkv [FILTER OPTIONS]\n", argv[0]);
        return 2;
    }

    const int ret = transcode(&p, argv[1], argv[2], argv[3]);
    if (ret < 0)
        fprintf(stderr, "Cannot denoise %s into %s: %s\n", argv[1], argv[2], av_err2str(ret));

    if (p.output)
        avio_closep(&p.output->pb);
    avformat_free_context(p.output);
    avformat_close_input(&p.input);
    avcodec_free_context(&p.decoder);
    avcodec_free_context(&p.encoder);
    avfilter_graph_free(&p.graph);
    av_packet_free(&p.packet);
    av_frame_free(&p.frame);
    return ret < 0;
}
