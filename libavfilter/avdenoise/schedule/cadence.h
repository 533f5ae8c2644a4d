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
 * Turns a run of frames, some of them repeats or cuts, into scenes of pictures.
 *
 * The newest picture that was no repeat is held until its copies are counted.
 * With few of them it is one picture of its scene, which they all show. With
 * more, or with no neighbours, it makes a hold: see hold.h. Where the user has
 * said what the noise is, a long run is a still instead: a scene of its own.
 * When a frame cannot wait, the held picture joins its scene before the count is complete.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_CADENCE_H
#define AVFILTER_AVDENOISE_SCHEDULE_CADENCE_H

/**
 * A picture of a scene lasts for this many frames at most, which keeps the
 * frames that an output depends on within a fixed distance.
 */
#define AVDN_MAX_COPIES 4

enum AvdnCue {
    AVDN_CUE_NONE,
    AVDN_CUE_TAKE,      ///< the new picture is now the held one, and has one frame
    AVDN_CUE_COUNT,     ///< the held picture has one more frame, which waits for it if it must
    AVDN_CUE_REUSE,     ///< the held picture is finished, and this frame gets it at once
    AVDN_CUE_ADMIT,     ///< the held picture joins the scene
    AVDN_CUE_END_SCENE,
    AVDN_CUE_STILL,     ///< the held picture is filtered on its own
    AVDN_CUE_OPEN,      ///< the frames of the held picture start a hold, and it ends the scene
    AVDN_CUE_EXTEND,    ///< the hold has one more frame, whose picture is now the held one
    AVDN_CUE_RESUME,    ///< the hold is over, and the held picture starts a scene
    AVDN_CUE_CLOSE,     ///< the hold is over, and nothing like it follows
    AVDN_CUE_SHOW,      ///< a frame of the hold leaves, though the hold goes on
    AVDN_CUE_HURRY,     ///< the oldest picture of the scene is finished now
};

/** What to do, in order, up to AVDN_CUE_NONE. */
typedef struct AvdnCues {
    enum AvdnCue list[7];
} AvdnCues;

/** Zero it to start. */
typedef struct AvdnCadence {
    int run;      ///< equal frames in a row, counted to one over AVDN_MAX_COPIES
    int copies;   ///< those of them that the held picture has waiting
    int pinned;   ///< as it arrived
    int in_scene; ///< there are pictures for it to join
    int admitted; ///< it has joined them early
} AvdnCadence;

/** How a frame relates to the one before. The first of a stream is no repeat. */
typedef struct AvdnArrival {
    int repeat;
    int cut;
    int retuned; ///< a command has changed the settings
    int pinned;  ///< its noise is given, and needs no evidence
} AvdnArrival;

AvdnCues ff_avdn_cadence_next(AvdnCadence *cadence, AvdnArrival arrival);

/** One step toward the output of the oldest frame, which has arrived and cannot wait. */
AvdnCues ff_avdn_cadence_hurry(AvdnCadence *cadence);

/** Ends the stream. Another may follow. */
AvdnCues ff_avdn_cadence_end(AvdnCadence *cadence);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_CADENCE_H */
