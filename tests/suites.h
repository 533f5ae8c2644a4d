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
 * How a file adds its suite to the test program.
 */

#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>

#define TAG_SLOW   "slow"   ///< runs only in the plain pass
#define TAG_FAULTS "faults" ///< "make test" runs it only under the sanitizers

/**
 * Starts the function that fills the suite of this name. It gets the argument
 * "Suite *suite", and is found without being listed anywhere.
 */
#define SUITE(name)                                                 \
    static void fill_##name(Suite *suite);                          \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                               \
        register_suite(#name, fill_##name);                         \
    }                                                               \
    static void fill_##name(Suite *suite)

void register_suite(const char *name, void (*fill)(Suite *suite));

/**
 * Adds a test case, with time enough for a software driver to compile shaders.
 *
 * @param tag one of the above, or NULL to run in every pass
 */
TCase *add_case(Suite *suite, const char *name, const char *tag);

#endif /* TESTS_SUITES_H */
