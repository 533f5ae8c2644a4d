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

STATIC_ASSERT(an_invocation_has_a_cosine, 4 * SIDE == LOCAL_X);

shared float cosines[4 * SIDE];
shared vec2  square[SIDE][SIDE + 1];

/* Transforms the columns of two tiles, and makes rows of them. */
mat4x2 transform_columns(mat4x2 own, bool inverse)
{
    int x = id % 4 * 4, y = id / 4;

    barrier();
    UNROLLED(j, 4)
        square[y][x + j] = own[j];
    barrier();

    own = mat4x2(0.0);
    LOOP(i, SIDE) {
        UNROLLED(j, 4) {
            int k = inverse ? i : x + j, place = inverse ? x + j : i;

            own[j] += square[i][y] * (k == 0 ? inversesqrt(float(SIDE)) :
                                               cosines[(2 * place + 1) * k % (4 * SIDE)]);
        }
    }
    return own;
}

/* From the pilot, whose level is taken off, given the step to the mean and the variance of that. */
vec4 wiener_step(vec4 pilot, vec4 step, float variance)
{
    int plane   = args.plane + int(gl_WorkGroupID.z);
    mat4x2 both = transpose(mat2x4(pilot, pilot + step));

    cosines[id] = cos(PI * id / (2 * SIDE)) * sqrt(2.0 / SIDE);
    LOOP(axis, 2)
        both = transform_columns(both, false);

    UNROLLED(j, 4) {
        ivec2 k      = ivec2(id % 4 * 4 + j, id / 4) * AVDN_PATCH / SIDE;
        float shape  = Statistics(args.model).v.noise[plane].spectrum[k.y * AVDN_PATCH + k.x];
        float energy = both[j].x * both[j].x;

        both[j].x = both[j].y * energy / (energy + variance * shape + TINY) - both[j].x;
    }

    LOOP(axis, 2)
        both = transform_columns(both, true);
    return WIENER_SHARE * transpose(both)[0];
}
