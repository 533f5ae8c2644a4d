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

#include "libavcodec/avcodec.h"
#include "libavformat/avformat.h"
#include "libavutil/avstring.h"
#include "libavutil/opt.h"

#include "flags.h"
#include "log.h"

#define SPACES " \t\r\n"

/* The flags of the ffmpeg program itself, which its libraries cannot tell of. */
#define WITHOUT_VALUE "an,sn,dn,vn,y,n,shortest,bitexact,autoscale,noautoscale,copyts,xerror," \
                      "stats,nostats,nostdin,hide_banner"
#define NO_EFFECT     "y,n,stats,nostats,nostdin,hide_banner"
#define FILTERS       "filter,filter_complex,lavfi,filter_script"
#define OURS          "i,map,vn,v,loglevel"
#define OF_A_STREAM   "c,q,qscale,tag,pix_fmt,s,aspect,force_key_frames,bsf"
#define OF_THE_FILE   "an,sn,dn,f,metadata,map_chapters,disposition,timecode,timestamp," \
                      "strict,bitexact"

static const struct {
    const char *name, *meaning;
} aliases[] = {
    { "vcodec", "c:v" },   { "acodec", "c:a" },      { "scodec", "c:s" },   { "vb", "b:v" },
    { "ab", "b:a" },       { "aq", "q:a" },          { "vtag", "tag:v" },   { "vf", "filter:v" },
    { "af", "filter:a" },  { "vframes", "frames:v" },
};

static List split(const char *line)
{
    List words = { 0 };

    while (*(line += strspn(line, SPACES))) {
        char *word = pool_alloc(strlen(line) + 1), *to = word;

        while (*line && !strchr(SPACES, *line)) {
            const char *end = strchr("'\"", *line) ? strchr(line + 1, *line) : NULL;

            if (end) {
                memcpy(to, line + 1, end - line - 1);
                to  += end - line - 1;
                line = end + 1;
            } else {
                *to++ = *line++;
            }
        }
        ADD(&words, word);
    }
    return words;
}

static int class_has(const AVClass *class, const char *name, int kind)
{
    return !!av_opt_find(&class, name, NULL, AV_OPT_FLAG_ENCODING_PARAM | kind,
                         AV_OPT_SEARCH_CHILDREN | AV_OPT_SEARCH_FAKE_OBJ);
}

/* Returns the letter of the streams that a flag is for, or 0 if it is for none in particular. */
static char kind_of(const char *name, const char *streams)
{
    if (*streams && strchr("asdt", *streams))
        return *streams;
    if (av_match_name(name, OF_THE_FILE))
        return 0;
    if (av_match_name(name, OF_A_STREAM) ||
        class_has(avcodec_get_class(), name, AV_OPT_FLAG_VIDEO_PARAM))
        return !*streams || av_match_name(streams, "v,v:0,0") ? 'v' : 'o';
    return class_has(avcodec_get_class(), name, AV_OPT_FLAG_AUDIO_PARAM) ? 'a' : 0;
}

static int add_flag(Flags *flags, const char *flag, const char *value)
{
    const char *meaning = flag + 1, *name, *streams;
    char kind;

    for (int i = 0; i < FF_ARRAY_ELEMS(aliases); i++)
        if (!strcmp(meaning, aliases[i].name))
            meaning = aliases[i].meaning;
    name    = text("%.*s", (int)strcspn(meaning, ":"), meaning);
    streams = meaning + strlen(name) + !!strchr(meaning, ':');
    name    = strcmp(name, "codec") ? name : "c";
    kind    = kind_of(name, streams);

    if (av_match_name(name, FILTERS) && kind != 'a')
        return FAIL("%s would replace the denoiser. Give filters with --before, or after a comma, "
                    "as in -o strength=1,bwdif", flag);
    if (av_match_name(name, OURS))
        return FAIL("--encode cannot take %s: avdenoise chooses inputs, streams and log", flag);
    if (av_match_name(name, NO_EFFECT))
        return 0;

    ADD(&flags->names, kind ? text("%s:%c", name, kind) : name);
    if (kind == 'v' && value) {
        if (!strcmp(name, "c") && !strcmp(flags->encoder = value, "copy"))
            return FAIL("%s copy would leave the video as it is", flag);
        ADD(&flags->video, text("-%s:v:0", name), value);
    } else if (!strcmp(name, "f")) {
        flags->muxer = value;
    } else {
        ADD(&flags->file, flag, value);
        if (!strcmp(name, "strict"))
            ADD(&flags->video, "-strict:v:0", value);
        if (!kind && !av_match_name(name, OF_THE_FILE) && !class_has(avformat_get_class(), name, 0))
            flags->whole = flag;
    }
    return 0;
}

int flags_parse(Flags *flags, const char *line)
{
    const List words = split(line);

    for (int i = 0; i < words.count; i++) {
        const char *flag = words.items[i], *value = NULL;

        /* ffmpeg would write to such a word as a file. */
        if (flag[0] != '-' || !flag[1] || flag[1] == '-')
            return FAIL("\"%s\" in --encode is neither a flag nor the value of one", flag);
        if (!av_match_name(flag + 1, WITHOUT_VALUE) && !(value = words.items[++i]))
            return FAIL("%s in --encode needs a value", flag);
        TRY(add_flag(flags, flag, value));
    }
    return 0;
}

int flags_have(const Flags *flags, const char *names)
{
    for (int i = 0; i < flags->names.count; i++)
        if (av_match_name(flags->names.items[i], names))
            return 1;
    return 0;
}
