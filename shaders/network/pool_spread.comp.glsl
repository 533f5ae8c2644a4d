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
 * The second half of a pool. Each workgroup turns the partial sums of a head into
 * a mean for each key. A point gets a mix of those, by the softmax of its queries.
 */

#include "network_layout.h"

#define POOL_SPREAD_WORKGROUP 256, 1

#ifdef VULKAN

#define WORKGROUP POOL_SPREAD_WORKGROUP

#include "pool.glsl"

shared float sums[AVDN_CHANNELS][AVDN_CHANNELS + 1];

void add_parts()
{
    if (id < AVDN_POOL_SUMS) {
        float sum = 0.0;

        UNROLLED(part, AVDN_POOL_PARTS)
            sum += Sums(args.sums).v[sum_index(part, id)];
        sums[id / (AVDN_CHANNELS + 1)][id % (AVDN_CHANNELS + 1)] = sum;
    }
    barrier();
}

void main()
{
    int point     = invocation().x;
    int place     = head * args.points + point;
    real8 queries = load(AVDN_POOL_QUERIES, point);
    real8 result  = ZERO;
    float highest = -MAX_HALF;
    float total   = 0.0;

    add_parts();
    if (point >= args.points)
        return;

    UNROLLED(key, AVDN_CHANNELS)
        highest = max(highest, AT(queries, key));
    UNROLLED(key, AVDN_CHANNELS) {
        float share  = exp(AT(queries, key) - highest);
        float factor = share / sums[key][AVDN_CHANNELS];

        UNROLLED(i, AVDN_CHANNELS)
            AT(result, i) += factor * sums[key][i];
        total += share;
    }

    result /= total;
    if (args.adds != 0)
        result += unpack8(Tensor(args.destination).v[place]);
    Tensor(args.destination).v[place] = pack8(result);
}

#endif /* VULKAN */
