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
 * Polish in the whole filter: when it runs, what it gains, and what it leaves exact.
 */

#include <math.h>
#include <string.h>

#include "libavutil/opt.h"

#include "driver.h"
#include "graph.h"

#define FRAMES 6

/* Polish gains most after a threshold. With these options, polish=auto means on. */
#define AUTO "preset=slow:step=8:shrink=hard"

/* The sigma is too low, and leaves polish some noise to take. */
#define ON  AUTO ":sigma=7:polish=on"
#define OFF AUTO ":sigma=7:polish=off"

#define LEAST_GAIN 0.1 ///< dB

/* How far two results can lie apart, in codes, only because each is rounded. */
#define ROUNDING 0.5

/* The root of the mean square of the difference in a component. */
static double distance(const Clip *a, const Clip *b, int component)
{
    const Area area = component_area(a->frames[0], component);
    double sum      = 0;

    for (int i = 0; i < a->count; i++)
        sum += area_error(a->frames[i], b->frames[i], component, area);
    return sqrt(sum / a->count);
}

static void expect_gain(const Clip *on, const Clip *off, int component)
{
    const double gain = clip_psnr(on, component) - clip_psnr(off, component);

    ck_assert_msg(gain >= LEAST_GAIN, "polish gains %.2f dB in component %d", gain, component);
}

static void send_command(Graph *g, const char *option, const char *value)
{
    ck_assert_int_ge(avfilter_graph_send_command(g->graph, "avdenoise_vulkan", option, value,
                                                 NULL, 0, 0), 0);
}

START_TEST(polish_gains_with_the_same_bytes_each_time)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, FRAMES);
    const Clip *out = denoise(in, ON);
    const Clip *off = denoise(in, OFF);

    for (int c = 0; c < 3; c++)
        expect_gain(out, off, c);
    expect_same(out, denoise(in, ON), "a second run");
    expect_same(denoise(in, DEFAULTS), denoise(in, DEFAULTS ":polish=off"), "auto at medium");
}
END_TEST

START_TEST(a_pinned_sigma_goes_without_polish_unless_that_is_asked_for)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, FRAMES);

    expect_same(denoise(in, AUTO), denoise(in, AUTO ":polish=on"), "polish=on");
    expect_same(denoise(in, AUTO ":sigma=7"), denoise(in, OFF), "sigma=7");

    const Clip *mixed     = denoise(in, AUTO ":chroma_sigma=7");
    const Clip *mixed_off = denoise(in, AUTO ":chroma_sigma=7:polish=off");

    ck_assert_double_gt(clip_psnr(mixed, 0), clip_psnr(mixed_off, 0));
    ck_assert(distance(mixed, mixed_off, 1) == 0 && distance(mixed, mixed_off, 2) == 0);
}
END_TEST

/* Pins sigma for frames 2 and 3. */
static const Clip *pin_by_command(const Clip *in, const char *chain)
{
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], chain, driver_device()), 0);
    for (int i = 0; i <= in->count; i++) {
        if (i == 2 || i == 4)
            send_command(&g, "sigma", i == 2 ? "3" : "0");
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    }
    graph_close(&g);
    ck_assert_int_eq(g.out->count, in->count);
    return g.out;
}

START_TEST(polish_pauses_while_a_command_pins_sigma)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, FRAMES);
    const Clip *out = pin_by_command(in, FILTER AUTO);
    const Clip *off = pin_by_command(in, FILTER AUTO ":polish=off");

    for (int i = 0; i < in->count; i++)
        ck_assert_msg(same_frame(out->frames[i], off->frames[i]) == (i == 2 || i == 3),
                      "frame %d", i);
}
END_TEST

/*
 * The close values lie at the ends of the rule for strengths under 1, where a jump would be.
 * Over 1 the change levels off, since little noise is left.
 */
