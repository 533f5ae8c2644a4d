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
 * The options of the engine, which are the same in every host.
 */

#ifndef AVFILTER_AVDENOISE_OPTIONS_H
#define AVFILTER_AVDENOISE_OPTIONS_H

#include "libavutil/opt.h"

#include "grain/output.h"
#include "shaders/layout.h"

#define AVDN_UNSET (-1)

/* AVDN_UNSET stands for these too. */
#define AVDN_DEFAULT_RADIUS   4
#define AVDN_DEFAULT_PATCH    4
#define AVDN_DEFAULT_GROUPING AVDN_GROUPING_TRACK
#define AVDN_DEFAULT_SHRINK   AVDN_SHRINK_FITTED

#define AVDN_MAX_DELAY 1000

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

enum AvdnFallback {
    AVDN_FALLBACK_CPU,
    AVDN_FALLBACK_ERROR,
    AVDN_FALLBACK_COPY,
};

/** What the user asked for. AVDN_UNSET leaves the choice to the plan. */
typedef struct AvdnOptions {
    const AVClass *class; ///< its options are ff_avdn_options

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
    int   polish;
    float limit;
    float keep;
    int   dither;
    float show_gain;
    float divider;
    float dirt;
    float flicker;
    float temporal;
    int   measure;
    float grain_gain;
    int   fields;
    int   profile;
    int   fallback;
    int   delay;

    AvdnGrainOutput grain;
} AvdnOptions;

/** The table, for the class of any struct that starts with an AvdnOptions. */
extern const AVOption ff_avdn_options[];

/** Sets the defaults, for a host without such a class. av_opt_set() and av_opt_free() follow. */
void ff_avdn_options_init(AvdnOptions *options);

#endif /* AVFILTER_AVDENOISE_OPTIONS_H */
