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
 * What the collaborative kernels hand each other, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_COLLAB_COLLAB_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_COLLAB_COLLAB_LAYOUT_H

#include "../layout.h"

/** A patch of a group. */
AVDN_STRUCT(AvdnMember) {
    uint32_t position; ///< x and y, 16 bits each
    uint32_t source;   ///< see member.glsl
};

/** The position of a reference whose group was left out, and has no other members. */
#define AVDN_LEFT_OUT 0xFFFFFFFFu

/*
 * The sums of a picture are its weighted residuals in fixed point, and then its
 * weights, each added once at the corner of its patch. Packed sums have the weight
 * in the low bits of the same word. The highest of those bits marks an overflow.
 */
#define AVDN_WEIGHT_ONE(packed)  ((packed) != 0 ? 511 : 1023)
#define AVDN_MAX_WEIGHT(packed)  ((packed) != 0 ? 15 : AVDN_WEIGHT_ONE(0))
#define AVDN_WEIGHT_BITS(packed) ((packed) != 0 ? 10 : 0)
#define AVDN_WEIGHT_MASK         ((1u << AVDN_WEIGHT_BITS(1)) - 1)
#define AVDN_WEIGHT_OVERFLOW     (1u << (AVDN_WEIGHT_BITS(1) - 1))
#define AVDN_MAX_SUM(packed)     (0x7FFFFFFF >> AVDN_WEIGHT_BITS(packed))
#define AVDN_MAX_SUM_SCALE       16

/** Both grouping kernels take these. */
AVDN_STRUCT(AvdnGroupArgs) {
    AvdnAddress slots;       ///< an AvdnSlotTable, for the guides
    AvdnAddress tracks;
    AvdnAddress map;         ///< of the noise in the centre, if matches are weighed
    AvdnAddress orders;      ///< if whole workgroups of clean groups may be left out; else 0
    AvdnAddress members;     ///< written: AVDN_MEMBERS for each reference patch
    int32_t     centre;
    int32_t     plane;       ///< 0 for luma, 1 for chroma
    int32_t     step;
    int32_t     offset[2];   ///< the grid of references starts this far before the edge
    int32_t     count[2];    ///< of references along each side
    float       guide_noise; ///< share of the noise variance left in the guides
};

#endif /* AVFILTER_AVDENOISE_SHADERS_COLLAB_COLLAB_LAYOUT_H */
