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

#include "libavutil/macros.h"

#include "chain.h"

/* With more, AMD's compiler expects so few workgroups that it takes all registers for each. */
#define MOST_CELLS 1280

/* Taller tiles read less of their neighbours and of the weights, but a large GPU wants many. */
#define MANY_TILES 250

typedef struct Region {
    int first; ///< cell
    int end;   ///< 0 if there is no such region
} Region;

typedef struct Planner {
    AvdnChain       *chain;
    const AvdnGraph *graph;
    int              matrix;
    Region           held[AVDN_MAX_TENSORS];
} Planner;

static int reads(const AvdnLayer *layer, int tensor)
{
    return layer->source == tensor || (layer->flags & AVDN_ADDS && layer->destination == tensor) ||
           (layer->flags & AVDN_CONDITIONED && layer->condition == tensor);
}

/* Whether some of the layers from first to end read what a tensor holds before them. */
static int is_read(const AvdnGraph *graph, int tensor, int first, int end)
{
    for (int i = first; i < end; i++) {
        if (reads(&graph->layers[i], tensor))
            return 1;
        if (graph->layers[i].destination == tensor)
            return 0;
    }
    return end == graph->nb_layers && tensor == graph->layers[end - 1].destination;
}

static int is_written(const AvdnGraph *graph, int tensor, int first, int end)
{
    while (first < end && graph->layers[first].destination != tensor)
        first++;
    return first < end;
}

static int fills_matrices(const AvdnGraph *graph, const AvdnLayer *layer, int matrix)
{
    return matrix && layer->kind != AVDN_LAYER_POOL && !(layer->flags & AVDN_FUSED) &&
           graph->shapes[layer->source].planes * AVDN_CHANNELS % matrix == 0 &&
           ff_avdn_layer_depth(graph, layer) * AVDN_CHANNELS % matrix == 0;
}

/* A result is rectified as it is made, so no other layer may then read it. */
static int can_follow(const AvdnGraph *graph, int index)
{
    const AvdnLayer *layer = &graph->layers[index];

    return AVDN_TAPS(layer->kind) == 1 && layer[-1].kind != AVDN_LAYER_ENLARGE &&
           layer->source == layer[-1].destination && !(layer->flags & AVDN_CONDITIONED) &&
           !(layer->flags & AVDN_RECTIFIES &&
             is_read(graph, layer->source, index + 1, graph->nb_layers));
}

/* Takes the first gap that is large enough for what a kind of layer reads of a tile. */
static void hold(Planner *p, int tensor, int kind, int planes)
{
    const int rim   = AVDN_TAPS(kind) - AVDN_PITCH(kind);
    const int cells = (AVDN_PITCH(kind) * p->matrix + rim) *
                      (AVDN_PITCH(kind) * p->chain->rows + rim) * (planes + 1);
    int first       = 0;

    for (int i = 0; i < p->graph->nb_tensors; i++) {
        if (first < p->held[i].end && p->held[i].first < first + cells) {
            first = p->held[i].end;
            i     = -1;
        }
    }
    p->held[tensor] = (Region) { first, first + cells };
    p->chain->cells = FFMAX(p->chain->cells, first + cells);
}

static void add_region(Planner *p, int region, int tensor, int kind, int planes)
{
    if (!p->held[tensor].end)
        hold(p, tensor, kind, planes);
    p->chain->tensors[region] = tensor;
    p->chain->planes[region]  = planes;
    p->chain->starts[region]  = p->held[tensor].first;
}

/* Returns whether the layers can run as one chain. */
static int lay_out(AvdnChain *chain, const AvdnGraph *graph, int first, int end, int matrix,
                   int rows)
{
    Planner *p            = &(Planner) { .chain = chain, .graph = graph, .matrix = matrix };
    const AvdnLayer *head = &graph->layers[first];

    *chain = (AvdnChain) { .nb_layers = end - first, .rows = rows, .loaded = 1 };
    add_region(p, 0, head->source, head->kind, graph->shapes[head->source].planes);

    for (int i = first; i < end; i++) {
        const AvdnLayer *layer = &graph->layers[i];
        const int result       = layer->destination, region = i - first + 1;
        const int adds         = !!(layer->flags & AVDN_ADDS);
        const int stores       = !is_written(graph, result, i + 1, end) &&
                                 is_read(graph, result, end, graph->nb_layers);

        /* One tile would overwrite what another has yet to read. */
        if (stores && result == head->source && head->kind == AVDN_LAYER_SQUARE)
            return 0;

        chain->rectified |= !!(layer->flags & AVDN_RECTIFIES) << (region - 1);
        chain->loaded    |= (adds && !p->held[result].end) << region;
        chain->added_to  |= adds << region;
        chain->stored    |= stores << region;
        add_region(p, region, result, AVDN_LAYER_POINT, ff_avdn_layer_depth(graph, layer));

        /* The head may hold its source rectified or with a rim, which is of no use to others. */
        if (i == first || !is_read(graph, layer->source, i + 1, end))
            p->held[layer->source] = (Region) { 0 };
    }
    return chain->cells <= MOST_CELLS;
}

void ff_avdn_chain_plan(AvdnChain *chain, const AvdnGraph *graph, int first, int matrix,
                        int points)
{
    AvdnChain taller;
    int end = first;

    while (end < FFMIN(graph->nb_layers, first + AVDN_CHAIN_LAYERS) &&
           fills_matrices(graph, &graph->layers[end], matrix) &&
           (end == first || can_follow(graph, end)))
        end++;
    while (end > first && !lay_out(chain, graph, first, end, matrix, 1))
        end--;
    if (end == first)
        *chain = (AvdnChain) { 0 };

    while (end > first && points >= MANY_TILES * matrix * 2 * chain->rows &&
           lay_out(&taller, graph, first, end, matrix, 2 * chain->rows))
        *chain = taller;
}

void ff_avdn_chain_arrange(uint8_t *arranged, const uint8_t *file, const AvdnGraph *graph,
                           const AvdnLayer *layer, int matrix)
{
    const int taps    = AVDN_TAPS(layer->kind);
    const int inputs  = graph->shapes[layer->source].planes * AVDN_CHANNELS;
    const int outputs = ff_avdn_layer_depth(graph, layer) * AVDN_CHANNELS;

    for (int i = 0; i < outputs * inputs * taps * taps; i++) {
        const int tap    = i / (AVDN_CHANNELS * AVDN_CHANNELS);
        const int planes = tap / (taps * taps);
        const int input  = planes * AVDN_CHANNELS % inputs + i / AVDN_CHANNELS % AVDN_CHANNELS;
        const int output = planes * AVDN_CHANNELS / inputs * AVDN_CHANNELS + i % AVDN_CHANNELS;
        const int column = output / matrix * taps + tap / taps % taps;
        const int place  = (column * inputs + input / matrix * matrix) * taps + tap % taps * matrix;
        const size_t to  = (place + output % matrix) * matrix + input % matrix;

        memcpy(arranged + layer->matrices + to * sizeof(uint16_t),
               file + layer->matrices + i * sizeof(uint16_t), sizeof(uint16_t));
    }
}
