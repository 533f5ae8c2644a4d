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

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"

#include "files.h"
#include "log.h"
#include "report.h"

/* Returns the number that stands before some words, or 0. */
static int64_t number_before(const char *line, const char *words)
{
    const char *start = strstr(line, words);

    while (start && start > line && av_isdigit(start[-1]))
        start--;
    return start ? strtoll(start, NULL, 10) : 0;
}

static void add_sigmas(Sigmas *sigmas, const char *line, const char *words, int64_t frames)
{
    const char *values = strstr(line, words);
    double sigma[3];
    const int count = values ? av_sscanf(values + strlen(words), "%lf %lf %lf", &sigma[0],
                                         &sigma[1], &sigma[2]) : 0;

    for (int i = 0; i < count; i++)
        sigmas->sums[i] += frames * sigma[i] * sigma[i];
    if (count > sigmas->nb_planes)
        sigmas->nb_planes = count;
}

static void add_summary(Report *report, const char *line)
{
    static const char words[] = " frames on ";
    const char *name     = strstr(line, words) + strlen(words);
    const char *device   = text("%.*s", (int)strcspn(name, ";"), name);
    const int64_t frames = number_before(line, words);

    report->filtered += frames;
    if (!list_has(&report->devices, device))
        ADD(&report->devices, device);
    add_sigmas(&report->found, line, "; noise found: sigma", frames);
    add_sigmas(&report->removed, line, "; removed: sigma", frames);
}

void report_add(Report *report, const char *line)
{
    const char *counts = strstr(line, " dup=");
    int64_t repeated, dropped;

    /* An input's tags are dumped like the statistics, and may say anything. */
    if (av_strstart(line, "[info]", NULL)) {
        if (!av_strstart(line, "[info] frame=", NULL) || !strstr(line, " Lsize=") || !counts ||
            av_sscanf(counts, " dup=%" SCNd64 " drop=%" SCNd64, &repeated, &dropped) != 2)
            return;
        report->repeated += repeated;
        report->dropped  += dropped;
    } else if (strstr(line, "Input stream #0:") && strstr(line, " (video): ")) {
        report->decoded += number_before(line, " frames decoded");
        report->errors  += number_before(line, " decode errors");
    } else if (strstr(line, "Output stream #0:0 (video): ")) {
        report->encoded += number_before(line, " frames encoded");
        report->muxed   += number_before(line, " packets muxed");
    } else if (strstr(line, "Reconfiguring filter graph because video")) {
        report->changes++;
    } else if (strstr(line, "avdenoise_vulkan") && strstr(line, " frames on ")) {
        add_summary(report, line);
    } else {
        return;
    }
    ADD(&report->lines, text("%s", line));
}

int report_save(const Report *report, const char *path)
{
    return file_write_text(path, list_join(&report->lines, "\n"));
}

int report_load(Report *report, const char *path)
{
    char *content = file_read(path), *state;

    if (!content)
        return 0;
    for (char *line = av_strtok(content, "\n", &state); line; line = av_strtok(NULL, "\n", &state))
        report_add(report, line);
    return 1;
}

static void describe(List *parts, const char *name, const Sigmas *sigmas, int64_t frames)
{
    for (int i = 0; i < sigmas->nb_planes; i++)
        name = text("%s %.2f", name, sqrt(sigmas->sums[i] / frames));
    if (sigmas->nb_planes)
        ADD(parts, name);
}

void report_print(const Report *report)
{
    List parts = { 0 };

    ADD(&parts, text("On %s", list_join(&report->devices, " and ")));
    describe(&parts, "noise found: sigma", &report->found, report->filtered);
    describe(&parts, "removed: sigma", &report->removed, report->filtered);
    if (report->filtered)
        log_info("%s", list_join(&parts, "; "));
}
