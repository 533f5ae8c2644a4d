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
 * Constants and memory layouts, compiled both as C and as GLSL.
 *
 * Sample values and sigmas are in 8-bit codes at every depth. Structs follow
 * the scalar block layout, so addresses come first and nothing is padded.
 */

#ifndef AVFILTER_AVDENOISE_LAYOUT_H
#define AVFILTER_AVDENOISE_LAYOUT_H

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

#define AVDN_MAX_RADIUS 8
#define AVDN_MAX_FRAMES (2 * AVDN_MAX_RADIUS + 1)
#define AVDN_PATCH      8 ///< side of a patch
#define AVDN_COEFFS     (AVDN_PATCH * AVDN_PATCH)
#define AVDN_MEMBERS    8 ///< patches in a group

#define AVDN_GROUPING_TRACK 0
#define AVDN_GROUPING_BEST  1

#define AVDN_SHRINK_HARD   0
#define AVDN_SHRINK_POOLED 1
#define AVDN_SHRINK_FITTED 2

#define AVDN_SHOW_OUTPUT 0
#define AVDN_SHOW_NOISE  1
#define AVDN_SHOW_MOTION 2
#define AVDN_SHOW_SPLIT  3

/*
 * The guide is the 8-bit luma that is matched, and its 2x2 box pyramid. Each
 * level repeats its edges into a margin, and all share the stride of level 0:
 * the smaller ones lie side by side below it. Below those, 4:2:2 adds luma at
 * the size of its chroma, as level AVDN_LEVELS.
 */
#define AVDN_LEVELS       4
#define AVDN_GUIDE_MARGIN 64
#define AVDN_GUIDE_SIZE(n) \
    (((n) > 128 ? ((n) + 63) / 64 * 64 : 128) + 2 * AVDN_GUIDE_MARGIN)

/**
 * Motion blocks, 16x16 at step 8, along n pixels of level 0. That level has two
 * at least, so that the index of a vector is never a constant: see present().
 */
#define AVDN_BLOCKS(n, level) ((n) > (16 << (level)) ? ((n) - 1) >> (3 + (level)) : (level) > 0 ? 1 : 2)
#define AVDN_SUBPEL           8 ///< steps of a vector in one pixel
#define AVDN_PHASES           (AVDN_SUBPEL + 1)

AVDN_STRUCT(AvdnVector) {
    uint32_t offset; ///< x and y, 16 bits each, in 1 / AVDN_SUBPEL pixels
    uint32_t match;  ///< as halves: mean squared error; at the top level, the block's variance
};

/* A pair is two fields of vectors: to the frame before, and from it. */
#define AVDN_BACKWARD 0
#define AVDN_FORWARD  1

/** The DCT of a patch that lies phase / AVDN_SUBPEL - 1/2 pixels off. */
AVDN_STRUCT(AvdnBases) {
    float rows[AVDN_PHASES][AVDN_PATCH][AVDN_PATCH];    ///< [][frequency][pixel]
    float columns[AVDN_PHASES][AVDN_PATCH][AVDN_PATCH]; ///< [][pixel][frequency]
    float window[AVDN_PATCH];                           ///< Kaiser, for aggregation
};

/** What the window needs to know of a new frame. */
AVDN_STRUCT(AvdnSummary) {
    uint32_t repeat;   ///< every sample equals that of the frame before
    uint32_t cut;
    uint32_t hash;     ///< of the picture, in place of a random number
    float    variance; ///< of the noise in its luma; in the report only
};

#define AVDN_NOISE_BINS    16 ///< steps of the brightness curve
#define AVDN_NOISE_COLUMNS 64 ///< a plane is sampled at up to this many patches
#define AVDN_NOISE_ROWS    40
#define AVDN_NOISE_PATCHES (AVDN_NOISE_COLUMNS * AVDN_NOISE_ROWS)

/* Where a measurement comes from, worst first. */
#define AVDN_NOISE_UNKNOWN  0
#define AVDN_NOISE_SPATIAL  1
#define AVDN_NOISE_TEMPORAL 2

