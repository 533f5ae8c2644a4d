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

#include "unet.h"

#include "shaders/polish/embed.comp.glsl"
#include "shaders/polish/figures.comp.glsl"
#include "shaders/polish/mix.comp.glsl"

#define LABEL "polish_network"

extern const unsigned char ff_avdenoise_small_weights_data[], ff_avdenoise_large_weights_data[];
extern const unsigned int ff_avdenoise_small_weights_len, ff_avdenoise_large_weights_len;

const uint8_t *ff_avdn_unet_weights(int large, size_t *size)
{
    *size = large ? ff_avdenoise_large_weights_len : ff_avdenoise_small_weights_len;
    return large ? ff_avdenoise_large_weights_data : ff_avdenoise_small_weights_data;
}

static int is_fused(const AvdnLayer *layer, int source, int flags)
{
    return layer->kind == AVDN_LAYER_POINT && layer->source == source &&
           layer->flags == (AVDN_FUSED | flags);
}

static int has_shape(const AvdnGraph *graph, int tensor, int channels, int size)
{
    return graph->shapes[tensor].planes * AVDN_CHANNELS == channels &&
           graph->shapes[tensor].size == size;
}

/* Whether a tensor is stored, and has no more channels than a kernel has room for. */
static int has_room(const AvdnNetwork *network, int tensor, int channels)
{
    return network->tensors[tensor] &&
           network->graph.shapes[tensor].planes * AVDN_CHANNELS <= channels;
}

/* Whether the fused layers are those that the kernels compute. */
static int has_our_ends(const AvdnNetwork *network)
{
    const AvdnGraph *graph  = &network->graph;
    const AvdnLayer *hidden = &graph->layers[AVDN_UNET_HIDDEN];
    const AvdnLayer *biases = &graph->layers[AVDN_UNET_BIASES];
    const AvdnLayer *first  = &graph->layers[AVDN_UNET_EMBED];
    const AvdnLayer *last   = &graph->layers[graph->nb_layers - 1];

    for (const AvdnLayer *layer = first + 1; layer < last; layer++)
        if (layer->flags & AVDN_FUSED)
            return 0;

    return graph->nb_inputs == AVDN_UNET_INPUTS &&
           !network->tensors[AVDN_UNET_FEATURES] && !network->tensors[AVDN_UNET_FIGURES] &&
           !network->tensors[hidden->destination] &&
           is_fused(hidden, AVDN_UNET_FIGURES, 0) &&
           is_fused(biases, hidden->destination, AVDN_RECTIFIES) &&
           is_fused(first, AVDN_UNET_FEATURES, AVDN_CONDITIONED) &&
           is_fused(last, first->destination, 0) && first->condition == biases->destination &&
           has_shape(graph, hidden->source, AVDN_FIGURES, AVDN_ONE_POINT) &&
           has_shape(graph, hidden->destination, AVDN_FIGURE_UNITS, AVDN_ONE_POINT) &&
           has_shape(graph, first->source, AVDN_FEATURE_PLANES * AVDN_CHANNELS, 0) &&
           has_shape(graph, last->destination, AVDN_OUTPUT_PLANES * AVDN_CHANNELS, 0) &&
           has_room(network, biases->destination, AVDN_MAX_BIASES) &&
           has_room(network, first->destination, AVDN_MAX_OUTER_PLANES * AVDN_CHANNELS);
}

int ff_avdn_unet_init(AvdnUnet *unet, const AvdnShared *shared, const uint8_t *file, size_t size)
{
    static const AvdnKernelInfo describe = {
        .shader    = "figures", .label = LABEL, AVDN_ARGS(AvdnFiguresArgs),
        .workgroup = { FIGURES_WORKGROUP },
    };
    static const AvdnKernelInfo embed = {
        .shader    = "embed", .label = "polish_embed", AVDN_ARGS(AvdnEmbedArgs),
        .workgroup = { EMBED_WORKGROUP }, .narrow = 1,
    };
    static const AvdnKernelInfo mix = {
        .shader    = "mix", .label = "polish_mix", AVDN_ARGS(AvdnMixArgs),
        .workgroup = { MIX_WORKGROUP }, .narrow = 1,
    };
    AvdnGpu *gpu = shared->gpu;
    int err;

    *unet = (AvdnUnet) { .shared = shared };

    RET(ff_avdn_buffer_alloc(gpu, &unet->figures, sizeof(AvdnFigures)));
    RET(ff_avdn_kernel_create(gpu, &unet->describe, &describe, AVDN_PARAMETERS({ 0 })));
    RET(ff_avdn_kernel_create(gpu, &unet->embed, &embed,
                              AVDN_PARAMETERS({ "HALF", ff_avdn_uses_halves(shared) })));
    RET(ff_avdn_stage_kernel(shared, &unet->mix, &mix, NULL));

    RET(ff_avdn_network_init(&unet->network, shared, file, size, AVDN_QUADS(shared->plan->width[0]),
                             AVDN_QUADS(shared->plan->height[0])));
    unet->network.label = LABEL;
    if (!has_our_ends(&unet->network)) {
        av_log(gpu->log, AV_LOG_ERROR, "Invalid file of weights: its fused layers are not those "
               "of polish.\n");
        return AVERROR_INVALIDDATA;
    }

fail:
    return err;
}

