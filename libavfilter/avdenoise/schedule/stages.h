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
 * The table of stages, and what runs its rows. A row says when its stage runs and what it needs;
 * its state, the buffers that it writes and the pictures round its own then come by themselves.
 */

#ifndef AVFILTER_AVDENOISE_SCHEDULE_STAGES_H
#define AVFILTER_AVDENOISE_SCHEDULE_STAGES_H

#include "../stages/stage.h"

/** A point on the way of a picture, with the slots that a stage gets there. */
enum AvdnMoment {
    AVDN_ARRIVED,  ///< it has its pixels. The picture before it, if any, has slot 0
    AVDN_ADMITTED, ///< it is to be filtered, and the host has its summary. It is alone
    AVDN_JOINING,  ///< it is about to join the window of a sweep. Slots as on arrival
    AVDN_CENTRE,   ///< it is the centre of that window
    AVDN_SWEPT,    ///< it has left the last sweep. Slots of twice the radius have pixels and pairs
    AVDN_FINISHED, ///< after that, with the slots of its last window
};

/** What decides whether a stage runs. */
typedef struct AvdnOccasion {
    const AvdnPlan    *plan;
    const AvdnSweep   *sweep; ///< NULL but for AVDN_JOINING and AVDN_CENTRE
    const AvdnPicture *picture;
} AvdnOccasion;

/** A buffer, as a bit of a mask. */
#define AVDN_BIT(kind) (1u << AVDN_##kind)

/** As many pictures as the window has on that side: up to twice the radius, as it slides. */
#define AVDN_ALL AVDN_MAX_SLOTS

typedef struct AvdnNeeds {
    int      before; ///< pictures before its own
    int      after;
    unsigned around; ///< mask of the buffers that it uses of those
    unsigned reads;  ///< and that it reads of its own picture
} AvdnNeeds;

typedef struct AvdnStage {
    const char     *name; ///< NULL ends a table
    enum AvdnMoment when;
    int (*runs)(AvdnOccasion occasion); ///< NULL for always

    const AvdnMethod *method; ///< rows with the same one share its state
    int (*record)(void *state, const AvdnSlots *slots); ///< if not the method's filter
    int makes_sweep; ///< it has a state for each sweep, and gets the buffers that it writes itself
    int indexes;     ///< its kernels need the table of the slots

    AvdnNeeds needs;
    unsigned  writes; ///< buffers that its own picture gets, if it lacks them
    unsigned  drops;  ///< and that it loses afterwards
} AvdnStage;

/** The stages of one moment run in this order. */
extern const AvdnStage ff_avdn_stage_table[];

/** Starts zeroed. */
typedef struct AvdnStages {
    AvdnShared        *shared;
    const AvdnStage   *table;
    struct AvdnState **states;
    int                nb_states;
} AvdnStages;

/** Sets up the stages that these settings can run. Any other is when a picture first needs it. */
int ff_avdn_stages_init(AvdnStages *stages, AvdnShared *shared, const AvdnStage *table,
                        const AvdnSettings *settings);
void ff_avdn_stages_uninit(AvdnStages *stages);

/** Records the stages that the centre of the slots needs at this moment. */
int ff_avdn_stages_run(AvdnStages *stages, enum AvdnMoment moment, const AvdnSweep *sweep,
                       const AvdnSlots *slots);

/** Tells the method of a sweep that no later window holds the picture. */
int ff_avdn_stages_finish(AvdnStages *stages, const AvdnSweep *sweep, AvdnPicture *picture);

/** Widens needs by those of the stages that a picture will run at a moment. */
void ff_avdn_stages_add_needs(const AvdnStages *stages, enum AvdnMoment moment,
                              const AvdnSweep *sweep, const AvdnPicture *picture, AvdnNeeds *needs);

#endif /* AVFILTER_AVDENOISE_SCHEDULE_STAGES_H */
