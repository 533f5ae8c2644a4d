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
 * What holds for any size, format, length and options, tried on random ones.
 * AVDENOISE_SEED picks another series.
 */

#include <stdlib.h>
#include <string.h>

#include "libavfilter/avdenoise/pixel_format.h"
#include "libavutil/avstring.h"
#include "libavutil/lfg.h"

#include "graph.h"

#define PICK(list) (list)[below(FF_ARRAY_ELEMS(list))]

/* A plane of this size has room for several patches, even in each field. */
#define ROOMY 24

/* One under this has so few blocks that their detail can pass for noise. */
#define NARROW 16

typedef struct Trial {
    Shape shape;
    char  options[256];
    int   planes;
    int   strengths[2];
    int   period;    ///< every frame of this many is disabled, or 0
    int   must_gain; ///< the options suit the noise
} Trial;

static AVLFG generator;

static int below(int limit)
{
    return av_lfg_get(&generator) % limit;
}

static void seed_generator(void)
{
    const char *seed = getenv("AVDENOISE_SEED");

    av_lfg_init(&generator, seed ? strtoul(seed, NULL, 0) : 1);
}

static Clip *random_clip(Shape shape)
{
    const int count      = 1 + below(below(2) ? 4 : 20);
    const int interlaced = below(3) ? 0 : 1 + below(12);
    Clip *clip           = clip_new();

    while (clip->count < count) {
        Shot shot        = { .seed = below(1000) };
        const int length = 1 + below(count - clip->count);
        const Clip *scene;

        shot.sigma = 6 + below(15);
        shot.dx    = below(17) / 4.0 - 2;
        shot.dy    = below(17) / 4.0 - 2;
        scene      = clip_shoot(shape, shot, length);
        for (int i = 0; i < length && clip->count < count; i++)
            clip_append(clip, scene, i, 1, below(4) ? 1 : 2 + below(5));
    }
    for (int i = 0; interlaced && i < clip->count; i++)
        clip->frames[i]->flags = below(interlaced) ? 0 : AV_FRAME_FLAG_INTERLACED;
    return clip;
}

static int must_be_exact(const Trial *t, int index, int c)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(t->shape.format);
    const int bit = av_pix_fmt_count_planes(t->shape.format) >= 3 ? desc->comp[c].plane : c;

    if (c == 3 || !(t->planes >> bit & 1) || (t->period && index % t->period == 0))
        return 1;
    return desc->flags & AV_PIX_FMT_FLAG_RGB ? !t->strengths[0] && !t->strengths[1] :
                                               !t->strengths[c > 0];
}

/* In RGB, each strength reaches only a share of the noise of a component. */
static int is_fully_filtered(const Trial *t)
{
    return !(av_pix_fmt_desc_get(t->shape.format)->flags & AV_PIX_FMT_FLAG_RGB) ||
           (t->strengths[0] && t->strengths[1]);
}

/* Copies are no new evidence, and with no other frame beside them they stay as they are. */
static int is_copied(const Clip *in, int i)
{
    return (i > 0 && same_frame(in->frames[i], in->frames[i - 1])) ||
           (i + 1 < in->count && same_frame(in->frames[i], in->frames[i + 1]));
}

static void check_frames(const Trial *t, const Clip *in, const Clip *out, const char *what)
{
    for (int i = 0; i < in->count; i++) {
        ck_assert_msg(out->frames[i]->pts == i, "%s: frame %d is out of order", what, i);
        for (int c = 0; c < component_count(in->frames[i]); c++) {
            const double gain = frame_psnr(out, i, c) - frame_psnr(in, i, c);
            const Area area   = component_area(in->frames[i], c);
            const int exact   = must_be_exact(t, i, c);
            const int side    = FFMIN(area.width, area.height);
            const int easy    = t->must_gain && !exact && is_fully_filtered(t) && side >= ROOMY &&
                                !is_copied(in, i);

            ck_assert_msg(!exact || same_component(in->frames[i], out->frames[i], c),
                          "%s: component %d of frame %d changed", what, c, i);
            ck_assert_msg(gain >= (easy ? DENOISED : side < NARROW ? -4 : -1),
                          "%s: component %d of frame %d gains %.2f dB", what, c, i, gain);
        }
    }
}

