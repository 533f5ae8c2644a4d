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

#include "network.h"

#include "shaders/network/convolve.comp.glsl"
#include "shaders/network/pool_spread.comp.glsl"
#include "shaders/network/pool_sum.comp.glsl"

/* Lavapipe loads the matrices for one more turn of a convolution's loop than it runs. */
#define WEIGHTS_SLACK (AVDN_POINT_BYTES * AVDN_CHANNELS * AVDN_TAPS(AVDN_LAYER_SQUARE))

static int width_of(const AvdnNetwork *network, int tensor)
{
    return ff_avdn_tensor_side(&network->graph, tensor, network->width);
}

static int height_of(const AvdnNetwork *network, int tensor)
{
    return ff_avdn_tensor_side(&network->graph, tensor, network->height);
}

/* The side of the cooperative matrices for a layer, or 0. Its planes must fill them. */
static int matrix_for(const AvdnNetwork *network, const AvdnLayer *layer)
{
    const int matrix  = ff_avdn_uses_halves(network->shared) ? network->shared->gpu->matrix : 0;
    const int inputs  = network->graph.shapes[layer->source].planes * AVDN_CHANNELS;
    const int outputs = ff_avdn_layer_depth(&network->graph, layer) * AVDN_CHANNELS;

    return matrix && inputs % matrix == 0 && outputs % matrix == 0 ? matrix : 0;
}

/* No kernel depends on the size of the tensors, so the driver's cache serves every size. */
static int create_convolution(AvdnNetwork *network, int index, int widest)
{
    AvdnGpu *gpu              = network->shared->gpu;
    const AvdnLayer *layer    = &network->graph.layers[index];
    const int matrix          = matrix_for(network, layer);
    const int subgroup        = gpu->vk->props_11.subgroupSize;
    const int taps            = AVDN_TAPS(layer->kind);
    const AvdnKernelInfo info = {
        .shader    = "convolve", AVDN_ARGS(AvdnConvolveArgs),
        .workgroup = { CONVOLVE_WORKGROUP(matrix, subgroup) },
        .area      = { CONVOLVE_AREA(matrix, taps) },
        .cost      = widest * taps * taps / 4, .narrow = 1,
    };

    return ff_avdn_kernel_create(gpu, &network->convolve[index], &info, AVDN_PARAMETERS(
        { "HALF",     ff_avdn_uses_halves(network->shared)     },
        { "KIND",     layer->kind                              },
        { "REPEATS",  taps == 3 && layer->flags & AVDN_REPEATS },
        { "MATRIX",   matrix                                   },
        { "SUBGROUP", subgroup                                 }));
}

static int create_pool(AvdnNetwork *network, int widest)
{
    static const AvdnKernelInfo sum = {
        .shader    = "pool_sum", AVDN_ARGS(AvdnPoolArgs),
        .workgroup = { POOL_SUM_WORKGROUP }, .area = { 1, 1 }, .narrow = 1,
    };
    static const AvdnKernelInfo spread = {
        .shader    = "pool_spread", AVDN_ARGS(AvdnPoolArgs),
        .workgroup = { POOL_SPREAD_WORKGROUP }, .narrow = 1,
    };
    const size_t head = sizeof(float[AVDN_POOL_PARTS][AVDN_POOL_SUMS]);
    AvdnGpu *gpu      = network->shared->gpu;
    int err;

    RET(ff_avdn_buffer_alloc(gpu, &network->sums, widest / AVDN_POOL_ROLES * head));
    RET(ff_avdn_kernel_create(gpu, &network->pool_sum, &sum, AVDN_PARAMETERS({ 0 })));
    RET(ff_avdn_kernel_create(gpu, &network->pool_spread, &spread, AVDN_PARAMETERS({ 0 })));

fail:
    return err;
}

static int need_tensor(AvdnNetwork *network, int tensor)
{
    const AvdnShape shape = network->graph.shapes[tensor];
    const int unit        = shape.size == AVDN_ONE_POINT ? 1 : 1 << shape.size;
    AvdnGpu *gpu          = network->shared->gpu;

    if (network->tensors[tensor])
        return 0;
    if (FFMIN(network->width, network->height) < 1 || network->width % unit ||
        network->height % unit) {
        av_log(gpu->log, AV_LOG_ERROR, "A network cannot run on %dx%d points: tensor %d needs "
               "multiples of %d.\n", network->width, network->height, tensor, unit);
        return AVERROR(EINVAL);
    }
    return ff_avdn_buffer_alloc(gpu, &network->tensors[tensor], shape.planes * AVDN_POINT_BYTES *
                                width_of(network, tensor) * height_of(network, tensor));
}

static int init_layer(AvdnNetwork *network, int index, int widest)
{
    const AvdnLayer *layer = &network->graph.layers[index];
    int err;

    RET(need_tensor(network, layer->source));
    RET(need_tensor(network, layer->destination));
    if (layer->flags & AVDN_CONDITIONED)
        RET(need_tensor(network, layer->condition));

    if (layer->kind != AVDN_LAYER_POOL)
        RET(create_convolution(network, index, widest));
    else if (!network->sums)
        RET(create_pool(network, widest));

fail:
    return err;
}

