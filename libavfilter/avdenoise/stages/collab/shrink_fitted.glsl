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
 * The fitted rule, as tools/fit/rule.py defines it. Part of collab.comp.glsl.
 *
 * A context network sees what all members share at a frequency, and gives the
 * gain of their mean. A much smaller one adds what is particular to each
 * difference between members, and gives the gain of that.
 */

#include "shrink_weights.glsl"

#if PILOT
#define WEIGHTS(name) shrink2_##name
#else
#define WEIGHTS(name) shrink1_##name
#endif

const int KINDS          = PILOT != 0 ? 3 : 1; /* energies: input, pilot, their difference */
const int OUTPUTS        = WEIGHTS(first_bias).length();
const int CONTEXT_UNITS  = WEIGHTS(context_bias).length();
const int CONTEXT_INPUTS = WEIGHTS(context).length() / CONTEXT_UNITS;
const int LOCAL_UNITS    = WEIGHTS(link).length() / CONTEXT_UNITS;
const int LOCAL_INPUTS   = WEIGHTS(local).length() / LOCAL_UNITS;

/* In sigmas. */
const float MAX_MAGNITUDE = 4.0;
const float FAINT         = 0.5;
const float PASS_FROM     = 5.0;

/* Sums are kept in place of means, and the weights make up for it. */
const float BOX  = 1.0 / 9.0;
const float REST = 1.0 / (AVDN_MEMBERS - 1);
const float CONTEXT_SCALES[20] = {
    1.0, BOX, BOX * BOX, 1.0 / AVDN_COEFFS, REST, REST * BOX, REST * BOX * BOX, REST / AVDN_COEFFS,
    1.0, 1.0, REST, 1.0, BOX, REST, REST * BOX, 1.0, BOX, REST, REST * BOX, 1.0,
};
const float LOCAL_SCALES[8] = { 1.0, BOX, 1.0 / AVDN_COEFFS, 1.0, BOX, 1.0, BOX, 1.0 };

/* The rule counts the planes of the Haar transform from coarse to fine. */
const int RULE_ORDER[AVDN_MEMBERS] = { 0, 4, 2, 5, 1, 6, 3, 7 };

real8 energy_of(int kind, real8 noisy, real8 pilot_change)
{
    real8 magnitude = min8(abs8(kind == 0 ? noisy : kind == 1 ? noisy + pilot_change : pilot_change), MAX_MAGNITUDE);
    return matrixCompMult(magnitude, magnitude);
}

real8 faintness(real8 noisy, real8 pilot_change)
{
    return min8(abs8(noisy + pilot_change), FAINT);
}

/* The sum over 3x3 frequencies, with the edges repeated. */
real8 box(real8 energy)
{
    energy  = without_dc(energy);
    energy += neighbours8(energy, energy[0].x, energy[1].w);
    publish(energy);
    return energy + published(max(lane - 1, 0)) + published(min(lane + 1, AVDN_PATCH - 1));
}

/* By selection, since a table that is indexed by the lane would go to memory. */
real8 position_input()
{
    real8 own = ZERO;

    UNROLLED(v, AVDN_PATCH) {
        real8 column;
        UNROLLED(u, AVDN_PATCH)
            AT(column, u) = real(WEIGHTS(position)[u * AVDN_PATCH + v]);
        own = mad8(column, real(lane == v), own);
    }
    return own;
}

/* Also returns the energy of each whole plane. */
real8 context_inputs(real8 spectra[AVDN_MEMBERS], real8 pilot[AVDN_MEMBERS], out real8 inputs[20])
{
    real8 wholes;

    UNROLLED(kind, KINDS) {
        int first = kind == 0 ? 0 : 7 + 4 * kind;
        int rest  = first + (kind == 0 ? 4 : 2);

        UNROLLED(m, AVDN_MEMBERS) {
            real8 energy = energy_of(kind, spectra[m], pilot[m]);
            if (kind == 0)
                AT(wholes, m) = sum8(without_dc(energy));
            inputs[m == 0 ? first : rest] = m < 2 ? energy : inputs[rest] + energy;
        }
        inputs[first + 1] = box(inputs[first]);
        inputs[rest + 1]  = box(inputs[rest]);
    }
    inputs[2] = box(inputs[1]);
    inputs[6] = box(inputs[5]);
    wholes    = group_total(wholes);

    int searched = 0;
    UNROLLED(m, AVDN_MEMBERS)
        searched += int(m > 0 && (GROUPING == AVDN_GROUPING_BEST || slot_of(m) == slot_of(0)));

    inputs[3]  = ZERO + wholes[0].x;
    inputs[7]  = ZERO + (wholes[0].y + wholes[0].z + wholes[0].w + dot(wholes[1], real4(1.0)));
    inputs[8]  = position_input();
    inputs[9]  = (ZERO + real(1.0)) - without_dc(ZERO + real(1.0));
    inputs[10] = ZERO + real(searched);
    inputs[19] = faintness(spectra[0], pilot[0]);
    return wholes;
}

