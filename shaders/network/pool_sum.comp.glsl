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

/*
 * The first half of a pool: sums of the values, weighted by each key. A workgroup
 * takes one part of the points of one head, and an invocation one key of some of
 * those. The order of all sums is fixed.
 */

#include "network_layout.h"

#define POOL_SUM_WORKGROUP 256, 1

#ifdef VULKAN

#define WORKGROUP POOL_SUM_WORKGROUP

#include "pool.glsl"

const int AT_ONCE = LOCAL_X / AVDN_CHANNELS; /* points */
const int RUN     = 4;                       /* points of an invocation whose loads overlap */
const int STRIDE  = AVDN_POOL_PARTS * AT_ONCE;

/* Here tanh is 1 to a float. Drivers that make it of exp overflow further out. */
const float SATURATED = 10.0;

shared float sums[AT_ONCE][AVDN_POOL_SUMS];

float weight_of(int point, int key)
{
    real8 keys = load(AVDN_POOL_KEYS, point);
    float own  = 0.0;

    UNROLLED(i, AVDN_CHANNELS)
        own = i == key ? AT(keys, i) : own;
    own = AVDN_POOL_MAX_KEY * tanh(clamp(own / AVDN_POOL_MAX_KEY, -SATURATED, SATURATED));
    return point < args.points ? exp(own) : 0.0;
}

void main()
{
    int part     = workgroup().x;
    int key      = id % AVDN_CHANNELS;
    int row      = id / AVDN_CHANNELS;
    real8 values = ZERO;
    float total  = 0.0;

    for (int first = part * AT_ONCE * RUN; first < args.points; first += STRIDE * RUN) {
        UNROLLED(i, RUN) {
            int point    = first + i * AT_ONCE + row;
            float weight = weight_of(point, key);

            values = mad8(load(AVDN_POOL_VALUES, point), weight, values);
            total += weight;
        }
    }

    UNROLLED(i, AVDN_CHANNELS)
        sums[row][key * (AVDN_CHANNELS + 1) + i] = AT(values, i);
    sums[row][key * (AVDN_CHANNELS + 1) + AVDN_CHANNELS] = total;
    barrier();

    if (id < AVDN_POOL_SUMS) {
        float sum = 0.0;

        UNROLLED(i, AT_ONCE)
            sum += sums[i][id];
        Sums(args.sums).v[sum_index(part, id)] = sum;
    }
}

#endif /* VULKAN */
