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
#include "../stages/graphics/graphics.h"
#include "../stages/infer/infer.h"
#include "../stages/motion/motion.h"
#include "../stages/nlm/nlm.h"
#include "../stages/noise/noise.h"
#include "../stages/polish/polish.h"
#include "../stages/settle/settle.h"
#include "../stages/tally/tally.h"
#include "../stages/temporal/temporal.h"
#include "stages.h"

enum {
    PIXELS     = AVDN_BIT(PIXELS),
    GUIDE      = AVDN_BIT(GUIDE),
    PAIR       = AVDN_BIT(PAIR),
    MASK       = AVDN_BIT(MASK),
    STATISTICS = AVDN_BIT(STATISTICS),
    REPORT     = AVDN_BIT(REPORT),
    TRACKS     = AVDN_BIT(TRACKS),
    SUMS       = AVDN_BIT(SUMS),
    PILOT      = AVDN_BIT(PILOT),
    RESIDUAL   = AVDN_BIT(RESIDUAL),
    REPAIR     = AVDN_BIT(REPAIR),
};

static int measures(AvdnOccasion o)
{
    return o.plan->measures_noise;
}

static int infers(AvdnOccasion o)
{
    return o.plan->infers_noise;
}

static int prefilters(AvdnOccasion o)
{
    return o.plan->prefilter &&
           o.picture->summary.variance >= o.plan->prefilter_from * o.plan->prefilter_from;
}

static int has_prefiltered(AvdnOccasion o)
{
    return o.sweep == o.plan->sweeps && prefilters(o);
}

static int tallies_pilot(AvdnOccasion o)
{
    return o.sweep->tallies && o.picture->polished;
}

static int rematches(AvdnOccasion o)
{
    return o.sweep->rematches;
}

static int models_noise(AvdnOccasion o)
{
    return o.sweep->models_noise;
}

static int tracks(AvdnOccasion o)
{
    return o.sweep->tracks;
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
        .name   = "graphics", .when = AVDN_ARRIVED, .runs = measures,
        .method = &ff_avdn_graphics,
        .needs  = { .reads = PIXELS },
        .writes = MASK,
    },
    {
        .name   = "noise", .when = AVDN_ARRIVED, .runs = measures,
        .method = &ff_avdn_noise,
        .needs  = { .before = 1, .around = PIXELS,
                    .reads = PIXELS | GUIDE | PAIR | MASK | STATISTICS },
        .writes = STATISTICS | REPORT,
    },
    {
        .name   = "noise of a still", .when = AVDN_STILL, .runs = measures,
        .method = &ff_avdn_noise,
        .needs  = { .reads = PIXELS | GUIDE | PAIR | MASK | STATISTICS },
        .writes = STATISTICS | REPORT,
    },
    {
        .name   = "model for the prefilter", .when = AVDN_ADMITTED, .runs = prefilters,
        .method = &ff_avdn_noise, .record = ff_avdn_noise_record_model, .indexes = 1,
        .needs  = { .reads = STATISTICS },
        .writes = STATISTICS | REPORT,
    },
    {
        .name   = "prefilter", .when = AVDN_ADMITTED, .runs = prefilters,
        .method = &ff_avdn_prefilter_method, .indexes = 1,
        .needs  = { .reads = PIXELS | GUIDE | STATISTICS },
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
        .name   = "tally of the pilot", .when = AVDN_JOINING, .runs = tallies_pilot,
        .method = &ff_avdn_tally_method, .record = ff_avdn_tally_pilot,
        .needs  = { .reads = GUIDE | PILOT },
        .writes = STATISTICS,
    },
    {
        .name   = "pair with the pilot", .when = AVDN_JOINING, .runs = rematches,
        .method = &ff_avdn_motion, .record = ff_avdn_motion_match_pilot,
        .needs  = { .before = 1, .around = GUIDE,
                    .reads = PIXELS | GUIDE | PILOT },
        .writes = GUIDE | PAIR,
    },
    {
        .name   = "model", .when = AVDN_CENTRE, .runs = models_noise,
        .method = &ff_avdn_noise, .record = ff_avdn_noise_record_model, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = STATISTICS,
                    .reads = STATISTICS },
        .writes = STATISTICS | REPORT,
    },
    {
        .name   = "track", .when = AVDN_CENTRE, .runs = tracks,
        .method = &ff_avdn_motion, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = GUIDE | PAIR,
                    .reads = GUIDE | PAIR },
        .writes = TRACKS,
    },
    {
        .name   = "collab", .when = AVDN_CENTRE, .runs = is_collab,
        .method = &ff_avdn_collab, .makes_sweep = 1, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS | GUIDE | SUMS | PILOT,
                    .reads = PIXELS | GUIDE | MASK | STATISTICS | TRACKS | SUMS | PILOT },
        .writes = STATISTICS | REPORT | SUMS | PILOT | RESIDUAL,
    },
    {
        .name   = "nlm", .when = AVDN_CENTRE, .runs = is_nlm,
        .method = &ff_avdn_nlm, .makes_sweep = 1, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | GUIDE | STATISTICS | TRACKS },
        .writes = RESIDUAL,
    },
    {
        .name   = "polish", .when = AVDN_CENTRE, .runs = is_polish,
        .method = &ff_avdn_polish, .makes_sweep = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | STATISTICS | TRACKS | PILOT | RESIDUAL },
        .writes = PILOT | RESIDUAL,
    },
    {
        .name   = "temporal", .when = AVDN_SWEPT, .runs = averages,
        .method = &ff_avdn_temporal, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS | PAIR,
                    .reads = PIXELS | PAIR | RESIDUAL },
        .writes = RESIDUAL,
    },
    {
        .name   = "settle", .when = AVDN_FINISHED, .runs = measures,
        .method = &ff_avdn_settle_method,
        .needs  = { .reads = MASK },
        .writes = STATISTICS | RESIDUAL,
    },
    {
        .name   = "tally", .when = AVDN_FINISHED,
        .method = &ff_avdn_tally_method,
        .needs  = { .reads = GUIDE | RESIDUAL },
        .writes = REPORT,
    },
    {
        .name   = "infer", .when = AVDN_FINISHED, .runs = infers,
        .method = &ff_avdn_infer_method,
        .needs  = { .reads = PIXELS | RESIDUAL },
        .writes = REPORT,
    },
    {
        .name   = "dirt", .when = AVDN_FINISHED, .runs = removes_dirt,
        .method = &ff_avdn_dirt, .indexes = 1,
        .needs  = { .before = 2, .after = 2, .around = PIXELS,
                    .reads = PIXELS | MASK | STATISTICS | TRACKS | RESIDUAL },
        .writes = REPAIR,
    },
    {
        .name   = "flicker", .when = AVDN_FINISHED, .runs = evens_flicker,
        .method = &ff_avdn_flicker, .indexes = 1,
        .needs  = { .before = AVDN_ALL, .after = AVDN_ALL, .around = PIXELS,
                    .reads = PIXELS | MASK | TRACKS },
        .writes = REPAIR,
    },
    { NULL }
};
