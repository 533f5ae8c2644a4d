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
 * Comparisons of frames and clips.
 */

#ifndef TESTS_FILTER_MEASURE_H
#define TESTS_FILTER_MEASURE_H

#include "clip.h"

/* Floors of the gain in dB. quality.c pins the presets themselves. */
#define CLIP_GAIN  7.0 ///< of a clip; the quickest options gain 8 to 10
#define FRAME_GAIN 6.0 ///< of each frame, even a lone one
#define DENOISED   3.0 ///< half the noise is gone: for hard cases

double area_mean(const AVFrame *frame, int component, Area area);
double area_error(const AVFrame *a, const AVFrame *b, int component, Area area); ///< mean square
double frame_psnr(const Clip *clip, int index, int component);
double area_psnr(const Clip *clip, int component, Area area);
double clip_psnr(const Clip *clip, int component);

int same_component(const AVFrame *a, const AVFrame *b, int component);
int same_frame(const AVFrame *a, const AVFrame *b);

/** A value of the filter's metadata, which must be there. */
double reported(const Clip *clip, int index, const char *key);
double reported_sigma(const Clip *clip, int index, int component);

/* These fail the test, with a message that starts with what. */
void expect_same(const Clip *a, const Clip *b, const char *what);
void expect_near(double value, double target, double share, const char *what, int index);
void expect_sigma(const Clip *clip, int index, int component, double target, double share,
                  const char *what);

/** The components in the mask are denoised, and all others exact in each frame. */
void expect_filtered(const Clip *in, const Clip *out, int mask, const char *what);

#endif /* TESTS_FILTER_MEASURE_H */
