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
 * The Vulkan device of a test, with the filter's calls to it watched.
 *
 * Each of those calls can be made to fail, as inject.h describes. The device and its
 * shaders last as long as the process, so with CK_FORK=no they serve many tests.
 */

#ifndef TESTS_FILTER_DRIVER_H
#define TESTS_FILTER_DRIVER_H

#include "libavutil/buffer.h"

/** Opens it at the first call. The caller gets no reference of its own. */
AVBufferRef *driver_device(void);
void driver_close(void);

/** Fails the test if the filter has left a Vulkan object behind. */
void driver_expect_idle(void);

/** Vulkan objects that the filter has made and not destroyed. */
int driver_objects(void);

/** The image views that filters have made so far. */
int driver_views(void);

/** Bytes of device memory that the filter has allocated so far, freed or not. */
uint64_t driver_allocated(void);

/** Undoes an injected loss of the device. No graph may be open. */
void driver_recover(void);

#endif /* TESTS_FILTER_DRIVER_H */
