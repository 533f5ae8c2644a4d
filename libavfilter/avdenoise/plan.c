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

#include <limits.h>
#include <math.h>

#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/log.h"

#include "plan.h"

/* The NLM guide pays only for tracks in heavy noise: docs/contributing/measuring.md. */
#define AUTO_PREFILTER_SIGMA 30

/* Every picture is searched for motion, so skipping more than this would save little. */
#define MEASURE_SKIPS 15

#define BEST_REFINE 2
#define NLM_SEARCH  2

/* A half holds the difference of two samples of this depth exactly. */
#define MAX_HALF_DEPTH 10

#define MIN_PACKED_STEP 5

/* Each neighbour under so many on one side takes 1 off the step, for 0.15 dB in white noise. */
#define ENOUGH_NEIGHBOURS 2

/* Steering gains 0.02 dB from four more pictures, and its blocks take a third longer. */
#define NEIGHBOURS 4

/* With its own neighbours, a lender then lies within the default window. */
#define LOAN_REACH 2

static const struct Preset {
    int search;
    int span;
    int steps[2];
    int slow; ///< it makes two sweeps, and polishes
} presets[AVDN_NB_PRESETS] = {
    [AVDN_PRESET_VERYFAST] = { .search = 4, .span = 2, .steps = { 8, 8 } },
    [AVDN_PRESET_FAST]     = { .search = 7, .span = 2, .steps = { 6, 7 } },
    [AVDN_PRESET_MEDIUM]   = { .search = 9, .span = 1, .steps = { 6, 7 } },
    [AVDN_PRESET_SLOW]     = { .search = 9, .span = 1, .steps = { 5, 5 }, .slow = 1 },
    [AVDN_PRESET_VERYSLOW] = { .search = 9, .span = 1, .steps = { 4, 4 }, .slow = 1 },
};

static int value_or(int value, int fallback)
{
    return value == AVDN_UNSET ? fallback : value;
}

int ff_avdn_check_options(void *log, const AvdnOptions *o)
{
    const int collab = o->algo == AVDN_ALGO_COLLAB;
    const int nlm    = o->algo == AVDN_ALGO_NLM;
    const int noise  = o->show == AVDN_SHOW_NOISE;
    const int split  = o->show == AVDN_SHOW_SPLIT;
    const int marks  = o->show == AVDN_SHOW_DIRT;
    const int copies = o->fallback == AVDN_FALLBACK_COPY;
    const int radius = value_or(o->radius, AVDN_DEFAULT_RADIUS);
    const int pinned = o->sigma > 0 || o->chroma_sigma > 0;
    const int groups = value_or(o->grouping, AVDN_DEFAULT_GROUPING) != AVDN_DEFAULT_GROUPING;
    const int shrink = value_or(o->shrink, AVDN_DEFAULT_SHRINK) != AVDN_DEFAULT_SHRINK;
    const int patch  = value_or(o->patch, AVDN_DEFAULT_PATCH) != AVDN_DEFAULT_PATCH;
    const int live   = o->delay != AVDN_UNSET;
    const struct {
        int         broken;
        const char *option;
        const char *needs;
    } rules[] = {
        { o->rho > 0 && !pinned,                    "rho",       "sigma or chroma_sigma" },
        { nlm && pinned,                            "sigma",     "algo=collab or nlmhq"  },
        { nlm && o->prefilter > AVDN_PREFILTER_OFF, "prefilter", "algo=collab or nlmhq"  },
        { nlm && o->motion > AVDN_MOTION_OFF,       "motion",    "algo=collab or nlmhq"  },
        { nlm && o->polish > 0,                     "polish",    "algo=collab or nlmhq"  },
        { !collab && groups,                        "grouping",  "algo=collab"           },
        { !collab && shrink,                        "shrink",    "algo=collab"           },
        { !collab && o->refine != AVDN_UNSET,       "refine",    "algo=collab"           },
        { !collab && o->step,                       "step",      "algo=collab"           },
        { !collab && o->mismatch > 0,               "mismatch",  "algo=collab"           },
        { collab && patch,                          "patch",     "algo=nlm or nlmhq"     },
        { !collab && !o->search && !o->radius,      "search=0",  "a radius above 0"      },
        { o->show_gain > 1 && !noise,               "show_gain", "show=noise"            },
        { o->divider >= 0 && !split,                "divider",   "show=split"            },
        { marks && !o->dirt,                        "show=dirt", "a dirt above 0"        },
        { nlm && o->dirt > 0,                       "dirt",      "algo=collab or nlmhq"  },
        { nlm && o->flicker > 0,                    "flicker",   "algo=collab or nlmhq"  },
        { nlm && o->temporal > 0,                   "temporal",  "algo=collab or nlmhq"  },
        { radius < 2 && o->flicker > 0,             "flicker",   "a radius above 1"      },
        { radius < 1 && o->temporal > 0,            "temporal",  "a radius above 0"      },
        { !o->delay && o->temporal > 0,             "temporal",  "a delay above 0"       },
        { live && o->prefilter > 0,                 "prefilter", "delay=-1"              },
        { nlm && o->measure,                        "measure",   "algo=collab or nlmhq"  },
        { o->show && o->measure,                    "measure",   "show=output"           },
        { copies && o->measure,                     "measure",   "fallback=cpu or error" },
        { copies && o->grain.path,                  "grain_table", "fallback=cpu or error" },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(rules); i++) {
        if (rules[i].broken) {
            av_log(log, AV_LOG_ERROR, "Option %s needs %s. Set that, or leave %s out.\n",
                   rules[i].option, rules[i].needs, rules[i].option);
            return AVERROR(EINVAL);
        }
    }
    if (!o->grain.path && (o->grain.single || o->grain.zones || o->grain_gain != 1)) {
        av_log(log, AV_LOG_ERROR, "Options grain_gain, grain_single and grain_zones need "
               "grain_table. Set that, or leave them out.\n");
        return AVERROR(EINVAL);
    }
    return 0;
}

