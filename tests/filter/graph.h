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
 * Runs clips through libavfilter, as a program that uses the filter would.
 */

#ifndef TESTS_FILTER_GRAPH_H
#define TESTS_FILTER_GRAPH_H

#include "libavfilter/avfilter.h"

#include "tests/suites.h"

#include "measure.h"

/*
 * A software driver takes many seconds to compile each new geometry and set of
 * options, so tests keep to these wherever they can.
 */
#define SMALL       ((Shape){ AV_PIX_FMT_YUV420P, 96, 56 })
#define SMALL_AS(f) ((Shape){ f, 96, 56 })
#define LARGE       ((Shape){ AV_PIX_FMT_YUV420P, 256, 128 })
#define DEFAULTS    "preset=medium"
#define FILTER      "avdenoise_vulkan="

/** Under half the work, for long runs that test the plumbing. Test behaviour at the defaults. */
#define QUICK "preset=veryfast:shrink=hard:plain=1"

/** For a real GPU. Such cases exist only if AVDENOISE_HEAVY is set. */
#define TAG_HEAVY "heavy"

typedef struct Graph {
    AVFilterGraph   *graph;
    AVFilterContext *source;
    AVFilterContext *sink;
    Clip            *out;
    int              ended;   ///< the sink has seen the end
    int64_t          end_pts;
} Graph;

/** Adds a case of one test, and what clears up after it. */
void add_filter_test(Suite *suite, const TTest *test, const char *tag);

/**
 * Adds a heavy case that may outlast the 2147 seconds that Check can report.
 * Check does not count the time of a fixture, so work runs as one, before test.
 */
void add_long_test(Suite *suite, SFun work, const TTest *test);

/**
 * No format is converted unless the chain says so.
 *
 * @param like   a frame of the stream
 * @param device for the filters that take one; may be NULL
 */
int graph_open(Graph *g, const AVFrame *like, const char *chain, AVBufferRef *device);

/** Sends a frame, or the end for NULL, and collects what comes out. */
int graph_send(Graph *g, AVFrame *frame);

/** Collects what comes out, and sends nothing. */
int graph_collect(Graph *g);

void graph_close(Graph *g);

/** Runs a chain on the shared device. On failure, out has the frames until then. */
int try_chain(const Clip *in, const char *chain, Clip **out);

/** Expects success and as many frames as went in, and gives them their truth. */
Clip *run_chain(const Clip *in, const char *chain);

/** The same, for the filter alone. */
Clip *denoise(const Clip *in, const char *options, ...) av_printf_format(2, 3);

/** Errors that the filter has logged since graph_open(), and the last of them. */
int complaint_count(void);
const char *complaint(void);

/** The last warning of the filter since graph_open(), or an empty string. */
const char *warning(void);

#endif /* TESTS_FILTER_GRAPH_H */
