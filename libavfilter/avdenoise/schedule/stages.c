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

#include <float.h>

#include "libavutil/mem.h"

#include "stages.h"

typedef struct AvdnState {
    const AvdnMethod *method;
    const AvdnSweep  *sweep;
    void             *data;
} AvdnState;

static int runs(const AvdnStages *stages, const AvdnStage *stage, enum AvdnMoment moment,
                const AvdnSweep *sweep, const AvdnPicture *picture)
{
    const AvdnOccasion occasion = { stages->shared->plan, sweep, picture };

    return stage->when == moment && (!stage->runs || stage->runs(occasion));
}

static int get_state(AvdnStages *stages, const AvdnStage *stage, const AvdnSweep *sweep,
                     void **data)
{
    const AvdnState wanted = { stage->method, stage->makes_sweep ? sweep : NULL };
    AvdnState *state;

    for (int i = 0; i < stages->nb_states; i++) {
        state = stages->states[i];
        if (state->method == wanted.method && state->sweep == wanted.sweep) {
            *data = state->data;
            return 0;
        }
    }

    state = av_mallocz(sizeof(*state));
    if (!state || av_dynarray_add_nofree(&stages->states, &stages->nb_states, state) < 0) {
        av_free(state);
        return AVERROR(ENOMEM);
    }
    *state = wanted;
    *data  = state->data = av_mallocz(state->method->state_size);
    return *data ? state->method->init(*data, stages->shared, state->sweep) : AVERROR(ENOMEM);
}

int ff_avdn_stages_init(AvdnStages *stages, AvdnShared *shared, const AvdnStage *table,
                        const AvdnSettings *settings)
{
    const AvdnPlan *plan = shared->plan;
    int err              = 0;

    /* No picture with these settings runs more than one that is very noisy. */
    const AvdnPicture picture = { .settings = *settings, .summary.variance = FLT_MAX };

    *stages = (AvdnStages) { .shared = shared, .table = table };
    for (const AvdnStage *stage = table; stage->name; stage++) {
        const int in_sweeps = stage->when == AVDN_JOINING || stage->when == AVDN_CENTRE;

        for (int i = 0; i < (in_sweeps ? plan->nb_sweeps : 1) && err >= 0; i++) {
            const AvdnSweep *sweep = in_sweeps ? &plan->sweeps[i] : NULL;
            void *state;

            if (runs(stages, stage, stage->when, sweep, &picture))
                err = get_state(stages, stage, sweep, &state);
        }
    }
    return err;
}

void ff_avdn_stages_uninit(AvdnStages *stages)
{
    while (stages->nb_states) {
        AvdnState *state = stages->states[--stages->nb_states];

        if (state->data && state->method->uninit)
            state->method->uninit(state->data);
        av_free(state->data);
        av_free(state);
    }
    av_freep(&stages->states);
}

static int record(AvdnStages *stages, const AvdnStage *stage, const AvdnSweep *sweep,
                  const AvdnSlots *slots)
{
    AvdnPicture *picture = ff_avdn_centre(slots);
    void *state;
    int err;

    RET(get_state(stages, stage, sweep, &state));
    for (int kind = 0; kind < AVDN_NB_BUFFERS && !stage->makes_sweep; kind++)
        if (stage->writes >> kind & 1)
            RET(ff_avdn_picture_need(&stages->shared->pictures, picture, kind));

    RET((stage->record ? stage->record : stage->method->filter)(state, slots));

    for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++)
        if (stage->drops >> kind & 1)
            av_buffer_unref(&picture->buffers[kind]);

fail:
    return err;
}

int ff_avdn_stages_run(AvdnStages *stages, enum AvdnMoment moment, const AvdnSweep *sweep,
                       const AvdnSlots *slots)
{
    int published = 0, err = 0;

    for (const AvdnStage *stage = stages->table; stage->name && err >= 0; stage++) {
        if (!runs(stages, stage, moment, sweep, ff_avdn_centre(slots)))
            continue;
        if (stage->indexes && !published)
            ff_avdn_slots_publish(stages->shared, slots);
        published |= stage->indexes;
        err        = record(stages, stage, sweep, slots);
    }
    return err;
}

int ff_avdn_stages_finish(AvdnStages *stages, const AvdnSweep *sweep, AvdnPicture *picture)
{
    for (int i = 0; i < stages->nb_states; i++) {
        const AvdnState *state = stages->states[i];

        if (state->sweep == sweep && state->method->finish)
            return state->method->finish(state->data, picture);
    }
    return 0;
}

void ff_avdn_stages_add_needs(const AvdnStages *stages, enum AvdnMoment moment,
                              const AvdnSweep *sweep, const AvdnPicture *picture, AvdnNeeds *needs)
{
    for (const AvdnStage *stage = stages->table; stage->name; stage++) {
        if (runs(stages, stage, moment, sweep, picture)) {
            needs->before  = FFMAX(needs->before, stage->needs.before);
            needs->after   = FFMAX(needs->after, stage->needs.after);
            needs->around |= stage->needs.around;
            needs->reads  |= stage->needs.reads;
        }
    }
}
