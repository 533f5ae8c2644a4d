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
 * The track kernel, in each of its three modes.
 */

#include <stdlib.h>

#include "libavfilter/avdenoise/stages/motion/motion.h"

#include "guides.h"
#include "numbers.h"
#include "samples.h"
#include "vectors.h"

#define WIDTH  83
#define HEIGHT 59
#define SLOTS  5

static AvdnMotion motion;

static void open_motion(const char *options, int span)
{
    bench_open("track", options, AV_PIX_FMT_GRAY8, WIDTH, HEIGHT, -1);
    bench.plan.span = span;
    ck_assert_int_eq(ff_avdn_motion_init(&motion, &bench.shared), 0);
}

static void close_motion(void)
{
    ff_avdn_motion_uninit(&motion);
    motion = (AvdnMotion){ 0 };
    bench_close();
}

static const AvdnVector *track(AvdnSlots *slots)
{
    const AVBufferRef *tracks = slots->pictures[slots->centre]->buffers[AVDN_TRACKS];

    ff_avdn_queue_clear(&bench.gpu.queue, tracks);
    ff_avdn_motion_track(&motion, slots, AVDN_MAX_SLOTS,
                         ff_avdn_centre(slots)->buffers[AVDN_TRACKS]);
    return bench_download(tracks);
}

static void expect_vector(const AvdnVector *tracks, int slot, int column, int row, Vector expected)
{
    const Vector v = block_vector(tracks, 0, slot, column, row);

    for (int axis = 0; axis < 2; axis++)
        EXPECT_NEAR(v.offset[axis], expected.offset[axis], 0, "slot %d, block %d,%d: axis %d", slot,
                    column, row, axis);
    EXPECT_NEAR(v.error, expected.error, (HALF_STEP + match_precision()) * expected.error,
                "slot %d, block %d,%d: the error", slot, column, row);
}

/* The vector of the pair between them, under the middle of a block. */
static Vector first_hop(const AvdnVector *const *pairs, int from, int to, int column, int row)
{
    const int x = 8 * column + 8, y = 8 * row + 8;

    return from < to ? nearest_vector(pairs[to], AVDN_FORWARD, 0, x, y) :
                       nearest_vector(pairs[from], AVDN_BACKWARD, 0, x, y);
}

START_TEST(a_chain_starts_with_a_pair_and_ends_with_the_scene)
{
    open_motion("radius=2:motion=chained", 1);

    for (int nb_real = 1; nb_real <= SLOTS; nb_real++) {
        for (int centre = 0; centre < nb_real; centre++) {
            bench_trial("slot %d of %d", centre, nb_real);
            AvdnSlots slots            = bench_slots(nb_real, centre);
            const AvdnVector *pairs[SLOTS] = { 0 };

            for (int slot = 1; slot < nb_real; slot++) {
                pairs[slot] = make_vectors(2, 100, 1000);
                bench_upload(slots.pictures[slot]->buffers[AVDN_PAIR], pairs[slot],
                             2 * ff_avdn_map_size(&bench.plan, 0));
            }
            const AvdnVector *tracks = track(&slots);

            for (int slot = 0; slot < SLOTS; slot++) {
                FOR_BLOCKS(0, column, row) {
                    if (slot >= nb_real || slot == centre)
                        expect_vector(tracks, slot, column, row, (Vector){ 0 });
                    else if (abs(slot - centre) == 1)
                        expect_vector(tracks, slot, column, row,
                                      first_hop(pairs, centre, slot, column, row));
                }
            }
        }
    }
    close_motion();
}
END_TEST

/* With a span of 2, a match lies up to half a block from those that it stands for. */
START_TEST(a_search_after_each_hop_mends_its_mistake)
{
    static const int views[SLOTS][2]    = { { 0, 0 }, { 4, -1 }, { 6, 3 }, { 3, 8 }, { -2, 7 } };
    static const int mistakes[SLOTS][2] = { [1] = { 1, -1 }, [4] = { 0, 1 } };

    open_motion("radius=2:motion=chained", _i);
    AvdnSlots slots = bench_slots(SLOTS, 2);

    for (int slot = 0; slot < SLOTS; slot++) {
        put_guide(slots.pictures[slot], make_view(views[slot][0], views[slot][1], 0));
        if (slot)
            put_pair(slots.pictures[slot], views[slot][0] - views[slot - 1][0] + mistakes[slot][0],
                     views[slot][1] - views[slot - 1][1] + mistakes[slot][1]);
    }
    const AvdnVector *tracks = track(&slots);

    for (int slot = 0; slot < SLOTS; slot++) {
        const int dx = views[slots.centre][0] - views[slot][0],
                  dy = views[slots.centre][1] - views[slot][1];

        FOR_BLOCKS(0, column, row)
            if (stays_in_view(column, row, dx, dy) &&
                stays_in_view(column / _i * _i + _i - 1, row / _i * _i + _i - 1, dx, dy))
                expect_vector(tracks, slot, column, row,
                              (Vector){ { dx * AVDN_SUBPEL, dy * AVDN_SUBPEL } });
    }
    close_motion();
}
END_TEST

