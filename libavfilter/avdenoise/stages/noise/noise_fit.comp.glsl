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
 * as do all the others, and then sums up its own part of the patches.
 */

#include "../common.glsl"
#include "noise.glsl"

#if GROUP_X != AVDN_NOISE_PART * AVDN_PATCH || GROUP_X < AVDN_NOISE_SUMS
#error An invocation stands for a row of a patch, and for one of the sums
#endif

/*
 * Mean energies, against the guess, at which a weight has halved; from a search
 * for the least error over five noises. The sum can be judged most sharply: the
 * coefficients of grain correlate with each other, but never with the sum.
 */
const float NEAR_LIMIT      = 1.15; /* of the difference, at the 3x3 frequencies around */
const float PATCH_LIMIT     = 1.3;  /* of the difference, in the rest of the patch */
const float LOW_LIMIT       = 0.45; /* the same from below: the patch has lost noise */
const float NEAR_SUM_LIMIT  = 0.68; /* of the sum, at 5x5 frequencies */
const float PATCH_SUM_LIMIT = 1.1;

/* Texture keeps some weight, or where nothing is flat a few patches would decide. */
const float TEXTURE_WEIGHT = 0.005;

/* A plane of this few patches cannot afford to be choosy, and doubles the limits. */
const float FEW_PATCHES = 60.0;

/*
 * An encoder carries noise over from frame to frame, which leaves more of it in
 * the sum than in the difference. Where the flattest patches show that by more
 * than this factor, the limits of the sum grow with it.
 */
const float MAX_CARRY_OVER    = 2.0;
const float FLATTEST_QUANTILE = 0.1;

/* How much a brightness bin hears from distant ones. */
const float BIN_PRIOR = 0.003;

const float MAX_ENERGY   = 500.0;
const float MIN_WEIGHT   = 1e-20;
const float MIN_VARIANCE = 1e-6;

/* A bin starts at this quantile of the energies of its patches, to half an octave. */
const float START_QUANTILE = 0.18;
const float OCTAVE_STEPS   = 2.0;
const float LOWEST_OCTAVE  = -16.0;
const int   STEPS          = 64;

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

/* Of differences in each bin, then of all differences and of all sums. */
shared uint histograms[AVDN_NOISE_BINS + 2][STEPS + 1];

/* For each patch of the part: its energies, then its share of the sums. */
shared float table[2 * AVDN_COEFFS][AVDN_NOISE_PART + 1];
shared vec3  by_row[AVDN_PATCH][AVDN_NOISE_PART];
shared float by_patch[4][AVDN_NOISE_PART];
shared int   bins[AVDN_NOISE_PART];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);

NoiseSums plane_sums(AvdnAddress sums)
{
    return NoiseSums(advance(sums, plane * NOISE_SUMS_BYTES));
}

float patch_energy(int index)
{
    ivec2 cell = ivec2(index % AVDN_NOISE_COLUMNS, index / AVDN_NOISE_COLUMNS);
    return inside(cell, sampled_count(plane)) ? plane_samples(args.samples, plane).v.energy[index] : AVDN_PATCH_BLANK;
}

/* A bin with little evidence takes after those around it. `curve` holds logarithms. */
float smooth_curve()
{
    vec2 smoothed = vec2(0.0);

    UNROLLED(bin, AVDN_NOISE_BINS) {
        float away     = float((bin - id) * (bin - id));
        float patches  = totals[BIN_NOISY(bin)];
        float evidence = patches * sqrt(sqrt(totals[BIN_WEIGHT(bin)] / max(patches, 1.0))) + 1e-20;
        smoothed += evidence * (exp2(-3.0 * away) + BIN_PRIOR / (1.0 + away * away)) * vec2(curve[bin], 1.0);
    }
    return exp2(smoothed.x / smoothed.y);
}

void count_in(int histogram, float energy)
{
    atomicAdd(histograms[histogram][int(clamp((log2(energy + 1e-30) - LOWEST_OCTAVE) * OCTAVE_STEPS, 0.0, STEPS - 1.0))], 1u);
}

