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

#include "tally.h"

#include "shaders/tally/tally_rows.comp.glsl"
#include "shaders/tally/tally_total.comp.glsl"

/* Under this strength a residual is too faint to tell the noise by. */
#define MIN_STRENGTH 0.1f

/* Some noise always stays, so there is more than polish has removed. This is a guess. */
#define PILOT_MARGIN 1.25f

/* Of a residual, in the patches that are sampled. */
#define PATCH_BYTES sizeof(uint16_t[3][AVDN_TALLY_SIDE * AVDN_TALLY_SIDE][AVDN_COEFFS])

int ff_avdn_tally_init(AvdnTally *tally, const AvdnShared *shared)
{
    static const AvdnKernelInfo rows = {
        .shader    = "tally_rows", .label = "tally", AVDN_ARGS(AvdnTallyRowsArgs),
        .workgroup = { TALLY_ROWS_WORKGROUP },
        .any_size  = 1, .narrow = 1,
    };
    static const AvdnKernelInfo total = {
        .shader    = "tally_total", .label = "tally", AVDN_ARGS(AvdnTallyTotalArgs),
        .workgroup = { TALLY_TOTAL_WORKGROUP },
        .any_size  = 1,
    };
    int err;

    *tally = (AvdnTally) { .shared = shared };

    RET(ff_avdn_buffer_alloc(shared->gpu, &tally->sums,
                             sizeof(float[3][AVDN_TALLY_SIDE][AVDN_TALLY_SUMS])));
    RET(ff_avdn_stage_kernel(shared, &tally->rows, &rows, NULL));
    RET(ff_avdn_stage_kernel(shared, &tally->total, &total, NULL));

fail:
    return err;
}

void ff_avdn_tally_uninit(AvdnTally *tally)
{
    av_buffer_unref(&tally->sums);
}

/* Under a strength of 1, the variance that is removed falls as its cube. */
static float gain(const AvdnPicture *picture, int plane, float margin)
{
    const float strength = FFMIN(picture->settings.strength[plane > 0], 1);

    if (!(picture->polished >> plane & 1) || strength < MIN_STRENGTH)
        return 0;
    return margin / (strength * strength * strength);
}

void ff_avdn_tally(AvdnTally *tally, AvdnPicture *picture, enum AvdnBufferKind residual,
                   enum AvdnBufferKind statistics, float margin)
{
    const AvdnPlan *plan = tally->shared->plan;
    AvdnGpu *gpu         = tally->shared->gpu;

    ff_avdn_dispatch(gpu, tally->rows, &(AvdnTallyRowsArgs) {
        .residual = ff_avdn_reads_some(gpu, picture->buffers[residual], PATCH_BYTES),
        .guide    = ff_avdn_reads_guide(tally->shared, picture, 2),
        .bases    = ff_avdn_reads(gpu, tally->shared->bases),
        .sums     = ff_avdn_writes(gpu, tally->sums),
        .planes   = plan->planes,
    }, 1, AVDN_TALLY_SIDE, plan->format.nb_planes);

    ff_avdn_dispatch(gpu, tally->total, &(AvdnTallyTotalArgs) {
        .sums       = ff_avdn_reads(gpu, tally->sums),
        .statistics = ff_avdn_writes(gpu, picture->buffers[statistics]),
        .gains      = { gain(picture, 0, margin), gain(picture, 1, margin),
                        gain(picture, 2, margin) },
    }, 1, 1, plan->format.nb_planes);
}

int ff_avdn_tally_pilot(void *state, const AvdnSlots *slots)
{
    ff_avdn_tally(state, ff_avdn_centre(slots), AVDN_PILOT, AVDN_STATISTICS, PILOT_MARGIN);
    return 0;
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_tally_init(state, shared);
}

static void uninit(void *state)
{
    ff_avdn_tally_uninit(state);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_tally(state, ff_avdn_centre(slots), AVDN_RESIDUAL, AVDN_REPORT, 1);
    return 0;
}

const AvdnMethod ff_avdn_tally_method = {
    .state_size = sizeof(AvdnTally),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
