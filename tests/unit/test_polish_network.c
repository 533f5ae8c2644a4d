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

/**
 * @file
 * The kernels of the polish network against their twin, with random weights.
 */

#include <string.h>

#include "network_twin.h"
#include "numbers.h"
#include "samples.h"

/* Several workgroups each way, the last of them partial, and quads beyond the picture. */
#define WIDTH  75
#define HEIGHT 37

/* Twice the highest code that float input can bring. */
#define MAX_CLUE 32640

/* The widths rise and fall, so that no layer can take one for another. */
static const AvdnNetworkShape deep = {
    .planes = { 2, 4, 2, 6 }, .down = { 1, 1, 1, 2 }, .up = { 1, 1, 1 },
};

static const AvdnNetworkShape widest = { .planes = { 6, 2, 24, 32 } };

static const char *const precisions[] = { "", "plain=1" };

typedef struct Trial {
    Tensor       evidence;
    Histograms   histograms;
    int          nb_neighbours;
    Twin         twin;
    AvdnNetwork  network;
    AvdnEvidence told;
} Trial;

/* Each gauge has a heap of tiles somewhere between two bins. */
static Histograms make_histograms(int lowest, int highest, int most)
{
    Histograms histograms = { 0 };

    for (int gauge = 0; gauge < AVDN_GAUGES; gauge++)
        for (int i = 0; i < 9; i++)
            histograms.counts[gauge][random_int(lowest, highest)] += random_int(0, most);
    return histograms;
}

/* The clues of a quad are from a hundredth of the limit up to all of it. */
static Tensor make_evidence(double limit)
{
    const Tensor evidence = alloc_tensor(0, EVIDENCE_CHANNELS);

    FOR_QUADS(evidence, x, y) {
        const double size = limit * pow(100, random_real(-1, 0));

        for (int c = 0; c < LEVEL_CHANNEL + 3; c++) {
            const double value = c < LEVEL_CHANNEL ? random_real(-size, size) :
                                                     random_real(-32, 288);

            quad_at(evidence, x, y)[c] = from_half(to_half(value));
        }
    }
    return evidence;
}

static void start_trial(Trial *t, const AvdnNetworkShape *shape, double limit,
                        Histograms histograms)
{
    t->evidence      = make_evidence(limit);
    t->histograms    = histograms;
    t->nb_neighbours = random_int(0, AVDN_MAX_NEIGHBOURS);
    t->twin          = twin_run(shape, t->evidence, &t->histograms, t->nb_neighbours);
    ck_assert_int_eq(ff_avdn_network_init(&t->network, &bench.shared, t->twin.file, t->twin.size),
                     0);
}

static void run_trial(Trial *t, AvdnPicture *picture, int planes)
{
    AvdnStatistics statistics = { 0 };

    for (int plane = 0; plane < 3; plane++)
        for (int zone = 0; zone < AVDN_ZONES; zone++)
            statistics.gains[plane][zone] = plane - 1;
    bench_upload(picture->buffers[AVDN_STATISTICS], &statistics, sizeof(statistics));
    t->told = put_evidence(t->evidence, &t->histograms, t->nb_neighbours);
    ff_avdn_network_run(&t->network, &t->told, picture, planes);
    ck_assert_uint_eq(t->network.next, t->twin.size);
}

static double root_mean_square(const double *values, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += square(values[i]);
    return sqrt(sum / count);
}

/* The error is in steps of a half, at the size of the values of the quad or of the tensor. */
static Tensor check_tensor(const Trial *t, int size, Tensor expected, double steps)
{
    const Tensor actual  = get_tensor(t->network.tensors[size], size, expected.channels);
    const double typical = root_mean_square(expected.values,
                                            expected.width * expected.height * expected.channels);

    FOR_QUADS(expected, x, y) {
        const double *quad = quad_at(expected, x, y);
        const double scale = fmax(typical, root_mean_square(quad, expected.channels));

        for (int c = 0; c < expected.channels; c++)
            EXPECT_NEAR(quad_at(actual, x, y)[c], quad[c], steps * HALF_STEP * scale,
                        "channel %d of size %d at %d,%d", c, size, x, y);
    }
    return actual;
}

