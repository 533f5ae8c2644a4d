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

/* h at strength 1: in codes for algo=nlm, else in sigmas. At sigma 10, luma and
 * chroma gain 0.3 dB over 0.45 and 0.7; the prefilter's is a guess. */
#define FIXED_H     5.0f
#define LUMA_H      0.6f
#define CHROMA_H    0.5f
#define PREFILTER_H 0.7f

#define PREFILTER_PATCH  2
#define PREFILTER_SEARCH 2

/* Keeps 1 / h^2 finite. */
#define MIN_STRENGTH 1e-3f

static const AvdnPassInfo bilateral_info = {
    "bilateral", "prefilter", AVDN_ARGS(AvdnBilateralArgs), .group = { 32, 4 },
};

static int create_nlm(AvdnNlm *nlm, AvdnPass **pass, const char *label, int chroma,
                      int patch, int search, int reach)
{
    const int offsets = (2 * search + 1) * (2 * search + 1) * (2 * reach + 1);
    const int pixels  = (2 * patch + 4) * (2 * patch + 4) * (1 + chroma);
    const AvdnPassInfo info = {
        "nlm", label, AVDN_ARGS(AvdnNlmArgs), .group = { 16, 4 }, .area = { 64, 16 },
        .cost = offsets * pixels / 100,
    };

    return ff_avdn_pass_create(nlm->gpu, pass, nlm->plan, &info,
                               "FIRST=%d COUNT=%d PATCH=%d SEARCH=%d REACH=%d MEASURED=%d", chroma, 1 + chroma,
                               patch, search, reach, nlm->plan->algo != AVDN_ALGO_NLM);
}

int ff_avdn_nlm_init(AvdnNlm *nlm, AvdnGpu *gpu, const AvdnPlan *plan)
{
    int err = 0;

    *nlm = (AvdnNlm) { gpu, plan };

    if (plan->prefilter == AVDN_PREFILTER_NLM)
        RET(create_nlm(nlm, &nlm->prefilter, "prefilter", 0, PREFILTER_PATCH, PREFILTER_SEARCH, 0));
    if (plan->prefilter == AVDN_PREFILTER_BILATERAL)
        RET(ff_avdn_pass_create(gpu, &nlm->prefilter, plan, &bilateral_info, " "));

    for (int chroma = 0; plan->algo != AVDN_ALGO_COLLAB && chroma < 2; chroma++)
        if (ff_avdn_plane_count(plan, chroma))
            RET(create_nlm(nlm, &nlm->filter[chroma], NULL, chroma, plan->patch, plan->search, plan->radius));

fail:
    return err;
}

static void run_nlm(AvdnNlm *nlm, AvdnPass *pass, const AvdnContext *context, int chroma, float h)
{
    const AvdnPicture *centre = context->slots[context->centre];
    const AvdnNlmArgs args = {
        .window      = context->table,
        .tracks      = context->tracks,
        .statistics  = ff_avdn_at(centre, AVDN_STATISTICS),
        .residual    = ff_avdn_at(centre, AVDN_RESIDUAL),
        .centre      = context->centre,
        .h           = h,
        .guide_noise = context->guide_noise,
    };

    ff_avdn_pass_run(nlm->gpu, pass, &args, nlm->plan->width[chroma], nlm->plan->height[chroma], 1);
}

void ff_avdn_nlm_filter(AvdnNlm *nlm, const AvdnContext *context)
{
    const AvdnSettings *settings = &context->slots[context->centre]->settings;

    for (int chroma = 0; chroma < 2; chroma++) {
        const float h = nlm->plan->algo == AVDN_ALGO_NLM ? FIXED_H : chroma ? CHROMA_H : LUMA_H;

        if (chroma && nlm->filter[0] && nlm->filter[1])
            ff_avdn_gpu_alongside(nlm->gpu);
        if (nlm->filter[chroma])
            run_nlm(nlm, nlm->filter[chroma], context, chroma, h * FFMAX(settings->strength[chroma], MIN_STRENGTH));
    }
}

void ff_avdn_nlm_prefilter(AvdnNlm *nlm, const AvdnContext *context)
{
    const AvdnPicture *picture   = context->slots[0];
    const AvdnBilateralArgs args = { ff_avdn_at(picture, AVDN_PIXELS), ff_avdn_at(picture, AVDN_RESIDUAL) };

    if (nlm->plan->prefilter == AVDN_PREFILTER_NLM)
        run_nlm(nlm, nlm->prefilter, context, 0, PREFILTER_H);
    else
        ff_avdn_pass_run(nlm->gpu, nlm->prefilter, &args, nlm->plan->width[0], nlm->plan->height[0], 1);
}
