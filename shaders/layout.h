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
 * The constants and memory layouts that stages share, both in C and in GLSL.
 * What only one shader needs is at the top of that shader.
 *
 * Sample values and sigmas are in 8-bit codes at every depth. Structs follow
 * the scalar block layout, so addresses come first and nothing is padded.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_LAYOUT_H

#ifdef VULKAN
#define AvdnAddress       uvec2
#define int32_t           int
#define uint32_t          uint
#define AVDN_STRUCT(name) struct name
#else
#include <stdint.h>
typedef uint64_t AvdnAddress;
#define AVDN_STRUCT(name) typedef struct name name; struct name
#endif

/* Of every kernel. */
#define AVDN_MAX_INVOCATIONS 256
#define AVDN_PUSH_HEADER     8  ///< bytes before its own push constants
#define AVDN_PUSH_GEOMETRY   96 ///< bytes before an AvdnGeometry, if it takes one

/** The size of a picture, and where its planes lie. common.glsl names the members. */
AVDN_STRUCT(AvdnGeometry) {
    int32_t width[2];
    int32_t height[2];
    int32_t stride;
    int32_t offset[2];
    int32_t samples;
};

#define AVDN_MAX_SIZE   8192 ///< of either side of a frame
#define AVDN_MAX_RADIUS 8
#define AVDN_MAX_SLOTS  (2 * AVDN_MAX_RADIUS + 1)
#define AVDN_PATCH      8 ///< side of a patch
#define AVDN_COEFFS     (AVDN_PATCH * AVDN_PATCH)
#define AVDN_MEMBERS    8 ///< patches in a group

/*
 * The law of strength. A sweep filters for the sigma of the noise times the strength. Under 1, what
 * it removes then falls as this share, by which a stage that aims at the clean picture whatever the
 * strength scales its own change. Over 1, such a stage allows for this factor on the sigma.
 */
#define AVDN_STRENGTH_SHARE(strength)  ((strength) < 1.0 ? (strength) * sqrt(strength) : 1.0)
#define AVDN_STRENGTH_EXCESS(strength) ((strength) > 1.0 ? (strength) : 1.0)

#define AVDN_GROUPING_TRACK 0
#define AVDN_GROUPING_BEST  1

#define AVDN_SHRINK_HARD   0
#define AVDN_SHRINK_POOLED 1
#define AVDN_SHRINK_FITTED 2

#define AVDN_SHOW_OUTPUT 0
#define AVDN_SHOW_NOISE  1
#define AVDN_SHOW_MOTION 2
#define AVDN_SHOW_SPLIT  3
#define AVDN_SHOW_DIRT   4

/*
 * The guide is the 8-bit luma that is matched, and its 2x2 box pyramid. Each
 * level repeats its edges into a margin, and all share the stride of level 0:
 * the smaller ones lie side by side below it. Below those, 4:2:2 adds luma at
 * the size of its chroma, as level AVDN_LEVELS.
 */
#define AVDN_LEVELS       4
#define AVDN_SCENE_LEVEL  3 ///< at which cuts are judged
#define AVDN_GUIDE_MARGIN 64
#define AVDN_GUIDE_SIZE(n) \
    (((n) > 128 ? ((n) + 63) & ~63 : 128) + 2 * AVDN_GUIDE_MARGIN)

/**
 * Motion blocks, 16x16 at step 8, along n pixels of level 0. That level has two
 * at least, so that the index of a vector is never a constant: see present().
 */
#define AVDN_BLOCKS(n, level) \
    ((n) > (16 << (level)) ? ((n) - 1) >> (3 + (level)) : (level) > 0 ? 1 : 2)

#define AVDN_SUBPEL 8 ///< units of a vector in one pixel
#define AVDN_PHASES (AVDN_SUBPEL + 1)

AVDN_STRUCT(AvdnVector) {
    uint32_t offset; ///< x and y, 16 bits each, in 1 / AVDN_SUBPEL pixels
    uint32_t match;  ///< the mean squared error, as a half; and above that, two bytes
};

