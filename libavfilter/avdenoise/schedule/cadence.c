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

static int is_long(const AvdnCadence *cadence)
{
    return cadence->run > AVDN_MAX_COPIES;
}

/* Sends the held picture on its way, unless it has gone as a still. */
static AvdnCues release(AvdnCadence *cadence, int ends_scene)
{
    const int alone = ends_scene && !cadence->in_scene;
    const int waits = cadence->run && !cadence->admitted;
    AvdnCues cues   = { 0 };

    if (is_long(cadence)) {
        if (!cadence->pinned)
            add(&cues, ends_scene ? AVDN_CUE_CLOSE : AVDN_CUE_RESUME);
    } else if (alone && waits && cadence->copies > 1 && !cadence->pinned) {
        add(&cues, AVDN_CUE_OPEN);
        add(&cues, AVDN_CUE_CLOSE);
    } else if (waits) {
        add(&cues, AVDN_CUE_ADMIT);
    }
    if (ends_scene)
        add(&cues, AVDN_CUE_END_SCENE);
    cadence->in_scene = !ends_scene && cadence->run && !(is_long(cadence) && cadence->pinned);
    return cues;
}

AvdnCues ff_avdn_cadence_next(AvdnCadence *cadence, AvdnArrival arrival)
{
    const int was_long = is_long(cadence);
    AvdnCues cues      = { 0 };

    /* A command needs a picture of its own, but does not end the run. */
    const int run = !arrival.repeat ? 1 : cadence->run + !was_long;

    /* So does a still, if the held picture has joined a scene. */
    const int renews = !arrival.repeat || arrival.retuned ||
                       (run > AVDN_MAX_COPIES && cadence->pinned && cadence->admitted);

    if (renews) {
        cues = release(cadence, arrival.cut || run > AVDN_MAX_COPIES);
        add(&cues, AVDN_CUE_TAKE);
        cadence->copies   = 1;
        cadence->pinned   = arrival.pinned;
        cadence->admitted = 0;
    } else if (was_long) {
        add(&cues, cadence->pinned ? AVDN_CUE_REUSE : AVDN_CUE_EXTEND);
    } else {
        add(&cues, AVDN_CUE_COUNT);
        cadence->copies++;
    }

    cadence->run = run;
    if (is_long(cadence) && (renews || !was_long)) {
        if (cadence->pinned)
            add(&cues, AVDN_CUE_END_SCENE);
        add(&cues, cadence->pinned ? AVDN_CUE_STILL : AVDN_CUE_OPEN);
    }
    return cues;
}

AvdnCues ff_avdn_cadence_hurry(AvdnCadence *cadence)
{
    if (is_long(cadence))
        return (AvdnCues) { { AVDN_CUE_SHOW } };
    if (cadence->admitted)
        return (AvdnCues) { { AVDN_CUE_HURRY } };
    cadence->admitted = 1;
    return (AvdnCues) { { AVDN_CUE_ADMIT } };
}

AvdnCues ff_avdn_cadence_end(AvdnCadence *cadence)
{
    const AvdnCues cues = release(cadence, 1);

    *cadence = (AvdnCadence) { 0 };
    return cues;
}
