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

/**
 * @file
 * Seeded random numbers, halves, and other small arithmetic.
 */

#ifndef TESTS_UNIT_NUMBERS_H
#define TESTS_UNIT_NUMBERS_H

#include <stdint.h>

/** Relative error of a half, however a device rounds. */
#define HALF_STEP (1.0 / 1024)

void random_seed(const char *text);
int random_int(int lowest, int highest);
double random_real(double low, double high);
double random_normal(void);

/** The nearest half to a finite value in range. */
uint16_t to_half(double value);
double from_half(uint16_t half);

static inline double square(double x)
{
    return x * x;
}

/** The orthonormal DCT-II of eight values. */
double dct_basis(int frequency, int pixel);

/** The variance of a frequency in noise of variance 1, whose neighbours correlate by rho. */
double correlated_gain(int frequency, double rho);

#endif /* TESTS_UNIT_NUMBERS_H */
