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

#include "guides.h"
#include "samples.h"

int guide_levels(void)
{
    return AVDN_LEVELS + (plane_shift(1, 0) != plane_shift(1, 1));
}

int guide_shift(int level, int axis)
{
    return level < AVDN_LEVELS ? level : plane_shift(1, axis);
}

int guide_at(int level, int x, int y)
{
    const int stride = AVDN_GUIDE_SIZE(plane_width(0));
    const int height = AVDN_GUIDE_SIZE(plane_height(0));

    if (level == AVDN_LEVELS) {
        y += height + height / 2;
    } else if (level) {
        y += height;
        for (int larger = 1; larger < level; larger++)
            x += stride >> larger;
    }
    return (y + (AVDN_GUIDE_MARGIN >> guide_shift(level, 1))) * stride +
           x + (AVDN_GUIDE_MARGIN >> guide_shift(level, 0));
}

size_t guide_bytes(void)
{
    const size_t level0 = AVDN_GUIDE_SIZE(plane_width(0)) * AVDN_GUIDE_SIZE(plane_height(0));

    return level0 + level0 / 2 + (guide_levels() > AVDN_LEVELS ? level0 : 0);
}

static int box_mean(const double *pixels, const double *residual, int left, int top, int width,
                    int height)
{
    int sum = 0;

    for (int y = top; y < top + height; y++) {
        for (int x = left; x < left + width; x++) {
            const int at = sample_at(0, x, y);
            sum += av_clip_uint8(lround(pixels[at] + (residual ? residual[at] : 0)));
        }
    }
    return lround((double)sum / (width * height));
}

uint8_t *make_guide(const double *pixels, const double *residual)
{
    const int right  = AVDN_GUIDE_SIZE(plane_width(0)) - AVDN_GUIDE_MARGIN;
    const int bottom = AVDN_GUIDE_SIZE(plane_height(0)) - AVDN_GUIDE_MARGIN;
    uint8_t *guide   = bench_alloc(guide_bytes());

    for (int level = 0; level < guide_levels(); level++) {
        const int width = 1 << guide_shift(level, 0), height = 1 << guide_shift(level, 1);

        for (int y = -AVDN_GUIDE_MARGIN; y < bottom; y += height)
            for (int x = -AVDN_GUIDE_MARGIN; x < right; x += width)
                guide[guide_at(level, x / width, y / height)] =
                    box_mean(pixels, residual, x, y, width, height);
    }
    return guide;
}

uint8_t *put_guide(AvdnPicture *picture, const double *pixels)
{
    uint8_t *guide = make_guide(pixels, NULL);

    bench_upload(picture->buffers[AVDN_GUIDE], guide, guide_bytes());
    return guide;
}
