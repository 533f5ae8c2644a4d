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

#include "noise.h"

#include "shaders/noise/noise_fit.comp.glsl"
#include "shaders/noise/noise_model.comp.glsl"
#include "shaders/noise/noise_result.comp.glsl"
#include "shaders/noise/noise_sample.comp.glsl"
#include "shaders/noise/noise_start.comp.glsl"
#include "shaders/noise/noise_zones.comp.glsl"

/* Each keeps more of chaotic motion out of the result. With fewer, clean white water suffers. */
#define ITERATIONS 4

/* Of the samples of all planes, without their coefficients. */
#define ENERGY_BYTES (3 * (sizeof(AvdnNoiseSamples) - offsetof(AvdnNoiseSamples, energy)))

static const AvdnKernelInfo sample_info = {
    .shader    = "noise_sample", AVDN_ARGS(AvdnNoiseSampleArgs),
    .workgroup = { NOISE_SAMPLE_WORKGROUP }, .area = { NOISE_SAMPLE_AREA },
    .any_size  = 1,
};

static const AvdnKernelInfo start_info = {
    .shader    = "noise_start", AVDN_ARGS(AvdnNoiseStartArgs),
    .workgroup = { NOISE_START_WORKGROUP },
    .any_size  = 1,
};

static const AvdnKernelInfo fit_info = {
    .shader = "noise_fit", AVDN_ARGS(AvdnNoiseFitArgs), .workgroup = { NOISE_FIT_WORKGROUP },
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo result_info = {
    .shader    = "noise_result", AVDN_ARGS(AvdnNoiseResultArgs),
    .workgroup = { NOISE_RESULT_WORKGROUP },
    .any_size  = 1,
};

static const AvdnKernelInfo zones_info = {
    .shader    = "noise_zones", AVDN_ARGS(AvdnNoiseZonesArgs),
    .workgroup = { NOISE_ZONES_WORKGROUP }, .area = { NOISE_ZONES_AREA },
    .any_size  = 1,
};

static const AvdnKernelInfo model_info = {
    .shader = "noise_model", AVDN_ARGS(AvdnNoiseModelArgs), .workgroup = { NOISE_MODEL_WORKGROUP },
    .any_size  = 1,
};

int ff_avdn_noise_init(AvdnEstimator *noise, const AvdnShared *shared)
{
    const AvdnParameters *sizes = AVDN_PARAMETERS(
        { "NOISE_SAMPLES_BYTES", sizeof(AvdnNoiseSamples) },
        { "NOISE_SUMS_BYTES",    sizeof(AvdnNoiseSums)    });
    int err;

    *noise = (AvdnEstimator) { .shared = shared };

    RET(ff_avdn_buffer_alloc(shared->gpu, &noise->samples, sizeof(AvdnNoiseSamples[3])));
    for (int i = 0; i < 2; i++)
        RET(ff_avdn_buffer_alloc(shared->gpu, &noise->sums[i], sizeof(AvdnNoiseSums[3])));

    RET(ff_avdn_stage_kernel(shared, &noise->sample, &sample_info,
                             AVDN_PARAMETERS(sizes->list[0])));
    RET(ff_avdn_stage_kernel(shared, &noise->start, &start_info, sizes));
    RET(ff_avdn_stage_kernel(shared, &noise->fit, &fit_info, sizes));
    RET(ff_avdn_stage_kernel(shared, &noise->result, &result_info, sizes));
    RET(ff_avdn_stage_kernel(shared, &noise->zones, &zones_info, AVDN_PARAMETERS(sizes->list[0])));
    RET(ff_avdn_stage_kernel(shared, &noise->model, &model_info, AVDN_PARAMETERS(
        { "MAX_COUNT", 2 * shared->plan->sweeps[0].span + 1 })));

fail:
    return err;
}

void ff_avdn_noise_uninit(AvdnEstimator *noise)
{
    av_buffer_unref(&noise->samples);
    av_buffer_unref(&noise->sums[0]);
    av_buffer_unref(&noise->sums[1]);
}

static void take_samples(AvdnEstimator *noise, const AvdnPicture *picture,
                         const AvdnPicture *previous)
{
    AvdnGpu *gpu                   = noise->shared->gpu;
    const AvdnNoiseSampleArgs args = {
        .pixels     = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
        .previous   = ff_avdn_reads(gpu, ff_avdn_buffer(previous, AVDN_PIXELS)),
        .mask       = ff_avdn_reads(gpu, picture->buffers[AVDN_MASK]),
        .guide      = ff_avdn_reads_guide(noise->shared, picture, 2),
        .pair       = ff_avdn_reads(gpu, picture->buffers[AVDN_PAIR]),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .bases      = ff_avdn_reads(gpu, noise->shared->bases),
        .samples    = ff_avdn_writes(gpu, noise->samples),
    };

    ff_avdn_dispatch(gpu, noise->sample, &args, AVDN_NOISE_COLUMNS, AVDN_NOISE_ROWS,
                     noise->shared->plan->format.nb_planes);
}

/* Pinned noise is measured too: a command may hand it back at any frame. */
void ff_avdn_noise_measure(AvdnEstimator *noise, AvdnPicture *picture, const AvdnPicture *previous)
{
    const AvdnPlan *plan    = noise->shared->plan;
    AvdnGpu *gpu            = noise->shared->gpu;
    const AVBufferRef *last = noise->sums[1];

    take_samples(noise, picture, previous);

    ff_avdn_dispatch(gpu, noise->start, &(AvdnNoiseStartArgs) {
        .samples = ff_avdn_reads_some(gpu, noise->samples, ENERGY_BYTES),
        .sums    = ff_avdn_writes(gpu, last),
    }, 1, 1, plan->format.nb_planes);

    for (int i = 0; i < ITERATIONS; i++) {
        ff_avdn_dispatch(gpu, noise->fit, &(AvdnNoiseFitArgs) {
            .samples    = ff_avdn_reads(gpu, noise->samples),
            .last       = ff_avdn_reads(gpu, last),
            .sums       = ff_avdn_writes(gpu, noise->sums[i % 2]),
            .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
            .iteration  = i,
            .first      = !previous,
        }, 1, AVDN_NOISE_PARTS, plan->format.nb_planes);
        last = noise->sums[i % 2];
    }

    ff_avdn_dispatch(gpu, noise->result, &(AvdnNoiseResultArgs) {
        .samples    = ff_avdn_reads_some(gpu, noise->samples, ENERGY_BYTES),
        .last       = ff_avdn_reads(gpu, last),
        .statistics = ff_avdn_writes(gpu, picture->buffers[AVDN_STATISTICS]),
        .report     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPORT]),
        .first      = !previous,
    }, 1, 1, plan->format.nb_planes);

    ff_avdn_dispatch(gpu, noise->zones, &(AvdnNoiseZonesArgs) {
        .samples    = ff_avdn_reads(gpu, noise->samples),
        .statistics = ff_avdn_writes(gpu, picture->buffers[AVDN_STATISTICS]),
    }, AVDN_ZONE_COLUMNS, AVDN_ZONE_ROWS, plan->format.nb_planes);
}

