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
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

#include "extras.h"
#include "log.h"
#include "progress.h"
#include "stop.h"
#include "tags.h"
#include "verify.h"

static int64_t count_packets(AVFormatContext *context, const AVStream *video, int64_t expected)
{
    AVPacket *packet  = checked(av_packet_alloc());
    Progress progress = progress_start("Checking", expected);
    int64_t count     = 0;

    for (; !stop_requested() && av_read_frame(context, packet) >= 0; av_packet_unref(packet)) {
        count += packet->stream_index == video->index && packet->size;
        progress_update(&progress, count);
    }
    log_status("");
    av_packet_free(&packet);
    return count;
}

static int64_t count_images(const Output *output, int64_t expected)
{
    int count = 0;

    while (count < expected &&
           system_file_info(numbered_name(&output->drafts, output->first_number + count)).size)
        count++;
    return count;
}

/* Whether two formats hold the same samples, in whatever packing. */
static int is_alike(const AVPixFmtDescriptor *a, const AVPixFmtDescriptor *b)
{
    return a->nb_components == b->nb_components && a->comp[0].depth == b->comp[0].depth &&
           a->log2_chroma_w == b->log2_chroma_w && a->log2_chroma_h == b->log2_chroma_h &&
           !((a->flags ^ b->flags) & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_FLOAT));
}

static void compare_video(const Job *job, const AVCodecParameters *after)
{
    const AVCodecParameters *before = job->source.video->codecpar;
    const AVPixFmtDescriptor *from  = av_pix_fmt_desc_get(job->source.format);
    const AVPixFmtDescriptor *to    = av_pix_fmt_desc_get(after->format);

    if (job->frames.is_mixed)
        log_info("Converted: images of several pixel formats, all to %s", from->name);
    if (from && to && !is_alike(from, to))
        log_info("Converted: the pixel format, from %s to %s", from->name, to->name);
    if (av_packet_side_data_get(before->coded_side_data, before->nb_coded_side_data,
                                AV_PKT_DATA_DISPLAYMATRIX))
        log_info("Converted: the picture is turned as a player would show it");

    /* Matroska has it beside the packets, and FFmpeg's own decoders of VP8 and VP9 pass it by. */
    if (av_dict_get(job->source.video->metadata, "alpha_mode", NULL, 0) && from &&
        !(from->flags & AV_PIX_FMT_FLAG_ALPHA))
        log_warning("the alpha channel is left out: this build cannot decode that of %s",
                    avcodec_get_name(before->codec_id));

    if (from && to && !((from->flags | to->flags) & AV_PIX_FMT_FLAG_RGB) &&
        before->color_range == AVCOL_RANGE_JPEG && after->color_range != AVCOL_RANGE_JPEG)
        log_info("Converted: the range, from full to limited. Matroska would keep it");
    if (job->frames.has_fields && after->field_order <= AV_FIELD_PROGRESSIVE &&
        !options_have_filters(job->options))
        log_warning("the field order is left out of this output's header");
    if (before->color_trc != AVCOL_TRC_UNSPECIFIED && after->color_trc == AVCOL_TRC_UNSPECIFIED)
        log_warning("the colour tags are left out: they cannot go into this output");
}

/* Some containers have a default track whether or not one is asked for. */
static int marks_of(const AVFormatContext *context)
{
    int marks = 0;

    for (unsigned i = 0; i < context->nb_streams; i++)
        marks |= context->streams[i]->disposition;
    return marks & ~(AV_DISPOSITION_DEFAULT | AV_DISPOSITION_ATTACHED_PIC);
}

static void compare_files(const Job *job, const AVFormatContext *result)
{
    const AVFormatContext *source = job->source.context;
    List lost                     = tags_lost(source, result);

    for (int marks = marks_of(source) & ~marks_of(result); marks; marks &= marks - 1)
        ADD(&lost, av_disposition_to_string(marks));
    if (lost.count)
        log_warning("these tags are left out: %s", list_join(&lost, ", "));
    if (source->nb_chapters && !result->nb_chapters)
        log_warning("the chapters are left out: they cannot go into this output");
}

static int check(const Job *job, const Report *report, AVFormatContext *result)
{
    const Output *output  = &job->output;
    const AVStream *video = result ? media_video(result) : NULL;
    int64_t count;

    if (stop_requested())
        return -1;

    /* Some muxers take any codec, and write what nobody can read. */
    if (!video || !video->codecpar->width) {
        file_remove(output->draft);
        return FAIL("the video could not be read back: %s cannot hold that of this encoder",
                    output->name);
    }

    count = output->kind == OUTPUT_IMAGES ? count_images(output, report->muxed) :
                                            count_packets(result, video, report->muxed);
    if (stop_requested())
        return -1;
    if (count != report->muxed)
        return FAIL("%" PRId64 " frames were written, but %" PRId64 " could be read back",
                    report->muxed, count);

    if (job->source.context) {
        compare_video(job, video->codecpar);
        compare_files(job, result);
        extras_check(job->frames.extras, output->draft);
    }
    return 0;
}

int verify_draft(const Job *job, const Report *report)
{
    const Output *output    = &job->output;
    AVFormatContext *result = NULL;
    int err;

    if (report->repeated || report->dropped)
        log_warning("to fit a constant rate, %" PRId64 " frames were repeated and %" PRId64
                    " dropped", report->repeated, report->dropped);
    if (report->changes && job->source.kind != SOURCE_IMAGES)
        log_info("Converted: what follows a change of size, format or colour tags, to match the "
                 "start");
    if (job->is_cropped)
        log_info("Converted: the size, cropped at the right or the bottom to fit the encoder");
    if (job->frames.late_streams)
        log_warning("%d streams are left out: they begin too far into the file",
                    job->frames.late_streams);

    /* Raw video has no header to be opened by. */
    if (output->kind == OUTPUT_PIPE || !output->container->video ||
        !strcmp(output->muxer->name, "rawvideo"))
        return 0;

    media_open(&result, output->draft);
    err = check(job, report, result);
    avformat_close_input(&result);
    return err;
}
