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
 * A network, the trunk, sees what all members share at a frequency, and gives
 * the gain of their mean. A much smaller one, the branch, adds what is particular
 * to each difference between members, and gives the gain of that. Where the
 * definition takes the mean of an input, this keeps the sum and scales the weight.
 *
 * Parameters:
 *   PILOT     1 in the second sweep, which has the result of the first to look at
 *   GROUPING  AVDN_GROUPING_TRACK or AVDN_GROUPING_BEST
 */

#include "shrink_weights.glsl"

#if PILOT
#define WEIGHTS(name) shrink2_##name
#else
#define WEIGHTS(name) shrink1_##name
#endif

const int OUTPUTS       = WEIGHTS(mean_bias).length();
const int TRUNK_UNITS   = WEIGHTS(trunk_bias).length();
const int TRUNK_INPUTS  = WEIGHTS(trunk).length() / TRUNK_UNITS;
const int BRANCH_UNITS  = WEIGHTS(link).length() / TRUNK_UNITS;
const int BRANCH_INPUTS = WEIGHTS(branch).length() / BRANCH_UNITS;

#define TRUNK_WEIGHT(n, i)  real(WEIGHTS(trunk)[(n) * TRUNK_INPUTS + (i)] * trunk_scales[i])
#define BRANCH_WEIGHT(n, i) real(WEIGHTS(branch)[(n) * BRANCH_INPUTS + (i)] * branch_scales[i])

#if BRANCH_UNIFORM != 1 << BRANCH_NOISY_PLANE
#error "run_branch() expects the energy of the plane to be its one uniform input"
#endif

/* The rule counts the planes of the Haar transform from coarse to fine. */
const int RULE_ORDER[AVDN_MEMBERS] = { 0, 4, 2, 5, 1, 6, 3, 7 };

/* The signals that are energies: of the input, of the pilot, and of their difference. */
const int SIGNAL_NOISY   = 0;
const int SIGNAL_PILOT   = 1;
const int SIGNAL_REMOVED = 2;

real8 energy_of(int signal, real8 noisy, real8 pilot_change)
{
    real8 coeffs    = signal == SIGNAL_NOISY ? noisy :
                      signal == SIGNAL_PILOT ? noisy + pilot_change : pilot_change;
    real8 magnitude = min8(abs8(coeffs), MAX_MAGNITUDE);
    return matrixCompMult(magnitude, magnitude);
}

