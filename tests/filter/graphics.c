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
 * Graphics without noise come out as they went in, alone or beside noisy picture.
 */

#include <math.h>

#include "graph.h"

#define LENGTH   6

typedef struct Page {
    const char *name;
    double      paper[3];
    double      ink[3];
    double      gradient; ///< of the paper, in codes a sample
    int         roll;     ///< quarters of a pixel a frame
} Page;

static const Page pages[] = {
    { .name = "a held page", .paper = { 235, 128, 128 }, .ink = { 16,  128, 128 } },
    { .name = "credits",     .paper = { 16,  128, 128 }, .ink = { 235, 128, 128 }, .roll = 6 },
    { .name = "red on blue", .paper = { 41,  240, 110 }, .ink = { 81,  90,  240 }, .roll = 3 },
    { .name = "a gradient",  .paper = { 30,  100, 90  }, .ink = { 235, 128, 128 },
      .gradient = 0.3 },
};

/* Letters of 3x5 random dots, each 1.5 pixels wide, at a point in quarters of a pixel. */
static int is_ink(int x, int y)
{
    const int column = x / 6, row = y / 6;
    unsigned letter  = (column / 4 + 61 * (row / 10) + 1) * 0x9E3779B1u;

    letter = (letter ^ letter >> 15) * 0x9E3779B1u;
    return column % 4 < 3 && row % 10 < 5 && letter >> 29 &&
           letter >> (8 + column % 4 + row % 10 * 3) & 1;
}

static double opacity(int x, int y, int side, int roll)
{
    int sum = 0;

    for (int i = 0; i < side * side; i++)
        sum += is_ink(x * side + i % side, y * side + i / side + roll);
    return (double)sum / (side * side);
}

/* From a column of luma on. */
static void draw_page(Clip *clip, const Page *page, int left)
{
    for (int i = 0; i < clip->count; i++) {
        for (int c = 0; c < 3; c++) {
            const Area all  = component_area(clip->frames[i], c);
            const int scale = clip->frames[i]->width / all.width;

            for (int y = 0; y < all.height; y++) {
                for (int x = left / scale; x < all.width; x++) {
                    const double paper = page->paper[c] + page->gradient * (x + y / 2.0);
                    const double share = opacity(x, y, 4 * scale, i * page->roll);

                    sample_set(clip->frames[i], c, x, y, paper + share * (page->ink[c] - paper));
                }
            }
        }
    }
}

static void check_pages(Shape shape, const char *options)
{
    for (int p = 0; p < FF_ARRAY_ELEMS(pages); p++) {
        Clip *in = clip_shoot(shape, (Shot) { 0 }, LENGTH);

        draw_page(in, &pages[p], 0);
        const Clip *out = denoise(in, "%s", options);

        expect_same(in, out, pages[p].name);
        for (int i = 0; i < LENGTH; i++)
            for (int c = 0; c < 3; c++)
                ck_assert_msg(reported_sigma(out, i, c) == 0, "%s has noise", pages[p].name);
    }
}

START_TEST(clean_pages_are_exact_and_have_no_noise)
{
    check_pages(LARGE, DEFAULTS);
    check_pages(SMALL_AS(AV_PIX_FMT_GBRP), DEFAULTS);
}
END_TEST

START_TEST(a_pinned_sigma_spares_a_page)
{
    const Area picture = { .width = 36, .height = SMALL.height };
    const Area page    = { .x = 48, .width = SMALL.width - 48, .height = SMALL.height };
    Clip *in           = clip_shoot(SMALL, usual_shot, 1);

    draw_page(in, &pages[0], 40);
    const Clip *out = denoise(in, DEFAULTS ":sigma=10");

    ck_assert_double_gt(area_psnr(out, 0, picture), area_psnr(in, 0, picture) + DENOISED);
    ck_assert_double_eq(area_error(in->frames[0], out->frames[0], 0, page), 0);
}
END_TEST