static void plan_geometry(AvdnPlan *plan, int width, int height, int field)
{
    const AvdnFormat *format = &plan->format;
    int luma_size, chroma_size;

    plan->field = field;
    for (int chroma = 0; chroma < 2; chroma++) {
        const int rows = AV_CEIL_RSHIFT(height, chroma * format->chroma_shift[1]);

        plan->width[chroma]  = AV_CEIL_RSHIFT(width, chroma * format->chroma_shift[0]);
        plan->height[chroma] = field < 0 ? rows : (rows + 1 - field) / 2;
    }

    /* One stride lets one shader serve every plane; narrow chroma planes lie
     * side by side. Round sizes hold whole tiles of 32x32, and let drivers
     * reuse what they have compiled. */
    plan->stride    = FFALIGN(width, 64);
    luma_size       = plan->stride * FFALIGN(plan->height[0], 64);
    chroma_size     = plan->stride * FFALIGN(plan->height[1], 64 >> format->chroma_shift[1]);
    plan->offset[1] = luma_size;
    plan->offset[2] = luma_size + (format->chroma_shift[0] ? plan->stride / 2 : chroma_size);
    plan->samples   = luma_size;
    if (format->nb_planes > 1)
        plan->samples += chroma_size * (format->chroma_shift[0] ? 1 : 2);

    /* The differences of RGB need more bits than its components. */
    plan->sample_bytes = format->is_float ? 4 : format->depth > 8 || format->is_rgb ? 2 : 1;
    plan->rebuilds     = field < 0 && !format->is_rgb && !format->is_float && !format->has_alpha;
}

static void plan_planes(AvdnPlan *plan, int mask)
{
    for (int c = 0; c < plan->format.nb_planes; c++) {
        plan->components |= (mask >> plan->format.mask_bit[c] & 1) << c;
        if (FFMIN(plan->width[c > 0], plan->height[c > 0]) >= AVDN_PATCH)
            plan->planes |= 1 << c;
    }

    /* Each component of RGB takes its change from all three planes. */
    if (!plan->format.is_rgb || !plan->components)
        plan->planes &= plan->components;
}

/*
 * Under a delay, later pictures are still matched with one that has gone ahead. Were its guide
 * built again, each result would depend on the one before, and no chunk could join another.
 */
