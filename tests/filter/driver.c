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

#include <stdatomic.h>
#include <string.h>

#include <check.h>

#include "libavutil/avassert.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_vulkan.h"
#include "libavutil/macros.h"
#include "libavutil/thread.h"

#include "tests/store.h"

#include "driver.h"
#include "inject.h"
#include "reorder.h"

#define MAX_SHADERS 16384

/* Each of FFmpeg's filters makes four for every compute queue, and a GPU may have 16 queues. */
#define MAX_COMMAND_POOLS 1024

static AVBufferRef *device;
static int lost;
static uint64_t allocated;
static int views;

/* Shaders are linked on several threads. */
static atomic_int objects;
static AVMutex shaders_lock = AV_MUTEX_INITIALIZER;
static struct {
    Key         key;
    VkShaderEXT object;
} shaders[MAX_SHADERS];
static int nb_shaders;
static atomic_int nb_samplers; ///< made so far

static VkCommandPool command_pools[MAX_COMMAND_POOLS];

#define SPY(type, name, ...)          \
    static PFN_vk##name real_##name;  \
    static VKAPI_ATTR type VKAPI_CALL spy_##name(__VA_ARGS__)

#define FALLIBLE(name, arguments, ...)                                                    \
    SPY(VkResult, name, __VA_ARGS__)                                                      \
    {                                                                                     \
        return inject("vk" #name) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real_##name arguments; \
    }

#define DESTROYER(name, Type)                                                              \
    SPY(void, name, VkDevice dev, Type object, const VkAllocationCallbacks *allocator)     \
    {                                                                                      \
        objects -= object != VK_NULL_HANDLE;                                               \
        real_##name(dev, object, allocator);                                               \
    }

#define OBJECT(kind)                                                                       \
    SPY(VkResult, Create##kind, VkDevice dev, const Vk##kind##CreateInfo *info,            \
        const VkAllocationCallbacks *allocator, Vk##kind *object)                          \
    {                                                                                      \
        return inject("vkCreate" #kind) ? VK_ERROR_OUT_OF_DEVICE_MEMORY :                  \
                                          count(real_Create##kind(dev, info, allocator, object)); \
    }                                                                                      \
    DESTROYER(Destroy##kind, Vk##kind)

static VkResult count(VkResult result)
{
    objects += result == VK_SUCCESS;
    return result;
}

// clang-format off
OBJECT(Buffer)
OBJECT(DescriptorPool)
OBJECT(DescriptorSetLayout)
OBJECT(Fence)
OBJECT(PipelineLayout)
OBJECT(QueryPool)
OBJECT(ShaderModule)
DESTROYER(DestroyImageView, VkImageView)
DESTROYER(FreeMemory, VkDeviceMemory)

FALLIBLE(AllocateCommandBuffers, (dev, info, out),
         VkDevice dev, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out)
FALLIBLE(AllocateDescriptorSets, (dev, info, out),
         VkDevice dev, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out)
FALLIBLE(BeginCommandBuffer, (commands, info),
         VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
FALLIBLE(BindBufferMemory, (dev, buffer, memory, offset),
         VkDevice dev, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
FALLIBLE(CreateComputePipelines, (dev, cache, n, info, allocator, out),
         VkDevice dev, VkPipelineCache cache, uint32_t n, const VkComputePipelineCreateInfo *info,
         const VkAllocationCallbacks *allocator, VkPipeline *out)
FALLIBLE(EndCommandBuffer, (commands), VkCommandBuffer commands)
FALLIBLE(GetShaderBinaryDataEXT, (dev, shader, size, data),
         VkDevice dev, VkShaderEXT shader, size_t *size, void *data)
FALLIBLE(MapMemory, (dev, memory, offset, size, flags, out),
         VkDevice dev, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
         VkMemoryMapFlags flags, void **out)
// clang-format on

SPY(VkResult, AllocateMemory, VkDevice dev, const VkMemoryAllocateInfo *info,
    const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    if (inject("vkAllocateMemory"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    allocated += info->allocationSize;
    return count(real_AllocateMemory(dev, info, allocator, memory));
}

SPY(VkResult, CreateImageView, VkDevice dev, const VkImageViewCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkImageView *view)
{
    views++;
    return count(real_CreateImageView(dev, info, allocator, view));
}

SPY(VkResult, QueueSubmit2, VkQueue queue, uint32_t n, const VkSubmitInfo2 *info, VkFence fence)
{
    lost |= inject("vkQueueSubmit2");
    return lost ? VK_ERROR_DEVICE_LOST : real_QueueSubmit2(queue, n, info, fence);
}

/* A lost device has stopped working, so the real one must have too. */
SPY(VkResult, WaitForFences, VkDevice dev, uint32_t n, const VkFence *fences, VkBool32 all,
    uint64_t timeout)
{
    const VkResult result = real_WaitForFences(dev, n, fences, all, timeout);

    lost |= inject("vkWaitForFences");
    return lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkCommandPool *find_command_pool(VkCommandPool pool)
{
    int i = 0;

    while (command_pools[i] != pool) {
        i++;
        av_assert0(i < MAX_COMMAND_POOLS);
    }
    return &command_pools[i];
}

SPY(VkResult, CreateCommandPool, VkDevice dev, const VkCommandPoolCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    const VkResult result = inject("vkCreateCommandPool") ? VK_ERROR_OUT_OF_DEVICE_MEMORY :
                            real_CreateCommandPool(dev, info, allocator, pool);

    if (result == VK_SUCCESS)
        *find_command_pool(VK_NULL_HANDLE) = *pool;
    return result;
}

SPY(void, DestroyCommandPool, VkDevice dev, VkCommandPool pool,
    const VkAllocationCallbacks *allocator)
{
    *find_command_pool(pool) = VK_NULL_HANDLE;
    real_DestroyCommandPool(dev, pool, allocator);
}

SPY(VkResult, CreateSampler, VkDevice dev, const VkSamplerCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkSampler *sampler)
{
    nb_samplers++;
    return real_CreateSampler(dev, info, allocator, sampler);
}

/* A shader may have a sampler built in, so none is used again once there is a newer sampler. */
static Key shader_key(const VkShaderCreateInfoEXT *info)
{
    const VkSpecializationInfo *constants = info->pSpecializationInfo;
    const int samplers                    = nb_samplers;
    Key key                               = key_add((Key){ 0 }, &samplers, sizeof(samplers));

    key = key_add(key, info->pCode, info->codeSize);
    key = key_add(key, info->pPushConstantRanges,
                  info->pushConstantRangeCount * sizeof(*info->pPushConstantRanges));
    return constants ? key_add(key, constants->pData, constants->dataSize) : key;
}

SPY(VkResult, CreateShadersEXT, VkDevice dev, uint32_t n, const VkShaderCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkShaderEXT *out)
{
    const Key key = shader_key(info);
    VkResult result;

    av_assert0(n == 1);
    if (inject("vkCreateShadersEXT"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    *out = VK_NULL_HANDLE;
    ff_mutex_lock(&shaders_lock);
    for (int i = 0; i < nb_shaders; i++)
        if (!memcmp(&shaders[i].key, &key, sizeof(key)))
            *out = shaders[i].object;
    ff_mutex_unlock(&shaders_lock);
    if (*out)
        return count(VK_SUCCESS);

    result = real_CreateShadersEXT(dev, 1, info, allocator, out);
    ff_mutex_lock(&shaders_lock);
    av_assert0(result == VK_SUCCESS && nb_shaders < MAX_SHADERS);
    shaders[nb_shaders].key      = key;
    shaders[nb_shaders++].object = *out;
    ff_mutex_unlock(&shaders_lock);
    return count(result);
}

SPY(void, DestroyShaderEXT, VkDevice dev, VkShaderEXT shader,
    const VkAllocationCallbacks *allocator)
{
    objects--;
}

#define HOOK(name) { "vk" #name, (PFN_vkVoidFunction)spy_##name, &real_##name }
#define HOOKS(kind) HOOK(Create##kind), HOOK(Destroy##kind)

static PFN_vkVoidFunction hook(const char *name, PFN_vkVoidFunction real);

SPY(PFN_vkVoidFunction, GetDeviceProcAddr, VkDevice dev, const char *name)
{
    return hook(name, real_GetDeviceProcAddr(dev, name));
}

SPY(PFN_vkVoidFunction, GetInstanceProcAddr, VkInstance instance, const char *name)
{
    return hook(name, real_GetInstanceProcAddr(instance, name));
}

static PFN_vkVoidFunction hook(const char *name, PFN_vkVoidFunction real)
{
    static const struct {
        const char        *name;
        PFN_vkVoidFunction spy;
        void              *real;
    } hooks[] = {
        HOOKS(Buffer), HOOKS(CommandPool), HOOKS(DescriptorPool), HOOKS(DescriptorSetLayout),
        HOOKS(Fence), HOOKS(ImageView), HOOKS(PipelineLayout), HOOKS(QueryPool),
        HOOKS(ShaderModule),
        HOOK(AllocateCommandBuffers), HOOK(AllocateDescriptorSets), HOOK(AllocateMemory),
        HOOK(BeginCommandBuffer), HOOK(BindBufferMemory), HOOK(CreateComputePipelines),
        HOOK(CreateShadersEXT), HOOK(DestroyShaderEXT), HOOK(EndCommandBuffer), HOOK(FreeMemory),
        HOOK(GetDeviceProcAddr), HOOK(GetShaderBinaryDataEXT), HOOK(MapMemory), HOOK(QueueSubmit2),
        HOOK(CreateSampler), HOOK(WaitForFences)
    };

    real = reorder_hook(name, real);
    for (int i = 0; real && i < FF_ARRAY_ELEMS(hooks); i++) {
        if (!strcmp(name, hooks[i].name)) {
            memcpy(hooks[i].real, &real, sizeof(real));
            return hooks[i].spy;
        }
    }
    return real;
}

static AVVulkanDeviceContext *vulkan(void)
{
    return ((AVHWDeviceContext *)device->data)->hwctx;
}

/* libavutil has loaded its own functions by then, so only filters get the spies. */
AVBufferRef *driver_device(void)
{
    if (!device) {
        ck_assert_msg(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) >= 0,
                      "no Vulkan device");
        real_GetInstanceProcAddr = vulkan()->get_proc_addr;
        vulkan()->get_proc_addr  = spy_GetInstanceProcAddr;
    }
    return device;
}

void driver_expect_idle(void)
{
    int pools = 0;

    for (int i = 0; i < MAX_COMMAND_POOLS; i++)
        pools += !!command_pools[i];
    ck_assert_msg(!driver_objects(), "%d Vulkan objects were not destroyed", driver_objects());
    ck_assert_msg(!pools, "%d command pools were not destroyed", pools);
}

void driver_close(void)
{
    while (nb_shaders)
        real_DestroyShaderEXT(vulkan()->act_dev, shaders[--nb_shaders].object, vulkan()->alloc);
    av_buffer_unref(&device);
}

int driver_objects(void)
{
    return objects;
}

int driver_views(void)
{
    return views;
}

uint64_t driver_allocated(void)
{
    return allocated;
}

/* A failing ff_vk_exec_pool_init() loses the command pools that it has made. */
void driver_recover(void)
{
    lost = 0;
    for (int i = 0; i < MAX_COMMAND_POOLS; i++)
        if (command_pools[i])
            spy_DestroyCommandPool(vulkan()->act_dev, command_pools[i], vulkan()->alloc);
}
