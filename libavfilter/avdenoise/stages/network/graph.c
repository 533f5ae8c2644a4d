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

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"

#include "graph.h"

#define ROW AVDN_POINT_BYTES

#define HALF_EXPONENT 0x7C00

/* The numbers in each kind of row. */
enum { VERSION = 4, NB_TENSORS, NB_LAYERS, MORE_INPUTS };
enum { PLANES, SIZE };
enum { KIND, SOURCE, DESTINATION, FLAGS, COUNT_LOW, COUNT_HIGH, CONDITION, FIRST_PLANE };

typedef struct Reader {
    AvdnGraph     *graph;
    void          *log;
    const uint8_t *file;
    size_t         size;
    size_t         next; ///< the offset of the next layer's weights
    uint8_t        written[AVDN_MAX_TENSORS];
} Reader;

#define REQUIRE(condition, format, ...)                                                      \
    do {                                                                                     \
        if (!(condition)) {                                                                  \
            av_log(r->log, AV_LOG_ERROR, "Invalid file of weights: " format ".\n", __VA_ARGS__); \
            return AVERROR_INVALIDDATA;                                                      \
        }                                                                                    \
    } while (0)

static int number(const uint8_t *row, int index)
{
    return AV_RL16(row + index * sizeof(uint16_t));
}

static int read_header(Reader *r)
{
    AvdnGraph *graph = r->graph;

    REQUIRE(r->size >= ROW && !memcmp(r->file, AVDN_GRAPH_MAGIC, strlen(AVDN_GRAPH_MAGIC)),
            "it does not begin with a header of \"%s\"", AVDN_GRAPH_MAGIC);
    REQUIRE(number(r->file, VERSION) == AVDN_GRAPH_VERSION, "its version is %d, and not %d",
            number(r->file, VERSION), AVDN_GRAPH_VERSION);

    graph->nb_inputs  = number(r->file, MORE_INPUTS) + 1;
    graph->nb_tensors = number(r->file, NB_TENSORS);
    graph->nb_layers  = number(r->file, NB_LAYERS);
    r->next           = (1 + graph->nb_tensors + graph->nb_layers) * ROW;

    REQUIRE(graph->nb_tensors >= graph->nb_inputs && graph->nb_tensors <= AVDN_MAX_TENSORS,
            "it has %d tensors, and not %d to %d", graph->nb_tensors, graph->nb_inputs,
            AVDN_MAX_TENSORS);
    REQUIRE(graph->nb_layers >= 1 && graph->nb_layers <= AVDN_MAX_LAYERS,
            "it has %d layers, and not 1 to %d", graph->nb_layers, AVDN_MAX_LAYERS);
    REQUIRE(r->next <= r->size, "it ends within its lists, after %zu bytes", r->size);
    return 0;
}

static int read_shape(Reader *r, int index)
{
    const uint8_t *row    = r->file + (1 + index) * ROW;
    const AvdnShape shape = { .planes = number(row, PLANES), .size = number(row, SIZE) };

    REQUIRE(shape.planes >= 1 && shape.planes <= AVDN_MAX_PLANES,
            "tensor %d has %d planes, and not 1 to %d", index, shape.planes, AVDN_MAX_PLANES);
    REQUIRE(shape.size <= AVDN_SMALLEST_SIZE || shape.size == AVDN_ONE_POINT,
            "tensor %d has the unknown size %d", index, shape.size);

    r->graph->shapes[index] = shape;
    r->written[index]       = index < r->graph->nb_inputs;
    return 0;
}

static int check_tensors(Reader *r, int index, const AvdnLayer *layer)
{
    const int tensors[] = { layer->source, layer->destination, layer->condition };
    const int is_read[] = { 1, layer->flags & AVDN_ADDS, layer->flags & AVDN_CONDITIONED };

    for (int i = 0; i < FF_ARRAY_ELEMS(tensors); i++) {
        REQUIRE(tensors[i] < r->graph->nb_tensors, "layer %d names tensor %d of %d", index,
                tensors[i], r->graph->nb_tensors);
        REQUIRE(!is_read[i] || r->written[tensors[i]],
                "layer %d reads tensor %d, which nothing has written", index, tensors[i]);
    }

    /* One workgroup would overwrite what another has yet to read. */
    REQUIRE(layer->destination != layer->source &&
            (layer->destination != layer->condition || !(layer->flags & AVDN_CONDITIONED)),
            "layer %d overwrites tensor %d while it reads it", index, layer->destination);

    r->written[layer->destination] = 1;
    return 0;
}

