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
 * Adds up the rows of a tally. Where more was removed at a frequency than the
 * noise model has there, the model is raised to that. Workgroup z is the plane.
 */

#include "tally_layout.h"

AVDN_STRUCT(AvdnTallyTotalArgs) {
    AvdnAddress sums;
    AvdnAddress statistics; ///< gets the variance that was removed; its model is changed in place
    float       gains[3];   ///< from that variance to the noise's; 0 leaves the model alone
};

#define TALLY_TOTAL_WORKGROUP AVDN_TALLY_SUMS, 1

#ifdef VULKAN

#define ARGS      AvdnTallyTotalArgs
#define WORKGROUP TALLY_TOTAL_WORKGROUP

#include "../common.glsl"
#include "../noise/correlation.glsl"

ARRAY(Floats, float, 4);

/* A bin of luma with this many patches takes half of its level from the whole picture. */
const float PRIOR_PATCHES = 8.0;

/* A fade or a flash is in the DC too, so that counts at most this many times its neighbours. */
const float MAX_DC = 2.0;

shared float totals[AVDN_TALLY_SUMS];
shared float variances[AVDN_COEFFS];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);

#define MODEL Statistics(args.statistics).v.noise[plane]

/* `removed` is the mean variance of the `count` patches that changed. */
void raise_model(float removed, float count)
{
    float before = MODEL.variance;
    float after  = 0.0;
    float jumps  = 0.0;

    if (id < AVDN_COEFFS) {
        float energy = totals[id];
        if (id == 0)
            energy = min(energy, MAX_DC * 0.5 * (totals[1] + totals[AVDN_PATCH]));
        variances[id] = max(before * MODEL.spectrum[id],
                            max(args.gains[plane] * energy / count, 1e-20));
    }
    barrier();

    UNROLLED(k, AVDN_COEFFS) {
        after += variances[k] / AVDN_COEFFS;
        jumps += variances[k] * jump_energy(k);
    }
    if (id < AVDN_COEFFS)
        MODEL.spectrum[id] = variances[id] / after;
    if (id < AVDN_NOISE_BINS) {
        float level = (totals[AVDN_TALLY_ENERGY(id)] + PRIOR_PATCHES * removed) /
                      (totals[AVDN_TALLY_COUNT(id)] + PRIOR_PATCHES);
        MODEL.curve[id] += max(after - before, 0.0) * level / removed;
    }
    if (id == 0) {
        MODEL.variance = after;
        MODEL.rho      = correlation_of(jumps, after);
    }
}

void main()
{
    float sum = 0.0;

    UNROLLED(row, AVDN_TALLY_SIDE)
        sum += Floats(args.sums).v[(plane * AVDN_TALLY_SIDE + row) * AVDN_TALLY_SUMS + id];
    totals[id] = sum;
    barrier();

    float energy = 0.0, count = 0.0;
    UNROLLED(bin, AVDN_NOISE_BINS) {
        energy += totals[AVDN_TALLY_ENERGY(bin)];
        count  += totals[AVDN_TALLY_COUNT(bin)];
    }
    if (id == 0)
        Statistics(args.statistics).v.removed[plane] = energy / max(count, 1.0);

    /* Whatever was taken from a page of graphics was no noise. */
    bool graphics = Statistics(args.statistics).v.noise[0].graphics != 0;
    if (args.gains[plane] > 0.0 && energy > 1e-12 && !graphics)
        raise_model(energy / count, count);
}

#endif /* VULKAN */
