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
 * What the kernels of the flicker stage share, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_FLICKER_FLICKER_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_FLICKER_FLICKER_LAYOUT_H

#include "../layout.h"

/* Brightness is followed at a grid of nodes, from edge to edge of a picture. */
#define AVDN_NODE_COLUMNS 5
#define AVDN_NODE_ROWS    4
#define AVDN_NODES        (AVDN_NODE_COLUMNS * AVDN_NODE_ROWS)

/** A change of brightness near a node: offset + slope * (luma - level). */
AVDN_STRUCT(AvdnLight) {
    float offset;
    float slope;
    float level; ///< the mean luma of the centre there
    float doubt; ///< the standard error of the offset, if the noise is white
};

AVDN_STRUCT(AvdnLights) {
    AvdnLight measured[AVDN_NODES][AVDN_MAX_SLOTS]; ///< from the centre to each slot
    AvdnLight wanted[AVDN_NODES];                   ///< from the centre to a steady light
};

#endif /* AVFILTER_AVDENOISE_SHADERS_FLICKER_FLICKER_LAYOUT_H */
