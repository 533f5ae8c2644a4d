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

#include <limits.h>
#include <string.h>

#include "libavcodec/avcodec.h"
#include "libavcodec/codec_desc.h"
#include "libavutil/avstring.h"

#include "log.h"
#include "streams.h"
#include "tags.h"

#define LEAVE  NULL
#define COPY   "copy"
#define ATTACH "attach"

#define LOSSY_SOUND      "aac,libopus,wmav2"
#define BITS_PER_CHANNEL 96000
#define USUAL_RATE       48000

/* Opus has one layout for each number of channels, and refuses the 5.1 of AC-3 and DTS. */
static const char *const opus_layouts[] = {
    "mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1",
};

static int is_cover(const AVStream *stream)
{
    return !!(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

static const char *describe(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    const char *type               = av_get_media_type_string(codec->codec_type);

    return text("stream %d (%s, %s)", stream->index,
                is_cover(stream) ? "cover art" : type ? type : "unknown",
                codec->codec_id ? avcodec_get_name(codec->codec_id) :
                                  av_fourcc2str(codec->codec_tag));
}

/* Timecode travels as a tag, chapters as chapters, and a disc's navigation is void. */
static int is_needless(const Job *job, const AVCodecParameters *codec)
{
    const Flags *flags = &job->options->flags;

    switch (codec->codec_type) {
    case AVMEDIA_TYPE_AUDIO:    return flags_have(flags, "an");
    case AVMEDIA_TYPE_SUBTITLE: return flags_have(flags, "sn");
    case AVMEDIA_TYPE_DATA:     return flags_have(flags, "dn") ||
                                       codec->codec_id == AV_CODEC_ID_DVD_NAV ||
                                       av_match_name(av_fourcc2str(codec->codec_tag), "tmcd,text");
    default:                    return 0;
    }
}

static int can_copy(const Job *job, const AVStream *stream)
{
    return container_holds(job->output.muxer, stream, job->output.trial);
}

static const char *sound_encoder(const Job *job, const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    const char *name               = job->output.container->sound;
    const AVCodec *own             = avcodec_find_encoder(job->output.muxer->audio_codec);

    /* A broadcast may announce sound that it never carries. */
    if (!codec->ch_layout.nb_channels || !codec->sample_rate)
        return LEAVE;
    if (!flags_have(&job->options->flags, "b:a,q:a,ar:a,ac:a,filter:a") && can_copy(job, stream))
        return COPY;

    if (!name)
        return own ? own->name : LEAVE;
    if (!strcmp(name, "flac") && flags_have(&job->options->flags, "b:a,q:a"))
        return "aac";
    if (!strcmp(name, "pcm") || (!strcmp(name, "flac") && codec->ch_layout.nb_channels > 8))
        return av_get_bytes_per_sample(codec->format) > 2 ? "pcm_s24le" : "pcm_s16le";
    return name;
}

/* Pictures cannot become text. */
static const char *subtitle_encoder(const Job *job, const AVStream *stream)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);

    if (can_copy(job, stream))
        return COPY;
    if (!codec || !avcodec_find_decoder(codec->id))
        return LEAVE;
    if (codec->props & AV_CODEC_PROP_TEXT_SUB)
        return job->output.container->text;
    return codec->props & AV_CODEC_PROP_BITMAP_SUB &&
           job->output.container->flags & CONTAINER_FILES ? "dvdsub" : LEAVE;
}

static const char *choose(const Job *job, const AVStream *stream)
{
    const int container = job->output.container->flags;

    if (container & CONTAINER_ALONE)
        return LEAVE;

    if (is_cover(stream) && container & CONTAINER_FILES)
        return ATTACH;
    if (is_cover(stream))
        return container & CONTAINER_COVERS &&
               av_match_name(avcodec_get_name(stream->codecpar->codec_id), "mjpeg,png,bmp") ?
               COPY : LEAVE;

    switch (stream->codecpar->codec_type) {
    case AVMEDIA_TYPE_AUDIO:      return sound_encoder(job, stream);
    case AVMEDIA_TYPE_SUBTITLE:   return subtitle_encoder(job, stream);
    case AVMEDIA_TYPE_ATTACHMENT: return container & CONTAINER_FILES ? COPY : LEAVE;
    default:                      return can_copy(job, stream) ? COPY : LEAVE;
    }
}

