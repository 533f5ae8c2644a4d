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

#include "libavutil/avassert.h"
#include "libavutil/common.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/intfloat.h"
#include "libavutil/mem.h"
#include "libavutil/slicethread.h"

#include "clip.h"

#define BANDS 8 ///< of a frame, which threads draw at once

/* The correlation of sticky noise from one frame to the next. */
#define CARRIED 0.7

const Shot usual_shot = { .seed = 1, .sigma = 10, .dx = 1.25, .dy = 0.5 };

static Clip *clips;

int component_count(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->format)->nb_components;
}

Area component_area(const AVFrame *frame, int component)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int chroma               = component == 1 || component == 2;

    return (Area){ 0, 0, AV_CEIL_RSHIFT(frame->width, chroma * desc->log2_chroma_w),
                   AV_CEIL_RSHIFT(frame->height, chroma * desc->log2_chroma_h) };
}

static uint8_t *sample_at(const AVFrame *frame, const AVComponentDescriptor *c, int x, int y)
{
    return frame->data[c->plane] + (ptrdiff_t)y * frame->linesize[c->plane] + x * c->step +
           c->offset;
}

double sample_get(const AVFrame *frame, int component, int x, int y)
{
    const AVComponentDescriptor *c = &av_pix_fmt_desc_get(frame->format)->comp[component];
    const uint8_t *at              = sample_at(frame, c, x, y);

    if (c->depth == 32)
        return av_int2float(AV_RN32(at)) * 255.0;
    return c->depth == 8 ? *at : AV_RN16(at) * 256.0 / (1 << (c->depth + c->shift));
}

void sample_set(AVFrame *frame, int component, int x, int y, double value)
{
    const AVComponentDescriptor *c = &av_pix_fmt_desc_get(frame->format)->comp[component];
    uint8_t *at                    = sample_at(frame, c, x, y);

    if (c->depth == 32)
        AV_WN32(at, av_float2int(value / 255));
    else if (c->depth == 8)
        *at = av_clip_uint8(lrint(value));
    else
        AV_WN16(at, av_clip_uintp2(lrint(value * (1 << c->depth) / 256), c->depth) << c->shift);
}

static uint32_t mix(uint32_t state, uint32_t value)
{
    uint32_t x = (state ^ value) * 0x9E3779B1u + 0x7F4A7C15u;

    x = (x ^ x >> 16) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    return x ^ x >> 16;
}

/* Between -1 and 1, and a function of its arguments alone. */
static double lattice(uint32_t seed, int x, int y)
{
    return (mix(mix(seed, x), y) + 0.5) / 2147483648.0 - 1;
}

/* Lattice values, joined by ramps that take 1 / sharpness of a cell. */
static double layer(uint32_t seed, double x, double y, double sharpness)
{
    const int left = (int)floor(x), top = (int)floor(y);
    double u = FFMIN((x - left) * sharpness, 1);
    double v = FFMIN((y - top) * sharpness, 1);

    u *= u * (3 - 2 * u);
    v *= v * (3 - 2 * v);
    return (1 - v) * ((1 - u) * lattice(seed, left, top) + u * lattice(seed, left + 1, top)) +
           v * ((1 - u) * lattice(seed, left, top + 1) + u * lattice(seed, left + 1, top + 1));
}

/* Shading, slanted tiles with sharp edges, and detail; within 75 of 0. */
static double texture(uint32_t seed, double x, double y)
{
    return 30 * layer(mix(seed, 1), x / 37, y / 37, 1) +
           30 * layer(mix(seed, 2), (x + 0.3 * y) / 19, (y - 0.3 * x) / 19, 8) +
           15 * layer(mix(seed, 3), x / 5, y / 5, 1);
}

static double gaussian(uint32_t seed, int x, int y)
{
    return sqrt(-2 * log((lattice(seed, x, y) + 1) / 2)) * cos(M_PI * lattice(~seed, x, y));
}

static double noise(const Shot *shot, uint32_t seed, int x, int y)
{
    double sum = 0;

    if (!shot->grain)
        return gaussian(seed, x, y);
    for (int i = 0; i < 9; i++)
        sum += (1 + i % 3 % 2) * (1 + i / 3 % 2) * gaussian(seed, x + i % 3, y + i / 3);
    return sum / 6;
}

/* Draws one of so many bands of rows. */
static void draw_component(AVFrame *frame, int c, const Shot *shot, int time, int band, int bands)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const Area area                = component_area(frame, c);
    const int coloured             = c == 1 || c == 2;
    const uint32_t seed            = mix(shot->seed, c);

    for (int y = area.height * band / bands; y < area.height * (band + 1) / bands; y++) {
        for (int x = 0; x < area.width; x++) {
            const double u = (x << coloured * desc->log2_chroma_w) + shot->dx * time;
            const double v = (y << coloured * desc->log2_chroma_h) + shot->dy * time;
            double value   = 128 + texture(seed, u, v) * (coloured ? 0.3 : 1);

            if (coloured && desc->flags & AV_PIX_FMT_FLAG_RGB)
                value += texture(mix(shot->seed, 0), u, v);
            if (shot->paint)
                value = shot->paint(value, c, x, y, time);
            if (shot->sigma > 0)
                value += shot->sigma * noise(shot, mix(mix(seed, 4), time), x, y);
            sample_set(frame, c, x, y, value);
        }
    }
}

AVFrame *frame_alloc(Shape shape)
{
    AVFrame *frame = av_frame_alloc();

    av_assert0(frame);
    frame->format = shape.format;
    frame->width  = shape.width;
    frame->height = shape.height;
    av_assert0(av_frame_get_buffer(frame, 0) >= 0);
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    return frame;
}

