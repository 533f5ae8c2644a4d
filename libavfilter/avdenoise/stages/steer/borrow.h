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
 * Orders change little along a track, so most centres borrow those of a neighbour, the lender.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_STEER_BORROW_H
#define AVFILTER_AVDENOISE_STAGES_STEER_BORROW_H

#include "../stage.h"

typedef struct AvdnBorrower {
    const AvdnShared *shared;
    AvdnKernel       *kernel;
    AVBufferRef      *orders;  ///< these two as steering has them, but moved to the centre
    AVBufferRef      *around;
    AVBufferRef      *changes; ///< as steer_borrow.comp.glsl describes
} AvdnBorrower;

/** Has room for the tracks of a lender, until ff_avdn_borrow(). */
static inline const AVBufferRef *ff_avdn_lender_tracks(const AvdnBorrower *borrower)
{
    return borrower->orders;
}

int ff_avdn_borrower_init(AvdnBorrower *borrower, const AvdnShared *shared);
void ff_avdn_borrower_uninit(AvdnBorrower *borrower);

/** Whether all that steering would compare with the picture in a slot lies evenly round it. */
int ff_avdn_can_lend(const AvdnPlan *plan, const AvdnSlots *slots, int slot);

/** The slot whose orders the centre takes, which may be its own. Only the window decides. */
int ff_avdn_choose_lender(const AvdnPlan *plan, const AvdnSlots *slots);

/** Fills the buffers of the borrower from the lender's orders, and the levels round its points. */
void ff_avdn_borrow(AvdnBorrower *borrower, const AvdnSlots *slots, int lender,
                    const AVBufferRef *orders, const AVBufferRef *around);

#endif /* AVFILTER_AVDENOISE_STAGES_STEER_BORROW_H */
