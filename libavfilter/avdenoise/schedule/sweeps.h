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

#include "stages.h"
#include "window.h"

/** A picture in the window of a sweep. */
typedef struct AvdnEntry {
    AvdnPicture *picture;
    AvdnSlots   *retained; ///< what later stages need of the window that it was the centre of
} AvdnEntry;

/** A sweep under way. */
typedef struct AvdnRunner {
    const AvdnSweep *sweep;
    AvdnWindow       window;
    AvdnEntry        ring[AVDN_WINDOW_CAPACITY];
} AvdnRunner;

/** The sweeps and the slots of AVDN_SWEPT never span more pictures than this. */
#define AVDN_UNDER_WAY (AVDN_MAX_SWEEPS * AVDN_WINDOW_CAPACITY)

typedef struct AvdnSweeps {
    /* Set by the owner, on a zeroed struct. */
    AvdnShared *shared;
    AvdnStages *stages;
    int       (*deliver)(void *opaque, AvdnPicture *picture); ///< after the last stage
    void       *opaque;

    AvdnRunner  runners[AVDN_MAX_SWEEPS];
    AvdnPicture stand_ins[AVDN_UNDER_WAY]; ///< a ring, for the slots of AVDN_SWEPT
} AvdnSweeps;

void ff_avdn_sweeps_init(AvdnSweeps *sweeps);
void ff_avdn_sweeps_uninit(AvdnSweeps *sweeps);

/** Adds a measured picture to the scene, and records all the work that this allows. */
int ff_avdn_sweeps_push(AvdnSweeps *sweeps, AvdnPicture *picture);

/** Finishes and delivers the oldest picture, with the neighbours that it has so far. */
int ff_avdn_sweeps_hurry(AvdnSweeps *sweeps);

/** Finishes and delivers every picture of the scene. */
int ff_avdn_sweeps_end_scene(AvdnSweeps *sweeps);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_SWEEPS_H */
