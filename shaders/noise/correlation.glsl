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
 * The correlation of neighbouring samples, from a spectrum. The DCT diagonalises
 * the sum of squared jumps between neighbours, whose expectation along a row of
 * 8 is 14 sigma^2 (1 - rho).
 */

/* What a variance of 1 in coefficient k adds to the squared jumps of a patch, either way. */
float jump_energy(int k)
{
    return 2.0 - cos(PI / 8 * (k / AVDN_PATCH)) - cos(PI / 8 * (k % AVDN_PATCH));
}

float correlation_of(float jumps, float variance)
{
    return 1.0 - jumps / (variance * 14.0 * AVDN_PATCH);
}