void first_guess()
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    vec3 patches[AVDN_NOISE_PATCHES / GROUP_X];

    UNROLLED(i, patches.length()) {
        int index  = i * GROUP_X + id;
        patches[i] = vec3(patch_energy(index), samples.v.sum_energy[index], samples.v.luma[index]);
    }
    for (int i = id; i < histograms.length() * STEPS; i += GROUP_X)
        histograms[i / STEPS][i % STEPS] = 0;
    barrier();
    UNROLLED(i, patches.length()) {
        if (patches[i].x > 0.0) {
            count_in(int(patches[i].z) * AVDN_NOISE_BINS / 256, patches[i].x);
            count_in(AVDN_NOISE_BINS, patches[i].x);
            count_in(AVDN_NOISE_BINS + 1, patches[i].y);
        }
    }
    barrier();

    if (id < histograms.length()) {
        uint total = 0, below = 0;
        int step   = 0;
        UNROLLED(i, STEPS)
            total += histograms[id][i];
        UNROLLED(i, STEPS) {
            below += histograms[id][i];
            step  += int(below < (id < AVDN_NOISE_BINS ? START_QUANTILE : FLATTEST_QUANTILE) * total);
        }

        table[id][0] = (step + 1) / OCTAVE_STEPS + LOWEST_OCTAVE;
        if (id < AVDN_NOISE_BINS) {
            curve[id]             = table[id][0];
            totals[BIN_NOISY(id)] = totals[BIN_WEIGHT(id)] = float(total);
        }
    }
    barrier();

    float level = id < AVDN_NOISE_BINS ? smooth_curve() : 0.0;
    barrier();
    if (id < AVDN_COEFFS)
        spectrum[id] = 1.0;
    if (id < AVDN_NOISE_BINS)
        curve[id] = level;
    if (id == 0)
        sum_scale = min(MAX_CARRY_OVER * exp2(table[AVDN_NOISE_BINS][0] - table[AVDN_NOISE_BINS + 1][0]), 1.0);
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
    float value = last.v.spectrum[id % AVDN_COEFFS];
    float level = last.v.curve[id % AVDN_NOISE_BINS];

    if (id < AVDN_NOISE_SUMS) {
        float sum = 0.0;
        UNROLLED(part, AVDN_NOISE_PARTS)
            sum += last.v.sums[part][id];
        totals[id] = sum;
    }
    if (id == 0)
        sum_scale = last.v.sum_scale;
    barrier();

    /* A frequency with little evidence moves as the whole does. */
    if (id < AVDN_COEFFS) {
        vec2 total = vec2(1e-30);
        UNROLLED(bin, AVDN_NOISE_BINS)
            total += vec2(totals[BIN_ENERGY(bin)], totals[BIN_WEIGHT(bin)]);

        float overall = max(total.x / total.y, 1e-3);
        float prior   = 1e-7 * total.y + 1e-30;
        spectrum[id]  = value * max((totals[COEFF_ENERGY(id)] + prior * overall) / (totals[COEFF_WEIGHT(id)] + prior), 1e-3);
        if (id < AVDN_NOISE_BINS) {
            float ratio = (totals[BIN_ENERGY(id)] + 1e-30 * overall) / (totals[BIN_WEIGHT(id)] + 1e-30);
            curve[id]   = log2(level * max(ratio / overall, 1e-3));
        }
    }
    barrier();

    if (id < AVDN_COEFFS)
        table[id][0] = tame_low_frequencies(spectrum[id]);
    if (id < AVDN_NOISE_BINS)
        level = smooth_curve();
    barrier();

    if (id < AVDN_COEFFS) {
        float mean = 0.0;
        UNROLLED(k, AVDN_COEFFS)
            mean += table[k][0];
        mean /= AVDN_COEFFS;

        spectrum[id] = max(table[id][0] / mean, 1e-4);
        if (id < AVDN_NOISE_BINS)
            curve[id] = max(level * mean, MIN_VARIANCE);
    }
}