static int may_rematch(const AvdnOptions *o)
{
    return o->delay == AVDN_UNSET;
}

static int count_lacking(int radius, int neighbours)
{
    return FFMAX(FFMIN(radius, ENOUGH_NEIGHBOURS) - neighbours, 0);
}

/* The few pictures at the ends of a scene do not justify unpacked sums, but a short delay does. */
static void plan_steps(AvdnPlan *plan, const AvdnOptions *o)
{
    const int *steps = presets[o->preset].steps;
    const int usual  = steps[0] - count_lacking(plan->radius, plan->delay);

    for (int chroma = 0; chroma < 2; chroma++)
        plan->steps[chroma] = o->step ? o->step : steps[chroma];
    plan->least_step = o->step ? o->step : FFMIN(usual, MIN_PACKED_STEP);
}

int ff_avdn_step(const AvdnPlan *plan, int chroma, int neighbours)
{
    return FFMAX(plan->steps[chroma] - count_lacking(plan->radius, neighbours), plan->least_step);
}

static void plan_matching(AvdnPlan *plan, const AvdnOptions *o)
{
    const struct Preset *preset = &presets[o->preset];
    const int collab   = o->algo == AVDN_ALGO_COLLAB;
    const int measured = o->algo != AVDN_ALGO_NLM;
    const int best     = o->grouping == AVDN_GROUPING_BEST;

    plan->algo           = o->algo;
    plan->measures_noise = measured;
    plan->skips          = o->measure ? MEASURE_SKIPS : 0;
    plan->span           = preset->span;
    plan->neighbours     = preset->slow ? AVDN_STEER_NEIGHBOURS : NEIGHBOURS;
    plan->motion         = value_or(o->motion, measured ? AVDN_MOTION_CHAINED : AVDN_MOTION_OFF);
    plan->radius         = value_or(o->radius, AVDN_DEFAULT_RADIUS);
    plan->grouping       = value_or(o->grouping, AVDN_DEFAULT_GROUPING);
    plan->search         = value_or(o->search, collab ? preset->search : NLM_SEARCH);
    plan->refine         = value_or(o->refine, best ? BEST_REFINE : 0);
    plan->patch          = value_or(o->patch, AVDN_DEFAULT_PATCH);
    plan->delay          = value_or(o->delay, INT_MAX);

    if (collab && !preset->slow && !o->measure && 2 * plan->radius > NEIGHBOURS)
        plan->loan_reach = FFMIN(plan->radius - NEIGHBOURS / 2, LOAN_REACH);

    plan->prefilter = value_or(o->prefilter, AVDN_PREFILTER_OFF);
    if (o->prefilter == AVDN_UNSET && collab && !best && plan->radius &&
        o->preset != AVDN_PRESET_VERYFAST && may_rematch(o)) {
        plan->prefilter      = AVDN_PREFILTER_NLM;
        plan->prefilter_from = AUTO_PREFILTER_SIGMA;
    }
}

static void plan_sweeps(AvdnPlan *plan, const AvdnOptions *o)
{
    const struct Preset *preset = &presets[o->preset];
    const int collab = o->algo == AVDN_ALGO_COLLAB;
    const int shrink = value_or(o->shrink, AVDN_DEFAULT_SHRINK);
    const int slow   = collab && preset->slow;

    /* No other rule makes use of a pilot: two sweeps of a threshold measured no better than one. */
    const int twice = slow && shrink == AVDN_SHRINK_FITTED && !o->measure;

    plan->sweeps[plan->nb_sweeps++] = (AvdnSweep) {
        .method   = o->measure ? AVDN_METHOD_NONE : collab ? AVDN_METHOD_COLLAB : AVDN_METHOD_NLM,
        .reads    = AVDN_NO_BUFFER,
        .writes   = twice ? AVDN_PILOT : AVDN_RESIDUAL,
        .radius   = plan->radius,
        .tracks   = 1,
        .scatters = collab && !o->measure,
        .shrink   = shrink,
        .mismatch = FFMAX(o->mismatch, 0),
    };

    if (twice)
        plan->sweeps[plan->nb_sweeps++] = (AvdnSweep) {
            .method    = AVDN_METHOD_COLLAB,
            .reads     = AVDN_PILOT,
            .writes    = AVDN_RESIDUAL,
            .radius    = plan->radius,
            .rematches = plan->planes & 1 && may_rematch(o),
            .tracks    = 1,
            .scatters  = 1,
            .shrink    = shrink,
        };

    if (value_or(o->polish, slow && plan->grouping == AVDN_GROUPING_TRACK) && plan->planes &&
        !o->measure)
        plan->sweeps[plan->nb_sweeps++] = (AvdnSweep) {
            .method    = AVDN_METHOD_POLISH,
            .reads     = AVDN_RESIDUAL,
            .writes    = AVDN_RESIDUAL,
            .optional  = o->polish == AVDN_UNSET,
            .is_second = twice,
            .large     = preset->slow,
        };
}

