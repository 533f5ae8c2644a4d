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
 * Collaborative filtering: group, shrink, aggregate.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H
#define AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H

#include "../picture.h"

typedef struct AvdnCollab {
    AvdnGpu        *gpu;
    const AvdnPlan *plan;
    AvdnAddress     bases;
    AvdnPass       *group;
    AvdnPass       *group_track; ///< faster, where the plan allows it
    AvdnPass       *filter[AVDN_MAX_ROUNDS];
    AvdnPass       *resolve;
    AVBufferRef    *members[2]; ///< luma, chroma
} AvdnCollab;

int ff_avdn_collab_init(AvdnCollab *collab, AvdnGpu *gpu, const AvdnPlan *plan, AvdnAddress bases);
void ff_avdn_collab_uninit(AvdnCollab *collab);

/** Filters the groups of the centre into the sums of all real slots. */
void ff_avdn_collab_filter(AvdnCollab *collab, const AvdnContext *context, int round);

/** Turns the finished sums of a picture into one of its residuals. */
void ff_avdn_collab_resolve(AvdnCollab *collab, AvdnPicture *picture, enum AvdnBufferKind residual);

#endif /* AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H */