/* 1 / falloff() is 1 for small x, a half at 1, and drops fast after. */
float falloff(float x)
{
    x *= x;
    return 1.0 + x * x;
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

/* A patch is judged more by the frequencies that hold its noise: in the others,
 * rounding hides how that grows with brightness. */
float emphasis(int k)
{
    return k == 0 ? 0.0 : sqrt(spectrum[k]);
}

/* The weights of row u of a patch, whose energies are in the table. */
void weigh_row(int item, int u, out float weights[AVDN_PATCH])
{
    vec2 columns[AVDN_PATCH]; /* the difference over 3 rows, the sum over 5 */
    vec3 whole = vec3(0.0);

    UNROLLED(v, AVDN_PATCH) {
        whole     += by_row[v][item];
        columns[v] = vec2(0.0);
    }
    UNROLLED(i, 5) {
        int row     = clamp(u + i - 2, 0, AVDN_PATCH - 1);
        vec2 counts = float(row == u + i - 2) * vec2(i > 0 && i < 4, 1.0);
        UNROLLED(v, AVDN_PATCH)
            columns[v] += counts * vec2(table[row * AVDN_PATCH + v][item], table[AVDN_COEFFS + row * AVDN_PATCH + v][item]);
    }

    float strict   = 1.0 / (1.0 + FEW_PATCHES / max(sampled_count(plane).x * sampled_count(plane).y, 1));
    float flatness = 1.0 / falloff(strict * whole.y / (whole.z * PATCH_SUM_LIMIT));
    UNROLLED(v, AVDN_PATCH) {
        float own = table[u * AVDN_PATCH + v][item];
        vec2 near = vec2(-own, 0.0);
        UNROLLED(i, AVDN_PATCH)
            near += vec2(abs(i - v) <= 1 ? columns[i].x : 0.0, abs(i - v) <= 2 ? columns[i].y : 0.0);
        near *= strict / (vec2(count_near(u, v, 1) - 1, count_near(u, v, 2)) * vec2(NEAR_LIMIT, NEAR_SUM_LIMIT));

        float rest   = max(whole.x - own * emphasis(u * AVDN_PATCH + v), 0.0) / (whole.z - emphasis(u * AVDN_PATCH + v));
        float low    = falloff(rest / LOW_LIMIT);
        float weight = flatness * (low - 1.0) / (low * falloff(strict * rest / PATCH_LIMIT));
        weight      *= 1.0 / falloff(near.y * near.y) + TEXTURE_WEIGHT / (1.0 + near.y * near.y);
        weights[v]   = u + v == 0 ? 0.0 : max(weight / falloff(near.x), MIN_WEIGHT);
    }
}

void sum_part(int part)
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    int item             = id % AVDN_NOISE_PART;
    int u                = id / AVDN_NOISE_PART;
    int index            = part * AVDN_NOISE_PART + item;
    float energy         = patch_energy(index);
    int bin              = energy >= 0.0 ? int(samples.v.luma[index]) * AVDN_NOISE_BINS / 256 : 0;
    float own[AVDN_PATCH], weights[AVDN_PATCH];
    vec3 row = vec3(0.0);

    UNROLLED(v, AVDN_PATCH) {
        int k       = u * AVDN_PATCH + v;
        uint bits   = samples.v.coeffs[k][index];
        vec2 coeffs = unpackHalf2x16(energy > 0.0 ? bits : 0u);
        vec2 scaled = min(coeffs * coeffs * vec2(1.0, sum_scale) / (spectrum[k] * curve[bin]), MAX_ENERGY);

        table[k][item]               = own[v] = scaled.x;
        table[AVDN_COEFFS + k][item] = scaled.y;
        row += emphasis(k) * vec3(scaled, 1.0);
    }
    by_row[u][item] = row;
    barrier();
    weigh_row(item, u, weights);
    barrier();

    row = vec3(0.0);
    UNROLLED(v, AVDN_PATCH) {
        vec2 share = energy > 0.0 ? weights[v] * vec2(own[v], 1.0) : vec2(0.0);
        table[COEFF_ENERGY(u * AVDN_PATCH + v)][item] = share.x;
        table[COEFF_WEIGHT(u * AVDN_PATCH + v)][item] = share.y;
        row.xy += emphasis(u * AVDN_PATCH + v) * share;
    }
    by_row[u][item] = row;
    barrier();

    if (u == 0) {
        vec4 sum = vec4(0.0, 0.0, energy > 0.0, energy == AVDN_PATCH_SILENT);
        UNROLLED(i, AVDN_PATCH)
            sum.xy += by_row[i][item].xy;
        UNROLLED(i, 4)
            by_patch[i][item] = sum[i];
        bins[item] = bin;
    }
    barrier();

    float sum = 0.0;
    if (id < BIN_ENERGY(0)) {
        UNROLLED(i, AVDN_NOISE_PART)
            sum += table[id][i];
    } else if (id < AVDN_NOISE_SUMS) {
        UNROLLED(i, AVDN_NOISE_PART)
            sum += float(bins[i] == id % AVDN_NOISE_BINS) * by_patch[(id - BIN_ENERGY(0)) / AVDN_NOISE_BINS][i];
    }

    NoiseSums to = plane_sums(args.sums);
    if (id < AVDN_NOISE_SUMS)
        to.v.sums[part][id] = sum;
    if (part == 0 && id < AVDN_COEFFS)
        to.v.spectrum[id] = spectrum[id];
    if (part == 0 && id < AVDN_NOISE_BINS)
        to.v.curve[id] = curve[id];
    if (part == 0 && id == 0)
        to.v.sum_scale = sum_scale;
}

