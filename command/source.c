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
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavcodec/avcodec.h"
#include "libavutil/avstring.h"
#include "libavutil/crc.h"

#include "log.h"
#include "source.h"
#include "stop.h"

#define IDENTITY_BYTES (1 << 20)
#define STANDARD_INPUT "/dev/stdin"
#define PLAYLISTS      "concat,hls,dash,imf"

/* libavformat goes on after damage, and tells of it only in its log. */
static const AVFormatContext *watched;
static char complaint[256];

static av_printf_format(3, 0) void listen(void *from, int level, const char *format, va_list values)
{
    if (from && from == watched && level <= AV_LOG_ERROR && !*complaint) {
        vsnprintf(complaint, sizeof(complaint), format, values);
        complaint[strcspn(complaint, "\n")] = 0;
    }
}

const char *source_complaint(void)
{
    return *complaint ? complaint : NULL;
}

static int is_interrupted(void *unused)
{
    return stop_requested();
}

/* Takes ffmpeg's own arguments for an input, so that both see the same streams. */
static int open_arguments(AVFormatContext **context, const List *arguments, int watch)
{
    const AVInputFormat *demuxer = NULL;
    AVDictionary *options        = NULL;
    int err                      = av_dict_set(&options, "scan_all_pmts", "1", 0);

    for (int i = 0; err >= 0 && i < arguments->count - 2; i += 2) {
        if (!strcmp(arguments->items[i], "-f"))
            demuxer = av_find_input_format(arguments->items[i + 1]);
        else
            err = av_dict_set(&options, arguments->items[i] + 1, arguments->items[i + 1], 0);
    }

    av_log_set_callback(listen);
    *context                                = checked(avformat_alloc_context());
    (*context)->interrupt_callback.callback = is_interrupted;
    if (err >= 0)
        err = avformat_open_input(context, arguments->items[arguments->count - 1], demuxer,
                                  &options);
    av_dict_free(&options);

    if (watch) {
        watched    = *context;
        *complaint = 0;
    }
    if (err >= 0)
        err = avformat_find_stream_info(*context, NULL);
    if (err < 0)
        avformat_close_input(context);
    return err;
}

static List file_arguments(const char *path)
{
    List arguments = { 0 };

    /* FFmpeg would take these signs for a pattern. A disc's subtitles show only when they come. */
    if (name_is_image(path) && strpbrk(path, "%*?{"))
        ADD(&arguments, "-f", "image2", "-pattern_type", "none");
    else
        ADD(&arguments, "-probesize", "200M", "-analyzeduration", "200M");
    ADD(&arguments, "-i", name_url(path));
    return arguments;
}

int media_open(AVFormatContext **context, const char *path)
{
    const List arguments = file_arguments(path);

    return open_arguments(context, &arguments, 0);
}

AVStream *media_video(const AVFormatContext *context)
{
    for (unsigned i = 0; i < context->nb_streams; i++) {
        AVStream *stream = context->streams[i];

        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            return stream;
    }
    return NULL;
}

const char *source_image(const Source *source, int index)
{
    return numbered_name(&source->numbered, source->first_number + index);
}

static void add_file(Source *source, const char *path)
{
    if (!source->files.count)
        source->path = system_real_path(path);
    file_set_add(&source->files, path);
}

/* FFmpeg would find no sequence that starts late, and end one at a gap or an empty file. */
static int find_images(Source *source, const char *fps)
{
    const char *folder = system_real_path(name_folder(source->name));
    const char *prefix = name_base(source->numbered.before), *digits;
    Numbered absolute  = source->numbered;
    List names         = { 0 };

    if (folder)
        TRY(folder_list(&names, folder));
    source->first_number = INT_MAX;
    for (int i = 0; i < names.count; i++) {
        const long long number = av_strstart(names.items[i], prefix, &digits) ?
                                 strtoll(digits, NULL, 10) : -1;

        if (number >= 0 && number < INT_MAX - names.count &&
            !strcmp(name_base(numbered_name(&absolute, number)), names.items[i])) {
            source->first_number = FFMIN(source->first_number, number);
            source->nb_images++;
        }
    }
    if (!source->nb_images)
        return FAIL("%s does not exist", source->name);

    for (int i = 0; i < source->nb_images; i++) {
        const char *image   = source_image(source, i);
        const FileInfo info = system_file_info(image);

        if (info.kind != FILE_PLAIN)
            return FAIL("the images have a gap: %s does not exist", image);
        if (!info.size)
            return FAIL("%s is empty", image);
        add_file(source, image);
    }

    absolute.before = name_join(folder, prefix);
    ADD(&source->arguments, "-f", "image2", "-framerate", fps,
        "-start_number", text("%d", source->first_number), "-i", numbered_url(&absolute));
    return 0;
}

