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
 * One round of the fit of spectrum and brightness curve to the samples of a
 * frame. Each coefficient's energy is weighted by how much its surroundings
 * look like noise of the present guess. Its own value has no say in its
 * weight, so pure noise is measured without bias.
 *
 * A workgroup first works out the guess from the sums of the round before,
 * as do all the others, and then sums up its own row of patches.
 */

#include "common.glsl"
#include "noise.glsl"

#if GROUP_X != AVDN_COEFFS || GROUP_X != AVDN_NOISE_COLUMNS
#error An invocation stands for a coefficient, and for a patch of a row
#endif

/*
 * Mean energies, against the guess, at which a weight has halved; from a search
 * for the least error over five noises. The sum can be judged most sharply: the
 * coefficients of grain correlate with each other, but never with the sum.
 */
#ifndef NEAR_LIMIT
#define NEAR_LIMIT 1.3 /* of the difference, at the 3x3 frequencies around */
#endif
#ifndef PATCH_LIMIT
#define PATCH_LIMIT 1.3 /* of the difference, in the rest of the patch */
#endif
#ifndef LOW_LIMIT
#define LOW_LIMIT 0.3 /* the same from below: part of the patch has no noise */
#endif
#ifndef NEAR_SUM_LIMIT
#define NEAR_SUM_LIMIT 0.8 /* of the sum, at 5x5 frequencies */
#endif
#ifndef PATCH_SUM_LIMIT
#define PATCH_SUM_LIMIT 1.1
#endif

/* How much a brightness bin hears from distant ones. */
#ifndef BIN_PRIOR
#define BIN_PRIOR 0.003
#endif

const float MAX_ENERGY   = 500.0;
const float MIN_WEIGHT   = 1e-20;
const float MIN_VARIANCE = 1e-6;

/* The first guess is this quantile of the energies of patches, to half an octave. */
const float START_QUANTILE = 0.25;
const float OCTAVE_STEPS   = 2.0;
const float LOWEST_OCTAVE  = -16.0;

shared float spectrum[AVDN_COEFFS];
shared float curve[AVDN_NOISE_BINS];
shared vec4  by_luma[AVDN_NOISE_BINS];
shared uint  histogram[GROUP_X];
shared uint  weighted[GROUP_X][AVDN_COEFFS + 1];
shared vec4  by_patch[GROUP_X];
shared int   bins[GROUP_X];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);

NoiseSums plane_sums(AvdnAddress sums)
{
    return NoiseSums(advance(sums, plane * NOISE_SUMS_BYTES));
}

void first_guess()
{
    histogram[id] = 0;
    barrier();
    UNROLLED(row, AVDN_NOISE_ROWS) {
        if (inside(ivec2(id, row), sampled_count(plane))) {
            float energy = plane_samples(args.samples, plane).v.energy[row * AVDN_NOISE_COLUMNS + id];
            if (energy > 0.0)
                atomicAdd(histogram[int(clamp((log2(energy) - LOWEST_OCTAVE) * OCTAVE_STEPS, 0.0, GROUP_X - 1.0))], 1u);
        }
    }
    barrier();

    uint total = 0, below = 0;
    int step   = 0;
    UNROLLED(i, GROUP_X)
        total += histogram[i];
    UNROLLED(i, GROUP_X) {
        below += histogram[i];
        step  += int(below < START_QUANTILE * total);
    }

    spectrum[id] = 1.0;
    if (id < AVDN_NOISE_BINS)
        curve[id] = exp2((step + 1) / OCTAVE_STEPS + LOWEST_OCTAVE);
}

/* Fills by_luma, and returns the sums of this invocation's coefficient. */
vec2 gather_sums(NoiseSums last)
{
    vec2 coeff = vec2(0.0);
    float luma = 0.0;

    UNROLLED(row, AVDN_NOISE_ROWS) {
        if (row < sampled_count(plane).y) {
            coeff += vec2(last.v.by_coeff[row][id][0], last.v.by_coeff[row][id][1]);
            luma  += last.v.by_luma[row][id / 4][id % 4];
        }
    }
    by_patch[id] = vec4(luma);
    barrier();
    if (id < AVDN_NOISE_BINS)
        by_luma[id] = vec4(by_patch[4 * id].x, by_patch[4 * id + 1].x, by_patch[4 * id + 2].x, by_patch[4 * id + 3].x);
    barrier();
    return coeff;
}

/* The mean of the spectrum over the frequencies with u + v = ring. */
float ring_mean(int ring)
{
    float sum = 0.0;
    UNROLLED(u, ring + 1)
        sum += spectrum[u * AVDN_PATCH + ring - u];
    return sum / (ring + 1);
}

