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

/*
 * A chain of convolutions, by cooperative matrices. A workgroup takes a tile of points through all
 * its layers, in shared memory. Region 0 holds the source, and region n + 1 the result of layer n.
 *
 * A region is [row][column][plane], with a spare plane that spreads the banks. So a row of the
 * tile is a matrix, whose rows are points and whose columns are channels.
 *
 * Every count is a constant. One kernel that read its layers from a list took 70% longer.
 */

#include "network_layout.h"

#define AVDN_CHAIN_LAYERS 5

AVDN_STRUCT(AvdnChainArgs) {
    AvdnAddress tensors[AVDN_CHAIN_LAYERS + 1]; ///< of each region that is loaded or stored
    AvdnAddress weights[AVDN_CHAIN_LAYERS];     ///< matrices of [output][input]: [z][x][inputs][y]
    AvdnAddress biases;  ///< of the first layer. Those of the others follow their matrices
    int32_t     size[2]; ///< of the tensors that have the tile's size
};

#define CHAIN_WORKGROUP(subgroup) 4 * (subgroup), 1

#ifdef VULKAN

#pragma parameter MATRIX   /* the side of the cooperative matrices, and the width of a tile */
#pragma parameter SUBGROUP /* the usual size of one; any other will do */
#pragma parameter EMULATED /* whether a CPU imitates the matrices, as in tests */
#pragma parameter ROWS     /* of a tile */
#pragma parameter CELLS    /* of shared memory, each for one plane of a point */
#pragma parameter LAYERS
#pragma parameter KIND     /* of the first */
#pragma parameter REPEATS  /* whether its source repeats its edges */
#pragma parameter ENLARGES /* whether the last does */

/* Masks of regions. */
#pragma parameter LOADED
#pragma parameter ADDED_TO
#pragma parameter RECTIFIED
#pragma parameter STORED

/* Of each region: its planes, and its first cell. */
#pragma parameter PLANES_0
#pragma parameter PLANES_1
#pragma parameter PLANES_2
#pragma parameter PLANES_3
#pragma parameter PLANES_4
#pragma parameter PLANES_5
#pragma parameter START_1
#pragma parameter START_2
#pragma parameter START_3
#pragma parameter START_4
#pragma parameter START_5

#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

#define ARGS      AvdnChainArgs
#define WORKGROUP CHAIN_WORKGROUP(SUBGROUP)
#define HALF      1

#include "../kernel.glsl"
#include "tensor.glsl"

#define MATRIX_OF(use) coopmat<float16_t, gl_ScopeSubgroup, MATRIX, MATRIX, use>
#define Sums           MATRIX_OF(gl_MatrixUseAccumulator)
#define BY_ROWS        gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS     gl_CooperativeMatrixLayoutColumnMajor

/* Unrolled, the loads of weights overlap, which saves a tenth. But lavapipe takes minutes. */
#if EMULATED
#define FOR_INPUTS LOOP
#else
#define FOR_INPUTS UNROLLED
#endif

#define IS(mask, region) (((mask) >> (region) & 1) != 0)

const int   PLANES[] = { PLANES_0, PLANES_1, PLANES_2, PLANES_3, PLANES_4, PLANES_5 };
const int   STARTS[] = { 0, START_1, START_2, START_3, START_4, START_5 };
const int   DEPTH    = MATRIX / AVDN_CHANNELS; /* planes in a matrix */
const ivec2 TILE     = ivec2(MATRIX, ROWS);
const int   AT_ONCE  = ROWS >= 8 ? 4 : min(ROWS, 2); /* rows that a subgroup multiplies */

/* An invocation's share of a region. */
#define Share uvec4[(CELLS + LOCAL_X - 1) / LOCAL_X]

shared uvec4 cells[CELLS];

uint id = gl_LocalInvocationIndex;

/* That of the layer that reads a region. */
int kind_of(int region)
{
    return region == 0 ? KIND : AVDN_LAYER_POINT;
}

ivec2 sides_of(int region)
{
    return AVDN_PITCH(kind_of(region)) * (TILE - 1) + AVDN_TAPS(kind_of(region));
}

int count_cells(int region)
{
    return sides_of(region).x * sides_of(region).y * PLANES[region];
}

/*
 * The column, row and plane of the n-th cell of this invocation's share. Planes go in pairs, which
 * lie side by side in a tensor that is enlarged.
 */
ivec3 own_cell(int region, int n)
{
    uvec2 sides = sides_of(region);
    uint i      = min(n * LOCAL_X + id, count_cells(region) - 1);

    return ivec3(i / DEPTH % sides.x, i / DEPTH / sides.x % sides.y,
                 i / DEPTH / sides.x / sides.y * DEPTH + i % DEPTH);
}

int cell_index(int region, ivec3 cell)
{
    return STARTS[region] + (cell.y * sides_of(region).x + cell.x) * (PLANES[region] + 1) + cell.z;
}

