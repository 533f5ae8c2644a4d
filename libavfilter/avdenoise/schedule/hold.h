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
 * What the frames of a hold show. A picture that does not change gives no evidence of noise.
 *
 * So it is filtered with its neighbours: as the last picture of the scene before the hold, and
 * as the first of the one after. Those are its two ends. An output frame may depend only on those
 * near it, so the change of each end fades out toward the middle of a long hold.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_HOLD_H
#define AVFILTER_AVDENOISE_SCHEDULE_HOLD_H

#include <stdint.h>

/** The most frames that show an end. So many wait, to learn whether the hold goes on. */
#define AVDN_HOLD_REACH 20

enum AvdnHoldEnd { AVDN_HOLD_START, AVDN_HOLD_FINISH };

typedef struct AvdnHold {
    int64_t length;   ///< in frames, so far
    int     reach[2]; ///< frames that show each end; 0 if it has no neighbours
    int     hurried;  ///< a frame has left before the length was known, so the ends always fade
} AvdnHold;

/**
 * What the overlap of chunks leaves for an end.
 *
 * @param pictures how many on one side a picture depends on
 * @param frames   how many frames those took up
 */
int ff_avdn_hold_reach(int pictures, int frames);

/** The share of each end's change in a frame of the hold. They add up to 1 at most. */
void ff_avdn_hold_shares(const AvdnHold *hold, int64_t frame, float shares[2]);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_HOLD_H */
