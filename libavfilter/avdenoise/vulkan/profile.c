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

#include <string.h>

#include "libavutil/mem.h"
#include "libavutil/time.h"

#include "profile.h"

#define MAX_NAMES 64

struct AvdnProfile {
    FFVulkanContext         *vk;
    PFN_vkCmdWriteTimestamp2 write_timestamp;

    struct Account {
        const char *name;
        uint64_t    ticks;
        uint64_t    bytes;
    } accounts[MAX_NAMES]; ///< the last also takes those that find no room
    int64_t  host[2];      ///< microseconds, by AvdnHostState
    uint64_t counted;      ///< bytes that are not yet charged to any

    struct Marks {
        int         count;
        const char *names[AVDN_PROFILE_MARKS];
    } marks[]; ///< one for each context
};

AvdnProfile *ff_avdn_profile_alloc(FFVulkanContext *vk, int nb_contexts)
{
    AvdnProfile *profile = av_mallocz(sizeof(*profile) + nb_contexts * sizeof(*profile->marks));

    if (profile) {
        profile->vk              = vk;
        profile->write_timestamp = (PFN_vkCmdWriteTimestamp2)
            vk->vkfn.GetDeviceProcAddr(vk->hwctx->act_dev, "vkCmdWriteTimestamp2");
    }
    return profile;
}

void ff_avdn_profile_mark(AvdnProfile *profile, const FFVkExecContext *exec, const char *name)
{
    struct Marks *marks = profile ? &profile->marks[exec->idx] : NULL;

    if (!marks || marks->count == AVDN_PROFILE_MARKS)
        return;

    profile->write_timestamp(exec->buf, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                             exec->parent->query_pool, exec->query_idx + marks->count);
    marks->names[marks->count++] = name;
}

static struct Account *account(AvdnProfile *profile, const char *name)
{
    struct Account *a = profile->accounts;

    while (a < profile->accounts + MAX_NAMES - 1 && a->name && strcmp(a->name, name))
        a++;
    a->name = name;
    return a;
}

void ff_avdn_profile_count(AvdnProfile *profile, size_t bytes)
{
    if (profile)
        profile->counted += bytes;
}

void ff_avdn_profile_charge(AvdnProfile *profile, const char *name)
{
    if (profile) {
        account(profile, name)->bytes += profile->counted;
        profile->counted               = 0;
    }
}

void ff_avdn_profile_host(AvdnProfile *profile, enum AvdnHostState state, int64_t since)
{
    if (profile)
        profile->host[state] += av_gettime_relative() - since;
}

void ff_avdn_profile_collect(AvdnProfile *profile, const FFVkExecContext *exec)
{
    struct Marks *marks = profile ? &profile->marks[exec->idx] : NULL;
    uint64_t times[AVDN_PROFILE_MARKS];
    VkResult ret;

    if (!marks)
        return;

    ret = profile->vk->vkfn.GetQueryPoolResults(profile->vk->hwctx->act_dev,
                                                exec->parent->query_pool, exec->query_idx,
                                                marks->count, sizeof(times), times,
                                                sizeof(*times), VK_QUERY_RESULT_64_BIT);
    for (int i = 1; ret == VK_SUCCESS && i < marks->count; i++)
        account(profile, marks->names[i])->ticks += FFMAX(times[i], times[i - 1]) - times[i - 1];
    marks->count = 0;
}

static void print_account(const AvdnProfile *profile, const struct Account *a, void *log,
                          double frames)
{
    const double tick = profile->vk->props.properties.limits.timestampPeriod * 1e-6;

    av_log(log, AV_LOG_INFO, "profile: %s %.4f ms, %.1f MB\n", a->name,
           (double)a->ticks * tick / frames, (double)a->bytes * 1e-6 / frames);
}

void ff_avdn_profile_print(const AvdnProfile *profile, void *log, int64_t frames)
{
    struct Account total = { .name = "total" };

    if (!profile || !frames)
        return;

    for (int i = 0; i < MAX_NAMES && profile->accounts[i].name; i++) {
        print_account(profile, &profile->accounts[i], log, (double)frames);
        total.ticks += profile->accounts[i].ticks;
        total.bytes += profile->accounts[i].bytes;
    }
    print_account(profile, &total, log, (double)frames);
    av_log(log, AV_LOG_INFO, "profile: host %.4f ms submitting, %.4f ms waiting\n",
           (double)profile->host[AVDN_SUBMITTING] * 1e-3 / (double)frames,
           (double)profile->host[AVDN_WAITING] * 1e-3 / (double)frames);
}
