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

#include "numbers.h"
#include "polish_twin.h"
#include "samples.h"
#include "statistics.h"

/* Several workgroups each way, the last of them partial, and quads beyond the picture. */
#define WIDTH  75
#define HEIGHT 37

/* Twice the highest code that float input can bring. */
#define MAX_CLUE 32640

enum { FEATURES, FIGURES, HIDDEN, BIASES, OUTPUTS, SIZE_0, SIZE_1, SIZE_2, SIZE_3, SCRATCH };

#define ENDS(bias_planes)                                                               \
    { AVDN_FEATURE_PLANES, 0 }, { AVDN_FIGURES / AVDN_CHANNELS, AVDN_ONE_POINT },       \
    { AVDN_FIGURE_UNITS / AVDN_CHANNELS, AVDN_ONE_POINT }, { bias_planes, AVDN_ONE_POINT }, \
    { AVDN_OUTPUT_PLANES, 0 }

#define BIASED(name, from, to, bits, plane) {                                           \
        .kind  = AVDN_LAYER_##name, .source = (from), .destination = (to),              \
        .flags = AVDN_CONDITIONED | (bits), .condition = BIASES, .first_plane = (plane), \
    }

#define FIRST_LAYERS                                           \
    LAYER(POINT, FIGURES, HIDDEN, AVDN_FUSED),                 \
    LAYER(POINT, HIDDEN, BIASES, AVDN_FUSED | AVDN_RECTIFIES), \
    BIASED(POINT, FEATURES, SIZE_0, AVDN_FUSED, 0)

/* The widths rise and fall, so that no layer can take one for another. */
static const AvdnGraph deep = {
    .nb_inputs = AVDN_UNET_INPUTS,
    .shapes    = { ENDS(14), { 2, 0 }, { 4, 1 }, { 2, 2 }, { 6, 3 }, { 2, 0 } },
    .layers    = {
        FIRST_LAYERS,
        BIASED(HALVE, SIZE_0, SIZE_1, AVDN_RECTIFIES, 2),
        BIASED(HALVE, SIZE_1, SIZE_2, AVDN_RECTIFIES, 6),
        BIASED(HALVE, SIZE_2, SIZE_3, AVDN_RECTIFIES, 8),
        LAYER(ENLARGE, SIZE_3, SIZE_2, AVDN_ADDS),
        LAYER(ENLARGE, SIZE_2, SIZE_1, AVDN_ADDS),
        LAYER(ENLARGE, SIZE_1, SIZE_0, AVDN_ADDS),
        LAYER(SQUARE, SIZE_0, SCRATCH, 0),
        LAYER(SQUARE, SCRATCH, SIZE_0, AVDN_RECTIFIES | AVDN_ADDS),
        LAYER(POINT, SIZE_0, OUTPUTS, AVDN_FUSED),
    },
};

static const AvdnGraph widest = {
    .nb_inputs = AVDN_UNET_INPUTS,
    .shapes    = { ENDS(AVDN_MAX_BIASES / AVDN_CHANNELS), { AVDN_MAX_OUTER_PLANES, 0 }, { 32, 1 } },
    .layers    = {
        FIRST_LAYERS,
        BIASED(HALVE, SIZE_0, SIZE_1, AVDN_RECTIFIES, 32),
        LAYER(ENLARGE, SIZE_1, SIZE_0, AVDN_ADDS),
        LAYER(POINT, SIZE_0, OUTPUTS, AVDN_FUSED),
    },
};

static const char *const precisions[] = { "", "plain=1" };

typedef struct Trial {
    Tensor       evidence;
    Histograms   histograms;
    int          nb_neighbours;
    double       sigma; ///< such that it bounds some changes
    Tensor       map;
    WeightsFile  file;
    Twin         twin;
    AvdnUnet     unet;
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
    const Tensor evidence = alloc_quads(EVIDENCE_CHANNELS);

    FOR_POINTS(evidence, x, y)
    {
        const double size = limit * pow(100, random_real(-1, 0));

        for (int c = 0; c < LEVEL_CHANNEL + 3; c++) {
            const double value = c < LEVEL_CHANNEL ? random_real(-size, size) :
                                                     random_real(-32, 288);

            point_at(evidence, x, y)[c] = from_half(to_half(value));
        }
    }
    return evidence;
}

