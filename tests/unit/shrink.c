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

#include <check.h>

#include "shaders/collab/shrink_inputs.h"
#include "shaders/collab/shrink_weights.glsl"
#include "shaders/steer/steer_layout.h"
#include "libavutil/common.h"

#include "numbers.h"
#include "shrink.h"

/* What the shaders must be tuned to. */
#define POOLED_THRESHOLD 1.85
#define HARD_THRESHOLD   2.7

#define N AVDN_PATCH

#define MAX_UNITS 64

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here
#define FOR_FREQUENCIES(u, v)           \
    for (int u = 0; (u) < N; (u)++)     \
        for (int v = 0; (v) < N; (v)++)
// NOLINTEND(bugprone-macro-parentheses)

double haar_basis(int plane, int member)
{
    const int span  = plane ? AVDN_MEMBERS >> av_log2(plane) : AVDN_MEMBERS;
    const int first = plane * span % AVDN_MEMBERS;

    if (member < first || member >= first + span)
        return 0;
    return (plane && member >= first + span / 2 ? -1 : 1) / sqrt(span);
}

/* The root mean square over a coefficient and its four neighbours. The DC stands alone. */
static double pooled_magnitude(const Square *c, int u, int v)
{
    double sum = 0;
    int count  = 0;

    if (!u && !v)
        return fabs(c->at[0][0]);

    FOR_FREQUENCIES(i, j) {
        if (abs(i - u) + abs(j - v) <= 1 && (i || j)) {
            sum += square(c->at[i][j]);
            count++;
        }
    }
    return sqrt(sum / count);
}

void shrink_by_threshold(Shrinkage *s, int pooled)
{
    const double threshold = pooled ? POOLED_THRESHOLD : HARD_THRESHOLD;
    int nb_kept            = 0;

    s->closest_call = INFINITY;
    for (int m = 0; m < AVDN_MEMBERS; m++) {
        FOR_FREQUENCIES(u, v) {
            const double c         = s->noisy[m].at[u][v];
            const double magnitude = !m && !u && !v ? INFINITY :
                                     pooled ? pooled_magnitude(&s->noisy[m], u, v) : fabs(c);

            s->clean[m].at[u][v] = magnitude >= threshold ? c : 0;
            s->closest_call      = fmin(s->closest_call, fabs(magnitude - threshold));
            nb_kept             += magnitude >= threshold;
        }
    }
    for (int m = 0; m < AVDN_MEMBERS; m++)
        s->weights[m] = 1.0 / nb_kept;
}

typedef struct Array {
    const float *at;
    int          count;
} Array;

typedef struct Weights {
    Array position, trunk, trunk_bias, mean, mean_bias, link, branch, branch_bias, rest, rest_bias;
    Array power, hints;
} Weights;

#define ARRAY(n, name) .name = { n##_##name, FF_ARRAY_ELEMS(n##_##name) }
#define WEIGHTS(n)                                                                          \
    ARRAY(n, position), ARRAY(n, trunk), ARRAY(n, trunk_bias), ARRAY(n, mean),              \
    ARRAY(n, mean_bias), ARRAY(n, link), ARRAY(n, branch), ARRAY(n, branch_bias),           \
    ARRAY(n, rest), ARRAY(n, rest_bias), ARRAY(n, power), ARRAY(n, hints)

static const Weights weights_of_rule[] = {
    [RULE_FIRST]  = { WEIGHTS(first)  },
    [RULE_SECOND] = { WEIGHTS(second) },
};

static Square uniform(double value)
{
    Square out;

    FOR_FREQUENCIES(u, v)
        out.at[u][v] = value;
    return out;
}

static Square energy(Square c)
{
    FOR_FREQUENCIES(u, v)
        c.at[u][v] = square(fmin(fabs(c.at[u][v]), MAX_MAGNITUDE));
    return c;
}

