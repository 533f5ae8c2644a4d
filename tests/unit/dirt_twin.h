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
 * The three kernels of the dirt stage in plain C.
 */

#ifndef TESTS_UNIT_DIRT_TWIN_H
#define TESTS_UNIT_DIRT_TWIN_H

#include "shaders/dirt/dirt_layout.h"

#include "samples.h"
#include "tensors.h"

#define CENTRE AVDN_NEIGHBOURS ///< the index of the centre, after those of its neighbours

typedef struct DirtScene {
    const double     *pixels[AVDN_MAX_SLOTS];
    const AvdnVector *tracks;
    const AvdnNoise  *noise;
    Tensor            map;
    int               centre;
    int               times[CENTRE + 1];
    double            dirt;
} DirtScene;

/** Why the outliers of a cell are no dirt. */
enum Rejection {
    NOT_REJECTED,
    REJECTED_FLASH,
    REJECTED_UNREST,
    REJECTED_FRAGMENT,
    REJECTED_BALL,
    NB_REJECTIONS
};

/** What a sample of luma is taken for. */
enum Defect { NO_DEFECT, DEFECT_SPECK, DEFECT_DROPOUT, DEFECT_HOT, NB_DEFECTS };

static inline int cell_count(int axis)
{
    return AV_CEIL_RSHIFT(axis ? plane_height(0) : plane_width(0), 3);
}

static inline int cell_at(int column, int row)
{
    return row * bench.plan.stride / AVDN_CELL + column;
}

AvdnOutliers twin_find(const DirtScene *scene, int column, int row);

enum Rejection twin_verify(const DirtScene *scene, const AvdnOutliers *outliers, int column,
                           int row, AvdnSpeck *speck);

/** Sets *fill if the sample is taken. */
enum Defect twin_fill(const DirtScene *scene, const AvdnOutliers *outliers, const AvdnSpeck *specks,
                      int x, int y, double *fill);

/** What the neighbours have at a sample of any plane, and the error of their matches. */
double twin_predict(const DirtScene *scene, const AvdnOutliers *outliers, int plane, int x, int y,
                    double *error);

#endif /* TESTS_UNIT_DIRT_TWIN_H */
