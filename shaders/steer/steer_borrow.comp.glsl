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
 * Moves the orders of a neighbour, and the levels that go with them, to the points of the centre.
 * A point follows its track, unless it matches far better where it stands, as a logo does.
 * A spark or a small ball that only the centre shows has not been judged, so it is spared.
 */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerBorrowArgs) {
    AvdnAddress guides[2]; ///< of the centre and of the lender
    AvdnAddress tracks;    ///< of the centre
    AvdnAddress orders[2]; ///< the lender's; and the centre's, written
    AvdnAddress around[2]; ///< likewise
    AvdnAddress changes;   ///< written: the mean squared error of each match; 0 if it is drawn
    int32_t     lender;    ///< its slot
};

#define STEER_BORROW_WORKGROUP 16, 8

#ifdef VULKAN

#define ARGS      AvdnSteerBorrowArgs
#define WORKGROUP STEER_BORROW_WORKGROUP
#define TILE      1

#include "../common.glsl"
#include "../motion/match.glsl"
#include "../motion/vectors.glsl"
#include "orders.glsl"

STATIC_ASSERT(the_weight_is_first, AVDN_CONTROL_WEIGHT == 0);

/* Noise alone seldom makes the error of one patch this many times that of another. */
const float FAR_BETTER = 2.0;

/* A point is new from the first to the second of these: octaves of its error over the usual. */
const vec2 NEW = vec2(1.0, 2.0);

/* The octaves that this adds to the orders of luma: its mean, its differences and its weight. */
const vec3 SPARING = vec3(-0.5, -3.0, 2.0);

/* The mean squared error of a patch of the lender, and its variance. */
vec2 match_at(ivec2 origin)
{
    Sums sums = match_patch(args.guides[1], guide_index(0, origin));
    vec3 mean = vec3(squared_distance(sums), sums.squares, sums.pixels) / AVDN_COEFFS;

    return vec2(mean.x, mean.y - mean.z * mean.z);
}

/* From 0 to 1. Noise, the detail of its match, or motion that fails all round explain an error. */
float newness(ivec2 point, vec2 match, float noise)
{
    float beside = 0.0;

    UNROLLED(i, 4)
        beside += vector_error(load_vector(args.tracks, 0, args.lender, point + 2 * to_side(i)));

    float usual = max(2.0 * noise, max(match.y, beside / 4.0));
    return smoothstep(NEW.x, NEW.y, log2(max(match.x / usual, 1.0)));
}

uint raised(uint halves, vec2 by)
{
    return packHalf2x16(unpackHalf2x16(halves) + by);
}

void spare(inout uvec4 orders[2 * AVDN_ORDERS], vec3 by)
{
    UNROLLED(i, AVDN_RINGS / 2)
        UNROLLED(order, AVDN_ORDER_DIFFERENCE + 1)
            orders[order][i] = raised(orders[order][i], vec2(by[order] / OCTAVES));
    orders[AVDN_ORDER_CONTROLS].x = raised(orders[AVDN_ORDER_CONTROLS].x, vec2(by.z, 0.0));
}

/* The top bit of a byte of the sum is set unless that byte of the difference is 0. */
bool is_drawn()
{
    int steps = 0;

    UNROLLED(y, AVDN_PATCH - 1) {
        uvec2 change = reference[y] ^ reference[y + 1];
        ivec2 counts = bitCount(((change & 0x7F7F7F7Fu) + 0x7F7F7F7Fu | change) & 0x80808080u);

        steps += counts.x + counts.y;
    }
    return steps <= (1.0 - AVDN_DRAWN_SHARE) * (AVDN_COEFFS - AVDN_PATCH);
}

void main()
{
    ivec2 point = invocation(), origin = point * AVDN_PATCH;
    uvec4 orders[2 * AVDN_ORDERS];
    vec3 around;

    if (!inside(point, POINTS))
        return;

    UNROLLED(y, AVDN_PATCH)
        reference[y] = load_row(args.guides[0], guide_index(0, origin), y).xy;

    uvec2 vector = load_vector(args.tracks, 0, args.lender, point);
    ivec2 target = clamp(origin + whole_pixels(vector_offset(vector)), ivec2(0),
                         (POINTS - 1) * AVDN_PATCH);
    vec2 moving  = match_at(target), standing = match_at(origin);
    bool stands  = FAR_BETTER * standing.x <= moving.x;
    vec2 match   = stands ? standing : moving;
    ivec2 from   = stands ? point : (target + AVDN_PATCH / 2) / AVDN_PATCH;

    /* All loads come before the first store, or each would wait for the last. */
    UNROLLED(i, 2 * AVDN_ORDERS)
        orders[i] = Points(args.orders[0]).v[point_index(i, from)];
    UNROLLED(plane, 3)
        around[plane] = Levels(args.around[0]).v[point_index(plane, from)];
    spare(orders, SPARING * newness(point, match, variance_at(args.orders[0], 0, from)));

    UNROLLED(i, 2 * AVDN_ORDERS)
        Points(args.orders[1]).v[point_index(i, point)] = orders[i];
    UNROLLED(plane, 3)
        Levels(args.around[1]).v[point_index(plane, point)] = around[plane];
    Levels(args.changes).v[point_index(0, point)] = is_drawn() ? 0.0 : match.x;
}

#endif /* VULKAN */
