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
 * Long runs, and several instances at once.
 */

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "driver.h"
#include "graph.h"

#define PERIOD 30

/* For the caches of malloc and of the driver, which fill slowly. */
#define HOST_SLACK (1 << 20)

typedef struct Usage {
    uint64_t device;
    int      objects;
    int      delay; ///< frames in the filter, each of which is an image on the GPU
} Usage;

typedef struct Run {
    Usage   peak[2]; ///< early, and later
    int64_t host[2]; ///< the least in the fourth period, and in the last
} Run;

static Run fields_run;

/* Says nothing without glibc. */
static int64_t host_bytes(void)
{
#ifdef __GLIBC__
    const struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
#else
    return 0;
#endif
}

/* Plays a clip with two cuts, repeats and a hold over and over. */
static Run play(int count, const char *chain)
{
    const Clip *scene = clip_shoot(SMALL, usual_shot, 16);
    Clip *in          = clip_part(scene, 0, 14);
    Run run           = { .host = { INT64_MAX, INT64_MAX } };
    int received      = 0;
    Graph g;

    clip_append(in, scene, 14, 2, 3);
    clip_append(in, clip_shoot(SMALL, (Shot){ .seed = 2, .sigma = 20 }, 2), 0, 2, 5);
    ck_assert_int_eq(in->count, PERIOD);

    const uint64_t before = driver_allocated();

    ck_assert_int_ge(graph_open(&g, in->frames[0], chain, driver_device()), 0);
    for (int i = 0; i <= count; i++) {
        Usage *usage = &run.peak[i >= 3 * PERIOD];

        in->frames[i % PERIOD]->pts = i;
        ck_assert_int_ge(graph_send(&g, i < count ? in->frames[i % PERIOD] : NULL), 0);
        for (int j = 0; j < g.out->count; j++) {
            ck_assert_int_eq(g.out->frames[j]->pts, received++);
            av_frame_free(&g.out->frames[j]);
        }
        g.out->count = 0;

        if (i == count)
            break;

        *usage = (Usage){ driver_allocated() - before, FFMAX(usage->objects, driver_objects()),
                          FFMAX(usage->delay, i + 1 - received) };

        /* A peak would mislead: now and then, lavapipe takes a megabyte for a moment. */
        if (i / PERIOD == 3)
            run.host[0] = FFMIN(run.host[0], host_bytes());
        if (i >= count - PERIOD)
            run.host[1] = FFMIN(run.host[1], host_bytes());
    }
    graph_close(&g);

    ck_assert_int_eq(received, count);
    return run;
}

static void expect_flat(Run run)
{
    ck_assert_uint_gt(run.peak[0].device, 0);
    ck_assert_uint_eq(run.peak[1].device, run.peak[0].device);
    ck_assert_int_le(run.peak[1].objects, run.peak[0].objects);
    ck_assert_int_le(run.peak[1].delay, run.peak[0].delay);
    ck_assert_int_le(run.host[1], run.host[0] + HOST_SLACK);
}

START_TEST(memory_stays_flat)
{
    expect_flat(play(8 * PERIOD, FILTER DEFAULTS));
}
END_TEST

START_TEST(memory_stays_flat_for_20000_frames)
{
    expect_flat(play(20000, FILTER "preset=medium"));
}
END_TEST

static void play_fields(void)
{
    fields_run = play(20000, "hwupload," FILTER "preset=slow:fields=on");
}

START_TEST(memory_stays_flat_for_20000_frames_of_fields)
{
    expect_flat(fields_run);
}
END_TEST

START_TEST(instances_do_not_meet)
{
    static const char *const options[] = { "strength=1", "strength=2", "sigma=5",
                                           "chroma_strength=0" };
    const Clip *in                     = clip_shoot(SMALL, usual_shot, 12);
    char chain[1024];
    const Clip *together;

    snprintf(chain, sizeof(chain),
             "split=4[a][b][c][d];"
             "[a]" FILTER "%s[e];[b]" FILTER "%s[f];[c]" FILTER "%s[g];[d]" FILTER "%s[h];"
             "[e][f][g][h]vstack=4",
             options[0], options[1], options[2], options[3]);
    together = run_chain(in, chain);

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        snprintf(chain, sizeof(chain), "crop=iw:ih/4:0:%d*ih/4", i);
        expect_same(run_chain(together, chain), denoise(in, "%s", options[i]), options[i]);
    }
}
END_TEST

SUITE(filter_endurance)
{
    add_filter_test(suite, memory_stays_flat, TAG_SLOW);
    add_filter_test(suite, instances_do_not_meet, TAG_SLOW);
    add_filter_test(suite, memory_stays_flat_for_20000_frames, TAG_HEAVY);
    add_long_test(suite, play_fields, memory_stays_flat_for_20000_frames_of_fields);
}
