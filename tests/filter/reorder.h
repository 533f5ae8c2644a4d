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
 * Runs the commands between two barriers backwards.
 *
 * A GPU may run them in any order, or all at once. Lavapipe runs them in turn,
 * which hides a missing barrier, and the validation layer does not follow
 * buffer addresses. Commands stay within their own submission.
 */

#ifndef TESTS_FILTER_REORDER_H
#define TESTS_FILTER_REORDER_H

#include <vulkan/vulkan_core.h>

/** For driver.c: gives what the filter should call in place of a Vulkan function. */
PFN_vkVoidFunction reorder_hook(const char *name, PFN_vkVoidFunction real);

/** Applies to the graphs that are opened from now on. */
void reorder_start(void);

/** Returns how many commands have run before an earlier one. No graph may be open. */
int reorder_stop(void);

#endif /* TESTS_FILTER_REORDER_H */
