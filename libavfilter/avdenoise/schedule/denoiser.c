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

#include "libavutil/fifo.h"
#include "libavutil/mem.h"
#include "libavutil/refstruct.h"

#include "../stages/io/io.h"
#include "cadence.h"
#include "denoiser.h"
#include "repeats.h"
#include "sweeps.h"

/* A summary is read this many frames after its submission, when it is ready. */
#define LAG 2

struct AvdnDenoiser {
    AvdnPlan   plan;
    AvdnQueue *queue;

    AvdnShared shared;
    AvdnIo     io;
    AvdnStages stages;
    AvdnSweeps sweeps;

    AVFifo      *tasks;       ///< that have no output yet, oldest first
    AvdnPicture *newest;
    AvdnPicture *unread[LAG]; ///< oldest first; their summaries are on the way
    int          nb_unread;
    AvdnRepeats  repeats;
    AvdnPicture *undecided[AVDN_MAX_UNDECIDED]; ///< a ring of those that await its verdict
    AvdnCadence  cadence;
    AvdnPicture *held;        ///< as cadence.h describes
    AVBufferRef *report;      ///< of the last picture that was not skipped
};

/* Hands a finished picture to the oldest tasks, which are the frames that show it. */
static int deliver(AvdnDenoiser *d, AvdnPicture *picture)
{
    for (; picture->copies; picture->copies--) {
        AvdnTask *task;
        int planes;

        av_fifo_read(d->tasks, &task, 1);
        planes = ff_avdn_filtered_planes(&d->plan, &task->settings);
        if (task->enabled && !d->plan.skips && (planes || picture->repaired || d->plan.show))
            ff_avdn_io_output(&d->io, picture, planes, &task->settings, &task->texels);

        task->cut           |= (int)picture->summary.cut;
        task->ticket         = ff_avdn_queue_ticket(d->queue);
        picture->summary.cut = 0;
        if (av_buffer_replace(&task->report, picture->buffers[AVDN_REPORT]) < 0)
            return AVERROR(ENOMEM);
        task->pending--;
    }
    return 0;
}

/* A picture that was skipped takes the findings of the last one that was not. */
static int finish(void *opaque, AvdnPicture *picture)
{
    AvdnDenoiser *d      = opaque;
    AVBufferRef **report = &picture->buffers[AVDN_REPORT];
    int err              = 0;

    if (picture->skipped)
        err = av_buffer_replace(report, d->report);
    else if (d->plan.skips)
        err = av_buffer_replace(&d->report, *report);
    return err < 0 ? err : deliver(d, picture);
}

/* Submits what was recorded; or, given an error, drops it. */
static int end_call(AvdnDenoiser *d, int err)
{
    ff_avdn_queue_fail(d->queue, err);
    return ff_avdn_queue_submit(d->queue);
}

int ff_avdn_denoiser_create(AvdnDenoiser **denoiser, AvdnGpu *gpu, const AvdnPlan *plan,
                            const AvdnSettings *settings)
{
    AvdnDenoiser *d = *denoiser = av_mallocz(sizeof(*d));
    int err;

    if (!d)
        return AVERROR(ENOMEM);

    d->plan   = *plan;
    d->queue  = &gpu->queue;
    d->sweeps = (AvdnSweeps) {
        .shared = &d->shared, .stages = &d->stages, .deliver = finish, .opaque = d,
    };
    d->tasks = av_fifo_alloc2(AVDN_WINDOW_CAPACITY, sizeof(AvdnTask *), AV_FIFO_FLAG_AUTO_GROW);
    if (!d->tasks)
        return AVERROR(ENOMEM);

    RET(ff_avdn_shared_init(&d->shared, gpu, &d->plan));
    RET(ff_avdn_io_init(&d->io, &d->shared));
    RET(ff_avdn_stages_init(&d->stages, &d->shared, ff_avdn_stage_table, settings));
    ff_avdn_sweeps_init(&d->sweeps);
    RET(ff_avdn_kernels_link(gpu));

fail:
    return end_call(d, err);
}

void ff_avdn_denoiser_free(AvdnDenoiser **denoiser)
{
    AvdnDenoiser *d = *denoiser;

    if (!d)
        return;

    for (int i = 0; i < LAG; i++)
        av_refstruct_unref(&d->unread[i]);
    for (int i = 0; i < AVDN_MAX_UNDECIDED; i++)
        av_refstruct_unref(&d->undecided[i]);
    av_refstruct_unref(&d->newest);
    av_refstruct_unref(&d->held);
    av_buffer_unref(&d->report);
    av_fifo_freep2(&d->tasks);

    ff_avdn_sweeps_uninit(&d->sweeps);
    ff_avdn_stages_uninit(&d->stages);
    ff_avdn_shared_uninit(&d->shared);
    av_freep(denoiser);
}

static int read_summary(AvdnDenoiser *d, AvdnPicture *picture)
{
    const AvdnStatistics *report = ff_avdn_mapping(picture->buffers[AVDN_REPORT]);
    const int err                = ff_avdn_queue_wait(d->queue, picture->ticket);

    picture->summary = report->summary;
    return err;
}

/*
 * A chunk may start anywhere in a hold, and must give the same bytes. So a still
 * is measured again, as if it were the first picture of the stream.
 */
