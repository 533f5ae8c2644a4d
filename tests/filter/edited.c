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
 * One clip that takes every turn of the schedule. It is short enough for the
 * sanitizers and the validation layer, and shows whether the barriers suffice.
 */

#include <string.h>

#include "graph.h"
#include "inject.h"
#include "reorder.h"

/* Two sweeps, and the prefilter where the noise is heavy. */
#define TWO_SWEEPS "preset=slow:step=8"

#define HEAVY_NOISE 40

static const struct Scene {
    double      sigma;
    const char *times; ///< how often each picture is shown: up to 4 is a repeat, and more a hold
    double      gain;  ///< the least in any frame, in dB
    int         flags;
} scenes[] = {
    { .sigma = 10,          .times = "1111111111", .gain = 12 },
    { .sigma = HEAVY_NOISE, .times = "12131",      .gain = 10 },
    { .sigma = 10,          .times = "1",          .gain = 4  },
    { .sigma = 5,           .times = "119121",     .gain = 6  },
    { .sigma = 10,          .times = "112161",     .gain = 4, .flags = AV_FRAME_FLAG_INTERLACED },
};

static Clip *edited_clip(void)
{
    Clip *clip = clip_new();

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++) {
        const Shot shot   = { .seed = 10 + s, .sigma = scenes[s].sigma, .dx = 0.5, .dy = 0.25 };
        const Clip *scene = clip_shoot(SMALL, shot, strlen(scenes[s].times));

        for (int i = 0; i < scene->count; i++) {
            scene->frames[i]->flags = scenes[s].flags;
            clip_append(clip, scene, i, 1, scenes[s].times[i] - '0');
        }
    }
    return clip;
}

static int scene_length(const struct Scene *scene)
{
    int length = 0;

    for (const char *times = scene->times; *times; times++)
        length += *times - '0';
    return length;
}

START_TEST(an_edited_clip_takes_every_turn)
{
    const Clip *in    = edited_clip();
    const Clip *out   = denoise(in, TWO_SWEEPS);
    const Clip *plain = denoise(in, TWO_SWEEPS ":prefilter=off");
    int at            = 0;

    for (int s = 0; s < FF_ARRAY_ELEMS(scenes); s++) {
        for (int i = 0; i < scene_length(&scenes[s]); i++, at++) {
            const int repeat      = i && same_frame(in->frames[at], in->frames[at - 1]);
            const int prefiltered = !same_frame(out->frames[at], plain->frames[at]);
            const double gain     = frame_psnr(out, at, 0) - frame_psnr(in, at, 0);

            ck_assert_msg(out->frames[at]->pts == at, "frame %d is out of order", at);
            ck_assert_msg(gain >= scenes[s].gain, "frame %d gains %.2f dB", at, gain);
            ck_assert_msg(prefiltered == (scenes[s].sigma == HEAVY_NOISE),
                          "frame %d %s the prefilter", at, prefiltered ? "had" : "lacks");
            ck_assert_msg(!repeat || same_frame(out->frames[at], out->frames[at - 1]),
                          "frame %d differs from the one that it repeats", at);
            ck_assert_msg(!s || i || scenes[s].flags || reported(out, at, "scene_cut"),
                          "frame %d is no cut", at);
        }
    }
}
END_TEST

static void check_barriers(const Clip *in, const char *options)
{
    const Clip *forwards = denoise(in, "%s", options);
    const Clip *backwards;

    reorder_start();
    backwards = denoise(in, "%s", options);
    ck_assert_msg(reorder_stop() > 0, "%s: no command was moved", options);

    ck_assert_msg(!same_frame(forwards->frames[0], in->frames[0]), "%s did nothing", options);
    expect_same(forwards, backwards, options);
    for (int i = 0; i < in->count; i++) {
        const AVDictionaryEntry *entry = NULL;

        while ((entry = av_dict_iterate(forwards->frames[i]->metadata, entry))) {
            const AVDictionaryEntry *other = av_dict_get(backwards->frames[i]->metadata,
                                                         entry->key, NULL, 0);

            ck_assert_msg(other && !strcmp(other->value, entry->value),
                          "%s: %s of frame %d differs", options, entry->key, i);
        }
    }
}

START_TEST(commands_between_barriers_may_run_backwards)
{
    const Clip *in = edited_clip();

    check_barriers(in, TWO_SWEEPS);
    check_barriers(in, DEFAULTS ":fields=off:prefilter=bilateral:motion=direct");
    check_barriers(in, DEFAULTS ":fields=off:show=motion");
    check_barriers(in, DEFAULTS ":fields=off:sigma=10:strength=0:chroma_strength=1");
    check_barriers(in, "algo=nlmhq:fields=off");
}
END_TEST

/* As floats and as halves, these bytes make a NaN, a huge number and a small one. */
static void check_litter(const Clip *in, const char *options)
{
    static const int bytes[] = { 0xFF, 0x7B, 0x3C };
    const Clip *usual        = denoise(in, "%s", options);

    expect_filtered(in, usual, 7, options);
    for (int i = 0; i < FF_ARRAY_ELEMS(bytes); i++) {
        const Clip *littered;

        inject_litter(bytes[i]);
        littered = denoise(in, "%s", options);
        inject_litter(-1);
        expect_same(usual, littered, options);
    }
}

/* Drivers clear new memory, but not what another filter of the process has freed. */
START_TEST(new_buffers_may_hold_anything)
{
    const Clip *in = clip_shoot((Shape){ AV_PIX_FMT_YUV420P, 90, 54 }, usual_shot, 10);

    check_litter(in, "dirt=1:flicker=1:temporal=1");
    check_litter(in, "algo=nlmhq:prefilter=bilateral");
    check_litter(in, TWO_SWEEPS ":prefilter=nlm:grouping=best");
}
END_TEST

SUITE(filter_edited)
{
    add_filter_test(suite, an_edited_clip_takes_every_turn, NULL);
    add_filter_test(suite, commands_between_barriers_may_run_backwards, TAG_SLOW);
    add_filter_test(suite, new_buffers_may_hold_anything, TAG_SLOW);
}
