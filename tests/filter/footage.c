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
 * Footage that could fool the measurement: overlays, repeats, stills, flat frames.
 */

#include "graph.h"

#define LENGTH   8

static void expect_same_sigma(const Clip *out, const Clip *plain, double share, const char *what)
{
    for (int i = 0; i < out->count; i++)
        for (int c = 0; c < 3; c++)
            expect_sigma(out, i, c, reported_sigma(plain, i * plain->count / out->count, c), share,
                         what);
}

static void check_bars(const Clip *source, const Clip *plain, const Area bars[2], const char *what)
{
    Clip *in = clip_part(source, 0, LENGTH);
    const Clip *out;

    for (int i = 0; i < 2 * LENGTH; i++)
        clip_fill(in, i / 2, bars[i % 2], 16);
    out = denoise(in, DEFAULTS);

    expect_filtered(in, out, 7, what);
    expect_same_sigma(out, plain, 0.1, what);
    for (int i = 0; i < 2 * LENGTH; i++) {
        for (int c = 0; c < 3; c++) {
            const Area bar  = bars[i % 2];
            const Area area =
                c ? (Area){ bar.x / 2, bar.y / 2, bar.width / 2, bar.height / 2 } : bar;

            ck_assert_msg(area_error(in->frames[i / 2], out->frames[i / 2], c, area) == 0,
                          "%s: bar %d of frame %d changed in component %d", what, i % 2, i / 2, c);
        }
    }
}

START_TEST(bars_and_logo_do_not_move_sigma)
{
    const Clip *source = clip_shoot(LARGE, usual_shot, LENGTH);
    const Clip *plain  = denoise(source, DEFAULTS);
    Clip *logo         = clip_part(source, 0, LENGTH);

    check_bars(source, plain, (Area[]){ { 0, 0, 256, 18 }, { 0, 110, 256, 18 } }, "letterbox");
    check_bars(source, plain, (Area[]){ { 0, 0, 42, 128 }, { 214, 0, 42, 128 } }, "pillarbox");

    for (int i = 0; i < LENGTH; i++)
        for (int ring = 0; ring < 6; ring++)
            clip_fill(logo, i, (Area){ 190 + 3 * ring, 8 + 3 * ring, 56 - 6 * ring, 40 - 6 * ring },
                      ring & 1 ? 60 : 220);
    expect_same_sigma(denoise(logo, DEFAULTS), plain, 0.05, "logo");
}
END_TEST

START_TEST(subtitles_do_not_move_sigma)
{
    Clip *in          = clip_shoot(LARGE, usual_shot, LENGTH);
    const Clip *plain = denoise(in, DEFAULTS);

    /* White strokes with black outlines, which change half-way. */
    for (int i = 0; i < LENGTH; i++) {
        for (int x = 40; x < 216; x += 7) {
            const int height = 4 + x * (3 + 2 * i / LENGTH) % 9;

            clip_fill(in, i, (Area){ x - 1, 115 - height, 5, height + 2 }, 16);
            clip_fill(in, i, (Area){ x, 116 - height, 3, height }, 235);
        }
    }
    expect_same_sigma(denoise(in, DEFAULTS), plain, 0.06, "subtitles");
}
END_TEST

START_TEST(repeats_count_once)
{
    static const struct {
        const char *name;
        int         times[2];
    } cadences[] = { { "doubled", { 2, 2 } }, { "tripled", { 3, 3 } }, { "3:2", { 3, 2 } } };
    const Clip *source = clip_shoot(SMALL, usual_shot, 12);
    const Clip *plain  = denoise(source, DEFAULTS);

    for (int c = 0; c < FF_ARRAY_ELEMS(cadences); c++) {
        Clip *in = clip_new();
        const Clip *out;

        for (int i = 0; i < source->count; i++)
            clip_append(in, source, i, 1, cadences[c].times[i & 1]);
        out = denoise(in, DEFAULTS);

        expect_filtered(in, out, 7, cadences[c].name);
        expect_same_sigma(out, plain, 0.1, cadences[c].name);
        ck_assert_double_eq_tol(clip_psnr(out, 0), clip_psnr(plain, 0), 0.7);
        for (int i = 1; i < in->count; i++)
            ck_assert_int_eq(same_frame(out->frames[i], out->frames[i - 1]),
                             same_frame(in->frames[i], in->frames[i - 1]));
    }
}
END_TEST