/* The encoders of WMA and Opus do not list their limits. */
static int most_channels(const AVCodec *encoder)
{
    const AVChannelLayout *layouts = NULL;
    int count = 0, most = 0;

    avcodec_get_supported_config(NULL, encoder, AV_CODEC_CONFIG_CHANNEL_LAYOUT, 0,
                                 (const void **)&layouts, &count);
    for (int i = 0; i < count; i++)
        most = FFMAX(most, layouts[i].nb_channels);
    return count                            ? most :
           encoder->id == AV_CODEC_ID_WMAV2 ? 2 :
           encoder->id == AV_CODEC_ID_OPUS  ? FF_ARRAY_ELEMS(opus_layouts) : INT_MAX;
}

static int takes_rate(const AVCodec *encoder, int rate)
{
    const int *rates = NULL;
    int count        = 0;

    avcodec_get_supported_config(NULL, encoder, AV_CODEC_CONFIG_SAMPLE_RATE, 0,
                                 (const void **)&rates, &count);
    for (int i = 0; i < count; i++)
        if (rates[i] == rate)
            return 1;
    return !count && (encoder->id != AV_CODEC_ID_WMAV2 || rate <= USUAL_RATE);
}

/* ffmpeg would resample and mix down in silence, or fail. Returns words for what changes. */
static const char *fit_sound(List *arguments, const Job *job, const AVCodecParameters *codec,
                             const AVCodec *encoder, int place)
{
    const Flags *flags  = &job->options->flags;
    const int channels  = FFMIN(codec->ch_layout.nb_channels, most_channels(encoder));
    const char *changes = "";

    if (!flags_have(flags, "ar:a") &&
        (!strcmp(job->output.muxer->name, "mxf") || !takes_rate(encoder, codec->sample_rate))) {
        ADD(arguments, text("-ar:%d", place), text("%d", USUAL_RATE));
        changes = text(" at %d Hz", USUAL_RATE);
    }
    if (!flags_have(flags, "ac:a") && channels < codec->ch_layout.nb_channels) {
        ADD(arguments, text("-ac:%d", place), text("%d", channels));
        changes = text("%s, mixed down to %d channels", changes, channels);
    } else if (!flags_have(flags, "ac:a") && channels > 2 && encoder->id == AV_CODEC_ID_OPUS) {
        ADD(arguments, text("-ch_layout:%d", place), opus_layouts[channels - 1]);
        changes = text("%s, laid out as %s", changes, opus_layouts[channels - 1]);
    }
    if (av_match_name(encoder->name, LOSSY_SOUND))
        ADD(arguments, text("-b:%d", place), text("%d", BITS_PER_CHANNEL * channels));
    return changes;
}

static int convert(List *arguments, const Job *job, const AVStream *stream, const char *encoder,
                   int place)
{
    const AVCodecParameters *codec = stream->codecpar;
    const int is_sound             = codec->codec_type == AVMEDIA_TYPE_AUDIO;
    const AVCodec *found           = avcodec_find_encoder_by_name(encoder);

    if (flags_have(&job->options->flags, is_sound ? "c:a" : "c:s")) {
        if (is_sound && !strcmp(job->output.muxer->name, "mxf"))
            ADD(arguments, text("-ar:%d", place), text("%d", USUAL_RATE));
        return 0;
    }

    if (!avcodec_find_decoder(codec->codec_id))
        return log_lacking(avcodec_get_name(codec->codec_id), "decoder");
    if (!found)
        return log_lacking(encoder, "encoder");

    log_info("Converted: %s, to %s%s", describe(stream), encoder,
             is_sound ? fit_sound(arguments, job, codec, found, place) : "");
    return 0;
}

