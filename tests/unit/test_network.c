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
 * The executor of networks against its twin, and both against the training tool.
 */

#include <string.h>

#include "libavutil/intreadwrite.h"

#include "network_twin.h"
#include "numbers.h"

#include "network_vector.inc"

enum { HALVES, PLAIN, OTHER_CONVOLUTION, NB_PATHS };

/* Its tensors are used again, also the input, and some have an odd number of planes. */
static const AvdnGraph mixed = {
    .nb_inputs = 1,
    .shapes    = { { 4, 0 }, { 2, 0 }, { 6, 1 }, { 2, 1 }, { 3, 2 }, { 1, 2 } },
    .layers    = {
        LAYER(POINT,   0, 1, 0),
        LAYER(SQUARE,  1, 0, AVDN_REPEATS | AVDN_RECTIFIES | AVDN_ADDS),
        LAYER(HALVE,   0, 2, AVDN_RECTIFIES),
        LAYER(POOL,    2, 3, 0),
        LAYER(SQUARE,  2, 3, AVDN_ADDS),
        LAYER(HALVE,   3, 4, 0),
        LAYER(POINT,   4, 5, AVDN_RECTIFIES),
        LAYER(POOL,    4, 5, AVDN_ADDS),
        LAYER(ENLARGE, 5, 3, AVDN_ADDS),
        LAYER(ENLARGE, 3, 1, AVDN_RECTIFIES | AVDN_ADDS),
    },
};

/* The layers of a chain stand together. A comment says why a 1x1 layer starts a new one. */
static const AvdnGraph chained = {
    .nb_inputs = 1,
    .shapes    = { { 2, 0 }, { 2, 0 }, { 2, 0 }, { 2, 1 }, { 2, 1 } },
    .layers    = {
        LAYER(POINT,   0, 1, 0),
        LAYER(POINT,   1, 2, 0),
        LAYER(POINT,   2, 1, AVDN_RECTIFIES | AVDN_ADDS),

        LAYER(SQUARE,  1, 2, AVDN_REPEATS),

        /* It overwrites the source of a 3x3 layer. */
        LAYER(POINT,   2, 1, AVDN_RECTIFIES | AVDN_ADDS),

        LAYER(HALVE,   1, 3, 0),

        /* It rectifies what is added to later. */
        LAYER(POINT,   3, 4, AVDN_RECTIFIES),
        LAYER(POINT,   4, 3, AVDN_ADDS),
        LAYER(ENLARGE, 3, 0, AVDN_RECTIFIES | AVDN_ADDS),
    },
};

static const AvdnGraph one_pool = {
    .nb_inputs = 1, .shapes = { { 3, 0 }, { 1, 0 } }, .layers = { LAYER(POOL, 0, 1, 0) },
};

static void open_path(int path)
{
    bench_open(NULL, path == PLAIN ? "plain=1" : "", AV_PIX_FMT_GRAY8, 8, 8, -1);
    if (path == OTHER_CONVOLUTION)
        choose_other_convolution();
}

static void start(AvdnNetwork *network, const WeightsFile *file, int width, int height)
{
    ck_assert_int_eq(ff_avdn_network_init(network, &bench.shared, file->data, file->size,
                                          width, height), 0);
}

static Tensor random_input(const AvdnNetwork *network, int index)
{
    const AvdnGraph *graph = &network->graph;
    const Tensor tensor    = alloc_tensor(ff_avdn_tensor_side(graph, index, network->width),
                                          ff_avdn_tensor_side(graph, index, network->height),
                                          graph->shapes[index].planes * AVDN_CHANNELS);

    for (size_t i = 0; i < count_values(tensor); i++)
        tensor.values[i] = random_normal();
    put_tensor(network->tensors[index], tensor);
    return tensor;
}

