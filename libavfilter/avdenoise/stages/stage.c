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

#include "bases.h"
#include "stage.h"

int ff_avdn_shared_init(AvdnShared *shared, AvdnGpu *gpu, const AvdnPlan *plan)
{
    AvdnBases bases;
    int err;

    *shared          = (AvdnShared) { .gpu = gpu, .plan = plan };
    shared->geometry = (AvdnGeometry) {
        .width   = { plan->width[0],  plan->width[1]  },
        .height  = { plan->height[0], plan->height[1] },
        .stride  = plan->stride,
        .offset  = { plan->offset[1], plan->offset[2] },
        .samples = plan->samples,
    };
    gpu->luma_share = (float)plan->offset[1] / (float)plan->samples;

    RET(ff_avdn_picture_pool_init(&shared->pictures, gpu, plan));
    RET(ff_avdn_buffer_alloc(gpu, &shared->table, sizeof(AvdnSlotTable)));
    RET(ff_avdn_buffer_alloc(gpu, &shared->spare, sizeof(AvdnSlotTable)));
    RET(ff_avdn_buffer_alloc(gpu, &shared->bases, sizeof(bases)));
    RET(ff_avdn_buffer_alloc(gpu, &shared->changed, sizeof(uint32_t)));
    ff_avdn_queue_clear(&gpu->queue, shared->changed);
    ff_avdn_bases_init(&bases);
    ff_avdn_queue_write(&gpu->queue, shared->bases, &bases, sizeof(bases));

fail:
    return err;
}

void ff_avdn_shared_uninit(AvdnShared *shared)
{
    ff_avdn_picture_pool_uninit(&shared->pictures);
    av_buffer_unref(&shared->bases);
    av_buffer_unref(&shared->table);
    av_buffer_unref(&shared->spare);
    av_buffer_unref(&shared->changed);
}

int ff_avdn_stage_kernel(const AvdnShared *shared, AvdnKernel **kernel, const AvdnKernelInfo *info,
                         const AvdnParameters *parameters)
{
    const AvdnPlan *plan     = shared->plan;
    const AvdnGeometry fixed = info->any_size ? (AvdnGeometry) { 0 } : shared->geometry;
    const int dot            = shared->gpu->has_dot && !plan->plain;
    AvdnKernelInfo sized     = *info;
    AvdnParameters all       = *AVDN_PARAMETERS(
        { "ANY_SIZE",       info->any_size               },
        { "FIXED_WIDTH_0",  fixed.width[0]               },
        { "FIXED_WIDTH_1",  fixed.width[1]               },
        { "FIXED_HEIGHT_0", fixed.height[0]              },
        { "FIXED_HEIGHT_1", fixed.height[1]              },
        { "FIXED_STRIDE",   fixed.stride                 },
        { "FIXED_OFFSET_0", fixed.offset[0]              },
        { "FIXED_OFFSET_1", fixed.offset[1]              },
        { "FIXED_SAMPLES",  fixed.samples                },
        { "CHROMA_SHIFT_X", plan->format.chroma_shift[0] },
        { "CHROMA_SHIFT_Y", plan->format.chroma_shift[1] },
        { "PLANES",         plan->format.nb_planes       },
        { "SAMPLE_BYTES",   plan->sample_bytes           },
        { "RADIUS",         plan->radius                 },
        { "HALF",           ff_avdn_uses_halves(shared)  },
        { "DOT",            dot                          });

    ff_avdn_parameters_add(&all, parameters);
    sized.geometry = info->any_size ? &shared->geometry : NULL;
    return ff_avdn_kernel_create(shared->gpu, kernel, &sized, &all);
}

/* The table is only an index, so it declares no use: those who follow it do. */
static AvdnAddress address(const AvdnShared *shared, const AvdnPicture *picture,
                           enum AvdnBufferKind kind)
{
    return ff_avdn_uses(shared->gpu, picture->buffers[kind], 0, 0);
}

void ff_avdn_slots_publish(AvdnShared *shared, const AvdnSlots *slots)
{
    AvdnSlotTable table = { 0 };

    for (int i = 0; i < FFMAX(2 * shared->plan->radius + 1, slots->nb_real); i++) {
        const AvdnPicture *picture = slots->pictures[FFMIN(i, slots->nb_real - 1)];

        table.slots[i] = (AvdnSlot) {
            .pixels    = address(shared, picture, AVDN_PIXELS),
            .pilot     = address(shared, picture, AVDN_PILOT),
            .guide     = address(shared, picture, AVDN_GUIDE),
            .pair      = address(shared, picture, AVDN_PAIR),
            .sums      = i < slots->nb_left ? 0 : address(shared, picture, AVDN_SUMS),
            .duplicate = i >= slots->nb_real,
            .variance  = picture->summary.variance,
        };
    }

    /* With one table, a new centre would wait for the stages that finish an old one. */
    FFSWAP(AVBufferRef *, shared->table, shared->spare);
    ff_avdn_queue_write(&shared->gpu->queue, shared->table, &table, sizeof(table));
}

AvdnAddress ff_avdn_slots_use(const AvdnShared *shared, const AvdnSlots *slots,
                              enum AvdnBufferKind kind, unsigned read, unsigned written)
{
    for (int i = 0; i < slots->nb_real; i++)
        ff_avdn_uses(shared->gpu, ff_avdn_buffer(slots->pictures[i], kind), read, written);
    return ff_avdn_reads(shared->gpu, shared->table);
}
