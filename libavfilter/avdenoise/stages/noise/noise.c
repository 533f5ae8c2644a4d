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

#include <stdio.h>

#include "noise.h"

/* Each round keeps more of chaotic motion out of the result, and costs 13 us on an H100. */
#define QUICK_ROUNDS    2
#define THOROUGH_ROUNDS 4

static const AvdnPassInfo sample_info = {
    "noise_sample", AVDN_ARGS(AvdnNoiseSampleArgs), .group = { AVDN_PATCH, AVDN_PATCH }, .area = { 1, 1 },
};

static const AvdnPassInfo fit_info = {
    "noise_fit", AVDN_ARGS(AvdnNoiseFitArgs), .group = { AVDN_NOISE_PART * AVDN_PATCH, 1 },
};

static const AvdnPassInfo model_info = {
    "noise_model", AVDN_ARGS(AvdnNoiseModelArgs), .group = { AVDN_COEFFS, 1 },
};

int ff_avdn_noise_init(AvdnEstimator *noise, AvdnGpu *gpu, const AvdnPlan *plan, AvdnAddress bases)
{
    char sizes[64];
    int err;

    *noise = (AvdnEstimator) { gpu, plan, bases };

    if (!(noise->samples = ff_avdn_buffer_alloc(gpu, 3 * sizeof(AvdnNoiseSamples))) ||
        !(noise->sums    = ff_avdn_buffer_alloc(gpu, sizeof(AvdnNoiseSums[2][3]))))
        return AVERROR(ENOMEM);

    snprintf(sizes, sizeof(sizes), "NOISE_SAMPLES_BYTES=%zu NOISE_SUMS_BYTES=%zu",
             sizeof(AvdnNoiseSamples), sizeof(AvdnNoiseSums));
    RET(ff_avdn_pass_create(gpu, &noise->sample, plan, &sample_info, "%s", sizes));
    RET(ff_avdn_pass_create(gpu, &noise->fit, plan, &fit_info, "%s", sizes));
    RET(ff_avdn_pass_create(gpu, &noise->model, plan, &model_info, "FRAMES=%d", 2 * plan->span + 1));

fail:
    return err;
}

void ff_avdn_noise_uninit(AvdnEstimator *noise)
{
    av_buffer_unref(&noise->samples);
    av_buffer_unref(&noise->sums);
}

/* Pinned noise is measured too: a command may hand it back at any frame. */
void ff_avdn_noise_measure(AvdnEstimator *noise, AvdnPicture *picture, const AvdnPicture *previous)
{
    const int nb_rounds = noise->plan->thorough ? THOROUGH_ROUNDS : QUICK_ROUNDS;
    const int nb_planes = noise->plan->format.nb_planes;
    const AvdnNoiseSampleArgs sample = {
        .pixels     = ff_avdn_at(picture, AVDN_PIXELS),
        .previous   = ff_avdn_at(previous, AVDN_PIXELS),
        .guide      = ff_avdn_at(picture, AVDN_GUIDE),
        .pair       = ff_avdn_at(picture, AVDN_PAIR),
        .statistics = ff_avdn_at(picture, AVDN_STATISTICS),
        .bases      = noise->bases,
        .samples    = ff_avdn_address(noise->samples),
    };
    AvdnNoiseFitArgs fit = {
        .samples    = sample.samples,
        .statistics = sample.statistics,
        .report     = ff_avdn_at(picture, AVDN_REPORT),
        .first      = !previous,
    };

    ff_avdn_pass_run(noise->gpu, noise->sample, &sample, AVDN_NOISE_COLUMNS, AVDN_NOISE_ROWS, nb_planes);

    for (int round = 0; round <= nb_rounds; round++) {
        const int last = round == nb_rounds;

        fit.last = fit.sums;
        fit.sums = last ? 0 : ff_avdn_address(noise->sums) + round % 2 * sizeof(AvdnNoiseSums[3]);
        ff_avdn_pass_run(noise->gpu, noise->fit, &fit, 1, last ? 1 : AVDN_NOISE_PARTS, nb_planes);
    }
}

void ff_avdn_noise_model(AvdnEstimator *noise, const AvdnContext *context)
{
    const AvdnPicture *centre = context->slots[context->centre];
    const float *sigma        = centre->settings.sigma;
    const AvdnNoiseModelArgs args = {
        .window     = context->table,
        .statistics = ff_avdn_at(centre, AVDN_STATISTICS),
        .report     = ff_avdn_at(centre, AVDN_REPORT),
        .bases      = noise->bases,
        .count      = context->nb_measured,
        .sigma      = { sigma[0], sigma[1], sigma[2] },
        .rho        = centre->settings.rho,
    };

    ff_avdn_pass_run(noise->gpu, noise->model, &args, 1, 1, noise->plan->format.nb_planes);
}