static void start_trial(Trial *t, const AvdnGraph *graph, double limit,
                        Histograms histograms)
{
    t->evidence      = make_evidence(limit);
    t->sigma         = limit / 40;
    t->histograms    = histograms;
    t->nb_neighbours = random_int(0, AVDN_MAX_NEIGHBOURS);
    t->file          = random_file(graph);

    /* Small weights keep the shares of the clues near 1, as they are after training. */
    redraw_matrices(&t->file, t->file.graph.nb_layers - 1, 0.02);
    t->twin = twin_run(&t->file, t->evidence, &t->histograms, t->nb_neighbours);
    ck_assert_int_eq(ff_avdn_unet_init(&t->unet, &bench.shared, t->file.data, t->file.size), 0);
}

static void run_trial(Trial *t, AvdnPicture *picture, int planes)
{
    t->map  = put_map(picture, make_map(t->sigma, 0.1));
    t->told = put_evidence(t->evidence, &t->histograms, t->nb_neighbours);
    ff_avdn_unet_run(&t->unet, &t->told, picture, planes);
}

static void check_figures(Histograms histograms)
{
    static const Histograms empty;
    Trial t;

    start_trial(&t, random_int(0, 1) ? &widest : &deep, 1, histograms);
    run_trial(&t, bench_picture(), 7);

    const AvdnFigures *actual = bench_download(t.unet.figures);
    const Tensor biases       = t.twin.tensors[BIASES];
    const Tensor stored       = get_tensor(t.unet.network.tensors[BIASES], 1, 1, biases.channels);

    for (int i = 0; i < 2; i++)
        EXPECT_NEAR(actual->units[i], t.twin.units[i], 1e-4 * t.twin.units[i], "unit %d", i);
    for (int i = 0; i < AVDN_FIGURES; i++)
        EXPECT_NEAR(actual->figures[i], t.twin.tensors[FIGURES].values[i], 1e-4, "figure %d", i);
    for (int i = 0; i < biases.channels; i++)
        EXPECT_NEAR(stored.values[i], biases.values[i],
                    1e-3 + HALF_STEP * fabs(biases.values[i]), "bias %d", i);
    EXPECT(!memcmp(bench_download(t.told.histograms), &empty, sizeof(empty)),
           "the histograms are not cleared");
    ff_avdn_unet_uninit(&t.unet);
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

static void start_scene(Trial *t, const AvdnGraph *graph, int scene)
{
    bench_trial("%s", scenes[scene].name);
    start_trial(t, graph, scenes[scene].limit,
                make_histograms(scenes[scene].lowest, scenes[scene].highest, 100));
}

START_TEST(embed_weighs_the_features_of_each_quad)
{
    bench_open("figures embed", precisions[_i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    for (int scene = 0; scene < FF_ARRAY_ELEMS(scenes); scene++) {
        Trial t;

        start_scene(&t, scene % 2 ? &deep : &widest, scene);
        run_trial(&t, bench_picture(), 7);
        check_tensor(t.unet.network.tensors[SIZE_0], t.twin.embedded, bench_uses_halves() ? 24 : 5);
        ff_avdn_unet_uninit(&t.unet);
    }
    bench_close();
}
END_TEST

static double scale_change(double change, double residual, double strength, double sigma)
{
    /* This much of the change takes back what the sweep before did. */
    const double undone = change * residual < 0 ?
                          copysign(fmin(fabs(change), fabs(residual)), change) : 0;

    return av_clipd(change - undone + undone / square(fmax(strength, 1)), -4 * sigma, 4 * sigma) *
           pow(fmin(strength, 1), 1.5);
}

/* How large the terms of a change can be. Its error is in proportion, since they may cancel. */
static double size_of_terms(const Trial *t, int x, int y, int sample)
{
    double sum = 4 * t->twin.units[sample >= 4];

    for (int clue = 0; clue < AVDN_CLUES; clue++)
        sum += fabs(point_at(t->evidence, x, y)[clue_channel(clue, sample)]);
    return sum;
}

/* The twin of the last layer starts from the kernels' tensor, so that errors do not add up. */
static void check_run(Trial *t, int planes, float luma_strength, float chroma_strength)
{
    AvdnPicture *picture = bench_picture();
    const double *before = make_residual(20);
    double *expected     = alloc_samples(), *errors = alloc_samples();
    const double steps   = bench_uses_halves() ? 60 : 16;
    AVBufferRef **tensors = t->unet.network.tensors;

    picture->settings = (AvdnSettings) { .strength = { luma_strength, chroma_strength } };
    put_residual(picture, AVDN_RESIDUAL, before);
    run_trial(t, picture, planes);

    for (int i = SIZE_1; i < t->file.graph.nb_tensors; i++)
        if (!t->unet.network.matrix) /* chains keep some to themselves */
            check_tensor(tensors[i], t->twin.tensors[i], steps);

    const Tensor largest = check_tensor(tensors[SIZE_0], t->twin.tensors[SIZE_0], steps);
    const Tensor changes = twin_mix(&t->twin, t->evidence, largest);
    const double gain    = 1 + 0.1 * root_mean_square(largest.values, count_values(largest));

    memcpy(expected, before, bench.plan.samples * sizeof(*before));
    for (int plane = 0; plane < 3; plane++) {
        if (!(planes >> plane & 1))
            continue;
        FOR_SAMPLES(plane, x, y) {
            const int column = (x << plane_shift(plane, 0)) / 2;
            const int row    = (y << plane_shift(plane, 1)) / 2;
            const int sample = plane ? 3 + plane : 2 * (y & 1) + (x & 1);
            const int at     = sample_at(plane, x, y);

            expected[at] += scale_change(point_at(changes, column, row)[sample], before[at],
                                         picture->settings.strength[plane > 0],
                                         sigma_at(t->map, plane, x, y));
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
        ff_avdn_unet_uninit(&t.unet);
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
    ff_avdn_unet_uninit(&t.unet);
    bench_close();
}
END_TEST

static const struct {
    enum AVPixelFormat format;
    int                width;
    int                height;
    const AvdnGraph   *graph;
} geometries[] = {
    { .format = AV_PIX_FMT_YUV422P10, .width = 17, .height = 131, .graph = &deep   },
    { .format = AV_PIX_FMT_YUV444P16, .width = 19, .height = 33,  .graph = &widest },
    { .format = AV_PIX_FMT_GRAY8,     .width = 8,  .height = 8,   .graph = &widest },
};

START_TEST(all_layers_match_in_each_format)
{
    Trial t;

    bench_open(NULL, "", geometries[_i].format, geometries[_i].width, geometries[_i].height, -1);
    start_scene(&t, geometries[_i].graph, 0);
    check_run(&t, bench.plan.planes, 1, 1);
    ff_avdn_unet_uninit(&t.unet);
    bench_close();
}
END_TEST

START_TEST(a_graph_with_other_ends_is_refused)
{
    AvdnGraph graphs[] = { deep, deep, deep, deep, deep, widest };
    AvdnUnet unet;

    graphs[0].shapes[FEATURES].planes++;
    graphs[1].shapes[HIDDEN].planes++;
    graphs[2].shapes[OUTPUTS].planes--;
    graphs[3].layers[AVDN_UNET_BIASES].flags     = AVDN_FUSED;
    graphs[4].layers[AVDN_UNET_EMBED + 1].flags |= AVDN_FUSED;
    graphs[5].shapes[SIZE_0].planes++;

    bench_open("", "", AV_PIX_FMT_GRAY8, 8, 8, -1);
    av_log_set_level(AV_LOG_FATAL);
    for (int i = 0; i < FF_ARRAY_ELEMS(graphs); i++) {
        const WeightsFile file = random_file(&graphs[i]);

        EXPECT(ff_avdn_unet_init(&unet, &bench.shared, file.data, file.size) == AVERROR_INVALIDDATA,
               "graph %d is not refused", i);
        ff_avdn_queue_wait(&bench.gpu.queue, ff_avdn_queue_ticket(&bench.gpu.queue));
        ff_avdn_unet_uninit(&unet);
    }
    av_log_set_level(AV_LOG_INFO);
    bench_close();
}
END_TEST

SUITE(polish_network)
{
    TCase *tcase = add_case(suite, "network", NULL);

    tcase_add_test(tcase, a_graph_with_other_ends_is_refused);
    tcase_add_test(tcase, figures_follow_from_the_quantiles_of_the_gauges);
    tcase_add_loop_test(tcase, embed_weighs_the_features_of_each_quad,
                        0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, all_layers_match_on_any_evidence, 0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, mix_follows_the_strengths_and_the_mask,
                        0, FF_ARRAY_ELEMS(precisions));
    tcase_add_loop_test(tcase, all_layers_match_in_each_format, 0, FF_ARRAY_ELEMS(geometries));
}
