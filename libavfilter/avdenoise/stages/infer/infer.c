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

#include "infer.h"

#include "shaders/infer/infer.comp.glsl"

/* Only a strength of 1 aims at the least error. This far from it, nothing is inferred. */
#define STRENGTH_RANGE 0.5f

int ff_avdn_infer_init(AvdnInferrer *inferrer, const AvdnShared *shared)
{
    static const AvdnKernelInfo info = {
        .shader = "infer", AVDN_ARGS(AvdnInferArgs), .workgroup = { INFER_WORKGROUP },
    };

    *inferrer = (AvdnInferrer) { .shared = shared };
    return ff_avdn_stage_kernel(shared, &inferrer->infer, &info, NULL);
}

static float trust(const AvdnPicture *picture, int plane)
{
    const float off = fabsf(picture->settings.strength[plane > 0] - 1) / STRENGTH_RANGE;

    return picture->polished >> plane & 1 ? FFMAX(1 - off, 0) : 0;
}

void ff_avdn_infer(AvdnInferrer *inferrer, AvdnPicture *picture)
{
    AvdnGpu *gpu = inferrer->shared->gpu;

    ff_avdn_dispatch(gpu, inferrer->infer, &(AvdnInferArgs) {
        .pixels   = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
        .residual = ff_avdn_reads(gpu, picture->buffers[AVDN_RESIDUAL]),
        .report   = ff_avdn_writes(gpu, picture->buffers[AVDN_REPORT]),
        .trusts   = { trust(picture, 0), trust(picture, 1), trust(picture, 2) },
    }, 1, 1, inferrer->shared->plan->format.nb_planes);
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_infer_init(state, shared);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_infer(state, ff_avdn_centre(slots));
    return 0;
}

const AvdnMethod ff_avdn_infer_method = {
    .state_size = sizeof(AvdnInferrer),
    .init       = init,
    .filter     = filter,
};