START_TEST(near_copies_count_as_repeats)
{
    Clip *exact = clip_new();

    clip_append(exact, clip_shoot(SMALL, usual_shot, 6), 0, 6, 3);
    const Clip *ideal = denoise(exact, DEFAULTS);
    const Clip *out   = denoise(clip_jitter(clip_part(exact, 0, exact->count)), DEFAULTS);

    expect_filtered(exact, out, 7, "near copies");
    for (int i = 0; i < out->count; i++)
        ck_assert_double_gt(frame_psnr(out, i, 0), frame_psnr(ideal, i, 0) - 1);
}
END_TEST

static double calm(double value, int component, int x, int y, int time)
{
    return 128 + (value - 128) / 4;
}

/* Filtered as copies, it would come out no closer than it went in. */
START_TEST(a_static_scene_with_faint_noise_has_no_repeats)
{
    static const Shot shots[] = {
        { .seed = 1, .sigma = 1 },
        { .seed = 1, .sigma = 0.6, .paint = calm },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(shots); i++) {
        const Clip *in = clip_shoot(SMALL, shots[i], 12);

        ck_assert_double_gt(clip_psnr(denoise(in, DEFAULTS), 0), clip_psnr(in, 0) + 1.5);
    }
}
END_TEST

START_TEST(stills_and_short_clips_are_denoised)
{
    Clip *held = clip_new();
    const Clip *out;

    for (int count = 1; count <= 3; count++) {
        const Clip *in = clip_shoot(LARGE, usual_shot, count);

        out = denoise(in, DEFAULTS);
        expect_filtered(in, out, 7, "short clip");
        expect_sigma(out, 0, 0, usual_shot.sigma, count > 1 ? 0.1 : 0.2, "short clip");
    }

    clip_append(held, clip_shoot(LARGE, usual_shot, 1), 0, 1, 10);
    out = denoise(held, DEFAULTS ":sigma=10");
    expect_filtered(held, out, 7, "a held picture of known noise");
    for (int i = 1; i < held->count; i++)
        ck_assert(same_frame(out->frames[i], out->frames[0]));
}
END_TEST

START_TEST(flat_frames_are_unchanged)
{
    static const int levels[] = { 0, 0, 0, 16, 16, 17, 18, 19, 128, 235, 255, 255 };
    Clip *in                  = clip_shoot(LARGE, (Shot){ 0 }, FF_ARRAY_ELEMS(levels));

    for (int i = 0; i < in->count; i++)
        clip_fill(in, i, component_area(in->frames[i], 0), levels[i]);
    expect_same(in, denoise(in, DEFAULTS), "measured");
    expect_same(in, denoise(in, "sigma=25:strength=4"), "pinned");
}
END_TEST

SUITE(filter_footage)
{
    add_filter_test(suite, bars_and_logo_do_not_move_sigma, TAG_SLOW);
    add_filter_test(suite, subtitles_do_not_move_sigma, TAG_SLOW);
    add_filter_test(suite, repeats_count_once, TAG_SLOW);
    add_filter_test(suite, near_copies_count_as_repeats, NULL);
    add_filter_test(suite, a_static_scene_with_faint_noise_has_no_repeats, TAG_SLOW);
    add_filter_test(suite, stills_and_short_clips_are_denoised, TAG_SLOW);
    add_filter_test(suite, flat_frames_are_unchanged, TAG_SLOW);
}
