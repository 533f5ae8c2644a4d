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

#include "../stages/blend/blend.h"
#include "../stages/io/io.h"
#include "cadence.h"
#include "denoiser.h"
#include "hold.h"
#include "repeats.h"
#include "sweeps.h"

/* If the delay allows, a summary is read this many frames late, when it is ready. */
#define LAG 2

struct AvdnDenoiser {
    AvdnPlan   plan;
    AvdnQueue *queue;

    AvdnShared  shared;
    AvdnIo      io;
    AvdnStages  stages;
    AvdnSweeps  sweeps;
    AvdnBlender blender;

    AVFifo      *tasks;       ///< that have no output yet, oldest first
    AvdnPicture *newest;
    AvdnPicture *unread[LAG]; ///< oldest first; their summaries are on the way
    int          nb_unread;
    int          lag;         ///< so many may stay unread
    AvdnRepeats  repeats;
    int          patience;    ///< and so many undecided
    AvdnPicture *undecided[AVDN_MAX_UNDECIDED]; ///< a ring of those that await its verdict
    AvdnCadence  cadence;
    AvdnPicture *held;        ///< as cadence.h describes
    int          held_frames; ///< that have shown it, or will
    int          held_early;  ///< it has joined the scene, and may get more frames
    AVBufferRef *report;      ///< of the last picture that was not skipped

    int64_t admitted;               ///< pictures of the scene
    uint8_t copies[AVDN_UNDER_WAY]; ///< a ring: the frames that each of them stands for

    AvdnHold     hold;     ///< the latest
    AvdnPicture *ends[2];  ///< of that, where it has neighbours
    int64_t      shown;    ///< frames of it that have their output
    int          hold_cut; ///< it starts with a cut
};

static int may_change(const AvdnDenoiser *d, const AvdnTask *task)
{
    return task->enabled && !d->plan.skips;
}

/* Records the output of the oldest task. */
static int show(AvdnDenoiser *d, const AvdnPicture *picture, const AvdnPicture *reporter, int cut)
{
    AvdnTask *task;
    int planes, err;

    av_fifo_read(d->tasks, &task, 1);
    planes = ff_avdn_filtered_planes(&d->plan, &task->settings);
    if (task->pixels)
        RET(ff_avdn_pool_get(d->shared.gpu, d->shared.pictures.pixels, &task->texels.buffer));
    if (may_change(d, task) && (planes || picture->repaired || d->plan.show))
        ff_avdn_io_output(&d->io, picture, planes, &task->settings, task->pixels, &task->texels);
    av_buffer_unref(&task->pixels);

    task->cut   |= cut;
    task->ticket = ff_avdn_queue_ticket(d->queue);
    RET(av_buffer_replace(&task->report, reporter->buffers[AVDN_REPORT]));
    task->pending--;

fail:
    return err;
}

/* Hands a finished picture to the oldest tasks, which are the frames that show it. */
static int deliver(AvdnDenoiser *d, AvdnPicture *picture)
{
    int err = 0;

    for (; picture->copies && err >= 0; picture->copies--) {
        err                  = show(d, picture, picture, (int)picture->summary.cut);
        picture->summary.cut = 0;
    }
    return err;
}

/* A frame of a hold reports the noise of the end that it shows most of, or else none. */
static int show_in_hold(AvdnDenoiser *d, int64_t frame)
{
    float shares[2];
    int err;

    ff_avdn_hold_shares(&d->hold, frame, shares);
    RET(ff_avdn_blend_start(&d->blender));
    for (int end = 0; end < 2 && !d->plan.skips; end++)
        if (shares[end] > 0)
            RET(ff_avdn_blend_add(&d->blender, d->ends[end], shares[end]));
    RET(show(d, d->blender.result,
             shares[0] + shares[1] < 0.5f ? d->blender.result : d->ends[shares[1] > shares[0]],
             d->hold_cut && !frame));

fail:
    return err;
}

/* Delivers all frames of the hold but its last few. */
static int deliver_hold(AvdnDenoiser *d, int waiting)
{
    int err = 0;

    while (d->shown < d->hold.length - waiting && err >= 0)
        err = show_in_hold(d, d->shown++);
    for (int end = 0; end < 2 && !waiting; end++)
        av_refstruct_unref(&d->ends[end]);
    return err;
}

