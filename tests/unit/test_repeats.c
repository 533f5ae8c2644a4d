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
 * Which frames count as repeats, and that a chunk agrees with the whole stream.
 */

#include <string.h>

#include "libavfilter/avdenoise/schedule/repeats.h"

#include "tests/suites.h"

#include "numbers.h"

#define LONGEST 40

/*
 * A letter for each frame. N brings new noise, and n faint noise. M has moved
 * with its noise, and = is an exact copy.
 */
static AvdnSummary summarise(char letter, int first)
{
    /* A first frame is measured on itself, where texture may pass for noise. */
    if (first)
        return (AvdnSummary) { .variance = 36 };

    switch (letter) {
    case 'N': return (AvdnSummary) { .change = 40, .variance = 36   };
    case 'n': return (AvdnSummary) { .change = 4,  .variance = 0.3f };
    case 'M': return (AvdnSummary) { .change = 40, .variance = 0.3f };
    default:  return (AvdnSummary) { .repeat = 1 };
    }
}

/* Writes + for a repeat, and . for any other. Returns the most frames that waited. */
static int judge(char *verdicts, const char *frames, int count)
{
    AvdnRepeats repeats = { 0 };
    int waited          = 0;

    for (int i = 0; i <= count; i++) {
        enum AvdnVerdict verdict;

        if (i < count)
            ff_avdn_repeats_push(&repeats, summarise(frames[i], !i));
        repeats.ended = i == count;
        ck_assert_int_le(repeats.pushed - repeats.decided, AVDN_MAX_UNDECIDED);
        while ((verdict = ff_avdn_repeats_next(&repeats)) != AVDN_VERDICT_WAIT)
            *verdicts++ = verdict == AVDN_VERDICT_REPEAT ? '+' : '.';
        if (repeats.pushed - repeats.decided > waited)
            waited = repeats.pushed - repeats.decided;
    }
    *verdicts = 0;
    return waited;
}

START_TEST(near_copies_count_in_short_runs_between_new_noise)
{
    static const char *const streams[][2] = {
        { "NnnNnnNnn",    ".++.++.++"    },
        { "NnnnNnnnNnnn", ".+++.+++.+++" },
        { "NNn=NN=nN",    "..++..++."    },
        { "NNnnnnNN",     "........"     },
        { "NNn===NN",     "...+++.."     },
        { "Nnnnnnnnnn",   ".........."   },
        { "NnnNNNNnn",    "........."    },
        { "NNMMNNMNN",    "........."    },
        { "NNnMnMNN",     "........"     },
        { "N======nN",    ".++++++.."    },
    };
    char verdicts[LONGEST + 1];

    for (int i = 0; i < sizeof(streams) / sizeof(*streams); i++) {
        judge(verdicts, streams[i][0], strlen(streams[i][0]));
        ck_assert_msg(!strcmp(verdicts, streams[i][1]), "%s gives %s", streams[i][0], verdicts);
    }
}
END_TEST

START_TEST(new_noise_and_exact_copies_never_wait)
{
    char verdicts[LONGEST + 1];

    ck_assert_int_eq(judge(verdicts, "NNN==NM=======NN", 16), 0);
}
END_TEST

/* Only the runs at the ends of a chunk may differ, and not even those if nothing repeats. */
START_TEST(a_hurried_verdict_goes_by_the_past)
{
    static const char frames[] = "NnNnnNMnNnnnnn=", expected[] = "...++....+++..+";
    AvdnRepeats repeats        = { 0 };

    for (int i = 0; frames[i]; i++) {
        ff_avdn_repeats_push(&repeats, summarise(frames[i], !i));
        ck_assert_msg(ff_avdn_repeats_hurry(&repeats) ==
                      (expected[i] == '+' ? AVDN_VERDICT_REPEAT : AVDN_VERDICT_NEW), "frame %d", i);
    }
}
END_TEST

START_TEST(a_chunk_agrees_with_the_whole)
{
    random_seed("chunks");
    for (int trial = 0; trial < 4000; trial++) {
        const int first = random_int(1, 8), count = random_int(2, LONGEST - 16);
        char frames[LONGEST + 1] = "", whole[LONGEST + 1], chunk[LONGEST + 1];

        for (int i = 0; i < LONGEST; i++)
            frames[i] = "NMnnnnnnnNN="[random_int(0, trial % 2 ? 8 : 11)];
        judge(whole, frames, LONGEST);
        judge(chunk, frames + first, count);

        const int margin = strchr(whole, '+') ? AVDN_MAX_COPIES : 0;
        for (int i = margin; i < count - margin; i++)
            if (chunk[i] != whole[first + i])
                ck_abort_msg("%s gives %s, but from %d on %s", frames, whole, first, chunk);
    }
}
END_TEST

SUITE(repeats)
{
    TCase *tcase = add_case(suite, "repeats", NULL);

    tcase_add_test(tcase, near_copies_count_in_short_runs_between_new_noise);
    tcase_add_test(tcase, new_noise_and_exact_copies_never_wait);
    tcase_add_test(tcase, a_hurried_verdict_goes_by_the_past);
    tcase_add_test(tcase, a_chunk_agrees_with_the_whole);
}
