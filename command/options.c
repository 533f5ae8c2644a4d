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

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavfilter/avdenoise/reach.h"
#include "libavutil/avstring.h"
#include "libavutil/avutil.h"
#include "libavutil/mem.h"
#include "libavutil/parseutils.h"

#include "log.h"
#include "options.h"
#include "version.h"

static const char help[] =
    "Usage: avdenoise [OPTION...] IN OUT\n"
    "Removes noise from video, and keeps the other streams, the times and the tags.\n"
    "IN and OUT are files, folders, numbered images as in scan/%06d.dpx, or - for a pipe.\n"
    "The same command resumes a job that was stopped.\n"
    "\n"
    "Denoising\n"
    "  -p, --preset NAME      veryfast, fast, medium, slow or veryslow [medium]\n"
    "  -s, --strength S       0 to 10; more removes more [1]\n"
    "  -o, --options OPTIONS  any options of the filter, as in dirt=1:keep=0.3;\n"
    "                         further filters may follow a comma\n"
    "      --before FILTERS   filters to run first, as in setfield=tff\n"
    "  -g, --gpus LIST        devices by number or name, as in 0,1\n"
    "\n"
    "Files\n"
    "  -e, --encode FLAGS     ffmpeg's flags for the output, as in '-c:v libx265 -crf 20'\n"
    "      --fps RATE         the frame rate of numbered images [24]\n"
    "      --salvage          accept what can be read of a damaged video\n"
    "      --extension EXT    of the videos that are written to a folder [mkv]\n"
    "      --redo             in a folder, also do the files that have an output\n"
    "\n"
    "Looking first\n"
    "      --compare TIME     write the picture at TIME, before and after, to the image OUT\n"
    "      --measure          print the noise of IN as JSON; there is no OUT\n"
    "\n"
    "Chunks\n"
    "      --chunk-size N     frames in a chunk [" AV_STRINGIFY(DEFAULT_CHUNK_SIZE) "]\n"
    "      --overlap N        frames that a chunk reads past each end [enough]\n"
    "      --keep-chunks      leave OUT.chunks when the job is done\n"
    "      --list             print the numbers of the chunks that are not done\n"
    "      --chunk N          do only that chunk\n"
    "      --join             join the chunks into OUT\n"
    "\n"
    "  -q, --quiet            show only warnings and errors\n"
    "  -h, --help             show this text\n"
    "      --version          show the version\n";

enum {
    BEFORE = UCHAR_MAX + 1, FPS, SALVAGE, EXTENSION, REDO, COMPARE, MEASURE, CHUNK_SIZE, OVERLAP,
    KEEP_CHUNKS, LIST, CHUNK, JOIN, VERSION,
};

static const struct option long_options[] = {
    { "preset",      required_argument, NULL, 'p' },
    { "strength",    required_argument, NULL, 's' },
    { "options",     required_argument, NULL, 'o' },
    { "before",      required_argument, NULL, BEFORE },
    { "gpus",        required_argument, NULL, 'g' },
    { "encode",      required_argument, NULL, 'e' },
    { "fps",         required_argument, NULL, FPS },
    { "salvage",     no_argument,       NULL, SALVAGE },
    { "extension",   required_argument, NULL, EXTENSION },
    { "redo",        no_argument,       NULL, REDO },
    { "compare",     required_argument, NULL, COMPARE },
    { "measure",     no_argument,       NULL, MEASURE },
    { "chunk-size",  required_argument, NULL, CHUNK_SIZE },
    { "overlap",     required_argument, NULL, OVERLAP },
    { "keep-chunks", no_argument,       NULL, KEEP_CHUNKS },
    { "list",        no_argument,       NULL, LIST },
    { "chunk",       required_argument, NULL, CHUNK },
    { "join",        no_argument,       NULL, JOIN },
    { "quiet",       no_argument,       NULL, 'q' },
    { "help",        no_argument,       NULL, 'h' },
    { "version",     no_argument,       NULL, VERSION },
    { NULL },
};

static int parse_count(int *count, const char *name, const char *value, int least)
{
    char *end;
    const long long number = strtoll(value, &end, 10);

    if (end == value || *end || number < least || number > INT_MAX)
        return FAIL("--%s needs a whole number from %d up, not \"%s\"", name, least, value);
    *count = number;
    return 0;
}

