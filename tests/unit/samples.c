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

#include "numbers.h"
#include "samples.h"

const char *const content_names[NB_CONTENTS] = { "natural", "random", "extreme", "flat" };

/* Between -1 and 1. */
static double lattice_value(int x, int y, int cell)
{
    uint32_t hash = x * 73856093U ^ y * 19349663U ^ cell * 83492791U;

    for (int i = 0; i < 3; i++)
        hash = (hash ^ hash >> 15) * 2246822519U;
    return hash / 0x1p31 - 1;
}

static double landscape(double x, double y)
{
    double sum = 128;

    for (int cell = 4; cell <= 32; cell *= 2) {
        const int left = (int)floor(x / cell), top = (int)floor(y / cell);
        const double right = square(sin((x / cell - left) * M_PI_2));
        const double below = square(sin((y / cell - top) * M_PI_2));

        for (int i = 0; i < 4; i++)
            sum += 22 * (i & 1 ? right : 1 - right) * (i & 2 ? below : 1 - below) *
                   lattice_value(left + (i & 1), top + (i >> 1), cell);
    }
    return sum;
}

double natural_code(int plane, double x, double y)
{
    return landscape(x + 1000 * plane, y);
}

double quantise(double code)
{
    const double step = ldexp(256, -bench.plan.format.depth);

    return bench.plan.format.is_float ? (float)code :
                                        av_clipd(rint(code / step) * step, 0, 256 - step);
}

double *alloc_samples(void)
{
    return bench_alloc(bench.plan.samples * sizeof(double));
}

static double make_code(enum Content content, int plane, int x, int y)
{
    switch (content) {
    case CONTENT_NATURAL: return natural_code(plane, x, y) + 10 * random_normal();
    case CONTENT_RANDOM:  return random_real(0, 256);
    case CONTENT_EXTREME: return 256 * random_int(0, 1);
    default:              return 256;
    }
}

double *make_pixels(enum Content content)
{
    double *pixels = alloc_samples();

    for (int i = 0; i < bench.plan.samples; i++)
        pixels[i] = random_int(0, 255);
    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++)
        FOR_SAMPLES(plane, x, y)
            pixels[sample_at(plane, x, y)] = quantise(make_code(content, plane, x, y));
    return pixels;
}

double *make_view(double left, double top, double sigma)
{
    double *pixels = make_pixels(CONTENT_RANDOM);

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
        FOR_SAMPLES(plane, x, y) {
            const double code = natural_code(plane, x + ldexp(left, -plane_shift(plane, 0)),
                                             y + ldexp(top, -plane_shift(plane, 1)));
            pixels[sample_at(plane, x, y)] = quantise(code + sigma * random_normal());
        }
    }
    return pixels;
}

double *make_residual(double limit)
{
    double *residual = alloc_samples();

    for (int i = 0; i < bench.plan.samples; i++)
        residual[i] = from_half(to_half(rint(256 * random_real(-limit, limit)) / 256));
    return residual;
}

void put_pixels(AvdnPicture *picture, const double *pixels)
{
    const size_t size = (size_t)bench.plan.samples * bench.plan.sample_bytes;
    void *data        = bench_alloc(size);

    for (int i = 0; i < bench.plan.samples; i++) {
        switch (bench.plan.sample_bytes) {
        case 1:  ((uint8_t *)data)[i]  = (uint8_t)pixels[i]; break;
        case 2:  ((uint16_t *)data)[i] = (uint16_t)(pixels[i] * 256); break;
        default: ((float *)data)[i]    = (float)pixels[i];
        }
    }
    bench_upload(picture->buffers[AVDN_PIXELS], data, size);
}

double *get_pixels(const AvdnPicture *picture)
{
    const void *data = bench_download(picture->buffers[AVDN_PIXELS]);
    double *pixels   = alloc_samples();

    for (int i = 0; i < bench.plan.samples; i++) {
        switch (bench.plan.sample_bytes) {
        case 1:  pixels[i] = ((const uint8_t *)data)[i]; break;
        case 2:  pixels[i] = ((const uint16_t *)data)[i] / 256.0; break;
        default: pixels[i] = ((const float *)data)[i];
        }
    }
    return pixels;
}

void put_residual(AvdnPicture *picture, enum AvdnBufferKind kind, const double *residual)
{
    const size_t size = bench.plan.samples * sizeof(uint16_t);
    uint16_t *halves  = bench_alloc(size);

    for (int i = 0; i < bench.plan.samples; i++)
        halves[i] = to_half(residual[i]);
    bench_upload(picture->buffers[kind], halves, size);
}

double *get_residual(const AvdnPicture *picture, enum AvdnBufferKind kind)
{
    const uint16_t *halves = bench_download(picture->buffers[kind]);
    double *residual       = alloc_samples();

    for (int i = 0; i < bench.plan.samples; i++)
        residual[i] = from_half(halves[i]);
    return residual;
}