/* Finds the nearest place to a cell in its tensor, and returns whether that is its own. */
bool locate(int region, ivec3 cell, out int place)
{
    int pitch   = AVDN_PITCH(kind_of(region));
    ivec2 size  = ivec2(args.size[0], args.size[1]) * pitch;
    ivec2 point = workgroup() * TILE * pitch + cell.xy - AVDN_TAPS(kind_of(region)) / 3;

    if (ENLARGES != 0 && region == LAYERS) {
        size    *= 2;
        point    = 2 * point + ivec2(cell.z & 1, cell.z >> 1 & 1);
        cell.z >>= 2;
    }

    ivec2 nearest = clamp(point, ivec2(0), size - 1);

    place = (cell.z * size.y + nearest.y) * size.x + nearest.x;
    return nearest == point;
}

#define FOR_SHARE(n, region) UNROLLED(n, (count_cells(region) + LOCAL_X - 1) / LOCAL_X)

Share fetch(int region)
{
    Share share;

    if (IS(LOADED, region)) {
        FOR_SHARE(n, region) {
            int place;
            bool own = locate(region, own_cell(region, n), place);

            share[n] = Tensor(args.tensors[region]).v[place];
            if (kind_of(region) == AVDN_LAYER_SQUARE && REPEATS == 0 && !own)
                share[n] = uvec4(0);
        }
    }
    return share;
}

void put(int region, Share share)
{
    FOR_SHARE(n, region)
        if (n * LOCAL_X + id < count_cells(region))
            cells[cell_index(region, own_cell(region, n))] =
                region == 0 && IS(RECTIFIED, 0) ? pack8(max8(unpack8(share[n]), ZERO)) : share[n];
}

void store(int region)
{
    FOR_SHARE(n, region) {
        ivec3 cell = own_cell(region, n);
        int place;

        if (locate(region, cell, place) && n * LOCAL_X + id < count_cells(region))
            Tensor(args.tensors[region]).v[place] = cells[cell_index(region, cell)];
    }
}

/* Computes matrix z of the outputs, for each of some rows. */
void multiply(int layer, int z, int top)
{
    int taps       = AVDN_TAPS(kind_of(layer));
    int pitch      = AVDN_PITCH(kind_of(layer));
    int inputs     = PLANES[layer] / DEPTH;
    int result     = layer + 1;
    int matrices   = PLANES[layer] * PLANES[result] * AVDN_CHANNELS; /* cells, if they are 1x1 */
    Tensor offsets = Tensor(layer == 0 ? args.biases : advance(args.weights[layer], matrices * 16));
    Sums biases, sums[AT_ONCE];

    coopMatLoad(biases, offsets.v, z * DEPTH, 0, BY_ROWS);
    UNROLLED(row, AT_ONCE)
        sums[row] = Sums(0.0);

    FOR_INPUTS(x, taps) {
        Tensor weights = Tensor(advance(args.weights[layer],
                                        (z * taps + x) * inputs * taps * MATRIX * MATRIX * 2));

        FOR_INPUTS(i, inputs) {
            MATRIX_OF(gl_MatrixUseA) column[2 * AT_ONCE + 1];

            UNROLLED(y, pitch * (AT_ONCE - 1) + taps)
                coopMatLoad(column[y], cells,
                            cell_index(layer, ivec3(x, top * pitch + y, i * DEPTH)),
                            pitch * (PLANES[layer] + 1), BY_ROWS);
            UNROLLED(y, taps) {
                MATRIX_OF(gl_MatrixUseB) factors;

                coopMatLoad(factors, weights.v, (i * taps + y) * MATRIX * DEPTH, DEPTH, BY_COLUMNS);
                UNROLLED(row, AT_ONCE)
                    sums[row] = coopMatMulAdd(column[row * pitch + y], factors, sums[row]);
            }
        }
    }

    UNROLLED(row, AT_ONCE) {
        int cell = cell_index(result, ivec3(0, top + row, z * DEPTH));
        Sums sum = sums[row] + biases;

        if (IS(ADDED_TO, result)) {
            Sums addend;

            coopMatLoad(addend, cells, cell, PLANES[result] + 1, BY_ROWS);
            sum += addend;
        }
        if (IS(RECTIFIED, result))
            UNROLLED(i, sum.length())
                sum[i] = max(sum[i], real(0.0));
        coopMatStore(sum, cells, cell, PLANES[result] + 1, BY_ROWS);
    }
}

/* What the next layer adds to is fetched meanwhile. */
void run_layer(int layer, inout Share addends)
{
    uint outputs = PLANES[layer + 1] / DEPTH;

    if (IS(LOADED, layer + 1))
        put(layer + 1, addends);
    barrier();
    if (layer + 1 < LAYERS)
        addends = fetch(layer + 2);

    [[dont_unroll]]
    for (uint i = gl_SubgroupID; i < outputs * ROWS / AT_ONCE; i += gl_NumSubgroups)
        multiply(layer, int(i % outputs), int(i / outputs) * AT_ONCE);
    barrier();
    if (IS(STORED, layer + 1))
        store(layer + 1);
}

void main()
{
    Share source = fetch(0), addends = fetch(1);

    put(0, source);
    run_layer(0, addends);
#if LAYERS > 1
    run_layer(1, addends);
#endif
#if LAYERS > 2
    run_layer(2, addends);
#endif
#if LAYERS > 3
    run_layer(3, addends);
#endif
#if LAYERS > 4
    run_layer(4, addends);
#endif
}

#endif /* VULKAN */
