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
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/time.h"

#include "chunks.h"
#include "ffmpeg.h"
#include "graph.h"
#include "log.h"
#include "stop.h"

/* How often to look at the chunks that other runs hold, which may be across a network. */
#define LOOK_PERIOD 250000

/** Each pair of frames is a first one, and the one after the last. */
typedef struct Span {
    int first, end; ///< written
    int from, to;   ///< read
} Span;

typedef struct Worker {
    Ffmpeg ffmpeg;
    Lock  *lock; ///< of its chunk; NULL while it has none
    int    number;
} Worker;

typedef struct Crew {
    const Job *job;
    Worker    *workers;
    int        nb_workers;

    int      first, count; ///< the chunks to do
    uint8_t *is_done;
    int      nb_left;
    int64_t  frames; ///< of those that this run has done
    Progress progress;
} Crew;

int chunks_size(const Job *job)
{
    return job->options->chunk_size ? job->options->chunk_size : DEFAULT_CHUNK_SIZE;
}

int chunks_count(const Job *job)
{
    return job->frames.count ? (job->frames.count - 1) / chunks_size(job) + 1 : 0;
}

const char *chunks_obstacle(const Job *job, int insists)
{
    static const char *const timings[] = {
        [TIMING_MISSING] = "some frames have no timestamp",
        [TIMING_SHARED]  = "some frames share a timestamp",
        [TIMING_JUMPS]   = "its timestamps jump",
    };
    const Options *options = job->options;

    if (job->source.kind == SOURCE_PIPE || job->output.kind == OUTPUT_PIPE)
        return "a pipe cannot be written or read in parts";
    if (!(job->output.container->flags & CONTAINER_CHUNKS) || job->output.kind == OUTPUT_IMAGE)
        return "only Matroska, WebM, MOV, MP4 and numbered images can be joined";
    if (options_set(options, "grain_table"))
        return "every chunk would write the same grain_table";
    if (options->flags.whole)
        return text("%s needs the whole video", options->flags.whole);
    if (!insists && (options_have_filters(options) || options_set(options, "enable")))
        return "other filters, or enable, may count frames. --chunk-size cuts it all the same";
    if (job->frames.timing != TIMING_SOUND)
        return timings[job->frames.timing];
    return file_read(work_path(&job->work, "obstacle"));
}

int chunks_give_up(const Job *job, const char *obstacle)
{
    file_write_text(work_path(&job->work, "obstacle"), obstacle);
    return -1;
}

static Span span_of(const Job *job, int number)
{
    const int64_t first = (int64_t)number * chunks_size(job), total = job->frames.count;
    const int64_t end   = FFMIN(first + chunks_size(job), total), overlap = job->options->overlap;

    return (Span) { first, end, FFMAX(first - overlap, 0), FFMIN(end + overlap, total) };
}

static const char *chunk_path(const Job *job, int number, const char *extension)
{
    return work_path(&job->work, text("%d.%s", number, extension));
}

const char *chunk_file(const Job *job, int number)
{
    const Output *output = &job->output;

    if (output->kind == OUTPUT_IMAGES)
        return numbered_name(&output->drafts, output->first_number + span_of(job, number).first);
    return chunk_path(job, number, strcmp(output->muxer->name, "matroska") ? output->muxer->name :
                                                                             "mkv");
}

int chunk_is_done(const Job *job, int number, Report *report)
{
    const char *path = chunk_path(job, number, "report");

    return file_exists(chunk_file(job, number)) &&
           (report ? report_load(report, path) : file_exists(path));
}

int chunks_print(const Job *job)
{
    for (int number = 0; number < chunks_count(job); number++)
        if (!chunk_is_done(job, number, NULL))
            printf("%d\n", number);
    return 0;
}

static const char *time_of(const Job *job, int64_t pts)
{
    return graph_time(av_rescale_q(pts, job->source.video->time_base, AV_TIME_BASE_Q));
}

