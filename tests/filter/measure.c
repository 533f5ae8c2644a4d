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

#include <math.h>
#include <stdlib.h>

#include <check.h>

#include "libavutil/common.h"
#include "libavutil/imgutils.h"

#include "measure.h"

double area_mean(const AVFrame *frame, int component, Area area)
{
    double sum = 0;

    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            sum += sample_get(frame, component, x, y);
    return sum / area.width / area.height;
}

double area_error(const AVFrame *a, const AVFrame *b, int component, Area area)
{
    double sum = 0;

    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            const double difference =
                sample_get(a, component, x, y) - sample_get(b, component, x, y);
            sum += difference * difference;
        }
    }
    return sum / area.width / area.height;
}

static double decibels(double error)
{
    return 10 * log10(255 * 255 / (error + 1e-12));
}

double frame_psnr(const Clip *clip, int index, int component)
{
    const AVFrame *frame = clip->frames[index];

    return decibels(
        area_error(frame, clip->truth[index], component, component_area(frame, component)));
}

double area_psnr(const Clip *clip, int component, Area area)
{
    double sum = 0;

    for (int i = 0; i < clip->count; i++)
        sum += area_error(clip->frames[i], clip->truth[i], component, area);
    return decibels(sum / clip->count);
}

double clip_psnr(const Clip *clip, int component)
{
    return area_psnr(clip, component, component_area(clip->frames[0], component));
}

int same_component(const AVFrame *a, const AVFrame *b, int component)
{
    return area_error(a, b, component, component_area(a, component)) == 0;
}

int same_frame(const AVFrame *a, const AVFrame *b)
{
    if (a->format != b->format || a->width != b->width || a->height != b->height)
        return 0;

    for (int plane = 0; plane < av_pix_fmt_count_planes(a->format); plane++) {
        const int bytes = av_image_get_linesize(a->format, a->width, plane);

        for (ptrdiff_t y = 0; y < component_area(a, plane).height; y++)
            if (memcmp(a->data[plane] + y * a->linesize[plane],
                       b->data[plane] + y * b->linesize[plane], bytes))
                return 0;
    }
    return 1;
}

double reported(const Clip *clip, int index, const char *key)
{
    const AVDictionaryEntry *entry;
    char name[64];

    snprintf(name, sizeof(name), "lavfi.avdenoise.%s", key);
    entry = av_dict_get(clip->frames[index]->metadata, name, NULL, 0);
    ck_assert_msg(entry, "frame %d has no %s", index, name);
    return strtod(entry->value, NULL);
}

double reported_sigma(const Clip *clip, int index, int component)
{
    static const char *const keys[] = { "sigma_y", "sigma_u", "sigma_v" };

    return reported(clip, index, keys[component]);
}

void expect_same(const Clip *a, const Clip *b, const char *what)
{
    ck_assert_msg(a->count == b->count, "%s: %d frames against %d", what, a->count, b->count);
    for (int i = 0; i < a->count; i++)
        ck_assert_msg(same_frame(a->frames[i], b->frames[i]), "%s: frame %d differs", what, i);
}

void expect_near(double value, double target, double share, const char *what, int index)
{
    ck_assert_msg(fabs(value - target) <= share * target,
                  "%s: %.3f in frame %d is not within %g%% of %.3f", what, value, index,
                  100 * share, target);
}

void expect_sigma(const Clip *clip, int index, int component, double target, double share,
                  const char *what)
{
    char text[128];

    snprintf(text, sizeof(text), "%s, sigma of component %d", what, component);
    expect_near(reported_sigma(clip, index, component), target, share, text, index);
}

void expect_filtered(const Clip *in, const Clip *out, int mask, const char *what)
{
    for (int c = 0; c < component_count(in->frames[0]); c++) {
        if (mask >> c & 1) {
            const double gain = clip_psnr(out, c) - clip_psnr(in, c);
            ck_assert_msg(gain >= CLIP_GAIN, "%s: component %d gains %.2f dB", what, c, gain);
            continue;
        }
        for (int i = 0; i < in->count; i++)
            ck_assert_msg(same_component(in->frames[i], out->frames[i], c),
                          "%s: component %d of frame %d changed", what, c, i);
    }
}
