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
#include <string.h>

#include "libavutil/lfg.h"
#include "libavutil/macros.h"
#include "libavutil/mathematics.h"

#include "numbers.h"

static AVLFG generator;

void random_seed(const char *text)
{
    unsigned seed = 0;

    for (size_t i = 0; i < strlen(text); i++)
        seed = seed * 31 + text[i];
    av_lfg_init(&generator, seed);
}

double random_real(double low, double high)
{
    return low + (high - low) * (av_lfg_get(&generator) + 0.5) / 0x1p32;
}

int random_int(int lowest, int highest)
{
    return (int)floor(random_real(lowest, highest + 1));
}

double random_normal(void)
{
    const double radius = sqrt(-2 * log(random_real(0, 1)));

    return radius * cos(random_real(0, 2 * M_PI));
}

uint16_t to_half(double value)
{
    const int exponent = value ? FFMAX(ilogb(value), -14) : -14;

    return (value < 0) << 15 | (((exponent + 14) << 10) + lrint(ldexp(fabs(value), 10 - exponent)));
}

double from_half(uint16_t half)
{
    const int exponent = half >> 10 & 31;
    const int mantissa = half & 1023;
    const double size = exponent == 31 ? NAN :
                        exponent       ? ldexp(1024 + mantissa, exponent - 25) :
                                         ldexp(mantissa, -24);

    return half >> 15 ? -size : size;
}

double dct_basis(int frequency, int pixel)
{
    return (frequency ? 0.5 : sqrt(0.125)) * cos(M_PI / 8 * (pixel + 0.5) * frequency);
}

double correlated_gain(int frequency, double rho)
{
    double sum = 0;

    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            sum += dct_basis(frequency, i) * dct_basis(frequency, j) * pow(rho, abs(i - j));
    return sum;
}
