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
 * What the kernels of polish hand each other, both in C and in GLSL.
 *
 * Polish works on quads of 2x2 luma samples, with one sample each of U and V.
 * They are the points of its largest tensors.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_POLISH_POLISH_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_POLISH_POLISH_LAYOUT_H

#include "../network/network_layout.h"

/** Quads along n pixels, rounded up to whole points at size 3. */
#define AVDN_QUADS(n) (((n) + 15) / 16 * 8)

#define AVDN_MAX_NEIGHBOURS 8

/*
 * A clue is a way in which a quad could differ from the result so far. The
 * evidence is planes of four halves a quad: the luma of each clue, and then the
 * mean Y, U and V of the result. Planes of two halves follow, for their chroma.
 */
#define AVDN_CLUE_DETAIL     0 ///< the result, less the mean of the 3x3 quads around
#define AVDN_CLUE_INPUT      1 ///< the input, less the result
#define AVDN_CLUE_NEAR       2 ///< two: the nearest neighbours along the motion, less the result
#define AVDN_CLUE_FAR        4 ///< two: the same for the means of the earlier and the later others
#define AVDN_CLUES           6
#define AVDN_EVIDENCE_LEVEL  AVDN_CLUES             ///< its plane, among those of four halves
#define AVDN_EVIDENCE_CHROMA (2 * (AVDN_CLUES + 1)) ///< its first plane, counted in those of two
#define AVDN_EVIDENCE_PLANES 5                      ///< of a tensor of the same size

/*
 * A gauge is the mean magnitude of one kind of clue in a tile: detail, input,
 * near and far, for luma and then for chroma. Their histograms are in octaves.
 */
#define AVDN_GAUGES       8
#define AVDN_GAUGE_BINS   128
#define AVDN_GAUGE_LOWEST (-10) ///< log2 of the start of the first bin
#define AVDN_GAUGE_OCTAVE 6     ///< bins in one

/* The sizes of the layers that do not depend on the network. */
#define AVDN_FIGURES        24 ///< what is known of the whole picture
#define AVDN_FIGURE_UNITS   32
#define AVDN_FEATURE_PLANES 6
#define AVDN_OUTPUT_PLANES  3
#define AVDN_MAX_BIASES     512

/* The outputs of the network. The samples of a quad are four of luma, and then U and V. */
#define AVDN_OUTPUT_CORRECTIONS   0  ///< for each sample, in units of the picture
#define AVDN_OUTPUT_NEAR_SHARES   6  ///< for each sample, of the mean of the near clues
#define AVDN_OUTPUT_LUMA_SHARES   12 ///< of each clue
#define AVDN_OUTPUT_CHROMA_SHARES 18

#define AVDN_MAX_OUTER_PLANES 6 ///< of the largest tensor

/** What follows from the gauges of a picture. */
AVDN_STRUCT(AvdnFigures) {
    float figures[AVDN_FIGURES];
    float units[2]; ///< the typical magnitude of a clue: luma, chroma
};

#endif /* AVFILTER_AVDENOISE_SHADERS_POLISH_POLISH_LAYOUT_H */