static void check_strengths(const char *others, const char *option, int component)
{
    static const double values[] = { 0.02, 0.3, 0.6, 0.98, 1.02, 1.4, 2 };
    const Clip *in    = clip_part(clip_shoot_sticky(SMALL, FRAMES), 0, 3);
    const Clip *last  = denoise(in, "%s:%s=0", others, option);
    const double full = distance(in, denoise(in, "%s", others), component);

    for (int c = 0; c < 3; c++)
        ck_assert_msg((distance(in, last, c) == 0) == (c >= component),
                      "%s=0, component %d", option, c);

    for (int i = 0; i < FF_ARRAY_ELEMS(values); i++) {
        const Clip *out     = denoise(in, "%s:%s=%g", others, option, values[i]);
        const double rise   = values[i] - (i ? values[i - 1] : 0);
        const double growth = distance(in, out, component) - distance(in, last, component);
        const double jump   = distance(last, out, component);

        ck_assert_msg(growth > (values[i] < 1 && rise > 0.1 ? rise / 20 : -0.01) * full,
                      "at %s=%g the change grows by %.3f, and at 1 it is %.3f",
                      option, values[i], growth, full);
        ck_assert_msg(jump <= 2.5 * rise * full + ROUNDING,
                      "at %s=%g the result moves by %.3f, and the change at 1 is %.3f",
                      option, values[i], jump, full);
        last = out;
    }
    ck_assert_msg(distance(in, last, component) > full, "%s=2 removes no more than 1", option);
}

START_TEST(strength_scales_the_change_smoothly)
{
    check_strengths(DEFAULTS, "strength", 0);
    check_strengths(QUICK ":polish=on", "strength", 0);
}
END_TEST

START_TEST(chroma_strength_scales_the_change_smoothly)
{
    check_strengths(DEFAULTS, "chroma_strength", 1);
    check_strengths(QUICK ":polish=on", "chroma_strength", 1);
}
END_TEST

/* U or V alone is filtered, but not polished. */
START_TEST(polish_keeps_to_the_mask_of_planes)
{
    static const int masks[] = { 1, 6, 5 };
    const Clip *in = clip_shoot(SMALL, usual_shot, FRAMES);

    for (int i = 0; i < FF_ARRAY_ELEMS(masks); i++) {
        const Clip *out = denoise(in, ON ":planes=%d", masks[i]);
        const Clip *off = denoise(in, OFF ":planes=%d", masks[i]);

        for (int c = 0; c < 3; c++) {
            const int polished = !c || (masks[i] & 6) == 6;

            if (masks[i] >> c & 1)
                ck_assert_msg((distance(out, off, c) > 0) == polished &&
                              clip_psnr(out, c) > clip_psnr(in, c) + polished,
                              "planes=%d is wrong for component %d", masks[i], c);
            else
                ck_assert_msg(distance(in, out, c) == 0, "planes=%d changes %d", masks[i], c);
        }
    }
}
END_TEST

/* The network sees chroma, and must not take noise that was left there for detail. */
START_TEST(luma_gains_though_chroma_keeps_its_noise)
{
    static const char *const options[] = { "planes=1", "chroma_strength=0", "chroma_strength=0.1" };
    const Clip *in = clip_shoot(SMALL, usual_shot, FRAMES);

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        const double gain = clip_psnr(denoise(in, ON ":%s", options[i]), 0) -
                            clip_psnr(denoise(in, OFF ":%s", options[i]), 0);

        ck_assert_msg(gain >= LEAST_GAIN, "with %s, polish gains %.2f dB in luma", options[i],
                      gain);
    }
}
END_TEST

