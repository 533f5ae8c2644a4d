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

#include "libavutil/common.h"

#include "numbers.h"
#include "shrink.h"
#include "tuning.h"

#define N AVDN_PATCH

#define MAX_FEATURES 32
#define MAX_UNITS    64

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
    const double threshold = tuned_constant(pooled ? "POOLED_THRESHOLD" : "HARD_THRESHOLD");
    int nb_kept            = 0;

    s->closest_call = INFINITY;
    for (int m = 0; m < AVDN_MEMBERS; m++) {
        FOR_FREQUENCIES(u, v) {
            const double c         = s->noisy[m].at[u][v];
            const double magnitude = !m && !u && !v ? INFINITY : pooled ? pooled_magnitude(&s->noisy[m], u, v) : fabs(c);

            s->clean[m].at[u][v] = magnitude >= threshold ? c : 0;
            s->closest_call      = fmin(s->closest_call, fabs(magnitude - threshold));
            nb_kept             += magnitude >= threshold;
        }
    }
    for (int m = 0; m < AVDN_MEMBERS; m++)
        s->weights[m] = 1.0 / nb_kept;
}

typedef struct Network {
    TunedArray position, context, context_bias, first, first_bias, link, local, local_bias, rest, rest_bias, power;
} Network;

static const Network *load_network(int round)
{
    static Network networks[2];
    Network *w = &networks[round];

    if (!w->power.count) {
#define LOAD(name) tuned_weights(&w->name, round, #name)
        LOAD(position);
        LOAD(context);
        LOAD(context_bias);
        LOAD(first);
        LOAD(first_bias);
        LOAD(link);
        LOAD(local);
        LOAD(local_bias);
        LOAD(rest);
        LOAD(rest_bias);
        LOAD(power);
    }
    return w;
}

/** A value for each coefficient of a group. */
typedef struct Feature {
    Square planes[AVDN_MEMBERS];
} Feature;

typedef struct Features {
    Feature at[MAX_FEATURES];
    int     count;
} Features;

#define DEFINE_FEATURE(out, value)             \
    for (int m = 0; m < AVDN_MEMBERS; m++)     \
        FOR_FREQUENCIES(u, v)                  \
            (out)->planes[m].at[u][v] = (value)

#define ADD_FEATURE(list, value)                              \
    do {                                                      \
        DEFINE_FEATURE(&(list)->at[(list)->count], value);    \
        (list)->count++;                                      \
    } while (0)

static double energy(double x)
{
    return square(av_clipd(x, -4, 4));
}

static double without_dc(const Square *e, int u, int v)
{
    return u || v ? e->at[u][v] : 0;
}

static double box(const Square *e, int u, int v)
{
    double sum = 0;

    for (int i = 0; i < 9; i++)
        sum += without_dc(e, av_clip(u + i / 3 - 1, 0, N - 1), av_clip(v + i % 3 - 1, 0, N - 1));
    return sum / 9;
}

static double plane_mean(const Square *e)
{
    double sum = 0;

    FOR_FREQUENCIES(u, v)
        sum += without_dc(e, u, v);
    return sum / AVDN_COEFFS;
}

/* Over plane 0 alone, or over the rest. */
static double mean_of_planes(const Feature *f, int rest, int u, int v)
{
    double sum = 0;

    for (int m = 1; m < AVDN_MEMBERS; m++)
        sum += f->planes[m].at[u][v];
    return rest ? sum / (AVDN_MEMBERS - 1) : f->planes[0].at[u][v];
}

/* Adds the box means of the last feature. */
static void add_box(Features *list)
{
    ADD_FEATURE(list, box(&list->at[list->count - 1].planes[m], u, v));
}

