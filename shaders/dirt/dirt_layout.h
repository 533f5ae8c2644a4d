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
 * What the kernels of the dirt stage share, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_DIRT_DIRT_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_DIRT_DIRT_LAYOUT_H

#include "../layout.h"

#define AVDN_CELL 8 ///< side of the samples that a workgroup has

/*
 * The neighbours of a picture are the two nearest others, and then the next one
 * beyond each of those. Where there is none beyond, the nearer is named again.
 */
#define AVDN_NEIGHBOURS 4

AVDN_STRUCT(AvdnNeighbours) {
    AvdnAddress slots;                  ///< an AvdnSlotTable, for the pixels
    AvdnAddress tracks;
    int32_t     centre;
    int32_t     times[AVDN_NEIGHBOURS]; ///< in slots from the centre; all 0 if there are none
    int32_t     unused;
};

/** Where a cell lies in a neighbour. */
AVDN_STRUCT(AvdnMatch) {
    uint32_t offset; ///< as in AvdnVector
    float    error;  ///< mean absolute, over the cell and a margin
};

/** An outlier is a sample of luma that two other pictures do not have. These are of one cell. */
AVDN_STRUCT(AvdnOutliers) {
    AvdnMatch matches[AVDN_NEIGHBOURS];
    uint32_t  board[2];                   ///< those of the centre, as in AvdnMask
    uint32_t  blobs[AVDN_NEIGHBOURS + 1]; ///< of each neighbour, then the centre; see blob_of()
    float     excess;                     ///< mean of the centre over its two nearest neighbours
};

/** The outliers of a cell that were found to be dirt. */
AVDN_STRUCT(AvdnSpeck) {
    uint32_t board[2];
    float    excess; ///< round about, which is flicker or a fade
};

#endif /* AVFILTER_AVDENOISE_SHADERS_DIRT_DIRT_LAYOUT_H */
