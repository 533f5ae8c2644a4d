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
 * The options dirt, flicker and temporal: what they take, and what they leave.
 */

#include <math.h>

#include "driver.h"
#include "graph.h"

#define LENGTH 12
#define ALL    DEFAULTS ":dirt=1:flicker=1:temporal=1"

#define DROPOUT_TIME 5
static const Area dropout = { 40, 100, 150, 2 };

static int inside(Area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static Area speck_at(int time)
{
    return (Area){ 8 + time * time * 31 % 72, 6 + time * 17 % 40, 3 + time % 3, 5 - time % 3 };
}

/* Specks are grey, so they show in chroma too. */
static double paint_dust(double value, int component, int x, int y, int time)
{
    if (component)
        return inside(speck_at(time), 2 * x, 2 * y) ? 128 : value + 40;
    if (time == DROPOUT_TIME && inside(dropout, x, y))
        return 240;
    return inside(speck_at(time), x, y) ? (time % 2 ? 245 : 10) : value;
}

static double paint_tint(double value, int component, int x, int y, int time)
{
    return component ? value + 40 : value;
}

static double error_in(const Clip *clip, int index, int component, Area area)
{
    return sqrt(area_error(clip->frames[index], clip->truth[index], component, area));
}

static const Shot dusty = { .seed = 1, .sigma = 4, .dx = 1.25, .dy = 0.5, .paint = paint_dust };

START_TEST(dust_and_dropouts_go_from_every_frame)
{
    const Clip *in     = clip_spoil(LARGE, dusty, paint_tint, LENGTH);
    const Clip *plain  = denoise(in, DEFAULTS);
    const Clip *out    = denoise(in, DEFAULTS ":dirt=1");
    const Clip *marked = denoise(in, DEFAULTS ":dirt=1:show=dirt");
    const Area clean   = { 100, 0, 156, 90 };

    for (int i = 0; i < LENGTH; i++) {
        const Area speck  = speck_at(i);
        const Area colour = { (speck.x + 1) / 2, (speck.y + 1) / 2, 1, 1 };

        ck_assert_double_gt(error_in(plain, i, 0, speck), 40);
        ck_assert_msg(error_in(out, i, 0, speck) < 10, "the speck of frame %d", i);
        ck_assert_msg(error_in(out, i, 1, colour) < 10, "its colour in frame %d", i);
        ck_assert_double_eq(area_error(out->frames[i], plain->frames[i], 0, clean), 0);

        ck_assert_double_eq(area_mean(marked->frames[i], 2, colour), 240);
        ck_assert_double_eq(area_error(marked->frames[i], plain->frames[i], 0, clean), 0);
    }
    ck_assert_double_gt(error_in(plain, DROPOUT_TIME, 0, dropout), 40);
    ck_assert_double_lt(error_in(out, DROPOUT_TIME, 0, dropout), 10);
}
END_TEST

/* Stripes of the picture move every which way, and never as they did before. */
static double paint_turmoil(double value, int component, int x, int y, int time)
{
    const int band = y / 32;

    return component ? value : value + 15 * sin(x / 3.0 + y / 5.0 + time * time * (1 + band));
}

static Area streak_at(int time)
{
    return (Area){ 10 + time * 53 % 150, 8 + time * 37 % 90, 20 + time * 7 % 50, 1 };
}

/* A wire is as thin, but drifts from one picture to the next. */
static Area wire_at(int time)
{
    return (Area){ 30, 108 + time, 180, 1 };
}

static double paint_wire(double value, int component, int x, int y, int time)
{
    return !component && inside(wire_at(time), x, y) ? 250 :
                                                       paint_turmoil(value, component, x, y, time);
}

static double paint_streaks(double value, int component, int x, int y, int time)
{
    if (!component && inside(streak_at(time), x, y))
        return time % 2 ? 255 : 0;
    return paint_wire(value, component, x, y, time);
}

START_TEST(dropouts_go_where_no_motion_can_be_followed)
{
    const Shot tape = { .seed = 1, .sigma = 4, .dx = 1, .paint = paint_streaks };
    const Clip *in  = clip_spoil(LARGE, tape, paint_wire, LENGTH);
    const Clip *out = denoise(in, DEFAULTS ":dirt=1");

    for (int i = 0; i < LENGTH; i++) {
        ck_assert_double_gt(error_in(in, i, 0, streak_at(i)), 60);
        ck_assert_msg(error_in(out, i, 0, streak_at(i)) < 10, "the streak of frame %d", i);
        ck_assert_msg(error_in(out, i, 0, wire_at(i)) < 8, "the wire of frame %d", i);
    }
}
END_TEST

/* It comes in from outside, and bounces. */
static Area ball_at(int time)
{
    return (Area){ 21 * time - 20, 100 - 13 * abs(time - 6), 8, 8 };
}

/* A wall as bright as the ball hides it in one picture. */
static double paint_ball(double value, int component, int x, int y, int time)
{
    const Area wall = { ball_at(4).x - 6 + 4 - time, ball_at(4).y - 6, 20, 20 };

    return !component && (inside(ball_at(time), x, y) || inside(wall, x, y)) ? 245 : value;
}

/* In every other picture a dark speck lies in the next cell after the ball. */
static double paint_ball_and_dust(double value, int component, int x, int y, int time)
{
    const Area speck = { FFALIGN(ball_at(time).x + 8, 8) + 2, ball_at(time).y + 1, 4, 6 };

    if (!component && time % 2 && inside(speck, x, y))
        return 10;
    return !component && inside(ball_at(time), x, y) ? 245 : value;
}

static double paint_flash(double value, int component, int x, int y, int time)
{
    return !component && time == 5 ? value * 1.3 : value;
}

START_TEST(a_fast_ball_and_a_flash_are_no_dirt)
{
    const Shot ball  = { .seed = 1, .sigma = 4, .dx = 1, .paint = paint_ball };
    const Shot amid  = { .seed = 1, .sigma = 4, .dx = 1, .paint = paint_ball_and_dust };
    const Shot flash = { .seed = 1, .sigma = 4, .dx = 1, .paint = paint_flash };
    const Area calm  = { 0, 0, LARGE.width, 16 };
    const Clip *in   = clip_shoot(LARGE, ball, LENGTH);
    const Clip *out  = denoise(in, DEFAULTS ":dirt=1");

    expect_filtered(in, out, 7, "a ball");
    for (int i = 1; i < LENGTH; i++)
        ck_assert_msg(error_in(out, i, 0, ball_at(i)) < 8, "the ball of frame %d is off by %.1f", i,
                      error_in(out, i, 0, ball_at(i)));

    in  = clip_shoot(LARGE, amid, LENGTH);
    out = denoise(in, DEFAULTS ":dirt=1");
    ck_assert_double_gt(area_psnr(out, 0, calm), area_psnr(in, 0, calm) + DENOISED);
    for (int i = 1; i < LENGTH; i++)
        ck_assert_msg(error_in(out, i, 0, ball_at(i)) < 8, "the ball beside dust in frame %d", i);

    in = clip_shoot(SMALL, flash, LENGTH);
    expect_same(denoise(in, DEFAULTS), denoise(in, DEFAULTS ":dirt=1"), "a flash");
}
END_TEST

static const Area hot = { 20, 20, 1, 1 }, dead = { 0, 40, 1, 1 }, star = { 60, 30, 1, 1 };

static double paint_stars(double value, int component, int x, int y, int time)
{
    return component ? value : 90 + 120 * exp(-pow(hypot(x - star.x, y - star.y), 2));
}

static double paint_sensor(double value, int component, int x, int y, int time)
{
    if (!component && (inside(hot, x, y) || inside(dead, x, y)))
        return inside(hot, x, y) ? 170 : 16;
    return paint_stars(value, component, x, y, time);
}

START_TEST(hot_pixels_go_and_stars_stay)
{
    for (int count = 1; count <= 6; count += 5) {
        const Shot shot = { .seed = 1, .sigma = 4, .paint = paint_sensor };
        const Clip *in  = clip_spoil(SMALL, shot, paint_stars, count);
        const Clip *out = denoise(in, DEFAULTS ":dirt=1"), *plain = denoise(in, DEFAULTS);

        for (int i = 0; i < count; i++) {
            ck_assert_double_lt(error_in(out, i, 0, hot), 8);
            ck_assert_double_lt(error_in(out, i, 0, dead), 8);
            ck_assert_double_le(error_in(out, i, 0, star), error_in(plain, i, 0, star));
            ck_assert_double_lt(error_in(out, i, 0, star), 30);
        }
    }
}
END_TEST

static const Area bar = { 0, 0, 256, 16 }, left = { 0, 16, 64, 112 }, right = { 192, 16, 64, 112 };

/* One lamp lights all of the picture, and another only its right. */
static double paint_flicker(double value, int component, int x, int y, int time)
{
    const double light = 1 + 0.03 * sin(2.4 * time) + 0.04 * cos(1.9 * time) * x / LARGE.width;

    return component ? value : value * light;
}

static double light_error(const Clip *clip, int index, Area area)
{
    return area_mean(clip->frames[index], 0, area) - area_mean(clip->truth[index], 0, area);
}

/* The root mean square of how the brightness jumps, beyond what that of the truth does. */
static double jumps(const Clip *clip, Area area)
{
    double sum = 0;

    for (int i = 1; i < clip->count; i++)
        sum += pow(light_error(clip, i, area) - light_error(clip, i - 1, area), 2);
    return sqrt(sum / (clip->count - 1));
}

START_TEST(flicker_is_evened_out)
{
    const Shot shot = { .seed = 1, .sigma = 4, .dx = 5, .paint = paint_flicker };
    Clip *in        = clip_spoil(LARGE, shot, NULL, LENGTH);

    for (int i = 0; i < LENGTH; i++)
        clip_fill(in, i, bar, 16);

    const Clip *out  = denoise(in, DEFAULTS ":flicker=1");
    const Clip *half = denoise(in, DEFAULTS ":flicker=0.5:strength=0");

    ck_assert_double_lt(jumps(out, left), jumps(in, left) / 4);
    ck_assert_double_lt(jumps(out, right), jumps(in, right) / 4);
    expect_near(jumps(half, right), jumps(in, right) / 2, 0.25, "half of the flicker", 0);
    for (int i = 0; i < LENGTH; i++)
        ck_assert_double_eq(error_in(out, i, 0, bar), 0);
}
END_TEST

static double paint_bright_frame(double value, int component, int x, int y, int time)
{
    return component ? value : value * (time == 6 ? 1.1 : time % 2 ? 0.98 : 1.02);
}

START_TEST(coarse_grain_in_flicker_is_no_dirt)
{
    const Shot film   = { .seed = 1, .sigma = 8, .grain = 1, .dx = 1, .paint = paint_bright_frame };
    const Clip *in    = clip_spoil(LARGE, film, NULL, LENGTH);
    const Clip *plain = denoise(in, DEFAULTS ":flicker=1");

    ck_assert_double_gt(clip_psnr(plain, 0), clip_psnr(in, 0) + DENOISED);
    expect_same(plain, denoise(in, DEFAULTS ":flicker=1:dirt=1"), "with dirt");
}
END_TEST

static double paint_fade(double value, int component, int x, int y, int time)
{
    return component ? value : value * (1 - 0.05 * av_clip(time - 4, 0, 5));
}

static double paint_switch(double value, int component, int x, int y, int time)
{
    return !component && time > 5 ? value * 1.1 : value;
}

static double paint_glimmer(double value, int component, int x, int y, int time)
{
    return !component && time == 5 ? value * 1.1 : value;
}

static double paint_flash_in_flicker(double value, int component, int x, int y, int time)
{
    return paint_flash(value * (time % 2 ? 0.99 : 1.01), component, x, y, time);
}

START_TEST(fades_and_flashes_are_no_flicker)
{
    static const Paint lights[] = { paint_fade, paint_switch, paint_glimmer, paint_flash };
    const Area whole                   = { 0, 0, SMALL.width, SMALL.height };
    Shot shot                          = { .seed = 1, .sigma = 4, .dx = 1 };

    for (int light = 0; light < FF_ARRAY_ELEMS(lights); light++) {
        shot.paint      = lights[light];
        const Clip *out = denoise(clip_shoot(SMALL, shot, LENGTH), DEFAULTS ":flicker=1");

        for (int i = 0; i < LENGTH; i++)
            ck_assert_msg(fabs(light_error(out, i, whole)) < 1.5, "light %d is off by %g in %d",
                          light, light_error(out, i, whole), i);
    }

    shot.paint      = paint_flash_in_flicker;
    const Clip *out = denoise(clip_spoil(SMALL, shot, paint_flash, LENGTH), DEFAULTS ":flicker=1");

    ck_assert_double_lt(fabs(light_error(out, 5, whole)), 3);
    ck_assert_double_lt(fabs(light_error(out, 10, whole) - light_error(out, 11, whole)), 1);
}
END_TEST

static Area walker_at(int time)
{
    return (Area){ 4 * time, 36, 6, 12 };
}

static double paint_walker(double value, int component, int x, int y, int time)
{
    return !component && inside(walker_at(time), x, y) ? value + 30 : value;
}

/* The mean gains most after a threshold. filter_reel tests it at the defaults. */
START_TEST(a_long_window_gains_where_nothing_moves)
{
    const Shot camera = { .seed = 1, .sigma = 10, .paint = paint_walker };
    const Area still  = { 0, 0, SMALL.width, 24 };
    const Clip *in    = clip_shoot(SMALL, camera, 18);
    const Clip *off   = denoise(in, QUICK ":radius=8:temporal=0");
    const Clip *out   = denoise(in, QUICK ":radius=8");
    double with = 0, without = 0;

    ck_assert_double_gt(area_psnr(out, 0, still), area_psnr(off, 0, still) + 0.5);
    ck_assert_double_gt(clip_psnr(out, 1), clip_psnr(off, 1) + 0.5);
    for (int i = 0; i < in->count; i++) {
        with    += error_in(out, i, 0, walker_at(i));
        without += error_in(off, i, 0, walker_at(i));
    }
    ck_assert_double_lt(with, 1.05 * without);

    in = clip_shoot(SMALL, (Shot){ .seed = 1, .sigma = 10, .dx = 0.2 }, 18);
    ck_assert_double_gt(clip_psnr(denoise(in, QUICK ":radius=8"), 0),
                        clip_psnr(denoise(in, QUICK ":radius=8:temporal=0"), 0) - 0.1);
}
END_TEST

static double paint_all(double value, int component, int x, int y, int time)
{
    return paint_flicker(paint_dust(value, component, x, y, time), component, x, y, time);
}

static const Shot old_film = { .seed = 1, .sigma = 4, .paint = paint_all };

START_TEST(commands_turn_the_tools_on)
{
    static const char *const tools[] = { "dirt", "flicker", "temporal" };
    const Clip *in                   = clip_spoil(SMALL, old_film, paint_tint, 6);
    const Clip *off                  = denoise(in, DEFAULTS ":temporal=0");
    const Clip *on                   = denoise(in, ALL);
    Graph g;

    ck_assert_double_gt(clip_psnr(on, 0), clip_psnr(off, 0) + DENOISED);

    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER "temporal=0", driver_device()), 0);
    for (int i = 0; i <= in->count; i++) {
        for (int tool = 0; tool < FF_ARRAY_ELEMS(tools) && (i == 2 || i == 4); tool++)
            ck_assert_int_ge(avfilter_graph_send_command(g.graph, "avdenoise_vulkan", tools[tool],
                                                         i == 2 ? "1" : "0", NULL, 0, 0), 0);
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    }
    graph_close(&g);

    for (int i = 0; i < in->count; i++)
        ck_assert_msg(same_frame(g.out->frames[i], (i == 2 || i == 3 ? on : off)->frames[i]),
                      "frame %d", i);
}
END_TEST

