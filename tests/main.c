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
 * Runs the registered suites in the order of their names, each test in a
 * process of its own. Check's variables, such as CK_RUN_SUITE, narrow the run.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avassert.h"

#include "suites.h"

#define MAX_SUITES 128
#define TIMEOUT    600 ///< seconds: only a hang takes this long

typedef struct Entry {
    const char *name;
    void (*fill)(Suite *suite);
} Entry;

static Entry entries[MAX_SUITES];
static int nb_entries;

void register_suite(const char *name, void (*fill)(Suite *suite))
{
    av_assert0(nb_entries < MAX_SUITES);
    entries[nb_entries++] = (Entry){ name, fill };
}

TCase *add_case(Suite *suite, const char *name, const char *tag)
{
    TCase *tcase = tcase_create(name);

    tcase_set_timeout(tcase, TIMEOUT);
    tcase_set_tags(tcase, tag);
    suite_add_tcase(suite, tcase);
    return tcase;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

int main(void)
{
    SRunner *runner = srunner_create(NULL);

    qsort(entries, nb_entries, sizeof(*entries), by_name);
    for (int i = 0; i < nb_entries; i++) {
        Suite *suite = suite_create(entries[i].name);

        entries[i].fill(suite);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);

    const int run    = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);

    srunner_free(runner);
    if (!run)
        fprintf(stderr, "No test matches the CK_ variables and the tags of this pass.\n");
    return run && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
