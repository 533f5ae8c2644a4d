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
 * A layer that weighs each quad by itself, as the first and the last do. The
 * kernel defines DENSE_PLANES: those on the side of the layer that is no tensor.
 */

/* Even when all lanes read one address, a buffer is slower than this. */
shared uvec4 matrices[DENSE_PLANES * AVDN_MAX_OUTER_PLANES * AVDN_CHANNELS];

/* The whole workgroup must call this. */
void load_matrices(AvdnAddress weights, int nb_planes)
{
    int count = DENSE_PLANES * nb_planes * AVDN_CHANNELS;

    for (int i = int(gl_LocalInvocationIndex); i < count; i += LOCAL_X * LOCAL_Y)
        matrices[i] = Tensor(weights).v[i];
    barrier();
}

/* Adds a plane through a matrix of 8x8 weights, which lies input by input. */
real8 weigh(real8 sum, real8 plane, int matrix)
{
    UNROLLED(i, AVDN_CHANNELS)
        sum = mad8(unpack8(matrices[matrix * AVDN_CHANNELS + i]), AT(plane, i), sum);
    return sum;
}
