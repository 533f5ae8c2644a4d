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

/* The rules that keep a coefficient whole or drop it. Part of collab.comp.glsl. */

/* In sigmas: about the closest to the clean picture, in a floating-point model. */
const float HARD_THRESHOLD   = 2.7;
const float POOLED_THRESHOLD = 1.85;

/* Far above any threshold, and five of its squares still fit a half. */
const float MAX_SIGMAS = 64.0;

real2 threshold;

/* The sum over each coefficient and its four neighbours, where they exist. */
Strip pool(Strip own)
{
    Strip sums;

    UNROLLED(m, AVDN_MEMBERS)
        sums[m] = without_dc(own[m]);
    publish(sums, AVDN_MEMBERS);

    UNROLLED(m, AVDN_MEMBERS) {
        real above = from_entry(exchange[table][m][cluster][max(lane - 1, 0)]).y;
        real below = from_entry(exchange[table][m][cluster][min(lane + 1, CLUSTER - 1)]).x;

        sums[m] += sums[m].yx + real2(above, below) * real2(lane > 0, lane < CLUSTER - 1) +
                   published_pair(m, max(cluster - 1, 0)) * real(cluster > 0) +
                   published_pair(m, min(cluster + 1, AVDN_PATCH - 1)) *
                   real(cluster < AVDN_PATCH - 1);
        if (has_dc())
            sums[m].x = own[m].x;
    }
    return sums;
}

void prepare_rule()
{
#if SHRINK == AVDN_SHRINK_POOLED
    Strip ones;

    UNROLLED(m, AVDN_MEMBERS)
        ones[m] = real2(1.0);
    threshold = pool(ones)[0] * real(POOLED_THRESHOLD * POOLED_THRESHOLD);
#else
    threshold = real2(HARD_THRESHOLD * HARD_THRESHOLD);
#endif
}

float shrink(inout Strip planes, Strip pilot)
{
    real2 kept = real2(0.0);
    Strip energies;

    UNROLLED(m, AVDN_MEMBERS) {
        energies[m]  = clamp2(planes[m], -MAX_SIGMAS, MAX_SIGMAS);
        energies[m] *= energies[m];
    }
#if SHRINK == AVDN_SHRINK_POOLED
    energies = pool(energies);
#endif

    UNROLLED(m, AVDN_MEMBERS) {
        real2 gain = step(threshold, energies[m]);
        if (m == 0 && has_dc())
            gain.x = real(1.0); /* the group's DC always stays */
        kept      += gain;
        planes[m] *= gain - real(1.0);
    }

    /* Every member weighs by the count of the whole group. */
    UNROLLED(m, AVDN_MEMBERS)
        energies[m] = kept;
    return 1.0 / float(totals(energies));
}