/* Phones store a photograph as tiles, each of which looks like a video. */
static int is_tiled(const AVFormatContext *context)
{
    for (unsigned i = 0; i < context->nb_stream_groups; i++)
        if (context->stream_groups[i]->type == AV_STREAM_GROUP_PARAMS_TILE_GRID)
            return 1;
    return 0;
}

static int find_video(Source *source)
{
    const int err = open_arguments(&source->context, &source->arguments, 1);
    const AVCodecParameters *video;

    if (stop_requested())
        return -1;
    if (err < 0)
        return FAIL("%s cannot be read: %s.%s", source->name, av_err2str(err),
                    err != AVERROR_INVALIDDATA ? "" :
                    " It is damaged, or of a kind that needs ./configure --full");
    if (!(source->video = media_video(source->context)))
        return FAIL("%s has no video", source->name);
    if (is_tiled(source->context))
        return FAIL("%s is a picture in tiles. Convert it to PNG or TIFF first", source->name);

    video = source->video->codecpar;
    if (video->codec_id == AV_CODEC_ID_NONE)
        return FAIL("the video of %s has a codec that FFmpeg does not know", source->name);
    if (!avcodec_find_decoder(video->codec_id))
        return log_lacking(avcodec_get_name(video->codec_id), "decoder");

    source->is_list    = av_match_name(source->context->iformat->name, PLAYLISTS);
    source->nb_streams = source->context->nb_streams;
    source->format     = video->format;
    source->rate       = av_guess_frame_rate(source->context, source->video, NULL);
    if (source->context->start_time != AV_NOPTS_VALUE)
        source->origin = av_rescale_q(source->context->start_time, AV_TIME_BASE_Q,
                                      source->video->time_base);
    return 0;
}

int source_open(Source *source, const char *name, const char *fps)
{
    const int is_stdin       = !strcmp(name, "-");
    const enum FileKind kind = is_stdin ? FILE_STREAM : system_file_info(name).kind;
    const char *folder       = system_real_path(name_folder(name));

    *source = (Source) { .name = name, .format = AV_PIX_FMT_NONE };

    if (kind == FILE_STREAM) {
        source->kind = SOURCE_PIPE;
        if (is_stdin && system_file_info(STANDARD_INPUT).kind == FILE_PLAIN)
            add_file(source, STANDARD_INPUT);
        ADD(&source->arguments, "-i", is_stdin ? "pipe:0" : name_url(name));
        return 0;
    }

    if (kind == FILE_ABSENT && numbered_parse(&source->numbered, name)) {
        source->kind = SOURCE_IMAGES;
        TRY(find_images(source, fps));
    } else if (kind == FILE_PLAIN && folder) {
        source->arguments = file_arguments(name_join(folder, name_base(name)));
        add_file(source, name);
    } else {
        return FAIL("%s does not exist", name);
    }
    return find_video(source);
}

void source_close(Source *source)
{
    watched = NULL;
    avformat_close_input(&source->context);
}

const char *source_identity(const Source *source)
{
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE);
    const int is_many  = source->kind == SOURCE_IMAGES;
    uint8_t *start     = pool_alloc(IDENTITY_BYTES);
    int64_t size       = 0;
    uint32_t sum       = 0;
    FILE *file;

    if (source->kind == SOURCE_PIPE)
        return "a pipe";

    for (int i = 0; i < FFMAX(source->nb_images, 1); i++) {
        const FileInfo info = system_file_info(is_many ? source_image(source, i) : source->name);
        const char *facts   = text("%d %" PRId64 " %" PRId64, source->first_number + i, info.size,
                                   info.modified);

        size += info.size;
        sum   = av_crc(table, sum, facts, strlen(facts));
    }
    if ((file = fopen(is_many ? source_image(source, 0) : source->name, "rb"))) {
        sum = av_crc(table, sum, start, fread(start, 1, IDENTITY_BYTES, file));
        fclose(file);
    }
    return text("%" PRId64 " bytes with the mark %08" PRIx32, size, sum);
}
