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

#include "libavutil/mathematics.h"

#include "bases.h"

#define N AVDN_PATCH

#define KAISER_BETA 2.6

/* Singular values grow by half a step, so this lifts even 1e-9 to 1. */
#define ORTHONORMAL_STEPS 64
#define INTEGRAL_STEPS    256

typedef struct Matrix {
    double at[N][N];
} Matrix;

static Matrix multiply(const Matrix *a, const Matrix *b, int transpose_b)
{
    Matrix product = { 0 };

    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                product.at[i][j] += a->at[i][k] * (transpose_b ? b->at[j][k] : b->at[k][j]);
    return product;
}

/* Of two points of a picture whose power falls as 1 / (1 + w^2). Under 1 / 2. */
static double covariance(double distance)
{
    double sum = 0;

    for (int i = 0; i < INTEGRAL_STEPS; i++) {
        const double w = M_PI * (i + 0.5) / INTEGRAL_STEPS;
        sum += cos(distance * w) / (1 + w * w);
    }
    return sum / INTEGRAL_STEPS;
}

/*
 * The orthonormal matrix that comes closest to resampling such a picture at
 * i + shift, and keeps its mean: the polar factor of their covariance.
 */
static Matrix nearest_shift(double shift)
{
    double by_lag[2 * N - 1];
    Matrix x, centring;

    for (int i = 0; i < 2 * N - 1; i++)
        by_lag[i] = covariance(i - (N - 1) + shift);
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            x.at[i][j]        = by_lag[i - j + N - 1];
            centring.at[i][j] = (i == j) - 1.0 / N;
        }
    }
    x = multiply(&centring, &x, 0);
    x = multiply(&x, &centring, 0);
    for (int i = 0; i < N * N; i++)
        x.at[i / N][i % N] += 1.0 / N;

    /* Newton-Schulz: X = (3 I - X X') X / 2. */
    for (int step = 0; step < ORTHONORMAL_STEPS; step++) {
        Matrix gain = multiply(&x, &x, 1);
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                gain.at[i][j] = 1.5 * (i == j) - 0.5 * gain.at[i][j];
        x = multiply(&gain, &x, 0);
    }
    return x;
}

void ff_avdn_bases_init(AvdnBases *bases)
{
    Matrix dct;

    for (int u = 0; u < N; u++)
        for (int i = 0; i < N; i++)
            dct.at[u][i] = cos(M_PI * (2 * i + 1) * u / (2 * N)) * sqrt((u ? 2.0 : 1.0) / N);

    for (int phase = 0; phase < AVDN_PHASES; phase++) {
        const Matrix shift = nearest_shift((double)phase / AVDN_SUBPEL - 0.5);
        const Matrix basis = multiply(&dct, &shift, 0);

        for (int u = 0; u < N; u++)
            for (int i = 0; i < N; i++)
                bases->rows[phase][u][i] = bases->columns[phase][i][u] = (float)basis.at[u][i];
    }

    for (int i = 0; i < N; i++) {
        const double x   = 2.0 * i / (N - 1) - 1;
        bases->taper[i] = (float)(av_bessel_i0(KAISER_BETA * sqrt(1 - x * x)) /
                                  av_bessel_i0(KAISER_BETA));
    }
}