static AVFrame *blank_frame(Shape shape, int time)
{
    AVFrame *frame = frame_alloc(shape);

    frame->pts      = time;
    frame->duration = 1;
    return frame;
}

AVFrame *frame_shoot(Shape shape, Shot shot, int time)
{
    AVFrame *frame = blank_frame(shape, time);

    for (int c = 0; c < component_count(frame); c++)
        draw_component(frame, c, &shot, time, 0, 1);
    return frame;
}

Clip *clip_new(void)
{
    Clip *clip = av_mallocz(sizeof(*clip));

    av_assert0(clip);
    clip->next = clips;
    clips      = clip;
    return clip;
}

void clips_free(void)
{
    while (clips) {
        Clip *clip = clips;

        clips = clip->next;
        for (int i = 0; i < clip->count; i++) {
            av_frame_free(&clip->frames[i]);
            av_frame_free(&clip->truth[i]);
        }
        av_free(clip);
    }
}

typedef struct Shoot {
    Clip *clip;
    Shot  shot;
} Shoot;

/* A job is a band of a frame, or of its truth. */
static void shoot_job(void *priv, int job, int thread, int nb_jobs, int nb_threads)
{
    const Shoot *shoot = priv;
    const int truth    = job / BANDS % 2;
    const int time     = job / BANDS / 2;
    AVFrame *frame     = truth ? shoot->clip->truth[time] : shoot->clip->frames[time];
    Shot shot          = shoot->shot;

    shot.sigma = truth ? 0 : shot.sigma;
    for (int c = 0; c < component_count(frame); c++)
        draw_component(frame, c, &shot, time, job % BANDS, BANDS);
}

/* Large clips take far longer to draw than a GPU takes to filter them. */
Clip *clip_shoot(Shape shape, Shot shot, int count)
{
    Shoot shoot = { .clip = clip_new(), .shot = shot };
    AVSliceThread *threads;

    av_assert0(count > 0 && count <= CLIP_CAPACITY);
    for (int i = 0; i < count; i++) {
        shoot.clip->frames[i] = blank_frame(shape, i);
        shoot.clip->truth[i]  = blank_frame(shape, i);
    }
    shoot.clip->count = count;

    av_assert0(avpriv_slicethread_create(&threads, &shoot, shoot_job, NULL, 0) > 0);
    avpriv_slicethread_execute(threads, 2 * count * BANDS, 0);
    avpriv_slicethread_free(&threads);
    return shoot.clip;
}

Clip *clip_shoot_sticky(Shape shape, int count)
{
    Clip *clip = clip_shoot(shape, (Shot) { .seed = 1, .sigma = 12, .grain = 1 }, count);

    for (int i = 1; i < clip->count; i++) {
        for (int c = 0; c < 3; c++) {
            const Area area = component_area(clip->frames[i], c);

            for (int n = 0; n < area.width * area.height; n++) {
                const int x = n % area.width, y = n / area.width;
                const double clean = sample_get(clip->truth[i], c, x, y);
                const double old   = sample_get(clip->frames[i - 1], c, x, y) - clean;
                const double fresh = sample_get(clip->frames[i], c, x, y) - clean;

                sample_set(clip->frames[i], c, x, y,
                           clean + CARRIED * old + sqrt(1 - CARRIED * CARRIED) * fresh);
            }
        }
    }
    return clip;
}

Clip *clip_spoil(Shape shape, Shot shot, Paint truth, int count)
{
    Clip *clip = clip_shoot(shape, shot, count);
    Clip *clean;

    shot.paint = truth;
    clean      = clip_shoot(shape, shot, count);
    for (int i = 0; i < count; i++)
        FFSWAP(AVFrame *, clip->truth[i], clean->truth[i]);
    return clip;
}

static AVFrame *copy_frame(const AVFrame *source, int64_t pts)
{
    AVFrame *frame = frame_alloc((Shape){ source->format, source->width, source->height });

    av_assert0(av_frame_copy(frame, source) >= 0 && av_frame_copy_props(frame, source) >= 0);
    frame->pts = pts;
    return frame;
}

void clip_append(Clip *clip, const Clip *source, int first, int count, int times)
{
    av_assert0(first + count <= source->count && clip->count + count * times <= CLIP_CAPACITY);
    for (int i = 0; i < count * times; i++, clip->count++) {
        clip->frames[clip->count] = copy_frame(source->frames[first + i / times], clip->count);
        clip->truth[clip->count]  = copy_frame(source->truth[first + i / times], clip->count);
    }
}

Clip *clip_part(const Clip *source, int first, int count)
{
    Clip *clip = clip_new();

    clip_append(clip, source, first, count, 1);
    return clip;
}

static void fill(AVFrame *frame, Area area, double luma)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);

    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            sample_set(frame, 0, x, y, luma);
            for (int c = 1; c < FFMIN(desc->nb_components, 3); c++)
                sample_set(frame, c, x >> desc->log2_chroma_w, y >> desc->log2_chroma_h, 128);
        }
    }
}

Clip *clip_jitter(Clip *clip)
{
    for (int i = 0; i < clip->count; i++) {
        AVFrame *frame = clip->frames[i];

        for (int y = 0; y < frame->height; y++)
            for (int x = 0; x < frame->width; x++)
                sample_set(frame, 0, x, y,
                           sample_get(frame, 0, x, y) + 0.5 * gaussian(mix(77, i), x, y));
    }
    return clip;
}

void clip_fill(Clip *clip, int index, Area area, double luma)
{
    fill(clip->frames[index], area, luma);
    fill(clip->truth[index], area, luma);
}