/*
 * The DC is never measured, since flicker and fades are in it, and a frame
 * alone has mostly picture in its lowest frequencies. Both are continued from
 * above; the spectrum of noise levels off toward the DC.
 */
float tame_low_frequencies(float value)
{
    int ring = id / AVDN_PATCH + id % AVDN_PATCH;

    if (!temporal(args.statistics, args.first != 0)) {
        float slope = clamp(ring_mean(5) / ring_mean(7), 1.0, 4.0);
        float limit = ring_mean(5) * pow(slope, (25.0 - ring * ring) / 24.0);
        return ring == 0 ? limit : ring < 5 ? min(value, limit) : value;
    }
    if (ring == 0)
        return ring_mean(1) * clamp(sqrt(ring_mean(1) / ring_mean(2)), 1.0, 1.5);
    return value;
}

void improve_guess(NoiseSums last)
{
    vec2 coeff = gather_sums(last);
    vec2 total = vec2(1e-30);
    UNROLLED(bin, AVDN_NOISE_BINS)
        total += by_luma[bin].xy;

    /* A frequency with little evidence moves as the whole does. */
    float overall = max(total.x / total.y, 1e-3);
    float prior   = 1e-7 * total.y + 1e-30;
    spectrum[id]  = last.v.spectrum[id] * max((coeff.x + prior * overall) / (coeff.y + prior), 1e-3);
    barrier();
    float value = tame_low_frequencies(spectrum[id]);
    barrier();
    spectrum[id] = value;
    barrier();

    float mean = 0.0;
    UNROLLED(i, AVDN_COEFFS)
        mean += spectrum[i] / AVDN_COEFFS;

    /* A bin with little evidence takes after those around it. */
    vec2 smoothed = vec2(0.0);
    UNROLLED(bin, AVDN_NOISE_BINS) {
        float away   = float(bin - id % AVDN_NOISE_BINS);
        float weight = sqrt(by_luma[bin].y + 1e-30) * (exp2(-3.0 * away * away) + BIN_PRIOR / (1.0 + away * away * away * away));
        float ratio  = (by_luma[bin].x + 1e-30 * overall) / (by_luma[bin].y + 1e-30) / overall;
        smoothed += weight * vec2(log2(last.v.curve[bin] * max(ratio, 1e-3)), 1.0);
    }
    barrier();

    spectrum[id] = max(value / mean, 1e-4);
    if (id < AVDN_NOISE_BINS)
        curve[id] = max(exp2(smoothed.x / smoothed.y) * mean, MIN_VARIANCE);
}

/* 1 / falloff() is 1 for small x, a half at 1, and drops fast after. */
float falloff(float x)
{
    x *= x;
    return 1.0 + x * x;
}

/* Weights span too wide a range for halves, so these are the top halves of floats. */
uint pack_share(vec2 share)
{
    uvec2 bits = floatBitsToUint(share) + 0x8000u;
    return bits.x >> 16 | bits.y & 0xFFFF0000u;
}

vec2 unpack_share(uint bits)
{
    return uintBitsToFloat(uvec2(bits << 16, bits & 0xFFFF0000u));
}

int span(int i, int reach)
{
    return min(i + reach, AVDN_PATCH - 1) - max(i - reach, 0) + 1;
}

/* The frequencies within reach of one, without the DC. */
int count_near(int u, int v, int reach)
{
    return span(u, reach) * span(v, reach) - int(max(u, v) <= reach);
}

