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
 * The window's schedule, for every length of scene and radius.
 */

#include "libavfilter/avdenoise/schedule/window.h"
#include "libavutil/common.h"

#include "tests/suites.h"

#define MAX_LENGTH 40

typedef struct Scene {
    AvdnWindow *window;
    int         length;
    int         pushed;
    int         filtered;
    int         finished;
    int         dropped;
} Scene;

#define HOLDS(scene, condition)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("radius %d, length %d, %d pushed, %d filtered, %d finished: %s",          \
                         (scene)->window->radius, (scene)->length,                                 \
                         (scene)->pushed, (scene)->filtered, (scene)->finished, #condition);       \
    } while (0)

/* Of the 2 * reach + 1 pictures round a centre, slid to lie in the scene. */
static int first_of_run(const Scene *scene, int centre, int reach)
{
    int first = centre - reach;

    while (first + 2 * reach >= scene->length)
        first--;
    return FFMAX(first, 0);
}

static int last_of_run(const Scene *scene, int centre, int reach)
{
    return FFMIN(first_of_run(scene, centre, reach) + 2 * reach, scene->length - 1);
}

static void check_range(const Scene *scene, AvdnRange range, int reach)
{
    HOLDS(scene, range.first == first_of_run(scene, scene->filtered, reach));
    HOLDS(scene, range.first + range.count - 1 == last_of_run(scene, scene->filtered, reach));

    /* All that is read has come, and none of it has left. */
    HOLDS(scene, range.first >= scene->finished && range.first + range.count <= scene->pushed);
}

static void make_moves(Scene *scene)
{
    enum AvdnMoveKind kind;
    AvdnMove move;

    while ((kind = ff_avdn_window_next(scene->window, &move)) != AVDN_MOVE_WAIT) {
        if (kind == AVDN_MOVE_FILTER) {
            HOLDS(scene, move.picture == scene->filtered);
            check_range(scene, move.slots, scene->window->radius);
            scene->filtered++;
        } else if (kind == AVDN_MOVE_FINISH) {
            HOLDS(scene, move.picture == scene->finished && scene->finished < scene->filtered);
            scene->finished++;
        } else {
            HOLDS(scene, move.picture == scene->dropped && scene->dropped < scene->finished);
            scene->dropped++;
        }
    }
}

static void run_scene(AvdnWindow *window, int length)
{
    Scene scene = { window, length };

    while (scene.pushed < length) {
        const int64_t number = ff_avdn_window_push(window);

        HOLDS(&scene, number == scene.pushed);
        scene.pushed++;
        HOLDS(&scene, scene.pushed - scene.dropped <= AVDN_WINDOW_CAPACITY);
        make_moves(&scene);

        /* Nothing waits longer than it must: the scene may end here, and slide the last window
         * back. */
        HOLDS(&scene, scene.pushed - scene.finished <= 2 * window->radius + 1);
        HOLDS(&scene, scene.pushed <= 2 * window->radius ||
                      scene.filtered == scene.pushed - window->radius);
    }

    ff_avdn_window_end(window);
    make_moves(&scene);
    HOLDS(&scene, scene.filtered == length && scene.finished == length);

    ff_avdn_window_end(window);
    make_moves(&scene);
    HOLDS(&scene, scene.filtered == length && scene.finished == length);
}

START_TEST(a_scene_of_any_length_is_filtered_and_finished_in_order)
{
    for (int length = 0; length <= MAX_LENGTH; length++)
        run_scene(&(AvdnWindow){ .radius = _i }, length);
}
END_TEST

START_TEST(a_scene_leaves_nothing_to_the_next)
{
    AvdnWindow window = { .radius = _i };

    for (int length = 1; length <= MAX_LENGTH; length++) {
        run_scene(&window, length);
        run_scene(&window, MAX_LENGTH + 1 - length);
    }
}
END_TEST

/* Pushes a picture, and has all finished but the last few. Returns how many were filtered. */
static int push_with_delay(AvdnWindow *window, int delay)
{
    const int64_t newest = ff_avdn_window_push(window);
    const int64_t before = window->filtered;
    enum AvdnMoveKind kind;
    AvdnMove move;

    ck_assert_int_le(window->pushed - window->dropped, AVDN_WINDOW_CAPACITY);
    window->due = window->pushed - delay;
    while ((kind = ff_avdn_window_next(window, &move)) != AVDN_MOVE_WAIT) {
        if (kind == AVDN_MOVE_FILTER) {
            ck_assert_int_ge(move.slots.first, window->dropped);
            ck_assert_int_eq(move.slots.first, FFMAX(newest - 2 * window->radius, 0));
            ck_assert_int_eq(move.slots.first + move.slots.count - 1, newest);
        }
    }
    ck_assert_int_eq(window->finished, FFMAX(window->due, 0));
    return (int)(window->filtered - before);
}

START_TEST(a_picture_that_is_due_is_filtered_with_all_that_has_come)
{
    for (int delay = 0; delay <= 2 * _i; delay++) {
        AvdnWindow window = { .radius = _i };

        for (int i = 0; i < MAX_LENGTH; i++) {
            const int filtered = push_with_delay(&window, delay);

            ck_assert_int_eq(filtered, i == delay ? FFMAX(delay - _i, 0) + 1 : i > delay);
        }
    }
}
END_TEST

SUITE(window)
{
    TCase *tcase = add_case(suite, "window", NULL);

    tcase_add_loop_test(tcase, a_scene_of_any_length_is_filtered_and_finished_in_order, 0,
                        AVDN_MAX_RADIUS + 1);
    tcase_add_loop_test(tcase, a_scene_leaves_nothing_to_the_next, 0, AVDN_MAX_RADIUS + 1);
    tcase_add_loop_test(tcase, a_picture_that_is_due_is_filtered_with_all_that_has_come, 0,
                        AVDN_MAX_RADIUS + 1);
}
