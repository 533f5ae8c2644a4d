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

/* Ends the fit: the guess from its last sums is the measurement of the picture. */

#include "noise_layout.h"

AVDN_STRUCT(AvdnNoiseResultArgs) {
    AvdnAddress samples;
    AvdnAddress last;       ///< the AvdnNoiseSums of the last iteration
    AvdnAddress statistics; ///< gets the measurement
    AvdnAddress report;     ///< gets the variance in its summary
    int32_t     first;      ///< the picture has none before it
};

#define NOISE_RESULT_WORKGROUP 256, 1

#ifdef VULKAN

#define ARGS      AvdnNoiseResultArgs
#define WORKGROUP NOISE_RESULT_WORKGROUP

#include "../common.glsl"
#include "fit.glsl"

/*
 * A plane is graphics if it is nearly all masked, with some of that drawn. The
 * rest is then icons and the like, unless it is over this share of the masked.
 */
const float MAX_UNMASKED = 0.04;
const float MIN_DRAWN    = 0.005;

shared uint masked, drawn;

void count_masked()
{
    uvec2 counts = uvec2(0);

    UNROLLED(i, AVDN_NOISE_PATCHES / LOCAL_X) {
        float energy = patch_energy(args.samples, plane, i * LOCAL_X + id);
        counts += uvec2(energy <= AVDN_PATCH_PLAIN, energy == AVDN_PATCH_DRAWN);
    }
    if (counts.x > 0) {
        atomicAdd(masked, counts.x);
        atomicAdd(drawn, counts.y);
    }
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

    /* Where most of the picture stands still without noise, the rest is picture too. */
    bool graphics = patches.x < MAX_UNMASKED * masked && drawn > MIN_DRAWN * masked;
    float noisy   = float(patches.x > patches.y && !graphics);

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
        bool paired = temporal(args.statistics, args.first != 0);
        bool known  = graphics || patches != vec2(0.0);

        to.v.measured[plane].noise.variance = variance;
        to.v.measured[plane].noise.graphics = int(graphics);
        to.v.measured[plane].source         = !known ? AVDN_NOISE_UNKNOWN :
                                              paired ? AVDN_NOISE_TEMPORAL : AVDN_NOISE_SPATIAL;
    }
}

void main()
{
    if (id == 0)
        masked = drawn = 0;
    improve_guess(plane_sums(args.last));
    count_masked();
    barrier();
    write_measurement();
}

#endif /* VULKAN */
