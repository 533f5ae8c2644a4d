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
 * A device on which a test drives one stage. All that these functions return
 * lives until bench_close(), and any failure in them fails the test.
 */

#ifndef TESTS_UNIT_BENCH_H
#define TESTS_UNIT_BENCH_H

#include <math.h>

#include "libavfilter/avdenoise/stages/stage.h"

#include "tests/suites.h"

typedef struct Bench {
    AVBufferRef    *device;
    FFVulkanContext vk;
    AvdnGpu         gpu;
    AvdnPlan        plan;
    AvdnShared      shared;
    AvdnBases       bases;
    char            setup[256]; ///< for messages: what bench_open() was given
    char            trial[128]; ///< and bench_trial()
} Bench;

extern Bench bench;

/**
 * @param shaders those that really run, as for spy_keep_shaders()
 * @param field   as in AvdnPlan
 */
void bench_open(const char *shaders, const char *options, enum AVPixelFormat pix_fmt,
                int width, int height, int field);
void bench_close(void);

static inline int bench_uses_halves(void)
{
    return bench.plan.allow_half && bench.gpu.has_half;
}

/** Names what is tried next, and seeds the random numbers by that name. */
void bench_trial(const char *format, ...) av_printf_format(1, 2);

/** Takes over a reference, which must not be NULL, and returns it. */
AVBufferRef *bench_own(AVBufferRef *buffer);

/** Zeroed memory of the host. */
void *bench_alloc(size_t size);

/** A buffer of the GPU that holds a copy of data. */
AVBufferRef *bench_buffer(const void *data, size_t size);

/** A picture with every buffer, full of rubbish, at strength 1. */
AvdnPicture *bench_picture(void);

/** A window of new pictures, with its table published. */
AvdnSlots bench_slots(int nb_real, int centre);

void bench_upload(const AVBufferRef *buffer, const void *data, size_t size);

/** Waits for all that was recorded. */
void *bench_download(const AVBufferRef *buffer);

/** Unlike Check's assertions it costs nothing when it holds, so it suits loops over pixels. */
#define EXPECT(condition, format, ...)                                                   \
    do {                                                                                 \
        if (!(condition))                                                                \
            ck_abort_msg("%s, %s: " format, bench.setup, bench.trial, ##__VA_ARGS__);    \
    } while (0)

#define EXPECT_NEAR(actual, expected, tolerance, format, ...)                            \
    do {                                                                                 \
        const double actual_ = (actual), expected_ = (expected), limit_ = (tolerance);   \
        EXPECT(fabs(actual_ - expected_) <= limit_, format " is %.8g, not %.8g +- %.3g", \
               ##__VA_ARGS__, actual_, expected_, limit_);                               \
    } while (0)

#endif /* TESTS_UNIT_BENCH_H */
