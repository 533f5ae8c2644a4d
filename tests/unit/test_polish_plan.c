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
 * Which options give a plan a sweep of polish, without a GPU.
 */

#include <stdio.h>

#include "libavutil/macros.h"

#include "options.h"
#include "tests/suites.h"

enum Runs { NEVER, WHERE_IT_HELPS, ALWAYS };

/* A command can release a pinned sigma, so the sweep is planned for that too. */
static const struct {
    const char *options;
    enum Runs   runs;
} cases[] = {
    { "",                           WHERE_IT_HELPS },
    { "polish=auto",                WHERE_IT_HELPS },
    { "algo=collab:grouping=track", WHERE_IT_HELPS },
    { "radius=0",                   WHERE_IT_HELPS },
    { "sigma=5",                    WHERE_IT_HELPS },
    { "shrink=hard",                WHERE_IT_HELPS },
    { "measure=1",                  NEVER         },
    { "grouping=best",              NEVER         },
    { "algo=nlmhq",                 NEVER         },
    { "algo=nlm",                   NEVER         },
    { "polish=off",                 NEVER         },
    { "polish=off:algo=nlm",        NEVER         },
    { "polish=on:planes=0",         NEVER         },
    { "polish=on",                  ALWAYS        },
    { "polish=on:sigma=5",          ALWAYS        },
    { "polish=on:grouping=best",    ALWAYS        },
    { "polish=on:algo=nlmhq",       ALWAYS        },
};

static enum Runs runs_polish(const char *options)
{
    const AvdnPlan plan = make_plan(options, AV_PIX_FMT_YUV420P, 64, 48, -1);
    enum Runs runs      = NEVER;

    for (int i = 0; i < plan.nb_sweeps; i++) {
        const AvdnSweep *sweep = &plan.sweeps[i];

        if (sweep->method != AVDN_METHOD_POLISH)
            continue;

        /* Were it to reach further, chunks would need a larger overlap. */
        ck_assert_msg(!sweep->radius, "%s: the reach of sweep %d", options, i);
        runs = sweep->optional ? WHERE_IT_HELPS : ALWAYS;
    }
    ck_assert_msg(runs == NEVER || plan.sweeps[plan.nb_sweeps - 1].method == AVDN_METHOD_POLISH,
                  "%s: the last sweep is not polished", options);
    return runs;
}

START_TEST(auto_polishes_groups_along_tracks_at_the_slow_presets)
{
    for (int preset = 0; preset < AVDN_NB_PRESETS; preset++) {
        for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
            const int spared = cases[i].runs == WHERE_IT_HELPS && preset < AVDN_PRESET_SLOW;
            char options[128];

            snprintf(options, sizeof(options), "preset=%d:%s", preset, cases[i].options);
            ck_assert_msg(runs_polish(options) == (spared ? NEVER : cases[i].runs), "%s", options);
        }
    }
}
END_TEST

SUITE(polish_plan)
{
    tcase_add_test(add_case(suite, "plan", NULL),
                   auto_polishes_groups_along_tracks_at_the_slow_presets);
}
