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
 * No submission overruns its budget, and splitting the work leaves the bytes alone.
 */

#include "libavfilter/avdenoise/vulkan/queue.h"

#include "graph.h"
#include "inject.h"

/* Just enough for one workgroup of any kernel, so that even rows are split. */
#define SMALL_BUDGET 8192

static int64_t budget; ///< or 0 for the filter's own
static uint64_t submitted;

__typeof__(ff_avdn_queue_add) __real_ff_avdn_queue_add;

WRAP(void *, ff_avdn_queue_add, AvdnQueue *queue, const AvdnCommand *command)
{
    void *data = __real_ff_avdn_queue_add(queue, command);

    if (!(queue->stages & VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT))
        return data;

    /* The first command is no dispatch, so all of those see this budget. */
    if (budget && queue->budget == budget && queue->spent > FFMAX(budget, command->cost))
        ck_abort_msg("a submission has %" PRId64 " of work", queue->spent);
    if (budget)
        queue->budget = budget;
    submitted = queue->submitted;
    return data;
}

START_TEST(a_small_budget_gives_the_same_bytes)
{
    const Clip *in       = clip_shoot(SMALL, usual_shot, 3);
    const Clip *whole    = denoise(in, DEFAULTS);
    const uint64_t usual = submitted;

    budget = SMALL_BUDGET;
    const Clip *split = denoise(in, DEFAULTS);
    budget = 0;

    expect_filtered(in, whole, 7, "whole");
    expect_same(whole, split, "split");
    ck_assert_uint_gt(submitted, 20 * usual);
}
END_TEST

SUITE(filter_submissions)
{
    add_filter_test(suite, a_small_budget_gives_the_same_bytes, NULL);
}
