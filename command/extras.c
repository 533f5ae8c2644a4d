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

#include "libavcodec/avcodec.h"

#include "extras.h"
#include "log.h"
#include "source.h"

static const struct {
    enum AVFrameSideDataType type;
    const char              *name;
} kinds[] = {
    { AV_FRAME_DATA_A53_CC,                     "closed captions" },
    { AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, "HDR10's mastering display" },
    { AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,        "HDR10's light levels" },
    { AV_FRAME_DATA_DYNAMIC_HDR_PLUS,           "HDR10+" },
    { AV_FRAME_DATA_DOVI_METADATA,              "Dolby Vision" },
    { AV_FRAME_DATA_ICC_PROFILE,                "the ICC profile" },
    { AV_FRAME_DATA_STEREO3D,                   "the stereo layout" },
    { AV_FRAME_DATA_SPHERICAL,                  "the 360-degree projection" },
};

int extras_of(const AVFrame *frame)
{
    int extras = 0;

    for (int i = 0; i < FF_ARRAY_ELEMS(kinds); i++)
        extras |= !!av_frame_get_side_data(frame, kinds[i].type) << i;
    return extras;
}

static int decode_first(AVFormatContext *context, const AVStream *video, AVFrame *frame)
{
    const AVCodec *codec    = avcodec_find_decoder(video->codecpar->codec_id);
    AVCodecContext *decoder = checked(avcodec_alloc_context3(codec));
    AVPacket *packet        = checked(av_packet_alloc());
    int err                 = avcodec_parameters_to_context(decoder, video->codecpar);

    if (err >= 0)
        err = avcodec_open2(decoder, codec, NULL);
    while (err >= 0 && (err = avcodec_receive_frame(decoder, frame)) == AVERROR(EAGAIN)) {
        if (av_read_frame(context, packet) < 0)
            err = avcodec_send_packet(decoder, NULL);
        else
            err = packet->stream_index == video->index ? avcodec_send_packet(decoder, packet) : 0;
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    return err;
}

void extras_check(int extras, const char *path)
{
    AVFormatContext *context = NULL;
    const AVStream *video    = !extras || media_open(&context, path) < 0 ? NULL :
                                                                           media_video(context);
    AVFrame *frame           = checked(av_frame_alloc());
    List lost                = { 0 };

    if (video && decode_first(context, video, frame) >= 0)
        for (int i = 0; i < FF_ARRAY_ELEMS(kinds); i++)
            if ((extras & ~extras_of(frame)) >> i & 1)
                ADD(&lost, kinds[i].name);
    if (lost.count)
        log_warning("left out, by this encoder or container: %s", list_join(&lost, ", "));

    av_frame_free(&frame);
    avformat_close_input(&context);
}
