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
 * A convolution by cooperative matrices, whose rows are points and whose columns
 * are channels. A subgroup owns some rows of points, in as many planes as one
 * matrix holds. Shared memory brings those planes side by side.
 */

#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

#define MATRIX_OF(use) coopmat<float16_t, gl_ScopeSubgroup, MATRIX, MATRIX, use>
#define BY_ROWS        gl_CooperativeMatrixLayoutRowMajor

const int   DEPTH  = MATRIX / AVDN_CHANNELS; /* planes in a matrix */
const ivec2 READ   = PITCH * (AREA - 1) + TAPS;
const int   STORES = AREA.x * AREA.y * DEPTH / LOCAL_X;

STATIC_ASSERT(each_invocation_stores_alike, AREA.x * AREA.y * DEPTH % LOCAL_X == 0);
STATIC_ASSERT(and_to_one_plane, LOCAL_X % DEPTH == 0);

shared uvec4 points[READ.y * READ.x * DEPTH]; /* [y][x][plane], and in the end the sums */
shared uvec4 weights[TAPS * TAPS * MATRIX * DEPTH];

int id      = int(gl_LocalInvocationIndex);
int first_z = int(gl_WorkGroupID.z) * DEPTH;

/* All loads come first, so that their waits overlap. */
void stage(int plane)
{
    const int POINT_LOADS  = (points.length() + LOCAL_X - 1) / LOCAL_X;
    const int WEIGHT_LOADS = (weights.length() + LOCAL_X - 1) / LOCAL_X;
    ivec2 first            = workgroup() * AREA * PITCH - TAPS / 3;
    uvec4 own_points[POINT_LOADS], own_weights[WEIGHT_LOADS];

    UNROLLED(n, POINT_LOADS) {
        int i         = min(n * LOCAL_X + id, points.length() - 1);
        ivec2 p       = first + ivec2(i / DEPTH % READ.x, i / DEPTH / READ.x);
        own_points[n] = pack8(load(plane + i % DEPTH, p));
    }
    UNROLLED(n, WEIGHT_LOADS) {
        int i       = min(n * LOCAL_X + id, weights.length() - 1);
        int channel = i / DEPTH % MATRIX;
        int planes  = (first_z + i % DEPTH) * args.nb_planes + plane + channel / AVDN_CHANNELS;
        int matrix  = planes * TAPS * TAPS + i / DEPTH / MATRIX;

        own_weights[n] = Tensor(args.weights).v[matrix * AVDN_CHANNELS + channel % AVDN_CHANNELS];
    }

    barrier();
    UNROLLED(n, POINT_LOADS)
        if (n * LOCAL_X + id < points.length())
            points[n * LOCAL_X + id] = own_points[n];
    UNROLLED(n, WEIGHT_LOADS)
        if (n * LOCAL_X + id < weights.length())
            weights[n * LOCAL_X + id] = own_weights[n];
    barrier();
}

void main()
{
    int top = int(gl_SubgroupID) * ROWS;
    MATRIX_OF(gl_MatrixUseAccumulator) sums[ROWS];
    real8 addends[STORES];
    int places[STORES];

    UNROLLED(row, ROWS)
        sums[row] = MATRIX_OF(gl_MatrixUseAccumulator)(0.0);

    LOOP(i, args.nb_planes / DEPTH) {
        stage(i * DEPTH);
        UNROLLED(x, TAPS) {
            MATRIX_OF(gl_MatrixUseA) column[READS];

            UNROLLED(y, READS)
                coopMatLoad(column[y], points, ((top * PITCH + y) * READ.x + x) * DEPTH,
                            PITCH * DEPTH, BY_ROWS);
            UNROLLED(y, TAPS) {
                MATRIX_OF(gl_MatrixUseB) factors;

                coopMatLoad(factors, weights, (x * TAPS + y) * MATRIX * DEPTH, DEPTH, BY_ROWS);
                UNROLLED(row, ROWS)
                    sums[row] = coopMatMulAdd(column[row * PITCH + y], factors, sums[row]);
            }
        }
    }

    int z        = first_z + id % DEPTH;
    real8 biases = unpack8(Tensor(args.biases).v[z]);
    UNROLLED(n, STORES) {
        int point = (n * LOCAL_X + id) / DEPTH;

        places[n]  = place_of(z, workgroup() * AREA + ivec2(point % AREA.x, point / AREA.x));
        addends[n] = addend(places[n]);
    }

    barrier();
    UNROLLED(row, ROWS)
        coopMatStore(sums[row], points, (top + row) * AREA.x * DEPTH, DEPTH, BY_ROWS);
    barrier();

    UNROLLED(n, STORES)
        store(places[n], unpack8(points[n * LOCAL_X + id]) + biases + addends[n]);
}
