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

#include "libavutil/mem.h"

#include "numbers.h"
#include "orders.h"

#define N AVDN_PATCH

static void stop_steering(void *opaque, uint8_t *data)
{
    ff_avdn_steer.uninit(data);
    av_free(data);
}

AvdnSteering *start_steering(void)
{
    uint8_t *steering = av_mallocz(sizeof(AvdnSteering));

    EXPECT(steering, "out of memory");
    bench_own(av_buffer_create(steering, sizeof(AvdnSteering), stop_steering, NULL, 0));
    ck_assert_int_eq(ff_avdn_steer.init(steering, &bench.shared, NULL), 0);
    return (AvdnSteering *)steering;
}

double band_share(int band, int k)
{
    static const double radii[] = { -1, 0, 1, 2, 3.5, 5.5, 9, INFINITY };
    const int u = k % N, v = k / N;
    const double radius = hypot(u, v);

    if (band == AVDN_RINGS)
        return (u > v) / square(1 + v);
    if (band > AVDN_RINGS)
        return (v > u) / square(1 + u);
    return fmax(fmin((radius - radii[band]) / (radii[band + 1] - radii[band]),
                     1 - (radius - radii[band + 1]) / (radii[band + 2] - radii[band + 1])), 0);
}

Tensor put_orders(const AvdnSteering *steering, double sigma)
{
    const Tensor orders = alloc_tensor(steering->network.width, steering->network.height,
                                       2 * AVDN_ORDERS * AVDN_CHANNELS);

    FOR_POINTS(orders, x, y)
    {
        for (int c = 0; c < orders.channels; c++) {
            const int order = c / AVDN_CHANNELS % AVDN_ORDERS;
            double *value   = point_at(orders, x, y) + c;

            *value = random_real(-1, 1) * (order == AVDN_ORDER_CONTROLS ? 1 : 0.25);
            if (order == AVDN_ORDER_NOISE && c % AVDN_CHANNELS == 0)
                *value += (2 * log2(fmax(sigma, 0.01)) - 3) / 4;
        }
    }
    put_tensor(steering->network.output, orders);
    return orders;
}

void put_levels(const AVBufferRef *buffer, Tensor levels)
{
    float *planes = bench_alloc(count_values(levels) * sizeof(*planes));

    FOR_POINTS(levels, x, y)
        for (int c = 0; c < levels.channels; c++)
        planes[(c * levels.height + y) * levels.width + x] = point_at(levels, x, y)[c];
    bench_upload(buffer, planes, count_values(levels) * sizeof(*planes));
}

double between_points(Tensor tensor, int channel, double x, double y)
{
    double sum = 0;

    FOR_POINTS(tensor, column, row)
        sum += fmax(1 - fabs(x - column), 0) * fmax(1 - fabs(y - row), 0) *
               point_at(tensor, column, row)[channel];
    return sum;
}

Orders orders_at(Tensor orders, int plane, double x, double y)
{
    const int count = AVDN_ORDERS * AVDN_CHANNELS;
    Orders found    = { .plane = plane, .shaped = 1 };

    for (int c = 0; c < count; c++)
        found.at[c / AVDN_CHANNELS][c % AVDN_CHANNELS] =
            between_points(orders, !!plane * count + c, x, y);
    return found;
}

double ordered_variance(const Orders *o)
{
    static const int sides[3] = { 0, -1, 1 };
    const double balance      = o->at[AVDN_ORDER_CONTROLS][AVDN_CONTROL_BALANCE];

    return o->pinned ? o->pinned :
           exp2(3 + 4 * o->at[AVDN_ORDER_NOISE][0] + sides[o->plane] * balance);
}

static double share_for(double variance)
{
    return av_clipd((variance - 0.04) / 0.06, 0, 1);
}

double noisiness(const Orders *o)
{
    return o->pinned ? 1 : share_for(ordered_variance(o));
}

void pin_orders(Orders *o, double variance)
{
    const double trust = share_for(exp2(3 + 4 * o->at[AVDN_ORDER_NOISE][0]));

    o->pinned = variance;
    for (int i = 0; i < AVDN_ORDER_NOISE * AVDN_CHANNELS && variance; i++)
        o->at[i / AVDN_CHANNELS][i % AVDN_CHANNELS] *= trust;
}

double ordered_divisor(const Orders *o, int p, int k)
{
    double octaves = log2(ordered_variance(o));

    if (!o->shaped)
        return ordered_variance(o);
    for (int band = 0; band < AVDN_BANDS; band++)
        octaves += 4 * o->at[p ? AVDN_ORDER_DIFFERENCE : AVDN_ORDER_MEAN][band] *
                   band_share(band, k);
    return exp2(av_clipd(octaves, -12, 20));
}

static void follow_controls(Shrinkage *s, const double *controls, enum Rule rule)
{
    const double pull = 1 / (1 + exp2(4 - 4 * controls[AVDN_CONTROL_PULL]));

    s->hints = controls + AVDN_CONTROL_HINTS;
    shrink_by_fit(s, rule);
    s->clean[0].at[0][0] -= pull * av_clipd(s->noisy[0].at[0][0], -2, 2);
    for (int m = 0; m < AVDN_MEMBERS; m++)
        s->weights[m] = av_clipd(s->weights[m] * exp2(controls[AVDN_CONTROL_WEIGHT]),
                                 1.0 / 511, 15.0 / 511);
}

void shrink_by_orders(Shrinkage *s, const Orders *o, const AvdnSweep *sweep)
{
    if (sweep->shrink == AVDN_SHRINK_FITTED)
        follow_controls(s, o->at[AVDN_ORDER_CONTROLS],
                        sweep->reads == AVDN_PILOT ? RULE_SECOND : RULE_FIRST);
    else
        shrink_by_threshold(s, sweep->shrink == AVDN_SHRINK_POOLED);

    for (int m = 0; m < AVDN_MEMBERS; m++) {
        for (int k = 0; k < AVDN_COEFFS; k++) {
            double *clean = &s->clean[m].at[k / N][k % N];

            *clean += (1 - noisiness(o)) * (s->noisy[m].at[k / N][k % N] - *clean);
        }
    }
}
