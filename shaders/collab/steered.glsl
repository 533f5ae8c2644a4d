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
 * The noise of a group, as the steering network has ordered it. Part of
 * collab.comp.glsl. tools/train/steer/sweep.py does the same.
 */

#include "../steer/orders.glsl"
#include "shrink_weights.glsl"

#if PILOT
#define WEIGHTS(name) second_##name
#else
#define WEIGHTS(name) first_##name
#endif

/* In sigmas: the furthest that the mean of a group is pulled. */
const float MAX_PULL = 2.0;

/* Packed sums hold no more, and unpacked ones must weigh alike. */
const float LEAST_SHARE = 1.0 / AVDN_WEIGHT_ONE(1);
const float MOST_SHARE  = AVDN_MAX_WEIGHT(1) * LEAST_SHARE;

const int TRUNK_UNITS  = WEIGHTS(trunk_bias).length();
const int TRUNK_INPUTS = WEIGHTS(trunk).length() / TRUNK_UNITS;

/* What a group needs of the orders round it. More would leave RDNA 3 room for fewer groups. */
struct Orders {
    real shapes[2][AVDN_BANDS]; /* in octaves: AVDN_ORDER_MEAN and AVDN_ORDER_DIFFERENCE */
    real biases[TRUNK_UNITS];   /* of the rule's trunk, with the hints and the searched */
    real weight;
    real pull;
    real noisiness;             /* the share of its change that the group gets */
};

shared Orders orders[GROUPS];

float corner_share(vec2 place, ivec2 corner)
{
    vec2 shares = mix(1.0 - fract(place), fract(place), bvec2(corner));

    return shares.x * shares.y;
}

/* The share of the other members that were searched for, and not found along the track. */
float searched_share(int own)
{
    int centre = source_slot(members[own].sources[0]), count = 0;

    UNROLLED(m, AVDN_MEMBERS - 1)
        count += int(source_slot(members[own].sources[1 + m]) == centre);
    return GROUPING == AVDN_GROUPING_BEST ? 1.0 : count / (AVDN_MEMBERS - 1.0);
}

void keep_controls(int own, mat2x4 controls, float searched)
{
    UNROLLED(t, TRUNK_UNITS) {
        float bias = WEIGHTS(trunk_bias)[t] +
                     WEIGHTS(trunk)[t * TRUNK_INPUTS + TRUNK_SEARCHED_REST] * searched;

        UNROLLED(i, AVDN_HINTS)
            bias += ORDER(controls, AVDN_CONTROL_HINTS + i) * WEIGHTS(hints)[t * AVDN_HINTS + i];
        orders[own].biases[t] = real(bias);
    }
    orders[own].weight = real(exp2(min(ORDER(controls, AVDN_CONTROL_WEIGHT), 15.0)));
    orders[own].pull   = real(1.0 / (1.0 + exp2(4.0 - 4.0 * ORDER(controls, AVDN_CONTROL_PULL))));
}

/*
 * The first lanes of a group take a plane of orders each. That of the controls also sets the
 * levels of the group, with no noise if it is not `present`. Its reference lies at `origin`.
 */
void take_orders(int plane, int own, int m, ivec2 origin, bool present)
{
    vec2 place  = place_of(plane, origin);
    mat2x4 sum  = mat2x4(0.0);
    vec2 pins   = vec2(args.pinned[0], args.pinned[1]);
    float noise = 0.0, around = 0.0, pinned = plane == 2 ? pins.y : pins.x;

    UNROLLED(i, 4) {
        ivec2 corner = ivec2(i & 1, i >> 1), point = ivec2(floor(place)) + corner;
        float share  = corner_share(place, corner);

        sum    += share * load_orders(args.orders, plane, min(m, AVDN_ORDER_CONTROLS), point);
        noise  += share * ORDER(load_orders(args.orders, plane, AVDN_ORDER_NOISE, point), 0);
        around += share * Levels(args.around).v[point_index(plane, point)];
    }

    /* Where the network sees no noise, its orders mean nothing, and a pinned one is white. */
    if (pinned > 0.0)
        sum *= noisiness(exp2(noise_octaves(0, noise, 0.0)));

    if (m <= AVDN_ORDER_DIFFERENCE) {
        UNROLLED(band, AVDN_BANDS)
            orders[own].shapes[m][band] = real(OCTAVES * ORDER(sum, band));
    } else if (m == AVDN_ORDER_CONTROLS) {
        float variance = exp2(noise_octaves(plane, noise, ORDER(sum, AVDN_CONTROL_BALANCE)));
        float share    = pinned > 0.0 ? 1.0 : noisiness(variance);

        if (FITTED)
            keep_controls(own, sum, searched_share(own));
        variance              = pinned > 0.0 ? pinned * pinned : variance;
        orders[own].noisiness = real(share);
        levels[own]           = vec2(present && share > 0.0 ? variance : 0.0, around);
    }
}

/*
 * Where a frequency lies among the bands. A ring of 1.5 is half in ring 1 and half
 * in ring 2. The share of an axis is positive for the horizontal one.
 */
uint bands_of(int k)
{
#define SHARE(band) Bands(args.bands).v.shares[band][k]
    float ring = 0.0;

    UNROLLED(band, AVDN_RINGS)
        ring += band * SHARE(band);
    return packSnorm2x16(vec2(ring / AVDN_BANDS, SHARE(AVDN_RINGS) - SHARE(AVDN_RINGS + 1)));
}

#define SHAPE(band) float(orders[group].shapes[order][band])

/* Of this lane's two frequencies. The shapes that were ordered suit only the fitted rule. */
vec2 ordered_variances(int order)
{
    vec2 octaves;

    if (!FITTED || args.shaped == 0)
        return levels[group].x * uintBitsToFloat(spectrum[cluster][lane]);

    UNROLLED(i, 2) {
        vec2 at = unpackSnorm2x16(spectrum[cluster][lane][i]) * vec2(AVDN_BANDS, 1.0);

        octaves[i] = mix(SHAPE(int(at.x)), SHAPE(int(at.x) + 1), fract(at.x)) +
                     SHAPE(AVDN_RINGS + int(at.y < 0.0)) * abs(at.y);
    }
    return VARIANCE_OF(log2(max(levels[group].x, 1e-20)) + octaves);
}

/* Turns the pull into the change to the DC of the mean, given in sigmas from the level round it. */
void pull_on(real dc)
{
    orders[group].pull *= -real(clamp(float(dc), -MAX_PULL, MAX_PULL));
}

float ordered_share(float share)
{
    return clamp(share * float(orders[group].weight), LEAST_SHARE, MOST_SHARE);
}
