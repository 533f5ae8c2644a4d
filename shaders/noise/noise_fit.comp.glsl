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
 * One iteration of the fit of spectrum and brightness curve to the samples of a
 * picture. A workgroup first works out the guess from the sums of the iteration
 * before, as do all the others, and then sums up its own part of the patches.
 */

#include "noise_layout.h"

AVDN_STRUCT(AvdnNoiseFitArgs) {
    AvdnAddress samples;
    AvdnAddress last;       ///< the AvdnNoiseSums of the iteration before, or of noise_start
    AvdnAddress sums;       ///< written
    AvdnAddress statistics; ///< for its summary
    int32_t     iteration;
    int32_t     first;      ///< the picture has none before it
};

/* An invocation stands for a row of a patch. Workgroup y is the part, and z the plane. */
#define NOISE_FIT_WORKGROUP AVDN_NOISE_PART * AVDN_PATCH, 1

#ifdef VULKAN

#define ARGS      AvdnNoiseFitArgs
#define WORKGROUP NOISE_FIT_WORKGROUP

#include "../common.glsl"
#include "fit.glsl"
#include "fit_weigh.glsl"

shared float by_patch[4][AVDN_NOISE_PART];
shared int   bins[AVDN_NOISE_PART];

void sum_part(int part)
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    int item             = id % AVDN_NOISE_PART;
    int u                = id / AVDN_NOISE_PART;
    int index            = part * AVDN_NOISE_PART + item;
    float energy         = patch_energy(args.samples, plane, index);
    int bin              = energy >= 0.0 ? int(samples.v.luma[index]) * AVDN_NOISE_BINS / 256 : 0;
    float own[AVDN_PATCH], weights[AVDN_PATCH];
    vec3 row = vec3(0.0);

    UNROLLED(v, AVDN_PATCH) {
        int k       = u * AVDN_PATCH + v;
        uint bits   = samples.v.coeffs[k][index];
        vec2 coeffs = unpackHalf2x16(energy > 0.0 ? bits : 0u);
        vec2 scaled = min(coeffs * coeffs * vec2(1.0, sum_scale) / (spectrum[k] * curve[bin]),
                          MAX_ENERGY);

        table[k][item]               = own[v] = scaled.x;
        table[AVDN_COEFFS + k][item] = scaled.y;
        row += emphasis(k) * vec3(scaled, 1.0);
    }
    by_row[u][item] = row.xy;
    if (item == 0)
        row_emphases[u] = row.z;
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
    by_row[u][item] = row.xy;
    barrier();

    if (u == 0) {
        vec4 sum = vec4(0.0, 0.0, energy > 0.0, energy == AVDN_PATCH_SILENT);
        UNROLLED(i, AVDN_PATCH)
            sum.xy += by_row[i][item];
        UNROLLED(i, 4)
            by_patch[i][item] = sum[i];
        bins[item] = bin;
    }
    barrier();

    float sum = 0.0;
    if (id < BIN_ENERGY(0)) {
        IN_RUNS(i, AVDN_NOISE_PART, 8)
            sum += table[id][i];
    } else if (id < AVDN_NOISE_SUMS) {
        IN_RUNS(i, AVDN_NOISE_PART, 8)
            sum += float(bins[i] == id % AVDN_NOISE_BINS) *
                   by_patch[(id - BIN_ENERGY(0)) / AVDN_NOISE_BINS][i];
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

void main()
{
    int part = workgroup().y;

    /* Part 0 hands on the guess, even if it has no patches. */
    if (part > 0 && !is_sampled(plane, part * AVDN_NOISE_PART)) {
        if (id < AVDN_NOISE_SUMS)
            plane_sums(args.sums).v.sums[part][id] = 0.0;
        return;
    }

    NoiseSums last = plane_sums(args.last);
    if (args.iteration > 0) {
        improve_guess(last);
    } else if (id < AVDN_COEFFS) {
        spectrum[id] = last.v.spectrum[id];
        if (id < AVDN_NOISE_BINS)
            curve[id] = last.v.curve[id];
        if (id == 0)
            sum_scale = last.v.sum_scale;
    }
    barrier();
    sum_part(part);
}

#endif /* VULKAN */
