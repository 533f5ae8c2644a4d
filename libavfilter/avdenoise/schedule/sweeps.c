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

#include "libavutil/refstruct.h"

#include "sweeps.h"

/* Slots that outlast their window. The neighbours are stand-ins, with only some buffers. */
typedef struct Retained {
    AvdnSlots   slots;
    AvdnPicture neighbours[AVDN_MAX_SLOTS];
} Retained;

void ff_avdn_sweeps_init(AvdnSweeps *s)
{
    const AvdnPlan *plan = s->shared->plan;

    for (int i = 0; i < plan->nb_sweeps; i++) {
        const AvdnSweep *sweep = &plan->sweeps[i];

        s->runners[i].sweep  = sweep;
        s->runners[i].window = (AvdnWindow) { .radius = sweep->radius };
    }
}

static void clear_entry(AvdnEntry *entry)
{
    av_refstruct_unref(&entry->retained);
    av_refstruct_unref(&entry->picture);
}

static AvdnPicture *stand_in(AvdnSweeps *s, int64_t number)
{
    return &s->stand_ins[number % AVDN_UNDER_WAY];
}

static void drop_buffers(AvdnPicture *picture)
{
    for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++)
        av_buffer_unref(&picture->buffers[kind]);
}

static void drop_stand_ins(AvdnSweeps *s)
{
    for (int i = 0; i < AVDN_UNDER_WAY; i++)
        drop_buffers(stand_in(s, i));
}

void ff_avdn_sweeps_uninit(AvdnSweeps *s)
{
    drop_stand_ins(s);
    for (AvdnRunner *runner = s->runners; runner < s->runners + AVDN_MAX_SWEEPS; runner++)
        for (int i = 0; i < AVDN_WINDOW_CAPACITY; i++)
            clear_entry(&runner->ring[i]);
}

static AvdnEntry *in_ring(AvdnRunner *runner, int64_t number)
{
    return &runner->ring[number % AVDN_WINDOW_CAPACITY];
}

static AvdnRunner *last_runner(AvdnSweeps *s)
{
    return &s->runners[s->shared->plan->nb_sweeps - 1];
}

static int join(AvdnSweeps *s, AvdnRunner *runner, const AvdnEntry *from)
{
    AvdnWindow *window    = &runner->window;
    const int follows     = window->pushed && !window->ended;
    AvdnPicture *previous = follows ? in_ring(runner, window->pushed - 1)->picture : NULL;
    const AvdnSlots slots = ff_avdn_slots_after(previous, from->picture);
    AvdnEntry *entry      = in_ring(runner, ff_avdn_window_push(window));

    av_refstruct_replace(&entry->picture, from->picture);
    av_refstruct_replace(&entry->retained, from->retained);
    return ff_avdn_stages_run(s->stages, AVDN_JOINING, runner->sweep, &slots);
}

/* What the stages up to the next window of its own need of a centre that has been filtered. */
static AvdnNeeds later_needs(AvdnSweeps *s, const AvdnRunner *runner, const AvdnPicture *centre)
{
    AvdnNeeds needs = { 0 };

    while (++runner <= last_runner(s)) {
        if (runner->sweep->tracks)
            return needs;
        ff_avdn_stages_add_needs(s->stages, AVDN_CENTRE, runner->sweep, centre, &needs);
    }
    ff_avdn_stages_add_needs(s->stages, AVDN_FINISHED, NULL, centre, &needs);
    return needs;
}

static void free_retained(AVRefStructOpaque opaque, void *object)
{
    Retained *retained = object;

    for (int slot = 0; slot < AVDN_MAX_SLOTS; slot++)
        drop_buffers(&retained->neighbours[slot]);
}

/* Whole pictures would hold each other, and much memory that nothing reads any more. */
static int retain(AvdnEntry *entry, const AvdnSlots *slots, AvdnNeeds needs)
{
    Retained *retained = av_refstruct_alloc_ext(sizeof(*retained), 0, NULL, free_retained);
    int err            = 0;

    if (!retained)
        return AVERROR(ENOMEM);
    retained->slots = (AvdnSlots) { .nb_real = slots->nb_real, .centre = slots->centre };

    for (int slot = 0; slot < slots->nb_real; slot++) {
        const int time         = slot - slots->centre;
        const int needed       = time && time >= -needs.before && time <= needs.after;
        AvdnPicture *neighbour = &retained->neighbours[slot];

        retained->slots.pictures[slot] = time ? neighbour : entry->picture;
        for (int kind = 0; kind < AVDN_NB_BUFFERS && err >= 0; kind++)
            if (needed && needs.around >> kind & 1)
                err = av_buffer_replace(&neighbour->buffers[kind],
                                        slots->pictures[slot]->buffers[kind]);
    }

    av_refstruct_unref(&entry->retained);
    entry->retained = &retained->slots;
    if (!(needs.reads & AVDN_BIT(TRACKS)))
        av_buffer_unref(&entry->picture->buffers[AVDN_TRACKS]);
    return err;
}

