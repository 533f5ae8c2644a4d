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

#include "../stages/bases.h"
#include "../stages/collab/collab.h"
#include "denoiser.h"
#include "../stages/io/io.h"
#include "../stages/motion/motion.h"
#include "../stages/nlm/nlm.h"
#include "../stages/noise/noise.h"
#include "window.h"

/* A summary is read this many frames after its submission, when it is ready. */
#define LAG 2

/* Share of the noise variance that is left in a guide, roughly. */
#define PREFILTERED_NOISE 0.25f
#define PILOT_NOISE       0.1f

/** One sweep over the stream. The second takes its pictures from the first. */
typedef struct Round {
    AvdnWindow   window;
    AvdnPicture *ring[AVDN_WINDOW_CAPACITY];
} Round;

struct AvdnDenoiser {
    AvdnGpu *gpu;
    AvdnPlan plan;

    AvdnPicturePool pool;
    AVBufferRef    *bases;
    AVBufferRef    *table;

    AvdnImage     image;
    AvdnMotion    motion;
    AvdnEstimator noise;
    AvdnCollab    collab;
    AvdnNlm       nlm;

    AVFifo      *tasks;
    AvdnPicture *newest;
    AvdnPicture *unread[LAG]; ///< oldest first; their summaries are on the way
    int          nb_unread;
    AvdnPicture *held;        ///< the last that was no repeat, until its copies are counted
    int          frozen;      ///< it has had too many, and is finished
    Round        rounds[AVDN_MAX_ROUNDS];
};

int ff_avdn_denoiser_create(AvdnDenoiser **denoiser, AvdnGpu *gpu, const AvdnPlan *user_plan, int in_place)
{
    AvdnDenoiser *d = *denoiser = av_mallocz(sizeof(*d));
    const AvdnPlan *plan;
    AvdnBases bases;
    int err;

    if (!d)
        return AVERROR(ENOMEM);
    d->gpu  = gpu;
    d->plan = *user_plan;
    plan    = &d->plan;

    d->rounds[0].window = (AvdnWindow) { .radius = plan->radius, .span = plan->span };
    d->rounds[1].window = (AvdnWindow) { .radius = plan->radius, .span = plan->radius };

    if (!(d->tasks = av_fifo_alloc2(AVDN_WINDOW_CAPACITY, sizeof(AvdnTask *), AV_FIFO_FLAG_AUTO_GROW)) ||
        !(d->bases = ff_avdn_buffer_alloc(gpu, sizeof(AvdnBases))) ||
        !(d->table = ff_avdn_buffer_alloc(gpu, sizeof(AvdnWindowTable))))
        return AVERROR(ENOMEM);
    ff_avdn_bases_init(&bases);
    ff_avdn_gpu_write(gpu, d->bases, &bases, sizeof(bases));

    RET(ff_avdn_picture_pool_init(&d->pool, gpu, plan));
    RET(ff_avdn_image_init(&d->image, gpu, plan, in_place));
    RET(ff_avdn_motion_init(&d->motion, gpu, plan));
    RET(ff_avdn_nlm_init(&d->nlm, gpu, plan));
    if (plan->algo != AVDN_ALGO_NLM)
        RET(ff_avdn_noise_init(&d->noise, gpu, plan, ff_avdn_address(d->bases)));
    if (plan->algo == AVDN_ALGO_COLLAB)
        RET(ff_avdn_collab_init(&d->collab, gpu, plan, ff_avdn_address(d->bases)));
    RET(ff_avdn_gpu_link(gpu));

fail:
    return ff_avdn_gpu_end(gpu, err);
}

