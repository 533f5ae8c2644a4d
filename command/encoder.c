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

#include "libavcodec/avcodec.h"
#include "libavcodec/codec_desc.h"
#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

#include "encoder.h"
#include "log.h"

/* These take every frame for progressive unless they are told. */
#define TOLD_OF_FIELDS "libx264,mpeg2video,prores_ks"
#define TAKES_NO_RGB   "libx264,libx265,libsvtav1,mpeg2video,prores_ks"
#define WHOLE_CHROMA   "libx264,libx265" ///< these take no size that splits a sample of chroma
#define COUNTS_FRAMES  "mpeg1video,mpeg2video,mpeg4"

/* Ticks in a second, at the least, so that the video keeps its place against the sound. */
#define FINE_CLOCK 10000

/* The quality at which what an encoder adds is hard to see. */
static const struct {
    const char *encoders, *flag, *value;
} qualities[] = {
    { "libx264,libx265", "crf",  "18" },
    { "libsvtav1",       "crf",  "24" },
    { "mpeg2video,wmv2", "q",    "2" },
    { "mjpeg",           "q",    "1" },
    { "mjpeg",           "qmin", "1" },
};

static void set(Job *job, const char *flag, const char *value)
{
    ADD(&job->encoder, text("-%s:v:0", flag), value);
}

static int is_deep(const AVPixFmtDescriptor *format)
{
    return format && format->comp[0].depth > 8;
}

static const AVCodec *default_encoder(const Job *job)
{
    const Output *output = &job->output;
    const char *names    = output->container->video;
    const char *plain    = text("x.%s", name_extension(output->name));
    const AVCodec *codec = NULL;
    char *name, *state;

    if (!names || !*names) {
        if (names)
            codec = avcodec_find_encoder(av_guess_codec(output->muxer, NULL, plain, NULL,
                                                        AVMEDIA_TYPE_VIDEO));
        if (!codec)
            log_error("no encoder is known for %s. Use .mkv or .png, or name one with --encode",
                      output->name);
        return codec;
    }

    /* Few players take H.264 of more than 8 bits, which HDR needs. */
    if (is_deep(av_pix_fmt_desc_get(job->source.format))) {
        if (!strcmp(output->muxer->name, "mp4"))
            names = text("libx265,libsvtav1,%s", names);
        else if (!strcmp(output->muxer->name, "mpegts"))
            names = text("libx265,%s", names);
    }

    name = av_strtok(text("%s", names), ",", &state);
    for (; name && !codec; name = av_strtok(NULL, ",", &state))
        codec = avcodec_find_encoder_by_name(name);
    if (!codec) {
        names = output->container->video;
        log_error("there is no encoder for %s that players know. Use .mkv or .mov, or name one "
                  "with --encode '-c:v NAME'", output->name);
        log_lacking(text("%.*s", (int)strcspn(names, ","), names), "encoder");
    }
    return codec;
}

static int takes_format(const AVCodec *codec, enum AVPixelFormat format)
{
    const enum AVPixelFormat *formats = NULL;
    int count                         = 0;

    avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0,
                                 (const void **)&formats, &count);
    for (int i = 0; i < count; i++)
        if (formats[i] == format)
            return 1;
    return 0;
}

static void set_format(Job *job, const AVCodec *codec)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(job->source.format);
    const int has_alpha              = format && format->flags & AV_PIX_FMT_FLAG_ALPHA;
    const int is_rgb = format && format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
    const int is_444 = is_rgb || (format && format->nb_components > 2 && !format->log2_chroma_w);

    if (!strcmp(codec->name, "prores_ks") && !flags_have(&job->options->flags, "profile:v")) {
        set(job, "profile", has_alpha || is_444 ? "4444" : "hq");
        set(job, "pix_fmt", has_alpha ? "yuva444p10" : is_444 ? "yuv444p10" : "yuv422p10");
    } else if (job->output.container->flags & CONTAINER_DELIVERY) {
        set(job, "pix_fmt", is_deep(format) && av_match_name(codec->name, "libx265,libsvtav1") ?
                            "yuv420p10" : "yuv420p");
    } else if (!strcmp(job->output.muxer->name, "image2") && format && is_deep(format) &&
               !options_have_filters(job->options) && takes_format(codec, job->source.format)) {
        /* Left to negotiation, a 16-bit scan gains an alpha channel. */
        set(job, "pix_fmt", format->name);
    }

    /* FFmpeg would convert by BT.601 and not say so, where players assume BT.709. */
    if (is_rgb && av_match_name(codec->name, TAKES_NO_RGB))
        set(job, "colorspace", job->source.video->codecpar->color_primaries == AVCOL_PRI_BT2020 ?
                               "bt2020nc" : "bt709");
}

static int codes_fields(const Job *job, const AVCodec *codec)
{
    const AVStream *video = job->source.video;

    return video && !job->options->flags.encoder && !options_have_filters(job->options) &&
           (job->frames.has_fields || video->codecpar->field_order > AV_FIELD_PROGRESSIVE) &&
           av_match_name(codec->name, TOLD_OF_FIELDS);
}