static void check_graph(const AvdnGraph *graph, int width, int height, double steps)
{
    const WeightsFile file = random_file(graph);
    Tensor tensors[AVDN_MAX_TENSORS];
    AvdnNetwork network;

    start(&network, &file, width, height);
    for (int i = 0; i < graph->nb_inputs; i++)
        tensors[i] = random_input(&network, i);

    ff_avdn_network_run(&network);
    for (int i = 0; i < file.graph.nb_layers; i++)
        twin_layer(&file.graph, file.data, i, tensors);
    for (int i = 0; i < file.graph.nb_tensors; i++)
        if (!network.matrix || network.tensors[i] == network.output) /* chains keep the others */
            check_tensor(network.tensors[i], tensors[i], steps);
    ff_avdn_network_uninit(&network);
}

/* The destination and the biases are inputs too. There are several workgroups each way. */
START_TEST(each_kind_matches_with_any_flags)
{
    open_path(_i);
    for (int kind = 0; kind < AVDN_LAYER_KINDS; kind++) {
        for (int flags = 0; flags < (kind == AVDN_LAYER_POOL ? AVDN_CONDITIONED : AVDN_FUSED);
             flags++) {
            const AvdnGraph graph = {
                .nb_inputs = flags & AVDN_CONDITIONED ? 3 : 2,
                .shapes    = {
                    { kind == AVDN_LAYER_POOL ? 6 : 4, kind == AVDN_LAYER_ENLARGE },
                    { 2, kind == AVDN_LAYER_HALVE },
                    { flags & AVDN_CONDITIONED ? 9 : 0, AVDN_ONE_POINT },
                },
                .layers = { {
                    .kind      = kind, .source = 0, .destination = 1, .flags = flags,
                    .condition = flags & AVDN_CONDITIONED ? 2 : 0, .first_plane = 1,
                } },
            };

            /* Each of these is a kernel of its own, which lavapipe is slow to compile. */
            if (_i == OTHER_CONVOLUTION && flags && flags != AVDN_FUSED - 1)
                continue;
            bench_trial("kind %d, flags %d", kind, flags);
            check_graph(&graph, 38, 34, bench_uses_halves() && kind != AVDN_LAYER_POOL ? 32 : 5);
        }
    }
    bench_close();
}
END_TEST

START_TEST(a_graph_of_all_kinds_matches_at_any_size)
{
    static const int sizes[][2] = { { 4, 4 }, { 72, 4 }, { 4, 72 }, { 44, 36 } };

    open_path(_i);
    for (int i = 0; i < FF_ARRAY_ELEMS(sizes); i++) {
        bench_trial("%dx%d", sizes[i][0], sizes[i][1]);
        check_graph(&mixed, sizes[i][0], sizes[i][1], bench_uses_halves() ? 48 : 8);
    }
    bench_close();
}
END_TEST

START_TEST(chains_take_the_layers_that_they_can)
{
    static const struct {
        int first, nb_layers, loaded, stored;
    } expected[] = {
        { 0, 3, 1, 8 }, { 3, 1, 1, 2 }, { 4, 1, 3, 2 }, { 5, 1, 1, 2 }, { 6, 3, 13, 8 },
    };

    open_path(HALVES);

    const WeightsFile file = random_file(&chained);

    for (int i = 0; i < FF_ARRAY_ELEMS(expected); i++) {
        AvdnChain chain;

        bench_trial("layer %d", expected[i].first);
        ff_avdn_chain_plan(&chain, &file.graph, expected[i].first, 16, 1 << 20);
        ck_assert_int_eq(chain.nb_layers, expected[i].nb_layers);
        ck_assert_int_eq(chain.loaded, expected[i].loaded);
        ck_assert_int_eq(chain.stored, expected[i].stored);
        ck_assert_int_gt(chain.rows, 1);
    }
    bench_close();
}
END_TEST

/* At size 0 the tiles have several rows, and those at the edges are not full. */
START_TEST(chains_match)
{
    open_path(_i);
    check_graph(&chained, 202, 82, bench_uses_halves() ? 48 : 8);
    bench_close();
}
END_TEST

