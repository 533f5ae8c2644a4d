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
 * Fails each allocation and Vulkan call of the filter in turn.
 */

#include "libavutil/avstring.h"

#include "driver.h"
#include "graph.h"
#include "inject.h"

static void expect_message(const char *call, int number)
{
    const int memory = !av_strstart(call, "vk", NULL) || !strcmp(call, "vkAllocateMemory");
    const int lost   = !strcmp(call, "vkQueueSubmit2") || !strcmp(call, "vkWaitForFences");
    const int named  = memory ? strstr(complaint(), "Out of") && strstr(complaint(), "smaller") :
                       lost   ? strstr(complaint(), "lost") && strstr(complaint(), "Check") :
                                strstr(complaint(), "memory") != NULL;

    ck_assert_msg(complaint_count() == 1 && named, "call %d, %s: %d messages, the last: %s",
                  number, call, complaint_count(), complaint());
}

/* @param calls some that must be among those that failed, ending with NULL */
static void fail_each_call(const Clip *in, const char *chain, const char *const *calls)
{
    const Clip *whole = run_chain(in, chain);
    unsigned seen     = 0;

    for (int number = 1;; number++) {
        const char *call;
        Clip *out;
        int err;

        inject_at(number);
        err  = try_chain(in, chain, &out);
        call = injected();
        inject_at(0);
        driver_recover();
        if (!call)
            break;

        /* Only a device that is lost after the last frame does no harm. */
        if (err < 0)
            expect_message(call, number);
        else
            ck_assert_msg(out->count == in->count && !strcmp(call, "vkWaitForFences"),
                          "call %d, %s: no error", number, call);

        ck_assert_msg(!driver_objects(), "call %d, %s: %d Vulkan objects are left", number, call,
                      driver_objects());
        for (int i = 0; i < out->count; i++)
            ck_assert_msg(same_frame(out->frames[i], whole->frames[i]),
                          "call %d, %s: frame %d is wrong", number, call, i);
        for (int i = 0; calls[i]; i++)
            seen |= (unsigned)!strcmp(call, calls[i]) << i;
    }

    for (int i = 0; calls[i]; i++)
        ck_assert_msg(seen >> i & 1, "%s never failed", calls[i]);
}

START_TEST(with_software_frames)
{
    static const char *const calls[] = {
        "av_mallocz", "av_refstruct_alloc_ext_c", "av_frame_get_buffer", "av_hwframe_transfer_data",
        "shaderc_compile_into_spv", "vkAllocateMemory", "vkQueueSubmit2", "vkWaitForFences", NULL
    };

    fail_each_call(clip_shoot(SMALL, usual_shot, 2), "vflip," FILTER QUICK, calls);
}
END_TEST

/* The switch to fields starts new streams, and ends the first, with frames under way. */
START_TEST(with_vulkan_frames_and_fields)
{
    static const char *const calls[] = { "ff_vk_get_pooled_buffer", "vkCreateQueryPool",
                                         "ff_vk_exec_add_dep_frame", NULL };
    const Clip *in                   = clip_shoot(SMALL_AS(AV_PIX_FMT_GRAY8), usual_shot, 2);

    in->frames[1]->flags |= AV_FRAME_FLAG_INTERLACED;
    fail_each_call(in, "hwupload," FILTER "algo=nlm:radius=0:profile=1,hwdownload,format=gray",
                   calls);
}
END_TEST

SUITE(filter_faults)
{
    add_filter_test(suite, with_software_frames, TAG_FAULTS);
    add_filter_test(suite, with_vulkan_frames_and_fields, TAG_FAULTS);
}
