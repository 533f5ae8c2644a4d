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
 * The first guess of the fit: white noise, at a low quantile of the energies of
 * the patches. Workgroup z is the plane.
 */

#include "noise_layout.h"

AVDN_STRUCT(AvdnNoiseStartArgs) {
    AvdnAddress samples;
    AvdnAddress sums; ///< gets the guess, but no sums
};

#define NOISE_START_WORKGROUP 256, 1

#ifdef VULKAN

#define ARGS      AvdnNoiseStartArgs
#define WORKGROUP NOISE_START_WORKGROUP

#include "../common.glsl"
#include "guess.glsl"

/*
 * An encoder carries noise over from frame to frame, which leaves more of it in
 * the sum than in the difference. Where the flattest patches show that by more
 * than this factor, the limits of the sum grow with it.
 */
const float MAX_CARRY_OVER    = 2.0;
const float FLATTEST_QUANTILE = 0.1;

/* A bin starts at this quantile of the energies of its patches, to half an octave. */
const float START_QUANTILE = 0.18;
const float OCTAVE_LEVELS  = 2.0;
const float LOWEST_OCTAVE  = -16.0;
const int   LEVELS         = 64;

/* Of differences in each bin, then of all differences and of all sums. */
const int ALL_DIFFERENCES = AVDN_NOISE_BINS;
const int ALL_SUMS        = AVDN_NOISE_BINS + 1;
shared uint histograms[ALL_SUMS + 1][LEVELS + 1];

void count_in(int histogram, float energy)
{
    float level = (log2(energy + 1e-30) - LOWEST_OCTAVE) * OCTAVE_LEVELS;
    atomicAdd(histograms[histogram][int(clamp(level, 0.0, LEVELS - 1.0))], 1u);
}

void main()
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    vec3 patches[AVDN_NOISE_PATCHES / LOCAL_X];

    UNROLLED(i, patches.length()) {
        int index  = i * LOCAL_X + id;
        patches[i] = vec3(patch_energy(args.samples, plane, index), samples.v.sum_energy[index],
                          samples.v.luma[index]);
    }
    for (int i = id; i < histograms.length() * LEVELS; i += LOCAL_X)
        histograms[i / LEVELS][i % LEVELS] = 0;
    barrier();
    UNROLLED(i, patches.length()) {
        if (patches[i].x > 0.0) {
            count_in(int(patches[i].z) * AVDN_NOISE_BINS / 256, patches[i].x);
            count_in(ALL_SUMS, patches[i].y);
        }
    }
    barrier();
    if (id < LEVELS) {
        uint count = 0;
        UNROLLED(bin, AVDN_NOISE_BINS)
            count += histograms[bin][id];
        histograms[ALL_DIFFERENCES][id] = count;
    }
    barrier();

    if (id < histograms.length()) {
        float quantile = id < AVDN_NOISE_BINS ? START_QUANTILE : FLATTEST_QUANTILE;
        uint total = 0, below = 0;
        int rank   = 0;
        IN_RUNS(i, LEVELS, 8)
            total += histograms[id][i];
        IN_RUNS(i, LEVELS, 8) {
            below += histograms[id][i];
            rank  += int(below < quantile * total);
        }

        scratch[id] = (rank + 1) / OCTAVE_LEVELS + LOWEST_OCTAVE;
        if (id < AVDN_NOISE_BINS) {
            curve[id]             = scratch[id];
            totals[BIN_NOISY(id)] = totals[BIN_WEIGHT(id)] = float(total);
        }
    }
    barrier();

    NoiseSums to = plane_sums(args.sums);
    if (id < AVDN_COEFFS)
        to.v.spectrum[id] = 1.0;
    if (id < AVDN_NOISE_BINS)
        to.v.curve[id] = smooth_curve();
    if (id == 0)
        to.v.sum_scale = min(MAX_CARRY_OVER * exp2(scratch[ALL_DIFFERENCES] - scratch[ALL_SUMS]),
                             1.0);
}

#endif /* VULKAN */
