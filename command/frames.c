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
#include <stdlib.h>
#include <string.h>

#include "libavcodec/avcodec.h"
#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

#include "extras.h"
#include "frames.h"
#include "log.h"
#include "progress.h"
#include "stop.h"

/* ffmpeg closes a longer gap in a broadcast or a disc, which moves all later frames. */
#define LONGEST_GAP 10

#define HEADER "%d %d %d %d %d %d %d %d"

typedef struct Scan {
    Frames         *frames;
    Source         *source;
    AVCodecContext *decoder;
    AVPacket       *packet;
    AVFrame        *frame;

    uint8_t *is_broken; ///< for each image

    int     nb_decoded;
    int     width, height;
    int64_t first_pts, last_dts;
    int64_t end;        ///< of the last packet, in bytes
    int     has_stumps; ///< packets that the demuxer could read only in part
} Scan;

static int holds(enum AVPixelFormat format, enum AVPixelFormat other)
{
    const int has_alpha = av_pix_fmt_desc_get(other)->flags & AV_PIX_FMT_FLAG_ALPHA;

    return format == other || (format != AV_PIX_FMT_PAL8 &&
                               !(av_get_pix_fmt_loss(format, other, !!has_alpha) &
                                 ~(FF_LOSS_EXCESS_RESOLUTION | FF_LOSS_EXCESS_DEPTH |
                                   (av_pix_fmt_desc_get(other)->nb_components < 3 ?
                                    FF_LOSS_COLORSPACE : 0))));
}

static enum AVPixelFormat wider_format(enum AVPixelFormat a, enum AVPixelFormat b)
{
    const enum AVPixelFormat formats[] = {
        a, b, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64,
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++)
        if (holds(formats[i], a) && holds(formats[i], b))
            return formats[i];
    return AV_PIX_FMT_GBRAPF32;
}

static int bad_image(const Scan *scan)
{
    const Source *source = scan->source;

    return FAIL("%s cannot be decoded: it is damaged or cut short",
                source->nb_images ? source_image(source, scan->nb_decoded) : source->name);
}

/* EXR's decoder ignores the results of its blocks, and leaves those that fail unpainted. */
static int execute_blocks(AVCodecContext *decoder, int (*block)(AVCodecContext *, void *, int, int),
                          void *data, int *results, int count)
{
    for (int i = 0; i < count; i++) {
        const int err = block(decoder, data, i, 0);

        if (results)
            results[i] = err;
        if (err < 0)
            *(uint8_t *)decoder->opaque = 1;
    }
    return 0;
}

static int take_frame(Scan *scan, const AVFrame *frame)
{
    Frames *frames = scan->frames;

    if (scan->is_broken[FFMIN(scan->nb_decoded, scan->source->nb_images)])
        return bad_image(scan);
    if (!scan->nb_decoded) {
        scan->first_pts    = frame->pts;
        scan->width        = frame->width;
        scan->height       = frame->height;
        frames->format     = frame->format;
        frames->has_fields = !!(frame->flags & AV_FRAME_FLAG_INTERLACED);
        frames->extras     = extras_of(frame);
    }

    if (scan->source->kind == SOURCE_IMAGES) {
        if (frame->pts != scan->nb_decoded)
            return bad_image(scan);
        if (frame->width != scan->width || frame->height != scan->height)
            return FAIL("%s is %dx%d, and the images before it are %dx%d",
                        source_image(scan->source, scan->nb_decoded), frame->width, frame->height,
                        scan->width, scan->height);
        frames->is_mixed |= frame->format != frames->format;
        frames->format    = wider_format(frames->format, frame->format);
    }
    scan->nb_decoded++;
    return 0;
}