static double paint_grey_dust(double value, int component, int x, int y, int time)
{
    return inside(speck_at(time), x, y) ? 250 : value * (time % 2 ? 0.97 : 1.03);
}

START_TEST(the_tools_work_in_rgb_and_on_fields)
{
    const Shot shot = { .seed = 1, .sigma = 4, .paint = paint_grey_dust };
    const Clip *rgb = clip_spoil(SMALL_AS(AV_PIX_FMT_GBRPF32), shot, NULL, 6);
    const Clip *in  = clip_spoil(SMALL, old_film, paint_tint, 6);
    const Clip *out = denoise(rgb, ALL);

    for (int c = 0; c < 3; c++)
        ck_assert_double_gt(clip_psnr(out, c), clip_psnr(rgb, c) + FRAME_GAIN);
    ck_assert_double_gt(clip_psnr(denoise(in, ALL ":fields=on"), 0), clip_psnr(in, 0) + FRAME_GAIN);
}
END_TEST

SUITE(filter_restore)
{
    add_filter_test(suite, commands_turn_the_tools_on, NULL);
    add_filter_test(suite, dust_and_dropouts_go_from_every_frame, TAG_SLOW);
    add_filter_test(suite, dropouts_go_where_no_motion_can_be_followed, TAG_SLOW);
    add_filter_test(suite, coarse_grain_in_flicker_is_no_dirt, TAG_SLOW);
    add_filter_test(suite, a_fast_ball_and_a_flash_are_no_dirt, TAG_SLOW);
    add_filter_test(suite, hot_pixels_go_and_stars_stay, TAG_SLOW);
    add_filter_test(suite, flicker_is_evened_out, TAG_SLOW);
    add_filter_test(suite, fades_and_flashes_are_no_flicker, TAG_SLOW);
    add_filter_test(suite, a_long_window_gains_where_nothing_moves, TAG_SLOW);
    add_filter_test(suite, the_tools_work_in_rgb_and_on_fields, TAG_SLOW);
}
