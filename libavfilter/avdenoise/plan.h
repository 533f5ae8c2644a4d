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

#include "pixel_format.h"
#include "layout.h"

#define AVDN_MAX_SIZE   8192
#define AVDN_MAX_ROUNDS 2
#define AVDN_UNSET      (-1)

enum AvdnPreset {
    AVDN_PRESET_VERYFAST,
    AVDN_PRESET_FAST,
    AVDN_PRESET_MEDIUM,
    AVDN_PRESET_SLOW,
    AVDN_PRESET_VERYSLOW,
    AVDN_NB_PRESETS
};

enum AvdnAlgo {
    AVDN_ALGO_COLLAB,
    AVDN_ALGO_NLMHQ,
    AVDN_ALGO_NLM,
};

enum AvdnPrefilter {
    AVDN_PREFILTER_OFF,
    AVDN_PREFILTER_NLM,
    AVDN_PREFILTER_BILATERAL,
};

enum AvdnMotionMode {
    AVDN_MOTION_OFF,
    AVDN_MOTION_DIRECT,
    AVDN_MOTION_CHAINED,
};

/** What the user asked for. AVDN_UNSET leaves the choice to the plan. */
typedef struct AvdnOptions {
    int   preset;
    float strength;
    float chroma_strength;
    float sigma;
    float chroma_sigma;
    float rho;
    int   radius;
    int   algo;
    int   grouping;
    int   shrink;
    int   prefilter;
    int   motion;
    int   search;
    int   refine;
    int   step;
    int   patch;
    float mismatch;
    int   planes;
    int   show;
    int   plain;
} AvdnOptions;

typedef struct AvdnPlan {
    AvdnFormat format;

    /* Geometry. Arrays of two are luma, then chroma. */
    int field;        ///< 0 or 1 for the even or the odd rows, -1 for all
    int width[2];
    int height[2];
    int stride;       ///< in samples, of every plane
    int offset[3];    ///< of each plane in a picture
    int samples;      ///< in a picture
    int sample_bytes;

    int planes;       ///< mask of the planes of a picture that are filtered
    int components;   ///< mask of the components of a frame that may change
    int allow_half;   ///< halves are precise enough for this depth

    int   algo;
    int   grouping;
    int   shrink;     ///< of the first round
    int   prefilter;
    float prefilter_from; ///< pictures with a lower measured sigma go without
    int   motion;
    int   show;
    int   radius;
    int   span;       ///< radius of the window that the noise is measured over
    int   search;
    int   refine;
    int   patch;
    float mismatch;
    int   thorough;   ///< search motion wider and at each hop, and fit the noise longer
    int   nb_rounds;
    int   step[AVDN_MAX_ROUNDS];
} AvdnPlan;

/** What may change from frame to frame. */
typedef struct AvdnSettings {
    float strength[2];
    float sigma[3]; ///< in each plane of a picture, or 0 to measure it
    float rho;
} AvdnSettings;

/** Refuses options that contradict each other. */
int ff_avdn_check_options(void *log, const AvdnOptions *options);

/** @param field as in AvdnPlan; width and height are those of the whole frame */
int ff_avdn_plan_init(void *log, AvdnPlan *plan, const AvdnOptions *options,
                      enum AVPixelFormat pix_fmt, int width, int height, int field);

AvdnSettings ff_avdn_settings(const AvdnOptions *options, const AvdnFormat *format);

/** The sigma in a plane of a picture, when that of the frame's components is 1. */
float ff_avdn_noise_gain(const AvdnFormat *format, int plane);

/** The filtered planes of luma (0) or chroma (1) are a range. */
static inline int ff_avdn_first_plane(const AvdnPlan *plan, int chroma)
{
    return !chroma ? 0 : plan->planes & 2 ? 1 : 2;
}

static inline int ff_avdn_plane_count(const AvdnPlan *plan, int chroma)
{
    return !chroma ? plan->planes & 1 : (plan->planes >> 1 & 1) + (plan->planes >> 2);
}

#endif /* AVFILTER_AVDENOISE_PLAN_H */
