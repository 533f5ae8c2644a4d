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
 * Takes the noise out of the mean of a tile: a Wiener filter in its DCT, with the
 * result of the sweeps as the pilot. Part of temporal.comp.glsl.
 */

/* The errors of the two are partly unlike, so going only this far leaves the least. */
const float WIENER_SHARE = 0.7;

/* Four values of either tile, or of the cosines: by what is summed over, and what is made. */
#define FOUR_OF(square, row, column) parts[row][(square) * SIDE / 4 + (column) / 4]

const int COSINES = 2;
STATIC_ASSERT(three_squares_fit, 3 * SIDE / 4 <= BATCH);

/* Transforms two tiles. Each pass takes their columns, and makes rows of them. */
mat2x4 transform(mat2x4 own, bool inverse)
{
    int x      = id % 4 * 4, y = id / 4;
    vec4 k     = inverse ? vec4(y) : x + vec4(0.0, 1.0, 2.0, 3.0);
    vec4 place = inverse ? x + vec4(0.0, 1.0, 2.0, 3.0) : vec4(y);

    /* Beyond pi, a cosine need not be precise. */
    vec4 turns = fract((2.0 * place + 1.0) * k / (4 * SIDE) + 0.5) - 0.5;

    LOOP(axis, 2) {
        barrier();
        FOUR_OF(COSINES, y, x) = cos(2.0 * PI * turns) * sqrt((1.0 + sign(k)) / SIDE);
        UNROLLED(tile, 2)
            FOUR_OF(tile, y, x) = own[tile];
        barrier();

        own = mat2x4(0.0);
        IN_RUNS(i, SIDE, 4)
            UNROLLED(tile, 2)
                own[tile] += FOUR_OF(tile, i, y)[y % 4] * FOUR_OF(COSINES, i, x);
    }
    return own;
}

/* From the pilot, whose level is taken off, given the step to the mean and the variance of that. */
vec4 wiener_step(vec4 pilot, vec4 step, float variance)
{
    int plane   = args.plane + int(gl_WorkGroupID.z);
    mat2x4 both = transform(mat2x4(pilot, pilot + step), false);

    UNROLLED(j, 4) {
        ivec2 k      = ivec2(id % 4 * 4 + j, id / 4) * AVDN_PATCH / SIDE;
        float shape  = Statistics(args.model).v.noise[plane].spectrum[k.y * AVDN_PATCH + k.x];
        float energy = both[0][j] * both[0][j];

        both[0][j] = both[1][j] * energy / (energy + variance * shape + TINY) - both[0][j];
    }
    return WIENER_SHARE * transform(both, true)[0];
}
