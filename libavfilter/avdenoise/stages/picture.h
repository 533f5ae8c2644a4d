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
 * A frame or a field as the stages see it.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_PICTURE_H
#define AVFILTER_AVDENOISE_STAGES_PICTURE_H

#include "../vulkan/buffer.h"

enum AvdnBufferKind {
    AVDN_PIXELS,
    AVDN_GUIDE,
    AVDN_PAIR,       ///< vectors to and from the picture before
    AVDN_STATISTICS,
    AVDN_REPORT,     ///< the host's copy of the statistics
    AVDN_SUMS,
    AVDN_PILOT,      ///< the residual of the first of two rounds
    AVDN_RESIDUAL,   ///< the result less the input, as halves
    AVDN_NB_BUFFERS
};

/** Reference counted by AVRefStruct. It holds each buffer only while it is needed. */
typedef struct AvdnPicture {
    AVBufferRef *buffers[AVDN_NB_BUFFERS];
    AvdnSettings settings;
    uint64_t     ticket;  ///< after which the report has its summary
    AvdnSummary  summary; ///< as read then
    int          first;   ///< of the stream, and so without a pair
    int          copies;  ///< frames that show this picture and await it
} AvdnPicture;

typedef struct AvdnPicturePool {
    AVBufferPool *pools[AVDN_NB_BUFFERS];
} AvdnPicturePool;

int ff_avdn_picture_pool_init(AvdnPicturePool *pool, AvdnGpu *gpu, const AvdnPlan *plan);
void ff_avdn_picture_pool_uninit(AvdnPicturePool *pool);

/** With the buffers up to AVDN_REPORT. */
AvdnPicture *ff_avdn_picture_alloc(AvdnPicturePool *pool);

/** Gives a picture a buffer, with any content, unless it has it. */
int ff_avdn_picture_need(AvdnPicturePool *pool, AvdnPicture *picture, enum AvdnBufferKind kind);

/** 0 if there is no such picture or buffer. */
static inline AvdnAddress ff_avdn_at(const AvdnPicture *picture, enum AvdnBufferKind kind)
{
    return picture ? ff_avdn_address(picture->buffers[kind]) : 0;
}

/** Bytes of one field of vectors. */
static inline size_t ff_avdn_field_size(const AvdnPlan *plan, int level)
{
    return sizeof(AvdnVector) * AVDN_BLOCKS(plan->width[0], level) * AVDN_BLOCKS(plan->height[0], level);
}

/** The pictures round a centre, as a pass over them is told of them. */
typedef struct AvdnContext {
    AvdnPicture *slots[AVDN_MAX_FRAMES];
    int          nb_real;     ///< the slots after these are duplicates
    int          centre;
    int          nb_measured; ///< statistics in the table
    AvdnAddress  table;       ///< an AvdnWindowTable
    AvdnAddress  tracks;      ///< a field of vectors for each slot
    float        guide_noise; ///< share of the noise variance left in the guides
} AvdnContext;

#endif /* AVFILTER_AVDENOISE_STAGES_PICTURE_H */