real8 faintness(real8 noisy, real8 pilot_change)
{
    return min8(abs8(noisy + pilot_change), MAX_FAINT);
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

/*
 * One signal in the members' mean and in the rest, each alone and in a box.
 * Returns this lane's part of its total in each plane.
 */
real8 pool_signal(int signal, real8 spectra[AVDN_MEMBERS], real8 pilot[AVDN_MEMBERS],
                  out real8 mean, out real8 mean_box, out real8 rest, out real8 rest_box)
{
    real8 totals;

    UNROLLED(m, AVDN_MEMBERS) {
        real8 energy  = energy_of(signal, spectra[m], pilot[m]);
        AT(totals, m) = sum8(without_dc(energy));
        if (m == 0)
            mean = energy;
        else
            rest = m == 1 ? energy : rest + energy;
    }
    mean_box = box(mean);
    rest_box = box(rest);
    return totals;
}

/* Also returns the energy of each whole plane. */
real8 trunk_inputs(real8 spectra[AVDN_MEMBERS], real8 pilot[AVDN_MEMBERS],
                   out real8 inputs[TRUNK_MAX_INPUTS])
{
    real8 totals = pool_signal(SIGNAL_NOISY, spectra, pilot,
                               inputs[TRUNK_NOISY_MEAN], inputs[TRUNK_NOISY_MEAN_BOX],
                               inputs[TRUNK_NOISY_REST], inputs[TRUNK_NOISY_REST_BOX]);
#if PILOT
    pool_signal(SIGNAL_PILOT, spectra, pilot,
                inputs[TRUNK_PILOT_MEAN], inputs[TRUNK_PILOT_MEAN_BOX],
                inputs[TRUNK_PILOT_REST], inputs[TRUNK_PILOT_REST_BOX]);
    pool_signal(SIGNAL_REMOVED, spectra, pilot,
                inputs[TRUNK_REMOVED_MEAN], inputs[TRUNK_REMOVED_MEAN_BOX],
                inputs[TRUNK_REMOVED_REST], inputs[TRUNK_REMOVED_REST_BOX]);
#endif
    inputs[TRUNK_NOISY_MEAN_WIDE] = box(inputs[TRUNK_NOISY_MEAN_BOX]);
    inputs[TRUNK_NOISY_REST_WIDE] = box(inputs[TRUNK_NOISY_REST_BOX]);
    totals                        = group_total(totals);

    int searched = 0;
    UNROLLED(m, AVDN_MEMBERS)
        searched += int(m > 0 && (GROUPING == AVDN_GROUPING_BEST || slot_of(m) == slot_of(0)));
    real rest = totals[0].y + totals[0].z + totals[0].w + dot(totals[1], real4(1.0));

    inputs[TRUNK_NOISY_MEAN_PLANE] = ZERO + totals[0].x;
    inputs[TRUNK_NOISY_REST_PLANE] = ZERO + rest;
    inputs[TRUNK_POSITION]         = position_input();
    inputs[TRUNK_DC]               = (ZERO + real(1.0)) - without_dc(ZERO + real(1.0));
    inputs[TRUNK_SEARCHED_REST]    = ZERO + real(searched);
    inputs[TRUNK_FAINT_MEAN]       = faintness(spectra[0], pilot[0]);
    return totals;
}

/* Gives the outputs for the members' mean, and what each unit of the branch starts from. */
void run_trunk(real8 inputs[TRUNK_MAX_INPUTS], out real8 outputs[OUTPUTS],
               out real8 links[BRANCH_UNITS])
{
    UNROLLED(o, OUTPUTS)
        outputs[o] = ZERO + real(WEIGHTS(mean_bias)[o]);
    UNROLLED(b, BRANCH_UNITS)
        links[b] = ZERO;

    UNROLLED(t, TRUNK_UNITS) {
        /* Inputs that are the same at every frequency are added up first, as scalars. */
        real uniform_part = real(WEIGHTS(trunk_bias)[t]);
        UNROLLED(i, TRUNK_INPUTS)
            if ((TRUNK_UNIFORM >> i & 1) != 0)
                uniform_part += inputs[i][0].x * TRUNK_WEIGHT(t, i);
        real8 unit = ZERO + uniform_part;
        UNROLLED(i, TRUNK_INPUTS)
            if ((TRUNK_UNIFORM >> i & 1) == 0)
                unit = mad8(inputs[i], TRUNK_WEIGHT(t, i), unit);
        unit = max8(unit, ZERO);

        UNROLLED(o, OUTPUTS)
            outputs[o] = mad8(unit, real(WEIGHTS(mean)[o * TRUNK_UNITS + t]), outputs[o]);
        UNROLLED(b, BRANCH_UNITS)
            links[b] = mad8(unit, real(WEIGHTS(link)[b * TRUNK_UNITS + t]), links[b]);
    }
}

/* Gives the outputs for plane m, a difference between members, whose energy is `total`. */
void run_branch(int m, real8 noisy, real8 pilot_change, real total, real8 links[BRANCH_UNITS],
                out real8 outputs[OUTPUTS])
{
    real8 inputs[BRANCH_MAX_INPUTS];

    inputs[BRANCH_NOISY]       = energy_of(SIGNAL_NOISY, noisy, pilot_change);
    inputs[BRANCH_NOISY_BOX]   = box(inputs[BRANCH_NOISY]);
#if PILOT
    inputs[BRANCH_PILOT]       = energy_of(SIGNAL_PILOT, noisy, pilot_change);
    inputs[BRANCH_PILOT_BOX]   = box(inputs[BRANCH_PILOT]);
    inputs[BRANCH_REMOVED]     = energy_of(SIGNAL_REMOVED, noisy, pilot_change);
    inputs[BRANCH_REMOVED_BOX] = box(inputs[BRANCH_REMOVED]);
    inputs[BRANCH_FAINT]       = faintness(noisy, pilot_change);
#endif

    UNROLLED(o, OUTPUTS)
        outputs[o] = ZERO + real(WEIGHTS(rest_bias)[o]);
    UNROLLED(b, BRANCH_UNITS) {
        real bias  = real(WEIGHTS(branch_bias)[(RULE_ORDER[m] - 1) * BRANCH_UNITS + b]);
        real8 unit = links[b] + (bias + total * BRANCH_WEIGHT(b, BRANCH_NOISY_PLANE));
        UNROLLED(i, BRANCH_INPUTS)
            if (i != BRANCH_NOISY_PLANE)
                unit = mad8(inputs[i], BRANCH_WEIGHT(b, i), unit);
        unit = max8(unit, ZERO);

        UNROLLED(o, OUTPUTS)
            outputs[o] = mad8(unit, real(WEIGHTS(rest)[o * BRANCH_UNITS + b]), outputs[o]);
    }
}

/* Turns coefficients into the change to them, and returns this lane's kept variance. */
real apply_gain(inout real8 coeffs, real8 pilot_change, real8 outputs[OUTPUTS], bool mean)
{
    real8 gain = clamp8(max8(outputs[0], abs8(coeffs) - real(KEEP_FROM)), 0.0, 1.0);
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
    real8 inputs[TRUNK_MAX_INPUTS], outputs[OUTPUTS], links[BRANCH_UNITS], kept;
    real8 totals = trunk_inputs(spectra, pilot, inputs);

    run_trunk(inputs, outputs, links);
    kept[0].x = apply_gain(spectra[0], pilot[0], outputs, true);

    UNROLLED(n, AVDN_MEMBERS - 1) {
        int m = n + 1;

        run_branch(m, spectra[m], pilot[m], AT(totals, m), links, outputs);
        AT(kept, m) = apply_gain(spectra[m], pilot[m], outputs, false);
    }

    /*
     * A member weighs by the variance that the inverse transform gives it: that of
     * the mean, of the coarsest difference, and of those in its own half and pair.
     */
    mat2x4 planes  = mat2x4(group_total(kept));
    vec4 own       = lane < 4 ? planes[0] : planes[1];
    float pair     = (lane & 2) == 0 ? own.y : own.w;
    float variance = planes[0].x + planes[1].x + 2.0 * own.z + 4.0 * pair;
    return max(pow(variance, -WEIGHTS(power)[0]), MIN_WEIGHT);
}
