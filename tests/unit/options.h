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
 * Options and plans from the text that a user would write.
 */

#ifndef TESTS_UNIT_OPTIONS_H
#define TESTS_UNIT_OPTIONS_H

#include "libavfilter/avdenoise/plan.h"

/** The filter's defaults, overridden by text such as "radius=2:algo=nlm". */
AvdnOptions parse_options(const char *text);

/** Fails the test if the options or the format are refused. */
AvdnPlan make_plan(const char *options, enum AVPixelFormat pix_fmt, int width, int height,
                   int field);

#endif /* TESTS_UNIT_OPTIONS_H */
