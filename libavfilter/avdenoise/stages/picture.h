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
 * A frame or a field as the stages see it: a set of buffers on the GPU.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_PICTURE_H
#define AVFILTER_AVDENOISE_STAGES_PICTURE_H

#include "../plan.h"
#include "../vulkan/buffer.h"

/** Reference counted by AVRefStruct. It holds each buffer only while it is needed. */
typedef struct AvdnPicture {
    AVBufferRef *buffers[AVDN_NB_BUFFERS];
    AvdnSettings settings;
    float        guide_noise; ///< share of the noise variance that is left in its guide
    uint64_t     ticket;      ///< after which the report has its summary
    AvdnSummary  summary;     ///< as read then
    uint64_t     judged;      ///< the run of the steering network that it may lend, or 0
    int          first;       ///< of the stream, or a still: its pair is not used
    int          copies;      ///< frames that show this picture and await it
    int          finished;    ///< further copies need not wait
    int          skipped;     ///< it is not looked at, and gets no residual
    int          repaired;    ///< mask of the planes that have a repair
} AvdnPicture;

typedef struct AvdnPicturePool {
    AvdnGpu        *gpu;
    AvdnBufferPool  pools[AVDN_NB_BUFFERS];
    AvdnBufferPool *pixels; ///< the first of those, unless its owner has put another's here
} AvdnPicturePool;

int ff_avdn_picture_pool_init(AvdnPicturePool *pool, AvdnGpu *gpu, const AvdnPlan *plan);
void ff_avdn_picture_pool_uninit(AvdnPicturePool *pool);

/** The picture has the buffers up to AVDN_REPORT. */
int ff_avdn_picture_alloc(AvdnPicturePool *pool, AvdnPicture **picture);

/** Gives a picture a buffer, with any content, unless it has it. */
int ff_avdn_picture_need(AvdnPicturePool *pool, AvdnPicture *picture, enum AvdnBufferKind kind);

/** NULL if there is no such picture or buffer. */
static inline const AVBufferRef *ff_avdn_buffer(const AvdnPicture *picture,
                                                enum AvdnBufferKind kind)
{
    return picture && kind != AVDN_NO_BUFFER ? picture->buffers[kind] : NULL;
}

/** Bytes of one map of vectors. */
static inline size_t ff_avdn_map_size(const AvdnPlan *plan, int level)
{
    return sizeof(AvdnVector) * AVDN_BLOCKS(plan->width[0], level) *
           AVDN_BLOCKS(plan->height[0], level);
}

/** Bytes of a map for each slot of a window. */
static inline size_t ff_avdn_tracks_size(const AvdnPlan *plan)
{
    return (2 * plan->radius + 1) * ff_avdn_map_size(plan, 0);
}

#endif /* AVFILTER_AVDENOISE_STAGES_PICTURE_H */
