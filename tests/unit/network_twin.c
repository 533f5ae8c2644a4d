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

#include "libavutil/intreadwrite.h"

#include "network_twin.h"
#include "numbers.h"

#define N AVDN_CHANNELS

#define MAX_FILE   (1 << 20)
#define BIAS_SIGMA 0.5

static void append(WeightsFile *file, int number)
{
    EXPECT(file->size < MAX_FILE, "the graph has too many weights");
    AV_WL16(file->data + file->size, number);
    file->size += sizeof(uint16_t);
}

static void append_row(WeightsFile *file, const int *row)
{
    for (int i = 0; i < N; i++)
        append(file, row[i]);
}

static void append_random(WeightsFile *file, int count, double sigma)
{
    for (int i = 0; i < count; i++)
        append(file, to_half(sigma * random_normal()));
}

static int count_inputs(const AvdnGraph *graph, const AvdnLayer *layer)
{
    return graph->shapes[layer->source].planes * N * AVDN_TAPS(layer->kind) *
           AVDN_TAPS(layer->kind);
}

static int count_outputs(const AvdnGraph *graph, const AvdnLayer *layer)
{
    return layer->kind == AVDN_LAYER_POOL ? 0 : ff_avdn_layer_depth(graph, layer) * N;
}

WeightsFile random_file(const AvdnGraph *graph)
{
    WeightsFile file = { .data = bench_alloc(MAX_FILE) };
    int nb_tensors = 0, nb_layers = 0;

    while (graph->shapes[nb_tensors].planes)
        nb_tensors++;
    while (graph->layers[nb_layers].source || graph->layers[nb_layers].destination)
        nb_layers++;

    append_row(&file, (int[N]) { 0, 0, 0, 0, AVDN_GRAPH_VERSION, nb_tensors, nb_layers,
                                 graph->nb_inputs - 1 });
    AV_COPY64U(file.data, AVDN_GRAPH_MAGIC);
    for (int i = 0; i < nb_tensors; i++)
        append_row(&file, (int[N]) { graph->shapes[i].planes, graph->shapes[i].size });

    for (const AvdnLayer *l = graph->layers; l < graph->layers + nb_layers; l++) {
        const int count = (count_inputs(graph, l) + !(l->flags & AVDN_CONDITIONED)) *
                          count_outputs(graph, l);

        append_row(&file, (int[N]) { l->kind, l->source, l->destination, l->flags, count & 0xFFFF,
                                     count >> 16, l->condition, l->first_plane });
    }
    for (const AvdnLayer *l = graph->layers; l < graph->layers + nb_layers; l++) {
        append_random(&file, count_inputs(graph, l) * count_outputs(graph, l),
                      1 / sqrt(count_inputs(graph, l)));
        if (!(l->flags & AVDN_CONDITIONED))
            append_random(&file, count_outputs(graph, l), BIAS_SIGMA);
    }

    ck_assert_int_eq(ff_avdn_graph_read(&file.graph, NULL, file.data, file.size), 0);
    return file;
}

void redraw_matrices(WeightsFile *file, int layer, double sigma)
{
    const AvdnLayer *l = &file->graph.layers[layer];

    for (size_t at = l->matrices; at < l->biases; at += sizeof(uint16_t))
        AV_WL16(file->data + at, to_half(sigma * random_normal()));
}

static const double *read_halves(const uint8_t *file, size_t start, size_t end)
{
    const size_t count = (end - start) / sizeof(uint16_t);
    double *values     = bench_alloc(count * sizeof(*values));

    for (size_t i = 0; i < count; i++)
        values[i] = from_half(AV_RL16(file + start + i * sizeof(uint16_t)));
    return values;
}

/* The point that a tap of the result at x, y reads, or NULL for zeros. */
static const double *tapped(const AvdnLayer *layer, Tensor source, int x, int y, int tap)
{
    switch (layer->kind) {
    case AVDN_LAYER_POINT:   return point_at(source, x, y);
    case AVDN_LAYER_HALVE:   return point_at(source, 2 * x + tap / 2, 2 * y + tap % 2);
    case AVDN_LAYER_ENLARGE: return point_at(source, x / 2, y / 2);
    default:                 break;
    }

    const int column = av_clip(x + tap / 3 - 1, 0, source.width - 1);
    const int row    = av_clip(y + tap % 3 - 1, 0, source.height - 1);
    const int inside = column == x + tap / 3 - 1 && row == y + tap % 3 - 1;

    return inside || layer->flags & AVDN_REPEATS ? point_at(source, column, row) : NULL;
}