/* Turns coefficients into the change to them, and returns this lane's kept variance. */
real apply_gain(inout real8 coeffs, real8 pilot_change, real8 outputs[OUTPUTS], bool mean)
{
    real8 gain = clamp8(max8(outputs[0], abs8(coeffs) - real(PASS_FROM)), 0.0, 1.0);
    if (mean && lane == 0)
        gain[0].x = real(1.0);

    /* What is taken from the input is made up from the pilot, in part. */
    real8 target = -coeffs;
    if (PILOT != 0)
        target += matrixCompMult(clamp8(outputs[OUTPUTS - 1], 0.0, 1.0), coeffs + pilot_change);
    coeffs = target - matrixCompMult(gain, target);
    return sum8(matrixCompMult(gain, gain));
}

float shrink(inout real8 spectra[AVDN_MEMBERS], real8 pilot[AVDN_MEMBERS])
{
    real8 inputs[20], outputs[OUTPUTS], links[LOCAL_UNITS], kept;
    real8 wholes = context_inputs(spectra, pilot, inputs);

    UNROLLED(o, OUTPUTS)
        outputs[o] = ZERO + real(WEIGHTS(first_bias)[o]);
    UNROLLED(l, LOCAL_UNITS)
        links[l] = ZERO;
    UNROLLED(c, CONTEXT_UNITS) {
        /* Inputs that are the same for a whole column are added up first, as scalars. */
        real common_part = real(WEIGHTS(context_bias)[c]);
        UNROLLED(i, CONTEXT_INPUTS)
            if (i == 3 || i == 7 || i == 10)
                common_part += inputs[i][0].x * real(WEIGHTS(context)[c * CONTEXT_INPUTS + i] * CONTEXT_SCALES[i]);
        real8 unit = ZERO + common_part;
        UNROLLED(i, CONTEXT_INPUTS)
            if (i != 3 && i != 7 && i != 10)
                unit = mad8(inputs[i], real(WEIGHTS(context)[c * CONTEXT_INPUTS + i] * CONTEXT_SCALES[i]), unit);
        unit = max8(unit, ZERO);

        UNROLLED(o, OUTPUTS)
            outputs[o] = mad8(unit, real(WEIGHTS(first)[o * CONTEXT_UNITS + c]), outputs[o]);
        UNROLLED(l, LOCAL_UNITS)
            links[l] = mad8(unit, real(WEIGHTS(link)[l * CONTEXT_UNITS + c]), links[l]);
    }
    kept[0].x = apply_gain(spectra[0], pilot[0], outputs, true);

    UNROLLED(n, AVDN_MEMBERS - 1) {
        int m = n + 1;

        UNROLLED(kind, KINDS) {
            int at = kind == 0 ? 0 : 1 + 2 * kind;
            inputs[at]     = energy_of(kind, spectra[m], pilot[m]);
            inputs[at + 1] = box(inputs[at]);
        }
        inputs[7] = faintness(spectra[m], pilot[m]);

        UNROLLED(o, OUTPUTS)
            outputs[o] = ZERO + real(WEIGHTS(rest_bias)[o]);
        UNROLLED(l, LOCAL_UNITS) {
            real8 unit = links[l] + (real(WEIGHTS(local_bias)[(RULE_ORDER[m] - 1) * LOCAL_UNITS + l]) +
                                     AT(wholes, m) * real(WEIGHTS(local)[l * LOCAL_INPUTS + 2] * LOCAL_SCALES[2]));
            UNROLLED(i, LOCAL_INPUTS)
                if (i != 2)
                    unit = mad8(inputs[i], real(WEIGHTS(local)[l * LOCAL_INPUTS + i] * LOCAL_SCALES[i]), unit);
            UNROLLED(o, OUTPUTS)
                outputs[o] = mad8(max8(unit, ZERO), real(WEIGHTS(rest)[o * LOCAL_UNITS + l]), outputs[o]);
        }
        AT(kept, m) = apply_gain(spectra[m], pilot[m], outputs, false);
    }

    /* A member weighs by the variance that the inverse transform gives it. */
    mat2x4 planes = mat2x4(group_total(kept));
    vec4 own      = lane < 4 ? planes[0] : planes[1];
    float variance = planes[0].x + planes[1].x + 2.0 * own.z + 4.0 * ((lane & 2) == 0 ? own.y : own.w);
    return max(pow(variance, -WEIGHTS(power)[0]), 1.0 / 255.0);
}