static void set_defaults(Job *job, const AVCodec *codec)
{
    const char *muxer = job->output.muxer->name;

    set(job, "c", codec->name);
    set_format(job, codec);

    for (int i = 0; i < FF_ARRAY_ELEMS(qualities); i++)
        if (av_match_name(codec->name, qualities[i].encoders) &&
            !flags_have(&job->options->flags, "b:v,q:v,qscale:v,crf:v,qp:v"))
            set(job, qualities[i].flag, qualities[i].value);

    if (!strcmp(codec->name, "ffv1"))
        set(job, "level", "3");
    if (!strcmp(codec->name, "mpeg2video") && strcmp(muxer, "mpegts")) {
        set(job, "maxrate", "50M");
        set(job, "bufsize", "8M");
    }
    if (codes_fields(job, codec))
        set(job, "flags", "+ildct+ilme");
}

/* Editors would take the rounded times of Matroska or FLV for a variable rate. */
static void restore_rate(Job *job)
{
    const Source *source = &job->source;
    const int scale      = (FINE_CLOCK - 1) / source->rate.num + 1;
    const int64_t period = (int64_t)source->rate.den * scale;
    int64_t start;

    job->time_base = (AVRational) { 1, source->rate.num * scale };
    start = av_rescale_q(job->frames.list->pts - source->origin, source->video->time_base,
                         job->time_base);
    job->fitting = text(",settb=1/%d,setpts=%" PRId64 "+%" PRId64 "*round((PTS-(%" PRId64 "))/%"
                        PRId64 ")", job->time_base.den, start, period, start, period);

    /* The last frame's duration does not follow from the next one's time. */
    set(job, "bsf", text("setts=pts=PTS:dts=DTS:duration=%" PRId64, period));
}

/* Unless it is told, ffmpeg rounds times to the nominal rate, and repeats or drops frames. */
static void set_timing(Job *job, const AVCodec *codec)
{
    const int container = job->output.container->flags;

    job->fitting   = "";
    job->time_base = job->source.video ? job->source.video->time_base : AV_TIME_BASE_Q;
    if (flags_have(&job->options->flags, "r,fpsmax,fps_mode,vsync"))
        return;

    if (container & CONTAINER_COUNTED || av_match_name(codec->name, COUNTS_FRAMES)) {
        set(job, "fps_mode", container & CONTAINER_GAPLESS ? "cfr" : "vfr");
        if (job->source.rate.num > 0)
            job->time_base = av_inv_q(job->source.rate);
        return;
    }
    set(job, "fps_mode", "passthrough");

    /* Y4M's rate is its time base. */
    if (strcmp(job->output.muxer->name, "yuv4mpegpipe"))
        set(job, "enc_time_base", "filter");
    if (container & CONTAINER_QUICKTIME && !options_have_filters(job->options) &&
        frames_are_rounded(&job->frames, &job->source))
        restore_rate(job);
}

/* FFmpeg squeezes full range for FFV1 and its like, which leave the tag to the container. It also
 * forgets where the chroma of such video lies, though it does not move it. */
static void set_range(Job *job)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(job->source.format);
    const AVCodecParameters *video   = format ? job->source.video->codecpar : NULL;

    if (!video || video->color_range != AVCOL_RANGE_JPEG ||
        format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) ||
        !(job->output.container->flags & CONTAINER_RANGE))
        return;

    set(job, "color_range", "pc");
    if (video->chroma_location && !options_have_filters(job->options) &&
        !flags_have(&job->options->flags, "pix_fmt:v,s:v"))
        set(job, "chroma_sample_location", av_chroma_location_name(video->chroma_location));
}

/* Odd sizes and NTSC's 486 interlaced lines would be refused. */
static void fit_size(Job *job, const AVCodec *codec)
{
    const Flags *flags    = &job->options->flags;
    const int is_delivery = !flags->encoder && job->output.container->flags & CONTAINER_DELIVERY;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(job->source.format);
    int across, down;

    if (!format || !av_match_name(codec->name, WHOLE_CHROMA) ||
        options_have_filters(job->options) || flags_have(flags, "pix_fmt:v,s:v"))
        return;

    across = is_delivery || format->log2_chroma_w ? 2 : 1;
    down   = (is_delivery || format->log2_chroma_h ? 2 : 1) << codes_fields(job, codec);

    job->is_cropped = job->source.video->codecpar->width % across ||
                      job->source.video->codecpar->height % down;
    if (job->is_cropped)
        job->fitting = text("%s,crop=%d*trunc(iw/%d):%d*trunc(ih/%d):0:0", job->fitting, across,
                            across, down, down);
}

int encoder_choose(Job *job)
{
    const char *name = job->options->flags.encoder;
    const AVCodec *codec;

    job->encoder = (List) { 0 };
    if (name) {
        const AVCodecDescriptor *kind = avcodec_descriptor_get_by_name(name);

        if (!(codec = avcodec_find_encoder_by_name(name)) &&
            !(kind && (codec = avcodec_find_encoder(kind->id))))
            return log_lacking(name, "encoder");
    } else {
        if (!(codec = default_encoder(job)))
            return -1;
        set_defaults(job, codec);
    }

    /* Apple's players need this tag, and Y4M this flag for more than 8 bits. */
    if (codec->id == AV_CODEC_ID_HEVC && job->output.container->flags & CONTAINER_QUICKTIME)
        set(job, "tag", "hvc1");
    if (!strcmp(job->output.muxer->name, "yuv4mpegpipe"))
        ADD(&job->encoder, "-strict", "-1");

    set_timing(job, codec);
    set_range(job);
    fit_size(job, codec);
    list_add(&job->encoder, job->options->flags.video.items);
    return 0;
}
