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
 * Synthetic clips with known noise. Values are in 8-bit codes at every depth.
 */

#ifndef TESTS_FILTER_CLIP_H
#define TESTS_FILTER_CLIP_H

#include "libavutil/frame.h"
#include "libavutil/pixdesc.h"

#define CLIP_CAPACITY 320

typedef struct Shape {
    enum AVPixelFormat format;
    int                width;
    int                height;
} Shape;

typedef struct Area {
    int x, y, width, height;
} Area;

/** Changes a value before the noise is added. */
typedef double (*Paint)(double value, int component, int x, int y, int time);

/** A pan over an endless texture. */
typedef struct Shot {
    unsigned seed;   ///< of the texture and the noise
    double   sigma;
    double   dx, dy; ///< pixels a frame
    int      grain;  ///< blur the noise by [1 2 1] both ways
    Paint    paint;  ///< may be NULL
} Shot;

/** Lives until clips_free(). Frames are numbered by their timestamps. */
typedef struct Clip {
    int          count;
    AVFrame     *frames[CLIP_CAPACITY];
    AVFrame     *truth[CLIP_CAPACITY]; ///< the same without noise
    struct Clip *next;
} Clip;

/** Noise of sigma 10 on a slow diagonal pan. */
extern const Shot usual_shot;

Clip *clip_new(void);
Clip *clip_shoot(Shape shape, Shot shot, int count);
void clips_free(void);

/** A still shot whose soft noise lingers, as after the temporal filter of a camera. */
Clip *clip_shoot_sticky(Shape shape, int count);

/** Shoots a clip with a fault painted in. Its truth is painted by another function, or none. */
Clip *clip_spoil(Shape shape, Shot shot, Paint truth, int count);

/** Adds copies of count frames from first on, each of them that many times. */
void clip_append(Clip *clip, const Clip *source, int first, int count, int times);
Clip *clip_part(const Clip *source, int first, int count);

/** Adds noise of half a code to luma, which is new even in a copy. Returns the clip. */
Clip *clip_jitter(Clip *clip);

/** Sets an area of luma in one frame and in its truth, with neutral chroma. */
void clip_fill(Clip *clip, int index, Area area, double luma);

AVFrame *frame_alloc(Shape shape);
AVFrame *frame_shoot(Shape shape, Shot shot, int time);

int component_count(const AVFrame *frame);
Area component_area(const AVFrame *frame, int component);
double sample_get(const AVFrame *frame, int component, int x, int y);
void sample_set(AVFrame *frame, int component, int x, int y, double value);

#endif /* TESTS_FILTER_CLIP_H */
