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
 * Every stage between ingest and output.
 */

#include "../stages/collab/collab.h"
#include "../stages/dirt/dirt.h"
#include "../stages/flicker/flicker.h"
#include "../stages/motion/motion.h"
#include "../stages/nlm/nlm.h"
#include "../stages/polish/polish.h"
#include "../stages/settle/settle.h"
#include "../stages/steer/steer.h"
#include "../stages/temporal/temporal.h"
#include "stages.h"

enum {
    PIXELS     = AVDN_BIT(PIXELS),
    GUIDE      = AVDN_BIT(GUIDE),
    PAIR       = AVDN_BIT(PAIR),
    STATISTICS = AVDN_BIT(STATISTICS),
    REPORT     = AVDN_BIT(REPORT),
    NOISE      = AVDN_BIT(NOISE),
    TRACKS     = AVDN_BIT(TRACKS),
    SUMS       = AVDN_BIT(SUMS),
    PILOT      = AVDN_BIT(PILOT),
    RESIDUAL   = AVDN_BIT(RESIDUAL),
    REPAIR     = AVDN_BIT(REPAIR),
};

static int prefilters(AvdnOccasion o)
{
    const float from = o.plan->prefilter_from;

    return o.plan->prefilter && o.picture->summary.variance >= from * from;
}

static int prefilters_by_noise(AvdnOccasion o)
{
    return prefilters(o) && o.plan->prefilter == AVDN_PREFILTER_NLM;
}

static int has_prefiltered(AvdnOccasion o)
{
    return o.sweep == o.plan->sweeps && prefilters(o);
}

static int rematches(AvdnOccasion o)
{
    return o.sweep->rematches;
}

static int tracks(AvdnOccasion o)
{
    return o.sweep->tracks;
}

static int measures(AvdnOccasion o)
{
    return o.sweep == o.plan->sweeps && o.plan->measures_noise;
}

static int has_pilot(AvdnOccasion o)
{
    return o.sweep->reads == AVDN_PILOT;
}

static int is_collab(AvdnOccasion o)
{
    return o.sweep->method == AVDN_METHOD_COLLAB;
}

static int is_nlm(AvdnOccasion o)
{
    return o.sweep->method == AVDN_METHOD_NLM;
}

static int is_polish(AvdnOccasion o)
{
    return o.sweep->method == AVDN_METHOD_POLISH;
}

static int has_residual(AvdnOccasion o)
{
    return o.plan->sweeps->method != AVDN_METHOD_NONE;
}

static int averages(AvdnOccasion o)
{
    return o.picture->settings.temporal > 0;
}

static int removes_dirt(AvdnOccasion o)
{
    return o.picture->settings.dirt > 0 && o.plan->planes;
}

static int evens_flicker(AvdnOccasion o)
{
    return o.picture->settings.flicker > 0 && o.plan->planes & 1;
}

const AvdnStage ff_avdn_stage_table[] = {
    {
        .name   = "pair", .when = AVDN_ARRIVED,
        .method = &ff_avdn_motion, .record = ff_avdn_motion_match_input,
        .needs  = { .before = 1, .around = GUIDE,
                    .reads = PIXELS | GUIDE },
        .writes = GUIDE | PAIR,
    },
    {
        .name   = "scene", .when = AVDN_ARRIVED,
        .method = &ff_avdn_motion, .record = ff_avdn_motion_find_cut,
        .needs  = { .reads = PIXELS | PAIR },
        .writes = STATISTICS | REPORT,
    },
    {
        .name   = "steer the prefilter", .when = AVDN_ADMITTED, .runs = prefilters_by_noise,
        .method = &ff_avdn_steer, .indexes = 1,
        .needs  = { .reads = PIXELS },
        .writes = STATISTICS | REPORT | NOISE,
    },
    {
        .name   = "prefilter", .when = AVDN_ADMITTED, .runs = prefilters,
        .method = &ff_avdn_prefilter_method, .indexes = 1,
        .needs  = { .reads = PIXELS | STATISTICS | NOISE },
        .writes = RESIDUAL,
    },
    {
        .name   = "pair after the prefilter", .when = AVDN_JOINING, .runs = has_prefiltered,
        .method = &ff_avdn_motion, .record = ff_avdn_motion_match_prefiltered,
        .needs  = { .before = 1, .around = GUIDE,
                    .reads = PIXELS | GUIDE | RESIDUAL },
        .writes = GUIDE | PAIR, .drops = RESIDUAL,
    },
    {
        .name   = "pair with the pilot", .when = AVDN_JOINING, .runs = rematches,
        .method = &ff_avdn_motion, .record = ff_avdn_motion_match_pilot,
        .needs  = { .before = 1, .around = GUIDE,
                    .reads = PIXELS | GUIDE | PILOT },
        .writes = GUIDE | PAIR,
    },
    {
        .name   = "track", .when = AVDN_CENTRE, .runs = tracks,
        .method = &ff_avdn_motion, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = GUIDE | PAIR,
                    .reads = GUIDE | PAIR },
        .writes = TRACKS,
    },
    {
        .name   = "steer", .when = AVDN_CENTRE, .runs = measures,
        .method = &ff_avdn_steer, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS | GUIDE | PAIR,
                    .reads = PIXELS | GUIDE | PAIR | STATISTICS | TRACKS },
        .writes = STATISTICS | REPORT | NOISE,
    },
    {
        .name   = "steer again", .when = AVDN_CENTRE, .runs = has_pilot,
        .method = &ff_avdn_steer, .record = ff_avdn_steer_again, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | TRACKS },
    },
    {
        .name   = "collab", .when = AVDN_CENTRE, .runs = is_collab,
        .method = &ff_avdn_collab, .makes_sweep = 1, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS | GUIDE | SUMS | PILOT,
                    .reads = PIXELS | GUIDE | STATISTICS | NOISE | TRACKS | SUMS | PILOT },
        .writes = SUMS | PILOT | RESIDUAL,
    },
    {
        .name   = "nlm", .when = AVDN_CENTRE, .runs = is_nlm,
        .method = &ff_avdn_nlm, .makes_sweep = 1, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | STATISTICS | NOISE | TRACKS },
        .writes = RESIDUAL,
    },
    {
        .name   = "polish", .when = AVDN_CENTRE, .runs = is_polish,
        .method = &ff_avdn_polish, .makes_sweep = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | NOISE | TRACKS | RESIDUAL },
        .writes = RESIDUAL,
    },
    {
        .name   = "temporal", .when = AVDN_SWEPT, .runs = averages,
        .method = &ff_avdn_temporal, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS | PAIR,
                    .reads = PIXELS | PAIR | STATISTICS | RESIDUAL },
        .writes = RESIDUAL,
    },
    {
        .name   = "settle", .when = AVDN_FINISHED, .runs = has_residual,
        .method = &ff_avdn_settle_method,
        .needs  = { .reads = PIXELS | STATISTICS | NOISE | RESIDUAL },
        .writes = STATISTICS | REPORT | RESIDUAL,
    },
    {
        .name   = "dirt", .when = AVDN_FINISHED, .runs = removes_dirt,
        .method = &ff_avdn_dirt, .indexes = 1,
        .needs  = { .before = 2, .after = 2, .around = PIXELS,
                    .reads = PIXELS | STATISTICS | NOISE | TRACKS | RESIDUAL },
        .writes = REPAIR,
    },
    {
        .name   = "flicker", .when = AVDN_FINISHED, .runs = evens_flicker,
        .method = &ff_avdn_flicker, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | NOISE | TRACKS },
        .writes = REPAIR,
    },
    { NULL }
};
