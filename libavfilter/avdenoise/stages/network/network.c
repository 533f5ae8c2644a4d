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

#include "libavutil/mem.h"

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

/* The tensor whose points the workgroups of a convolution share out. */
static int smaller_of(const AvdnLayer *layer)
{
    return layer->kind == AVDN_LAYER_HALVE ? layer->destination : layer->source;
}

static int count_points(const AvdnNetwork *network, const AvdnLayer *layer)
{
    return width_of(network, smaller_of(layer)) * height_of(network, smaller_of(layer));
}

static int repeats(const AvdnLayer *layer)
{
    return layer->kind == AVDN_LAYER_SQUARE && layer->flags & AVDN_REPEATS;
}

static int layer_after(const AvdnNetwork *network, int index)
{
    return index + FFMAX(network->chains[index].nb_layers, 1);
}

/* It does not depend on the size of the tensors, so the driver's cache serves every size. */
static int create_convolution(AvdnNetwork *network, int index, int widest)
{
    const AvdnLayer *layer    = &network->graph.layers[index];
    const int taps            = AVDN_TAPS(layer->kind);
    const AvdnKernelInfo info = {
        .shader    = "convolve", AVDN_ARGS(AvdnConvolveArgs),
        .workgroup = { CONVOLVE_WORKGROUP }, .area = { CONVOLVE_AREA(taps) },
        .cost      = widest * taps * taps / 4, .narrow = 1,
    };

    return ff_avdn_kernel_create(network->shared->gpu, &network->convolve[index], &info,
                                 AVDN_PARAMETERS(
        { "HALF",    ff_avdn_uses_halves(network->shared) },
        { "KIND",    layer->kind                          },
        { "REPEATS", repeats(layer)                       }));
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
    if (layer->kind != AVDN_LAYER_POOL)
        RET(create_convolution(network, index, widest));
    else if (!network->sums)
        RET(create_pool(network, widest));

fail:
    return err;
}

static int init_chain(AvdnNetwork *network, int index)
{
    const AvdnChain *chain    = &network->chains[index];
    const AvdnLayer *head     = &network->graph.layers[index];
    const AvdnLayer *last     = head + chain->nb_layers - 1;
    const FFVulkanContext *vk = network->shared->gpu->vk;
    const int subgroup        = vk->props_11.subgroupSize;
    const int emulated        = vk->props.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const AvdnKernelInfo info = {
        .shader    = "chain", AVDN_ARGS(AvdnChainArgs),
        .workgroup = { CHAIN_WORKGROUP(subgroup) }, .area = { network->matrix, chain->rows },
        .cost      = 8,
    };
    int err;

    for (int region = 0; region <= chain->nb_layers; region++)
        if ((chain->loaded | chain->stored) >> region & 1)
            RET(need_tensor(network, chain->tensors[region]));

    RET(ff_avdn_kernel_create(network->shared->gpu, &network->convolve[index], &info,
                              AVDN_PARAMETERS(
        { "MATRIX",    network->matrix                  },
        { "SUBGROUP",  subgroup                         },
        { "EMULATED",  emulated                         },
        { "ROWS",      chain->rows                      },
        { "CELLS",     chain->cells                     },
        { "LAYERS",    chain->nb_layers                 },
        { "KIND",      head->kind                       },
        { "REPEATS",   repeats(head)                    },
        { "ENLARGES",  last->kind == AVDN_LAYER_ENLARGE },
        { "LOADED",    chain->loaded                    },
        { "ADDED_TO",  chain->added_to                  },
        { "RECTIFIED", chain->rectified                 },
        { "STORED",    chain->stored                    },
        { "PLANES_0",  chain->planes[0] },
        { "PLANES_1",  chain->planes[1] }, { "START_1", chain->starts[1] },
        { "PLANES_2",  chain->planes[2] }, { "START_2", chain->starts[2] },
        { "PLANES_3",  chain->planes[3] }, { "START_3", chain->starts[3] },
        { "PLANES_4",  chain->planes[4] }, { "START_4", chain->starts[4] },
        { "PLANES_5",  chain->planes[5] }, { "START_5", chain->starts[5] })));

fail:
    return err;
}