/* Of a video only the first frame is decoded, and of images all. */
static int decode(Scan *scan, const AVPacket *packet)
{
    int err;

    if (scan->nb_decoded && scan->source->kind != SOURCE_IMAGES)
        return 0;

    /* The thread that gets a packet gets this pointer with it. */
    if (packet)
        scan->decoder->opaque = &scan->is_broken[av_clip(scan->frames->count - 1, 0,
                                                         scan->source->nb_images)];
    scan->frames->early_errors += avcodec_send_packet(scan->decoder, packet) < 0;
    while ((err = avcodec_receive_frame(scan->decoder, scan->frame)) != AVERROR(EAGAIN) &&
           err != AVERROR_EOF) {
        if (err < 0 && scan->source->kind == SOURCE_IMAGES)
            return bad_image(scan);
        if (err < 0) {
            scan->frames->early_errors++;
            break;
        }
        TRY(take_frame(scan, scan->frame));
    }
    return 0;
}

static void add_packet(Scan *scan, const AVPacket *packet)
{
    const Source *source = scan->source;
    Frames *frames       = scan->frames;

    if (packet->dts != AV_NOPTS_VALUE) {
        const double gap = ((double)packet->dts - scan->last_dts) *
                           av_q2d(source->video->time_base);

        if (source->context->iformat->flags & AVFMT_TS_DISCONT &&
            scan->last_dts != AV_NOPTS_VALUE && (gap < 0 || gap > LONGEST_GAP))
            frames->timing = TIMING_JUMPS;
        scan->last_dts = packet->dts;
    }
    if (packet->flags & AV_PKT_FLAG_DISCARD)
        return;
    if (packet->pts == AV_NOPTS_VALUE)
        frames->timing = TIMING_MISSING;

    frames->list                  = pool_grow(frames->list, frames->count, sizeof(Frame));
    frames->list[frames->count++] = (Frame) { packet->pts, !!(packet->flags & AV_PKT_FLAG_KEY) };
}

/* Many demuxers end at a cut as they would at the end, and log no error. */
static int is_cut_short(const Scan *scan)
{
    const AVFormatContext *context = scan->source->context;

    /* A recording of a broadcast starts and stops anywhere. */
    if (context->iformat->flags & AVFMT_TS_DISCONT)
        return 0;
    return scan->has_stumps ||
           (!strcmp(context->iformat->name, "yuv4mpegpipe") && scan->end < avio_size(context->pb));
}

static int read_packets(Scan *scan)
{
    const Source *source  = scan->source;
    const int64_t guessed = source->context->duration <= 0 || !source->rate.num ? 0 :
        av_rescale_q(source->context->duration, AV_TIME_BASE_Q, av_inv_q(source->rate));
    Progress progress = progress_start("Reading", guessed);
    int err           = 0;

    while (!stop_requested() && (err = av_read_frame(source->context, scan->packet)) >= 0) {
        scan->has_stumps |= scan->packet->flags & AV_PKT_FLAG_CORRUPT;
        scan->end         = scan->packet->pos + scan->packet->size;
        if (scan->packet->stream_index == source->video->index && scan->packet->size) {
            add_packet(scan, scan->packet);
            TRY(decode(scan, scan->packet));
            progress_update(&progress, scan->frames->count);
        }
        av_packet_unref(scan->packet);
    }
    log_status("");
    if (stop_requested())
        return -1;

    scan->frames->damage = text("%s", source_complaint() ? source_complaint() :
                                      err != AVERROR_EOF ? av_err2str(err) :
                                      is_cut_short(scan) ? "a packet is incomplete" : "");
    return decode(scan, NULL);
}

static int open_decoder(Scan *scan)
{
    const Source *source = scan->source;
    int err              = avcodec_parameters_to_context(scan->decoder, source->video->codecpar);

    scan->decoder->pkt_timebase = source->video->time_base;
    scan->decoder->thread_count = source->kind != SOURCE_IMAGES;

    /* JPEG's decoder would make up the rest of an image that is cut short. */
    if (name_is_image(source->name) && scan->decoder->codec_id == AV_CODEC_ID_MJPEG)
        scan->decoder->err_recognition |= AV_EF_EXPLODE;
    if (scan->decoder->codec_id == AV_CODEC_ID_EXR) {
        scan->decoder->thread_type = FF_THREAD_FRAME;
        scan->decoder->execute2    = execute_blocks;
    }
    if (err < 0 || (err = avcodec_open2(scan->decoder, NULL, NULL)) < 0)
        return FAIL("the video of %s cannot be decoded: %s", source->name, av_err2str(err));
    return 0;
}