static int filter_still(AvdnDenoiser *d, AvdnPicture *still)
{
    const AvdnSlots alone = ff_avdn_slots_after(NULL, still);
    int err;

    still->first = 1;
    RET(ff_avdn_stages_run(&d->stages, AVDN_STILL, NULL, &alone));
    if (d->plan.measures_noise) {
        still->ticket = ff_avdn_queue_ticket(d->queue);
        RET(read_summary(d, still));
    }
    RET(ff_avdn_sweeps_push(&d->sweeps, still));
    RET(ff_avdn_sweeps_end_scene(&d->sweeps));

fail:
    return err;
}

static int follow_cue(AvdnDenoiser *d, enum AvdnCue cue, AvdnPicture *picture)
{
    switch (cue) {
    case AVDN_CUE_HOLD:
        av_refstruct_replace(&d->held, picture);
        d->held->copies = 1;
        return 0;
    case AVDN_CUE_COUNT:
        d->held->copies++;
        return 0;
    case AVDN_CUE_REUSE:
        d->held->copies++;
        return deliver(d, d->held);
    case AVDN_CUE_ADMIT:
        return ff_avdn_sweeps_push(&d->sweeps, d->held);
    case AVDN_CUE_END_SCENE:
        return ff_avdn_sweeps_end_scene(&d->sweeps);
    case AVDN_CUE_STILL:
        return filter_still(d, d->held);
    default:
        return AVERROR_BUG;
    }
}

static int follow_cues(AvdnDenoiser *d, AvdnCues cues, AvdnPicture *picture)
{
    int err = 0;

    for (int i = 0; cues.list[i] != AVDN_CUE_NONE && err >= 0; i++)
        err = follow_cue(d, cues.list[i], picture);
    return err;
}

static int same_settings(const AvdnSettings *a, const AvdnSettings *b)
{
    int same = a->rho == b->rho && a->dirt == b->dirt && a->flicker == b->flicker &&
               a->temporal == b->temporal;

    for (int plane = 0; plane < 3; plane++)
        same &= a->sigma[plane] == b->sigma[plane] &&
                a->strength[plane > 0] == b->strength[plane > 0];
    return same;
}

/* Acts on every picture that is now known to be a repeat or not. */
static int follow_verdicts(AvdnDenoiser *d)
{
    enum AvdnVerdict verdict;
    int err = 0;

    while (err >= 0 && (verdict = ff_avdn_repeats_next(&d->repeats)) != AVDN_VERDICT_WAIT) {
        AvdnPicture **picture     = &d->undecided[(d->repeats.decided - 1) % AVDN_MAX_UNDECIDED];
        const AvdnArrival arrival = {
            .repeat  = verdict == AVDN_VERDICT_REPEAT,
            .cut     = (*picture)->summary.cut,
            .retuned = d->held && !same_settings(&(*picture)->settings, &d->held->settings),
        };

        err = follow_cues(d, ff_avdn_cadence_next(&d->cadence, arrival), *picture);
        av_refstruct_unref(picture);
    }
    return err;
}

/* Learns what the oldest unread picture is. */
static int receive_picture(AvdnDenoiser *d)
{
    AvdnPicture *picture = d->unread[0];
    int err;

    memmove(d->unread, d->unread + 1, sizeof(d->unread) - sizeof(*d->unread));
    d->unread[LAG - 1] = NULL;
    d->nb_unread--;

    RET(read_summary(d, picture));
    av_refstruct_replace(&d->undecided[d->repeats.pushed % AVDN_MAX_UNDECIDED], picture);
    ff_avdn_repeats_push(&d->repeats, picture->summary);
    RET(follow_verdicts(d));

fail:
    av_refstruct_unref(&picture);
    return err;
}

static int analyse(AvdnDenoiser *d, AvdnPicture *picture, const AvdnTexels *texels)
{
    const AvdnSlots slots = ff_avdn_slots_after(d->newest, picture);
    int err;

    ff_avdn_io_ingest(&d->io, picture, d->newest, texels);
    err             = ff_avdn_stages_run(&d->stages, AVDN_ARRIVED, NULL, &slots);
    picture->ticket = ff_avdn_queue_ticket(d->queue);
    return err;
}

int ff_avdn_denoiser_send(AvdnDenoiser *d, AvdnTask *task)
{
    AvdnPicture *picture;
    int err;

    /* With buffers that the sweeps have only just let go of, it could not run beside them. */
    RET(ff_avdn_picture_alloc(&d->shared.pictures, &picture));
    if (d->nb_unread == LAG && (err = receive_picture(d)) < 0) {
        av_refstruct_unref(&picture);
        goto fail;
    }

    picture->settings         = task->settings;
    picture->first            = !d->newest;
    d->unread[d->nb_unread++] = picture;

    RET(av_fifo_write(d->tasks, &task, 1));
    RET(analyse(d, picture, &task->texels));
    av_refstruct_replace(&d->newest, picture);

fail:
    return ff_avdn_queue_fail(d->queue, err);
}

int ff_avdn_denoiser_flush(AvdnDenoiser *d)
{
    int err;

    while (d->nb_unread)
        RET(receive_picture(d));
    d->repeats.ended = 1;
    RET(follow_verdicts(d));
    d->repeats = (AvdnRepeats) { 0 };
    RET(follow_cues(d, ff_avdn_cadence_end(&d->cadence), NULL));

    av_refstruct_unref(&d->held);
    av_refstruct_unref(&d->newest);

fail:
    return end_call(d, err);
}
