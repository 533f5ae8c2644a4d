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

#include "graphics.h"

/* What the shaders must be tuned to. */
#define BAR_LENGTH   128
#define BAR_PITCH    3
#define NEAR_CODES   6
#define INK_CONTRAST 48

typedef struct Counts {
    int equal, near, far;
} Counts;

static int equal_beside(const double *pixels, int plane, int x, int y, int axis)
{
    const double own = pixels[sample_at(plane, x, y)];

    return (pixels[sample_at(plane, x - !axis, y - axis)] == own) +
           (pixels[sample_at(plane, x + !axis, y + axis)] == own);
}

static int in_run(const double *pixels, int plane, int x, int y, int axis)
{
    const int size  = axis ? plane_height(plane) : plane_width(plane);
    const int first = FFMIN((axis ? y : x) / BAR_LENGTH * BAR_LENGTH, size - BAR_LENGTH);

    for (int i = first; i < first + BAR_LENGTH; i += BAR_PITCH)
        if (pixels[sample_at(plane, axis ? x : i, axis ? i : y)] != pixels[sample_at(plane, x, y)])
            return 0;
    return equal_beside(pixels, plane, x, y, axis) == 2;
}

int in_bar(const double *pixels, int plane, int x, int y)
{
    return in_run(pixels, plane, x, y, 0) || in_run(pixels, plane, x, y, 1);
}

int may_be_graphics(const double *pixels, int plane, int x, int y)
{
    const int across = equal_beside(pixels, plane, x, y, 0);
    const int down   = equal_beside(pixels, plane, x, y, 1);
    int near         = 0;

    for (int i = 1; i < 9; i += 2)
        near += fabs(pixels[sample_at(plane, x + i % 3 - 1, y + i / 3 - 1)] -
                     pixels[sample_at(plane, x, y)]) <= NEAR_CODES;
    return across == 2 || down == 2 || (across && down && near == 2);
}

static Counts count_round(const double *pixels, int x, int y, int pitch)
{
    Counts counts = { 0 };

    for (int i = 0; i < 25; i++) {
        const double away = fabs(pixels[sample_at(0, x, y)] -
                                 pixels[sample_at(0, x + (i % 5 - 2) * pitch,
                                                  y + (i / 5 - 2) * pitch)]);

        counts.equal += i != 12 && !away;
        counts.near  += away && away <= NEAR_CODES;
        counts.far   += away >= INK_CONTRAST;
    }
    return counts;
}

int in_ink(const double *pixels, int x, int y)
{
    const Counts close = count_round(pixels, x, y, 1);

    return equal_beside(pixels, 0, x, y, 0) + equal_beside(pixels, 0, x, y, 1) >= 2 &&
           close.equal >= FFMAX(4, 4 * close.near) &&
           (close.far >= 3 || count_round(pixels, x, y, 3).far >= 12);
}

void paint(double *pixels, int plane, int left, int top, int width, int height, double code)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            pixels[sample_at(plane, x, y)] = code;
}
