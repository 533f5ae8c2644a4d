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
 * The present guess of the noise, which a workgroup holds in shared memory.
 * Workgroup z is the plane.
 */

#pragma parameter NOISE_SUMS_BYTES /* the size of AvdnNoiseSums */

#include "samples.glsl"

STATIC_ASSERT(an_invocation_adds_up_each_sum, LOCAL_X >= AVDN_NOISE_SUMS);

POINTER(NoiseSums, AvdnNoiseSums, 4);

/*
 * How much a brightness bin hears from near ones, from distant ones, and from
 * those whose patches weigh more. Found with the limits in fit_weigh.glsl.
 */
const float BIN_FALLOFF    = 0.7;
const float BIN_PRIOR      = 0.003;
const float EVIDENCE_POWER = 0.7;

/* The slope of the curve is halved where its bins have this variance, and followed this far. */
const float SLOPE_PRIOR = 1.0;
const float SLOPE_REACH = 2.0;

/* Where the sums lie: by coefficient, then by brightness. */
#define COEFF_ENERGY(k)   (k)
#define COEFF_WEIGHT(k)   (AVDN_COEFFS + (k))
#define BIN_ENERGY(bin)   (2 * AVDN_COEFFS + (bin))
#define BIN_WEIGHT(bin)   (2 * AVDN_COEFFS + AVDN_NOISE_BINS + (bin))
#define BIN_NOISY(bin)    (2 * AVDN_COEFFS + 2 * AVDN_NOISE_BINS + (bin))
#define BIN_SILENT(bin)   (2 * AVDN_COEFFS + 3 * AVDN_NOISE_BINS + (bin))

shared float spectrum[AVDN_COEFFS];
shared float curve[AVDN_NOISE_BINS];
shared float totals[AVDN_NOISE_SUMS];
shared float sum_scale;
shared float scratch[AVDN_COEFFS];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);

NoiseSums plane_sums(AvdnAddress sums)
{
    return NoiseSums(advance(sums, plane * NOISE_SUMS_BYTES));
}

/*
 * Fits a line to the bins round one; `curve` holds logarithms. A bin that shows
 * only texture reads high, but has little weight, and so takes after the rest.
 */
float smooth_curve()
{
    vec3 moments = vec3(0.0); /* of the distance to a bin */
    vec2 levels  = vec2(0.0);

    IN_RUNS(bin, AVDN_NOISE_BINS, 4) {
        float away     = float(bin - id);
        float square   = away * away;
        float patches  = totals[BIN_NOISY(bin)];
        float quality  = max(totals[BIN_WEIGHT(bin)] / max(patches, 1.0), 1e-20);
        float evidence = patches * pow(quality, EVIDENCE_POWER) + 1e-20;
        float weight   = evidence * (exp2(-BIN_FALLOFF * square) +
                                     BIN_PRIOR / (1.0 + square * square));

        moments += weight * vec3(1.0, away, square);
        levels  += weight * curve[bin] * vec2(1.0, away);
    }
    levels  /= moments.x;
    moments /= moments.x;

    float spread = moments.z - moments.y * moments.y;
    float slope  = (levels.y - moments.y * levels.x) / (spread + SLOPE_PRIOR);
    return exp2(levels.x - slope * clamp(moments.y, -SLOPE_REACH, SLOPE_REACH));
}
