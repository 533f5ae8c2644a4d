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
 * How other stages read the noise model of a picture. Coefficient k of a patch
 * has the variance noise_variance() * noise_spectrum().
 */

/* The variance of a sample of a plane, where the picture has this luma. */
float noise_variance(AvdnAddress statistics, int plane, float luma)
{
    float at = clamp(luma * (AVDN_NOISE_BINS / 256.0) - 0.5, 0.0, AVDN_NOISE_BINS - 1.0);
    int bin  = min(int(at), AVDN_NOISE_BINS - 2);
    return mix(Statistics(statistics).v.noise[plane].curve[bin],
               Statistics(statistics).v.noise[plane].curve[bin + 1], at - bin);
}

/* Over the coefficients of the DCT, row by row, it has a mean of 1. */
float noise_spectrum(AvdnAddress statistics, int plane, int k)
{
    return Statistics(statistics).v.noise[plane].spectrum[k];
}

/* The same spectrum for those who use no DCT: how neighbouring samples correlate. */
float noise_correlation(AvdnAddress statistics, int plane)
{
    return Statistics(statistics).v.noise[plane].rho;
}
