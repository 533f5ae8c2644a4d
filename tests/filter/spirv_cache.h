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
 * Lets all tests and passes share what libshaderc has compiled.
 *
 * SPIR-V is stored under its text, its macros and all the files that it could
 * include. The other options are fixed in compiler.c, so tests.mk empties the
 * store when that changes.
 */

#ifndef TESTS_FILTER_SPIRV_CACHE_H
#define TESTS_FILTER_SPIRV_CACHE_H

#include <shaderc/shaderc.h>

/* The filter gets its results from here, and can use no others. */
__typeof__(shaderc_compile_into_spv) __wrap_shaderc_compile_into_spv;
__typeof__(shaderc_result_get_bytes) __wrap_shaderc_result_get_bytes;
__typeof__(shaderc_result_get_length) __wrap_shaderc_result_get_length;
__typeof__(shaderc_result_release) __wrap_shaderc_result_release;

#endif /* TESTS_FILTER_SPIRV_CACHE_H */
