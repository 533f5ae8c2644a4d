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
 * A command comes after those that it conflicts with, and otherwise as early as it can.
 */

#include "libavfilter/avdenoise/vulkan/hazards.h"

#include "tests/suites.h"

static const char buffers[AVDN_MAX_TRACKED + 1];

static int command(AvdnHazards *hazards, int buffer, unsigned read, unsigned written)
{
    hazards->nb_uses = 0;
    ff_avdn_hazards_declare(hazards, &buffers[buffer], read, written);
    return ff_avdn_hazards_place(hazards, hazards->uses, hazards->nb_uses, 0);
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

START_TEST(a_command_passes_those_that_it_does_not_depend_on)
{
    AvdnHazards hazards = { 0 };

    for (int tier = 0; tier < 3; tier++)
        ck_assert_int_eq(command(&hazards, 0, 0, 1), tier);
    ck_assert_int_eq(command(&hazards, 1, 0, 1), 0);
    ck_assert_int_eq(command(&hazards, 0, 2, 0), 0);

    /* A late reader holds back the next writer, even if an early one is recorded after it. */
    ff_avdn_hazards_declare(&hazards, &buffers[0], 1, 0);
    ff_avdn_hazards_declare(&hazards, &buffers[1], 1, 0);
    ck_assert_int_eq(ff_avdn_hazards_place(&hazards, hazards.uses, hazards.nb_uses, 0), 3);
    ck_assert_int_eq(command(&hazards, 1, 1, 0), 1);
    ck_assert_int_eq(command(&hazards, 1, 0, 1), 4);
}
END_TEST

START_TEST(a_reset_empties_a_full_list)
{
    AvdnHazards hazards = { 0 };

    for (int i = 0; i < AVDN_MAX_TRACKED; i++)
        ck_assert_int_eq(command(&hazards, i, 0, 1), 0);
    ck_assert(ff_avdn_hazards_full(&hazards, 1));

    ff_avdn_hazards_reset(&hazards);
    ck_assert_int_eq(command(&hazards, 0, 0, 1), 0);
}
END_TEST

SUITE(hazards)
{
    TCase *tcase = add_case(suite, "hazards", NULL);

    tcase_add_loop_test(tcase, two_commands_conflict_if_one_writes_what_the_other_uses,
                        0, sizeof(pairs) / sizeof(*pairs));
    tcase_add_test(tcase, a_command_passes_those_that_it_does_not_depend_on);
    tcase_add_test(tcase, a_reset_empties_a_full_list);
}
