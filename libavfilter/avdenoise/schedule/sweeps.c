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

#include "libavutil/mem.h"
#include "libavutil/refstruct.h"

#include "../stages/collab/collab.h"
#include "../stages/polish/polish.h"
#include "sweeps.h"

/* The share of the noise variance that is left in a guide, roughly. */
#define PREFILTERED_NOISE 0.25f
#define PILOT_NOISE       0.1f

/* Some noise always stays, so there is more than polish has removed. This is a guess. */
#define PILOT_MARGIN 1.25f

static const AvdnMethod *const methods[AVDN_NB_METHODS] = {
    [AVDN_METHOD_COLLAB] = &ff_avdn_collab,
    [AVDN_METHOD_NLM]    = &ff_avdn_nlm,
    [AVDN_METHOD_POLISH] = &ff_avdn_polish,
};

int ff_avdn_sweeps_init(AvdnSweeps *s)
{
    const AvdnPlan *plan = s->shared->plan;
    int err              = ff_avdn_prefilter_init(&s->prefilter, s->shared);

    for (int i = 0; i < plan->nb_sweeps && err >= 0; i++) {
        const AvdnSweep *sweep = &plan->sweeps[i];
        AvdnRunner *runner     = &s->runners[i];

        runner->sweep  = sweep;
        runner->method = methods[sweep->method];
        runner->window = (AvdnWindow) { .radius = sweep->radius, .span = sweep->span };
        runner->state  = av_mallocz(runner->method->state_size);
        if (!runner->state)
            return AVERROR(ENOMEM);
        err = runner->method->init(runner->state, s->shared, sweep);
    }
    return err;
}

void ff_avdn_sweeps_uninit(AvdnSweeps *s)
{
    for (AvdnRunner *runner = s->runners; runner < s->runners + AVDN_MAX_SWEEPS; runner++) {
        for (int i = 0; i < AVDN_WINDOW_CAPACITY; i++)
            av_refstruct_unref(&runner->ring[i]);
        if (runner->state && runner->method->uninit)
            runner->method->uninit(runner->state);
        av_freep(&runner->state);
    }
}

static AvdnPicture **in_ring(AvdnRunner *runner, int64_t number)
{
    return &runner->ring[number % AVDN_WINDOW_CAPACITY];
}

static AvdnRunner *last_runner(AvdnSweeps *s)
{
    return &s->runners[s->shared->plan->nb_sweeps - 1];
}

/* Before a picture joins a window. No earlier window still reads its guide or its pair. */
static void rematch(AvdnSweeps *s, AvdnRunner *runner, AvdnPicture *picture,
                    enum AvdnBufferKind residual, float guide_noise)
{
    const AvdnWindow *window    = &runner->window;
    const AvdnPicture *previous = NULL;

    if (window->pushed && !window->ended)
        previous = *in_ring(runner, window->pushed - 1);
    ff_avdn_motion_pair(s->motion, picture, residual, previous);
    picture->guide_noise = guide_noise;
}

static void join(AvdnSweeps *s, AvdnRunner *runner, AvdnPicture *picture)
{
    if (runner->sweep->tallies && picture->polished)
        ff_avdn_tally(s->tally, picture, runner->sweep->reads, AVDN_STATISTICS, PILOT_MARGIN);
    if (runner->sweep->rematches)
        rematch(s, runner, picture, runner->sweep->reads,
                picture->settings.strength[0] > 0 ? PILOT_NOISE : 1);
    *in_ring(runner, ff_avdn_window_push(&runner->window)) = av_refstruct_ref(picture);
}

static int keep_window(AvdnPicture *centre, const AvdnSlots *slots)
{
    AvdnKept *kept = &centre->kept;
    int err        = 0;

    kept->centre = slots->centre;
    for (; kept->count < slots->nb_real && err >= 0; kept->count++)
        err = av_buffer_replace(&kept->pixels[kept->count],
                                slots->pictures[kept->count]->buffers[AVDN_PIXELS]);
    return err;
}

