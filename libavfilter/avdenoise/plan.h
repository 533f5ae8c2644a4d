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
 * Options, resolved into everything that shapes the shaders and the buffers.
 */

#ifndef AVFILTER_AVDENOISE_PLAN_H
#define AVFILTER_AVDENOISE_PLAN_H

#include "options.h"
#include "pixel_format.h"
#include "shaders/layout.h"

#define AVDN_MAX_SWEEPS 3

/** The buffers that a picture can have. schedule/stage_table.c says who uses each. */
enum AvdnBufferKind {
    AVDN_NO_BUFFER = -1,
    AVDN_PIXELS,
    AVDN_PAIR,     ///< vectors to and from the picture before
    AVDN_STATISTICS,
    AVDN_REPORT,   ///< the host's copy of the statistics
    AVDN_GUIDE,
    AVDN_NOISE,    ///< a map of it: see noise_map.glsl
    AVDN_TRACKS,   ///< vectors to each slot of its window
    AVDN_SUMS,
    AVDN_PILOT,    ///< a residual that only serves a later sweep
    AVDN_RESIDUAL, ///< the result less the input, as halves
    AVDN_REPAIR,   ///< a further change, which takes dirt and flicker out
    AVDN_NB_BUFFERS
};

enum AvdnMethodId {
    AVDN_METHOD_NONE, ///< the noise is only measured
    AVDN_METHOD_COLLAB,
    AVDN_METHOD_NLM,
    AVDN_METHOD_POLISH,
    AVDN_NB_METHODS
};

/** One traversal of the pictures, in which each is the centre of a window once. */
typedef struct AvdnSweep {
    enum AvdnMethodId   method;
    enum AvdnBufferKind reads;  ///< the residual of the sweep before, or none
    enum AvdnBufferKind writes; ///< its own residual

    int radius;       ///< of its window
    int rematches;    ///< guides and pairs are built again, with the residual that it reads
    int tracks;       ///< the centre gets its tracks; else it has the window of the sweep before
    int scatters;     ///< every picture of the window gets sums

    /* For AVDN_METHOD_COLLAB. */
    int   shrink;     ///< AVDN_SHRINK_*
    float mismatch;   ///< scale of the variance of poor matches

    /* For AVDN_METHOD_POLISH. */
    int optional;  ///< lone pictures and planes with a pinned sigma go without
    int is_second; ///< the sweep before had a pilot
    int large;     ///< it has the large network
} AvdnSweep;

/** Arrays of two are for luma, and then chroma. */
typedef struct AvdnPlan {
    AvdnFormat format;    ///< of the frames
    int field;            ///< 0 or 1 for the even or the odd rows, -1 for all
    int width[2];         ///< of a picture
    int height[2];        ///< of a picture
    int stride;           ///< in samples, of every plane
    int offset[3];        ///< of each plane in a picture
    int samples;          ///< in a picture, with the gaps between its planes
    int sample_bytes;     ///< in the pixels of a picture
    int rebuilds;         ///< those hold all of a frame, so its texels need not be kept

    int planes;           ///< mask of the planes of a picture that are filtered
    int components;       ///< mask of the components of a frame that may change
    int plain;            ///< no optional feature of the device is used
    int allow_half;       ///< halves are precise enough for this depth
    int packs_sums;       ///< a weight shares a word with its sum: see collab_layout.h
    int show;             ///< AVDN_SHOW_*

    int algo;             ///< an AvdnAlgo
    int measures_noise;   ///< else the strength is in codes, and no motion is followed
    int skips;            ///< pictures after each that is measured; if any, no frame is changed
    int neighbours;       ///< the most pictures that steering compares with the centre
    int loan_reach;       ///< a centre may borrow the orders of a picture that is so far away
    int span;             ///< blocks along each side that share one match
    int motion;           ///< an AvdnMotionMode
    int prefilter;        ///< an AvdnPrefilter
    float prefilter_from; ///< pictures with a lower measured sigma go without
    int radius;           ///< of the widest window
    int grouping;         ///< AVDN_GROUPING_*
    int steps[2];         ///< between reference patches, amid a scene
    int least_step;       ///< near its ends
    int search;           ///< half-width of the search within a picture
    int refine;           ///< half-width of the search round a vector
    int patch;            ///< half-width of a patch of non-local means
    int delay;            ///< the most frames that may wait for their output; INT_MAX for any

    AvdnSweep sweeps[AVDN_MAX_SWEEPS]; ///< in order; the last writes AVDN_RESIDUAL
    int       nb_sweeps;               ///< 1 or more
} AvdnPlan;

/** What may change from frame to frame. */
typedef struct AvdnSettings {
    float strength[2];
    float sigma[3]; ///< in each plane of a picture, or 0 to measure it
    float rho;
    float dirt;
    float flicker;
    float temporal;

    /* These act only on the output, so the frames that show one picture may differ in them. */
    float limit;    ///< 0 for none
    float keep;
    int   dither;
    float show_gain;
    float divider;  ///< negative for none
    float grain_gain;
} AvdnSettings;

/** Refuses options that contradict each other. */
int ff_avdn_check_options(void *log, const AvdnOptions *options);

/** @param field as in AvdnPlan; width and height are those of the whole frame */
int ff_avdn_plan_init(void *log, AvdnPlan *plan, const AvdnOptions *options,
                      enum AVPixelFormat pix_fmt, int width, int height, int field);

/**
 * Fewer centres write to a picture near the end of a window, so it gets more patches of its own.
 * @param neighbours of the centre, on the side that has fewer
 */
int ff_avdn_step(const AvdnPlan *plan, int chroma, int neighbours);

AvdnSettings ff_avdn_settings(const AvdnOptions *options, const AvdnFormat *format);

/** The sigma in a plane of a picture, when that of the frame's components is 1. */
float ff_avdn_noise_gain(const AvdnFormat *format, int plane);

/* These three describe the filtered planes of luma (0) or of chroma (1). */
static inline int ff_avdn_first_plane(const AvdnPlan *plan, int chroma)
{
    return !chroma ? 0 : plan->planes & 2 ? 1 : 2;
}

static inline int ff_avdn_plane_count(const AvdnPlan *plan, int chroma)
{
    return !chroma ? plan->planes & 1 : (plan->planes >> 1 & 1) + (plan->planes >> 2);
}

static inline unsigned ff_avdn_plane_mask(const AvdnPlan *plan, int chroma)
{
    return plan->planes & (chroma ? 6 : 1);
}

/** Bytes of the pixels of a picture. */
static inline size_t ff_avdn_pixels_size(const AvdnPlan *plan)
{
    return (size_t)plan->samples * plan->sample_bytes;
}

/** Of steering, in a picture. */
static inline size_t ff_avdn_count_points(const AvdnPlan *plan)
{
    return (size_t)AVDN_POINTS(plan->width[0]) * AVDN_POINTS(plan->height[0]);
}

/** Whether the user has given a sigma, for luma or for chroma. */
static inline int ff_avdn_is_pinned(const AvdnSettings *settings)
{
    return settings->sigma[0] > 0 || settings->sigma[1] > 0;
}

/** The mask of the planes of a picture that are filtered, and have a strength. */
static inline int ff_avdn_filtered_planes(const AvdnPlan *plan, const AvdnSettings *settings)
{
    return plan->planes & ((settings->strength[0] > 0) | (settings->strength[1] > 0) * 6);
}

#endif /* AVFILTER_AVDENOISE_PLAN_H */
