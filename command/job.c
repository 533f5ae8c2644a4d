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
#include <string.h>

#include "chunks.h"
#include "encoder.h"
#include "job.h"
#include "join.h"
#include "log.h"
#include "single.h"
#include "stop.h"
#include "verify.h"
#include "version.h"

/* What a failed run has written is worth having from this size up. */
#define WORTH_KEEPING (64 << 10)

/* All that the bytes of a chunk depend on, but for the GPU. */
static const char *describe(const Job *job)
{
    const Options *options = job->options;

    return text("avdenoise %s, with FFmpeg %s\ninput: %s\n--before %s\n--options %s%s\n"
                "--encode %s\n--fps %s\n--chunk-size %d\n--overlap %d",
                version, av_version_info(), source_identity(&job->source),
                list_join(&options->before, ","), list_join(&options->settings, ":"),
                list_join(&options->after, ""),
                text("-f %s %s %s", job->output.muxer->name, list_join(&options->flags.video, " "),
                     options->flags.whole ? list_join(&options->flags.file, " ") : ""),
                options->fps, chunks_size(job), options->overlap);
}

static int list_frames(Job *job)
{
    const char *path = work_path(&job->work, "frames");
    const char *name = job->source.name, *out = job->output.name;

    if (job->source.kind == SOURCE_PIPE)
        return 0;
    if (!frames_load(&job->frames, path)) {
        TRY(frames_list(&job->frames, &job->source));
        TRY(frames_save(&job->frames, path));
    }
    job->source.format = job->frames.format;

    if (*job->frames.damage && !job->options->salvage)
        return FAIL("%s is damaged or cut short: %s. --salvage takes what can be read", name,
                    job->frames.damage);
    if (job->output.kind == OUTPUT_IMAGE && job->frames.count > 1 &&
        !flags_have(&job->options->flags, "frames"))
        return FAIL("%s has %d frames, and %s holds one. Number them: %.*s%%06d.%s", name,
                    job->frames.count, out, (int)(strlen(out) - strlen(name_extension(out)) - 1),
                    out, name_extension(out));
    return output_check(&job->output, job->frames.count);
}

static int prepare(Job *job, const char *in, const char *out, FileSet *others)
{
    const Options *options = job->options;

    TRY(source_open(&job->source, in, options->fps));
    TRY(output_init(&job->output, out, options->flags.muxer, &job->source,
                    others ? others : &job->source.files));

    /* A missing encoder is better found before the input is read. Its flags need the frames. */
    TRY(encoder_choose(job));
    TRY(work_enter(&job->work, job->output.target, job->source.path, describe(job)));
    output_set_folder(&job->output, job->work.folder);
    TRY(list_frames(job));
    work_admit(&job->work);
    return encoder_choose(job);
}

/* Tells the output that this job wrote from any other of its name. */
static const char *receipt(const Job *job)
{
    const Output *output = &job->output;
    const FileInfo info  = system_file_info(output->kind != OUTPUT_IMAGES ? output->target :
                                            numbered_name(&output->numbered, output->first_number));

    return text("%" PRId64 " bytes of %" PRId64 " %s", info.size, info.modified,
                list_join(&job->options->flags.file, " "));
}

static int is_delivered(const Job *job)
{
    const char *written = file_read(work_path(&job->work, "delivered"));

    return written && job->source.kind != SOURCE_PIPE && !strcmp(written, receipt(job));
}

static int deliver(Job *job, int in_chunks)
{
    Report report = { 0 };

    if (is_delivered(job)) {
        log_info("%s is written already", job->output.name);
        return 0;
    }

    TRY(in_chunks ? join_chunks(job, &report) : single_run(job, &report));
    TRY(verify_draft(job, &report));
    TRY(output_commit(&job->output, report.muxed));
    if (job->output.kind != OUTPUT_PIPE)
        TRY(file_write_text(work_path(&job->work, "delivered"), receipt(job)));

    log_info("Wrote %s: %" PRId64 " frame%s", job->output.name, report.encoded,
             report.encoded == 1 ? "" : "s");
    report_print(&report);
    return 0;
}

static int deliver_once(Job *job, int in_chunks)
{
    Lock *lock = NULL;
    int err;

    TRY(work_lock(&job->work, &lock, "whole.lock"));
    err = deliver(job, in_chunks);
    system_unlock(&lock);
    return err;
}

static int run_in_chunks(Job *job)
{
    switch (job->options->mode) {
    case MODE_LIST:  return chunks_print(job);
    case MODE_CHUNK: return chunks_run(job, job->options->chunk, 1);
    case MODE_JOIN:  return deliver_once(job, 1);
    default:
        if (!is_delivered(job))
            TRY(chunks_run(job, 0, chunks_count(job)));
        return deliver_once(job, 1);
    }
}

/* A long job is cut, so that it can be resumed and spread, wherever that changes no frame. */
static int run(Job *job)
{
    const Options *options = job->options;
    const int insists      = options->chunk_size || options->mode != MODE_DENOISE;
    const char *obstacle   = chunks_obstacle(job, insists);

    if (!insists && chunks_count(job) < 2)
        return deliver_once(job, 0);

    if (!obstacle) {
        const int err = run_in_chunks(job);

        if (err >= 0 || !(obstacle = chunks_obstacle(job, insists)))
            return err;
    }
    if (insists)
        return FAIL("%s cannot be cut into chunks: %s", job->source.name, obstacle);

    log_info("This job runs in one piece, on one GPU, and cannot be resumed: %s.", obstacle);
    return deliver_once(job, 0);
}

/* Returns whether the folder of a job that failed is to stay. */
static int has_remains(const Job *job)
{
    if (!job->work.presence || job->output.kind == OUTPUT_PIPE)
        return 0;

    if (work_has_results(&job->work))
        log_info("What is done stays in %s, and the same command goes on from there.",
                 job->work.folder);
    else if (job->output.draft && system_file_info(job->output.draft).size >= WORTH_KEEPING)
        log_info("What was written so far is %s", job->output.draft);
    else
        return 0;
    return 1;
}

int job_run(const Options *options, const char *in, const char *out, FileSet *others)
{
    Job job = { options };
    int err = prepare(&job, in, out, others);

    if (err >= 0)
        err = run(&job);

    work_leave(&job.work, err < 0 ? has_remains(&job) :
                          options->mode == MODE_LIST || options->mode == MODE_CHUNK ||
                          (options->keep_chunks && job.output.kind != OUTPUT_PIPE));
    source_close(&job.source);
    return err;
}
