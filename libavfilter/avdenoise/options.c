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

#include <stddef.h>

#include "options.h"

#define OFFSET(x) offsetof(AvdnOptions, x)
#define FLAGS     (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define RUNTIME   (FLAGS | AV_OPT_FLAG_RUNTIME_PARAM)
#define CHOICE(name, help, value, group) { name, help, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, 0, 0, FLAGS, .unit = (group) }

const AVOption ff_avdn_options[] = {
    { "preset",          "time against quality",                     OFFSET(preset),          AV_OPT_TYPE_INT,   { .i64 = AVDN_PRESET_MEDIUM }, 0, AVDN_NB_PRESETS - 1, FLAGS, .unit = "preset" },
        CHOICE("veryfast",  "sparse motion vectors and patches",        AVDN_PRESET_VERYFAST,     "preset"),
        CHOICE("fast",      "sparse motion vectors",                    AVDN_PRESET_FAST,         "preset"),
        CHOICE("medium",    "one sweep",                                AVDN_PRESET_MEDIUM,       "preset"),
        CHOICE("slow",      "two sweeps",                               AVDN_PRESET_SLOW,         "preset"),
        CHOICE("veryslow",  "two sweeps, dense patches",                AVDN_PRESET_VERYSLOW,     "preset"),
    { "strength",        "1 is closest to the clean picture",        OFFSET(strength),        AV_OPT_TYPE_FLOAT, { .dbl =  1 },  0, 10,   RUNTIME },
    { "chroma_strength", "strength for chroma, -1 for the same",     OFFSET(chroma_strength), AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 10,   RUNTIME },
    { "sigma",           "noise in 8-bit codes, 0 to measure it",    OFFSET(sigma),           AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 255,  RUNTIME },
    { "chroma_sigma",    "sigma for chroma, -1 for the same",        OFFSET(chroma_sigma),    AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 255,  RUNTIME },
    { "rho",             "neighbour correlation of pinned noise",    OFFSET(rho),             AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 0.95, RUNTIME },
    { "radius",          "frames on each side",                      OFFSET(radius),          AV_OPT_TYPE_INT,   { .i64 = AVDN_DEFAULT_RADIUS }, -1, AVDN_MAX_RADIUS, FLAGS },
    { "algo",            "algorithm",                                OFFSET(algo),            AV_OPT_TYPE_INT,   { .i64 = AVDN_ALGO_COLLAB }, 0, AVDN_ALGO_NLM, FLAGS, .unit = "algo" },
        CHOICE("collab",    "filter groups of patches together",        AVDN_ALGO_COLLAB,         "algo"),
        CHOICE("nlmhq",     "non-local means with motion and noise",    AVDN_ALGO_NLMHQ,          "algo"),
        CHOICE("nlm",       "plain non-local means",                    AVDN_ALGO_NLM,            "algo"),
    { "grouping",        "how groups are chosen",                    OFFSET(grouping),        AV_OPT_TYPE_INT,   { .i64 = AVDN_DEFAULT_GROUPING }, -1, AVDN_GROUPING_BEST, FLAGS, .unit = "grouping" },
        CHOICE("track",     "one patch a frame, along the motion",      AVDN_GROUPING_TRACK,      "grouping"),
        CHOICE("best",      "the closest patches of a wide search",     AVDN_GROUPING_BEST,       "grouping"),
    { "shrink",          "how groups are filtered",                  OFFSET(shrink),          AV_OPT_TYPE_INT,   { .i64 = AVDN_DEFAULT_SHRINK }, -1, AVDN_SHRINK_FITTED, FLAGS, .unit = "shrink" },
        CHOICE("hard",      "threshold each coefficient",               AVDN_SHRINK_HARD,         "shrink"),
        CHOICE("pooled",    "threshold it with its neighbours",         AVDN_SHRINK_POOLED,       "shrink"),
        CHOICE("fitted",    "a smooth, fitted gain",                    AVDN_SHRINK_FITTED,       "shrink"),
    { "prefilter",       "smoothing of the picture that is matched", OFFSET(prefilter),       AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_PREFILTER_BILATERAL, FLAGS, .unit = "prefilter" },
        CHOICE("auto",      "nlm where it helps",                       AVDN_UNSET,               "prefilter"),
        CHOICE("off",       "none",                                     AVDN_PREFILTER_OFF,       "prefilter"),
        CHOICE("nlm",       "non-local means",                          AVDN_PREFILTER_NLM,       "prefilter"),
        CHOICE("bilateral", "bilateral filter",                         AVDN_PREFILTER_BILATERAL, "prefilter"),
    { "motion",          "how motion is followed",                   OFFSET(motion),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_MOTION_CHAINED, FLAGS, .unit = "motion" },
        CHOICE("auto",      "chained, but off for algo=nlm",            AVDN_UNSET,               "motion"),
        CHOICE("off",       "not at all",                               AVDN_MOTION_OFF,          "motion"),
        CHOICE("direct",    "search each neighbour from the centre",    AVDN_MOTION_DIRECT,       "motion"),
        CHOICE("chained",   "hop from frame to frame",                  AVDN_MOTION_CHAINED,      "motion"),
    { "search",          "half-width of the spatial search",         OFFSET(search),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, 16,   FLAGS, .unit = "search" },
        CHOICE("auto",      "4 to 9 by preset, 2 for non-local means",  AVDN_UNSET,               "search"),
    { "refine",          "half-width of the search round a vector",  OFFSET(refine),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, 8,    FLAGS, .unit = "refine" },
        CHOICE("auto",      "0, but 2 with grouping=best",              AVDN_UNSET,               "refine"),
    { "step",            "distance between patches",                 OFFSET(step),            AV_OPT_TYPE_INT,   { .i64 =  0 },  0, AVDN_PATCH, FLAGS, .unit = "step" },
        CHOICE("auto",      "8 to 4 by preset",                         0,                        "step"),
    { "patch",           "half-width of a non-local means patch",    OFFSET(patch),           AV_OPT_TYPE_INT,   { .i64 = AVDN_DEFAULT_PATCH }, -1, 5,    FLAGS },
    { "mismatch",        "scale of the variance of poor matches",    OFFSET(mismatch),        AV_OPT_TYPE_FLOAT, { .dbl =  0 }, -1, 10,   FLAGS },
    { "planes",          "mask of the planes to filter",             OFFSET(planes),          AV_OPT_TYPE_INT,   { .i64 =  7 },  0, 15,   FLAGS },
    { "fields",          "filter the two fields apart",              OFFSET(fields),          AV_OPT_TYPE_BOOL,  { .i64 = -1 }, -1, 1,    FLAGS },
    { "show",            "what to output",                           OFFSET(show),            AV_OPT_TYPE_INT,   { .i64 = AVDN_SHOW_OUTPUT }, 0, AVDN_SHOW_DIRT, FLAGS, .unit = "show" },
        CHOICE("output",    "the result",                               AVDN_SHOW_OUTPUT,         "show"),
        CHOICE("noise",     "what was removed, on grey",                AVDN_SHOW_NOISE,          "show"),
        CHOICE("motion",    "the result with its motion vectors",       AVDN_SHOW_MOTION,         "show"),
        CHOICE("split",     "input on the left, result on the right",   AVDN_SHOW_SPLIT,          "show"),
        CHOICE("dirt",      "the result, marked where dirt was taken",  AVDN_SHOW_DIRT,           "show"),
    { "grain_table",     "file to write an AV1 film grain table to", OFFSET(grain.path),      AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0,    FLAGS },
    { "plain",           "use no optional feature of the device",    OFFSET(plain),           AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "profile",         "log the GPU time of kernels at the end",   OFFSET(profile),         AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "polish",          "run a small network on the result",        OFFSET(polish),          AV_OPT_TYPE_BOOL,  { .i64 = -1 }, -1, 1,    FLAGS },
    { "limit",           "largest change in codes, 0 for any",       OFFSET(limit),           AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 255,  RUNTIME },
    { "keep",            "share of the removed noise to leave in",   OFFSET(keep),            AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 1,    RUNTIME },
    { "dither",          "round in a fine pattern, against bands",   OFFSET(dither),          AV_OPT_TYPE_BOOL,  { .i64 = -1 }, -1, 1,    RUNTIME },
    { "show_gain",       "contrast of show=noise",                   OFFSET(show_gain),       AV_OPT_TYPE_FLOAT, { .dbl =  1 },  1, 64,   RUNTIME },
    { "divider",         "place of a line in show=split, or -1",     OFFSET(divider),         AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 1,    RUNTIME },
    { "dirt",            "remove dust and hot pixels, 1 is normal",  OFFSET(dirt),            AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 10,   RUNTIME },
    { "flicker",         "share of the flicker to even out",         OFFSET(flicker),         AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 1,    RUNTIME },
    { "temporal",        "average what stands still, -1 by algo",    OFFSET(temporal),        AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 10,   RUNTIME },
    { "measure",         "only measure the noise, which is faster",  OFFSET(measure),         AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "grain_gain",      "scale of the grain in the table",          OFFSET(grain_gain),      AV_OPT_TYPE_FLOAT, { .dbl =  1 },  0, 4,    RUNTIME },
    { "grain_single",    "write only one, typical entry",            OFFSET(grain.single),    AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "grain_zones",     "add a table a scene, and zones for Av1an", OFFSET(grain.zones),     AV_OPT_TYPE_INT,   { .i64 = AVDN_ZONES_OFF }, 0, AVDN_ZONES_AOM, FLAGS, .unit = "zones" },
        CHOICE("off",       "none",                                     AVDN_ZONES_OFF,           "zones"),
        CHOICE("svt-av1",   "with the flag of SVT-AV1",                 AVDN_ZONES_SVT_AV1,       "zones"),
        CHOICE("aom",       "with the flag of aomenc",                  AVDN_ZONES_AOM,           "zones"),
    { "fallback",        "what to do on a host with no GPU",         OFFSET(fallback),        AV_OPT_TYPE_INT,   { .i64 = AVDN_FALLBACK_CPU }, 0, AVDN_FALLBACK_COPY, FLAGS, .unit = "fallback" },
        CHOICE("cpu",       "use a software driver, or else fail",      AVDN_FALLBACK_CPU,        "fallback"),
        CHOICE("error",     "fail",                                     AVDN_FALLBACK_ERROR,      "fallback"),
        CHOICE("copy",      "warn, and pass the frames on unchanged",   AVDN_FALLBACK_COPY,       "fallback"),
    { "delay",           "most frames to hold, -1 for any",          OFFSET(delay),           AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_MAX_DELAY, FLAGS },
    { NULL }
};

void ff_avdn_options_init(AvdnOptions *options)
{
    static const AVClass class = {
        .class_name = "avdenoise",
        .item_name  = av_default_item_name,
        .option     = ff_avdn_options,
        .version    = LIBAVUTIL_VERSION_INT,
    };

    *options = (AvdnOptions) { .class = &class };
    av_opt_set_defaults(options);
}
