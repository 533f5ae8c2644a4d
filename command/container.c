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

#include <string.h>

#include "libavutil/avstring.h"

#include "container.h"
#include "names.h"
#include "pool.h"

#define LOSSLESS_LAST "libx264,libsvtav1,ffv1"

static const Container containers[] = {
    { "matroska", CONTAINER_CHUNKS | CONTAINER_FILES | CONTAINER_RANGE,
      LOSSLESS_LAST, "flac", "subrip" },
    { "webm", CONTAINER_CHUNKS, "libsvtav1", "libopus", "webvtt" },
    { "mov", CONTAINER_CHUNKS | CONTAINER_QUICKTIME, "prores_ks", "pcm", "mov_text" },
    { "mp4", CONTAINER_CHUNKS | CONTAINER_QUICKTIME | CONTAINER_COVERS | CONTAINER_DELIVERY,
      "libx264,libsvtav1", "flac", "mov_text" },
    { "mxf", CONTAINER_COUNTED | CONTAINER_GAPLESS, "prores_ks", "pcm" },
    { "avi", CONTAINER_COUNTED, "libx264,ffv1", "pcm" },
    { "nut", 0, LOSSLESS_LAST, "pcm" },
    { "mpegts", CONTAINER_DELIVERY, "libx264,mpeg2video", "ac3", NULL,
      "mpeg1video,mpeg2video,mpeg4,h264,hevc,vvc,aac,aac_latm,ac3,eac3,mp2,mp3,dts,truehd,opus,"
      "s302m,dvb_subtitle,dvb_teletext,klv,timed_id3,smpte_2038" },
    { "mpeg,vob,svcd,dvd", CONTAINER_COUNTED | CONTAINER_DELIVERY, "mpeg2video", "ac3", NULL,
      "mpeg1video,mpeg2video,ac3,mp2,mp3,dts,pcm_dvd,dvd_subtitle" },
    { "asf", CONTAINER_COUNTED, "wmv2", "wmav2", NULL, "wmav1,wmav2,wmapro,wmalossless,mp3" },
    { "flv", CONTAINER_DELIVERY, "libx264", "aac", NULL, "aac,mp3" },
    { "ivf,obu", CONTAINER_ALONE, "libsvtav1" },
    { "h264", CONTAINER_ALONE, "libx264" },
    { "hevc", CONTAINER_ALONE, "libx265" },
    { "gif", CONTAINER_ALONE, "" },
    { "yuv4mpegpipe,rawvideo", CONTAINER_ALONE | CONTAINER_UNTIMED, "" },
    { "image2", CONTAINER_ALONE | CONTAINER_UNTIMED | CONTAINER_CHUNKS, "" },
};

const AVOutputFormat *container_guess(const char *path)
{
    const char *plain = text("x.%s", name_extension(path));

    /* FFmpeg takes .m4v for the few codecs of an iPod, and .mpg for MPEG-1. */
    const char *muxer = name_is_image(path)             ? "image2" :
                        av_match_ext(plain, "m4v")      ? "mp4" :
                        av_match_ext(plain, "mpg,mpeg") ? "vob" : NULL;

    return av_guess_format(muxer, muxer ? NULL : plain, NULL);
}

const Container *container_of(const AVOutputFormat *muxer, const char *path)
{
    static const Container other   = { "" };
    static const Container blu_ray = {
        "mpegts", CONTAINER_DELIVERY, "libx264,mpeg2video", "ac3", NULL,
        "mpeg2video,h264,hevc,vc1,ac3,eac3,dts,truehd,pcm_bluray,hdmv_pgs_subtitle",
    };

    if (!strcmp(muxer->name, blu_ray.muxers) && av_match_ext(path, "m2ts"))
        return &blu_ray;
    for (int i = 0; i < FF_ARRAY_ELEMS(containers); i++)
        if (av_match_name(muxer->name, containers[i].muxers))
            return &containers[i];
    return &other;
}

/* In a build with x264, Matroska's own codec is H.264, which it refuses without parameter sets. */
static enum AVCodecID trial_codec(const AVOutputFormat *muxer)
{
    return muxer->video_codec == AV_CODEC_ID_H264 &&
           avformat_query_codec(muxer, AV_CODEC_ID_MPEG4, FF_COMPLIANCE_NORMAL) > 0 ?
           AV_CODEC_ID_MPEG4 : muxer->video_codec;
}

/* Starts a file whose first stream stands in for the denoised video. */
static AVFormatContext *start_trial(const AVOutputFormat *muxer)
{
    AVFormatContext *trial = NULL;
    AVStream *video;

    avformat_alloc_output_context2(&trial, muxer, NULL, NULL);
    video = checked(avformat_new_stream(checked(trial), NULL));

    video->time_base            = (AVRational) { 1, 25 };
    video->avg_frame_rate       = (AVRational) { 25, 1 };
    video->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codecpar->codec_id   = trial_codec(muxer);
    video->codecpar->format     = AV_PIX_FMT_YUV420P;
    video->codecpar->width      = 720;
    video->codecpar->height     = 576;
    return trial;
}

static int end_trial(AVFormatContext *trial, const char *scratch, int with_trailer)
{
    const int is_written = avio_open(&trial->pb, name_url(scratch), AVIO_FLAG_WRITE) >= 0 &&
                           avformat_write_header(trial, NULL) >= 0 &&
                           (!with_trailer || av_write_trailer(trial) >= 0);

    avio_closep(&trial->pb);
    avformat_free_context(trial);
    return is_written;
}

static int knows_codec(const AVOutputFormat *muxer, const char *only,
                       const AVCodecParameters *codec)
{
    unsigned tag;

    if (only)
        return av_match_name(avcodec_get_name(codec->codec_id), only);

    /* Data is known by its tag alone. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA)
        return av_codec_get_id(muxer->codec_tag, codec->codec_tag) == codec->codec_id;
    return avformat_query_codec(muxer, codec->codec_id, FF_COMPLIANCE_NORMAL) ||
           av_codec_get_tag2(muxer->codec_tag, codec->codec_id, &tag);
}

int container_holds(const AVOutputFormat *muxer, const AVStream *stream, const char *scratch)
{
    const AVCodecParameters *codec = stream->codecpar;
    AVFormatContext *trial;
    AVStream *copy;

    if (!codec->codec_id || !knows_codec(muxer, container_of(muxer, scratch)->only, codec))
        return 0;

    trial = start_trial(muxer);
    copy  = checked(avformat_new_stream(trial, NULL));
    checked(avcodec_parameters_copy(copy->codecpar, codec) < 0 ? NULL : copy);
    copy->time_base = stream->time_base;
    if (codec->codec_type != AVMEDIA_TYPE_DATA)
        copy->codecpar->codec_tag = 0;
    return end_trial(trial, scratch, 0);
}

int container_holds_tags(const AVOutputFormat *muxer, const AVDictionary *tags,
                         const char *scratch)
{
    AVFormatContext *trial = start_trial(muxer), *result = NULL;
    int holds;

    checked(av_dict_copy(&trial->metadata, tags, 0) < 0 ? NULL : trial);
    holds = end_trial(trial, scratch, 1) &&
            avformat_open_input(&result, name_url(scratch), NULL, NULL) >= 0;
    for (const AVDictionaryEntry *tag = NULL; holds && (tag = av_dict_iterate(tags, tag));)
        holds = !!av_dict_get(result->metadata, tag->key, NULL, 0);
    avformat_close_input(&result);
    return holds;
}
