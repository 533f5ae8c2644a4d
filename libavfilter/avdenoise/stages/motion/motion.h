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
 * Guides, the motion between them, and the scene cuts that it shows.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_MOTION_MOTION_H
#define AVFILTER_AVDENOISE_STAGES_MOTION_MOTION_H

#include "../stage.h"

typedef struct AvdnMotion {
    const AvdnShared *shared;
    AvdnKernel       *guide;
    AvdnKernel       *search[AVDN_LEVELS];
    AvdnKernel       *track;
    AvdnKernel       *scene;
    AVBufferRef      *levels[AVDN_LEVELS]; ///< a pair for each above 0
    AVBufferRef      *lights;              ///< how the light changes, by block of the top level
} AvdnMotion;

int ff_avdn_motion_init(AvdnMotion *motion, const AvdnShared *shared);
void ff_avdn_motion_uninit(AvdnMotion *motion);

/**
 * Builds the guide of a picture, and then its pair.
 *
 * @param residual to add to its pixels, or AVDN_NO_BUFFER
 * @param previous NULL leaves the pair as it is
 */
void ff_avdn_motion_pair(AvdnMotion *motion, AvdnPicture *picture, enum AvdnBufferKind residual,
                         const AvdnPicture *previous);

/**
 * Writes the summary of the picture that was paired last.
 *
 * @param changed the word that ingest set for it
 */
void ff_avdn_motion_summarise(AvdnMotion *motion, AvdnPicture *picture, const AVBufferRef *changed);

/** Fills tracks with a map from the centre to every other real slot within a reach. */
void ff_avdn_motion_track(AvdnMotion *motion, const AvdnSlots *slots, int reach,
                          const AVBufferRef *tracks);

/* The above, for the table of stages. The method tracks, and sets AvdnShared.motion. */
extern const AvdnMethod ff_avdn_motion;
int ff_avdn_motion_match_input(void *state, const AvdnSlots *slots);
int ff_avdn_motion_match_prefiltered(void *state, const AvdnSlots *slots);
int ff_avdn_motion_match_pilot(void *state, const AvdnSlots *slots);
int ff_avdn_motion_find_cut(void *state, const AvdnSlots *slots);

#endif /* AVFILTER_AVDENOISE_STAGES_MOTION_MOTION_H */