static int set_mode(Options *options, enum Mode mode)
{
    if (options->mode != MODE_DENOISE)
        return FAIL("give only one of --compare, --measure, --list, --chunk and --join");
    options->mode = mode;
    return 0;
}

/* The denoiser's own options end where a filter graph would end them. */
static void add_settings(Options *options, const char *value)
{
    const char *rest = value;

    av_free(checked(av_get_token(&rest, "[,;")));
    if (rest > value)
        ADD(&options->settings, text("%.*s", (int)(rest - value), value));
    if (*rest)
        ADD(&options->after, rest);
}

static void add_gpus(Options *options, const char *value)
{
    char *state, *gpu = av_strtok(text("%s", value), ",", &state);

    for (; gpu; gpu = av_strtok(NULL, ",", &state))
        ADD(&options->gpus, gpu);
}

static int take_option(Options *options, int option, const char *value)
{
    AVRational rate;

    switch (option) {
    case 'p':         ADD(&options->settings, text("preset=%s", value));   return 0;
    case 's':         ADD(&options->settings, text("strength=%s", value)); return 0;
    case 'o':         add_settings(options, value);                        return 0;
    case 'g':         add_gpus(options, value);                            return 0;
    case 'q':         log_be_quiet();                                      return 0;
    case SALVAGE:     options->salvage     = 1;                            return 0;
    case REDO:        options->redo        = 1;                            return 0;
    case KEEP_CHUNKS: options->keep_chunks = 1;                            return 0;
    case EXTENSION:   options->extension   = value + (*value == '.');      return 0;
    case 'e':         return flags_parse(&options->flags, value);
    case CHUNK_SIZE:  return parse_count(&options->chunk_size, "chunk-size", value, 1);
    case OVERLAP:     return parse_count(&options->overlap, "overlap", value, 0);
    case MEASURE:     return set_mode(options, MODE_MEASURE);
    case LIST:        return set_mode(options, MODE_LIST);
    case JOIN:        return set_mode(options, MODE_JOIN);
    case CHUNK:
        TRY(parse_count(&options->chunk, "chunk", value, 0));
        return set_mode(options, MODE_CHUNK);
    case COMPARE:
        if (av_parse_time(&options->time, value, 1) < 0 || options->time < 0)
            return FAIL("--compare needs a time such as 90 or 1:30.5, not \"%s\"", value);
        return set_mode(options, MODE_COMPARE);
    case BEFORE:
        if (*value)
            ADD(&options->before, value);
        return 0;
    case FPS:
        if (av_parse_video_rate(&rate, value) < 0)
            return FAIL("--fps needs a rate such as 25 or 24000/1001, not \"%s\"", value);
        options->fps = value;
        return 0;
    case 'h':
        fputs(help, stdout);
        return 1;
    case VERSION:
        printf("avdenoise %s, with FFmpeg %s\n", version, av_version_info());
        return 1;
    default:
        return FAIL("avdenoise --help lists the options");
    }
}

int options_parse(Options *options, int argc, char **argv)
{
    int option, nb_names;

    *options = (Options) { .fps = "24", .extension = "mkv", .overlap = AVDN_MAX_REACH };

    while ((option = getopt_long(argc, argv, "p:s:o:g:e:qh", long_options, NULL)) >= 0) {
        const int err = take_option(options, option, optarg);

        if (err)
            return err;
    }

    nb_names = options->mode == MODE_MEASURE ? 1 : 2;
    if (argc - optind != nb_names || !*argv[optind] || !*argv[argc - 1])
        return FAIL(nb_names == 1 ? "name one input: avdenoise --measure IN" :
                    "name the input and the output: avdenoise IN OUT. --help says more");
    options->in  = argv[optind];
    options->out = argv[optind + 1];
    return 0;
}

int options_set(const Options *options, const char *name)
{
    return !!strstr(text(":%s", list_join(&options->settings, ":")), text(":%s=", name));
}

int options_have_filters(const Options *options)
{
    return options->before.count || options->after.count;
}