/* Varies what needs no new shader. */
static void run_trial(Trial *t)
{
    const char *format = av_get_pix_fmt_name(t->shape.format);
    const Clip *in     = random_clip(t->shape);
    char options[384], text[512];
    const Clip *out;

    t->strengths[0] = !!below(5);
    t->strengths[1] = !!below(5);
    t->period       = below(3) ? 0 : 2 + below(4);
    snprintf(options, sizeof(options), "%s:planes=%d:strength=%d:chroma_strength=%d",
             t->options, t->planes, t->strengths[0], t->strengths[1]);
    if (t->period)
        av_strlcatf(options, sizeof(options), ":enable='mod(n,%d)'", t->period);

    out = denoise(in, "%s", options);
    snprintf(text, sizeof(text), "%d frames of %dx%d %s, %s", in->count, t->shape.width,
             t->shape.height, format, options);
    check_frames(t, in, out, text);

    /* hwupload itself mangles subsampled frames of an odd size. */
    if (!((t->shape.width | t->shape.height) & 1)) {
        char chain[512];

        snprintf(chain, sizeof(chain), "hwupload," FILTER "%s,hwdownload,format=%s", options,
                 format);
        expect_same(out, run_chain(in, chain), text);
    } else {
        expect_same(out, denoise(in, "%s", options), text);
    }
    clips_free();
}

/* These share their largest shaders with other tests. */
START_TEST(random_trials)
{
    static const enum AVPixelFormat formats[] = { AV_PIX_FMT_YUV420P, AV_PIX_FMT_NV12,
                                                  AV_PIX_FMT_YUVA420P, AV_PIX_FMT_P010 };
    static const char *const options[] = { DEFAULTS, DEFAULTS ":step=8", DEFAULTS ":motion=direct",
                                           DEFAULTS ":sigma=6" };

    seed_generator();
    for (int i = 0; i < 2; i++) {
        Trial t = { .shape.format = PICK(formats) };

        t.shape.width  = 65 + below(64);
        t.shape.height = 1 + below(64);
        t.planes       = below(2) ? 7 : below(16);
        for (int j = 0; j < 5; j++) {
            av_strlcpy(t.options, PICK(options), sizeof(t.options));
            t.must_gain = !strstr(t.options, "sigma=");
            run_trial(&t);
        }
    }
}
END_TEST

START_TEST(many_random_trials)
{
    static const char *const algorithms[] = {
        "preset=veryfast",    "preset=medium",         "preset=slow",
        "shrink=hard:step=3", "shrink=pooled:plain=1", "grouping=best:search=3",
        "prefilter=nlm",      "prefilter=bilateral",   "motion=direct",
        "motion=off",         "sigma=6:rho=0.1",       "algo=nlm",
        "algo=nlmhq"
    };
    static const char *const fields[] = { "auto", "auto", "on", "off" };
    int nb_formats                    = 1;

    while (ff_avdn_pix_fmts[nb_formats + 1] != AV_PIX_FMT_NONE)
        nb_formats++;

    seed_generator();
    for (int i = 0; i < 30; i++) {
        Trial t = { .shape.format = ff_avdn_pix_fmts[1 + below(nb_formats)] };

        t.shape.width  = 1 + below(below(3) ? 300 : 20);
        t.shape.height = 1 + below(below(3) ? 200 : 20);
        t.planes       = below(2) ? 7 : below(16);
        av_strlcpy(t.options, PICK(algorithms), sizeof(t.options));
        av_strlcatf(t.options, sizeof(t.options), ":radius=%d", below(9));
        av_strlcatf(t.options, sizeof(t.options), ":fields=%s", PICK(fields));
        if (!below(3) && !strstr(t.options, "prefilter="))
            av_strlcatf(t.options, sizeof(t.options), ":delay=%d", below(20));
        t.must_gain = !strstr(t.options, "sigma=") && !strstr(t.options, "algo=nlm:");
        for (int j = 0; j < 8; j++)
            run_trial(&t);
    }
}
END_TEST

SUITE(filter_property)
{
    add_filter_test(suite, random_trials, TAG_SLOW);
    add_filter_test(suite, many_random_trials, TAG_HEAVY);
}
