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

#include <check.h>

#include "libavutil/avassert.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"

#include "reorder.h"

#define MAX_HELD 256

/** A dispatch with all the state that it needs, or a transfer. */
typedef struct Command {
    VkCommandBuffer commands;
    void (*record)(const struct Command *command);

    VkShaderEXT      shader;   ///< either this is set,
    VkPipeline       pipeline; ///< or this
    VkPipelineLayout layout;
    uint32_t         workgroups[3];

    VkImage       image;
    VkBuffer      buffer;
    VkDeviceSize  offset;
    VkDeviceSize  size;
    VkImageLayout image_layout;
    uint32_t      value; ///< of a fill, or the number of regions
    void         *data;  ///< the push constants, the regions, or what is written
} Command;

static int active;
static int nb_moved;

static Command next; ///< gathers state until its dispatch
static Command held[MAX_HELD];
static int nb_held;

#define SPY(type, name, ...)         \
    static PFN_vk##name real_##name; \
    static VKAPI_ATTR type VKAPI_CALL spy_##name(VkCommandBuffer commands, ##__VA_ARGS__)

static void hold(VkCommandBuffer commands, void (*record)(const Command *))
{
    av_assert0(nb_held < MAX_HELD);
    next.commands   = commands;
    next.record     = record;
    held[nb_held++] = next;
    next            = (Command){ 0 };
}

/* Records what is held for a command buffer, the latest first. */
static void release(VkCommandBuffer commands)
{
    int count = 0;

    for (int i = nb_held - 1; i >= 0; i--) {
        if (held[i].commands != commands)
            continue;
        held[i].record(&held[i]);
        av_free(held[i].data);
        memmove(&held[i], &held[i + 1], (--nb_held - i) * sizeof(*held));
        nb_moved += count++ > 0;
    }
}

static void keep_data(const void *data, size_t size)
{
    av_assert0(!next.data);
    next.data = av_memdup(data, size);
    next.size = size;
    av_assert0(next.data);
}

SPY(void, CmdBindShadersEXT, uint32_t n, const VkShaderStageFlagBits *stages,
    const VkShaderEXT *shaders)
{
    next.shader = shaders[0];
}

SPY(void, CmdBindPipeline, VkPipelineBindPoint point, VkPipeline pipeline)
{
    next.pipeline = pipeline;
}

SPY(void, CmdPushConstants, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
    uint32_t size, const void *values)
{
    av_assert0(!offset);
    next.layout = layout;
    keep_data(values, size);
}

static void record_dispatch(const Command *c);

SPY(void, CmdDispatch, uint32_t x, uint32_t y, uint32_t z)
{
    ck_assert_msg((next.shader || next.pipeline) && next.layout,
                  "a dispatch relies on the state of the one before, so it cannot be moved");
    memcpy(next.workgroups, (const uint32_t[]){ x, y, z }, sizeof(next.workgroups));
    hold(commands, record_dispatch);
}

static void record_dispatch(const Command *c)
{
    const VkPipelineBindPoint point   = VK_PIPELINE_BIND_POINT_COMPUTE;
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;

    if (c->shader)
        real_CmdBindShadersEXT(c->commands, 1, &stage, &c->shader);
    else
        real_CmdBindPipeline(c->commands, point, c->pipeline);
    real_CmdPushConstants(c->commands, c->layout, stage, 0, c->size, c->data);
    real_CmdDispatch(c->commands, c->workgroups[0], c->workgroups[1], c->workgroups[2]);
}

static void record_fill(const Command *c);

SPY(void, CmdFillBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, uint32_t value)
{
    next = (Command){ .buffer = buffer, .offset = offset, .size = size, .value = value };
    hold(commands, record_fill);
}

static void record_fill(const Command *c)
{
    real_CmdFillBuffer(c->commands, c->buffer, c->offset, c->size, c->value);
}

static void record_update(const Command *c);

SPY(void, CmdUpdateBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
    const void *data)
{
    next = (Command){ .buffer = buffer, .offset = offset };
    keep_data(data, size);
    hold(commands, record_update);
}

static void record_update(const Command *c)
{
    real_CmdUpdateBuffer(c->commands, c->buffer, c->offset, c->size, c->data);
}

static void record_load(const Command *c);

SPY(void, CmdCopyImageToBuffer, VkImage image, VkImageLayout layout, VkBuffer buffer, uint32_t n,
    const VkBufferImageCopy *regions)
{
    next = (Command){ .image = image, .image_layout = layout, .buffer = buffer, .value = n };
    keep_data(regions, n * sizeof(*regions));
    hold(commands, record_load);
}

static void record_load(const Command *c)
{
    real_CmdCopyImageToBuffer(c->commands, c->image, c->image_layout, c->buffer, c->value, c->data);
}

static void record_store(const Command *c);

SPY(void, CmdCopyBufferToImage, VkBuffer buffer, VkImage image, VkImageLayout layout, uint32_t n,
    const VkBufferImageCopy *regions)
{
    next = (Command){ .image = image, .image_layout = layout, .buffer = buffer, .value = n };
    keep_data(regions, n * sizeof(*regions));
    hold(commands, record_store);
}

static void record_store(const Command *c)
{
    real_CmdCopyBufferToImage(c->commands, c->buffer, c->image, c->image_layout, c->value, c->data);
}

/* A barrier that names only images makes no write to a buffer visible. */
SPY(void, CmdPipelineBarrier2, const VkDependencyInfo *info)
{
    if (info->memoryBarrierCount || info->bufferMemoryBarrierCount)
        release(commands);
    real_CmdPipelineBarrier2(commands, info);
}

SPY(VkResult, EndCommandBuffer)
{
    release(commands);
    return real_EndCommandBuffer(commands);
}

#define HOOK(name) { "vk" #name, (PFN_vkVoidFunction)spy_##name, &real_##name }

PFN_vkVoidFunction reorder_hook(const char *name, PFN_vkVoidFunction real)
{
    static const struct {
        const char        *name;
        PFN_vkVoidFunction spy;
        void              *real;
    } hooks[] = {
        HOOK(CmdBindPipeline), HOOK(CmdBindShadersEXT),
        HOOK(CmdCopyBufferToImage), HOOK(CmdCopyImageToBuffer),
        HOOK(CmdDispatch), HOOK(CmdFillBuffer), HOOK(CmdPipelineBarrier2), HOOK(CmdPushConstants),
        HOOK(CmdUpdateBuffer), HOOK(EndCommandBuffer),
    };

    for (int i = 0; active && real && i < FF_ARRAY_ELEMS(hooks); i++) {
        if (!strcmp(name, hooks[i].name)) {
            memcpy(hooks[i].real, &real, sizeof(real));
            return hooks[i].spy;
        }
    }
    return real;
}

void reorder_start(void)
{
    active   = 1;
    nb_moved = 0;
}

int reorder_stop(void)
{
    ck_assert_msg(!nb_held, "%d commands were never submitted", nb_held);
    active = 0;
    return nb_moved;
}