void ff_avdn_denoiser_free(AvdnDenoiser **denoiser)
{
    AvdnDenoiser *d = *denoiser;

    if (!d)
        return;

    for (int round = 0; round < AVDN_MAX_ROUNDS; round++)
        for (int i = 0; i < AVDN_WINDOW_CAPACITY; i++)
            av_refstruct_unref(&d->rounds[round].ring[i]);
    for (int i = 0; i < LAG; i++)
        av_refstruct_unref(&d->unread[i]);
    av_refstruct_unref(&d->newest);
    av_refstruct_unref(&d->held);
    av_fifo_freep2(&d->tasks);

    ff_avdn_collab_uninit(&d->collab);
    ff_avdn_noise_uninit(&d->noise);
    ff_avdn_motion_uninit(&d->motion);
    ff_avdn_image_uninit(&d->image);
    ff_avdn_picture_pool_uninit(&d->pool);
    av_buffer_unref(&d->bases);
    av_buffer_unref(&d->table);
    av_freep(denoiser);
}

static AvdnPicture **in_ring(Round *round, int64_t frame)
{
    return &round->ring[frame % AVDN_WINDOW_CAPACITY];
}

static int is_prefiltered(const AvdnDenoiser *d, const AvdnPicture *picture)
{
    return d->plan.prefilter && picture->summary.variance >= d->plan.prefilter_from * d->plan.prefilter_from;
}

static AvdnSlot describe_slot(const AvdnPicture *picture, int duplicate)
{
    return (AvdnSlot) {
        .pixels    = ff_avdn_at(picture, AVDN_PIXELS),
        .pilot     = ff_avdn_at(picture, AVDN_PILOT),
        .guide     = ff_avdn_at(picture, AVDN_GUIDE),
        .pair      = ff_avdn_at(picture, AVDN_PAIR),
        .sums      = ff_avdn_at(picture, AVDN_SUMS),
        .duplicate = duplicate,
    };
}

/* Tells the GPU which pictures a pass sees, and clears the sums of new ones. */
static int prepare_context(AvdnDenoiser *d, int index, const AvdnStep *step, AvdnContext *context)
{
    Round *round          = &d->rounds[index];
    AvdnWindowTable table = { 0 };
    int fresh             = 0;

    *context = (AvdnContext) {
        .centre      = step->centre,
        .nb_measured = step->span_count,
        .table       = ff_avdn_address(d->table),
        .guide_noise = index ? PILOT_NOISE : is_prefiltered(d, *in_ring(round, step->frame)) ? PREFILTERED_NOISE : 1.0f,
    };

    for (int i = 0; i <= 2 * d->plan.radius; i++) {
        AvdnPicture *picture = context->slots[i] = *in_ring(round, step->slots[i]);

        if (d->plan.algo == AVDN_ALGO_COLLAB && !picture->buffers[AVDN_SUMS]) {
            if (ff_avdn_picture_need(&d->pool, picture, AVDN_SUMS) < 0)
                return AVERROR(ENOMEM);
            fresh |= 1 << i;
        }
        table.slots[i]    = describe_slot(picture, step->duplicate[i]);
        context->nb_real += !step->duplicate[i];
    }
    for (int i = 0; i < step->span_count; i++)
        table.statistics[i] = ff_avdn_at(*in_ring(round, step->span_first + i), AVDN_STATISTICS);

    ff_avdn_gpu_write(d->gpu, d->table, &table, sizeof(table));
    for (int i = 0; i < context->nb_real; i++) {
        if (fresh >> i & 1) {
            ff_avdn_gpu_alongside(d->gpu);
            ff_avdn_gpu_clear(d->gpu, context->slots[i]->buffers[AVDN_SUMS]);
        }
    }
    return 0;
}

static int filter(AvdnDenoiser *d, int index, const AvdnStep *step)
{
    AvdnContext context;
    int err;

    RET(prepare_context(d, index, step, &context));

    if (!index && d->plan.algo != AVDN_ALGO_NLM) {
        ff_avdn_noise_model(&d->noise, &context);
        if (d->motion.track)
            ff_avdn_gpu_alongside(d->gpu);
    }
    ff_avdn_motion_track(&d->motion, &context);

    if (d->plan.algo == AVDN_ALGO_COLLAB) {
        ff_avdn_collab_filter(&d->collab, &context, index);
    } else {
        RET(ff_avdn_picture_need(&d->pool, context.slots[context.centre], AVDN_RESIDUAL));
        ff_avdn_nlm_filter(&d->nlm, &context);
    }

fail:
    return err;
}

