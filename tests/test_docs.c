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
 * Keeps docs/options.md in step with the options that "ffmpeg -h" lists, and
 * the manual's "-vf" lines valid. The test program must start in the top folder.
 */

#include <stdio.h>
#include <string.h>

#include "libavfilter/avfilter.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/file.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"

#include "suites.h"

#define PAGE "docs/options.md"

static const AVClass *filter_class;
static char *page;

static char *read_page(const char *path)
{
    uint8_t *bytes;
    size_t size;
    char *text;

    ck_assert_msg(av_file_map(path, &bytes, &size, 0, NULL) >= 0, "cannot read %s", path);
    text = av_asprintf("%.*s", (int)size, (const char *)bytes);
    av_file_unmap(bytes, size);
    return text;
}

static void setup(void)
{
    filter_class = avfilter_get_by_name("avdenoise_vulkan")->priv_class;
    page         = read_page(PAGE);
}

static void teardown(void)
{
    av_freep(&page);
}

static const AVOption *next_option(const AVOption *option)
{
    while ((option = av_opt_next(&filter_class, option)) && option->type == AV_OPT_TYPE_CONST)
        continue;
    return option;
}

/* Prints the names that the option takes, and returns that of its default, if it has one. */
static const char *print_choices(AVBPrint *row, const AVOption *option)
{
    const char *separator = "";
    const char *chosen    = NULL;

    for (const AVOption *c = NULL; (c = av_opt_next(&filter_class, c));) {
        if (c->type == AV_OPT_TYPE_CONST && !strcmp(c->unit, option->unit)) {
            av_bprintf(row, "%s%s", separator, c->name);
            separator = ", ";
            if (c->default_val.i64 == option->default_val.i64)
                chosen = c->name;
        }
    }
    return chosen;
}

/*
 * Prints the first three cells: name, values and default. A default of -1
 * stands for another value, which the page must spell out, so it is left open.
 */
static void print_row(AVBPrint *row, const AVOption *o)
{
    static const char *const switches[] = { "auto", "off", "on" };
    const char *chosen                  = NULL;
    char number[32];

    av_bprintf(row, "\n| `%s` | ", o->name);
    if (o->unit) {
        chosen = print_choices(row, o);

        /* A number, which "auto" leaves to other options. */
        if (av_strstart(strrchr(row->str, '|'), "| auto", NULL) && !strchr(row->str, ',')) {
            av_bprintf(row, ", or %g to %g", o->min, o->max);
            chosen = NULL;
        }
    } else if (o->type == AV_OPT_TYPE_BOOL) {
        av_bprintf(row, "%soff, on", o->min < 0 ? "auto, " : "");
        chosen = switches[o->default_val.i64 + 1];
    } else if (o->type == AV_OPT_TYPE_STRING) {
        av_bprintf(row, "file");
        chosen = o->default_val.str ? o->default_val.str : "none";
    } else {
        const double value = o->type == AV_OPT_TYPE_INT ? o->default_val.i64 : o->default_val.dbl;

        av_bprintf(row, "%g to %g", o->min, o->max);
        snprintf(number, sizeof(number), "%g", value);
        if (value != -1)
            chosen = number;
    }
    av_bprintf(row, " | ");
    if (chosen)
        av_bprintf(row, "%s |", chosen);
}

START_TEST(every_option_has_its_row)
{
    for (const AVOption *option = NULL; (option = next_option(option));) {
        AVBPrint row;

        av_bprint_init(&row, 0, AV_BPRINT_SIZE_AUTOMATIC);
        print_row(&row, option);
        ck_assert_msg(strstr(page, row.str), PAGE " needs a row that starts: %s", row.str + 1);
    }
    ck_assert_msg(!strstr(page, "| -1 |"), PAGE " gives -1 as a default: say what it stands for");
}
END_TEST

START_TEST(every_row_has_its_option)
{
    const char *end = strstr(page, "\n## Commands\n");

    ck_assert_ptr_nonnull(end);
    for (const char *at = page; (at = strstr(at + 1, "\n| `")) && at < end;) {
        char name[32];

        av_strlcpy(name, at + 4, FFMIN(strcspn(at + 4, "`") + 1, sizeof(name)));
        ck_assert_msg(av_opt_find(&filter_class, name, NULL, 0, AV_OPT_SEARCH_FAKE_OBJ),
                      PAGE " has a row for %s, which is no option", name);
    }
}
END_TEST

START_TEST(the_commands_are_listed)
{
    const char *separator = ": ";
    AVBPrint line;

    av_bprint_init(&line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprintf(&line, "These change at run time");
    for (const AVOption *option = NULL; (option = next_option(option));) {
        if (option->flags & AV_OPT_FLAG_RUNTIME_PARAM) {
            av_bprintf(&line, "%s`%s`", separator, option->name);
            separator = ", ";
        }
    }
    av_bprintf(&line, ".");
    ck_assert_msg(strstr(page, line.str), PAGE " needs the line: %s", line.str);
}
END_TEST

static const char *const pages_with_filters[] = { PAGE, "docs/migrating.md", "docs/tuning.md" };

/* Parsing a graph initialises its filters, which refuse options that contradict each other. */
START_TEST(the_filter_lines_are_accepted)
{
    static const char start[] = "\n-vf ";
    char *text                = read_page(pages_with_filters[_i]);

    ck_assert_ptr_nonnull(strstr(text, start));
    for (const char *at = text; (at = strstr(at, start));) {
        AVFilterGraph *graph = avfilter_graph_alloc();
        char *filters;

        at += strlen(start);
        at += *at == '"';
        filters = av_strndup(at, strcspn(at, "\"\n"));
        ck_assert_msg(avfilter_graph_parse_ptr(graph, filters, NULL, NULL, NULL) >= 0,
                      "%s has a line that is refused: %s", pages_with_filters[_i], filters);
        av_free(filters);
        avfilter_graph_free(&graph);
    }
    av_free(text);
}
END_TEST

SUITE(docs)
{
    TCase *tcase = add_case(suite, "options", NULL);

    tcase_add_checked_fixture(tcase, setup, teardown);
    tcase_add_test(tcase, every_option_has_its_row);
    tcase_add_test(tcase, every_row_has_its_option);
    tcase_add_test(tcase, the_commands_are_listed);
    tcase_add_loop_test(tcase, the_filter_lines_are_accepted, 0,
                        FF_ARRAY_ELEMS(pages_with_filters));
}
