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
 * The transforms of a patch, and the aggregation window.
 */

#include <math.h>

#include "libavfilter/avdenoise/stages/bases.h"

#include "numbers.h"
#include "tests/suites.h"

#define N         AVDN_PATCH
#define UNSHIFTED (AVDN_SUBPEL / 2)

static AvdnBases bases;

static void setup(void)
{
    ff_avdn_bases_init(&bases);
}

START_TEST(each_phase_is_orthonormal_and_keeps_the_mean)
{
    for (int u = 0; u < N; u++) {
        for (int v = 0; v < N; v++) {
            double product = 0;

            for (int i = 0; i < N; i++)
                product += bases.rows[_i][u][i] * bases.rows[_i][v][i];
            ck_assert_double_eq_tol(product, u == v, 1e-6);
            ck_assert(bases.columns[_i][v][u] == bases.rows[_i][u][v]);
        }
        ck_assert_double_eq_tol(bases.rows[_i][0][u], sqrt(1.0 / N), 1e-6);
    }
}
END_TEST

START_TEST(no_shift_is_the_dct)
{
    for (int u = 0; u < N; u++)
        for (int i = 0; i < N; i++)
            ck_assert_double_eq_tol(bases.rows[UNSHIFTED][u][i], dct_basis(u, i), 1e-6);
}
END_TEST

static double bump(double x)
{
    return exp(-square(x - 3.5) / 3);
}

/* Between the spectrum of the bump, and that of the bump moved by shift. */
static double misalignment(int phase, double shift)
{
    double sum = 0;

    for (int u = 0; u < N; u++) {
        double difference = 0;

        for (int i = 0; i < N; i++)
            difference += bases.rows[phase][u][i] * bump(i - shift) - dct_basis(u, i) * bump(i);
        sum += square(difference);
    }
    return sum;
}

START_TEST(each_phase_undoes_its_own_shift_best)
{
    const double shift = (double)_i / AVDN_SUBPEL - 0.5;

    for (int other = 0; other < AVDN_PHASES; other++)
        if (other != _i)
            ck_assert_double_lt(misalignment(_i, shift), misalignment(other, shift));
}
END_TEST

START_TEST(the_window_is_kaisers)
{
    static const double half[N / 2] = { 0.28143099, 0.56726549, 0.82599918, 0.97956835 };

    for (int i = 0; i < N / 2; i++) {
        ck_assert_double_eq_tol(bases.taper[i], half[i], 1e-6);
        ck_assert_double_eq_tol(bases.taper[N - 1 - i], half[i], 1e-6);
    }
}
END_TEST

SUITE(bases)
{
    TCase *tcase = add_case(suite, "bases", NULL);

    tcase_add_unchecked_fixture(tcase, setup, NULL);
    tcase_add_loop_test(tcase, each_phase_is_orthonormal_and_keeps_the_mean, 0, AVDN_PHASES);
    tcase_add_test(tcase, no_shift_is_the_dct);
    tcase_add_loop_test(tcase, each_phase_undoes_its_own_shift_best, 0, AVDN_PHASES);
    tcase_add_test(tcase, the_window_is_kaisers);
}
