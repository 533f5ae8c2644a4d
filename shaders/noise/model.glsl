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
 * How other stages read the noise model of a picture. Coefficient k of a patch
 * has the variance noise_variance() * noise_gain() * noise_spectrum().
 */

#include "grid.glsl"

/* The bin of the curve below a luma, and the share of the way to the next. */
vec2 curve_position(float luma)
{
    float at  = clamp(luma * (AVDN_NOISE_BINS / 256.0) - 0.5, 0.0, AVDN_NOISE_BINS - 1.0);
    float bin = min(floor(at), AVDN_NOISE_BINS - 2.0);
    return vec2(bin, at - bin);
}

/* The variance of a sample of a plane, where the picture has this luma. */
float noise_variance(AvdnAddress statistics, int plane, float luma)
{
    vec2 bin = curve_position(luma);
    return mix(Statistics(statistics).v.noise[plane].curve[int(bin.x)],
               Statistics(statistics).v.noise[plane].curve[int(bin.x) + 1], bin.y);
}

/* The factor on that for the patch at a point of the plane. It is 1 where noise is even. */
float noise_gain(AvdnAddress statistics, int plane, ivec2 origin)
{
    vec2 thinning = vec2(sampled_count(plane)) / max(patch_count(plane), 1);
    vec2 sampled  = vec2(origin - GRID_START) / AVDN_PATCH * thinning;
    vec2 at       = clamp((sampled + 0.5) / AVDN_ZONE - 0.5, vec2(0.0), zone_count(plane) - 1.0);
    vec4 corners;

    UNROLLED(i, 4) {
        ivec2 zone = min(ivec2(at) + ivec2(i & 1, i >> 1), zone_count(plane) - 1);
        corners[i] = Statistics(statistics).v.gains[plane][zone.y * AVDN_ZONE_COLUMNS + zone.x];
    }
    corners.xy = mix(corners.xy, corners.zw, fract(at.y));
    return exp2(mix(corners.x, corners.y, fract(at.x)));
}

/* Over the coefficients of the DCT, row by row, it has a mean of 1. */
float noise_spectrum(AvdnAddress statistics, int plane, int k)
{
    return Statistics(statistics).v.noise[plane].spectrum[k];
}

/* The same spectrum for those who use no DCT: how neighbouring samples correlate. */
float noise_correlation(AvdnAddress statistics, int plane)
{
    return Statistics(statistics).v.noise[plane].rho;
}
