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

#include "nlm.h"

#include "shaders/nlm/bilateral.comp.glsl"
#include "shaders/nlm/nlm.comp.glsl"

/* h at strength 1: in codes for algo=nlm, else in sigmas. At sigma 10, luma and
 * chroma gain 0.3 dB over 0.45 and 0.7; the prefilter's is a guess. */
#define FIXED_H     5.0f
#define LUMA_H      0.6f
#define CHROMA_H    0.5f
#define PREFILTER_H 0.7f

#define PREFILTER_PATCH  2
#define PREFILTER_SEARCH 2

/* More rows share more sums, but take more registers than the GPUs of AMD and Intel have. */
#define ROWS           4
#define PREFILTER_ROWS 2

/* Keeps 1 / h^2 finite. */
#define MIN_STRENGTH 1e-3f

static int create_nlm(AvdnNlm *nlm, const char *label, int chroma, int patch, int search, int reach,
                      int rows)
{
    const int offsets = (2 * search + 1) * (2 * search + 1) * (2 * reach + 1);
    const int pixels  = (2 * patch + 4) * (2 * patch + rows) * (1 + chroma);
    const AvdnKernelInfo info = {
        .shader    = "nlm", .label = label, AVDN_ARGS(AvdnNlmArgs),
        .workgroup = { NLM_WORKGROUP }, .area = { NLM_AREA(rows) }, .cost = offsets * pixels / 100,
        .any_size  = 1, .narrow = 1,
    };

    return ff_avdn_stage_kernel(nlm->shared, &nlm->kernels[chroma], &info, AVDN_PARAMETERS(
        { "FIRST",    chroma                            },
        { "COUNT",    1 + chroma                        },
        { "PATCH",    patch                             },
        { "SEARCH",   search                            },
        { "REACH",    reach                             },
        { "ROWS",     rows                              },
        { "MEASURED", nlm->shared->plan->measures_noise }));
}

static void run_nlm(AvdnNlm *nlm, const AvdnSlots *slots, int chroma, float h)
{
    const AvdnShared *shared  = nlm->shared;
    const AvdnPicture *centre = slots->pictures[slots->centre];
    const unsigned planes     = chroma ? 6 : 1;
    const AvdnNlmArgs args    = {
        .slots       = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, planes, 0),
        .tracks      = ff_avdn_reads(shared->gpu, centre->buffers[AVDN_TRACKS]),
        .map         = ff_avdn_reads(shared->gpu, centre->buffers[AVDN_NOISE]),
        .statistics  = ff_avdn_reads(shared->gpu, centre->buffers[AVDN_STATISTICS]),
        .residual    = ff_avdn_uses(shared->gpu, centre->buffers[AVDN_RESIDUAL], 0, planes),
        .centre      = slots->centre,
        .h           = h,
        .guide_noise = centre->guide_noise,
    };

    ff_avdn_dispatch(shared->gpu, nlm->kernels[chroma], &args, shared->plan->width[chroma],
                     shared->plan->height[chroma], 1);
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    const AvdnPlan *plan = shared->plan;
    AvdnNlm *nlm         = state;
    int err              = 0;

    *nlm = (AvdnNlm) { .shared = shared };
    for (int chroma = 0; chroma < 2 && err >= 0; chroma++)
        if (ff_avdn_plane_count(plan, chroma))
            err = create_nlm(nlm, NULL, chroma, plan->patch, plan->search, sweep->radius, ROWS);
    return err;
}

static int filter(void *state, const AvdnSlots *slots)
{
    AvdnNlm *nlm        = state;
    AvdnPicture *centre = slots->pictures[slots->centre];
    const int err       = ff_avdn_picture_need(&nlm->shared->pictures, centre, AVDN_RESIDUAL);

    for (int chroma = 0; chroma < 2 && err >= 0; chroma++) {
        const float h = !nlm->shared->plan->measures_noise ? FIXED_H : chroma ? CHROMA_H : LUMA_H;

        if (nlm->kernels[chroma])
            run_nlm(nlm, slots, chroma, h * FFMAX(centre->settings.strength[chroma], MIN_STRENGTH));
    }
    return err;
}

const AvdnMethod ff_avdn_nlm = {
    .state_size = sizeof(AvdnNlm),
    .init       = init,
    .filter     = filter,
};

int ff_avdn_prefilter_init(AvdnNlm *prefilter, AvdnShared *shared)
{
    static const AvdnKernelInfo bilateral = {
        .shader    = "bilateral", .label = "prefilter", AVDN_ARGS(AvdnBilateralArgs),
        .workgroup = { BILATERAL_WORKGROUP },
        .any_size  = 1,
    };

    *prefilter = (AvdnNlm) { .shared = shared };

    if (shared->plan->prefilter == AVDN_PREFILTER_NLM)
        return create_nlm(prefilter, "prefilter", 0, PREFILTER_PATCH, PREFILTER_SEARCH, 0,
                          PREFILTER_ROWS);
    if (shared->plan->prefilter == AVDN_PREFILTER_BILATERAL)
        return ff_avdn_stage_kernel(shared, &prefilter->kernels[0], &bilateral, NULL);
    return 0;
}

int ff_avdn_prefilter(AvdnNlm *prefilter, const AvdnSlots *slots)
{
    AvdnShared *shared   = prefilter->shared;
    AvdnPicture *picture = slots->pictures[0];
    const int err        = ff_avdn_picture_need(&shared->pictures, picture, AVDN_RESIDUAL);

    if (err < 0)
        return err;

    if (shared->plan->prefilter == AVDN_PREFILTER_NLM) {
        run_nlm(prefilter, slots, 0, PREFILTER_H);
    } else {
        ff_avdn_dispatch(shared->gpu, prefilter->kernels[0], &(AvdnBilateralArgs) {
            .pixels   = ff_avdn_reads(shared->gpu, picture->buffers[AVDN_PIXELS]),
            .residual = ff_avdn_writes(shared->gpu, picture->buffers[AVDN_RESIDUAL]),
        }, shared->plan->width[0], shared->plan->height[0], 1);
    }
    return 0;
}

static int init_prefilter(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_prefilter_init(state, shared);
}

static int prefilter_centre(void *state, const AvdnSlots *slots)
{
    return ff_avdn_prefilter(state, slots);
}

const AvdnMethod ff_avdn_prefilter_method = {
    .state_size = sizeof(AvdnNlm),
    .init       = init_prefilter,
    .filter     = prefilter_centre,
};
