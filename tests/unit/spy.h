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
 * Hooks between the stages and the GPU, linked with --wrap. Until a test asks
 * for something, they pass every call through.
 */

#ifndef TESTS_UNIT_SPY_H
#define TESTS_UNIT_SPY_H

#include "libavfilter/avdenoise/vulkan/kernel.h"

/**
 * Makes every kernel an empty one, except those of some shaders. This isolates
 * them within their stage, and spares the driver the rest.
 *
 * @param shaders as "guide search", or NULL to restore all
 */
void spy_keep_shaders(const char *shaders);

/** Compiles each new variant of a shader before it is emptied. */
void spy_compile_variants(void);

int spy_count_variants(const char *shader);

/** Copies the push constants of each dispatch of a kernel, until spy_reset(). */
void spy_on_args(const AvdnKernel *kernel, void *args, size_t size);

/** Shows what each dispatch has declared of its buffers. */
void spy_on_dispatch(void (*callback)(const AvdnHazards *hazards));

/** Adds one file to those that are embedded. */
void spy_add_shader(const char *file, const char *text);

void spy_reset(void);

#endif /* TESTS_UNIT_SPY_H */
