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

/**
 * @file
 * Repeats, holds and cuts, for every short run of frames.
 */

#include <string.h>

#include "libavfilter/avdenoise/schedule/cadence.h"
#include "libavutil/avstring.h"

#include "tests/suites.h"

#define LENGTH 8

/* Check's own assertions write to a file even when they hold, and these run millions of times. */
#define EXPECT(condition, script) \
    ((condition) ? (void)0 : ck_abort_msg("%s fails with %s", #condition, (script)->text))

/*
 * Frames are written as n for a new picture, c for a cut, r for a repeat, and
 * t for one with other settings. Capitals have a pinned sigma.
 * What comes of them is written as the frames of each picture that joins a
 * scene, "|" for the end of a scene, "s" for each frame of a still, and "h" for
 * each of a hold. "<" and ">" join a hold to the scene before and after it.
 */
typedef struct Script {
    char text[64];
    int  copies;   ///< of the held picture, that have not gone yet
    int  finished; ///< the held picture is a still
} Script;

static int in_scene(const Script *s)
{
    const size_t length = strlen(s->text);

    return length && strchr("1234>", s->text[length - 1]);
}

static void follow(Script *s, AvdnCues cues)
{
    for (const enum AvdnCue *cue = cues.list; *cue != AVDN_CUE_NONE; cue++) {
        switch (*cue) {
        case AVDN_CUE_TAKE:
            EXPECT(!s->copies, s);
            s->copies   = 1;
            s->finished = 0;
            break;
        case AVDN_CUE_COUNT:
            EXPECT(s->copies > 0, s);
            s->copies++;
            break;
        case AVDN_CUE_REUSE:
            EXPECT(s->finished, s);
            av_strlcat(s->text, "s", sizeof(s->text));
            break;
        case AVDN_CUE_ADMIT:
            av_strlcatf(s->text, sizeof(s->text), "%d", s->copies);
            s->copies = 0;
            break;
        case AVDN_CUE_STILL:
            EXPECT(!in_scene(s), s);
            for (s->finished = 1; s->copies; s->copies--)
                av_strlcat(s->text, "s", sizeof(s->text));
            break;
        case AVDN_CUE_OPEN:
            av_strlcat(s->text, in_scene(s) ? "<" : "", sizeof(s->text));
            for (; s->copies; s->copies--)
                av_strlcat(s->text, "h", sizeof(s->text));
            break;
        case AVDN_CUE_EXTEND:
        case AVDN_CUE_RESUME:
        case AVDN_CUE_CLOSE:
            EXPECT(av_strstart(strrchr(s->text, 0) - 1, "h", NULL), s);
            av_strlcat(s->text, *cue == AVDN_CUE_EXTEND ? "h" : *cue == AVDN_CUE_RESUME ? ">" : "|",
                       sizeof(s->text));
            break;
        default:
            if (in_scene(s))
                av_strlcat(s->text, "|", sizeof(s->text));
        }
    }
}

static Script play(AvdnCadence *cadence, const char *frames)
{
    Script script = { 0 };

    for (const char *f = frames; *f; f++)
        follow(&script, ff_avdn_cadence_next(cadence, (AvdnArrival){
            .repeat  = !!strchr("rtRT", *f),
            .cut     = av_tolower(*f) == 'c',
            .retuned = av_tolower(*f) == 't',
            .pinned  = av_tolower(*f) != *f,
        }));
    follow(&script, ff_avdn_cadence_end(cadence));
    return script;
}

static const char *const examples[][2] = {
    { "",            ""               },
    { "nnn",         "111|"           },
    { "nrnrrnrrr",   "234|"           },
    { "nncnc",       "11|11|1|"       },
    { "nnrrrrn",     "1<hhhhh>1|"     },
    { "nrrrrrrcr",   "hhhhhhh|hh|"    },
    { "nrrrrnrrrr",  "hhhhh><hhhhh|"  },
    { "ncrrrrn",     "1|hhhhh>1|"     },
    { "nrtn",        "211|"           },
    { "nrtrr",       "2<hhh|"         },
    { "nrrrrtr",     "hhhhh|hh|"      },
    { "nrrrrTRN",    "hhhhh|ss1|"     },
    { "NNRRRRN",     "1|sssss1|"      },
    { "NRRRRRRCR",   "sssssss2|"      },
    { "NRTRR",       "2|sss"          },
};

START_TEST(frames_become_these_scenes)
{
    const Script script = play(&(AvdnCadence){ 0 }, examples[_i][0]);

    ck_assert_str_eq(script.text, examples[_i][1]);
}
END_TEST

START_TEST(every_frame_comes_out_once_and_a_stream_leaves_nothing_to_the_next)
{
    static const char kinds[] = "ncrtT";
    AvdnCadence used          = { 0 };
    char frames[LENGTH + 1]   = "n";

    for (int number = 0, rest = 0; !rest; number++) {
        int count = 0;

        rest = number;
        for (int i = 1; i < LENGTH; i++, rest /= sizeof(kinds) - 1)
            frames[i] = kinds[rest % (sizeof(kinds) - 1)];

        const Script script = play(&used, frames);
        for (const char *c = script.text; *c; c++) {
            EXPECT(!av_isdigit(*c) || *c - '0' <= AVDN_MAX_COPIES, &script);
            count += av_isdigit(*c) ? *c - '0' : *c == 's' || *c == 'h';
        }
        EXPECT(count == LENGTH, &script);
        EXPECT(!strcmp(script.text, play(&(AvdnCadence){ 0 }, frames).text), &script);
    }
}
END_TEST

SUITE(cadence)
{
    TCase *tcase = add_case(suite, "cadence", NULL);

    tcase_add_loop_test(tcase, frames_become_these_scenes, 0, sizeof(examples) / sizeof(*examples));
    tcase_add_test(tcase, every_frame_comes_out_once_and_a_stream_leaves_nothing_to_the_next);
}
