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

#include <check.h>

#include "options.h"

AvdnOptions parse_options(const char *text)
{
    AvdnOptions options;

    ff_avdn_options_init(&options);
    ck_assert_msg(av_set_options_string(&options, text, "=", ":") >= 0, "cannot parse %s", text);
    return options;
}

AvdnPlan make_plan(const char *options, enum AVPixelFormat pix_fmt, int width, int height,
                   int field)
{
    AvdnOptions parsed = parse_options(options);
    AvdnPlan plan;

    ck_assert_msg(!ff_avdn_check_options(NULL, &parsed), "%s is refused", options);
    ck_assert_int_eq(ff_avdn_plan_init(NULL, &plan, &parsed, pix_fmt, width, height, field), 0);
    av_opt_free(&parsed);
    return plan;
}