int ff_avdn_network_init(AvdnNetwork *network, const AvdnShared *shared, const uint8_t *file,
                         size_t size, int width, int height)
{
    const AvdnGraph *graph = &network->graph;
    int widest             = 0; /* the most planes that a layer reads */
    int err;

    *network = (AvdnNetwork) {
        .shared = shared, .label = "network", .width = width, .height = height,
    };
    RET(ff_avdn_graph_read(&network->graph, shared->gpu->log, file, size));
    RET(ff_avdn_buffer_alloc(shared->gpu, &network->weights, size + WEIGHTS_SLACK));
    ff_avdn_queue_write(&shared->gpu->queue, network->weights, file, size);

    for (int i = 0; i < graph->nb_layers; i++)
        if (!(graph->layers[i].flags & AVDN_FUSED))
            widest = FFMAX(widest, graph->shapes[graph->layers[i].source].planes);
    for (int i = 0; i < graph->nb_layers; i++)
        if (!(graph->layers[i].flags & AVDN_FUSED))
            RET(init_layer(network, i, widest));

    network->input  = network->tensors[0];
    network->output = network->tensors[graph->layers[graph->nb_layers - 1].destination];

fail:
    return err;
}

void ff_avdn_network_uninit(AvdnNetwork *network)
{
    for (int i = 0; i < AVDN_MAX_TENSORS; i++)
        av_buffer_unref(&network->tensors[i]);
    av_buffer_unref(&network->weights);
    av_buffer_unref(&network->sums);
    network->input = network->output = NULL;
}

AvdnAddress ff_avdn_reads_matrices(const AvdnNetwork *network, const AvdnLayer *layer)
{
    return ff_avdn_reads_some(network->shared->gpu, network->weights,
                              layer->biases - layer->matrices) + layer->matrices;
}

AvdnAddress ff_avdn_reads_biases(const AvdnNetwork *network, const AvdnLayer *layer)
{
    AvdnGpu *gpu = network->shared->gpu;

    if (layer->flags & AVDN_CONDITIONED)
        return ff_avdn_reads(gpu, network->tensors[layer->condition]) +
               layer->first_plane * AVDN_POINT_BYTES;
    return ff_avdn_reads_some(gpu, network->weights, layer->end - layer->biases) + layer->biases;
}

static AvdnAddress writes_result(const AvdnNetwork *network, const AvdnLayer *layer)
{
    return ff_avdn_uses(network->shared->gpu, network->tensors[layer->destination],
                        layer->flags & AVDN_ADDS ? AVDN_WHOLE : 0, AVDN_WHOLE);
}

static void dispatch(const AvdnNetwork *network, AvdnKernel *kernel, const void *args,
                     int width, int height, int depth)
{
    ff_avdn_kernel_label(kernel, network->label);
    ff_avdn_dispatch(network->shared->gpu, kernel, args, width, height, depth);
}

static void convolve(const AvdnNetwork *network, const AvdnLayer *layer, AvdnKernel *kernel)
{
    const int smaller = layer->kind == AVDN_LAYER_HALVE ? layer->destination : layer->source;
    const int at_once = FFMAX(matrix_for(network, layer) / AVDN_CHANNELS, 1);
    const AvdnConvolveArgs args = {
        .source      = ff_avdn_reads(network->shared->gpu, network->tensors[layer->source]),
        .weights     = ff_avdn_reads_matrices(network, layer),
        .biases      = ff_avdn_reads_biases(network, layer),
        .destination = writes_result(network, layer),
        .size        = { width_of(network, layer->source), height_of(network, layer->source) },
        .nb_planes   = network->graph.shapes[layer->source].planes,
        .rectifies   = !!(layer->flags & AVDN_RECTIFIES),
        .adds        = !!(layer->flags & AVDN_ADDS),
    };

    dispatch(network, kernel, &args, width_of(network, smaller), height_of(network, smaller),
             ff_avdn_layer_depth(&network->graph, layer) / at_once);
}

static void pool(const AvdnNetwork *network, const AvdnLayer *layer)
{
    const AVBufferRef *source = network->tensors[layer->source];
    const int heads           = ff_avdn_layer_depth(&network->graph, layer);
    AvdnGpu *gpu              = network->shared->gpu;
    AvdnPoolArgs args         = {
        .points    = width_of(network, layer->source) * height_of(network, layer->source),
        .rectifies = !!(layer->flags & AVDN_RECTIFIES),
        .adds      = !!(layer->flags & AVDN_ADDS),
    };
    const size_t role = AVDN_POINT_BYTES * heads * args.points;

    args.source = ff_avdn_reads_some(gpu, source, 2 * role);
    args.sums   = ff_avdn_writes(gpu, network->sums);
    dispatch(network, network->pool_sum, &args, AVDN_POOL_PARTS, 1, heads);

    args.source      = ff_avdn_reads_some(gpu, source, role);
    args.sums        = ff_avdn_reads(gpu, network->sums);
    args.destination = writes_result(network, layer);
    dispatch(network, network->pool_spread, &args, args.points, 1, heads);
}

void ff_avdn_network_run(AvdnNetwork *network)
{
    for (int i = 0; i < network->graph.nb_layers; i++) {
        const AvdnLayer *layer = &network->graph.layers[i];

        if (layer->flags & AVDN_FUSED)
            continue;
        if (layer->kind == AVDN_LAYER_POOL)
            pool(network, layer);
        else
            convolve(network, layer, network->convolve[i]);
    }
}
