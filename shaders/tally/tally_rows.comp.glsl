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
 * Sums up the spectra of a row of patches of a residual. Eight invocations own a
 * patch. Workgroup y is the row, and z the plane.
 */

#include "tally_layout.h"

AVDN_STRUCT(AvdnTallyRowsArgs) {
    AvdnAddress residual;
    AvdnAddress guide;
    AvdnAddress bases;
    AvdnAddress sums;   ///< written: [plane][row]
    int32_t     planes; ///< mask of those that have a residual
};

#define TALLY_ROWS_WORKGROUP AVDN_TALLY_SIDE * AVDN_PATCH, 1

#ifdef VULKAN

#define ARGS      AvdnTallyRowsArgs
#define WORKGROUP TALLY_ROWS_WORKGROUP

#include "../common.glsl"

ARRAY(Floats, float, 4);

shared float table[AVDN_COEFFS][AVDN_TALLY_SIDE + 1];
shared float energies[AVDN_TALLY_SIDE];
shared int   bins[AVDN_TALLY_SIDE];

void dct(inout float values[AVDN_PATCH])
{
    float samples[AVDN_PATCH] = values;

    UNROLLED(u, AVDN_PATCH) {
        values[u] = 0.0;
        UNROLLED(i, AVDN_PATCH)
            values[u] += Bases(args.bases).v.rows[AVDN_SUBPEL / 2][u][i] * samples[i];
    }
}

/* Leaves the energy of each coefficient of each patch in the table. */
void transform(int plane, ivec2 origin, int item, int line)
{
    float values[AVDN_PATCH];

    UNROLLED(y, AVDN_PATCH) {
        ivec2 p   = min(origin + ivec2(line, y), plane_size(plane) - 1);
        values[y] = float(Residuals(args.residual).v[sample_index(plane, p)]);
        values[y] = (args.planes >> plane & 1) != 0 ? values[y] : 0.0;
    }
    dct(values);
    UNROLLED(u, AVDN_PATCH)
        table[u * AVDN_PATCH + line][item] = values[u];
    barrier();

    UNROLLED(x, AVDN_PATCH)
        values[x] = table[line * AVDN_PATCH + x][item];
    dct(values);
    UNROLLED(v, AVDN_PATCH)
        table[line * AVDN_PATCH + v][item] = values[v] * values[v];
    barrier();
}

void main()
{
    int plane    = int(gl_WorkGroupID.z);
    int id       = int(gl_LocalInvocationID.x);
    int item     = id / AVDN_PATCH;
    ivec2 room   = max(plane_size(plane) - AVDN_PATCH, 0);
    ivec2 origin = ivec2(item, workgroup().y) * room / (AVDN_TALLY_SIDE - 1);

    transform(plane, origin, item, id % AVDN_PATCH);
    if (id % AVDN_PATCH == 0) {
        float energy = 0.0;
        UNROLLED(k, AVDN_COEFFS)
            energy += table[k][item] / AVDN_COEFFS;
        energies[item] = energy;
        bins[item]     = int(patch_luma(args.guide, plane, origin)) * AVDN_NOISE_BINS / 256;
    }
    barrier();

    if (id < AVDN_TALLY_SUMS) {
        int bin   = (id - AVDN_TALLY_ENERGY(0)) % AVDN_NOISE_BINS;
        float sum = 0.0;

        UNROLLED(i, AVDN_TALLY_SIDE) {
            if (id < AVDN_TALLY_ENERGY(0))
                sum += table[id][i];
            else if (bins[i] == bin)
                sum += id < AVDN_TALLY_COUNT(0) ? energies[i] : float(energies[i] > 0.0);
        }
        Floats(args.sums).v[(plane * AVDN_TALLY_SIDE + workgroup().y) * AVDN_TALLY_SUMS + id] = sum;
    }
}

#endif /* VULKAN */
