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
#include <stdlib.h>

#include "libavutil/common.h"
#include "libavutil/lls.h"
#include "libavutil/mathematics.h"

#include "shape.h"

#define LAG  AVDN_GRAIN_LAG
#define TAPS AVDN_GRAIN_TAPS

#define FREQUENCIES 16 ///< along each axis, from 0 to pi

/* More iterations move the correlation of neighbours by under 0.01. */
#define SHARPEN_ITERATIONS 24

/* White noise added to a spectrum, as a share of its power. It bounds the gain. */
#define LEAST_WHITE 0.002
#define WHITE_STEPS 12

/* An impulse response is followed this far. It has died out if the outer half
 * holds no more than this share of its energy. */
#define REACH    32
#define MAX_TAIL 0.005

typedef struct Correlation {
    double at[LAG + 1][2 * LAG + 1]; ///< [|dy|][|dx|]
} Correlation;

static int tap_x(int tap)
{
    return tap % (2 * LAG + 1) - LAG;
}

static int tap_y(int tap)
{
    return tap / (2 * LAG + 1) - LAG;
}

static double frequency(int i)
{
    return M_PI * (i + 0.5) / FREQUENCIES;
}

/* The share of a wave's power that lands in coefficient u of a DCT. */
static double leakage(int u, double w)
{
    double re = 0, im = 0;

    for (int i = 0; i < AVDN_PATCH; i++) {
        const double basis = cos(M_PI * u * (i + 0.5) / AVDN_PATCH);

        re += basis * cos(w * i);
        im += basis * sin(w * i);
    }
    return (re * re + im * im) * (u ? 2 : 1) / (AVDN_PATCH * AVDN_PATCH);
}

/*
 * So short a DCT blurs the power spectrum. Richardson-Lucy iterations undo that and,
 * unlike the exact inverse, keep it positive however rough the measurement is.
 */
static void sharpen(const double spectrum[AVDN_COEFFS], double power[FREQUENCIES][FREQUENCIES])
{
    double leak[AVDN_PATCH][FREQUENCIES];

    for (int i = 0; i < FREQUENCIES; i++) {
        for (int u = 0; u < AVDN_PATCH; u++)
            leak[u][i] = leakage(u, frequency(i));
        for (int j = 0; j < FREQUENCIES; j++)
            power[i][j] = 1;
    }

    for (int n = 0; n < SHARPEN_ITERATIONS; n++) {
        double factor[FREQUENCIES][FREQUENCIES] = { 0 };

        for (int k = 0; k < AVDN_COEFFS; k++) {
            const double *down = leak[k / AVDN_PATCH], *across = leak[k % AVDN_PATCH];
            double blurred = 0;

            for (int i = 0; i < FREQUENCIES; i++)
                for (int j = 0; j < FREQUENCIES; j++)
                    blurred += down[i] * across[j] * power[i][j];
            for (int i = 0; i < FREQUENCIES; i++)
                for (int j = 0; j < FREQUENCIES; j++)
                    factor[i][j] += down[i] * across[j] * spectrum[k] / blurred;
        }
        for (int i = 0; i < FREQUENCIES; i++)
            for (int j = 0; j < FREQUENCIES; j++)
                power[i][j] *= factor[i][j];
    }
}

/* A DCT cannot tell the two diagonals apart, so they are taken to be alike. */
static Correlation correlate(const double spectrum[AVDN_COEFFS])
{
    double power[FREQUENCIES][FREQUENCIES];
    Correlation r = { 0 };

    sharpen(spectrum, power);
    for (int y = 0; y <= LAG; y++)
        for (int x = 0; x <= 2 * LAG; x++)
            for (int i = 0; i < FREQUENCIES; i++)
                for (int j = 0; j < FREQUENCIES; j++)
                    r.at[y][x] += power[i][j] * cos(frequency(i) * y) * cos(frequency(j) * x);
    return r;
}

/* Solves the Yule-Walker equations. */
static AvdnGrainShape predict(const Correlation *r, double white)
{
    AvdnGrainShape shape;
    LLSModel model;

    avpriv_init_lls(&model, TAPS);
    for (int i = 0; i < TAPS; i++) {
        model.covariance[0][i + 1] = r->at[abs(tap_y(i))][abs(tap_x(i))];
        for (int j = i; j < TAPS; j++)
            model.covariance[i + 1][j + 1] = r->at[abs(tap_y(i) - tap_y(j))]
                                                  [abs(tap_x(i) - tap_x(j))];
        model.covariance[i + 1][i + 1] *= 1 + white;
    }
    avpriv_solve_lls(&model, 0, TAPS - 1);

    for (int i = 0; i < TAPS; i++)
        shape.taps[i] = model.coeff[TAPS - 1][i];
    return shape;
}

int ff_avdn_grain_fits(const AvdnGrainShape *shape, int shift)
{
    /* Rounding moves a tap by up to 1. This also refuses NaN. */
    for (int i = 0; i < TAPS; i++)
        if (!(fabs(ldexp(shape->taps[i], shift)) < INT8_MAX - 1))
            return 0;
    return 1;
}

void ff_avdn_grain_round(const AvdnGrainShape *shape, int shift, int8_t taps[AVDN_GRAIN_TAPS])
{
    double carry = 0;

    for (int i = 0; i < TAPS; i++) {
        carry  += ldexp(shape->taps[i], shift);
        taps[i] = lrint(carry);
        carry  -= taps[i];
    }
}

double ff_avdn_grain_gain(const AvdnGrainShape *shape, int shift)
{
    double response[LAG + REACH][2 * (LAG + REACH)] = { 0 };
    double energy = 0, tail = 0;
    int8_t taps[TAPS];

    ff_avdn_grain_round(shape, shift, taps);
    response[LAG][LAG + REACH] = 1;

    for (int y = LAG; y < LAG + REACH; y++) {
        for (int x = LAG; x < LAG + 2 * REACH; x++) {
            for (int i = 0; i < TAPS; i++)
                response[y][x] += response[y + tap_y(i)][x + tap_x(i)] * taps[i] / (1 << shift);
            energy += response[y][x] * response[y][x];
            if (FFMAX(y - LAG, abs(x - LAG - REACH)) > REACH / 2)
                tail += response[y][x] * response[y][x];
        }
    }
    return tail <= MAX_TAIL * energy ? sqrt(energy) : INFINITY;
}

static int usable(const AvdnGrainShape *shape)
{
    int shift = AVDN_GRAIN_MIN_SHIFT;

    for (; shift <= AVDN_GRAIN_MAX_SHIFT && ff_avdn_grain_fits(shape, shift); shift++)
        if (ff_avdn_grain_gain(shape, shift) > AVDN_GRAIN_MAX_GAIN)
            return 0;
    return shift > AVDN_GRAIN_MIN_SHIFT;
}

AvdnGrainShape ff_avdn_grain_shape(const double spectrum[AVDN_COEFFS])
{
    const Correlation r = correlate(spectrum);

    /* In two dimensions the best predictor need not be stable: whiten until it is. */
    for (int step = 0; step < WHITE_STEPS && r.at[0][0] > 0; step++) {
        const AvdnGrainShape shape = predict(&r, ldexp(LEAST_WHITE, step));

        if (usable(&shape))
            return shape;
    }
    return (AvdnGrainShape) { 0 };
}
