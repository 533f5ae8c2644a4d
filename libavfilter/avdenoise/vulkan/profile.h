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
 * Time per kernel, from GPU timestamps, and the bytes that each moves, from what
 * it declares. Every call accepts a NULL profile.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_PROFILE_H
#define AVFILTER_AVDENOISE_VULKAN_PROFILE_H

#include "libavutil/vulkan.h"

/** Queries that each context of the exec pool needs. */
#define AVDN_PROFILE_MARKS 256

typedef struct AvdnProfile AvdnProfile;

/** Free it with av_free(). */
AvdnProfile *ff_avdn_profile_alloc(FFVulkanContext *vk, int nb_contexts);

/**
 * Charges the time since the last mark of this submission to a name.
 *
 * @param name must outlive the profile; NULL for the first mark
 */
void ff_avdn_profile_mark(AvdnProfile *profile, const FFVkExecContext *exec, const char *name);

/** Counts bytes that the next command reads or writes. */
void ff_avdn_profile_count(AvdnProfile *profile, size_t bytes);

/** Charges the bytes that were counted since the last call to a name, which outlives it. */
void ff_avdn_profile_charge(AvdnProfile *profile, const char *name);

enum AvdnHostState { AVDN_SUBMITTING, AVDN_WAITING };

/** @param since when the host entered that state, by av_gettime_relative() */
void ff_avdn_profile_host(AvdnProfile *profile, enum AvdnHostState state, int64_t since);

/** Reads the marks of a submission that has completed. */
void ff_avdn_profile_collect(AvdnProfile *profile, const FFVkExecContext *exec);

void ff_avdn_profile_print(const AvdnProfile *profile, void *log, int64_t frames);

#endif /* AVFILTER_AVDENOISE_VULKAN_PROFILE_H */
