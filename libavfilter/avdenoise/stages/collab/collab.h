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
 * Collaborative filtering. For each centre it groups similar patches, shrinks
 * their joint spectrum, and adds what was removed to the sums of the pictures
 * that they came from. The sums of a finished picture become its residual.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H
#define AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H

#include "../stage.h"
#include "shaders/collab/collab_layout.h"

/** Where the reference patches of a plane lie. */
typedef struct AvdnGrid {
    int step;
    int offset[2];
    int count[2];
} AvdnGrid;

typedef struct AvdnCollab {
    AvdnShared      *shared;
    const AvdnSweep *sweep;
    int              sum_scale;   ///< units of a sum in one code, at a weight of 1
    AvdnKernel      *steady;      ///< NULL if there is no motion
    AvdnKernel      *group;
    AvdnKernel      *group_track; ///< faster, where the plan allows it
    AvdnKernel      *filter;
    AvdnKernel      *resolve;
    AVBufferRef     *steadied;    ///< the tracks that the members follow
    AVBufferRef     *members[2];  ///< luma, chroma
    AvdnGrid         grids[2];    ///< of those members
} AvdnCollab;

/** Its state is an AvdnCollab. It follows the orders that steering gave last. */
extern const AvdnMethod ff_avdn_collab;

#endif /* AVFILTER_AVDENOISE_STAGES_COLLAB_COLLAB_H */