static Square box(Square e)
{
    Square out = { 0 };

    e.at[0][0] = 0;
    FOR_FREQUENCIES(u, v) {
        for (int i = 0; i < 9; i++) {
            const int row = av_clip(u + i / 3 - 1, 0, N - 1);

            out.at[u][v] += e.at[row][av_clip(v + i % 3 - 1, 0, N - 1)] / 9;
        }
    }
    return out;
}

static Square plane_mean(Square e)
{
    double sum = 0;

    e.at[0][0] = 0;
    FOR_FREQUENCIES(u, v)
        sum += e.at[u][v];
    return uniform(sum / AVDN_COEFFS);
}

/** The inputs of the networks. Those of the trunk are pooled from those of the branch. */
typedef struct Inputs {
    Square trunk[TRUNK_MAX_INPUTS];
    Square branch[AVDN_MEMBERS][BRANCH_MAX_INPUTS];
} Inputs;

static void find_branch_inputs(Square in[BRANCH_MAX_INPUTS], const Shrinkage *s, int m)
{
    Square removed;

    FOR_FREQUENCIES(u, v) {
        removed.at[u][v]          = s->noisy[m].at[u][v] - s->pilot[m].at[u][v];
        in[BRANCH_FAINT].at[u][v] = fmin(fabs(s->pilot[m].at[u][v]), MAX_FAINT);
    }
    in[BRANCH_NOISY]       = energy(s->noisy[m]);
    in[BRANCH_NOISY_BOX]   = box(in[BRANCH_NOISY]);
    in[BRANCH_NOISY_PLANE] = plane_mean(in[BRANCH_NOISY]);
    in[BRANCH_PILOT]       = energy(s->pilot[m]);
    in[BRANCH_PILOT_BOX]   = box(in[BRANCH_PILOT]);
    in[BRANCH_REMOVED]     = energy(removed);
    in[BRANCH_REMOVED_BOX] = box(in[BRANCH_REMOVED]);
}

static void find_inputs(Inputs *in, const Shrinkage *s, const Weights *w)
{
    Square rest[BRANCH_MAX_INPUTS] = { 0 };
    const Square *mean             = in->branch[0];
    Square *trunk                  = in->trunk;

    for (int m = 0; m < AVDN_MEMBERS; m++)
        find_branch_inputs(in->branch[m], s, m);
    FOR_FREQUENCIES(u, v) {
        for (int i = 0; i < BRANCH_MAX_INPUTS; i++)
            for (int m = 1; m < AVDN_MEMBERS; m++)
                rest[i].at[u][v] += in->branch[m][i].at[u][v] / (AVDN_MEMBERS - 1);
        trunk[TRUNK_POSITION].at[u][v] = w->position.at[u * N + v];
        trunk[TRUNK_DC].at[u][v]       = !u && !v;
    }
    trunk[TRUNK_NOISY_MEAN]       = mean[BRANCH_NOISY];
    trunk[TRUNK_NOISY_MEAN_BOX]   = mean[BRANCH_NOISY_BOX];
    trunk[TRUNK_NOISY_MEAN_WIDE]  = box(mean[BRANCH_NOISY_BOX]);
    trunk[TRUNK_NOISY_MEAN_PLANE] = mean[BRANCH_NOISY_PLANE];
    trunk[TRUNK_NOISY_REST]       = rest[BRANCH_NOISY];
    trunk[TRUNK_NOISY_REST_BOX]   = rest[BRANCH_NOISY_BOX];
    trunk[TRUNK_NOISY_REST_WIDE]  = box(rest[BRANCH_NOISY_BOX]);
    trunk[TRUNK_NOISY_REST_PLANE] = rest[BRANCH_NOISY_PLANE];
    trunk[TRUNK_SEARCHED_REST]    = uniform(s->searched);
    trunk[TRUNK_PILOT_MEAN]       = mean[BRANCH_PILOT];
    trunk[TRUNK_PILOT_MEAN_BOX]   = mean[BRANCH_PILOT_BOX];
    trunk[TRUNK_PILOT_REST]       = rest[BRANCH_PILOT];
    trunk[TRUNK_PILOT_REST_BOX]   = rest[BRANCH_PILOT_BOX];
    trunk[TRUNK_REMOVED_MEAN]     = mean[BRANCH_REMOVED];
    trunk[TRUNK_REMOVED_MEAN_BOX] = mean[BRANCH_REMOVED_BOX];
    trunk[TRUNK_REMOVED_REST]     = rest[BRANCH_REMOVED];
    trunk[TRUNK_REMOVED_REST_BOX] = rest[BRANCH_REMOVED_BOX];
    trunk[TRUNK_FAINT_MEAN]       = mean[BRANCH_FAINT];
}