/*
 * Key 0 is at its highest in one point, and key 1 in the last one. Both are at their lowest
 * elsewhere. Key 2 is at its highest everywhere, and key 3 at its lowest. The values have a mean.
 */
static void make_extreme(Tensor input)
{
    const int column = random_int(0, input.width - 1), row = random_int(0, input.height - 1);

    FOR_POINTS(input, x, y)
    {
        double *point = point_at(input, x, y);

        for (int c = 0; c < AVDN_CHANNELS; c++) {
            point[AVDN_POOL_KEYS * AVDN_CHANNELS + c]    = random_real(-20, 20);
            point[AVDN_POOL_VALUES * AVDN_CHANNELS + c]  = random_real(-20000, 60000);
            point[AVDN_POOL_QUERIES * AVDN_CHANNELS + c] = random_real(-1, 1) * (x % 2 ? 3 : 60000);
        }
        point   += (ptrdiff_t)AVDN_POOL_KEYS * AVDN_CHANNELS;
        point[0] = x == column && y == row ? 60000 : -60000;
        point[1] = x == input.width - 1 && y == input.height - 1 ? 30 : -30;
        point[2] = 60000;
        point[3] = -60000;
    }
}

static void check_pool(int width, int height)
{
    const WeightsFile file = random_file(&one_pool);
    const Tensor input     = alloc_tensor(width, height, AVDN_POOL_ROLES * AVDN_CHANNELS);
    AvdnNetwork network;

    bench_trial("%dx%d", width, height);
    make_extreme(input);
    start(&network, &file, width, height);
    put_tensor(network.input, input);
    ff_avdn_network_run(&network);
    check_tensor(network.output, twin_network(file.data, file.size, input), 3);

    /* The same bytes come of the smallest parts that a dispatch can be split into. */
    const void *whole    = bench_download(network.output);
    const int64_t budget = bench.gpu.queue.budget;

    ff_avdn_queue_clear(&bench.gpu.queue, network.output);
    ff_avdn_queue_clear(&bench.gpu.queue, network.sums);
    bench.gpu.queue.budget = 1;
    ff_avdn_network_run(&network);
    bench.gpu.queue.budget = budget;
    EXPECT(!memcmp(bench_download(network.output), whole, AVDN_POINT_BYTES * width * height),
           "a second run differs");
    ff_avdn_network_uninit(&network);
}

START_TEST(a_pool_keeps_weights_that_lie_far_apart)
{
    open_path(HALVES);
    check_pool(1, 1);
    check_pool(3, 1);
    check_pool(43, 3);
    check_pool(17, 241);
    check_pool(240, 136);
    bench_close();
}
END_TEST

START_TEST(so_it_does_over_the_largest_picture)
{
    open_path(HALVES);
    check_pool(1024, 1024);
    bench_close();
}
END_TEST

START_TEST(the_twin_and_the_kernels_compute_what_the_tool_does)
{
    open_path(_i);

    const Tensor input  = alloc_tensor(VECTOR_COLUMNS, VECTOR_ROWS, AVDN_CHANNELS);
    const Tensor output = alloc_tensor(VECTOR_COLUMNS, VECTOR_ROWS, AVDN_CHANNELS);
    WeightsFile file    = { .data = bench_alloc(sizeof(vector_file)), .size = sizeof(vector_file) };
    AvdnNetwork network;

    for (int i = 0; i < FF_ARRAY_ELEMS(vector_file); i++)
        AV_WL64(file.data + i * sizeof(*vector_file), vector_file[i]);
    memcpy(input.values, vector_input, sizeof(vector_input));
    memcpy(output.values, vector_output, sizeof(vector_output));

    const Tensor twin = twin_network(file.data, file.size, input);
    for (int i = 0; i < FF_ARRAY_ELEMS(vector_output); i++)
        EXPECT_NEAR(twin.values[i], vector_output[i], 1e-4, "value %d of the twin", i);

    start(&network, &file, VECTOR_COLUMNS, VECTOR_ROWS);
    put_tensor(network.input, input);
    ff_avdn_network_run(&network);
    check_tensor(network.output, output, bench_uses_halves() ? 24 : 5);
    ff_avdn_network_uninit(&network);
    bench_close();
}
END_TEST