static int fill_slots(AvdnSweeps *s, AvdnRunner *runner, const AvdnMove *move, AvdnSlots *slots)
{
    int err = 0;

    *slots = (AvdnSlots) {
        .nb_real = move->slots.count,
        .centre  = (int)(move->picture - move->slots.first),
        .nb_left = (int)FFMAX(runner->window.finished - move->slots.first, 0),
    };
    for (int i = 0; i < slots->nb_real; i++) {
        AvdnPicture *picture = slots->pictures[i] = in_ring(runner, move->slots.first + i)->picture;

        if (runner->sweep->scatters && i >= slots->nb_left && !picture->buffers[AVDN_SUMS]) {
            RET(ff_avdn_picture_need(&s->shared->pictures, picture, AVDN_SUMS));
            ff_avdn_queue_clear(&s->shared->gpu->queue, picture->buffers[AVDN_SUMS]);
        }
    }

fail:
    return err;
}

static int filter(AvdnSweeps *s, AvdnRunner *runner, const AvdnMove *move)
{
    AvdnEntry *entry = in_ring(runner, move->picture);
    AvdnSlots slots;
    int err;

    entry->picture->skipped = move->picture % (s->shared->plan->skips + 1) > 0;
    if (entry->picture->skipped)
        return 0;

    if (runner->sweep->tracks)
        RET(fill_slots(s, runner, move, &slots));
    else
        slots = *entry->retained;
    RET(ff_avdn_stages_run(s->stages, AVDN_CENTRE, runner->sweep, &slots));
    RET(retain(entry, &slots, later_needs(s, runner, entry->picture)));

fail:
    return err;
}

/*
 * The sweeps already make a picture depend on, and wait for, twice the radius on each side. So
 * these slots add nothing to the delay or to the overlap of chunks. Those before the centre have
 * only their pixels.
 */
static int run_swept(AvdnSweeps *s, AvdnPicture *picture, int64_t number)
{
    const int reach     = FFMIN(2 * s->shared->plan->radius, AVDN_MAX_RADIUS);
    const int64_t first = FFMAX(number - reach, 0);
    const int64_t end   = FFMIN(number + reach + 1, s->runners->window.pushed);
    AvdnSlots slots     = { .nb_real = (int)(end - first), .centre = (int)(number - first) };
    int err             = 0;

    for (int i = 0; i < slots.nb_real; i++)
        slots.pictures[i] = i == slots.centre ? picture : stand_in(s, first + i);
    if (!picture->skipped)
        err = ff_avdn_stages_run(s->stages, AVDN_SWEPT, NULL, &slots);
    av_buffer_unref(&stand_in(s, number)->buffers[AVDN_PAIR]);
    if (number >= reach)
        drop_buffers(stand_in(s, first));
    return err;
}

static int finish(AvdnSweeps *s, AvdnRunner *runner, int64_t number)
{
    const AvdnEntry *entry = in_ring(runner, number);
    AvdnPicture *picture   = entry->picture;
    int err;

    if (!picture->skipped)
        RET(ff_avdn_stages_finish(s->stages, runner->sweep, picture));
    av_buffer_unref(&picture->buffers[AVDN_SUMS]);
    if (runner != last_runner(s))
        return join(s, runner + 1, entry);

    RET(run_swept(s, picture, number));
    if (!picture->skipped)
        RET(ff_avdn_stages_run(s->stages, AVDN_FINISHED, NULL, entry->retained));
    av_buffer_unref(&picture->buffers[AVDN_TRACKS]);
    RET(s->deliver(s->opaque, picture));

fail:
    return err;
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
            err = finish(s, runner, move.picture);
            av_refstruct_unref(&in_ring(runner, move.picture)->retained);
            runner = last_runner(s);
            break;
        case AVDN_MOVE_DROP:
            clear_entry(in_ring(runner, move.picture));
            break;
        }
    }
    return err;
}

int ff_avdn_sweeps_push(AvdnSweeps *s, AvdnPicture *picture)
{
    const AvdnSlots alone = ff_avdn_slots_after(NULL, picture);
    AVBufferRef **kept;
    int err;

    RET(ff_avdn_stages_run(s->stages, AVDN_ADMITTED, NULL, &alone));
    RET(join(s, s->runners, &(AvdnEntry) { .picture = picture }));

    kept = stand_in(s, s->runners->window.pushed - 1)->buffers;
    RET(av_buffer_replace(&kept[AVDN_PIXELS], picture->buffers[AVDN_PIXELS]));
    RET(av_buffer_replace(&kept[AVDN_PAIR], picture->buffers[AVDN_PAIR]));
    RET(advance(s));

fail:
    return err;
}

int ff_avdn_sweeps_hurry(AvdnSweeps *s)
{
    const AvdnWindow *last = &last_runner(s)->window;
    const int64_t due      = (last->ended ? 0 : last->finished) + 1;
    const int64_t ahead    = s->runners->window.pushed - due;
    int windows = 0, later, err = 0;

    for (const AvdnRunner *runner = s->runners; runner <= last_runner(s); runner++)
        windows += runner->sweep->tracks;

    /* The sweeps that have windows of their own share the pictures ahead. */
    later = windows;
    for (AvdnRunner *runner = s->runners; runner <= last_runner(s) && err >= 0; runner++) {
        later             -= runner->sweep->tracks;
        runner->window.due = due + (later ? (ahead * later + windows - 1) / windows : 0);
        err                = advance(s);
    }
    return err;
}

int ff_avdn_sweeps_end_scene(AvdnSweeps *s)
{
    int err = 0;

    for (AvdnRunner *runner = s->runners; runner <= last_runner(s) && err >= 0; runner++) {
        ff_avdn_window_end(&runner->window);
        err = advance(s);
    }
    drop_stand_ins(s);
    return err;
}
