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

#include "cadence.h"

static void add(AvdnCues *cues, enum AvdnCue cue)
{
    enum AvdnCue *end = cues->list;

    while (*end != AVDN_CUE_NONE)
        end++;
    *end = cue;
}

static int is_still(const AvdnCadence *cadence)
{
    return cadence->run > AVDN_MAX_COPIES;
}

/* Sends the held picture on its way, unless it has gone as a still. */
static AvdnCues release(const AvdnCadence *cadence, int ends_scene)
{
    AvdnCues cues = { 0 };

    if (cadence->run && !is_still(cadence))
        add(&cues, AVDN_CUE_ADMIT);
    if (ends_scene)
        add(&cues, AVDN_CUE_END_SCENE);
    return cues;
}

AvdnCues ff_avdn_cadence_next(AvdnCadence *cadence, AvdnArrival arrival)
{
    const int was_still = is_still(cadence);
    const int renews    = !arrival.repeat || arrival.retuned;
    AvdnCues cues       = { 0 };

    if (renews) {
        cues = release(cadence, arrival.cut);
        add(&cues, AVDN_CUE_HOLD);
    } else {
        add(&cues, was_still ? AVDN_CUE_REUSE : AVDN_CUE_COUNT);
    }

    /* A command needs a picture of its own, but does not end the run. */
    cadence->run = !arrival.repeat ? 1 : cadence->run + !was_still;
    if (is_still(cadence) && (renews || !was_still)) {
        add(&cues, AVDN_CUE_END_SCENE);
        add(&cues, AVDN_CUE_STILL);
    }
    return cues;
}

AvdnCues ff_avdn_cadence_end(AvdnCadence *cadence)
{
    const AvdnCues cues = release(cadence, 1);

    cadence->run = 0;
    return cues;
}