static int check_shapes(const Reader *r, int index, const AvdnLayer *layer)
{
    const AvdnShape from   = r->graph->shapes[layer->source];
    const AvdnShape to     = r->graph->shapes[layer->destination];
    const AvdnShape biases = r->graph->shapes[layer->condition];
    const int is_pool      = layer->kind == AVDN_LAYER_POOL;
    const int step = (layer->kind == AVDN_LAYER_HALVE) - (layer->kind == AVDN_LAYER_ENLARGE);

    REQUIRE(to.size == from.size + step, "layer %d, of kind %d, cannot go from size %d to %d",
            index, layer->kind, from.size, to.size);
    REQUIRE(!is_pool || from.planes == AVDN_POOL_ROLES * to.planes,
            "layer %d cannot pool %d planes into %d", index, from.planes, to.planes);
    REQUIRE(!(layer->flags & AVDN_CONDITIONED) ||
            (!is_pool && biases.size == AVDN_ONE_POINT &&
             layer->first_plane + ff_avdn_layer_depth(r->graph, layer) <= biases.planes),
            "layer %d cannot take its biases from tensor %d", index, layer->condition);
    return 0;
}

static int find_weights(Reader *r, int index, AvdnLayer *layer, size_t count)
{
    const int taps     = AVDN_TAPS(layer->kind);
    const size_t depth = layer->kind == AVDN_LAYER_POOL ? 0 : ff_avdn_layer_depth(r->graph, layer);
    const int inputs   = r->graph->shapes[layer->source].planes * AVDN_CHANNELS * taps * taps;

    layer->matrices = r->next;
    layer->biases   = layer->matrices + depth * inputs * ROW;
    layer->end      = layer->biases + (layer->flags & AVDN_CONDITIONED ? 0 : depth * ROW);

    REQUIRE(count == (layer->end - r->next) / sizeof(uint16_t),
            "layer %d has %zu weights, and needs %zu", index, count,
            (layer->end - r->next) / sizeof(uint16_t));
    REQUIRE(layer->end <= r->size, "it ends within the weights of layer %d", index);

    for (; r->next < layer->end; r->next += sizeof(uint16_t))
        REQUIRE((AV_RL16(r->file + r->next) & HALF_EXPONENT) != HALF_EXPONENT,
                "a weight of layer %d is not finite", index);
    return 0;
}

static int read_layer(Reader *r, int index)
{
    const uint8_t *row = r->file + (1 + r->graph->nb_tensors + index) * ROW;
    AvdnLayer *layer   = &r->graph->layers[index];
    int err;

    *layer = (AvdnLayer) {
        .kind        = number(row, KIND),
        .source      = number(row, SOURCE),
        .destination = number(row, DESTINATION),
        .flags       = number(row, FLAGS),
        .condition   = number(row, CONDITION),
        .first_plane = number(row, FIRST_PLANE),
    };
    REQUIRE(layer->kind < AVDN_LAYER_KINDS, "layer %d has the unknown kind %d", index, layer->kind);
    REQUIRE(!(layer->flags & ~AVDN_LAYER_FLAGS), "layer %d has the unknown flags %#x", index,
            layer->flags & ~AVDN_LAYER_FLAGS);

    if ((err = check_tensors(r, index, layer)) < 0 || (err = check_shapes(r, index, layer)) < 0)
        return err;
    return find_weights(r, index, layer, AV_RL32(row + COUNT_LOW * sizeof(uint16_t)));
}

int ff_avdn_graph_read(AvdnGraph *graph, void *log, const uint8_t *file, size_t size)
{
    Reader *r = &(Reader) { .graph = graph, .log = log, .file = file, .size = size };
    int err   = read_header(r);

    for (int i = 0; err >= 0 && i < graph->nb_tensors; i++)
        err = read_shape(r, i);
    for (int i = 0; err >= 0 && i < graph->nb_layers; i++)
        err = read_layer(r, i);
    if (err < 0)
        return err;

    REQUIRE(r->next == size, "%zu bytes follow its last layer", size - r->next);
    return 0;
}
