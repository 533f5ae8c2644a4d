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

shared vec4 cosines[SIDE][SIDE / 4]; /* by what is summed over, and then what is made */
shared vec2 square[SIDE][SIDE + 1];

/* Transforms two tiles. Each pass takes their columns, and makes rows of them. */
mat4x2 transform(mat4x2 own, bool inverse)
{
    int x      = id % 4 * 4, y = id / 4;
    vec4 k     = inverse ? vec4(y) : x + vec4(0.0, 1.0, 2.0, 3.0);
    vec4 place = inverse ? x + vec4(0.0, 1.0, 2.0, 3.0) : vec4(y);

    /* Beyond pi, a cosine need not be precise. */
    vec4 turns = fract((2.0 * place + 1.0) * k / (4 * SIDE) + 0.5) - 0.5;

    LOOP(axis, 2) {
        barrier();
        cosines[y][x / 4] = cos(2.0 * PI * turns) * sqrt((1.0 + sign(k)) / SIDE);
        UNROLLED(j, 4)
            square[y][x + j] = own[j];
        barrier();

        own = mat4x2(0.0);
        IN_RUNS(i, SIDE, 4)
            own += outerProduct(square[i][y], cosines[i][x / 4]);
    }
    return own;
}

/* From the pilot, whose level is taken off, given the step to the mean and the variance of that. */
vec4 wiener_step(vec4 pilot, vec4 step, float variance)
{
    int plane   = args.plane + int(gl_WorkGroupID.z);
    mat4x2 both = transform(transpose(mat2x4(pilot, pilot + step)), false);

    UNROLLED(j, 4) {
        ivec2 k      = ivec2(id % 4 * 4 + j, id / 4) * AVDN_PATCH / SIDE;
        float shape  = Statistics(args.model).v.noise[plane].spectrum[k.y * AVDN_PATCH + k.x];
        float energy = both[j].x * both[j].x;

        both[j].x = both[j].y * energy / (energy + variance * shape + TINY) - both[j].x;
    }
    return WIENER_SHARE * transpose(transform(both, true))[0];
}
