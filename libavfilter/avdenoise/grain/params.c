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

#include <math.h>
#include <string.h>

#include "libavutil/common.h"

#include "params.h"
#include "shape.h"

#define BINS AVDN_NOISE_BINS

/* Of AV1's Gaussian sequence, in 8-bit codes. */
#define WHITE_SIGMA 32.0

/* Filtered grain is clipped at 128, which takes under 0.5% off this sigma. */
#define MAX_GRAIN_SIGMA 44.0

#define MIN_SCALING_SHIFT 8
#define MAX_SCALING_SHIFT 11

/* This uv_mult_luma looks chroma's scaling up by luma alone. */
#define BY_LUMA 64

/* An encoder leaves bars this far off black. Below its first point, AV1's scaling is level. */
#define BLACK_MARGIN 1

/* The error, relative to its scaling, of leaving a point to interpolation. */
static double loss_without(uint8_t points[][2], int i)
{
    const uint8_t *left = points[i - 1], *point = points[i], *right = points[i + 1];
    const double line   = left[1] + (right[1] - left[1]) * (point[0] - left[0]) /
                                    (double)(right[0] - left[0]);

    return fabs(line - point[1]) / (point[1] + 1);
}

/* There are more bins than AV1 has points: drops those that say least. */
static int choose_points(uint8_t chosen[][2], int most, const double scaling[BINS], int shift,
                         int black)
{
    uint8_t points[BINS + 1][2] = { { black + BLACK_MARGIN, 0 } };
    int count                   = 1;

    for (int i = 0; i < BINS; i++) {
        points[count][0] = (2 * i + 1) * 128 / BINS;
        points[count][1] = lrint(FFMIN(ldexp(scaling[i], shift), UINT8_MAX));
        count           += points[count][0] > points[0][0];
    }

    while (count > 2) {
        int least = 1;

        for (int i = 2; i < count - 1; i++)
            if (loss_without(points, i) < loss_without(points, least))
                least = i;
        if (count <= most && loss_without(points, least) > 0)
            break;
        memmove(points + least, points + least + 1, (--count - least) * sizeof(*points));
    }

    memcpy(chosen, points, count * sizeof(*points));
    return count;
}

/* Sets the filters, and the sigma of the grain that comes out of each. */
static void set_filters(AVFilmGrainAOMParams *params, double sigma[3], const AvdnGrain *planes,
                        int nb_planes)
{
    AvdnGrainShape shapes[3];

    params->ar_coeff_lag   = AVDN_GRAIN_LAG;
    params->ar_coeff_shift = AVDN_GRAIN_MAX_SHIFT;
    for (int p = 0; p < nb_planes; p++) {
        shapes[p] = ff_avdn_grain_shape(planes[p].spectrum);
        while (!ff_avdn_grain_fits(&shapes[p], params->ar_coeff_shift))
            params->ar_coeff_shift--;
    }

    for (int p = 0; p < nb_planes; p++) {
        ff_avdn_grain_round(&shapes[p], params->ar_coeff_shift,
                            p ? params->ar_coeffs_uv[p - 1] : params->ar_coeffs_y);
        sigma[p] = WHITE_SIGMA * ff_avdn_grain_gain(&shapes[p], params->ar_coeff_shift);
        while (sigma[p] > ldexp(MAX_GRAIN_SIGMA, params->grain_scale_shift))
            params->grain_scale_shift++;
    }
    for (int p = 0; p < nb_planes; p++)
        sigma[p] /= 1 << params->grain_scale_shift;
}

AVFilmGrainAOMParams ff_avdn_grain_params(const AvdnGrain *planes, int nb_planes, int black)
{
    AVFilmGrainAOMParams params = {
        .scaling_shift = MAX_SCALING_SHIFT,
        .uv_mult_luma  = { BY_LUMA, BY_LUMA },
        .overlap_flag  = 1,
    };
    double sigma[3], scaling[3][BINS];

    set_filters(&params, sigma, planes, nb_planes);

    for (int p = 0; p < nb_planes; p++) {
        for (int i = 0; i < BINS; i++) {
            scaling[p][i] = sqrt(planes[p].curve[i]) / sigma[p];
            while (params.scaling_shift > MIN_SCALING_SHIFT &&
                   ldexp(scaling[p][i], params.scaling_shift) > UINT8_MAX)
                params.scaling_shift--;
        }
    }

    /* A plane without grain keeps its points: in 4:2:0, AV1 lets no chroma
     * plane have any unless the other two planes do. */
    for (int p = 0; p < nb_planes; p++) {
        if (p)
            params.num_uv_points[p - 1] = choose_points(params.uv_points[p - 1],
                                                        FF_ARRAY_ELEMS(*params.uv_points),
                                                        scaling[p], params.scaling_shift, black);
        else
            params.num_y_points = choose_points(params.y_points, FF_ARRAY_ELEMS(params.y_points),
                                                scaling[p], params.scaling_shift, black);
    }
    return params;
}