void write_measurement()
{
    Statistics to  = Statistics(args.statistics);
    vec2 patches   = vec2(0.0);
    float variance = 0.0;

    UNROLLED(bin, AVDN_NOISE_BINS) {
        patches  += vec2(totals[BIN_NOISY(bin)], totals[BIN_SILENT(bin)]);
        variance += totals[BIN_NOISY(bin)] * curve[bin];
    }

    /* Where most of the picture has no noise, the rest is picture too. */
    float noisy = float(patches.x > patches.y);

    if (id < AVDN_COEFFS)
        to.v.measured[plane].noise.spectrum[id] = spectrum[id];
    if (id < AVDN_NOISE_BINS) {
        to.v.measured[plane].noise.curve[id] = noisy * curve[id];
        to.v.measured[plane].patches[id]     = totals[BIN_NOISY(id)];
    }
    variance *= noisy / max(patches.x, 1.0);
    if (id == 0 && plane == 0)
        Statistics(args.report).v.summary.variance = variance;
    if (id == 0) {
        to.v.measured[plane].noise.variance = variance;
        to.v.measured[plane].source         = patches == vec2(0.0) ? AVDN_NOISE_UNKNOWN :
                                              temporal(args.statistics, args.first != 0) ? AVDN_NOISE_TEMPORAL : AVDN_NOISE_SPATIAL;
    }
}

void main()
{
    int part = workgroup().y;

    /* Part 0 hands on the guess, even if it has no patches. */
    if (part > 0 && !inside(ivec2(part * AVDN_NOISE_PART % AVDN_NOISE_COLUMNS, part * AVDN_NOISE_PART / AVDN_NOISE_COLUMNS),
                            sampled_count(plane))) {
        if (id < AVDN_NOISE_SUMS)
            plane_sums(args.sums).v.sums[part][id] = 0.0;
        return;
    }

    if (present(args.last))
        improve_guess(plane_sums(args.last));
    else
        first_guess();
    barrier();

    if (present(args.sums))
        sum_part(part);
    else
        write_measurement();
}
