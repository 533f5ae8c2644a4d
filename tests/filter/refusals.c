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
 * What cannot work is refused at once, in one message with cause and remedy.
 */

#include <stdlib.h>

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/vulkan.h"

#include "driver.h"
#include "graph.h"

static void expect_refusal(Shape shape, const char *chain, AVBufferRef *device, const char *cause,
                           const char *remedy)
{
    AVFrame *frame = frame_alloc(shape);
    Graph g;

    ck_assert_msg(graph_open(&g, frame, chain, device) < 0, "%s was accepted despite %s", chain,
                  cause);
    graph_close(&g);
    av_frame_free(&frame);
    ck_assert_msg(complaint_count() == 1 && strstr(complaint(), cause) &&
                  strstr(complaint(), remedy), "%s: %d messages for %s, the last: %s",
                  chain, complaint_count(), cause, complaint());
}

START_TEST(no_device)
{
    const char *set = getenv("VK_DRIVER_FILES");
    char *usual     = av_strdup(set);

    ck_assert_int_eq(setenv("VK_LOADER_DRIVERS_DISABLE", "*", 1), 0);
    ck_assert_int_eq(setenv("VK_DRIVER_FILES", "no-such-driver.json", 1), 0);
    expect_refusal(SMALL, FILTER DEFAULTS, NULL, "Cannot open a Vulkan", "Install");

    ck_assert_int_eq(unsetenv("VK_LOADER_DRIVERS_DISABLE"), 0);
    ck_assert_int_eq(usual ? setenv("VK_DRIVER_FILES", usual, 1) : unsetenv("VK_DRIVER_FILES"), 0);
    av_free(usual);
}
END_TEST

static void expect_needed(VkBool32 *feature, const char *name)
{
    ck_assert(*feature);
    *feature = VK_FALSE;
    expect_refusal(SMALL, FILTER DEFAULTS, driver_device(), name, "-init_hw_device");
    *feature = VK_TRUE;
}

START_TEST(missing_feature)
{
    AVVulkanDeviceContext *vulkan         = ((AVHWDeviceContext *)driver_device()->data)->hwctx;
    VkPhysicalDeviceFeatures2 *all        = &vulkan->device_features;
    VkPhysicalDeviceVulkan11Features *v11 =
        (void *)ff_vk_find_struct(all->pNext,
                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    VkPhysicalDeviceVulkan12Features *v12 =
        (void *)ff_vk_find_struct(all->pNext,
                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);

    ck_assert(v11 && v12);
    expect_needed(&v11->storageBuffer16BitAccess, "storageBuffer16BitAccess");
    expect_needed(&v12->storageBuffer8BitAccess, "storageBuffer8BitAccess");
    expect_needed(&v12->bufferDeviceAddress, "bufferDeviceAddress");
    expect_needed(&v12->scalarBlockLayout, "scalarBlockLayout");
}
END_TEST

START_TEST(unfit_frames)
{
    expect_refusal((Shape){ AV_PIX_FMT_YUV420P, 8194, 16 }, FILTER DEFAULTS, NULL, "8194x16",
                   "Scale or crop");
    expect_refusal((Shape){ AV_PIX_FMT_YUV420P, 16, 8194 }, FILTER DEFAULTS, NULL, "16x8194",
                   "Scale or crop");
    expect_refusal(SMALL_AS(AV_PIX_FMT_X2BGR10), "hwupload," FILTER DEFAULTS, driver_device(),
                   "x2bgr10", "format=gbrp10");
}
END_TEST

START_TEST(contradictory_options)
{
    expect_refusal(SMALL, FILTER "rho=0.5", NULL, "rho needs sigma", "leave rho out");
    expect_refusal(SMALL, FILTER "algo=nlm:sigma=5", NULL, "sigma needs algo=", "leave sigma out");
    expect_refusal(SMALL, FILTER "algo=nlmhq:shrink=hard", NULL, "shrink needs algo=collab",
                   "leave shrink out");
    expect_refusal(SMALL, FILTER "patch=2", NULL, "patch needs algo=nlm", "leave patch out");
    expect_refusal(SMALL, FILTER "show_gain=4", NULL, "needs show=noise", "leave show_gain out");
    expect_refusal(SMALL, FILTER "divider=0.5", NULL, "needs show=split", "leave divider out");
    expect_refusal(SMALL, FILTER "show=dirt", NULL, "needs a dirt above 0", "leave show=dirt out");
    expect_refusal(SMALL, FILTER "algo=nlm:dirt=1", NULL, "dirt needs algo=", "leave dirt out");
    expect_refusal(SMALL, FILTER "delay=0:temporal=1", NULL, "needs a delay", "leave temporal out");
    expect_refusal(SMALL, FILTER "delay=9:prefilter=nlm", NULL, "delay=-1", "leave prefilter out");
    expect_refusal(SMALL, FILTER "radius=1:flicker=1", NULL, "needs a radius", "leave flicker out");
    expect_refusal(SMALL, FILTER "grain_single=1", NULL, "need grain_table", "leave them out");
}
END_TEST

SUITE(filter_refusals)
{
    add_filter_test(suite, no_device, NULL);
    add_filter_test(suite, missing_feature, NULL);
    add_filter_test(suite, unfit_frames, NULL);
    add_filter_test(suite, contradictory_options, NULL);
}