static char logged[256];

static void keep_error(void *context, int level, const char *format, va_list values)
{
    if (level == AV_LOG_ERROR)
        vsnprintf(logged, sizeof(logged), format, values);
}

static void check_refusal(const uint8_t *file, size_t size, int width, int height,
                          const char *cause)
{
    AvdnNetwork network;

    /* A copy of the exact size lets the sanitizers see a read beyond it. */
    const uint8_t *copy = memcpy(bench_alloc(size), file, size);

    logged[0] = 0;
    av_log_set_callback(keep_error);
    const int err = ff_avdn_network_init(&network, &bench.shared, copy, size, width, height);
    av_log_set_callback(av_log_default_callback);

    ff_avdn_queue_wait(&bench.gpu.queue, ff_avdn_queue_ticket(&bench.gpu.queue));
    ff_avdn_network_uninit(&network);
    EXPECT(err < 0 && strstr(logged, cause), "the error is %d, '%s', and not '%s'", err, logged,
           cause);
}

/* The rows of the file of the mixed graph. */
#define TENSOR_ROW(i) (1 + (i))
#define LAYER_ROW(i)  (7 + (i))
#define WEIGHTS_ROW   17

START_TEST(a_damaged_file_is_refused_with_the_cause)
{
    static const struct {
        int         row, column, number;
        const char *cause;
    } faults[] = {
        { 0,             1, 0,      "does not begin with"                        },
        { 0,             4, 2,      "its version is 2"                           },
        { 0,             5, 0,      "it has 0 tensors"                           },
        { 0,             5, 65,     "it has 65 tensors"                          },
        { 0,             6, 0,      "it has 0 layers"                            },
        { 0,             6, 129,    "it has 129 layers"                          },
        { 0,             7, 6,      "it has 6 tensors, and not 7"                },
        { TENSOR_ROW(1), 0, 0,      "tensor 1 has 0 planes"                      },
        { TENSOR_ROW(1), 0, 65,     "tensor 1 has 65 planes"                     },
        { TENSOR_ROW(1), 0, 4,      "layer 0 has 528 weights, and needs 1056"    },
        { TENSOR_ROW(1), 1, 8,      "tensor 1 has the unknown size 8"            },
        { TENSOR_ROW(1), 1, 1,      "of kind 0, cannot go from size 0 to 1"      },
        { TENSOR_ROW(2), 1, 0,      "of kind 1, cannot go from size 0 to 0"      },
        { TENSOR_ROW(3), 1, 2,      "of kind 4, cannot go from size 1 to 2"      },
        { TENSOR_ROW(3), 0, 3,      "layer 3 cannot pool 6 planes into 3"        },
        { LAYER_ROW(0),  0, 5,      "layer 0 has the unknown kind 5"             },
        { LAYER_ROW(0),  1, 6,      "layer 0 names tensor 6 of 6"                },
        { LAYER_ROW(0),  2, 0xFFFF, "layer 0 names tensor 65535 of 6"            },
        { LAYER_ROW(0),  6, 6,      "layer 0 names tensor 6 of 6"                },
        { LAYER_ROW(0),  1, 2,      "layer 0 reads tensor 2, which nothing"      },
        { LAYER_ROW(0),  3, 2,      "layer 0 reads tensor 1, which nothing"      },
        { LAYER_ROW(0),  2, 0,      "layer 0 overwrites tensor 0"                },
        { LAYER_ROW(0),  3, 33,     "layer 0 has the unknown flags 0x20"         },
        { LAYER_ROW(0),  3, 8,      "cannot take its biases from tensor 0"       },
        { LAYER_ROW(0),  5, 1,      "layer 0 has 66064 weights, and needs 528"   },
        { LAYER_ROW(3),  4, 8,      "layer 3 has 8 weights, and needs 0"         },
        { LAYER_ROW(8),  2, 1,      "of kind 3, cannot go from size 2 to 0"      },
        { WEIGHTS_ROW,   3, 0xFC00, "a weight of layer 0 is not finite"          },
        { WEIGHTS_ROW,   3, 0x7E00, "a weight of layer 0 is not finite"          },
    };

    open_path(HALVES);
    for (int i = 0; i < FF_ARRAY_ELEMS(faults); i++) {
        const WeightsFile file = random_file(&mixed);

        bench_trial("fault %d", i);
        AV_WL16(file.data + faults[i].row * AVDN_POINT_BYTES + faults[i].column * sizeof(uint16_t),
                faults[i].number);
        check_refusal(file.data, file.size, 4, 4, faults[i].cause);
    }

    const WeightsFile file = random_file(&mixed);

    check_refusal(file.data, 15, 4, 4, "does not begin with");
    check_refusal(file.data, WEIGHTS_ROW * AVDN_POINT_BYTES - 1, 4, 4, "ends within its lists");
    check_refusal(file.data, file.size - 1, 4, 4, "ends within the weights of layer 9");
    check_refusal(file.data, file.size + 16, 4, 4, "16 bytes follow its last layer");
    check_refusal(file.data, file.size, 6, 4, "6x4 points: tensor 4 needs multiples of 4");
    check_refusal(file.data, file.size, 4, 6, "4x6 points: tensor 4 needs multiples of 4");
    check_refusal(file.data, file.size, 4, 0, "cannot run on 4x0 points");
    bench_close();
}
END_TEST

