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
 * What the kernels that measure noise hand each other, both in C and in GLSL.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_NOISE_NOISE_LAYOUT_H
#define AVFILTER_AVDENOISE_SHADERS_NOISE_NOISE_LAYOUT_H

#include "../layout.h"

#define AVDN_NOISE_PATCHES (AVDN_NOISE_COLUMNS * AVDN_NOISE_ROWS)

/** Spectra of the sampled patches of one plane. */
AVDN_STRUCT(AvdnNoiseSamples) {
    /** As halves: the difference and the sum of two pictures, both over sqrt(2). */
    uint32_t coeffs[AVDN_COEFFS][AVDN_NOISE_PATCHES];
    float    energy[AVDN_NOISE_PATCHES]; ///< of the difference, or one of the below
    float    sum_energy[AVDN_NOISE_PATCHES];
    float    luma[AVDN_NOISE_PATCHES];
};

#define AVDN_PATCH_SILENT 0    ///< picture that is flat, or that has not changed
#define AVDN_PATCH_BLANK  (-1) ///< clipped, lettered or the rim of an overlay: it tells nothing
#define AVDN_PATCH_PLAIN  (-2) ///< masked: a bar, a panel or a gradient
#define AVDN_PATCH_DRAWN  (-3) ///< masked, and its luma has contrast, as lettering has

#define AVDN_NOISE_PART  32 ///< patches that one workgroup sums up
#define AVDN_NOISE_PARTS (AVDN_NOISE_PATCHES / AVDN_NOISE_PART)
#define AVDN_NOISE_SUMS  (2 * AVDN_COEFFS + 4 * AVDN_NOISE_BINS)

/** One iteration of the fit: the guess that it starts from, and the sums of each part. */
AVDN_STRUCT(AvdnNoiseSums) {
    float spectrum[AVDN_COEFFS];
    float curve[AVDN_NOISE_BINS];
    float sum_scale; ///< for the energies of the sum of two pictures
    float sums[AVDN_NOISE_PARTS][AVDN_NOISE_SUMS];
};

#endif /* AVFILTER_AVDENOISE_SHADERS_NOISE_NOISE_LAYOUT_H */