static int init_layers(AvdnNetwork *network)
{
    const AvdnGraph *graph = &network->graph;
    int widest             = 0; /* the most planes that a layer reads */
    int err                = 0;

    for (int i = 0; i < graph->nb_layers; i++)
        if (!(graph->layers[i].flags & AVDN_FUSED))
            widest = FFMAX(widest, graph->shapes[graph->layers[i].source].planes);

    for (int i = 0; i < graph->nb_layers; i = layer_after(network, i)) {
        const AvdnLayer *layer = &graph->layers[i];

        if (layer->flags & AVDN_FUSED)
            continue;
        if (layer->flags & AVDN_CONDITIONED)
            RET(need_tensor(network, layer->condition));
        ff_avdn_chain_plan(&network->chains[i], graph, i, network->matrix,
                           count_points(network, layer));
        RET(network->chains[i].nb_layers ? init_chain(network, i) : init_layer(network, i, widest));
    }

fail:
    return err;
}

static int write_weights(AvdnNetwork *network, const uint8_t *file, size_t size)
{
    const AvdnGraph *graph = &network->graph;
    uint8_t *arranged      = av_memdup(file, size);
    AvdnGpu *gpu           = network->shared->gpu;
    int err;

    RET(arranged ? ff_avdn_buffer_alloc(gpu, &network->weights, size + WEIGHTS_SLACK) :
                   AVERROR(ENOMEM));
    for (int i = 0; i < graph->nb_layers; i++)
        for (int n = 0; n < network->chains[i].nb_layers; n++)
            ff_avdn_chain_arrange(arranged, file, graph, &graph->layers[i + n], network->matrix);
    ff_avdn_queue_write(&gpu->queue, network->weights, arranged, size);

fail:
    av_free(arranged);
    return err;
}

int ff_avdn_network_init(AvdnNetwork *network, const AvdnShared *shared, const uint8_t *file,
                         size_t size, int width, int height)
{
    const AvdnGraph *graph = &network->graph;
    int err;

    *network = (AvdnNetwork) {
        .shared = shared, .label = "network", .width = width, .height = height,
        .matrix = ff_avdn_uses_halves(shared) ? shared->gpu->matrix : 0,
    };
    RET(ff_avdn_graph_read(&network->graph, shared->gpu->log, file, size));
    RET(init_layers(network));
    RET(write_weights(network, file, size));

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
    const int smaller           = smaller_of(layer);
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
             ff_avdn_layer_depth(&network->graph, layer));
}

static void run_chain(const AvdnNetwork *network, int index)
{
    const AvdnChain *chain = &network->chains[index];
    const AvdnLayer *head  = &network->graph.layers[index];
    AvdnChainArgs args     = {
        .biases = ff_avdn_reads_biases(network, head),
        .size   = { width_of(network, smaller_of(head)), height_of(network, smaller_of(head)) },
    };

    for (int i = 0; i < chain->nb_layers; i++)
        args.weights[i] = ff_avdn_reads_matrices(network, head + i);
    for (int i = 0; i <= chain->nb_layers; i++)
        args.tensors[i] = ff_avdn_uses(network->shared->gpu, network->tensors[chain->tensors[i]],
                                       (chain->loaded >> i & 1) * AVDN_WHOLE,
                                       (chain->stored >> i & 1) * AVDN_WHOLE);
    dispatch(network, network->convolve[index], &args, args.size[0], args.size[1], 1);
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
    for (int i = 0; i < network->graph.nb_layers; i = layer_after(network, i)) {
        const AvdnLayer *layer = &network->graph.layers[i];

        if (layer->flags & AVDN_FUSED)
            continue;
        if (network->chains[i].nb_layers)
            run_chain(network, i);
        else if (layer->kind == AVDN_LAYER_POOL)
            pool(network, layer);
        else
            convolve(network, layer, network->convolve[i]);
    }
}