START_TEST(biases_must_lie_within_a_tensor_that_was_written)
{
    static const AvdnGraph graph = {
        .nb_inputs = 2,
        .shapes    = { { 1, 0 }, { 3, AVDN_ONE_POINT }, { 2, 0 }, { 3, AVDN_ONE_POINT } },
        .layers    = { { .destination = 2, .flags = AVDN_CONDITIONED, .condition = 1 } },
    };

    open_path(HALVES);

    const WeightsFile file = random_file(&graph);
    uint8_t *row           = file.data + 5 * AVDN_POINT_BYTES;

    AV_WL16(row + 7 * sizeof(uint16_t), 2);
    check_refusal(file.data, file.size, 1, 1, "cannot take its biases from tensor 1");
    AV_WL16(row + 6 * sizeof(uint16_t), 3);
    check_refusal(file.data, file.size, 1, 1, "reads tensor 3, which nothing has written");
    bench_close();
}
END_TEST

SUITE(network)
{
    TCase *tcase = add_case(suite, "network", NULL);

    tcase_add_loop_test(tcase, each_kind_matches_with_any_flags, 0, NB_PATHS);
    tcase_add_loop_test(tcase, a_graph_of_all_kinds_matches_at_any_size, 0, NB_PATHS);
    tcase_add_loop_test(tcase, the_twin_and_the_kernels_compute_what_the_tool_does, 0, NB_PATHS);
    tcase_add_loop_test(tcase, chains_match, 0, NB_PATHS);
    tcase_add_test(tcase, chains_take_the_layers_that_they_can);
    tcase_add_test(tcase, a_pool_keeps_weights_that_lie_far_apart);
    tcase_add_test(tcase, a_damaged_file_is_refused_with_the_cause);
    tcase_add_test(tcase, biases_must_lie_within_a_tensor_that_was_written);
    tcase_add_test(add_case(suite, "network_slow", TAG_SLOW), so_it_does_over_the_largest_picture);
}