/*
 * Packed sums take half the memory. They are coarse, which suits the weights of
 * the fitted rules. And they hold 34 patches on one spot, where such a grid and
 * search put 25 from within the picture, and one from each other slot.
 */
static int can_pack_sums(const AvdnPlan *plan)
{
    const AvdnSweep *sweep = &plan->sweeps[0]; /* A second has the same rule. */

    return sweep->scatters && sweep->shrink == AVDN_SHRINK_FITTED &&
           plan->format.depth <= MAX_HALF_DEPTH && plan->grouping == AVDN_GROUPING_TRACK &&
           !plan->refine && plan->least_step >= MIN_PACKED_STEP &&
           plan->search < 2 * plan->least_step;
}

int ff_avdn_plan_init(void *log, AvdnPlan *plan, const AvdnOptions *options,
                      enum AVPixelFormat pix_fmt, int width, int height, int field)
{
    int err;

    if (width > AVDN_MAX_SIZE || height > AVDN_MAX_SIZE) {
        av_log(log, AV_LOG_ERROR, "A frame of %dx%d is over the limit of %dx%d. "
               "Scale or crop it first.\n", width, height, AVDN_MAX_SIZE, AVDN_MAX_SIZE);
        return AVERROR(EINVAL);
    }

    *plan = (AvdnPlan) { 0 };
    err = ff_avdn_format_init(log, &plan->format, pix_fmt);
    if (err < 0)
        return err;

    plan->show       = options->show;
    plan->plain      = options->plain;
    plan->allow_half = !options->plain && plan->format.depth <= MAX_HALF_DEPTH;
    plan_geometry(plan, width, height, field);
    plan_planes(plan, options->planes);
    plan_matching(plan, options);
    plan_steps(plan, options);
    plan_sweeps(plan, options);
    plan->packs_sums = can_pack_sums(plan);
    return 0;
}

float ff_avdn_noise_gain(const AvdnFormat *format, int plane)
{
    /* The squared norms of the rows of TO_OPPONENT in texel.glsl. */
    static const float opponent[3] = { 1.0f / 3, 1.0f / 2, 3.0f / 8 };

    return format->is_rgb ? sqrtf(opponent[plane]) : 1.0f;
}

AvdnSettings ff_avdn_settings(const AvdnOptions *o, const AvdnFormat *format)
{
    const float chroma_sigma = o->chroma_sigma < 0 ? o->sigma : o->chroma_sigma;
    const int averages       = o->algo == AVDN_ALGO_COLLAB && o->radius && o->delay;
    AvdnSettings settings = {
        .strength   = { o->strength, o->chroma_strength < 0 ? o->strength : o->chroma_strength },
        .rho        = o->rho,
        .dirt       = o->measure ? 0 : o->dirt, /* a repair is part of no finding */
        .flicker    = o->measure || o->show == AVDN_SHOW_DIRT ? 0 : o->flicker,
        .temporal   = o->measure ? 0 : o->temporal < 0 ? averages : o->temporal,
        .limit      = o->limit,
        .keep       = o->keep,
        .dither     = o->dither,
        .show_gain  = o->show_gain,
        .divider    = o->divider,
        .grain_gain = o->grain_gain,
    };

    for (int p = 0; p < 3; p++)
        settings.sigma[p] = (p ? chroma_sigma : o->sigma) * ff_avdn_noise_gain(format, p);
    return settings;
}
