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
 * Measures what a residual removes. Polish takes out noise that the estimator
 * cannot see, so this is how the noise model learns of it.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_TALLY_TALLY_H
#define AVFILTER_AVDENOISE_STAGES_TALLY_TALLY_H

#include "../stage.h"

typedef struct AvdnTally {
    const AvdnShared *shared;
    AvdnKernel       *rows;
    AvdnKernel       *total;
    AVBufferRef      *sums;
} AvdnTally;

int ff_avdn_tally_init(AvdnTally *tally, const AvdnShared *shared);
void ff_avdn_tally_uninit(AvdnTally *tally);

/**
 * Writes the variance that a residual removes into the statistics or the report
 * of its picture, and raises the model there for the planes that were polished.
 *
 * @param margin by how much the noise is taken to exceed what was removed
 */
void ff_avdn_tally(AvdnTally *tally, AvdnPicture *picture, enum AvdnBufferKind residual,
                   enum AvdnBufferKind statistics, float margin);

/* The above, for the table of stages. The method tallies the final residual. */
extern const AvdnMethod ff_avdn_tally_method;
int ff_avdn_tally_pilot(void *state, const AvdnSlots *slots);

#endif /* AVFILTER_AVDENOISE_STAGES_TALLY_TALLY_H */
