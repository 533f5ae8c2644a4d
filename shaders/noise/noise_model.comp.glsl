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
 * The noise that a picture is filtered for: the mean of the measurements in its
 * window, or what the user pinned. Workgroup z is the plane.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnNoiseModelArgs) {
    AvdnAddress slots;      ///< an AvdnSlotTable, for the measurements in its statistics
    AvdnAddress statistics; ///< of the centre; gets the model
    AvdnAddress report;     ///< gets it too
    AvdnAddress bases;
    int32_t     count;      ///< of the statistics in the table
    float       sigma[3];   ///< pinned by the user, or 0
    float       rho;
};

/* An invocation has a zone. The first ones also have a coefficient, and the others repeat those. */
#define NOISE_MODEL_WORKGROUP AVDN_ZONES, 1

#ifdef VULKAN

#pragma parameter MAX_COUNT /* the most that args.count may be */

#define ARGS      AvdnNoiseModelArgs
#define WORKGROUP NOISE_MODEL_WORKGROUP

#include "../common.glsl"
#include "correlation.glsl"
#include "grid.glsl"

/*
 * Measurements count if their variance is close to this quantile of all. It
 * lies high because a picture that nearly repeats the last measures far too little.
 */
const float PIVOT_QUANTILE = 0.7;
const float LOWEST_RATIO   = 0.4;
const float HIGHEST_RATIO  = 1.5;

/* A spectrum from no more patches than this is half smoothed. */
const float FEW_PATCHES = 200.0;

shared float variances[AVDN_MAX_SLOTS];
shared int   sources[AVDN_MAX_SLOTS];
shared int   graphics[AVDN_MAX_SLOTS];
shared float spectrum[AVDN_COEFFS];
shared uint  pivot_bits;
shared float counts[AVDN_COEFFS];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);
int k     = id % AVDN_COEFFS;

#define MEASURED(n) Statistics(SlotTable(args.slots).v.statistics[n]).v.measured[plane]

#include "model_zones.glsl"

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

/* The least variance that enough of the others do not exceed. */
float pivot_variance(int source)
{
    int count = 0, rank = 0;

    UNROLLED(i, MAX_COUNT) {
        bool alike = i < args.count && sources[i] == source;
        count += int(alike);
        rank  += int(alike && variances[i] <= variances[min(id, args.count - 1)]);
    }
    if (id < args.count && sources[id] == source && rank >= PIVOT_QUANTILE * count)
        atomicMin(pivot_bits, floatBitsToUint(variances[id]));
    barrier();
    return uintBitsToFloat(pivot_bits);
}

/*
 * Returns this invocation's value of the spectrum and of the curve, and the
 * variance. Sets a bit for each measurement that counts.
 */
vec3 combine(inout uint counted, inout int is_graphics)
{
    vec3 values[MAX_COUNT]; /* spectrum, curve, patches of the bin */

    /* Unrolled and first, so that the waits for them overlap. */
    UNROLLED(i, MAX_COUNT) {
        int n     = min(i, args.count - 1);
        int bin   = id % AVDN_NOISE_BINS;
        values[i] = vec3(MEASURED(n).noise.spectrum[k], MEASURED(n).noise.curve[bin],
                         MEASURED(n).patches[bin]);
    }
    if (id == 0)
        pivot_bits = ~0u;
    if (id < args.count) {
        variances[id] = MEASURED(id).noise.variance;
        sources[id]   = MEASURED(id).source;
        graphics[id]  = MEASURED(id).noise.graphics;
    }
    barrier();

    int source = AVDN_NOISE_UNKNOWN;
    for (int i = 0; i < args.count; i++)
        source = max(source, sources[i]);
    float pivot = pivot_variance(source);

    vec3 sum      = vec3(0.0);
    vec3 weights  = vec3(1e-30);
    float patches = 0.0;
    UNROLLED(i, MAX_COUNT) {
        if (i < args.count && source != AVDN_NOISE_UNKNOWN && sources[i] == source &&
            variances[i] >= LOWEST_RATIO * pivot && variances[i] <= HIGHEST_RATIO * pivot) {
            vec3 weight = vec3(1.0, 1.0 + values[i].z, 1.0);
            sum     += weight * vec3(values[i].xy, variances[i]);
            weights += weight;
            patches += values[i].z;
            counted |= 1u << i;
            is_graphics |= graphics[i];
        }
    }
    vec3 mean = sum / weights;

    if (id == k) {
        spectrum[k] = source == AVDN_NOISE_UNKNOWN ? 1.0 : mean.x;
        counts[k]   = patches;
    }
    barrier();

    patches = 0.0;
    UNROLLED(bin, AVDN_NOISE_BINS)
        patches += counts[bin];
    float near = 0.0;
    UNROLLED(i, 9) {
        ivec2 at = ivec2(k % AVDN_PATCH + i % 3, k / AVDN_PATCH + i / 3) - 1;
        at       = clamp(at, 0, AVDN_PATCH - 1);
        near += spectrum[at.y * AVDN_PATCH + at.x] / 9.0;
    }
    mean.x = mix(near, spectrum[k], patches / (patches + FEW_PATCHES));
    return mean;
}

void main()
{
    float sigma     = args.sigma[plane];
    uint counted    = 0;
    int is_graphics = 0;
    vec3 noise;

    if (sigma > 0.0)
        noise = vec3(pinned_gain(k / AVDN_PATCH) * pinned_gain(k % AVDN_PATCH),
                     vec2(sigma * sigma));
    else
        noise = combine(counted, is_graphics);

    vec2 sums  = workgroup_sum(id == k ? noise.x * vec2(1.0, jump_energy(k)) : vec2(0.0));
    float mean = sums.x / AVDN_COEFFS;
    float rho  = noise.z <= 0.0 ? 0.0 : correlation_of(sums.y, mean);
    noise.yz *= write_zones(counted, rho);

    UNROLLED(copy, 2) {
        Statistics to = Statistics(copy == 0 ? args.statistics : args.report);
        if (id == k)
            to.v.noise[plane].spectrum[k] = noise.x / mean;
        if (id < AVDN_NOISE_BINS)
            to.v.noise[plane].curve[id] = noise.y;
        if (id == 0) {
            to.v.noise[plane].graphics = is_graphics;
            to.v.noise[plane].variance = noise.z;
            to.v.noise[plane].rho      = rho;
        }
    }
}

#endif /* VULKAN */
