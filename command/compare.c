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

#include "compare.h"
#include "ffmpeg.h"
#include "graph.h"
#include "log.h"

/* The frames before the one shown are filtered too, so that it is that of the whole job. */
static void seek(List *arguments, const Job *job)
{
    const Options *options = job->options;
    const AVRational rate  = job->source.rate;
    const int64_t lead     = rate.num <= 0 ? INT64_MAX :
                             av_rescale_q(options->overlap, av_inv_q(rate), AV_TIME_BASE_Q);

    ADD(arguments, "-copyts", "-start_at_zero");
    if (options->time > lead && job->source.video->start_time != AV_NOPTS_VALUE)
        ADD(arguments, "-ss", graph_time(options->time - lead));
}

/* Later filters act on both sides, so that only the noise differs. Labels cannot be used twice. */
static const char *left_filters(const Options *options)
{
    const char *after = list_join(&options->after, "");

    return text("null%s", strchr(after, '[') ? "" : after);
}

static int write_picture(Job *job)
{
    const Options *options = job->options;
    const char *pick       = text("trim=start=%s,setpts=0", graph_time(options->time));
    Ffmpeg ffmpeg          = { 0 };
    List arguments         = { 0 };

    TRY(source_open(&job->source, options->in, options->fps));
    TRY(output_init(&job->output, options->out, NULL, &job->source, &job->source.files));
    if (job->output.kind != OUTPUT_IMAGE)
        return FAIL("--compare writes one image, such as compare.png, and not %s", options->out);
    TRY(work_enter(&job->work, job->output.target, job->source.path, "--compare"));
    output_set_folder(&job->output, job->work.folder);
    file_remove(job->output.draft);

    seek(&arguments, job);
    graph_open(&arguments, job, 0);
    ADD(&arguments, "-map", graph_stream(job), "-filter:v",
        text("%ssplit[noisy][unfiltered];[unfiltered]%s,%s,trim=end_frame=1[left];"
             "[noisy]%s,%s,trim=end_frame=1[right];[left][right]hstack",
             graph_before(job), left_filters(options), pick, graph_denoiser(options, NULL), pick),
        "-fps_mode", "passthrough", "-frames:v", "1", "-qmin", "1", "-q:v", "1");
    list_add(&arguments, options->flags.video.items);
    output_arguments(&arguments, &job->output, 0);

    TRY(ffmpeg_run(&ffmpeg, &arguments, progress_start("Denoising", 1)));
    if (!ffmpeg.report.encoded)
        return FAIL("%s has no frame at or after %g seconds", options->in, options->time / 1e6);
    TRY(output_commit(&job->output, 1));

    log_info("Wrote %s: before on the left, after on the right", options->out);
    report_print(&ffmpeg.report);
    return 0;
}

int compare_run(const Options *options)
{
    Job job       = { options };
    const int err = write_picture(&job);

    work_leave(&job.work, 0);
    source_close(&job.source);
    return err;
}
