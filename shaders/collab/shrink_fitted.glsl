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
 * The fitted rule, as tools/train/steer/rule.py defines it. Part of collab.comp.glsl.
 *
 * A network, the trunk, sees what all members share at a frequency, and gives
 * the gain of their mean. A much smaller one, the branch, adds what is particular
 * to each difference between members, and gives the gain of that. Where the
 * definition takes the mean of an input, this keeps the sum and scales the weight.
 *
 * Parameters:
 *   PILOT  1 in the second sweep, which has the result of the first to look at
 */

const int OUTPUTS       = WEIGHTS(mean_bias).length();
const int BRANCH_UNITS  = WEIGHTS(link).length() / TRUNK_UNITS;
const int BRANCH_INPUTS = WEIGHTS(branch).length() / BRANCH_UNITS;

#define TRUNK_WEIGHT(n, i)  real(WEIGHTS(trunk)[(n) * TRUNK_INPUTS + (i)] * trunk_scales[i])
#define BRANCH_WEIGHT(n, i) real(WEIGHTS(branch)[(n) * BRANCH_INPUTS + (i)] * branch_scales[i])

/* The rule counts the planes of the Haar transform from coarse to fine. */
const int RULE_ORDER[AVDN_MEMBERS] = { 0, 4, 2, 5, 1, 6, 3, 7 };

/* The signals that are energies: of the input, of the pilot, and of their difference. */
const int SIGNAL_NOISY   = 0;
const int SIGNAL_PILOT   = 1;
const int SIGNAL_REMOVED = 2;
const int SIGNALS        = PILOT != 0 ? 3 : 1;

/* The energies of one signal in each plane, alone and in a box of 3x3 frequencies. */
struct Pooled {
    Strip own;
    Strip box;
    real2 rest; /* rest_of() each */
    real2 rest_box;
};

shared real2 positions[AVDN_PATCH][CLUSTER];

/* By selection, since a table that is indexed by the lane would go to memory. */
void prepare_rule()
{
    vec2 own = vec2(0.0);

    if (group > 0)
        return;
    UNROLLED(i, LANES) {
        int k = i % CLUSTER * 2 * AVDN_PATCH + i / CLUSTER;
        own   = cluster * CLUSTER + lane != i ? own :
                vec2(WEIGHTS(position)[k], WEIGHTS(position)[k + AVDN_PATCH]);
    }
    positions[cluster][lane] = real2(own);
}

real2 faintness(real2 noisy, real2 pilot_change)
{
    return min(abs(noisy + pilot_change), real(MAX_FAINT));
}

/*
 * Publishes sums over 3x3 frequencies, with the edges repeated, of the first
 * planes. Those of the other planes last. A cluster takes one plane, and notes its
 * total if it has one of all.
 */
void publish_boxes(Strip energies, int count)
{
    real8 sums[2];

    UNROLLED(m, count)
        energies[m] = without_dc(energies[m]);
    publish(energies, count);

    real8 middle = published(cluster, 2 * lane) + published(cluster, 2 * lane + 1);
    if (count == AVDN_MEMBERS)
        leave_note(cluster_total(sum8(middle)));
    UNROLLED(i, 2) {
        sums[i]  = middle + published(cluster, clamp(2 * lane - 1 + 3 * i, 0, AVDN_PATCH - 1));
        sums[i] += neighbours8(sums[i], sums[i][0].x, sums[i][1].w);
    }

    meet();
    if (cluster < count)
        UNROLLED(i, 2)
            exchange[table][cluster][2 * lane + i] = to_line(sums[i]);
    meet();
}

/* The sum over the differences between members. */
real2 rest_of(Strip planes)
{
    return (planes[1] + planes[2] + planes[3]) + (planes[4] + planes[5]) + (planes[6] + planes[7]);
}

