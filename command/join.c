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

#include "libavcodec/hevc/hevc.h"
#include "libavutil/crc.h"
#include "libavutil/intreadwrite.h"

#include "chunks.h"
#include "ffmpeg.h"
#include "graph.h"
#include "join.h"
#include "log.h"
#include "streams.h"

#define LIST "list"

/* The bytes of an HEVCDecoderConfigurationRecord before its arrays of units. */
#define HVCC_ARRAYS 23

typedef struct Header {
    int64_t     start;
    int         hides_start; ///< from the demuxer, which then has to be told
    const char *encoder;
    const char *format; ///< all that must be alike, since the first chunk's header serves them all
} Header;

/* libavformat finds no start in Matroska with fewer frames than the codec may reorder. */
static int64_t find_start(AVFormatContext *context, const AVStream *video)
{
    AVPacket *packet = checked(av_packet_alloc());
    int64_t start    = video->start_time;

    if (start == AV_NOPTS_VALUE && av_read_frame(context, packet) >= 0)
        start = packet->pts;
    av_packet_free(&packet);
    return start;
}

/* x265 ends its header with an SEI that tells of the machine, and so differs between runs. */
static int size_without_sei(const AVCodecParameters *codec)
{
    const uint8_t *data = codec->extradata;
    const int size      = codec->extradata_size;
    int end             = HVCC_ARRAYS;

    if (codec->codec_id != AV_CODEC_ID_HEVC)
        return size;

    while (end + 3 <= size && (data[end] & 0x3f) != HEVC_NAL_SEI_PREFIX) {
        int nb_units = AV_RB16(data + end + 1);

        for (end += 3; nb_units && end + 2 <= size; nb_units--)
            end += 2 + AV_RB16(data + end);
    }
    return FFMIN(end, size);
}

static int read_header(Header *header, const char *path)
{
    AVFormatContext *context = NULL;
    const AVStream *video    = media_open(&context, path) < 0 ? NULL : media_video(context);
    const int64_t start      = video ? find_start(context, video) : AV_NOPTS_VALUE;
    const int is_valid       = start != AV_NOPTS_VALUE;

    if (is_valid) {
        const AVCodecParameters *codec   = video->codecpar;
        const AVDictionaryEntry *encoder = av_dict_get(video->metadata, "encoder", NULL, 0);
        const uint32_t sum               = !codec->extradata ? 0 :
            av_crc(av_crc_get_table(AV_CRC_32_IEEE), 0, codec->extradata, size_without_sei(codec));

        header->start   = av_rescale_q(start, video->time_base, AV_TIME_BASE_Q);
        header->encoder = text("%s", encoder ? encoder->value : "");
        header->format  = text("%d %d %d %d %d %d %d %" PRIu32, codec->codec_id, codec->width,
                               codec->height, codec->format, codec->color_range,
                               codec->color_space, video->time_base.den, sum);

        header->hides_start = video->start_time == AV_NOPTS_VALUE;
    }
    avformat_close_input(&context);
    return is_valid ? 0 : FAIL("%s cannot be read. Delete it, and it is made again", path);
}

static void list_chunk(List *lines, const Job *job, int number, const Header *header)
{
    ADD(lines, text("file %s", name_base(chunk_file(job, number))));
    if (header->hides_start)
        ADD(lines, text("inpoint %s", graph_time(header->start)));
}

/* For FFmpeg's concat demuxer. Each chunk lasts until the next one starts. */
static int write_list(const Job *job, Header *first)
{
    List lines = { 0 };
    Header last;

    TRY(read_header(first, chunk_file(job, 0)));
    last = *first;
    list_chunk(&lines, job, 0, first);

    for (int number = 1; number < chunks_count(job); number++) {
        Header header;

        TRY(read_header(&header, chunk_file(job, number)));
        if (strcmp(header.format, first->format))
            return chunks_give_up(job, "it changes its size, format or colour tags");
        ADD(&lines, text("duration %s", graph_time(header.start - last.start)));
        list_chunk(&lines, job, number, &header);
        last = header;
    }
    return file_write_text(work_path(&job->work, LIST), list_join(&lines, "\n"));
}

static int join_videos(const Job *job, Report *report)
{
    const int64_t origin = av_rescale_q(job->source.origin, job->source.video->time_base,
                                        AV_TIME_BASE_Q);
    /* From elsewhere, the demuxer would read the folder's name as a URL. */
    Ffmpeg ffmpeg  = { .folder = job->work.folder };
    List arguments = { 0 };
    Header first;

    TRY(write_list(job, &first));
    ADD(&arguments, "-copyts", "-itsoffset", graph_time(first.start), "-f", "concat",
        "-auto_convert", "0", "-i", LIST, "-itsoffset", graph_time(-origin));
    list_add(&arguments, job->source.arguments.items);

    ADD(&arguments, "-map", "0:0", "-c:0", "copy");
    TRY(streams_carry(&arguments, job, 1));
    ADD(&arguments, "-metadata:s:0", text("encoder=%s", first.encoder));
    list_add(&arguments, job->options->flags.file.items);
    output_arguments(&arguments, &job->output, 0);

    TRY(ffmpeg_run(&ffmpeg, &arguments, progress_start("Joining", job->frames.count)));
    if (ffmpeg.report.muxed != report->muxed)
        return FAIL("the chunks joined into %" PRId64 " frames, not %" PRId64 ". One in %s is "
                    "damaged", ffmpeg.report.muxed, report->muxed, job->work.folder);
    return 0;
}

int join_chunks(const Job *job, Report *report)
{
    List missing = { 0 };

    for (int number = 0; number < chunks_count(job); number++)
        if (!chunk_is_done(job, number, report))
            ADD(&missing, text("%d", number));
    if (missing.count)
        return FAIL("these chunks are not done: %s", list_join(&missing, ", "));

    /* Images are in their places already. This only names the streams that stay behind. */
    if (job->output.kind == OUTPUT_IMAGES)
        return streams_carry(&(List) { 0 }, job, 0);
    return join_videos(job, report);
}
