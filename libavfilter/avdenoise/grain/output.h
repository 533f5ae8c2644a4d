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
 * Lays the entries of a run out in files, as each kind of encoder needs them.
 */

#ifndef AVFILTER_AVDENOISE_GRAIN_OUTPUT_H
#define AVFILTER_AVDENOISE_GRAIN_OUTPUT_H

#include "libavutil/film_grain_params.h"

enum AvdnZonesFlag {
    AVDN_ZONES_OFF,
    AVDN_ZONES_SVT_AV1,
    AVDN_ZONES_AOM,
};

/** What the user asked for. */
typedef struct AvdnGrainOutput {
    char *path;
    int   single; ///< the table has only the typical entry
    int   zones;  ///< an AvdnZonesFlag: each scene also gets a table, and these get a list
} AvdnGrainOutput;

/** The grain of a scene, or of a part of one. It ends where the next starts. */
typedef struct AvdnGrainEntry {
    int64_t start;       ///< in AVDN_GRAIN_TIME_BASE
    int64_t first_frame;
    int64_t nb_frames;
    double  sigma;       ///< over all its planes
    AVFilmGrainAOMParams params;
} AvdnGrainEntry;

/**
 * Fails if the files for these entries could not be written now. Changes nothing on disk.
 *
 * @return 1 if the table exists already, else 0
 */
int ff_avdn_grain_output_check(void *log, const AvdnGrainOutput *output,
                               const AvdnGrainEntry *entries, int count);

/** Writes the files that have passed the check, for one entry or more. The table comes last. */
int ff_avdn_grain_output_write(void *log, const AvdnGrainOutput *output,
                               const AvdnGrainEntry *entries, int count);

#endif /* AVFILTER_AVDENOISE_GRAIN_OUTPUT_H */
