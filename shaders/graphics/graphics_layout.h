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
 * What the kernels that find graphics hand each other, both in C and in GLSL.
 *
 * A plane is divided into cells of 8x8 samples. A board has one bit for each
 * sample of a cell: a byte for each row, with the leftmost sample in bit 0.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_GRAPHICS_GRAPHICS_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_GRAPHICS_GRAPHICS_LAYOUT_H

#include "../layout.h"

/* The traits of a sample, each of which has a board. The first three look at the 3x3 round it. */
#define AVDN_TRAIT_CALM   0 ///< they are flat, a ramp, stripes or a pattern of two tones
#define AVDN_TRAIT_EDGE   1 ///< they have some contrast
#define AVDN_TRAIT_HARD   2 ///< they have the contrast of lettering
#define AVDN_TRAIT_RISE_X 3 ///< the next sample is higher
#define AVDN_TRAIT_RISE_Y 4
#define AVDN_TRAIT_FALL_X 5
#define AVDN_TRAIT_FALL_Y 6
#define AVDN_TRAIT_INK    7 ///< it is one of several equal samples that stand out from the rest
#define AVDN_TRAIT_SEED   8 ///< the same, beyond what noise gives by chance
#define AVDN_TRAITS       9

/** How much of a cell graphics would explain. */
AVDN_STRUCT(AvdnCell) {
    uint32_t paper[2];     ///< the board of samples that belong to something calm
    uint32_t enclosed[2];  ///< of those with paper on both sides, or that are paper
    uint32_t explained[2]; ///< of paper, and of enclosed samples near an edge
    uint32_t counts;       ///< a byte each: unexplained samples, paper, hard samples, seeds
    uint32_t slopes;       ///< a byte each, away from edges: rises in x and y, then falls
    uint32_t level;        ///< a bit for each row that neither rises nor falls, then each column
    uint32_t boxes;        ///< a bit for each shape of box that starts here and has no noise
};

#endif /* AVFILTER_AVDENOISE_SHADERS_GRAPHICS_GRAPHICS_LAYOUT_H */