static void check_figures(Histograms histograms)
{
    static const Histograms empty;
    Trial t;

    start_trial(&t, random_int(0, 1) ? &widest : &deep, 1, histograms);
    run_trial(&t, bench_picture(), 7);

    const AvdnFigures *actual = bench_download(t.network.figures);
    for (int i = 0; i < 2; i++)
        EXPECT_NEAR(actual->units[i], t.twin.units[i], 1e-4 * t.twin.units[i], "unit %d", i);
    for (int i = 0; i < AVDN_FIGURES; i++)
        EXPECT_NEAR(actual->figures[i], t.twin.figures[i], 1e-4, "figure %d", i);
    for (int i = 0; i < t.twin.nb_biases; i++)
        EXPECT_NEAR(from_half(actual->biases[i / 2] >> 16 * (i % 2) & 0xFFFF), t.twin.biases[i],
                    1e-3 + HALF_STEP * fabs(t.twin.biases[i]), "bias %d", i);
    EXPECT(!memcmp(bench_download(t.told.histograms), &empty, sizeof(empty)),
           "the histograms are not cleared");
    ff_avdn_network_uninit(&t.network);
}

START_TEST(figures_follow_from_the_quantiles_of_the_gauges)
{
    /* The largest picture has 2^18 tiles. */
    static const struct {
        const char *name;
        int         lowest, highest, most;
    } heaps[] = {
        { .name = "no tiles",      .lowest = 0,   .highest = 0,   .most = 0       },
        { .name = "no noise",      .lowest = 0,   .highest = 0,   .most = 50      },
        { .name = "faint noise",   .lowest = 0,   .highest = 4,   .most = 50      },
        { .name = "a few tiles",   .lowest = 50,  .highest = 80,  .most = 1       },
        { .name = "usual noise",   .lowest = 50,  .highest = 80,  .most = 500     },
        { .name = "many tiles",    .lowest = 0,   .highest = 127, .most = 1 << 15 },
        { .name = "violent noise", .lowest = 125, .highest = 127, .most = 50      },
    };

    bench_open("figures", "", AV_PIX_FMT_YUV420P, 8, 8, -1);
    for (int i = 0; i < 2 * FF_ARRAY_ELEMS(heaps); i++) {
        bench_trial("%s, draw %d", heaps[i / 2].name, i % 2);
        check_figures(make_histograms(heaps[i / 2].lowest, heaps[i / 2].highest,
                                      heaps[i / 2].most));
    }
    bench_close();
}
END_TEST

static const struct {
    const char *name;
    double      limit;
    int         lowest, highest;
} scenes[] = {
    { .name = "usual noise",             .limit = 40,       .lowest = 60,  .highest = 75  },
    { .name = "faint noise",             .limit = 0.1,      .lowest = 5,   .highest = 20  },
    { .name = "huge clues and no noise", .limit = MAX_CLUE, .lowest = 0,   .highest = 0   },
    { .name = "huge clues and noise",    .limit = MAX_CLUE, .lowest = 120, .highest = 127 },
};

static void start_scene(Trial *t, const AvdnNetworkShape *shape, int scene)
{
    bench_trial("%s", scenes[scene].name);
    start_trial(t, shape, scenes[scene].limit,
                make_histograms(scenes[scene].lowest, scenes[scene].highest, 100));
}