/* Demuxers seek by decoding time, and in an open GOP frames need the GOP before theirs. So this
 * goes back two keyframes. */
static void seek(List *arguments, const Job *job, int frame)
{
    for (int keys = 0; frame > 0; frame--) {
        if (job->frames.list[frame].is_key && ++keys == 2) {
            ADD(arguments, "-seek_timestamp", "1", "-noaccurate_seek", "-ss",
                time_of(job, job->frames.list[frame].pts));
            return;
        }
    }
}

static List chunk_arguments(const Job *job, int number, int gpu)
{
    const Frame *frames  = job->frames.list;
    const int64_t origin = job->source.origin;
    const Span span      = span_of(job, number);
    const char *pick     = text("trim=start_pts=%" PRId64, frames[span.from].pts);
    const char *cut      = text("trim=start=%s", time_of(job, frames[span.first].pts - origin));
    List arguments       = { 0 };

    if (span.to < job->frames.count)
        pick = text("%s:end_pts=%" PRId64, pick, frames[span.to].pts);
    if (span.end < job->frames.count)
        cut = text("%s:end=%s", cut, time_of(job, frames[span.end].pts - origin));

    /* Frames are picked by their own times, and then get those of a single run. */
    ADD(&arguments, "-copyts");
    seek(&arguments, job, span.from);
    graph_open(&arguments, job, gpu);
    ADD(&arguments, "-map", graph_stream(job), "-map_metadata", "-1", "-map_chapters", "-1",
        "-filter:v:0", text("%s,setpts=PTS-(%" PRId64 "),%s%s,%s%s", pick, origin,
                            graph_before(job), graph_denoiser(job->options, NULL), cut,
                            job->fitting));
    list_add(&arguments, job->encoder.items);

    /* The start of a chunk is kept in this unit. */
    if (job->output.container->flags & CONTAINER_QUICKTIME)
        ADD(&arguments, "-movie_timescale", text("%d", job->time_base.den));
    if (job->output.kind == OUTPUT_IMAGES)
        output_arguments(&arguments, &job->output, span.first);
    else
        ADD(&arguments, "-f", job->output.muxer->name, name_url(chunk_file(job, number)));

    /* This lists what was read. It has a graph of its own, since ffmpeg gives HDR metadata to
     * only one output of a graph. */
    ADD(&arguments, "-map", graph_stream(job), "-filter:v", pick, "-fps_mode", "passthrough",
        "-enc_time_base", "filter", "-stats_enc_pre", name_url(chunk_path(job, number, "read")),
        "-stats_enc_pre_fmt", "{pts}", "-f", "null", "-");
    return arguments;
}

static int was_read(const Job *job, int number)
{
    const Span span = span_of(job, number);
    char *times     = file_read(chunk_path(job, number, "read"));

    for (int i = span.from; times && i < span.to; i++)
        if (!times[0] || !times[1] || strtoll(times, &times, 10) != job->frames.list[i].pts)
            return 0;
    return times && !times[strspn(times, "\n")];
}

static int finish_chunk(const Job *job, int number, const Report *report)
{
    const Span span = span_of(job, number);
    int err;

    if (!was_read(job, number))
        return chunks_give_up(job, text("frames %d to %d do not decode as its packets say",
                                        span.from, span.to - 1));
    if (report->changes && job->source.kind != SOURCE_IMAGES)
        return chunks_give_up(job, "it changes its size, format or colour tags");
    if (report->encoded != span.end - span.first)
        return chunks_give_up(job, text("chunk %d has %" PRId64 " frames, not %d", number,
                                        report->encoded, span.end - span.first));

    if ((err = system_flush(chunk_file(job, number))) < 0)
        return FAIL("cannot write %s: %s", chunk_file(job, number), av_err2str(err));
    file_remove(chunk_path(job, number, "read"));
    TRY(report_save(report, chunk_path(job, number, "report")));
    log_info("Chunk %d is done", number);
    return 0;
}