/** Noise of a plane: coefficient k has the variance spectrum[k] * curve[luma]. */
AVDN_STRUCT(AvdnNoise) {
    float spectrum[AVDN_COEFFS];  ///< [vertical][horizontal], with a mean of 1
    float curve[AVDN_NOISE_BINS]; ///< pixel variance at the centre of each bin
    float variance;               ///< pixel variance over the whole picture
    float rho;                    ///< correlation of neighbouring pixels
};

/** The noise of one plane of one frame, and the evidence for it. */
AVDN_STRUCT(AvdnMeasurement) {
    AvdnNoise noise;
    float     patches[AVDN_NOISE_BINS]; ///< with noise, at each brightness
    int32_t   source;
};

/** Spectra of the sampled patches of one plane. */
AVDN_STRUCT(AvdnNoiseSamples) {
    /** As halves: the difference and the sum of two frames, both over sqrt(2). */
    uint32_t coeffs[AVDN_COEFFS][AVDN_NOISE_PATCHES];
    float    energy[AVDN_NOISE_PATCHES]; ///< of the difference, or one of the below
    float    sum_energy[AVDN_NOISE_PATCHES];
    float    luma[AVDN_NOISE_PATCHES];
};

#define AVDN_PATCH_SILENT 0    ///< picture without noise
#define AVDN_PATCH_BLANK  (-1) ///< a bar or a clipped area, which tells nothing

#define AVDN_NOISE_PART  32 ///< patches that one workgroup sums up
#define AVDN_NOISE_PARTS (AVDN_NOISE_PATCHES / AVDN_NOISE_PART)
#define AVDN_NOISE_SUMS  (2 * AVDN_COEFFS + 4 * AVDN_NOISE_BINS)

/** One round of the fit: the guess that it starts from, and the sums of each part. */
AVDN_STRUCT(AvdnNoiseSums) {
    float spectrum[AVDN_COEFFS];
    float curve[AVDN_NOISE_BINS];
    float sum_scale; ///< for the energies of the sum of two frames
    float sums[AVDN_NOISE_PARTS][AVDN_NOISE_SUMS];
};

#define AVDN_DRIFT_UNIT 8 ///< codes; the largest residual on the largest plane just fits

/** The small results of a frame. The host reads a copy of the first two. */
AVDN_STRUCT(AvdnStatistics) {
    AvdnSummary     summary;
    AvdnNoise       noise[3]; ///< over the window, or as the user pinned it
    AvdnMeasurement measured[3];
    int32_t         drift[3];   ///< sum of the final residual, in AVDN_DRIFT_UNIT
    int32_t         changed[3]; ///< samples where it is not 0
};

AVDN_STRUCT(AvdnMember) {
    uint32_t position; ///< x and y, 16 bits each
    /**
     * From bit 0: slot (8 bits), x phase (4), y phase (4). Then the variance
     * of the mismatch as a half; or, in the reference, its luma (8) and how
     * often each member stands in the group (8).
     */
    uint32_t source;
};

/*
 * Accumulators hold a picture of weighted residuals in fixed point, then a
 * picture of weights, each added once at the corner of its patch.
 */
#define AVDN_MAX_WEIGHT   1023
#define AVDN_MAX_RESIDUAL 255
#define AVDN_SUM_SCALE    16

AVDN_STRUCT(AvdnSlot) {
    AvdnAddress pixels;
    AvdnAddress pilot;     ///< residual of the first round
    AvdnAddress guide;
    AvdnAddress pair;
    AvdnAddress sums;
    int32_t     duplicate; ///< stands in for a frame beyond the end of the scene
    int32_t     unused;
};

/** The frames round one centre, oldest first. */
AVDN_STRUCT(AvdnWindowTable) {
    AvdnSlot    slots[AVDN_MAX_FRAMES];
    AvdnAddress statistics[AVDN_MAX_FRAMES]; ///< may reach further than the slots
};

