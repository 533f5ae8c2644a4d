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

/* How the sums of an iteration improve the guess. */

#include "guess.glsl"

const float MIN_VARIANCE = 1e-6;

/* The mean of the spectrum over the frequencies with u + v = ring. */
float ring_mean(int ring)
{
    float sum = 0.0;
    UNROLLED(u, ring + 1)
        sum += spectrum[u * AVDN_PATCH + ring - u];
    return sum / (ring + 1);
}

/*
 * The DC is never measured, since flicker and fades are in it, and a picture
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
        IN_RUNS(part, AVDN_NOISE_PARTS, 20)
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
        spectrum[id]  = value * max((totals[COEFF_ENERGY(id)] + prior * overall) /
                                    (totals[COEFF_WEIGHT(id)] + prior), 1e-3);
        if (id < AVDN_NOISE_BINS) {
            float ratio = (totals[BIN_ENERGY(id)] + 1e-30 * overall) /
                          (totals[BIN_WEIGHT(id)] + 1e-30);
            curve[id]   = log2(level * max(ratio / overall, 1e-3));
        }
    }
    barrier();

    if (id < AVDN_COEFFS)
        scratch[id] = tame_low_frequencies(spectrum[id]);
    if (id < AVDN_NOISE_BINS)
        level = smooth_curve();
    barrier();

    if (id < AVDN_COEFFS) {
        float mean = 0.0;
        IN_RUNS(k, AVDN_COEFFS, 16)
            mean += scratch[k];
        mean /= AVDN_COEFFS;

        spectrum[id] = max(scratch[id] / mean, 1e-4);
        if (id < AVDN_NOISE_BINS)
            curve[id] = max(level * mean, MIN_VARIANCE);
    }
}