/* Hands a finished picture to the oldest tasks, which are the frames that show it. */
static int deliver(AvdnDenoiser *d, AvdnPicture *picture)
{
    for (; picture->copies; picture->copies--) {
        AvdnTask *task;
        int planes;

        av_fifo_read(d->tasks, &task, 1);
        planes = d->plan.planes & ((task->settings.strength[0] > 0) | (task->settings.strength[1] > 0) * 6);
        if (task->enabled && (planes || d->plan.show))
            ff_avdn_image_output(&d->image, picture, planes, task->frame);

        task->cut           |= (int)picture->summary.cut;
        task->ticket         = ff_avdn_gpu_ticket(d->gpu);
        picture->summary.cut = 0;
        if (av_buffer_replace(&task->report, picture->buffers[AVDN_REPORT]) < 0)
            return AVERROR(ENOMEM);
        task->pending--;
    }
    return 0;
}

/* Nothing reads the old guide and pair any more, so they are overwritten. */
static void renew_guide(AvdnDenoiser *d, int index, AvdnPicture *picture, enum AvdnBufferKind residual)
{
    Round *round                = &d->rounds[index];
    const AvdnPicture *previous = NULL;

    if (round->window.pushed && !round->window.ended)
        previous = *in_ring(round, round->window.pushed - 1);
    ff_avdn_motion_pair(&d->motion, picture, ff_avdn_at(picture, residual), previous);
}

static int prefilter(AvdnDenoiser *d, AvdnPicture *picture)
{
    const AvdnWindowTable table = { { describe_slot(picture, 0) }, { ff_avdn_at(picture, AVDN_STATISTICS) } };
    const AvdnContext context   = { { picture }, .nb_real = 1, .nb_measured = 1, .table = ff_avdn_address(d->table) };

    if (ff_avdn_picture_need(&d->pool, picture, AVDN_RESIDUAL) < 0)
        return AVERROR(ENOMEM);

    ff_avdn_gpu_write(d->gpu, d->table, &table, sizeof(table));
    ff_avdn_noise_model(&d->noise, &context);
    ff_avdn_nlm_prefilter(&d->nlm, &context);
    renew_guide(d, 0, picture, AVDN_RESIDUAL);
    av_buffer_unref(&picture->buffers[AVDN_RESIDUAL]);
    return 0;
}

static void push(Round *round, AvdnPicture *picture)
{
    *in_ring(round, ff_avdn_window_push(&round->window)) = av_refstruct_ref(picture);
}

static int finish(AvdnDenoiser *d, int index, AvdnPicture *picture)
{
    const int last = index == d->plan.nb_rounds - 1;
    const enum AvdnBufferKind residual = last ? AVDN_RESIDUAL : AVDN_PILOT;

    if (d->plan.algo == AVDN_ALGO_COLLAB) {
        if (ff_avdn_picture_need(&d->pool, picture, residual) < 0)
            return AVERROR(ENOMEM);
        ff_avdn_collab_resolve(&d->collab, picture, residual);
        av_buffer_unref(&picture->buffers[AVDN_SUMS]);
    }
    if (last)
        return deliver(d, picture);

    if (d->plan.planes & 1)
        renew_guide(d, index + 1, picture, AVDN_PILOT);
    push(&d->rounds[index + 1], picture);
    return 0;
}

/* Takes every step that is due, those of the later round first. */
static int advance(AvdnDenoiser *d)
{
    int passes = 0, err = 0;

    for (int index = d->plan.nb_rounds - 1; index >= 0 && err >= 0;) {
        Round *round = &d->rounds[index];
        AvdnStep step;

        switch (ff_avdn_window_next(&round->window, &step)) {
        case AVDN_STEP_WAIT:
            index--;
            break;
        case AVDN_STEP_FILTER:
            /* The ends of a scene bring many passes at once: keep submissions short. */
            if (passes++ >= d->plan.nb_rounds)
                ff_avdn_gpu_submit(d->gpu);
            err = filter(d, index, &step);
            break;
        case AVDN_STEP_FINISH:
            err   = finish(d, index, *in_ring(round, step.frame));
            index = d->plan.nb_rounds - 1;
            av_refstruct_unref(in_ring(round, step.frame));
            break;
        }
    }
    return err;
}

