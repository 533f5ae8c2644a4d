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
#include <stdlib.h>
#include <string.h>

#include "ffmpeg.h"
#include "graph.h"
#include "log.h"
#include "single.h"
#include "streams.h"

static int run(const Job *job, Report *report)
{
    const Options *options = job->options;
    Ffmpeg ffmpeg          = { 0 };
    List arguments         = { 0 };
    const int keeps_count  = !options_have_filters(options) && !options->flags.whole;

    graph_open(&arguments, job, 0);
    ADD(&arguments, "-map", graph_stream(job), "-filter:v:0",
        text("%s%s%s", graph_before(job), graph_denoiser(options, NULL), job->fitting));
    TRY(streams_carry(&arguments, job, 0));
    list_add(&arguments, job->encoder.items);
    list_add(&arguments, options->flags.file.items);
    output_arguments(&arguments, &job->output, 0);

    TRY(ffmpeg_run(&ffmpeg, &arguments,
                   progress_start("Denoising", keeps_count ? job->frames.count : 0)));
    *report = ffmpeg.report;

    if (!report->encoded)
        return FAIL("no frame of %s came out", job->source.name);
    if (keeps_count && report->encoded - report->repeated + report->dropped != report->decoded)
        return FAIL("%" PRId64 " frames were decoded, but %" PRId64 " came out", report->decoded,
                    report->encoded);
    if (job->output.kind == OUTPUT_IMAGE && report->encoded > 1)
        return FAIL("%" PRId64 " frames came out, and %s holds one", report->encoded,
                    job->output.name);
    return 0;
}

/* A packet may be one field, and the user may stop the job early. */
static int is_short(const Job *job, const Report *report)
{
    return report->decoded < job->frames.count && !job->options->flags.whole &&
           (job->source.video->codecpar->field_order == AV_FIELD_PROGRESSIVE ||
            llabs(2 * report->decoded - job->frames.count) > 2);
}

/* Some packets give no frame by design, so only errors show that one is lost. */
static int is_damaged(const Job *job, const Report *report)
{
    return report->errors > job->frames.early_errors && report->decoded < job->frames.count;
}

int single_run(const Job *job, Report *report)
{
    const char *saved = work_path(&job->work, "whole.report");
    const char *flags = work_path(&job->work, "whole.flags");
    const char *ours  = list_join(&job->options->flags.file, " "), *theirs = file_read(flags);

    if (!theirs || strcmp(theirs, ours) || !file_exists(job->output.draft) ||
        !report_load(report, saved)) {
        file_remove(saved);
        TRY(run(job, report));
    }

    if (job->options->salvage || !is_damaged(job, report)) {
        if (is_short(job, report))
            log_warning("the decoder gave only %" PRId64 " of the %d frames of %s", report->decoded,
                        job->frames.count, job->source.name);
        return 0;
    }

    /* So that --salvage need not do it all again. */
    TRY(file_write_text(flags, ours));
    TRY(report_save(report, saved));
    return FAIL("%s is damaged: only %" PRId64 " of its %d frames can be decoded. --salvage takes "
                "those", job->source.name, report->decoded, job->frames.count);
}