/* Fills this patch's row of `weighted`, and returns its sums. */
vec2 weigh_patch(NoiseSamples samples, int index, float variance)
{
    float differences[AVDN_PATCH][AVDN_PATCH];
    float sum_runs[AVDN_PATCH][AVDN_PATCH]; /* over 5 frequencies of a row */
    vec2 whole = vec2(0.0);
    vec2 total = vec2(0.0);

    UNROLLED(u, AVDN_PATCH) {
        UNROLLED(v, AVDN_PATCH)
            sum_runs[u][v] = 0.0;
        UNROLLED(v, AVDN_PATCH) {
            vec2 coeffs = unpackHalf2x16(samples.v.coeffs[u * AVDN_PATCH + v][index]);
            vec2 energy = min(coeffs * coeffs / (spectrum[u * AVDN_PATCH + v] * variance), MAX_ENERGY);

            whole            += energy;
            differences[u][v] = energy.x;
            UNROLLED(i, AVDN_PATCH)
                if (abs(i - v) <= 2)
                    sum_runs[u][i] += energy.y;
        }
    }

    float flatness = 1.0 / falloff(whole.y / (AVDN_COEFFS * PATCH_SUM_LIMIT));
    UNROLLED(u, AVDN_PATCH) {
        UNROLLED(v, AVDN_PATCH) {
            float near = 0.0, near_sum = 0.0;
            UNROLLED(i, 9) {
                ivec2 at = ivec2(v + i % 3, u + i / 3) - 1;
                if (i != 4 && inside(at, ivec2(AVDN_PATCH)))
                    near += differences[at.y & 7][at.x & 7];
            }
            UNROLLED(i, AVDN_PATCH)
                if (abs(i - u) <= 2)
                    near_sum += sum_runs[i][v];
            near     /= (count_near(u, v, 1) - 1) * NEAR_LIMIT;
            near_sum /= count_near(u, v, 2) * NEAR_SUM_LIMIT;

            float rest   = (whole.x - differences[u][v]) / (AVDN_COEFFS - 2);
            float low    = falloff(rest / LOW_LIMIT);
            float weight = flatness * (low - 1.0) / (low * falloff(rest / PATCH_LIMIT));
            weight       = max(weight / (falloff(near) * falloff(near_sum * near_sum)), MIN_WEIGHT);
            vec2 share   = u + v == 0 ? vec2(0.0) : weight * vec2(differences[u][v], 1.0);

            weighted[id][u * AVDN_PATCH + v] = pack_share(share);
            total += share;
        }
    }
    return total;
}

void sum_row(int row)
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    NoiseSums sums       = plane_sums(args.sums);
    int index            = row * AVDN_NOISE_COLUMNS + id;
    bool sampled         = inside(ivec2(id, row), sampled_count(plane));
    float energy         = sampled ? samples.v.energy[index] : AVDN_PATCH_BLANK;
    int bin              = sampled ? int(samples.v.luma[index]) * AVDN_NOISE_BINS / 256 : 0;

    bins[id] = bin;
    if (energy > 0.0) {
        by_patch[id] = vec4(weigh_patch(samples, index, curve[bin]), 1.0, 0.0);
    } else {
        by_patch[id] = vec4(0.0, 0.0, 0.0, energy == AVDN_PATCH_SILENT);
        LOOP(k, AVDN_COEFFS)
            weighted[id][k] = 0;
    }
    barrier();

    vec2 coeff = vec2(0.0);
    float luma = 0.0;
    UNROLLED(i, GROUP_X) {
        coeff += unpack_share(weighted[i][id]);
        luma  += bins[i] == id / 4 ? by_patch[i][id % 4] : 0.0;
    }
    sums.v.by_coeff[row][id][0]         = coeff.x;
    sums.v.by_coeff[row][id][1]         = coeff.y;
    sums.v.by_luma[row][id / 4][id % 4] = luma;

    if (row == 0) {
        sums.v.spectrum[id] = spectrum[id];
        if (id < AVDN_NOISE_BINS)
            sums.v.curve[id] = curve[id];
    }
}

void write_measurement()
{
    Statistics to  = Statistics(args.statistics);
    vec2 patches   = vec2(0.0);
    float variance = 0.0;

    UNROLLED(bin, AVDN_NOISE_BINS) {
        patches  += by_luma[bin].zw;
        variance += by_luma[bin].z * curve[bin];
    }

    /* Where most of the picture has no noise, the rest is picture too. */
    float noisy = float(patches.x > patches.y);

    to.v.measured[plane].noise.spectrum[id] = spectrum[id];
    if (id < AVDN_NOISE_BINS) {
        to.v.measured[plane].noise.curve[id] = noisy * curve[id];
        to.v.measured[plane].patches[id]     = by_luma[id].z;
    }
    if (id == 0) {
        to.v.measured[plane].noise.variance = noisy * variance / max(patches.x, 1.0);
        to.v.measured[plane].source         = patches == vec2(0.0) ? AVDN_NOISE_UNKNOWN :
                                              temporal(args.statistics, args.first != 0) ? AVDN_NOISE_TEMPORAL : AVDN_NOISE_SPATIAL;
    }
}

void main()
{
    int row = workgroup().y;

    /* Row 0 always runs, for it hands on the guess. */
    if (row > 0 && row >= sampled_count(plane).y)
        return;

    if (present(args.last))
        improve_guess(plane_sums(args.last));
    else
        first_guess();
    barrier();

    if (present(args.sums))
        sum_row(row);
    else
        write_measurement();
}
