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

#include "tags.h"

/* These tell how a stream or a file was written, and not what it shows. */
static const char *const of_the_encoding[] = {
    "BPS", "NUMBER_OF_", "_STATISTICS_", "DURATION", "alpha_mode",
};
static const char *const of_the_container[] = {
    "encoder", "major_brand", "minor_version", "compatible_brands", "handler_name", "vendor_id",
    "software", "mimetype", "filename",
};

static int is_among(const char *key, const char *const *prefixes, int count)
{
    for (int i = 0; i < count; i++)
        if (av_stristart(key, prefixes[i], NULL))
            return 1;
    return 0;
}

#define IS_AMONG(key, prefixes) is_among(key, prefixes, FF_ARRAY_ELEMS(prefixes))

#define FOR_TAGS(tag, tags) \
    for (const AVDictionaryEntry *(tag) = NULL; ((tag) = av_dict_iterate(tags, tag));)

/* The tags of the file come first, and then those of each stream. */
static const AVDictionary *tags_at(const AVFormatContext *context, unsigned index)
{
    return index ? context->streams[index - 1]->metadata : context->metadata;
}

static const char *find(const AVFormatContext *context, const char *key)
{
    for (unsigned i = 0; i <= context->nb_streams; i++) {
        const AVDictionaryEntry *tag = av_dict_get(tags_at(context, i), key, NULL, 0);

        if (tag)
            return tag->value;
    }
    return NULL;
}

void tags_of_stream(List *arguments, const AVStream *stream, int input, int place, int is_encoded)
{
    ADD(arguments, text("-map_metadata:s:%d", place), text("%d:s:%d", input, stream->index));
    FOR_TAGS(tag, stream->metadata)
        if (is_encoded && IS_AMONG(tag->key, of_the_encoding))
            ADD(arguments, text("-metadata:s:%d", place), text("%s=", tag->key));
}

/* QuickTime has a short list of tags, which all players read, and another form for any at all,
 * in which phones keep their place and model. That one has no room for cover art. */
static void choose_form(List *arguments, const Job *job)
{
    const AVDictionary *tags = job->source.context->metadata;
    AVDictionary *wanted     = NULL;

    FOR_TAGS(tag, tags)
        if (!IS_AMONG(tag->key, of_the_container) && !av_match_name(tag->key, "timecode,reel_name"))
            checked(av_dict_set(&wanted, tag->key, tag->value, 0) < 0 ? NULL : wanted);

    if (wanted && !container_holds_tags(job->output.muxer, wanted, job->output.trial))
        ADD(arguments, "-movflags", "+use_metadata_tags");
    av_dict_free(&wanted);
}

void tags_of_file(List *arguments, const Job *job, int input, int has_cover)
{
    static const char *const moving[] = { "timecode", "reel_name" };
    const int is_quicktime = job->output.container->flags & CONTAINER_QUICKTIME;
    const int is_mxf       = !strcmp(job->output.muxer->name, "mxf");
    const char *date       = find(job->source.context, "creation_time");

    /* Unless it is told, ffmpeg drops the creation time. */
    ADD(arguments, "-map_metadata", text("%d", input), "-map_chapters", text("%d", input));
    ADD(arguments, "-metadata", "major_brand=", "-metadata", "minor_version=",
        "-metadata", "compatible_brands=");

    /* FFmpeg reads a date that QuickTime has in both forms as a list, and cannot write that. */
    if (date && strchr(date, ';'))
        ADD(arguments, "-metadata", text("creation_time=%.*s", (int)strcspn(date, ";"), date));

    /* MXF has these for the file, and the others for the video. */
    for (int i = 0; i < FF_ARRAY_ELEMS(moving); i++) {
        const char *value = find(job->source.context, moving[i]);

        if (value)
            ADD(arguments, is_mxf ? "-metadata" : "-metadata:s:0", text("%s=%s", moving[i], value));
    }
    if (is_quicktime && !has_cover)
        choose_form(arguments, job);
}

/* A container may have a name of its own for a tag. */
static int has_value(const AVFormatContext *context, const char *value)
{
    for (unsigned i = 0; i <= context->nb_streams; i++)
        FOR_TAGS(tag, tags_at(context, i))
            if (!strcmp(tag->value, value))
                return 1;
    return 0;
}

List tags_lost(const AVFormatContext *source, const AVFormatContext *result)
{
    List lost = { 0 };

    for (unsigned i = 0; i <= source->nb_streams; i++)
        FOR_TAGS(tag, tags_at(source, i))
            if (!IS_AMONG(tag->key, of_the_encoding) && !IS_AMONG(tag->key, of_the_container) &&
                strcmp(tag->value, "und") && !find(result, tag->key) &&
                !has_value(result, tag->value) && !list_has(&lost, tag->key))
                ADD(&lost, tag->key);
    return lost;
}
