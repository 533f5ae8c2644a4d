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
 * Finds arrays of push constants that are indexed by the lane (VUID-RuntimeSpirv-None-04745).
 * Lavapipe and NVIDIA forgive that, no layer reports it, and AMD gives all lanes the first one's.
 */

#ifndef TESTS_UNIT_UNIFORMITY_H
#define TESTS_UNIT_UNIFORMITY_H

#include <shaderc/shaderc.h>

/** It follows data, but not branches. A variable that ever differs between lanes always counts. */
int indexes_push_constants_by_lane(shaderc_compilation_result_t spirv);

#endif /* TESTS_UNIT_UNIFORMITY_H */
