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
 * The image views of frames. They are kept, since NVIDIA's driver is slow to make them.
 *
 * Its version 580 can also lose a new view if another thread submits, and shaders then get
 * the image of an old one. So no queue takes work while views change, and none but ours
 * from then until our submission.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_VIEWS_H
#define AVFILTER_AVDENOISE_VULKAN_VIEWS_H

#include "libavutil/vulkan.h"

#define AVDN_KEPT_VIEWS 128 ///< frames' worth: far more than all submissions in flight have

/** Set the first two to start, and zero the rest. */
typedef struct AvdnViews {
    FFVulkanContext *vk;
    int              family; ///< whose first queue is ours

    struct AvdnFrameViews {
        const AVVkFrame *frame; ///< NULL if they must not be used again
        VkImageView      planes[AV_NUM_DATA_POINTERS];
        uint64_t         used;  ///< the clock when they last were
    } kept[AVDN_KEPT_VIEWS];
    uint64_t clock;
    int      holding; ///< the other queues are locked
} AvdnViews;

/** Gives a view of each plane, for the submission that is being made. */
int ff_avdn_views_get(AvdnViews *views, AVFrame *frame, VkImageView **planes);

/** Must follow that submission, or its failure. */
void ff_avdn_views_release(AvdnViews *views);

/** The device must have finished with them. */
void ff_avdn_views_uninit(AvdnViews *views);

#endif /* AVFILTER_AVDENOISE_VULKAN_VIEWS_H */