/* That of an end of a hold, which is the last picture of the scene so far, or the first. */
static int reach_of(const AvdnDenoiser *d, enum AvdnHoldEnd end)
{
    int pictures = 0, frames = 0;

    for (int i = 0; i < d->plan.nb_sweeps; i++)
        pictures += 2 * d->plan.sweeps[i].radius;
    for (int i = 1; i <= FFMIN(pictures, d->admitted - 1); i++)
        frames += d->copies[(end == AVDN_HOLD_START ? d->admitted - 1 - i : i) % AVDN_UNDER_WAY];
    return ff_avdn_hold_reach(pictures, frames);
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
    if (err < 0)
        return err;

    picture->finished = 1;
    if (picture != d->ends[AVDN_HOLD_FINISH])
        return deliver(d, picture);
    if (d->admitted > 1)
        d->hold.reach[AVDN_HOLD_FINISH] = (int)FFMIN(reach_of(d, AVDN_HOLD_FINISH),
                                                     d->hold.length - d->shown);
    return deliver_hold(d, 0);
}

/* Submits what was recorded; or, given an error, drops it. */
static int end_call(AvdnDenoiser *d, int err)
{
    ff_avdn_queue_fail(d->queue, err);
    return ff_avdn_queue_submit(d->queue);
}

/* The windows gain most from a delay, so they get it first. Speed comes next. */
static void share_delay(AvdnDenoiser *d)
{
    int spare = d->plan.delay - 1;

    for (int i = 0; i < d->plan.nb_sweeps; i++)
        spare -= 2 * d->plan.sweeps[i].radius + 1;
    d->lag      = av_clip(spare, 0, LAG);
    d->patience = FFMAX(spare - LAG, 0);
}

int ff_avdn_denoiser_create(AvdnDenoiser **denoiser, AvdnGpu *gpu, const AvdnPlan *plan,
                            AvdnBufferPool *texels, const AvdnSettings *settings)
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
    share_delay(d);
    d->tasks = av_fifo_alloc2(AVDN_WINDOW_CAPACITY, sizeof(AvdnTask *), AV_FIFO_FLAG_AUTO_GROW);
    if (!d->tasks)
        return AVERROR(ENOMEM);

    RET(ff_avdn_shared_init(&d->shared, gpu, &d->plan));
    if (plan->rebuilds)
        d->shared.pictures.pixels = texels;
    RET(ff_avdn_io_init(&d->io, &d->shared));
    if (plan->measures_noise)
        RET(ff_avdn_blender_init(&d->blender, &d->shared));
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
    for (int end = 0; end < 2; end++)
        av_refstruct_unref(&d->ends[end]);
    av_buffer_unref(&d->report);
    av_fifo_freep2(&d->tasks);

    ff_avdn_blender_uninit(&d->blender);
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

static int admit(AvdnDenoiser *d, AvdnPicture *picture, int copies)
{
    d->copies[d->admitted++ % AVDN_UNDER_WAY] = copies;
    return ff_avdn_sweeps_push(&d->sweeps, picture);
}

static int end_scene(AvdnDenoiser *d)
{
    const int err = ff_avdn_sweeps_end_scene(&d->sweeps);

    d->admitted = 0;
    return err;
}

/* A chunk may start anywhere in a run of repeats, and must give the same bytes. */
static int admit_as_first(AvdnDenoiser *d)
{
    d->held->first            = 1;
    d->held->summary.variance = 0;
    return admit(d, d->held, AVDN_MAX_COPIES);
}

/* Ending the scene delivers the hold before this one. */
static int open_hold(AvdnDenoiser *d, AvdnPicture *newest)
{
    AvdnPicture *start = d->held;
    const int shown    = d->held_frames - start->copies;
    AvdnHold hold      = { .length = d->held_frames, .hurried = shown > 0 };
    int err;

    start->copies = 0;
    if (d->admitted && !d->held_early)
        RET(admit(d, start, AVDN_MAX_COPIES));
    if (d->admitted)
        hold.reach[AVDN_HOLD_START] = reach_of(d, AVDN_HOLD_START);
    RET(end_scene(d));

    d->hold     = hold;
    d->shown    = shown;
    d->hold_cut = (int)start->summary.cut;
    av_refstruct_replace(&d->ends[AVDN_HOLD_START], start);
    av_refstruct_replace(&d->held, newest);

fail:
    return err;
}

