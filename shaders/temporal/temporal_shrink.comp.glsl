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
 * Takes the noise out of the mean, on one grid of patches: a Wiener filter in
 * the DCT, with the result of the sweeps as its pilot. The residual moves toward
 * that as far as the patch is seen to stand still. Each invocation has a sample,
 * and then a coefficient.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnTemporalShrinkArgs) {
    AvdnAddress pixels;
    AvdnAddress guide;
    AvdnAddress statistics;
    AvdnAddress bases;
    AvdnAddress means;
    AvdnAddress residual;  ///< added to
    int32_t     plane;     ///< of workgroup z = 0
    int32_t     grid[2];   ///< how far before the picture the first patch starts
    int32_t     count;     ///< of the pictures in the mean
    float       tolerance; ///< scales the variance that passes for noise
    float       strength;  ///< scales the sigma that is filtered for
    float       share;     ///< of the change that this grid makes
};

#define TEMPORAL_SHRINK_WORKGROUP 4 * AVDN_PATCH, AVDN_PATCH

#ifdef VULKAN

#define ARGS      AvdnTemporalShrinkArgs
#define WORKGROUP TEMPORAL_SHRINK_WORKGROUP

#include "../common.glsl"
#include "../noise/model.glsl"

ARRAY(Means, uvec2, 8);

/*
 * A patch is still up to the first of these, and moves from the second on. They
 * are in the variance of the mean. Noise gives the trend 1, and the distance of
 * the mean from the pilot about as much. From a ladder on still and moving clips.
 */
const vec2 TREND  = vec2(1.3, 2.2);
const vec2 MISFIT = vec2(1.8, 3.5);

const float MIN_VARIANCE = 1e-4;

shared vec3 tiles[2][LOCAL_Y][LOCAL_X];
shared float dct[AVDN_PATCH][AVDN_PATCH + 1]; /* [frequency][pixel] */

ivec2 local = ivec2(gl_LocalInvocationID.xy);
ivec2 own   = local % AVDN_PATCH;
int   left  = local.x - own.x;

/* Of the mean, the pilot and the trend. */
vec3 transform(vec3 samples)
{
    vec3 across = vec3(0.0), down = vec3(0.0);

    tiles[0][local.y][local.x] = samples;
    barrier();
    UNROLLED(i, AVDN_PATCH)
        across += dct[own.x][i] * tiles[0][local.y][left + i];
    tiles[1][local.y][local.x] = across;
    barrier();
    UNROLLED(i, AVDN_PATCH)
        down += dct[own.y][i] * tiles[1][i][local.x];
    return down;
}

/* Transforms the first value back, and takes the means of the others over the patch. */
vec3 transform_back(vec3 coefficients)
{
    vec3 across = vec3(0.0), down = vec3(0.0);

    tiles[0][local.y][local.x] = coefficients;
    barrier();
    UNROLLED(i, AVDN_PATCH)
        across += vec3(dct[i][own.x], vec2(1.0 / AVDN_PATCH)) * tiles[0][local.y][left + i];
    tiles[1][local.y][local.x] = across;
    barrier();
    UNROLLED(i, AVDN_PATCH)
        down += vec3(dct[i][own.y], vec2(1.0 / AVDN_PATCH)) * tiles[1][i][local.x];
    return down;
}

/* Of one sample of the mean. */
float mean_variance(int plane, ivec2 origin)
{
    origin = clamp(origin, ivec2(0), plane_size(plane) - AVDN_PATCH);
    return noise_variance(args.statistics, plane, patch_luma(args.guide, plane, origin)) *
           noise_gain(args.statistics, plane, origin) / args.count + MIN_VARIANCE;
}

void main()
{
    int plane  = args.plane + int(gl_WorkGroupID.z);
    ivec2 size = plane_size(plane);
    ivec2 p    = invocation() - ivec2(args.grid[0], args.grid[1]);
    int at     = sample_index(plane, clamp(min(max(p, ~p), 2 * size + ~p), ivec2(0), size - 1));
    uvec2 bits = Means(args.means).v[at];
    float code = SAMPLE(Samples(args.pixels).v[at]);
    vec3 given = vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x);

    if (left == 0)
        dct[own.y][own.x] = Bases(args.bases).v.rows[AVDN_SUBPEL / 2][own.y][own.x];

    vec3 found     = transform(vec3(code + given.x, code + given.z, given.y));
    float mean     = found.x, pilot = found.y, trend = found.z;
    int k          = own.y * AVDN_PATCH + own.x;
    float variance = mean_variance(plane, p - own);
    float noise    = variance * noise_spectrum(args.statistics, plane, k) *
                     args.strength * args.strength + MIN_VARIANCE;
    float gain     = k == 0 ? 1.0 : pilot * pilot / (pilot * pilot + noise);

    vec3 back   = transform_back(vec3(gain * mean - pilot, trend * trend,
                                      (mean - pilot) * (mean - pilot)));
    vec2 ratios = back.yz / (variance * max(args.tolerance, 1.0));
    float still = (1.0 - smoothstep(TREND.x, TREND.y, ratios.x)) *
                  (1.0 - smoothstep(MISFIT.x, MISFIT.y, ratios.y));

    if (inside(p, size) && still > 0.0)
        Residuals(args.residual).v[at] =
            float16_t(clamp(float(Residuals(args.residual).v[at]) + args.share * still * back.x,
                            -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL));
}

#endif /* VULKAN */