typedef struct Layer {
    double at[MAX_UNITS];
    int    count;
} Layer;

static Layer gather(const Square *inputs, int count, int u, int v)
{
    Layer layer = { .count = count };

    for (int i = 0; i < count; i++)
        layer.at[i] = inputs[i].at[u][v];
    return layer;
}

static Layer biases(const float *values, int count)
{
    Layer layer = { .count = count };

    if (count > MAX_UNITS)
        ck_abort_msg("a layer has %d units", count);
    for (int i = 0; i < count; i++)
        layer.at[i] = values[i];
    return layer;
}

/* Adds a matrix times a layer to `out`. The matrix may leave the last inputs unread. */
static Layer dense(Array matrix, Layer in, Layer out, double lowest)
{
    for (int o = 0; o < out.count; o++) {
        const int columns = matrix.count / out.count;

        for (int i = 0; i < columns; i++)
            out.at[o] += matrix.at[o * columns + i] * in.at[i];
        out.at[o] = fmax(out.at[o], lowest);
    }
    return out;
}

/* The gain, and the share of the pilot in what the gain leaves out. */
static Layer run_networks(const Weights *w, const Inputs *in, Layer start, int m, int u, int v)
{
    const Layer trunk = dense(w->trunk, gather(in->trunk, TRUNK_MAX_INPUTS, u, v), start, 0);

    if (!m)
        return dense(w->mean, trunk, biases(w->mean_bias.at, w->mean_bias.count), 0);

    const int units    = w->branch_bias.count / (AVDN_MEMBERS - 1);
    const Layer bias   = biases(&w->branch_bias.at[(m - 1) * units], units);
    const Layer link   = dense(w->link, trunk, bias, -INFINITY);
    const Layer branch = dense(w->branch, gather(in->branch[m], BRANCH_MAX_INPUTS, u, v), link, 0);

    return dense(w->rest, branch, biases(w->rest_bias.at, w->rest_bias.count), 0);
}

void shrink_by_fit(Shrinkage *s, enum Rule rule)
{
    const Weights *w          = &weights_of_rule[rule];
    Layer start               = biases(w->trunk_bias.at, w->trunk_bias.count);
    double kept[AVDN_MEMBERS] = { 0 };
    Inputs inputs;

    for (int i = 0; i < w->hints.count; i++)
        start.at[i / AVDN_HINTS] += w->hints.at[i] * s->hints[i % AVDN_HINTS];
    find_inputs(&inputs, s, w);
    for (int m = 0; m < AVDN_MEMBERS; m++) {
        FOR_FREQUENCIES(u, v) {
            const Layer out    = run_networks(w, &inputs, start, m, u, v);
            const double c     = s->noisy[m].at[u][v];
            const double gain  = !m && !u && !v ? 1 : fmin(fmax(out.at[0], fabs(c) - KEEP_FROM), 1);
            const double share = rule == RULE_SECOND ? fmin(out.at[1], 1) : 0;

            s->clean[m].at[u][v] = gain * c + (1 - gain) * share * s->pilot[m].at[u][v];
            kept[m]             += square(gain);
        }
    }

    for (int member = 0; member < AVDN_MEMBERS; member++) {
        double variance = 0;

        for (int m = 0; m < AVDN_MEMBERS; m++)
            variance += AVDN_MEMBERS * square(haar_basis(m, member)) * kept[m];
        s->weights[member] = pow(variance, -w->power.at[0]);
    }
    s->closest_call = INFINITY;
}
