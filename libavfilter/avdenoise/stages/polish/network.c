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

#include "libavutil/avassert.h"
#include "libavutil/intreadwrite.h"

#include "network.h"

#include "shaders/polish/convolve.comp.glsl"
#include "shaders/polish/embed.comp.glsl"
#include "shaders/polish/figures.comp.glsl"
#include "shaders/polish/mix.comp.glsl"

#define PLANE_BYTES  sizeof(uint16_t[AVDN_CHANNELS])
#define MATRIX_BYTES (AVDN_CHANNELS * PLANE_BYTES)

extern const unsigned char ff_avdenoise_small_weights_data[], ff_avdenoise_large_weights_data[];
extern const unsigned int ff_avdenoise_small_weights_len, ff_avdenoise_large_weights_len;

/** A convolution, as convolve.comp.glsl describes it. */
typedef struct Layer {
    int                taps;
    int                size;        ///< of the source
    const AVBufferRef *source;
    const AVBufferRef *destination;
    int                rectifies;
    int                adds;
} Layer;

const uint8_t *ff_avdn_network_weights(int large, size_t *size)
{
    *size = large ? ff_avdenoise_large_weights_len : ff_avdenoise_small_weights_len;
    return large ? ff_avdenoise_large_weights_data : ff_avdenoise_small_weights_data;
}

/* The planes of all tensors that are larger than a size. */
static int planes_above(const AvdnNetwork *network, int size)
{
    int count = 0;

    for (int i = 0; i < size; i++)
        count += network->shape.planes[i];
    return count;
}