/* As a stream of Matroska, cover art would become a video of one frame. */
static int attach(List *arguments, const Job *job, const AVStream *stream, int place)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    const char *type = codec && codec->mime_types ? codec->mime_types[0] : "image/jpeg";
    const char *path = work_path(&job->work, text("cover%d", stream->index));
    const char *flag = text("-metadata:s:%d", place);

    const AVDictionaryEntry *name = av_dict_get(stream->metadata, "filename", NULL, 0);

    TRY(file_write(path, stream->attached_pic.data, stream->attached_pic.size));
    ADD(arguments, "-attach", name_url(path), flag, text("mimetype=%s", type), flag,
        name ? text("filename=%s", name->value) :
               text("filename=cover.%s", strcmp(type, "image/jpeg") ? name_base(type) : "jpg"));
    return 0;
}

/* Unless it is told, ffmpeg makes the first of several streams of a kind the default. */
static void set_disposition(List *arguments, const AVStream *stream, int place)
{
    List names = { 0 };

    for (int bit = 0; bit < 31; bit++)
        if (stream->disposition & 1 << bit)
            ADD(&names, av_disposition_to_string(1 << bit));
    ADD(arguments, text("-disposition:%d", place), names.count ? list_join(&names, "+") : "0");
}

static void carry_unseen(List *arguments, const Job *job)
{
    const Container *container = job->output.container;

    if (container->flags & CONTAINER_ALONE)
        return;
    ADD(arguments, "-map", "0:a?", "-c:a", COPY, "-map", "0:s?", "-c:s",
        container->text && !(container->flags & CONTAINER_FILES) ? container->text : COPY);
    if (container->flags & CONTAINER_FILES)
        ADD(arguments, "-map", "0:t?");
}

int streams_carry(List *arguments, const Job *job, int input)
{
    const Source *source = &job->source;
    const char **fates   = pool_alloc((source->nb_streams + 1) * sizeof(*fates));
    const int has_tags   = !flags_have(&job->options->flags, "map_metadata");
    int place = 1, has_cover = 0;

    if (source->kind == SOURCE_PIPE) {
        if (has_tags)
            ADD(arguments, "-map_metadata", "0");
        carry_unseen(arguments, job);
        return 0;
    }

    for (int i = 0; i < source->nb_streams; i++) {
        const AVStream *stream = source->context->streams[i];

        if (stream == source->video || is_needless(job, stream->codecpar))
            continue;
        if (!(fates[i] = choose(job, stream)))
            log_warning("%s is left out: it cannot go into this output", describe(stream));
        if (!fates[i] || !strcmp(fates[i], ATTACH))
            continue;

        ADD(arguments, "-map", text("%d:%d", input, i), text("-c:%d", place), fates[i]);
        if (strcmp(fates[i], COPY))
            TRY(convert(arguments, job, stream, fates[i], place));
        else if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover(stream))
            log_info("Copied, not denoised: %s", describe(stream));
        if (has_tags)
            tags_of_stream(arguments, stream, input, place, strcmp(fates[i], COPY));
        set_disposition(arguments, stream, place++);
        has_cover |= is_cover(stream);
    }

    /* ffmpeg puts attached files after all that is mapped. */
    for (int i = 0; i < source->nb_streams; i++)
        if (fates[i] && !strcmp(fates[i], ATTACH))
            TRY(attach(arguments, job, source->context->streams[i], place++));

    set_disposition(arguments, source->video, 0);
    if (has_tags) {
        tags_of_stream(arguments, source->video, input, 0, 1);
        tags_of_file(arguments, job, input, has_cover);
    }
    return 0;
}
