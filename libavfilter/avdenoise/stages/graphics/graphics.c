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

#include "graphics.h"

#include "shaders/graphics/graphics_boxes.comp.glsl"
#include "shaders/graphics/graphics_cells.comp.glsl"
#include "shaders/graphics/graphics_mask.comp.glsl"
#include "shaders/graphics/graphics_traits.comp.glsl"

static const AvdnKernelInfo traits_info = {
    .shader    = "graphics_traits", AVDN_ARGS(AvdnTraitsArgs),
    .workgroup = { GRAPHICS_TRAITS_WORKGROUP }, .area = { GRAPHICS_TRAITS_AREA },
    .any_size  = 1,
};

static const AvdnKernelInfo cells_info = {
    .shader    = "graphics_cells", AVDN_ARGS(AvdnCellsArgs),
    .workgroup = { GRAPHICS_CELLS_WORKGROUP },
    .any_size  = 1, .narrow = 1,
};

static const AvdnKernelInfo boxes_info = {
    .shader    = "graphics_boxes", AVDN_ARGS(AvdnBoxesArgs),
    .workgroup = { GRAPHICS_BOXES_WORKGROUP },
    .any_size  = 1,
};

static const AvdnKernelInfo mask_info = {
    .shader = "graphics_mask", AVDN_ARGS(AvdnMaskArgs), .workgroup = { GRAPHICS_MASK_WORKGROUP },
    .any_size  = 1,
};

int ff_avdn_graphics_init(AvdnGraphics *graphics, const AvdnShared *shared)
{
    const size_t nb_cells = ff_avdn_cell_count(shared->plan);
    int err;

    *graphics = (AvdnGraphics) { .shared = shared };

    RET(ff_avdn_buffer_alloc(shared->gpu, &graphics->traits,
                             nb_cells * sizeof(uint64_t[AVDN_TRAITS])));
    RET(ff_avdn_buffer_alloc(shared->gpu, &graphics->cells, nb_cells * sizeof(AvdnCell)));

    RET(ff_avdn_stage_kernel(shared, &graphics->find_traits, &traits_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &graphics->explain_cells, &cells_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &graphics->judge_boxes, &boxes_info, NULL));
    RET(ff_avdn_stage_kernel(shared, &graphics->write_mask, &mask_info, NULL));

fail:
    return err;
}

void ff_avdn_graphics_uninit(AvdnGraphics *graphics)
{
    av_buffer_unref(&graphics->traits);
    av_buffer_unref(&graphics->cells);
}

void ff_avdn_graphics_mask(AvdnGraphics *graphics, AvdnPicture *picture)
{
    const AvdnPlan *plan = graphics->shared->plan;
    const int columns    = (plan->width[0] + AVDN_CELL - 1) / AVDN_CELL;
    const int rows       = (plan->height[0] + AVDN_CELL - 1) / AVDN_CELL;
    const int nb_planes  = plan->format.nb_planes;
    AvdnGpu *gpu         = graphics->shared->gpu;

    ff_avdn_dispatch(gpu, graphics->find_traits, &(AvdnTraitsArgs) {
        .pixels = ff_avdn_reads(gpu, picture->buffers[AVDN_PIXELS]),
        .traits = ff_avdn_writes(gpu, graphics->traits),
        .unit   = ldexpf(1, 8 - FFMIN(plan->format.depth, 16)),
    }, plan->width[0], plan->height[0], nb_planes);

    ff_avdn_dispatch(gpu, graphics->explain_cells, &(AvdnCellsArgs) {
        .traits = ff_avdn_reads(gpu, graphics->traits),
        .cells  = ff_avdn_writes(gpu, graphics->cells),
    }, columns, rows, nb_planes);

    ff_avdn_dispatch(gpu, graphics->judge_boxes, &(AvdnBoxesArgs) {
        .cells = ff_avdn_writes(gpu, graphics->cells),
    }, columns, rows, 1);

    ff_avdn_dispatch(gpu, graphics->write_mask, &(AvdnMaskArgs) {
        .traits = ff_avdn_reads(gpu, graphics->traits),
        .cells  = ff_avdn_reads(gpu, graphics->cells),
        .mask   = ff_avdn_writes(gpu, picture->buffers[AVDN_MASK]),
    }, columns, rows, nb_planes);
}

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    return ff_avdn_graphics_init(state, shared);
}

static void uninit(void *state)
{
    ff_avdn_graphics_uninit(state);
}

static int filter(void *state, const AvdnSlots *slots)
{
    ff_avdn_graphics_mask(state, ff_avdn_centre(slots));
    return 0;
}

const AvdnMethod ff_avdn_graphics = {
    .state_size = sizeof(AvdnGraphics),
    .init       = init,
    .uninit     = uninit,
    .filter     = filter,
};
