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
 * Tells which frames repeat the one before: exactly, or so nearly that they
 * carry the same noise, as copies do after an encoder or a conversion.
 *
 * A scene that stands still with faint noise changes just as little. So near
 * copies count only in a run of up to AVDN_MAX_COPIES frames, between two
 * frames that both bring far more new noise than any of the copies.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_REPEATS_H
#define AVFILTER_AVDENOISE_SCHEDULE_REPEATS_H

#include <stdint.h>

#include "shaders/layout.h"
#include "cadence.h"

/** The most frames that have been pushed and have no verdict yet. */
#define AVDN_MAX_UNDECIDED (2 * AVDN_MAX_COPIES)

enum AvdnVerdict {
    AVDN_VERDICT_NEW,
    AVDN_VERDICT_WAIT, ///< later frames will tell, or there is none to judge
    AVDN_VERDICT_REPEAT,
};

/** Zero it to start a stream. */
typedef struct AvdnRepeats {
    AvdnSummary ring[2 * AVDN_MAX_UNDECIDED];
    int64_t     pushed;
    int64_t     decided;
    int         ended; ///< set it after the last frame, and none waits any more
} AvdnRepeats;

/** Take all verdicts that are due before the next frame is pushed. */
void ff_avdn_repeats_push(AvdnRepeats *repeats, AvdnSummary summary);

/** On the oldest frame that has none yet. */
enum AvdnVerdict ff_avdn_repeats_next(AvdnRepeats *repeats);

/** The same, where the verdict cannot wait: a run that may yet hold is taken to. */
enum AvdnVerdict ff_avdn_repeats_hurry(AvdnRepeats *repeats);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_REPEATS_H */