START_TEST(polish_leaves_bars_exact)
{
    static const Area bars[] = {
        { .width = 96, .height = 10 },
        { .x = 90, .width = 6, .height = 56 },
    };
    Clip *in = clip_shoot(SMALL, usual_shot, FRAMES);

    for (int i = 0; i < in->count; i++)
        for (int b = 0; b < FF_ARRAY_ELEMS(bars); b++)
            clip_fill(in, i, bars[b], 16);

    const Clip *out = denoise(in, ON);

    expect_gain(out, denoise(in, OFF), 0);
    for (int b = 0; b < FF_ARRAY_ELEMS(bars); b++) {
        for (int c = 0; c < 3; c++) {
            const int shift = c > 0;
            const Area bar  = {
                .x     = bars[b].x >> shift,     .y      = bars[b].y >> shift,
                .width = bars[b].width >> shift, .height = bars[b].height >> shift,
            };

            for (int i = 0; i < in->count; i++)
                ck_assert_msg(area_error(in->frames[i], out->frames[i], c, bar) == 0,
                              "bar %d changed in component %d of frame %d", b, c, i);
        }
    }
}
END_TEST

START_TEST(black_and_white_is_polished_and_stays_neutral)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, FRAMES);

    for (int i = 0; i < in->count; i++)
        for (int c = 1; c < 3; c++)
            memset(in->frames[i]->data[c], 128,
                   (size_t)in->frames[i]->linesize[c] * component_area(in->frames[i], c).height);

    const Clip *out = denoise(in, ON);

    expect_gain(out, denoise(in, OFF), 0);
    ck_assert(distance(in, out, 1) == 0 && distance(in, out, 2) == 0);
}
END_TEST

START_TEST(polish_with_plain_nlm_is_refused_by_name)
{
    Clip *out;

    ck_assert_int_eq(try_chain(clip_shoot(SMALL, usual_shot, 1), FILTER "algo=nlm:polish=on", &out),
                     AVERROR(EINVAL));
    ck_assert_msg(strstr(complaint(), "polish") && strstr(complaint(), "algo="), "%s", complaint());
}
END_TEST

/* Options can be given by position, so one that is added must not move the released ones. */
START_TEST(options_keep_their_positions)
{
    static const char *const names[] = {
        "preset", "strength", "chroma_strength", "sigma", "chroma_sigma", "rho", "radius", "algo",
        "grouping", "shrink", "prefilter", "motion", "search", "refine", "step", "patch",
        "mismatch", "planes", "fields", "show", "grain_table", "plain", "profile", "polish",
        "limit", "keep", "dither", "show_gain", "divider", "dirt", "flicker", "temporal", "measure",
        "grain_gain", "grain_single", "grain_zones",
    };
    const AVClass *class   = avfilter_get_by_name("avdenoise_vulkan")->priv_class;
    const AVOption *option = NULL;

    for (int i = 0; i < FF_ARRAY_ELEMS(names); i++) {
        do {
            option = av_opt_next(&class, option);
            ck_assert_ptr_nonnull(option);
        } while (option->type == AV_OPT_TYPE_CONST);
        ck_assert_str_eq(option->name, names[i]);
    }
}
END_TEST

SUITE(polish)
{
    add_filter_test(suite, polish_gains_with_the_same_bytes_each_time, NULL);
    add_filter_test(suite, a_pinned_sigma_goes_without_polish_unless_that_is_asked_for, TAG_SLOW);
    add_filter_test(suite, polish_pauses_while_a_command_pins_sigma, NULL);
    add_filter_test(suite, strength_scales_the_change_smoothly, TAG_SLOW);
    add_filter_test(suite, chroma_strength_scales_the_change_smoothly, TAG_SLOW);
    add_filter_test(suite, polish_keeps_to_the_mask_of_planes, TAG_SLOW);
    add_filter_test(suite, luma_gains_though_chroma_keeps_its_noise, TAG_SLOW);
    add_filter_test(suite, polish_leaves_bars_exact, TAG_SLOW);
    add_filter_test(suite, black_and_white_is_polished_and_stays_neutral, TAG_SLOW);
    add_filter_test(suite, polish_with_plain_nlm_is_refused_by_name, NULL);
    add_filter_test(suite, options_keep_their_positions, NULL);
}
