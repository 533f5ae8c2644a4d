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

/* Writes the noise map of a picture, which noise_map.glsl describes, from its orders. */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerMapArgs) {
    AvdnAddress features;
    AvdnAddress orders;
    AvdnAddress changes;    ///< since the picture that lent those; else 0
    AvdnAddress statistics; ///< with the noise that they give the whole picture
    AvdnAddress map;        ///< written
    float       sigma[3];   ///< pinned by the user, or 0
};

#define STEER_MAP_WORKGROUP 16, 8

#ifdef VULKAN

#define ARGS      AvdnSteerMapArgs
#define WORKGROUP STEER_MAP_WORKGROUP

#include "../common.glsl"
#include "noise_map.glsl"
#include "orders.glsl"

/* The mean of the steps between the rows of lettering, in codes. */
const float MIN_STEP = 6.0;

/* A pinned sigma overrules the network where that finds no noise, but not in or beside text. */
bool is_lettered(ivec2 point)
{
    float steps = -MAX_FEATURE, flat_share = 0.0;

    UNROLLED(i, 9) {
        ivec2 beside = point + ivec2(i % 3, i / 3) - 1;
        uvec4 bits   = Points(args.features).v[point_index(AVDN_FEATURE_SAMPLES, beside)];

        steps       = max(steps, unpackHalf2x16(bits.x).x);
        flat_share += (unpackHalf2x16(bits.y).y + 1.0) / 18.0;
    }
    return flat_share >= AVDN_DRAWN_SHARE && steps >= LOG_ENERGY(MIN_STEP * MIN_STEP);
}

/* What was clean in the lender may have gone since, as a caption does, and have bared the noise. */
vec3 bared_sigmas(ivec2 point)
{
    vec3 variances = vec3(0.0);

    UNROLLED(plane, PLANES)
        variances[plane] = Statistics(args.statistics).v.noise[plane].variance;
    return sqrt(variances) * float(Levels(args.changes).v[point_index(0, point)] > variances.x);
}

void main()
{
    ivec2 point = invocation();
    vec3 sigmas;

    if (!inside(point, POINTS))
        return;

    UNROLLED(plane, 3) {
        float variance = variance_at(args.orders, plane, point);

        sigmas[plane] = noisiness(variance) > 0.0 ? sqrt(variance) : 0.0;
    }
    if (present(args.changes) && sigmas.x == 0.0)
        sigmas = max(sigmas, bared_sigmas(point));

    vec3 pinned = vec3(args.sigma[0], args.sigma[1], args.sigma[2]);
    if (pinned != vec3(0.0) && (sigmas.x > 0.0 || !is_lettered(point)))
        sigmas = mix(sigmas, pinned, greaterThan(pinned, vec3(0.0)));

    NoiseMap(args.map).v[point_index(0, point)] =
        uvec2(packHalf2x16(sigmas.xy), packHalf2x16(sigmas.zz));
}

#endif /* VULKAN */
