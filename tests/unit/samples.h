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
 * Test pictures, as arrays of codes laid out by the plan of the bench, and
 * their way into and out of the buffers of the GPU.
 */

#ifndef TESTS_UNIT_SAMPLES_H
#define TESTS_UNIT_SAMPLES_H

#include "bench.h"

/** Runs over the samples of a plane. */
#define FOR_SAMPLES(plane, x, y)                        \
    for (int y = 0; (y) < plane_height(plane); (y)++)   \
        for (int x = 0; (x) < plane_width(plane); (x)++)

enum Content {
    CONTENT_NATURAL, ///< natural_code(), with noise of sigma 10
    CONTENT_RANDOM,  ///< any code
    CONTENT_EXTREME, ///< the lowest or the highest
    CONTENT_FLAT,    ///< the highest
    NB_CONTENTS
};

extern const char *const content_names[NB_CONTENTS];

static inline int plane_width(int plane)
{
    return bench.plan.width[plane > 0];
}

static inline int plane_height(int plane)
{
    return bench.plan.height[plane > 0];
}

/** @param axis 0 for x, 1 for y */
static inline int plane_shift(int plane, int axis)
{
    return plane ? bench.plan.format.chroma_shift[axis] : 0;
}

/** Points outside the plane give the nearest one inside. */
static inline int sample_at(int plane, int x, int y)
{
    return bench.plan.offset[plane] + av_clip(y, 0, plane_height(plane) - 1) * bench.plan.stride +
           av_clip(x, 0, plane_width(plane) - 1);
}

/** An endless smooth picture with detail at all scales, between codes 40 and 216. */
double natural_code(int plane, double x, double y);

/** The nearest code that the format has. */
double quantise(double code);

/** Zeros. */
double *alloc_samples(void);

/** What lies between the planes is random, so that reading it shows. */
double *make_pixels(enum Content content);

/** The natural picture from a point of luma on, with white noise. */
double *make_view(double left, double top, double sigma);

/** Exact as halves, and up to a limit either way. */
double *make_residual(double limit);

void put_pixels(AvdnPicture *picture, const double *pixels);
double *get_pixels(const AvdnPicture *picture);

void put_residual(AvdnPicture *picture, enum AvdnBufferKind kind, const double *residual);
double *get_residual(const AvdnPicture *picture, enum AvdnBufferKind kind);

#endif /* TESTS_UNIT_SAMPLES_H */
