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
const float MAX_MAGNITUDE = 64.0;

real8 energy_of(real8 coeffs)
{
    coeffs = clamp8(coeffs, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    return matrixCompMult(coeffs, coeffs);
}

/* The sum over each coefficient and its four neighbours, where they exist. */
real8 pool(real8 own)
{
    real8 lent = without_dc(own);

    publish(lent);
    real8 sum = lent + neighbours8(lent, real(0.0), real(0.0)) +
                published(max(lane - 1, 0)) * real(lane > 0) +
                published(min(lane + 1, AVDN_PATCH - 1)) * real(lane < AVDN_PATCH - 1);
    if (lane == 0)
        sum[0].x = own[0].x;
    return sum;
}

float shrink(inout real8 spectra[AVDN_MEMBERS], real8 pilot[AVDN_MEMBERS])
{
#if SHRINK == AVDN_SHRINK_POOLED
    real8 threshold = pool(ZERO + real(1.0)) * real(POOLED_THRESHOLD * POOLED_THRESHOLD);
#else
    real8 threshold = ZERO + real(HARD_THRESHOLD * HARD_THRESHOLD);
#endif

    real8 kept = ZERO;
    UNROLLED(m, AVDN_MEMBERS) {
        real8 energy = energy_of(spectra[m]);
#if SHRINK == AVDN_SHRINK_POOLED
        energy = pool(energy);
#endif
        real8 gain = real8(step(threshold[0], energy[0]), step(threshold[1], energy[1]));
        if (m == 0 && lane == 0)
            gain[0].x = real(1.0); /* the group's DC always stays */
        kept      += gain;
        spectra[m] = matrixCompMult(spectra[m], gain - real(1.0));
    }

    return 1.0 / float(sum8(group_total(kept)));
}
