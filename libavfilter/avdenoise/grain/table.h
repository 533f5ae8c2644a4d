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
 * Gathers what was removed from each scene into an AV1 film grain table.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_TABLE_H
#define AVFILTER_AVDENOISE_GRAIN_TABLE_H

#include "libavutil/rational.h"

#include "../plan.h"
#include "output.h"

typedef struct AvdnGrainTable AvdnGrainTable;

/** What the table needs to know of a frame. */
typedef struct AvdnGrainFrame {
    int64_t          pts;     ///< may be AV_NOPTS_VALUE
    int              range;   ///< an AVColorRange
    int              cut;
    int              enabled;
    AvdnSettings     settings;
    const AvdnNoise *noise;   ///< of each plane
} AvdnGrainFrame;

/**
 * Fails if the plan gives no grain or the files cannot be written, but leaves
 * them alone. The output and the plan must outlive the table.
 *
 * @param frame_rate for frames without a timestamp; may be unknown
 */
int ff_avdn_grain_create(AvdnGrainTable **table, void *log, const AvdnGrainOutput *output,
                         const AvdnPlan *plan, AVRational time_base, AVRational frame_rate);

int ff_avdn_grain_add(AvdnGrainTable *table, const AvdnGrainFrame *frame);

/** Ends the open entry, and prints all that another table needs to go on. Returns its length. */
int ff_avdn_grain_save(AvdnGrainTable *table, char *state, int size);

/** Makes a new table go on from such a state. */
int ff_avdn_grain_resume(AvdnGrainTable *table, const char *state);

/**
 * Writes the files, if there was any frame, and frees the table. Accepts none.
 *
 * @param ended whether the stream came to its end; if not, an old table is kept
 */
int ff_avdn_grain_finish(AvdnGrainTable **table, int ended);

/** Frees the table without writing it. Accepts none. */
void ff_avdn_grain_free(AvdnGrainTable **table);

#endif /* AVFILTER_AVDENOISE_GRAIN_TABLE_H */
