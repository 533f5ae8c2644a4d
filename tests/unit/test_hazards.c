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
 * A barrier comes where two commands conflict, and nowhere else.
 */

#include "libavfilter/avdenoise/vulkan/hazards.h"

#include "tests/suites.h"

static const char buffers[2 * AVDN_MAX_USES];

static int command(AvdnHazards *hazards, int buffer, unsigned read, unsigned written)
{
    ff_avdn_hazards_declare(hazards, &buffers[buffer], read, written);
    return ff_avdn_hazards_start(hazards);
}

static const struct {
    unsigned read[2], written[2];
    int      barrier;
} pairs[] = {
    { .read = { 1, 1 },                                .barrier = 0 },
    { .read = { 0, 1 },          .written = { 1, 0 },  .barrier = 1 },
    { .read = { 1, 0 },          .written = { 0, 1 },  .barrier = 1 },
    {                            .written = { 1, 1 },  .barrier = 1 },
    { .read = { 1, 6 },          .written = { 1, 6 },  .barrier = 0 },
    { .read = { 0, AVDN_WHOLE }, .written = { 4, 0 },  .barrier = 1 },
};

START_TEST(two_commands_conflict_if_one_writes_what_the_other_uses)
{
    for (int other = 0; other < 2; other++) {
        AvdnHazards hazards = { 0 };

        ck_assert(!command(&hazards, 0, pairs[_i].read[0], pairs[_i].written[0]));
        ck_assert_int_eq(command(&hazards, other, pairs[_i].read[1], pairs[_i].written[1]),
                         pairs[_i].barrier && !other);
    }
}
END_TEST

START_TEST(a_use_counts_until_the_next_barrier)
{
    AvdnHazards hazards = { 0 };

    ck_assert(!command(&hazards, 0, 0, 1));
    ck_assert(!command(&hazards, 1, 0, 1));
    ck_assert(!command(&hazards, 0, 2, 0));
    ck_assert(command(&hazards, 0, 1, 0));
    ck_assert(!command(&hazards, 1, 1, 0));
    ck_assert(command(&hazards, 0, 0, 1));
}
END_TEST

START_TEST(a_full_list_is_emptied_by_a_barrier)
{
    AvdnHazards hazards = { 0 };

    for (int i = 0; i < 2 * AVDN_MAX_USES; i++)
        ck_assert_int_eq(command(&hazards, i, 0, 1), i == AVDN_MAX_USES);
}
END_TEST

SUITE(hazards)
{
    TCase *tcase = add_case(suite, "hazards", NULL);

    tcase_add_loop_test(tcase, two_commands_conflict_if_one_writes_what_the_other_uses,
                        0, sizeof(pairs) / sizeof(*pairs));
    tcase_add_test(tcase, a_use_counts_until_the_next_barrier);
    tcase_add_test(tcase, a_full_list_is_emptied_by_a_barrier);
}