/* The hops into a change of light and out of it each have a mistake. With _i, it is a fade. */
START_TEST(a_track_finds_a_change_of_light_and_matches_through_it)
{
    const int count = 2 * AVDN_BLOCKS(WIDTH, 0) * AVDN_BLOCKS(HEIGHT, 0), flash = 2, dx = 2;

    open_motion("radius=2:motion=chained", 1);
    AvdnSlots slots = bench_slots(SLOTS, 0);

    for (int slot = 0; slot < SLOTS; slot++) {
        const int mistake = (slot == flash) - (slot == flash + 1);
        double *view      = make_view(dx * slot, 0, 0);
        AvdnVector *pair  = put_pair(slots.pictures[slot], dx + mistake, 0);

        FOR_SAMPLES(0, x, y)
            view[sample_at(0, x, y)] *= slot == flash ? 1 : 0.5;
        put_guide(slots.pictures[slot], view);
        for (int i = 0; i < count && (slot == flash || slot == flash + 1); i++)
            pair[i].match = to_half(square(64));
        slots.pictures[slot]->summary.variance = _i && slot == flash ? 4 : 1;
        bench_upload(slots.pictures[slot]->buffers[AVDN_PAIR], pair, count * sizeof(*pair));
    }
    ff_avdn_slots_publish(&bench.shared, &slots);

    const AvdnVector *tracks = track(&slots);

    for (int slot = 1; slot < SLOTS; slot++) {
        FOR_BLOCKS(0, column, row) {
            const Vector v    = block_vector(tracks, 0, slot, column, row);
            const double gain = slot == flash ? 2 : 1;

            if (!stays_in_view(column, row, -dx * slot - 1, 0))
                continue;
            EXPECT_NEAR(v.offset[0], -dx * slot * AVDN_SUBPEL, 1 + (slot == flash),
                        "slot %d, block %d,%d", slot, column, row);
            EXPECT_NEAR(light_gain(v.light), gain, 0.15 * gain, "the gain of slot %d, block %d,%d",
                        slot, column, row);
            EXPECT_NEAR(noise_gain(v.light), _i ? gain : 1, 0.15 * gain,
                        "that of the noise in slot %d, block %d,%d", slot, column, row);
            EXPECT(slot != flash || v.error > 100, "the error leaves the light out");
        }
    }
    close_motion();
}
END_TEST

START_TEST(without_motion_only_the_errors_are_found)
{
    open_motion("radius=2:motion=off", 1);

    for (int content = 0; content < NB_CONTENTS; content++) {
        bench_trial("%s content", content_names[content]);
        AvdnSlots slots = bench_slots(SLOTS, content);
        const uint8_t *guides[SLOTS];

        for (int slot = 0; slot < SLOTS; slot++)
            guides[slot] = put_guide(slots.pictures[slot], make_pixels(content));
        const AvdnVector *tracks = track(&slots);

        for (int slot = 0; slot < SLOTS; slot++) {
            FOR_BLOCKS(0, column, row) {
                const Difference d =
                    block_difference(guides[slots.centre], guides[slot], 0, column, row, 0, 0);
                expect_vector(tracks, slot, column, row, (Vector){ .error = d.energy });
            }
        }
    }
    close_motion();
}
END_TEST

SUITE(track)
{
    TCase *tcase = add_case(suite, "track", NULL);

    tcase_add_test(tcase, a_chain_starts_with_a_pair_and_ends_with_the_scene);
    tcase_add_loop_test(tcase, a_search_after_each_hop_mends_its_mistake, 1, 3);
    tcase_add_loop_test(tcase, a_track_finds_a_change_of_light_and_matches_through_it, 0, 2);
    tcase_add_test(tcase, without_motion_only_the_errors_are_found);
}
