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

#include <math.h>

#include "libavutil/intreadwrite.h"

#include "../motion/motion.h"
#include "steer.h"
#include "shaders/steer/steer_blocks.comp.glsl"
#include "shaders/steer/steer_context.comp.glsl"
#include "shaders/steer/steer_map.comp.glsl"
#include "shaders/steer/steer_survey.comp.glsl"

/* In smaller pictures a cut can go unseen, and would look like noise. */
#define MIN_PIXELS 1024

/* Moving detail gives clean pictures a rough variance of up to this. */
#define CLEAN_VARIANCE 8

extern const unsigned char ff_avdenoise_steer_weights_data[];
extern const unsigned int ff_avdenoise_steer_weights_len;

static const AvdnKernelInfo blocks_info = {
    .shader    = "steer_blocks", AVDN_ARGS(AvdnSteerBlocksArgs),
    .workgroup = { STEER_BLOCKS_WORKGROUP }, .area = { STEER_BLOCKS_AREA }, .cost = 12,
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo context_info = {
    .shader    = "steer_context", AVDN_ARGS(AvdnSteerContextArgs),
    .workgroup = { STEER_CONTEXT_WORKGROUP },
    .any_size  = 1,
};

static const AvdnKernelInfo map_info = {
    .shader    = "steer_map", AVDN_ARGS(AvdnSteerMapArgs),
    .workgroup = { STEER_MAP_WORKGROUP },
    .any_size  = 1,
};

static const AvdnKernelInfo survey_info = {
    .shader    = "steer_survey", AVDN_ARGS(AvdnSteerSurveyArgs),
    .workgroup = { STEER_SURVEY_WORKGROUP },
    .any_size  = 1,
};

/* Each ring rises from the radius of the one before to its own, and falls to the next. */
static float ring_share(int ring, float radius)
{
    static const float radii[AVDN_RINGS] = { 0, 1, 2, 3.5f, 5.5f, 9 };
    const int other = radius < radii[ring] ? ring - 1 : ring + 1;

    if (other < 0 || other == AVDN_RINGS)
        return 1;
    return FFMAX((radius - radii[other]) / (radii[ring] - radii[other]), 0);
}

static float axis_share(int along, int across)
{
    return along > across ? 1.0f / ((1 + across) * (1 + across)) : 0;
}

void ff_avdn_bands_init(AvdnBands *bands)
{
    for (int band = 0; band < AVDN_BANDS; band++) {
        float *shares = bands->shares[band], sum = 0;

        for (int k = 0; k < AVDN_COEFFS; k++) {
            const int u = k % AVDN_PATCH, v = k / AVDN_PATCH;

            shares[k] = band < AVDN_RINGS  ? ring_share(band, hypotf(u, v)) :
                        band == AVDN_RINGS ? axis_share(u, v) : axis_share(v, u);
            sum      += shares[k];
        }
        for (int k = 0; k < AVDN_COEFFS; k++)
            bands->means[band][k] = shares[k] / sum;
        bands->sizes[band] = sum / AVDN_COEFFS;
    }
}

int ff_avdn_may_be_clean(const AvdnPicture *picture)
{
    return picture->summary.variance < CLEAN_VARIANCE && !ff_avdn_is_pinned(&picture->settings);
}

const uint8_t *ff_avdn_steer_weights(size_t *size)
{
    *size = ff_avdenoise_steer_weights_len;
    return ff_avdenoise_steer_weights_data;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    AvdnSteering *steering = state;
    const int width    = AVDN_POINTS(shared->plan->width[0]);
    const int height   = AVDN_POINTS(shared->plan->height[0]);
    const size_t bytes = sizeof(float[3]) * ff_avdn_count_points(shared->plan);
    size_t size;
    const uint8_t *weights = ff_avdn_steer_weights(&size);
    AvdnBands bands;
    int err;

    *steering        = (AvdnSteering) { .shared = shared };
    shared->steering = steering;

    RET(ff_avdn_buffer_alloc(shared->gpu, &steering->levels, bytes));
    RET(ff_avdn_buffer_alloc(shared->gpu, &steering->around, bytes));
    RET(ff_avdn_buffer_alloc(shared->gpu, &steering->bands, sizeof(bands)));
    ff_avdn_bands_init(&bands);
    ff_avdn_queue_write(&shared->gpu->queue, steering->bands, &bands, sizeof(bands));

    RET(ff_avdn_network_init(&steering->network, shared, weights, size, width, height));
    steering->network.label = "steer_network";
    RET(ff_avdn_stage_kernel(shared, &steering->survey, &survey_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &steering->map, &map_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &steering->context, &context_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &steering->blocks, &blocks_info, NULL));
    if (shared->plan->loan_reach)
        RET(ff_avdn_borrower_init(&steering->borrower, shared));

fail:
    return err;
}

static void uninit(void *state)
{
    AvdnSteering *steering = state;

    ff_avdn_borrower_uninit(&steering->borrower);
    ff_avdn_network_uninit(&steering->network);
    av_buffer_unref(&steering->bands);
    av_buffer_unref(&steering->levels);
    av_buffer_unref(&steering->around);
}

/* The nearest come first, and of two as near the earlier. Returns their count. */
static int choose_neighbours(const AvdnPlan *plan, const AvdnSlots *slots,
                             uint8_t neighbours[AVDN_STEER_NEIGHBOURS])
{
    const int tiny  = plan->width[0] * plan->height[0] < MIN_PIXELS;
    const int count = tiny ? 0 : FFMIN(slots->nb_real - 1, plan->neighbours);

    for (int n = 0, hop = -1; n < count; hop = hop < 0 ? -hop : -hop - 1)
        if (slots->centre + hop >= 0 && slots->centre + hop < slots->nb_real)
            neighbours[n++] = slots->centre + hop;
    return count;
}

void ff_avdn_steer_features(AvdnSteering *steering, const AvdnSlots *slots,
                            const AVBufferRef *tracks, int second)
{
    const AvdnShared *shared = steering->shared;
    const int *shift         = shared->plan->format.chroma_shift;
    const int width          = AVDN_POINTS(shared->plan->width[0]);
    const int height         = AVDN_POINTS(shared->plan->height[0]);
    AvdnGpu *gpu             = shared->gpu;
    uint8_t neighbours[AVDN_STEER_NEIGHBOURS] = { 0 };
    const int count = choose_neighbours(shared->plan, slots, neighbours);

    for (int chroma = 0; chroma < 2; chroma++) {
        const unsigned planes = chroma ? 6 : 1;

        ff_avdn_dispatch(gpu, steering->blocks, &(AvdnSteerBlocksArgs) {
            .slots      = ff_avdn_slots_use(shared, slots, AVDN_PIXELS, planes, 0),
            .tracks     = ff_avdn_reads(gpu, tracks),
            .bases      = ff_avdn_reads(gpu, shared->bases),
            .bands      = ff_avdn_reads(gpu, steering->bands),
            .features   = ff_avdn_uses(gpu, steering->network.input, 0, planes),
            .levels     = ff_avdn_uses(gpu, steering->levels, 0, planes),
            .chroma     = chroma,
            .centre     = slots->centre,
            .count      = count,
            .neighbours = { AV_RL32(neighbours), AV_RL32(neighbours + 4) },
        }, width >> chroma * shift[0] << chroma, height >> chroma * shift[1], 1);
    }

    ff_avdn_dispatch(gpu, steering->context, &(AvdnSteerContextArgs) {
        .levels   = ff_avdn_reads(gpu, steering->levels),
        .tracks   = ff_avdn_reads_some(gpu, tracks, ff_avdn_map_size(shared->plan, 0)),
        .features = ff_avdn_uses(gpu, steering->network.input, 0, 4),
        .around   = ff_avdn_writes(gpu, steering->around),
        .nearest  = neighbours[0],
        .count    = count,
        .balanced = count && slots->centre > 0 && slots->centre < slots->nb_real - 1,
        .second   = second,
    }, width, height, 1);
}

void ff_avdn_steer_findings(AvdnSteering *steering, AvdnPicture *picture)
{
    const AvdnPlan *plan = steering->shared->plan;
    const float *sigma   = picture->settings.sigma;
    const int width      = AVDN_POINTS(plan->width[0]);
    const int height     = AVDN_POINTS(plan->height[0]);
    AvdnGpu *gpu         = steering->shared->gpu;

    ff_avdn_dispatch(gpu, steering->survey, &(AvdnSteerSurveyArgs) {
        .orders     = ff_avdn_reads(gpu, steering->network.output),
        .levels     = ff_avdn_reads(gpu, steering->levels),
        .bands      = ff_avdn_reads(gpu, steering->bands),
        .bases      = ff_avdn_reads(gpu, steering->shared->bases),
        .statistics = ff_avdn_writes(gpu, picture->buffers[AVDN_STATISTICS]),
        .report     = ff_avdn_writes(gpu, picture->buffers[AVDN_REPORT]),
        .sigma      = { sigma[0], sigma[1], sigma[2] },
        .rho        = picture->settings.rho,
    }, 1, 1, plan->format.nb_planes);

    ff_avdn_dispatch(gpu, steering->map, &(AvdnSteerMapArgs) {
        .features   = ff_avdn_reads_some(gpu, steering->network.input,
                                         AVDN_POINT_BYTES * ff_avdn_count_points(plan)),
        .orders     = ff_avdn_reads(gpu, ff_avdn_orders(steering)),
        .changes    = ff_avdn_reads(gpu, steering->borrowed ? steering->borrower.changes : NULL),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .map        = ff_avdn_writes(gpu, picture->buffers[AVDN_NOISE]),
        .sigma      = { sigma[0], sigma[1], sigma[2] },
    }, width, height, 1);
}

static void judge(AvdnSteering *steering, const AvdnSlots *slots, const AVBufferRef *tracks,
                  int second)
{
    ff_avdn_steer_features(steering, slots, tracks, second);
    ff_avdn_network_run(&steering->network);
    steering->runs++;
}

/* The orders of a picture that can lend are the same in every window. */
static void judge_lender(AvdnSteering *steering, const AvdnSlots *slots, int lender)
{
    const AvdnShared *shared  = steering->shared;
    const AVBufferRef *tracks = ff_avdn_centre(slots)->buffers[AVDN_TRACKS];
    const int lends           = ff_avdn_can_lend(shared->plan, slots, lender);
    AvdnPicture *picture      = slots->pictures[lender];
    AvdnSlots own             = *slots;

    if (lends && picture->judged && picture->judged == steering->runs)
        return;

    own.centre = lender;
    if (lender != slots->centre) {
        tracks = ff_avdn_lender_tracks(&steering->borrower);
        ff_avdn_motion_track(shared->motion, &own, shared->plan->neighbours / 2, tracks);
    }
    judge(steering, &own, tracks, 0);
    picture->judged = lends ? steering->runs : 0;
}

static int steer(void *state, const AvdnSlots *slots)
{
    AvdnSteering *steering = state;
    const int lender       = ff_avdn_choose_lender(steering->shared->plan, slots);

    judge_lender(steering, slots, lender);
    steering->borrowed = lender != slots->centre;
    if (steering->borrowed)
        ff_avdn_borrow(&steering->borrower, slots, lender, steering->network.output,
                       steering->around);
    ff_avdn_steer_findings(steering, ff_avdn_centre(slots));
    return 0;
}

int ff_avdn_steer_again(void *state, const AvdnSlots *slots)
{
    judge(state, slots, ff_avdn_centre(slots)->buffers[AVDN_TRACKS], 1);
    return 0;
}

const AvdnMethod ff_avdn_steer = {
    .state_size = sizeof(AvdnSteering),
    .init       = init,
    .uninit     = uninit,
    .filter     = steer,
};