static int is_taken(const Crew *crew, int number)
{
    for (int i = 0; i < crew->nb_workers; i++)
        if (crew->workers[i].lock && crew->workers[i].number == number)
            return 1;
    return 0;
}

static int cross_off(Crew *crew, int number)
{
    const Span span = span_of(crew->job, number);

    crew->is_done[number - crew->first] = 1;
    crew->nb_left--;
    return span.end - span.first;
}

/* Gives a worker the first chunk that nobody has done or is doing, if there is one. */
static int assign(Crew *crew, int gpu)
{
    const Job *job = crew->job;
    Worker *worker = &crew->workers[gpu];

    for (int number = crew->first; number < crew->first + crew->count; number++) {
        const int mark = pool_mark();
        List arguments;

        if (crew->is_done[number - crew->first] || is_taken(crew, number))
            continue;
        TRY(work_try_lock(&job->work, &worker->lock, text("%d.lock", number)));

        if (worker->lock && !chunk_is_done(job, number, NULL)) {
            file_remove(chunk_path(job, number, "report"));
            arguments      = chunk_arguments(job, number, gpu);
            worker->number = number;
            worker->ffmpeg = (Ffmpeg) { 0 };
            return ffmpeg_start(&worker->ffmpeg, &arguments);
        }
        if (worker->lock)
            crew->progress.total -= cross_off(crew, number);
        system_unlock(&worker->lock);
        pool_release(mark);
    }
    return 0;
}

/* Returns 1 if the worker has just finished its chunk. */
static int attend(Crew *crew, Worker *worker)
{
    const int err = worker->lock ? ffmpeg_poll(&worker->ffmpeg) : 1;

    if (err)
        return FFMIN(err, 0);
    TRY(finish_chunk(crew->job, worker->number, &worker->ffmpeg.report));
    crew->frames += cross_off(crew, worker->number);
    system_unlock(&worker->lock);
    return 1;
}

static int run_crew(Crew *crew)
{
    int64_t next_look = 0;

    while (crew->nb_left) {
        const int64_t now = av_gettime_relative();
        const int looks   = !next_look || now >= next_look;
        int64_t running   = 0;

        if (looks)
            next_look = now + LOOK_PERIOD;
        for (int i = 0; i < crew->nb_workers; i++) {
            Worker *worker     = &crew->workers[i];
            const int finished = attend(crew, worker);

            TRY(finished);
            if (!worker->lock && (looks || finished))
                TRY(assign(crew, i));
            running += worker->lock ? worker->ffmpeg.frames : 0;
        }
        progress_update(&crew->progress, crew->frames + running);
        TRY(stop_pause());
    }
    return 0;
}

int chunks_run(const Job *job, int first, int count)
{
    const int nb_workers = FFMAX(job->options->gpus.count, 1);
    Crew crew = {
        .job        = job,
        .workers    = pool_alloc(nb_workers * sizeof(Worker)),
        .nb_workers = nb_workers,
        .first      = first,
        .count      = count,
        .is_done    = pool_alloc(count),
        .nb_left    = count,
        .progress   = progress_start("Denoising", 0),
    };
    int err;

    if (first > chunks_count(job) - count)
        return FAIL("there is no chunk %d: the job has 0 to %d", first, chunks_count(job) - 1);

    crew.progress.total = span_of(job, first + count - 1).end - span_of(job, first).first;
    for (int number = first; number < first + count; number++)
        if (chunk_is_done(job, number, NULL))
            crew.progress.total -= cross_off(&crew, number);
    if (crew.nb_left < count)
        log_info("Resuming: %d of %d chunks are done", count - crew.nb_left, count);

    err = run_crew(&crew);
    for (int i = 0; i < nb_workers; i++) {
        ffmpeg_stop(&crew.workers[i].ffmpeg);
        system_unlock(&crew.workers[i].lock);
    }
    log_status("");
    return err;
}
