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
 * Bars and ink, as graphics.glsl finds them, in plain C.
 */

#ifndef TESTS_UNIT_GRAPHICS_H
#define TESTS_UNIT_GRAPHICS_H

#include "samples.h"

int in_bar(const double *pixels, int plane, int x, int y);

int may_be_graphics(const double *pixels, int plane, int x, int y);

/** At a sample of luma. */
int in_ink(const double *pixels, int x, int y);

/** Sets as much of a rectangle as lies in the plane, or else the nearest edge. */
void paint(double *pixels, int plane, int left, int top, int width, int height, double code);

#endif /* TESTS_UNIT_GRAPHICS_H */
