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

#include "libavutil/common.h"

#include "cadence.h"
#include "hold.h"

/* Half a second, over which a change of noise is hard to see. */
#define FADE_FRAMES 12

int ff_avdn_hold_reach(int pictures, int frames)
{
    return FFMIN(AVDN_MAX_COPIES * (pictures + 1) - frames, AVDN_HOLD_REACH);
}

static float share_at(const AvdnHold *hold, int reach, int64_t distance)
{
    if (distance >= reach)
        return 0;
    if (hold->length <= reach && !hold->hurried)
        return 1;
    return FFMIN((float)(reach - distance) / (float)FFMIN(reach, FADE_FRAMES), 1);
}

void ff_avdn_hold_shares(const AvdnHold *hold, int64_t frame, float shares[2])
{
    const float start  = share_at(hold, hold->reach[AVDN_HOLD_START], frame);
    const float finish = share_at(hold, hold->reach[AVDN_HOLD_FINISH], hold->length - 1 - frame);

    shares[AVDN_HOLD_START]  = start / FFMAX(start + finish, 1);
    shares[AVDN_HOLD_FINISH] = finish / FFMAX(start + finish, 1);
}
