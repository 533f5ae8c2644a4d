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

/* The features of a point that come from its surroundings and its motion. */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerContextArgs) {
    AvdnAddress levels;
    AvdnAddress tracks;
    AvdnAddress features; ///< written
    AvdnAddress around;   ///< written: the mean of the levels round each point
    int32_t     nearest;  ///< the slot of the nearest neighbour
    int32_t     count;    ///< of the neighbours
    int32_t     balanced; ///< the two nearest lie on either side of the centre
    int32_t     second;   ///< the orders are for a sweep that has a pilot
};

#define STEER_CONTEXT_WORKGROUP 16, 8

#ifdef VULKAN

#define ARGS      AvdnSteerContextArgs
#define WORKGROUP STEER_CONTEXT_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "points.glsl"

/* Blotches of colour are wider than any grain of luma. */
const int LUMA_REACH   = 1;
const int CHROMA_REACH = 3;

/* The mean of the levels round a point, less its own, and their variance. */
vec2 surroundings(int plane, ivec2 point, float own, int reach)
{
    vec3 sums = vec3(0.0);

    LOOP(y, 2 * reach + 1) {
        UNROLLED(x, 2 * reach + 1) {
            ivec2 offset = ivec2(x, y) - reach;
            vec2 weights = mix(vec2(1.0), vec2(0.5), equal(abs(offset), ivec2(CHROMA_REACH)));
            float level  = Levels(args.levels).v[point_index(plane, point + offset)] - own;

            sums += weights.x * weights.y * vec3(level, level * level, 1.0);
        }
    }
    sums /= sums.z;
    return vec2(sums.x, max(sums.y - sums.x * sums.x, 0.0));
}

/* The speed of a point, and how far the vectors beside it differ, in pixels; and its error. */
vec3 motion_at(ivec2 point)
{
    if (args.count == 0)
        return vec3(0.0);

    uvec2 vector = load_vector(args.tracks, 0, args.nearest, point);
    float spread = 0.0;

    UNROLLED(i, 4) {
        uvec2 beside = load_vector(args.tracks, 0, args.nearest, point + to_side(i));

        spread += length(vec2(vector_offset(beside) - vector_offset(vector))) / 4.0;
    }
    return vec3(vec2(length(vec2(vector_offset(vector))), spread) / AVDN_SUBPEL,
                min(vector_error(vector), 65504.0));
}

void main()
{
    ivec2 point = invocation();
    vec3 levels, offsets, variances;

    if (!inside(point, POINTS))
        return;

    UNROLLED(plane, 3) {
        levels[plane] = Levels(args.levels).v[point_index(plane, point)];

        vec2 found = surroundings(plane, point, levels[plane],
                                  plane == 0 ? LUMA_REACH : CHROMA_REACH);

        Levels(args.around).v[point_index(plane, point)] = levels[plane] + found.x;
        offsets[plane]   = found.x;
        variances[plane] = found.y;
    }

    vec3 motion = motion_at(point);

    /* Energies are those of a block's DC. */
    Points(args.features).v[point_index(AVDN_FEATURE_LEVELS, point)] = pack_features(mat2x4(
        LOG_ENERGY(AVDN_COEFFS * offsets * offsets), LOG_ENERGY(AVDN_COEFFS * variances),
        abs(levels.yz - 128.0) / 32.0));
    Points(args.features).v[point_index(AVDN_FEATURE_MOTION, point)] = pack_features(mat2x4(
        LOG_ENERGY(motion.z / 2.0), clamp(levels.x / 64.0 - 2.0, -2.0, 2.0),
        log2(motion.xy + 0.125) / 3.0,
        args.count == 0, 2.0 / (args.count + 1), args.balanced, args.second));
}

#endif /* VULKAN */
