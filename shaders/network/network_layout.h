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
 * What the kernels of networks have in common, both in C and in GLSL.
 *
 * A tensor is [plane][row][column] of points, each with eight channels as halves.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_NETWORK_NETWORK_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_NETWORK_NETWORK_LAYOUT_H

#include "../layout.h"

#define AVDN_CHANNELS 8 ///< in a plane of a tensor

/* The kinds of layer, as files number them. */
#define AVDN_LAYER_POINT   0 ///< 1x1
#define AVDN_LAYER_HALVE   1 ///< 2x2, to the next size
#define AVDN_LAYER_SQUARE  2 ///< 3x3
#define AVDN_LAYER_ENLARGE 3 ///< 1x1 for each point of a 2x2 square, to the size before
#define AVDN_LAYER_POOL    4 ///< means over the whole picture
#define AVDN_LAYER_KINDS   5

/* The flags of a layer. */
#define AVDN_RECTIFIES   1  ///< negative values of the source count as 0
#define AVDN_ADDS        2  ///< the result is added to the destination
#define AVDN_REPEATS     4  ///< beyond its edges the source repeats them, where it would be 0
#define AVDN_CONDITIONED 8  ///< its biases are planes of a tensor of one point
#define AVDN_FUSED       16 ///< the owner of the network runs it, within a kernel of its own
#define AVDN_LAYER_FLAGS 31

/** Along each side of a convolution. */
#define AVDN_TAPS(kind) ((kind) == AVDN_LAYER_SQUARE ? 3 : (kind) == AVDN_LAYER_HALVE ? 2 : 1)

/** In its source, from one point to the next. */
#define AVDN_PITCH(kind) ((kind) == AVDN_LAYER_HALVE ? 2 : 1)

/* Each plane that a pool gives, a head, comes from three planes of its source. */
#define AVDN_POOL_KEYS    0
#define AVDN_POOL_VALUES  1
#define AVDN_POOL_QUERIES 2
#define AVDN_POOL_ROLES   3

/** Bounded keys make a pool a mean, whose result does not grow with the picture. */
#define AVDN_POOL_MAX_KEY 6.0

/* The partial sums of a pool are floats: [head][part][key][each value, and then the weight]. */
#define AVDN_POOL_PARTS 32
#define AVDN_POOL_SUMS  (AVDN_CHANNELS * (AVDN_CHANNELS + 1)) ///< of a part

/** Of both kernels of a pool. */
AVDN_STRUCT(AvdnPoolArgs) {
    AvdnAddress source;
    AvdnAddress sums;        ///< written by the first kernel
    AvdnAddress destination; ///< written by the second
    int32_t     points;      ///< in a plane
    int32_t     rectifies;   ///< negative values of the source count as 0
    int32_t     adds;        ///< to the destination, in place of replacing it
};

#endif /* AVFILTER_AVDENOISE_SHADERS_NETWORK_NETWORK_LAYOUT_H */