static void find_features(Features *context, Features *local, const Shrinkage *s, int round)
{
    context->count = local->count = 0;

    ADD_FEATURE(local, energy(s->noisy[m].at[u][v]));
    add_box(local);
    ADD_FEATURE(local, plane_mean(&local->at[0].planes[m]));
    for (int rest = 0; rest < 2; rest++) {
        ADD_FEATURE(context, mean_of_planes(&local->at[0], rest, u, v));
        add_box(context);
        add_box(context);
        ADD_FEATURE(context, mean_of_planes(&local->at[2], rest, u, v));
    }
    ADD_FEATURE(context, load_network(round)->position.at[u * N + v]);
    ADD_FEATURE(context, !u && !v);
    ADD_FEATURE(context, s->searched);
    if (!round)
        return;

    for (int removed = 0; removed < 2; removed++) {
        ADD_FEATURE(local, energy(s->pilot[m].at[u][v] - removed * s->noisy[m].at[u][v]));
        for (int rest = 0; rest < 2; rest++) {
            ADD_FEATURE(context, mean_of_planes(&local->at[local->count - 1], rest, u, v));
            add_box(context);
        }
        add_box(local);
    }
    ADD_FEATURE(local, fmin(fabs(s->pilot[m].at[u][v]), 0.5));
    ADD_FEATURE(context, mean_of_planes(&local->at[local->count - 1], 0, u, v));
}

typedef struct Layer {
    double at[MAX_UNITS];
    int    count;
} Layer;

static Layer gather(const Features *features, int m, int u, int v)
{
    Layer layer = { .count = features->count };

    for (int i = 0; i < layer.count; i++)
        layer.at[i] = features->at[i].planes[m].at[u][v];
    return layer;
}

static Layer dense(const TunedArray *matrix, const Layer *in, const double *bias, double lowest)
{
    Layer out = { .count = in->count ? matrix->count / in->count : 0 };

    if (!out.count || out.count > MAX_UNITS || out.count * in->count != matrix->count)
        ck_abort_msg("%d weights do not fit %d inputs", matrix->count, in->count);

    for (int o = 0; o < out.count; o++) {
        double sum = bias[o];

        for (int i = 0; i < in->count; i++)
            sum += matrix->at[o * in->count + i] * in->at[i];
        out.at[o] = fmax(sum, lowest);
    }
    return out;
}

/* The gain, and the share of the pilot in what the gain leaves out. */
static Layer run_network(const Network *w, const Features *context, const Features *local, int m, int u, int v)
{
    const Layer shared = gather(context, m, u, v), own = gather(local, m, u, v);
    const Layer z      = dense(&w->context, &shared, w->context_bias.at, 0);

    if (!m)
        return dense(&w->first, &z, w->first_bias.at, 0);

    const int units  = w->local_bias.count / (AVDN_MEMBERS - 1);
    const Layer link = dense(&w->link, &z, w->local_bias.at + (m - 1) * units, -INFINITY);
    const Layer h    = dense(&w->local, &own, link.at, 0);

    return dense(&w->rest, &h, w->rest_bias.at, 0);
}

void shrink_by_fit(Shrinkage *s, int round)
{
    static Features context, local;
    const Network *w          = load_network(round);
    double kept[AVDN_MEMBERS] = { 0 };

    find_features(&context, &local, s, round);
    for (int m = 0; m < AVDN_MEMBERS; m++) {
        FOR_FREQUENCIES(u, v) {
            const Layer out   = run_network(w, &context, &local, m, u, v);
            const double c    = s->noisy[m].at[u][v];
            const double gain = !m && !u && !v ? 1 : fmin(fmax(out.at[0], fabs(c) - 5), 1);

            s->clean[m].at[u][v] = gain * c + (round ? (1 - gain) * fmin(out.at[1], 1) * s->pilot[m].at[u][v] : 0);
            kept[m] += square(gain);
        }
    }

    for (int member = 0; member < AVDN_MEMBERS; member++) {
        double variance = 0;

        for (int m = 0; m < AVDN_MEMBERS; m++)
            variance += AVDN_MEMBERS * square(haar_basis(m, member)) * kept[m];
        s->weights[member] = fmax(pow(variance, -w->power.at[0]), 1.0 / 255);
    }
    s->closest_call = INFINITY;
}
