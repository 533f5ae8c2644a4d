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

/* A convolution for any device. An invocation owns a short column of points in one plane. */

/* The rows of taps that share their reads. Floats leave registers for only one. */
const int SHARED = HALF != 0 ? TAPS : 1;

void main()
{
    const int COLUMN = READS - TAPS + SHARED;
    int z            = int(gl_WorkGroupID.z);
    ivec2 point      = invocation() * ivec2(1, ROWS);
    ivec2 first      = point * PITCH - TAPS / 3;
    real8 sums[ROWS];

    UNROLLED(row, ROWS)
        sums[row] = unpack8(Tensor(args.biases).v[z]);

    LOOP(i, args.nb_planes * TAPS * TAPS / SHARED) {
        int tap        = i * SHARED;
        int matrices   = z * args.nb_planes * TAPS * TAPS + tap;
        Tensor weights = Tensor(advance(args.weights, matrices * AVDN_CHANNELS * 16));
        real8 column[COLUMN];

        UNROLLED(y, COLUMN)
            column[y] = load(tap / (TAPS * TAPS), first + ivec2(tap / TAPS % TAPS, tap % TAPS + y));
        UNROLLED(y, SHARED) {
            UNROLLED(channel, AVDN_CHANNELS) {
                real8 factors = unpack8(weights.v[y * AVDN_CHANNELS + channel]);
                UNROLLED(row, ROWS)
                    sums[row] = mad8(factors, AT(column[row * PITCH + y], channel), sums[row]);
            }
        }
    }

    UNROLLED(row, ROWS)
        sums[row] += addend(place_of(z, point + ivec2(0, row)));
    UNROLLED(row, ROWS)
        store(place_of(z, point + ivec2(0, row)), sums[row]);
}