static void convolve(const AvdnLayer *layer, const double *weights, const double *biases,
                     Tensor source, Tensor result)
{
    const int nb_taps = AVDN_TAPS(layer->kind) * AVDN_TAPS(layer->kind);

    FOR_POINTS(result, x, y)
    {
        for (int c = 0; c < result.channels; c++) {
            const int z = layer->kind == AVDN_LAYER_ENLARGE ? c / N * 4 + y % 2 * 2 + x % 2 : c / N;
            double sum  = biases[z * N + c % N];

            for (int tap = 0; tap < nb_taps; tap++) {
                const double *inputs = tapped(layer, source, x, y, tap);

                for (int i = 0; inputs && i < source.channels; i++) {
                    const int matrix = (z * (source.channels / N) + i / N) * nb_taps + tap;

                    sum += inputs[i] * weights[(matrix * N + i % N) * N + c % N];
                }
            }
            point_at(result, x, y)[c] = sum;
        }
    }
}

static const double *role_at(Tensor source, int x, int y, int head, int role)
{
    return point_at(source, x, y) + (ptrdiff_t)(head * AVDN_POOL_ROLES + role) * N;
}

static void pool_head(Tensor source, Tensor result, int head)
{
    double sums[N][N] = { 0 }, totals[N] = { 0 };

    FOR_POINTS(source, x, y)
    {
        const double *keys = role_at(source, x, y, head, AVDN_POOL_KEYS);

        for (int key = 0; key < N; key++) {
            const double weight = exp(AVDN_POOL_MAX_KEY * tanh(keys[key] / AVDN_POOL_MAX_KEY));

            totals[key] += weight;
            for (int c = 0; c < N; c++)
                sums[key][c] += weight * role_at(source, x, y, head, AVDN_POOL_VALUES)[c];
        }
    }

    FOR_POINTS(source, x, y)
    {
        const double *queries = role_at(source, x, y, head, AVDN_POOL_QUERIES);
        double shares[N], highest = -INFINITY, total = 0;

        for (int key = 0; key < N; key++)
            highest = fmax(highest, queries[key]);
        for (int key = 0; key < N; key++)
            total += shares[key] = exp(queries[key] - highest);
        for (int key = 0; key < N; key++) {
            const double factor = shares[key] / total / totals[key];

            for (int c = 0; c < N; c++)
                point_at(result, x, y)[head * N + c] += factor * sums[key][c];
        }
    }
}

static Tensor rectified(Tensor source)
{
    const Tensor result = alloc_tensor(source.width, source.height, source.channels);

    for (size_t i = 0; i < count_values(source); i++)
        result.values[i] = fmax(source.values[i], 0);
    return result;
}

static int resized(int kind, int side)
{
    return kind == AVDN_LAYER_HALVE ? side / 2 : kind == AVDN_LAYER_ENLARGE ? side * 2 : side;
}

void twin_layer(const AvdnGraph *graph, const uint8_t *file, int index, Tensor *tensors)
{
    const AvdnLayer *layer = &graph->layers[index];
    const Tensor source    = layer->flags & AVDN_RECTIFIES ? rectified(tensors[layer->source]) :
                                                             tensors[layer->source];
    const Tensor result    = alloc_tensor(resized(layer->kind, source.width),
                                          resized(layer->kind, source.height),
                                          graph->shapes[layer->destination].planes * N);

    if (layer->kind == AVDN_LAYER_POOL) {
        for (int head = 0; head < result.channels / N; head++)
            pool_head(source, result, head);
    } else {
        const double *biases = layer->flags & AVDN_CONDITIONED ?
            tensors[layer->condition].values + (ptrdiff_t)layer->first_plane * N :
            read_halves(file, layer->biases, layer->end);

        convolve(layer, read_halves(file, layer->matrices, layer->biases), biases, source, result);
    }

    for (size_t i = 0; layer->flags & AVDN_ADDS && i < count_values(result); i++)
        result.values[i] += tensors[layer->destination].values[i];
    tensors[layer->destination] = result;
}

Tensor twin_network(const uint8_t *file, size_t size, Tensor input)
{
    Tensor *tensors = bench_alloc(AVDN_MAX_TENSORS * sizeof(*tensors));
    AvdnGraph graph;

    ck_assert_int_eq(ff_avdn_graph_read(&graph, NULL, file, size), 0);
    ck_assert_int_eq(graph.nb_inputs, 1);
    ck_assert_int_eq(input.channels, (intmax_t)graph.shapes[0].planes * N);

    tensors[0] = input;
    for (int i = 0; i < graph.nb_layers; i++)
        twin_layer(&graph, file, i, tensors);
    return tensors[graph.layers[graph.nb_layers - 1].destination];
}

/* Lavapipe crashes on its matrices at other sizes of subgroup. */
void choose_other_convolution(void)
{
    bench.gpu.matrix = bench.vk.driver_props.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
                       bench.vk.coop_mat_props_nb && bench.vk.props_11.subgroupSize == 8 ? 8 : 0;
}