/* Push constants. They follow a header, which the dispatch fills in. */
#define AVDN_PUSH_HEADER 8

AVDN_STRUCT(AvdnIngestArgs) {
    AvdnAddress pixels;
    AvdnAddress previous;
    AvdnAddress changed;
};

AVDN_STRUCT(AvdnGuideArgs) {
    AvdnAddress pixels;
    AvdnAddress residual; ///< may be 0
    AvdnAddress guide;
};

AVDN_STRUCT(AvdnSearchArgs) {
    AvdnAddress guides[2]; ///< workgroup z searches from guides[z] in the other
    AvdnAddress parents;
    AvdnAddress vectors;
    int32_t     level;
};

AVDN_STRUCT(AvdnTrackArgs) {
    AvdnAddress window;
    AvdnAddress tracks;
    int32_t     centre;
};

AVDN_STRUCT(AvdnSceneArgs) {
    AvdnAddress pixels;
    AvdnAddress pair;
    AvdnAddress coarse; ///< the pair at AVDN_SCENE_LEVEL
    AvdnAddress changed;
    AvdnAddress statistics;
    AvdnAddress report;
    int32_t     first;
};

#define AVDN_SCENE_LEVEL 3

AVDN_STRUCT(AvdnNoiseSampleArgs) {
    AvdnAddress pixels;
    AvdnAddress previous; ///< may be 0
    AvdnAddress guide;
    AvdnAddress pair;
    AvdnAddress statistics;
    AvdnAddress bases;
    AvdnAddress samples;
};

AVDN_STRUCT(AvdnNoiseFitArgs) {
    AvdnAddress samples;
    AvdnAddress last; ///< sums of the round before, or 0 in the first
    AvdnAddress sums; ///< or 0, to write the measurement and end
    AvdnAddress statistics;
    AvdnAddress report;
    int32_t     first;
};

AVDN_STRUCT(AvdnNoiseModelArgs) {
    AvdnAddress window;
    AvdnAddress statistics;
    AvdnAddress report;
    AvdnAddress bases;
    int32_t     count;    ///< of frames in the window's statistics
    float       sigma[3]; ///< 0 = measured
    float       rho;
};

AVDN_STRUCT(AvdnGroupArgs) {
    AvdnAddress window;
    AvdnAddress tracks;
    AvdnAddress statistics;
    AvdnAddress members;
    int32_t     centre;
    int32_t     plane;
    int32_t     step;
    int32_t     offset[2]; ///< the grid starts this far before the edge
    int32_t     count[2];
    float       guide_noise; ///< share of the noise variance left in the guide
};

AVDN_STRUCT(AvdnCollabArgs) {
    AvdnAddress window;
    AvdnAddress statistics;
    AvdnAddress members;
    AvdnAddress bases;
    int32_t     plane; ///< of workgroup z = 0
    int32_t     columns;
    float       strength;
};

AVDN_STRUCT(AvdnResolveArgs) {
    AvdnAddress pixels;
    AvdnAddress sums;
    AvdnAddress bases;
    AvdnAddress residual;
    AvdnAddress statistics; ///< to add the drift to, or 0
    int32_t     plane;      ///< of workgroup z = 0
};

AVDN_STRUCT(AvdnNlmArgs) {
    AvdnAddress window;
    AvdnAddress tracks;
    AvdnAddress statistics;
    AvdnAddress residual;
    int32_t     centre;
    float       h;
    float       guide_noise;
};

AVDN_STRUCT(AvdnBilateralArgs) {
    AvdnAddress pixels;
    AvdnAddress residual;
};

AVDN_STRUCT(AvdnOutputArgs) {
    AvdnAddress residual;
    AvdnAddress statistics; ///< with the drift to take off
    AvdnAddress pair;       ///< may be 0
    int32_t     planes;     ///< mask of those that have a residual
};

#endif /* AVFILTER_AVDENOISE_LAYOUT_H */