static int filter(AvdnSweeps *s, AvdnRunner *runner, const AvdnMove *move)
{
    const AvdnSweep *sweep = runner->sweep;
    AvdnPicture *centre    = *in_ring(runner, move->picture);
    const int needs_window = ff_avdn_needs_window(&centre->settings);
    AvdnSlots slots        = {
        .nb_real     = move->slots.count,
        .centre      = (int)(move->picture - move->slots.first),
        .nb_measured = move->span.count,
    };
    int err;

    centre->skipped = move->picture % (s->shared->plan->skips + 1) > 0;
    if (centre->skipped)
        return 0;

    for (int i = 0; i < slots.nb_measured; i++)
        slots.measured[i] = *in_ring(runner, move->span.first + i);
    for (int i = 0; i < slots.nb_real; i++) {
        AvdnPicture *picture = slots.pictures[i] = *in_ring(runner, move->slots.first + i);

        if (sweep->scatters && !picture->buffers[AVDN_SUMS]) {
            RET(ff_avdn_picture_need(&s->shared->pictures, picture, AVDN_SUMS));
            ff_avdn_queue_clear(&s->shared->gpu->queue, picture->buffers[AVDN_SUMS]);
        }
    }
    ff_avdn_slots_publish(s->shared, &slots);

    if (sweep->models_noise)
        ff_avdn_noise_model(s->noise, &slots);
    if (sweep->tracks) {
        RET(ff_avdn_picture_need(&s->shared->pictures, centre, AVDN_TRACKS));
        ff_avdn_motion_track(s->motion, &slots);
    }
    RET(runner->method->filter(runner->state, &slots));
    if (sweep->keeps_window || (needs_window && sweep->tracks))
        RET(keep_window(centre, &slots));
    else if (!needs_window)
        ff_avdn_picture_forget(centre);

fail:
    return err;
}

static int finish(AvdnSweeps *s, AvdnRunner *runner, AvdnPicture *picture)
{
    const AvdnMethod *method = runner->method;
    int err                  = 0;

    if (method->finish && !picture->skipped)
        err = method->finish(runner->state, picture);
    if (err < 0)
        return err;

    av_buffer_unref(&picture->buffers[AVDN_SUMS]);
    if (runner == last_runner(s))
        return s->deliver(s->opaque, picture);
    join(s, runner + 1, picture);
    return 0;
}

/* Makes every move that is due. Later sweeps go first, so that no window overfills. */
static int advance(AvdnSweeps *s)
{
    AvdnRunner *runner = last_runner(s);
    int err            = 0;

    while (err >= 0) {
        AvdnMove move;

        switch (ff_avdn_window_next(&runner->window, &move)) {
        case AVDN_MOVE_WAIT:
            if (runner == s->runners)
                return 0;
            runner--;
            break;
        case AVDN_MOVE_FILTER:
            err = filter(s, runner, &move);
            break;
        case AVDN_MOVE_FINISH:
            err = finish(s, runner, *in_ring(runner, move.picture));
            av_refstruct_unref(in_ring(runner, move.picture));
            runner = last_runner(s);
            break;
        }
    }
    return err;
}

static int prefilter(AvdnSweeps *s, AvdnPicture *picture)
{
    const AvdnSlots alone = {
        .pictures = { picture }, .nb_real = 1, .measured = { picture }, .nb_measured = 1,
    };
    int err;

    ff_avdn_slots_publish(s->shared, &alone);
    ff_avdn_noise_model(s->noise, &alone);
    RET(ff_avdn_prefilter(&s->prefilter, &alone));
    rematch(s, s->runners, picture, AVDN_RESIDUAL, PREFILTERED_NOISE);
    av_buffer_unref(&picture->buffers[AVDN_RESIDUAL]);

fail:
    return err;
}

int ff_avdn_sweeps_push(AvdnSweeps *s, AvdnPicture *picture)
{
    const AvdnPlan *plan = s->shared->plan;
    int err;

    if (plan->prefilter && picture->summary.variance >= plan->prefilter_from * plan->prefilter_from)
        RET(prefilter(s, picture));
    join(s, s->runners, picture);
    RET(advance(s));

fail:
    return err;
}

int ff_avdn_sweeps_end_scene(AvdnSweeps *s)
{
    int err = 0;

    for (AvdnRunner *runner = s->runners; runner <= last_runner(s) && err >= 0; runner++) {
        ff_avdn_window_end(&runner->window);
        err = advance(s);
    }
    return err;
}