START_TEST(embed_weighs_the_features_of_each_quad)
{
    static const AvdnNetworkShape shallow = { .planes = { 4, 2, 2, 2 } };

    bench_open("figures embed", precisions[_i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    for (int scene = 0; scene < FF_ARRAY_ELEMS(scenes); scene++) {
        Trial t;

        start_scene(&t, &shallow, scene);
        run_trial(&t, bench_picture(), 7);
        check_tensor(&t, 0, t.twin.embedded, bench_uses_halves() ? 24 : 5);
        ff_avdn_network_uninit(&t.network);
    }
    bench_close();
}
END_TEST

static double scale_change(double change, double residual, double strength, double gain)
{
    /* This much of the change takes back what the sweep before did. */
    const double undone = change * residual < 0 ?
                          copysign(fmin(fabs(change), fabs(residual)), change) : 0;

    return (change - undone + undone / square(fmax(strength, 1) * fmax(gain, 1))) *
           pow(fmin(strength, 1), 1.5);
}

/* How large the terms of a change can be. Its error is in proportion, since they may cancel. */
static double size_of_terms(const Trial *t, int x, int y, int sample)
{
    double sum = 4 * t->twin.units[sample >= 4];

    for (int clue = 0; clue < AVDN_CLUES; clue++)
        sum += fabs(quad_at(t->evidence, x, y)[clue_channel(clue, sample)]);
    return sum;
}

/* The twin of the last layer starts from the kernels' tensor, so that errors do not add up. */
static void check_run(Trial *t, int planes, float luma_strength, float chroma_strength)
{
    AvdnPicture *picture = bench_picture();
    const double *before = make_residual(20);
    double *expected     = alloc_samples(), *errors = alloc_samples();
    const double steps   = bench_uses_halves() ? 60 : 16;

    picture->settings = (AvdnSettings) { .strength = { luma_strength, chroma_strength } };
    put_residual(picture, AVDN_RESIDUAL, before);
    run_trial(t, picture, planes);

    for (int size = AVDN_NETWORK_SIZES - 1; size > 0; size--)
        check_tensor(t, size, t->twin.tensors[size], steps);

    const Tensor largest = check_tensor(t, 0, t->twin.tensors[0], steps);
    const Tensor changes = twin_mix(&t->twin, t->evidence, largest);
    const double gain    = 1 + 0.1 * root_mean_square(largest.values, largest.width *
                                                      largest.height * largest.channels);

    memcpy(expected, before, bench.plan.samples * sizeof(*before));
    for (int plane = 0; plane < 3; plane++) {
        if (!(planes >> plane & 1))
            continue;
        FOR_SAMPLES(plane, x, y) {
            const int column = (x << plane_shift(plane, 0)) / 2;
            const int row    = (y << plane_shift(plane, 1)) / 2;
            const int sample = plane ? 3 + plane : 2 * (y & 1) + (x & 1);
            const int at     = sample_at(plane, x, y);

            expected[at] += scale_change(quad_at(changes, column, row)[sample], before[at],
                                         picture->settings.strength[plane > 0], exp2(plane - 1));
            expected[at]  = av_clipd(expected[at], -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);
            errors[at]    = HALF_STEP * fabs(expected[at]) +
                            (bench_uses_halves() ? 8 * HALF_STEP : 1e-4) * gain *
                            size_of_terms(t, column, row, sample);
        }
    }

    /* Masked planes and the gaps between planes have no tolerance. */
    const double *after = get_residual(picture, AVDN_RESIDUAL);
    for (int at = 0; at < bench.plan.samples; at++)
        EXPECT_NEAR(after[at], expected[at], errors[at], "planes %d, strengths %g and %g: %d,%d",
                    planes, luma_strength, chroma_strength, at % bench.plan.stride,
                    at / bench.plan.stride);
}

START_TEST(all_layers_match_on_any_evidence)
{
    bench_open(NULL, precisions[_i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    for (int scene = 0; scene < FF_ARRAY_ELEMS(scenes); scene++) {
        Trial t;

        start_scene(&t, &deep, scene);
        check_run(&t, 7, 1, 1);
        ff_avdn_network_uninit(&t.network);
    }
    bench_close();
}
END_TEST

START_TEST(mix_follows_the_strengths_and_the_mask)
{
    Trial t;

    bench_open(NULL, precisions[_i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    start_scene(&t, &deep, 0);
    check_run(&t, 7, 0.4f, 1.5f);
    check_run(&t, 7, 10, 0.9f);
    check_run(&t, 1, 1, 1);
    check_run(&t, 2, 1, 1);
    check_run(&t, 4, 1, 1);
    ff_avdn_network_uninit(&t.network);
    bench_close();
}
END_TEST

static const struct {
    enum AVPixelFormat      format;
    int                     width;
    int                     height;
    const AvdnNetworkShape *shape;
} geometries[] = {
    { .format = AV_PIX_FMT_YUV422P10, .width = 17, .height = 131, .shape = &deep   },
    { .format = AV_PIX_FMT_YUV444P16, .width = 19, .height = 33,  .shape = &widest },
    { .format = AV_PIX_FMT_GRAY8,     .width = 8,  .height = 8,   .shape = &widest },
};

START_TEST(all_layers_match_in_each_format)
{
    Trial t;

    bench_open(NULL, "", geometries[_i].format, geometries[_i].width, geometries[_i].height, -1);
    start_scene(&t, geometries[_i].shape, 0);
    check_run(&t, bench.plan.planes, 1, 1);
    ff_avdn_network_uninit(&t.network);
    bench_close();
}
END_TEST

SUITE(polish_network)
{
    TCase *tcase = add_case(suite, "network", NULL);

    tcase_add_test(tcase, figures_follow_from_the_quantiles_of_the_gauges);
    tcase_add_loop_test(tcase, embed_weighs_the_features_of_each_quad,
                        0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, all_layers_match_on_any_evidence, 0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, mix_follows_the_strengths_and_the_mask,
                        0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, all_layers_match_in_each_format, 0, FF_ARRAY_ELEMS(geometries));
}
