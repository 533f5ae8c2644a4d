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
 * Takes the pictures of a scene through the sweeps of the plan. Each sweep has
 * a window of its own, and hands the pictures that it finishes to the next.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_SWEEPS_H
#define AVFILTER_AVDENOISE_SCHEDULE_SWEEPS_H

#include "../stages/motion/motion.h"
#include "../stages/nlm/nlm.h"
#include "../stages/noise/noise.h"
#include "../stages/tally/tally.h"
#include "window.h"

/** A sweep under way. */
typedef struct AvdnRunner {
    const AvdnSweep  *sweep;
    const AvdnMethod *method;
    void             *state;
    AvdnWindow        window;
    AvdnPicture      *ring[AVDN_WINDOW_CAPACITY];
} AvdnRunner;

typedef struct AvdnSweeps {
    /* Set by the owner, on a zeroed struct. */
    AvdnShared    *shared;
    AvdnMotion    *motion;
    AvdnEstimator *noise;
    AvdnTally     *tally;
    int          (*deliver)(void *opaque, AvdnPicture *picture); ///< after the last sweep
    void          *opaque;

    AvdnNlm    prefilter;
    AvdnRunner runners[AVDN_MAX_SWEEPS];
} AvdnSweeps;

int ff_avdn_sweeps_init(AvdnSweeps *sweeps);
void ff_avdn_sweeps_uninit(AvdnSweeps *sweeps);

/** Adds a measured picture to the scene, and records all the work that this allows. */
int ff_avdn_sweeps_push(AvdnSweeps *sweeps, AvdnPicture *picture);

/** Finishes and delivers every picture of the scene. */
int ff_avdn_sweeps_end_scene(AvdnSweeps *sweeps);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_SWEEPS_H */
