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

/* How later kernels read a residual that is settled. */

/* The mean of fewer samples is much noise itself, and counts only beyond so many of its sigmas. */
const int   MIN_DRIFT_SAMPLES = 1024;
const float DRIFT_SIGMAS      = 3.0;

/*
 * Noise has no mean. What the residual has is a fade or a flash that the
 * neighbouring frames have pulled at, so it is given back.
 */
float drift(AvdnAddress statistics, int plane)
{
    Statistics from = Statistics(statistics);
    int count       = from.v.totals[plane].changed;
    float sum       = float(from.v.totals[plane].drift) * AVDN_DRIFT_UNIT;

    if (count < MIN_DRIFT_SAMPLES &&
        abs(sum) <= DRIFT_SIGMAS * sqrt(from.v.noise[plane].variance * count))
        return 0.0;
    return sum / max(count, 1);
}

float less_drift(float residual, float drift)
{
    return residual != 0.0 ? residual - drift : 0.0;
}

/* Only the planes in the mask have a residual. */
float settled_residual(AvdnAddress residuals, int planes, int plane, ivec2 p, float drift)
{
    if ((planes >> plane & 1) == 0)
        return 0.0;
    return less_drift(float(Residuals(residuals).v[sample_index(plane, p)]), drift);
}
