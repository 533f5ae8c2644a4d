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
 * Sums up the noise that the network has found, as the model of a picture, or gives
 * that what the user pinned. A workgroup has a plane, and looks at an even grid of points.
 */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerSurveyArgs) {
    AvdnAddress orders;
    AvdnAddress levels;
    AvdnAddress bands;
    AvdnAddress bases;
    AvdnAddress statistics; ///< gets the model
    AvdnAddress report;     ///< gets it too
    float       sigma[3];   ///< pinned by the user, or 0
    float       rho;
};

#define STEER_SURVEY_WORKGROUP 256, 1

#ifdef VULKAN

#define ARGS      AvdnSteerSurveyArgs
#define WORKGROUP STEER_SURVEY_WORKGROUP

#include "../common.glsl"
#include "orders.glsl"

const ivec2 GRID   = ivec2(64, 32);
const int   SLICES = LOCAL_X / AVDN_NOISE_BINS;

/* Noise in less of the picture than this counts only in proportion. */
const float LEAST_SHARE = 0.25;

/* The variance, as the upper bits of a float, and then the noisiness and the bin in four each. */
shared uint found[GRID.x * GRID.y];
shared vec4 sums[LOCAL_X];

int id    = int(gl_LocalInvocationID.x);
int plane = int(gl_WorkGroupID.z);

/* Of the invocations whose numbers are `apart` apart. */
vec4 sum_of(vec4 value, int apart)
{
    barrier();
    sums[id] = value;
    LOOP(level, findMSB(LOCAL_X / apart)) {
        int gap = LOCAL_X / 2 >> level;

        barrier();
        if (id < gap)
            sums[id] += sums[id + gap];
    }
    barrier();
    return sums[id % apart];
}

/*
 * The variance of a point, but no more than a group there is filtered for. In clean water or
 * leaves, the network can name a noise and yet order next to nothing done about it.
 */
float acted_variance(ivec2 point)
{
    mat2x4 mean       = load_orders(args.orders, plane, AVDN_ORDER_MEAN, point);
    mat2x4 difference = load_orders(args.orders, plane, AVDN_ORDER_DIFFERENCE, point);
    float share       = 0.0;

    UNROLLED(ring, AVDN_RINGS) {
        vec2 shares = VARIANCE_OF(OCTAVES * vec2(ORDER(mean, ring), ORDER(difference, ring)));

        share += Bands(args.bands).v.sizes[ring] * mix(shares.y, shares.x, 1.0 / AVDN_MEMBERS);
    }
    return variance_at(args.orders, plane, point) * min(share, 1.0);
}

/* Fills `found`, and returns the shapes of its points, weighed by their noise. */
mat2x4 visit(ivec2 points, ivec2 grid)
{
    mat2x4 shapes = mat2x4(0.0);

    for (int i = id; i < grid.x * grid.y; i += LOCAL_X) {
        ivec2 point    = (2 * ivec2(i % grid.x, i / grid.x) + 1) * points / (2 * grid);
        mat2x4 noise   = load_orders(args.orders, plane, AVDN_ORDER_NOISE, point);
        float variance = acted_variance(point);
        float luma     = Levels(args.levels).v[point_index(0, point)];
        uint share     = uint(15.0 * noisiness(variance) + 0.5);
        uint bin       = uint(clamp(luma / 256.0 * AVDN_NOISE_BINS, 0.0, AVDN_NOISE_BINS - 1.0));

        found[i]   = bitfieldInsert(floatBitsToUint(variance), share << 4 | bin, 0, 8);
        noise[0].x = 1.0;
        shapes    += noise * (variance * share / 15.0);
    }
    return shapes;
}

/* The variances that lie in a bin, and their count. */
vec2 count_bin(int count)
{
    vec2 sum = vec2(0.0);

    for (int i = id / AVDN_NOISE_BINS; i < count; i += SLICES)
        if (bitfieldExtract(found[i], 0, 4) == id % AVDN_NOISE_BINS)
            sum += vec2(uintBitsToFloat(found[i]), 1.0) * bitfieldExtract(found[i], 4, 4) / 15.0;
    return sum;
}

/* The variance of frequency u when neighbours correlate by rho. */
float pinned_gain(int u)
{
    float sum = 0.0;

    LOOP(i, AVDN_PATCH) {
        float correlation = 1.0;

        for (int j = i; j < AVDN_PATCH; j++, correlation *= args.rho)
            sum += (j == i ? 1.0 : 2.0) * correlation *
                   Bases(args.bases).v.rows[AVDN_SUBPEL / 2][u][i] *
                   Bases(args.bases).v.rows[AVDN_SUBPEL / 2][u][j];
    }
    return sum;
}

/*
 * What a variance of 1 in coefficient k adds to the squared jumps between neighbours, which
 * the DCT diagonalises. Along a row of 8, their expectation is 14 sigma^2 (1 - rho).
 */
float jump_energy(int k)
{
    return 2.0 - cos(PI / 8 * (k / AVDN_PATCH)) - cos(PI / 8 * (k % AVDN_PATCH));
}

void main()
{
    ivec2 points  = (plane_size(0) + AVDN_PATCH - 1) / AVDN_PATCH;
    ivec2 grid    = min(points, GRID);
    int k         = id % AVDN_COEFFS;
    mat2x4 shape  = visit(points, grid);
    float pinned  = args.sigma[plane] * args.sigma[plane];
    float octaves = 0.0;

    UNROLLED(i, 2)
        shape[i] = sum_of(shape[i], 1);
    UNROLLED(band, AVDN_BANDS - 1)
        octaves += OCTAVES * ORDER(shape, band + 1) * Bands(args.bands).v.shares[band + 1][k];

    vec2 own       = count_bin(grid.x * grid.y);
    vec2 bin       = sum_of(vec4(own, 0.0, 0.0), AVDN_NOISE_BINS).xy;
    float energy   = pinned > 0.0 ? pinned_gain(k / AVDN_PATCH) * pinned_gain(k % AVDN_PATCH) :
                                    VARIANCE_OF(octaves / max(shape[0].x, 1e-9));
    vec4 totals    = sum_of(vec4(own, float(id == k) * energy * vec2(1.0, jump_energy(k))), 1);
    float variance = totals.x / max(totals.y, LEAST_SHARE * grid.x * grid.y);
    float curve    = (bin.x + variance) / (bin.y + 1.0); /* An empty bin gets the mean. */
    float mean     = totals.z / AVDN_COEFFS;
    float rho      = 1.0 - totals.w / (mean * 14.0 * AVDN_PATCH);

    if (pinned > 0.0)
        variance = curve = pinned;

    UNROLLED(copy, 2) {
        Statistics to = Statistics(copy == 0 ? args.statistics : args.report);

        if (id == k)
            to.v.noise[plane].spectrum[k] = energy / mean;
        if (id < AVDN_NOISE_BINS)
            to.v.noise[plane].curve[id] = curve;
        if (id == 0) {
            to.v.noise[plane].variance = variance;
            to.v.noise[plane].rho      = variance > 0.0 ? rho : 0.0;
        }
    }
}

#endif /* VULKAN */
