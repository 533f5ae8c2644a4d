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
 * How the device of a test lets views.c watch image views.
 */

#ifndef TESTS_FILTER_VIEWS_H
#define TESTS_FILTER_VIEWS_H

#include "libavutil/hwcontext_vulkan.h"

/** Returns what a filter is to call in place of a Vulkan function. */
PFN_vkVoidFunction views_hook(const char *name, PFN_vkVoidFunction real);

#endif /* TESTS_FILTER_VIEWS_H */
