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
 * Chunks that overlap as documented join into the bytes of a single run.
 */

#include <assert.h>

#include "libavfilter/avdenoise/reach.h"
#include "libavutil/lfg.h"

#include "graph.h"

#define ONE_SWEEP  40
#define TWO_SWEEPS 72
#define FIELD_HOLD 8
#define REPEATS    4 ///< a clip without any needs this many times less

static_assert(AVDN_REACH(4, 1) == ONE_SWEEP + FIELD_HOLD &&
              AVDN_REACH(4, 2) == TWO_SWEEPS + FIELD_HOLD, "hosts must overlap as these tests do");

/* Nothing in it can pass for a cut, which would shorten the reach. */
static const Shot steady = { .seed = 1, .sigma = 10 };

static double paint_blemishes(double value, int component, int x, int y, int time)
{
    if (!component && x / 4 == time * time % 23 && y / 4 == time * 5 % 13)
        return 250;
    return value * (1 + 0.01 * (time * time % 5 - 2));
}

static const Shot blemished = { .seed = 1, .sigma = 10, .paint = paint_blemishes };

/* Runs from first to before last, and compares all that lies overlap within. */
static void check_chunk(const Clip *in, const Clip *whole, int first, int last, int overlap,
                        const char *options)
{
    const Clip *out = denoise(clip_part(in, first, last - first), "%s", options);
    const int from  = first ? first + overlap : 0;
    const int to    = last < in->count ? last - overlap : last;

    ck_assert_int_lt(from, to);
    for (int i = from; i < to; i++)
        ck_assert_msg(same_frame(out->frames[i - first], whole->frames[i]) &&
                          reported(out, i - first, "sigma_y") == reported(whole, i, "sigma_y") &&
                          reported(out, i - first, "scene_cut") == reported(whole, i, "scene_cut"),
                      "%s: frame %d differs in the chunk from %d to %d", options, i, first, last);
}

/* Cuts off from 1 to margin frames at each end, trying every so many. */
static void check_clip(const Clip *in, int overlap, int every, const char *options)
{
    const Clip *whole = denoise(in, "%s", options);
    const int margin  = in->count - 2 * overlap - 2;

    expect_filtered(in, whole, 7, options);
    for (int first = 1; first <= margin; first += every)
        check_chunk(in, whole, first, in->count - 1 - margin + first, overlap, options);
}

/* Each picture is held for as long as still counts as a repeat: the worst case. */
static Clip *held_clip(int count)
{
    Clip *clip = clip_new();

    clip_append(clip, clip_shoot(SMALL, steady, count / REPEATS), 0, count / REPEATS, REPEATS);
    return clip;
}

/* Cuts, repeats and long holds at random. */
static Clip *edited_clip(int count, unsigned seed)
{
    static const int holds[] = { 1, 1, 1, 2, 3, 4, 4, 4, 4, 4, 4, 5, 11 };
    Clip *clip               = clip_new();
    AVLFG random;

    av_lfg_init(&random, seed);
    while (clip->count < count) {
        const int length  = 1 + av_lfg_get(&random) % 14;
        const Shot shot   = { .seed = av_lfg_get(&random), .sigma = 10, .dx = 1 };
        const Clip *scene = clip_shoot(SMALL, shot, length);

        for (int i = 0; i < length; i++) {
            const int hold = holds[av_lfg_get(&random) % FF_ARRAY_ELEMS(holds)];
            clip_append(clip, scene, i, 1, FFMIN(hold, count - clip->count));
        }
    }
    return clip;
}

static Clip *with_interlaced_frames(Clip *clip, int period)
{
    for (int i = 0; i < clip->count; i += period)
        clip->frames[i]->flags |= AV_FRAME_FLAG_INTERLACED;
    return clip;
}

START_TEST(chunks_join_exactly)
{
    check_clip(clip_shoot(SMALL, steady, 26), ONE_SWEEP / REPEATS, 3, DEFAULTS);
    check_clip(held_clip(88), ONE_SWEEP, 3, DEFAULTS);
    check_clip(clip_jitter(held_clip(88)), ONE_SWEEP, 3, DEFAULTS);
    check_clip(edited_clip(100, 1), ONE_SWEEP, 13, DEFAULTS);
    check_clip(with_interlaced_frames(clip_shoot(SMALL, steady, 46), 23),
               ONE_SWEEP / REPEATS + FIELD_HOLD, 3, DEFAULTS);
    check_clip(clip_shoot(SMALL, steady, 40), TWO_SWEEPS / REPEATS, 1,
               "preset=slow:step=8");
    check_clip(clip_spoil(SMALL, blemished, NULL, 26), ONE_SWEEP / REPEATS, 3,
               DEFAULTS ":dirt=1:flicker=1:temporal=1:dither=1:limit=30:keep=0.05");
}
END_TEST

START_TEST(chunks_join_exactly_under_a_delay)
{
    check_clip(clip_shoot(SMALL, steady, 24), ONE_SWEEP / REPEATS, 1, QUICK ":delay=0");
    check_clip(clip_jitter(held_clip(84)), ONE_SWEEP, 1, QUICK ":delay=0");
    check_clip(edited_clip(90, 2), ONE_SWEEP, 7, DEFAULTS ":delay=6");
}
END_TEST

START_TEST(chunks_join_exactly_at_every_preset)
{
    static const struct {
        const char *options;
        int         overlap;
    } runs[] = {
        { "preset=veryfast",       ONE_SWEEP  },
        { "preset=fast",           ONE_SWEEP  },
        { "preset=medium",         ONE_SWEEP  },
        { "preset=slow",           TWO_SWEEPS },
        { "preset=veryslow",       TWO_SWEEPS },
        { "prefilter=nlm",         ONE_SWEEP  },
        { "algo=nlmhq",            ONE_SWEEP  },
        { "delay=0",               ONE_SWEEP  },
        { "delay=13",              ONE_SWEEP  },
        { "preset=slow:delay=0",   TWO_SWEEPS },
        { "preset=slow:delay=6",   TWO_SWEEPS },
        { "radius=1",              24         },
        { "radius=8",              72         },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(runs); i++) {
        const int overlap = runs[i].overlap;

        check_clip(clip_shoot(SMALL, steady, overlap), overlap / REPEATS, 3, runs[i].options);
        check_clip(held_clip(2 * overlap + 12), overlap, 1, runs[i].options);
        check_clip(edited_clip(2 * overlap + 80, i), overlap, 5, runs[i].options);
        check_clip(with_interlaced_frames(held_clip(2 * overlap + 60), 1 + i % 2 * 6 + i % 3 * 30),
                   overlap + FIELD_HOLD, 3, runs[i].options);
        clips_free();
    }
}
END_TEST

SUITE(filter_chunks)
{
    add_filter_test(suite, chunks_join_exactly, TAG_SLOW);
    add_filter_test(suite, chunks_join_exactly_under_a_delay, TAG_SLOW);
    add_filter_test(suite, chunks_join_exactly_at_every_preset, TAG_HEAVY);
}
