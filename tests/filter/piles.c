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
 * However densely patches are laid, neither flat noise nor a pan trips the guard against
 * overflow.
 */

#include "graph.h"

static double flat(double value, int component, int x, int y, int time)
{
    return 128;
}

/* Flat noise gives every patch the highest weight. A pixel that trips keeps all its noise. */
static void check_flat_noise(const char *options, int length)
{
    const Clip *in  = clip_shoot(SMALL, (Shot){ .seed = 1, .sigma = 10, .paint = flat }, length);
    const Clip *out = denoise(in, "%s:strength=2", options);

    for (int i = 0; i < length; i++) {
        for (int c = 0; c < 3; c++) {
            const double error = area_error(out->frames[i], in->truth[i], c,
                                            component_area(in->frames[i], c));
            ck_assert_msg(error < 1.5, "%s: frame %d keeps a variance of %.2f", options, i, error);
        }
    }
}

START_TEST(the_densest_grid_leaves_no_noise)
{
    check_flat_noise(DEFAULTS ":step=1", 12);
}
END_TEST

START_TEST(packed_sums_hold_the_flat_noise_of_short_scenes)
{
    for (int length = 1; length <= 16; length *= 2)
        check_flat_noise(DEFAULTS, length);
}
END_TEST

/* Many tracks leave the picture by a corner. */
START_TEST(a_fast_pan_leaves_no_noise_in_the_corners)
{
    const Clip *in  = clip_shoot(LARGE, (Shot){ .seed = 1, .sigma = 10, .dx = 16, .dy = 12 }, 10);
    const Clip *out = denoise(in, DEFAULTS);

    for (int i = 0; i < in->count; i++) {
        for (int corner = 0; corner < 4; corner++) {
            const int x        = corner % 2 * (LARGE.width - 8);
            const Area area    = { x, corner / 2 * (LARGE.height - 8), 8, 8 };
            const double error = area_error(out->frames[i], in->truth[i], 0, area);

            ck_assert_msg(error < 0.6 * area_error(in->frames[i], in->truth[i], 0, area),
                          "corner %d of frame %d keeps a variance of %.1f", corner, i, error);
        }
    }
}
END_TEST

START_TEST(the_widest_searches_leave_no_noise)
{
    static const char *const options[] = {
        "radius=8", "radius=0:search=16", "preset=veryslow",
        "grouping=best:radius=8:search=16:refine=8",
        "grouping=best:radius=8:search=16:refine=8:shrink=hard",
    };
    char text[128];

    for (int i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        for (int step = 1; step <= 4; step++) {
            snprintf(text, sizeof(text), "%s:step=%d", options[i], step);
            check_flat_noise(text, 36);
        }
    }
}
END_TEST

SUITE(filter_piles)
{
    add_filter_test(suite, the_densest_grid_leaves_no_noise, TAG_SLOW);
    add_filter_test(suite, packed_sums_hold_the_flat_noise_of_short_scenes, TAG_SLOW);
    add_filter_test(suite, a_fast_pan_leaves_no_noise_in_the_corners, TAG_SLOW);
    add_filter_test(suite, the_widest_searches_leave_no_noise, TAG_HEAVY);
}
