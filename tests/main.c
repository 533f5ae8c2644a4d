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
 * process of its own, and prints the time that each took. Check's variables,
 * such as CK_RUN_SUITE, narrow the run. With CK_FORK=no, the tests of a suite
 * can share this process and its device.
 *
 * With --list it runs nothing, and prints the suite and the tag of each case.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/time.h"

#include "filter/driver.h"
#include "store.h"
#include "suites.h"

#define MAX_SUITES 128
#define TIMEOUT    600 ///< seconds: only a hang takes this long

typedef struct Entry {
    const char *name;
    void (*fill)(Suite *suite);
} Entry;

static Entry entries[MAX_SUITES];
static int nb_entries;

static const char *listed; ///< with --list, the suite that is being filled

static int forks;

static clock_t cpu_start;
static int64_t wall_start;

void register_suite(const char *name, void (*fill)(Suite *suite))
{
    av_assert0(nb_entries < MAX_SUITES);
    entries[nb_entries++] = (Entry){ name, fill };
}

static void start_clocks(void)
{
    cpu_start  = clock();
    wall_start = av_gettime_relative();
}

static void end_test(void)
{
    driver_expect_idle();
    if (forks)
        driver_close();
    printf("%7.2f s CPU %7.2f s wall  %s\n", (double)(clock() - cpu_start) / CLOCKS_PER_SEC,
           (av_gettime_relative() - wall_start) / 1e6, tcase_name());
    fflush(stdout);
}

TCase *add_case(Suite *suite, const char *name, const char *tag)
{
    TCase *tcase = tcase_create(name);

    if (listed)
        printf("%s %s\n", listed, tag ? tag : "-");
    tcase_add_checked_fixture(tcase, start_clocks, end_test);
    tcase_set_timeout(tcase, TIMEOUT);
    tcase_set_tags(tcase, tag);
    suite_add_tcase(suite, tcase);
    return tcase;
}

/* It lies beside the folder of this program. */
static void open_store(void)
{
    char program[4096] = "", path[sizeof(program)] = "";

    av_assert0(readlink("/proc/self/exe", program, sizeof(program) - 1) > 0);
    av_strlcatf(path, sizeof(path), "%s/../store", av_dirname(program));
    store_open(path);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

int main(int argc, char **argv)
{
    const int lists = argc == 2 && !strcmp(argv[1], "--list");

    if (argc > 1 && !lists) {
        fprintf(stderr, "Usage: [CK_RUN_SUITE=NAME] [CK_RUN_CASE=NAME] %s [--list]\n", argv[0]);
        return EXIT_FAILURE;
    }

    SRunner *runner = srunner_create(NULL);

    forks = srunner_fork_status(runner) == CK_FORK;
    open_store();
    qsort(entries, nb_entries, sizeof(*entries), by_name);
    for (int i = 0; i < nb_entries; i++) {
        Suite *suite = suite_create(entries[i].name);

        listed = lists ? entries[i].name : NULL;
        entries[i].fill(suite);
        srunner_add_suite(runner, suite);
    }
    if (!lists)
        srunner_run_all(runner, CK_ENV);

    const int run    = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);

    driver_close();
    srunner_free(runner);
    if (!run && !lists)
        fprintf(stderr, "No test matches the CK_ variables and the tags of this pass.\n");
    return (run || lists) && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
