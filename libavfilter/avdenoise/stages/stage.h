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

/**
 * @file
 * What every stage builds on. A stage owns some kernels and the buffers that
 * only they use, and records its work on the pictures that it is given.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_STAGE_H
#define AVFILTER_AVDENOISE_STAGES_STAGE_H

#include "../vulkan/kernel.h"
#include "picture.h"

/** What the stages of one denoiser have in common. */
typedef struct AvdnShared {
    AvdnGpu        *gpu;
    const AvdnPlan *plan;
    AvdnGeometry    geometry;
    AvdnPicturePool pictures;
    AVBufferRef    *bases;   ///< an AvdnBases
    AVBufferRef    *table;   ///< the AvdnSlotTable that was published last
    AVBufferRef    *spare;   ///< the one before that
    AVBufferRef    *changed; ///< a word that ingest sets, and the scene kernel resets

    struct AvdnMotion         *motion;   ///< or NULL
    const struct AvdnSteering *steering; ///< has the orders for the centre; or NULL
} AvdnShared;

int ff_avdn_shared_init(AvdnShared *shared, AvdnGpu *gpu, const AvdnPlan *plan);
void ff_avdn_shared_uninit(AvdnShared *shared);

static inline int ff_avdn_uses_halves(const AvdnShared *shared)
{
    return shared->plan->allow_half && shared->gpu->has_half;
}

/**
 * With any_size in its info, the shader is the same for every size of picture,
 * so that the driver's cache has it after the first. WIDTH, STRIDE and the like
 * are then no constants, and take 32 bytes of the push constants.
 *
 * @param parameters besides those of common.glsl; may be NULL
 */
int ff_avdn_stage_kernel(const AvdnShared *shared, AvdnKernel **kernel, const AvdnKernelInfo *info,
                         const AvdnParameters *parameters);

/** Declares that the next dispatch reads one level of a guide, and little else of it. */
static inline AvdnAddress ff_avdn_reads_guide(const AvdnShared *shared, const AvdnPicture *picture,
                                              int level)
{
    const size_t bytes = (size_t)AVDN_GUIDE_SIZE(shared->plan->width[0]) *
                         AVDN_GUIDE_SIZE(shared->plan->height[0]);

    return ff_avdn_reads_some(shared->gpu, picture->buffers[AVDN_GUIDE], bytes >> 2 * level);
}

/** The pictures of a window, oldest first. */
typedef struct AvdnSlots {
    AvdnPicture *pictures[AVDN_MAX_SLOTS];
    int          nb_real; ///< the last of these stands in for any others
    int          centre;
    int          nb_left; ///< so many of the first are finished, and only read
} AvdnSlots;

static inline AvdnPicture *ff_avdn_centre(const AvdnSlots *slots)
{
    return slots->pictures[slots->centre];
}

/** The picture before the centre, or NULL. */
static inline AvdnPicture *ff_avdn_previous(const AvdnSlots *slots)
{
    return slots->centre ? slots->pictures[slots->centre - 1] : NULL;
}

/** The slots of a picture and the one before it, which may be NULL. */
static inline AvdnSlots ff_avdn_slots_after(AvdnPicture *previous, AvdnPicture *picture)
{
    return (AvdnSlots) {
        .pictures = { previous ? previous : picture, picture },
        .nb_real  = previous ? 2 : 1,
        .centre   = previous ? 1 : 0,
    };
}

/** Writes the table by which kernels find the buffers of the slots. */
void ff_avdn_slots_publish(AvdnShared *shared, const AvdnSlots *slots);

/**
 * Declares that the next dispatch uses a buffer of every slot, as ff_avdn_uses()
 * does for one.
 *
 * @return the address of the table
 */
AvdnAddress ff_avdn_slots_use(const AvdnShared *shared, const AvdnSlots *slots,
                              enum AvdnBufferKind kind, unsigned read, unsigned written);

/** The code of a stage. All calls get its state, which starts zeroed. */
typedef struct AvdnMethod {
    size_t state_size;

    /** The arguments outlive the state. The sweep is NULL unless the stage makes one. */
    int (*init)(void *state, AvdnShared *shared, const AvdnSweep *sweep);

    /** Also follows an init that failed. May be NULL. */
    void (*uninit)(void *state);

    /** Records the work for the centre of the slots. */
    int (*filter)(void *state, const AvdnSlots *slots);

    /** Called once no later window of its sweep holds the picture. May be NULL. */
    int (*finish)(void *state, AvdnPicture *picture);
} AvdnMethod;

#endif /* AVFILTER_AVDENOISE_STAGES_STAGE_H */