Pooled pool(int signal, Strip planes, Strip pilot)
{
    Pooled pooled;

    UNROLLED(m, AVDN_MEMBERS) {
        real2 coeffs    = signal == SIGNAL_NOISY ? planes[m] :
                          signal == SIGNAL_PILOT ? planes[m] + pilot[m] : pilot[m];
        real2 magnitude = min(abs(coeffs), real(MAX_MAGNITUDE));
        pooled.own[m]   = magnitude * magnitude;
    }
    pooled.rest = rest_of(pooled.own);

    publish_boxes(pooled.own, AVDN_MEMBERS);
    UNROLLED(m, AVDN_MEMBERS)
        pooled.box[m] = published_pair(m, cluster);
    pooled.rest_box = rest_of(pooled.box);
    return pooled;
}

void trunk_inputs(Pooled signals[SIGNALS], real2 noisy, real2 pilot_change,
                  out real2 inputs[TRUNK_MAX_INPUTS])
{
#define SIGNAL_INPUTS(name)                                               \
    inputs[TRUNK_##name##_MEAN]     = signals[SIGNAL_##name].own[0];      \
    inputs[TRUNK_##name##_MEAN_BOX] = signals[SIGNAL_##name].box[0];      \
    inputs[TRUNK_##name##_REST]     = signals[SIGNAL_##name].rest;        \
    inputs[TRUNK_##name##_REST_BOX] = signals[SIGNAL_##name].rest_box

    SIGNAL_INPUTS(NOISY);
#if PILOT
    SIGNAL_INPUTS(PILOT);
    SIGNAL_INPUTS(REMOVED);
#endif

    Strip boxes = signals[SIGNAL_NOISY].box, totals;
    boxes[1]    = inputs[TRUNK_NOISY_REST_BOX];
    publish_boxes(boxes, 2);
    UNROLLED(m, AVDN_MEMBERS)
        totals[m] = note_of(m);

    inputs[TRUNK_NOISY_MEAN_WIDE]  = published_pair(0, cluster);
    inputs[TRUNK_NOISY_REST_WIDE]  = published_pair(1, cluster);
    inputs[TRUNK_NOISY_MEAN_PLANE] = totals[0];
    inputs[TRUNK_NOISY_REST_PLANE] = rest_of(totals);
    inputs[TRUNK_POSITION]         = positions[cluster][lane];
    inputs[TRUNK_DC]               = real2(has_dc(), 0.0);
    inputs[TRUNK_FAINT_MEAN]       = faintness(noisy, pilot_change);
}

/* Unrolled in floats, the larger trunk spills four times as much on Intel. */
#if PILOT && !HALF
#define FOR_UNITS LOOP
#else
#define FOR_UNITS UNROLLED
#endif

/* Gives the outputs for the members' mean, and what each unit of the branch starts from. */
void run_trunk(real2 inputs[TRUNK_MAX_INPUTS], out real2 outputs[OUTPUTS],
               out real2 links[BRANCH_UNITS])
{
    UNROLLED(o, OUTPUTS)
        outputs[o] = real2(WEIGHTS(mean_bias)[o]);
    UNROLLED(b, BRANCH_UNITS)
        links[b] = real2(0.0);

    FOR_UNITS(t, TRUNK_UNITS) {
        real2 unit = real2(orders[group].biases[t]);

        UNROLLED(i, TRUNK_INPUTS)
            if (i != TRUNK_SEARCHED_REST)
                unit = mad2(inputs[i], TRUNK_WEIGHT(t, i), unit);
        unit = max(unit, real(0.0));

        UNROLLED(o, OUTPUTS)
            outputs[o] = mad2(unit, real(WEIGHTS(mean)[o * TRUNK_UNITS + t]), outputs[o]);
        UNROLLED(b, BRANCH_UNITS)
            links[b] = mad2(unit, real(WEIGHTS(link)[b * TRUNK_UNITS + t]), links[b]);
    }
}

/* Not written as in pool(), or the compiler would keep that result. */
real2 energy_anew(real2 coeffs)
{
    real2 limited = clamp2(coeffs, -MAX_MAGNITUDE, MAX_MAGNITUDE);

    return limited * limited;
}

/*
 * Gives the outputs for plane m, a difference between members. What it needs of
 * the input is made or read anew, which frees registers for the trunk.
 */
void run_branch(int m, Pooled signals[SIGNALS], real2 noisy, real2 pilot_change,
                real2 links[BRANCH_UNITS], out real2 outputs[OUTPUTS])
{
    real2 inputs[BRANCH_MAX_INPUTS];

    inputs[BRANCH_NOISY]       = energy_anew(noisy);
    inputs[BRANCH_NOISY_BOX]   = m < 2 ? signals[SIGNAL_NOISY].box[m] : published_pair(m, cluster);
    inputs[BRANCH_NOISY_PLANE] = note_of(m);
#if PILOT
    inputs[BRANCH_PILOT]       = energy_anew(noisy + pilot_change);
    inputs[BRANCH_PILOT_BOX]   = signals[SIGNAL_PILOT].box[m];
    inputs[BRANCH_REMOVED]     = energy_anew(pilot_change);
    inputs[BRANCH_REMOVED_BOX] = signals[SIGNAL_REMOVED].box[m];
    inputs[BRANCH_FAINT]       = faintness(noisy, pilot_change);
#endif

    UNROLLED(o, OUTPUTS)
        outputs[o] = real2(WEIGHTS(rest_bias)[o]);
    UNROLLED(b, BRANCH_UNITS) {
        real2 unit = links[b] + real(WEIGHTS(branch_bias)[(RULE_ORDER[m] - 1) * BRANCH_UNITS + b]);
        UNROLLED(i, BRANCH_INPUTS)
            unit = mad2(inputs[i], BRANCH_WEIGHT(b, i), unit);
        unit = max(unit, real(0.0));

        UNROLLED(o, OUTPUTS)
            outputs[o] = mad2(unit, real(WEIGHTS(rest)[o * BRANCH_UNITS + b]), outputs[o]);
    }
}

/* Turns coefficients into the change to them, and returns the variance that they keep. */
real2 apply_gain(inout real2 coeffs, real2 pilot_change, real2 outputs[OUTPUTS], bool mean)
{
    real2 gain = clamp2(max(outputs[0], abs(coeffs) - real(KEEP_FROM)), 0.0, 1.0);
    if (mean && has_dc())
        gain.x = real(1.0);

    /* What is taken from the input is made up from the pilot, in part. */
    real2 target = -coeffs;
    if (PILOT != 0)
        target += clamp2(outputs[OUTPUTS - 1], 0.0, 1.0) * (coeffs + pilot_change);
    coeffs = target - gain * target;
    return gain * gain;
}

float shrink(inout Strip planes, Strip pilot)
{
    real2 inputs[TRUNK_MAX_INPUTS], outputs[OUTPUTS], links[BRANCH_UNITS];
    Pooled signals[SIGNALS];
    Strip kept, variances;

    /* The input is last, so that its boxes stay published. */
    UNROLLED(i, SIGNALS)
        signals[SIGNALS - 1 - i] = pool(SIGNALS - 1 - i, planes, pilot);

    trunk_inputs(signals, planes[0], pilot[0], inputs);
    run_trunk(inputs, outputs, links);
    meet(); /* keeps the compiler from reading ahead */

    UNROLLED(m, AVDN_MEMBERS) {
        if (m > 0)
            run_branch(m, signals, planes[m], pilot[m], links, outputs);
        kept[m] = apply_gain(planes[m], pilot[m], outputs, m == 0);
    }

    /*
     * A member weighs by the variance that the inverse transform gives it: that of
     * the mean, of the coarsest difference, and of those in its own half and pair.
     */
    UNROLLED(m, AVDN_MEMBERS)
        variances[m] = mad2(kept[m | 1], real(4.0),
                            mad2(kept[m & 4 | 2], real(2.0), kept[0] + kept[4]));
    return pow(float(totals(variances)), -WEIGHTS(power)[0]);
}