/*
 * In a pair, the first has the variance of the block, plus 1, in so many steps to an octave.
 * Below the top level, its last bit says that the match is far better than the offsets round it.
 */
#define AVDN_VARIANCE_STEPS 9
#define AVDN_MATCH_DISTINCT 0x10000u

/* A track has a light there: see light.glsl. These are its steps to an octave. */
#define AVDN_LIGHT_STEPS 16

/* The second has the doubt of x and of y, each as whole octaves over this. It is a variance. */
#define AVDN_LEAST_DOUBT (1.0 / 32)

/* A pair is two maps of vectors: to the picture before, and from it. */
#define AVDN_BACKWARD 0
#define AVDN_FORWARD  1

/** The DCT of a patch that lies phase / AVDN_SUBPEL - 1/2 pixels off. */
AVDN_STRUCT(AvdnBases) {
    float rows[AVDN_PHASES][AVDN_PATCH][AVDN_PATCH];    ///< [][frequency][pixel]
    float columns[AVDN_PHASES][AVDN_PATCH][AVDN_PATCH]; ///< [][pixel][frequency]
    float taper[AVDN_PATCH];                            ///< Kaiser, to blend patches by
};

/** What the host needs to know of a new picture. */
AVDN_STRUCT(AvdnSummary) {
    uint32_t repeat;   ///< every sample equals that of the picture before
    float    change;   ///< the most that any differs from it by
    uint32_t cut;
    uint32_t hash;     ///< of the picture, in place of a random number
    float    variance; ///< of the noise, roughly: see scene.comp.glsl
    float    contrast; ///< the mean variance of its blocks at AVDN_SCENE_LEVEL, unless it is first
};

/** Points, one for each 8x8 block, along n pixels of luma. Steering needs multiples of four. */
#define AVDN_POINTS(n) (((n) + 31) / 32 * 4)

#define AVDN_STEER_NEIGHBOURS 8 ///< the most slots that steering looks at, besides the centre

#define AVDN_NOISE_BINS 16 ///< ranges of luma in the brightness curve

/** Noise of a plane: coefficient k has the variance spectrum[k] * curve[luma]. */
AVDN_STRUCT(AvdnNoise) {
    float spectrum[AVDN_COEFFS];  ///< [vertical][horizontal], with a mean of 1
    float curve[AVDN_NOISE_BINS]; ///< pixel variance at the centre of each bin
    float variance;               ///< pixel variance over the whole picture
    float rho;                    ///< correlation of neighbouring pixels
};

#define AVDN_MAX_RESIDUAL 255
#define AVDN_DRIFT_UNIT   8 ///< codes

/** Sums over the final residual of a plane. */
AVDN_STRUCT(AvdnTotals) {
    int32_t  drift;     ///< in AVDN_DRIFT_UNIT
    int32_t  changed;   ///< samples where it is not 0
    uint32_t energy[2]; ///< of its squares: the low word, and the high
};

/** The small results of a picture. Its report is the host's copy. */
AVDN_STRUCT(AvdnStatistics) {
    AvdnSummary summary;
    AvdnNoise   noise[3];   ///< as steering found it, or as the user pinned it
    AvdnTotals  totals[3];  ///< not in the report
    float       removed[3]; ///< the variance of the residual where it is not 0; in the report only
};

AVDN_STRUCT(AvdnSlot) {
    AvdnAddress pixels;
    AvdnAddress pilot;     ///< residual of the sweep before
    AvdnAddress guide;
    AvdnAddress pair;
    AvdnAddress sums;      ///< 0 if the picture has left the sweep
    int32_t     duplicate; ///< stands in for a picture beyond the end of the scene
    float       variance;  ///< that of its summary
};

/** The pictures of a window, oldest first. */
AVDN_STRUCT(AvdnSlotTable) {
    AvdnSlot slots[AVDN_MAX_SLOTS];
};

#endif /* AVFILTER_AVDENOISE_SHADERS_LAYOUT_H */