/* The panel is most of the frame, and its border lies inside a block of each plane. */
START_TEST(a_panel_is_exact_and_the_picture_beside_it_is_denoised)
{
    const int left     = 100;
    const Area picture = { .width = left - 4, .height = LARGE.height };

    for (int p = 0; p < FF_ARRAY_ELEMS(pages); p++) {
        Clip *in = clip_shoot(LARGE, usual_shot, LENGTH);

        draw_page(in, &pages[p], left);
        const Clip *out = denoise(in, DEFAULTS);

        ck_assert_double_gt(area_psnr(out, 0, picture), area_psnr(in, 0, picture) + 2 * DENOISED);
        for (int i = 0; i < LENGTH; i++) {
            for (int c = 0; c < 3; c++) {
                Area panel = component_area(in->frames[i], c);

                panel.x      = FFALIGN(left >> !!c, 8);
                panel.width -= panel.x;
                ck_assert_msg(area_error(in->frames[i], out->frames[i], c, panel) == 0,
                              "%s changed in frame %d, component %d", pages[p].name, i, c);
                expect_sigma(out, i, c, usual_shot.sigma, c ? 0.12 : 0.1, pages[p].name);
            }
        }
    }
}
END_TEST

/* Most pictures borrow their orders, some from before the caption or from after it. */
START_TEST(a_caption_comes_and_goes)
{
    const Area box = { .x = 24, .y = 16, .width = 48, .height = 24 };

    for (int first = 4; first < 8; first++) {
        Clip *in = clip_shoot(SMALL, usual_shot, 15);

        for (int i = first; i < first + 4; i++) {
            clip_fill(in, i, box, 16);
            for (int x = box.x + 3; x < box.x + box.width; x += 7)
                clip_fill(in, i, (Area) { .x = x, .y = 22, .width = 2, .height = 12 }, 235);
        }
        const Clip *out = denoise(in, DEFAULTS);

        for (int i = 0; i < in->count; i++) {
            if (i >= first && i < first + 4)
                ck_assert_msg(area_error(in->frames[i], out->frames[i], 0, box) < 0.1,
                              "the caption from frame %d changed in frame %d", first, i);
            else
                ck_assert_msg(area_error(out->frames[i], in->truth[i], 0, box) <
                              area_error(in->frames[i], in->truth[i], 0, box) / 3,
                              "the caption from frame %d left noise in frame %d", first, i);
        }
    }
}
END_TEST

START_TEST(subtitles_over_noise_are_exact)
{
    const Area rest = { .width = LARGE.width, .height = 90 };
    Clip *in        = clip_shoot(LARGE, usual_shot, LENGTH);
    Area strokes[20];

    for (int s = 0; s < FF_ARRAY_ELEMS(strokes); s++) {
        strokes[s] = (Area) { .x = 30 + 10 * s, .y = 100, .width = 3, .height = 6 + s * 5 % 9 };
        for (int i = 0; i < LENGTH; i++) {
            clip_fill(in, i, (Area) {
                .x = strokes[s].x - 2, .y = 98, .width = 7, .height = strokes[s].height + 4,
            }, 16);
            clip_fill(in, i, strokes[s], 235);
        }
    }
    const Clip *out = denoise(in, DEFAULTS);

    ck_assert_double_gt(area_psnr(out, 0, rest), area_psnr(in, 0, rest) + 2 * DENOISED);
    for (int i = 0; i < LENGTH; i++)
        for (int s = 0; s < FF_ARRAY_ELEMS(strokes); s++)
            ck_assert_double_eq(area_error(in->frames[i], out->frames[i], 0, strokes[s]), 0);
}
END_TEST

/* Such as an encoder's ringing. */
START_TEST(faint_specks_do_not_make_letters_noise)
{
    Clip *in = clip_shoot(LARGE, (Shot) { 0 }, 1);

    draw_page(in, &pages[0], 0);
    for (int i = 0; i < LARGE.width * LARGE.height; i += 29) {
        const int x = i % LARGE.width, y = i / LARGE.width;

        sample_set(in->frames[0], 0, x, y, sample_get(in->frames[0], 0, x, y) - 2);
    }
    const Clip *out = denoise(in, DEFAULTS);

    ck_assert_double_lt(reported_sigma(out, 0, 0), 1);
    ck_assert_double_lt(
        area_error(in->frames[0], out->frames[0], 0, component_area(in->frames[0], 0)), 1);
}
END_TEST

SUITE(filter_graphics)
{
    add_filter_test(suite, clean_pages_are_exact_and_have_no_noise, TAG_SLOW);
    add_filter_test(suite, a_pinned_sigma_spares_a_page, NULL);
    add_filter_test(suite, a_panel_is_exact_and_the_picture_beside_it_is_denoised, TAG_SLOW);
    add_filter_test(suite, a_caption_comes_and_goes, TAG_SLOW);
    add_filter_test(suite, subtitles_over_noise_are_exact, TAG_SLOW);
    add_filter_test(suite, faint_specks_do_not_make_letters_noise, TAG_SLOW);
}