void ff_avdn_noise_model(AvdnEstimator *noise, const AvdnSlots *slots)
{
    const AvdnShared *shared      = noise->shared;
    const AvdnPicture *centre     = slots->pictures[slots->centre];
    const float *sigma            = centre->settings.sigma;
    const AvdnNoiseModelArgs args = {
        .slots      = ff_avdn_slots_use(shared, slots, AVDN_STATISTICS, AVDN_WHOLE, 0),
        .statistics = ff_avdn_writes(shared->gpu, centre->buffers[AVDN_STATISTICS]),
        .report     = ff_avdn_writes(shared->gpu, centre->buffers[AVDN_REPORT]),
        .bases      = ff_avdn_reads(shared->gpu, shared->bases),
        .count      = slots->nb_measured,
        .sigma      = { sigma[0], sigma[1], sigma[2] },
        .rho        = centre->settings.rho,
    };

    ff_avdn_dispatch(shared->gpu, noise->model, &args, 1, 1, shared->plan->format.nb_planes);
}

int ff_avdn_noise_record_model(void *state, const AvdnSlots *slots)
{
    ff_avdn_noise_model(state, slots);
    return 0;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_noise_init(state, shared);
}

static void uninit(void *state)
{
    ff_avdn_noise_uninit(state);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_noise_measure(state, ff_avdn_centre(slots), ff_avdn_previous(slots));
    return 0;
}

const AvdnMethod ff_avdn_noise = {
    .state_size = sizeof(AvdnEstimator),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
