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
 * A Vulkan layer that keeps the driver's shader binaries from one process to the next, in the
 * folder that AVDENOISE_BINARIES names. Mesa's cache has only the machine code, so lavapipe would
 * translate and optimise the SPIR-V again in every test, which is most of what a short one costs.
 *
 * It lies below the validation layer, which so sees the SPIR-V every time.
 */

#include <stdlib.h>
#include <string.h>

#include <vulkan/vk_layer.h>

#include "libavutil/avassert.h"
#include "libavutil/mem.h"

#include "tests/store.h"

#define NEXT(find, object, name) ((PFN_vk##name)find(object, "vk" #name))

/* Only the loader lies below, so these are the same for all instances and devices. */
static PFN_vkGetInstanceProcAddr find_in_instance;
static PFN_vkGetDeviceProcAddr find_in_device;
static PFN_vkCreateDevice create_next_device;

__attribute__((constructor)) static void open_store(void)
{
    av_assert0(getenv("AVDENOISE_BINARIES"));
    store_open(getenv("AVDENOISE_BINARIES"));
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *host,
                                                      VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;

    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    find_in_instance   = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    av_assert0(!link->u.pLayerInfo);

    const VkResult result = NEXT(find_in_instance, NULL, CreateInstance)(info, host, instance);

    if (result == VK_SUCCESS)
        create_next_device = NEXT(find_in_instance, *instance, CreateDevice);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *host,
                                                    VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;

    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    find_in_device     = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return create_next_device(physical, info, host, device);
}

static Key key_of(const VkShaderCreateInfoEXT *info)
{
    Key key = key_add((Key){ 0 }, info->pCode, info->codeSize);

    key = key_add(key, &info->flags, sizeof(info->flags));
    return key_add(key, info->pPushConstantRanges,
                   info->pushConstantRangeCount * sizeof(*info->pPushConstantRanges));
}

static void save(VkDevice device, VkShaderEXT shader, Key key)
{
    const PFN_vkGetShaderBinaryDataEXT get = NEXT(find_in_device, device, GetShaderBinaryDataEXT);
    size_t size;

    av_assert0(get(device, shader, &size, NULL) == VK_SUCCESS);
    void *binary = av_malloc(size);
    av_assert0(binary && get(device, shader, &size, binary) == VK_SUCCESS);
    store_put(key, binary, size);
    av_free(binary);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *info,
                                                     const VkAllocationCallbacks *host,
                                                     VkShaderEXT *shaders)
{
    const PFN_vkCreateShadersEXT create = NEXT(find_in_device, device, CreateShadersEXT);
    VkResult result                     = VK_INCOMPATIBLE_SHADER_BINARY_EXT;

    /* Other filters' shaders depend on more than the key covers. */
    if (count != 1 || info->setLayoutCount || info->pSpecializationInfo || info->pNext)
        return create(device, count, info, host, shaders);

    const Key key       = key_of(info);
    AVBufferRef *binary = store_get(key);

    if (binary) {
        VkShaderCreateInfoEXT stored = *info;

        stored.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
        stored.pCode    = binary->data;
        stored.codeSize = binary->size;
        result          = create(device, 1, &stored, host, shaders);
        av_buffer_unref(&binary);
    }

    /* A driver says this of another version's binary. */
    if (result == VK_INCOMPATIBLE_SHADER_BINARY_EXT) {
        result = create(device, 1, info, host, shaders);
        if (result == VK_SUCCESS)
            save(device, *shaders, key);
    }
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name)
{
    const PFN_vkVoidFunction next = find_in_device(device, name);

    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)find_for_device;
    return next && !strcmp(name, "vkCreateShadersEXT") ? (PFN_vkVoidFunction)create_shaders : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance,
                                                                  const char *name)
{
    if (!strcmp(name, "vkGetInstanceProcAddr"))
        return (PFN_vkVoidFunction)find_for_instance;
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)find_for_device;
    if (!strcmp(name, "vkCreateInstance"))
        return (PFN_vkVoidFunction)create_instance;
    if (!strcmp(name, "vkCreateDevice"))
        return (PFN_vkVoidFunction)create_device;
    return find_in_instance ? find_in_instance(instance, name) : NULL;
}

VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr      = find_for_instance;
    pVersionStruct->pfnGetDeviceProcAddr        = find_for_device;
    return VK_SUCCESS;
}
