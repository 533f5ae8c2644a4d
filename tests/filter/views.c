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
 * Image views are used again where that is safe, and none is exposed to the race in
 * NVIDIA's driver. The case "crowd" of tools/bench.py looks for that on the GPU itself.
 */

#include <string.h>

#include "libavutil/internal.h"

#include "driver.h"
#include "graph.h"
#include "views.h"

#define LENGTH 160 ///< more frames than the filter keeps the views of
#define PLANES 3

/* Lavapipe has one queue, so the device is given a family that nothing can use. */
#define IDLE_FAMILY 63

typedef void (*QueueLock)(AVHWDeviceContext *ctx, uint32_t family, uint32_t index);

typedef struct Counts {
    int held;      ///< queues that are locked now
    int most_held;
    int made;      ///< views
    int exposed;   ///< views that were made, or first submitted, while a queue was not locked
    int unsent;    ///< views since the last submission
} Counts;

static Counts counts;
static PFN_vkCreateImageView real_create;
static PFN_vkQueueSubmit2 real_submit;
static QueueLock real_lock, real_unlock;

static AVHWDeviceContext *device(void)
{
    return (AVHWDeviceContext *)driver_device()->data;
}

static void spy_lock(AVHWDeviceContext *ctx, uint32_t family, uint32_t index)
{
    if (family != IDLE_FAMILY)
        real_lock(ctx, family, index);
    counts.held++;
    counts.most_held = FFMAX(counts.most_held, counts.held);
}

static void spy_unlock(AVHWDeviceContext *ctx, uint32_t family, uint32_t index)
{
    counts.held--;
    if (family != IDLE_FAMILY)
        real_unlock(ctx, family, index);
}

static int all_are_held(void)
{
    const AVVulkanDeviceContext *vulkan = device()->hwctx;
    int queues                          = 0;

    for (int family = 0; family < vulkan->nb_qf; family++)
        queues += vulkan->qf[family].num;
    return counts.held == queues;
}

static VKAPI_ATTR VkResult VKAPI_CALL spy_create(VkDevice dev, const VkImageViewCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkImageView *view)
{
    counts.made++;
    counts.unsent++;
    counts.exposed += !all_are_held();
    return real_create(dev, info, allocator, view);
}

static VKAPI_ATTR VkResult VKAPI_CALL spy_submit(VkQueue queue, uint32_t n,
                                                 const VkSubmitInfo2 *info, VkFence fence)
{
    counts.exposed += all_are_held() ? 0 : counts.unsent;
    counts.unsent   = 0;
    return real_submit(queue, n, info, fence);
}

PFN_vkVoidFunction views_hook(const char *name, PFN_vkVoidFunction real)
{
    if (real && !strcmp(name, "vkCreateImageView")) {
        real_create = (PFN_vkCreateImageView)real;
        return (PFN_vkVoidFunction)spy_create;
    }
    if (real && !strcmp(name, "vkQueueSubmit2")) {
        real_submit = (PFN_vkQueueSubmit2)real;
        return (PFN_vkVoidFunction)spy_submit;
    }
    return real;
}

static void swap_locks(void)
{
    AVVulkanDeviceContext *vulkan = device()->hwctx;

    FF_DISABLE_DEPRECATION_WARNINGS
    FFSWAP(QueueLock, vulkan->lock_queue, real_lock);
    FFSWAP(QueueLock, vulkan->unlock_queue, real_unlock);
    FF_ENABLE_DEPRECATION_WARNINGS
}

static void watch_chain(const char *chain)
{
    AVVulkanDeviceContext *vulkan = device()->hwctx;
    const Clip *in                = clip_shoot(SMALL, usual_shot, LENGTH);
    const Clip *out;

    counts      = (Counts){ 0 };
    real_lock   = spy_lock;
    real_unlock = spy_unlock;
    swap_locks();
    vulkan->qf[vulkan->nb_qf++] = (AVVulkanDeviceQueueFamily){ .idx = IDLE_FAMILY, .num = 2 };
    out                         = run_chain(in, chain);
    vulkan->nb_qf--;
    swap_locks();

    ck_assert_int_eq(counts.held, 0);
    for (int i = 0; i < LENGTH; i++) {
        for (int c = 0; c < PLANES; c++) {
            const Area area = component_area(in->frames[i], c);

            ck_assert_msg(area_error(out->frames[i], in->truth[i], c, area) <
                              area_error(in->frames[i], in->truth[i], c, area) / 2,
                          "%s: component %d of frame %d is wrong", chain, c, i);
        }
    }
}

START_TEST(the_filters_own_frames_keep_their_views)
{
    static const char *const chains[] = {
        FILTER QUICK, "hwupload," FILTER QUICK ",hwdownload,format=yuv420p"
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(chains); i++) {
        watch_chain(chains[i]);
        ck_assert_int_lt(counts.made, LENGTH);
        ck_assert_int_eq(counts.exposed, 0);
    }
}
END_TEST

START_TEST(other_frames_get_new_views)
{
    watch_chain("hwupload,null," FILTER QUICK ",hwdownload,format=yuv420p");
    ck_assert_int_gt(counts.made, PLANES * LENGTH);
    ck_assert_int_eq(counts.exposed, 0);
}
END_TEST

START_TEST(the_locks_of_a_host_are_never_nested)
{
    device()->user_opaque = &counts;
    watch_chain(FILTER QUICK);
    device()->user_opaque = NULL;
    ck_assert_int_eq(counts.most_held, 1);
}
END_TEST

SUITE(filter_views)
{
    add_filter_test(suite, the_filters_own_frames_keep_their_views, TAG_SLOW);
    add_filter_test(suite, other_frames_get_new_views, NULL);
    add_filter_test(suite, the_locks_of_a_host_are_never_nested, TAG_SLOW);
}