/* Only the last kernel depends on the plan, so drivers can keep the others for any frame size. */
static int create_kernels(AvdnNetwork *network, int widest)
{
    static const AvdnKernelInfo describe = {
        .shader    = "figures", .label = "polish_network", AVDN_ARGS(AvdnFiguresArgs),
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
    AvdnGpu *gpu       = network->shared->gpu;
    const int half     = ff_avdn_uses_halves(network->shared);
    const int matrix   = half ? gpu->matrix : 0;
    const int subgroup = gpu->vk->props_11.subgroupSize;
    int err;

    network->depth = FFMAX(matrix / AVDN_CHANNELS, 1);

    RET(ff_avdn_kernel_create(gpu, &network->describe, &describe, AVDN_PARAMETERS({ 0 })));
    RET(ff_avdn_kernel_create(gpu, &network->embed, &embed, AVDN_PARAMETERS({ "HALF", half })));
    RET(ff_avdn_stage_kernel(network->shared, &network->mix, &mix, NULL));

    for (int taps = 1; taps <= 3; taps++) {
        const AvdnKernelInfo convolve = {
            .shader    = "convolve", .label = "polish_network", AVDN_ARGS(AvdnConvolveArgs),
            .workgroup = { CONVOLVE_WORKGROUP(matrix, subgroup) },
            .area      = { CONVOLVE_AREA(matrix, taps) },
            .cost      = widest * taps * taps / 4, .narrow = 1,
        };
        RET(ff_avdn_kernel_create(gpu, &network->convolve[taps - 1], &convolve, AVDN_PARAMETERS(
            { "HALF",     half     },
            { "TAPS",     taps     },
            { "MATRIX",   matrix   },
            { "SUBGROUP", subgroup })));
    }

fail:
    return err;
}

int ff_avdn_network_init(AvdnNetwork *network, const AvdnShared *shared,
                         const uint8_t *weights, size_t size)
{
    AvdnNetworkShape *shape = &network->shape;
    int widest              = 0;
    int err;

    *network = (AvdnNetwork) { .shared = shared, .residual = AVDN_RESIDUAL };

    for (int i = 0; i < AVDN_NETWORK_SIZES; i++) {
        size_t bytes;

        shape->planes[i] = AV_RL16(weights + offsetof(AvdnNetworkShape, planes) + 2 * i);
        shape->down[i]   = AV_RL16(weights + offsetof(AvdnNetworkShape, down) + 2 * i);
        shape->up[i]     = AV_RL16(weights + offsetof(AvdnNetworkShape, up) + 2 * i);

        av_assert0(shape->planes[i] % 2 == 0);
        bytes  = shape->planes[i] * ff_avdn_tensor_plane(shared->plan, i);
        widest = FFMAX(widest, shape->planes[i]);
        RET(ff_avdn_buffer_alloc(shared->gpu, &network->tensors[i], bytes));
        if (shape->down[i] || shape->up[i])
            RET(ff_avdn_buffer_alloc(shared->gpu, &network->scratch[i], bytes));
    }
    av_assert0(shape->planes[0] <= AVDN_MAX_OUTER_PLANES);
    av_assert0(planes_above(network, AVDN_NETWORK_SIZES) * AVDN_CHANNELS <= AVDN_MAX_BIASES);

    RET(ff_avdn_buffer_alloc(shared->gpu, &network->figures, sizeof(AvdnFigures)));
    RET(ff_avdn_buffer_alloc(shared->gpu, &network->weights, size));
    ff_avdn_queue_write(&shared->gpu->queue, network->weights, weights, size);
    RET(create_kernels(network, widest));

fail:
    return err;
}

void ff_avdn_network_uninit(AvdnNetwork *network)
{
    for (int i = 0; i < AVDN_NETWORK_SIZES; i++) {
        av_buffer_unref(&network->tensors[i]);
        av_buffer_unref(&network->scratch[i]);
    }
    av_buffer_unref(&network->figures);
    av_buffer_unref(&network->weights);
}

static AvdnAddress take_weights(AvdnNetwork *network, size_t bytes)
{
    const size_t offset = network->next;

    network->next += bytes;
    return ff_avdn_reads(network->shared->gpu, network->weights) + offset;
}

static void describe(AvdnNetwork *network, const AvdnEvidence *evidence)
{
    const int nb_biases = planes_above(network, AVDN_NETWORK_SIZES) * AVDN_CHANNELS;
    const int count     = (AVDN_FIGURES + 1) * AVDN_FIGURE_UNITS +
                          (AVDN_FIGURE_UNITS + 1) * nb_biases;
    AvdnGpu *gpu        = network->shared->gpu;

    ff_avdn_dispatch(gpu, network->describe, &(AvdnFiguresArgs) {
        .histograms    = ff_avdn_writes(gpu, evidence->histograms),
        .weights       = take_weights(network, count * sizeof(uint16_t)),
        .figures       = ff_avdn_writes(gpu, network->figures),
        .nb_biases     = nb_biases,
        .nb_neighbours = evidence->nb_neighbours,
        .is_second     = evidence->is_second,
    }, 1, 1, 1);
}

static void embed(AvdnNetwork *network, const AvdnEvidence *evidence)
{
    const int quads     = ff_avdn_tensor_plane(network->shared->plan, 0) / PLANE_BYTES;
    const int nb_planes = network->shape.planes[0];
    AvdnGpu *gpu        = network->shared->gpu;

    ff_avdn_dispatch(gpu, network->embed, &(AvdnEmbedArgs) {
        .evidence  = ff_avdn_reads(gpu, evidence->tensor),
        .figures   = ff_avdn_reads(gpu, network->figures),
        .weights   = take_weights(network, nb_planes * AVDN_FEATURE_PLANES * MATRIX_BYTES),
        .tensor    = ff_avdn_writes(gpu, network->tensors[0]),
        .quads     = quads,
        .nb_planes = nb_planes,
    }, quads, 1, 1);
}

static void convolve(AvdnNetwork *network, Layer layer)
{
    const AvdnPlan *plan   = network->shared->plan;
    const uint16_t *planes = network->shape.planes + layer.size;
    const int halves       = layer.taps == 2;
    const int depth        = layer.taps == 1 ? 4 * planes[-1] : planes[halves];
    const int matrices     = depth * planes[0] * layer.taps * layer.taps;
    AvdnGpu *gpu           = network->shared->gpu;
    AvdnConvolveArgs args  = {
        .source      = ff_avdn_reads(gpu, layer.source),
        .weights     = take_weights(network, matrices * MATRIX_BYTES),
        .destination = ff_avdn_uses(gpu, layer.destination, layer.adds * AVDN_WHOLE, AVDN_WHOLE),
        .size        = { AVDN_QUADS(plan->width[0]) >> layer.size,
                         AVDN_QUADS(plan->height[0]) >> layer.size },
        .nb_planes   = planes[0],
        .rectifies   = layer.rectifies,
        .adds        = layer.adds,
    };

    /* The first layer of each size takes its biases from the figures. */
    if (halves)
        args.biases = ff_avdn_reads(gpu, network->figures) +
                      planes_above(network, layer.size + 1) * PLANE_BYTES;
    else
        args.biases = take_weights(network, depth * PLANE_BYTES);

    ff_avdn_dispatch(gpu, network->convolve[layer.taps - 1], &args,
                     args.size[0] >> halves, args.size[1] >> halves, depth / network->depth);
}

static void run_blocks(AvdnNetwork *network, int size, int count)
{
    const AVBufferRef *tensor = network->tensors[size], *scratch = network->scratch[size];

    for (int i = 0; i < count; i++) {
        convolve(network, (Layer) {
            .taps = 3, .size = size, .source = tensor, .destination = scratch,
        });
        convolve(network, (Layer) {
            .taps      = 3, .size = size, .source = scratch, .destination = tensor,
            .rectifies = 1, .adds = 1,
        });
    }
}

static void mix(AvdnNetwork *network, const AvdnEvidence *evidence, AvdnPicture *picture,
                int planes)
{
    const AvdnPlan *plan = network->shared->plan;
    const int nb_planes  = network->shape.planes[0];
    AvdnGpu *gpu         = network->shared->gpu;
    AvdnMixArgs args     = {
        .tensor    = ff_avdn_reads(gpu, network->tensors[0]),
        .evidence  = ff_avdn_reads(gpu, evidence->tensor),
        .figures   = ff_avdn_reads(gpu, network->figures),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .weights   = take_weights(network, AVDN_OUTPUT_PLANES * nb_planes * MATRIX_BYTES),
        .residual  = ff_avdn_changes(gpu, picture->buffers[network->residual]),
        .nb_planes = nb_planes,
        .planes    = planes,
        .strength  = { picture->settings.strength[0], picture->settings.strength[1] },
    };

    args.biases = take_weights(network, AVDN_OUTPUT_PLANES * PLANE_BYTES);
    ff_avdn_dispatch(gpu, network->mix, &args, AV_CEIL_RSHIFT(plan->width[0], 1),
                     AV_CEIL_RSHIFT(plan->height[0], 1), 1);
}

void ff_avdn_network_run(AvdnNetwork *network, const AvdnEvidence *evidence,
                         AvdnPicture *picture, int planes)
{
    AVBufferRef *const *tensors = network->tensors;

    network->next = sizeof(AvdnNetworkShape);
    describe(network, evidence);
    embed(network, evidence);

    for (int size = 0; size < AVDN_NETWORK_SIZES; size++) {
        run_blocks(network, size, network->shape.down[size]);
        if (size + 1 < AVDN_NETWORK_SIZES)
            convolve(network, (Layer) {
                .taps      = 2, .size = size,
                .source    = tensors[size], .destination = tensors[size + 1],
                .rectifies = 1,
            });
    }
    for (int size = AVDN_NETWORK_SIZES - 1; size > 0; size--) {
        convolve(network, (Layer) {
            .taps = 1, .size = size, .source = tensors[size], .destination = tensors[size - 1],
            .adds = 1,
        });
        run_blocks(network, size - 1, network->shape.up[size - 1]);
    }

    mix(network, evidence, picture, planes);
}