static int end_scene(AvdnDenoiser *d)
{
    int err = 0;

    for (int index = 0; index < d->plan.nb_rounds && err >= 0; index++) {
        ff_avdn_window_end(&d->rounds[index].window);
        err = advance(d);
    }
    return err;
}

/* The held picture joins the scene, now that its copies are counted. */
static int admit_held(AvdnDenoiser *d)
{
    if (!d->held || d->frozen)
        return 0;

    if (is_prefiltered(d, d->held)) {
        const int err = prefilter(d, d->held);
        if (err < 0)
            return err;
    }
    push(&d->rounds[0], d->held);
    return advance(d);
}

static int add_copy(AvdnDenoiser *d)
{
    int err = 0;

    d->held->copies++;
    if (d->frozen)
        return deliver(d, d->held);

    if (d->held->copies > AVDN_MAX_COPIES) {
        RET(end_scene(d));
        RET(admit_held(d));
        RET(end_scene(d));
        d->frozen = 1;
    }

fail:
    return err;
}

/* Reads the oldest summary, and acts on it. */
static int read_summary(AvdnDenoiser *d)
{
    AvdnPicture *picture = d->unread[0];
    int err;

    memmove(d->unread, d->unread + 1, sizeof(d->unread) - sizeof(*d->unread));
    d->unread[LAG - 1] = NULL;
    d->nb_unread--;

    RET(ff_avdn_gpu_wait(d->gpu, picture->ticket));
    picture->summary = ((const AvdnStatistics *)ff_avdn_mapping(picture->buffers[AVDN_REPORT]))->summary;

    if (picture->summary.repeat) {
        RET(add_copy(d));
    } else {
        RET(admit_held(d));
        if (picture->summary.cut)
            RET(end_scene(d));
        av_refstruct_replace(&d->held, picture);
        d->frozen       = 0;
        picture->copies = 1;
    }

fail:
    av_refstruct_unref(&picture);
    return err;
}

static void analyse(AvdnDenoiser *d, AvdnPicture *picture, AVFrame *in, AVFrame *out)
{
    ff_avdn_image_ingest(&d->image, picture, d->newest, in, out);
    ff_avdn_motion_pair(&d->motion, picture, 0, d->newest);
    ff_avdn_motion_summarise(&d->motion, picture, ff_avdn_address(d->image.changed), picture->first);
    if (d->plan.algo != AVDN_ALGO_NLM)
        ff_avdn_noise_measure(&d->noise, picture, d->newest);
}

int ff_avdn_denoiser_send(AvdnDenoiser *d, AvdnTask *task, AVFrame *in)
{
    AvdnPicture *picture;
    int err;

    if (d->nb_unread == LAG)
        RET(read_summary(d));

    picture = ff_avdn_picture_alloc(&d->pool);
    if (!picture)
        RET(AVERROR(ENOMEM));
    picture->settings         = task->settings;
    picture->first            = !d->newest;
    d->unread[d->nb_unread++] = picture;

    RET(av_fifo_write(d->tasks, &task, 1));
    analyse(d, picture, in, task->frame);
    picture->ticket = ff_avdn_gpu_ticket(d->gpu);
    av_refstruct_replace(&d->newest, picture);

fail:
    return ff_avdn_gpu_end(d->gpu, err);
}

int ff_avdn_denoiser_flush(AvdnDenoiser *d)
{
    int err;

    while (d->nb_unread)
        RET(read_summary(d));
    RET(admit_held(d));
    RET(end_scene(d));

    av_refstruct_unref(&d->held);
    av_refstruct_unref(&d->newest);

fail:
    return ff_avdn_gpu_end(d->gpu, err);
}