void ff_avdn_unet_uninit(AvdnUnet *unet)
{
    ff_avdn_network_uninit(&unet->network);
    av_buffer_unref(&unet->figures);
}

static void describe(AvdnUnet *unet, const AvdnEvidence *evidence)
{
    const AvdnNetwork *network = &unet->network;
    const AvdnLayer *hidden    = &network->graph.layers[AVDN_UNET_HIDDEN];
    const AvdnLayer *biases    = &network->graph.layers[AVDN_UNET_BIASES];
    AvdnGpu *gpu               = unet->shared->gpu;

    ff_avdn_dispatch(gpu, unet->describe, &(AvdnFiguresArgs) {
        .histograms    = ff_avdn_writes(gpu, evidence->histograms),
        .weights       = { ff_avdn_reads_matrices(network, hidden),
                           ff_avdn_reads_matrices(network, biases) },
        .biases        = { ff_avdn_reads_biases(network, hidden),
                           ff_avdn_reads_biases(network, biases) },
        .figures       = ff_avdn_writes(gpu, unet->figures),
        .tensor        = ff_avdn_writes(gpu, network->tensors[biases->destination]),
        .nb_planes     = ff_avdn_layer_depth(&network->graph, biases),
        .nb_neighbours = evidence->nb_neighbours,
        .is_second     = evidence->is_second,
    }, 1, 1, 1);
}

static void embed(AvdnUnet *unet, const AvdnEvidence *evidence)
{
    const AvdnNetwork *network = &unet->network;
    const AvdnLayer *layer     = &network->graph.layers[AVDN_UNET_EMBED];
    const int quads            = ff_avdn_quads(unet->shared->plan);
    AvdnGpu *gpu               = unet->shared->gpu;

    ff_avdn_dispatch(gpu, unet->embed, &(AvdnEmbedArgs) {
        .evidence  = ff_avdn_reads(gpu, evidence->tensor),
        .figures   = ff_avdn_reads(gpu, unet->figures),
        .weights   = ff_avdn_reads_matrices(network, layer),
        .biases    = ff_avdn_reads_biases(network, layer),
        .tensor    = ff_avdn_writes(gpu, network->tensors[layer->destination]),
        .quads     = quads,
        .nb_planes = ff_avdn_layer_depth(&network->graph, layer),
    }, quads, 1, 1);
}

static void mix(AvdnUnet *unet, const AvdnEvidence *evidence, AvdnPicture *picture, int planes)
{
    const AvdnNetwork *network = &unet->network;
    const AvdnLayer *layer     = &network->graph.layers[network->graph.nb_layers - 1];
    const AvdnPlan *plan       = unet->shared->plan;
    AvdnGpu *gpu               = unet->shared->gpu;

    ff_avdn_dispatch(gpu, unet->mix, &(AvdnMixArgs) {
        .tensor     = ff_avdn_reads(gpu, network->tensors[layer->source]),
        .evidence   = ff_avdn_reads(gpu, evidence->tensor),
        .figures    = ff_avdn_reads(gpu, unet->figures),
        .map        = ff_avdn_reads(gpu, picture->buffers[AVDN_NOISE]),
        .weights    = ff_avdn_reads_matrices(network, layer),
        .biases     = ff_avdn_reads_biases(network, layer),
        .residual   = ff_avdn_changes(gpu, picture->buffers[AVDN_RESIDUAL]),
        .nb_planes  = network->graph.shapes[layer->source].planes,
        .planes     = planes,
        .strength   = { picture->settings.strength[0], picture->settings.strength[1] },
    }, AV_CEIL_RSHIFT(plan->width[0], 1), AV_CEIL_RSHIFT(plan->height[0], 1), 1);
}

void ff_avdn_unet_run(AvdnUnet *unet, const AvdnEvidence *evidence, AvdnPicture *picture,
                      int planes)
{
    describe(unet, evidence);
    embed(unet, evidence);
    ff_avdn_network_run(&unet->network);
    mix(unet, evidence, picture, planes);
}