static int compare_frames(const void *a, const void *b)
{
    return FFDIFFSIGN(((const Frame *)a)->pts, ((const Frame *)b)->pts);
}

/* Packets from before the first frame that decodes give none. */
static void sort_frames(Frames *frames, int64_t first_pts)
{
    if (frames->timing != TIMING_SOUND)
        return;

    qsort(frames->list, frames->count, sizeof(Frame), compare_frames);
    while (frames->count > 1 && frames->list->pts < first_pts) {
        frames->list++;
        frames->count--;
    }
    for (int i = 1; i < frames->count; i++)
        if (frames->list[i].pts == frames->list[i - 1].pts)
            frames->timing = TIMING_SHARED;
}

int frames_list(Frames *frames, Source *source)
{
    const AVCodec *codec = avcodec_find_decoder(source->video->codecpar->codec_id);
    Scan scan = {
        .frames   = frames,
        .source   = source,
        .decoder  = checked(avcodec_alloc_context3(codec)),
        .packet   = checked(av_packet_alloc()),
        .frame    = checked(av_frame_alloc()),
        .last_dts = AV_NOPTS_VALUE,
    };
    int err;

    *frames        = (Frames) { 0 };
    scan.is_broken = pool_alloc(source->nb_images + 1);
    if ((err = open_decoder(&scan)) >= 0)
        err = read_packets(&scan);
    avcodec_free_context(&scan.decoder);
    av_packet_free(&scan.packet);
    av_frame_free(&scan.frame);
    TRY(err);

    if (scan.nb_decoded < source->nb_images)
        return bad_image(&scan);
    if (!scan.nb_decoded || !frames->count)
        return FAIL("no frame of %s can be decoded", source->name);

    sort_frames(frames, scan.first_pts);
    frames->late_streams = source->context->nb_streams - source->nb_streams;
    return 0;
}

int frames_save(const Frames *frames, const char *path)
{
    AVBPrint content;

    av_bprint_init(&content, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&content, "%s\n" HEADER "\n", frames->damage, frames->count, frames->timing,
               frames->early_errors, frames->late_streams, frames->format, frames->is_mixed,
               frames->has_fields, frames->extras);
    for (int i = 0; i < frames->count; i++)
        av_bprintf(&content, "%" PRId64 " %d\n", frames->list[i].pts, frames->list[i].is_key);
    return file_write_text(path, text_of(&content));
}

int frames_load(Frames *frames, const char *path)
{
    char *content = file_read(path), *line = content ? strchr(content, '\n') : NULL;
    int count;

    *frames = (Frames) { .damage = content };
    if (!line)
        return 0;
    *line++ = 0;
    if (av_sscanf(line, HEADER, &count, &frames->timing, &frames->early_errors,
                  &frames->late_streams, &frames->format, &frames->is_mixed,
                  &frames->has_fields, &frames->extras) != 8)
        return 0;

    while ((line = strchr(line, '\n')) && line[1]) {
        const int64_t pts = strtoll(line + 1, &line, 10);

        frames->list                  = pool_grow(frames->list, frames->count, sizeof(Frame));
        frames->list[frames->count++] = (Frame) { pts, strtol(line, &line, 10) };
    }
    return count && frames->count == count;
}

int frames_are_rounded(const Frames *frames, const Source *source)
{
    int64_t last = -1;
    int is_exact = 1;

    if (!frames->count || frames->timing != TIMING_SOUND || source->rate.num <= 0)
        return 0;

    for (int i = 0; i < frames->count; i++) {
        const AVRational tick = source->video->time_base, period = av_inv_q(source->rate);
        const int64_t time    = frames->list[i].pts - frames->list[0].pts;
        const int64_t number  = av_rescale_q(time, tick, period);

        if (number == last || llabs(av_rescale_q(number, period, tick) - time) > 1)
            return 0;
        is_exact &= !av_compare_ts(time, tick, number, period);
        last      = number;
    }
    return !is_exact;
}