static int follow_cue(AvdnDenoiser *d, enum AvdnCue cue, AvdnPicture *picture)
{
    int err;

    switch (cue) {
    case AVDN_CUE_TAKE:
        av_refstruct_replace(&d->held, picture);
        d->held->copies = d->held_frames = 1;
        d->held_early   = 0;
        return 0;
    case AVDN_CUE_COUNT:
        d->held->copies++;
        d->held_frames++;
        if (d->held_early)
            d->copies[(d->admitted - 1) % AVDN_UNDER_WAY] = d->held_frames;
        return d->held->finished ? deliver(d, d->held) : 0;
    case AVDN_CUE_REUSE:
        d->held->copies++;
        return deliver(d, d->held);
    case AVDN_CUE_ADMIT:
        d->held_early = 1;
        return admit(d, d->held, d->held_frames);
    case AVDN_CUE_END_SCENE:
        return end_scene(d);
    case AVDN_CUE_STILL:
        err = admit_as_first(d);
        return err < 0 ? err : end_scene(d);
    case AVDN_CUE_OPEN:
        return open_hold(d, picture);
    case AVDN_CUE_EXTEND:
        av_refstruct_replace(&d->held, picture);
        d->hold.length++;
        return deliver_hold(d, AVDN_HOLD_REACH);
    case AVDN_CUE_RESUME:
        av_refstruct_replace(&d->ends[AVDN_HOLD_FINISH], d->held);
        return admit_as_first(d);
    case AVDN_CUE_CLOSE:
        return deliver_hold(d, 0);
    case AVDN_CUE_SHOW:
        d->hold.hurried = 1;
        return show_in_hold(d, d->shown++);
    case AVDN_CUE_HURRY:
        return ff_avdn_sweeps_hurry(&d->sweeps);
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

static enum AvdnVerdict next_verdict(AvdnDenoiser *d)
{
    const enum AvdnVerdict verdict = ff_avdn_repeats_next(&d->repeats);

    if (verdict == AVDN_VERDICT_WAIT && d->repeats.pushed - d->repeats.decided > d->patience)
        return ff_avdn_repeats_hurry(&d->repeats);
    return verdict;
}

/* Acts on every picture that is now known to be a repeat or not. */
static int follow_verdicts(AvdnDenoiser *d)
{
    enum AvdnVerdict verdict;
    int err = 0;

    while (err >= 0 && (verdict = next_verdict(d)) != AVDN_VERDICT_WAIT) {
        AvdnPicture **picture     = &d->undecided[(d->repeats.decided - 1) % AVDN_MAX_UNDECIDED];
        const AvdnArrival arrival = {
            .repeat  = verdict == AVDN_VERDICT_REPEAT,
            .cut     = (*picture)->summary.cut,
            .retuned = d->held && !same_settings(&(*picture)->settings, &d->held->settings),
            .pinned  = !d->plan.measures_noise || ff_avdn_is_pinned(&(*picture)->settings),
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

/* Ingest clips a sample that is beyond its depth, and a plane that is left alone must keep that. */
static int drop_texels(const AvdnDenoiser *d, AvdnTask *task, const AvdnPicture *picture)
{
    const int planes = ff_avdn_filtered_planes(&d->plan, &task->settings);

    if (!d->plan.rebuilds || !may_change(d, task) || av_popcount(planes) < d->plan.format.nb_planes)
        return 0;
    av_buffer_unref(&task->texels.buffer);
    return av_buffer_replace(&task->pixels, picture->buffers[AVDN_PIXELS]);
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
    RET(drop_texels(d, task, picture));
    av_refstruct_replace(&d->newest, picture);

    while (d->nb_unread > d->lag)
        RET(receive_picture(d));
    while (av_fifo_can_read(d->tasks) > d->plan.delay)
        RET(follow_cues(d, ff_avdn_cadence_hurry(&d->cadence), NULL));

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
