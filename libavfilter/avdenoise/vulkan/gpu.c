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

#include "gpu.h"
#include "kernel.h"

#define SHARED_MEMORY 32768
#define VENDOR_INTEL  0x8086

static int refuse(AvdnGpu *gpu, const char *missing)
{
    av_log(gpu->log, AV_LOG_ERROR, "%s lacks %s. Update its driver, or choose another device with "
           "-init_hw_device vulkan:N.\n", gpu->vk->props.properties.deviceName, missing);
    return AVERROR(ENOTSUP);
}

static int find_matrix(const FFVulkanContext *vk)
{
    int side = 0;

    /* A CPU only imitates them, and takes most of a minute to compile that. */
    if (vk->props.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return 0;

    for (int i = 0; i < vk->coop_mat_props_nb; i++) {
        const VkCooperativeMatrixPropertiesKHR *m = &vk->coop_mat_props[i];
        const VkComponentTypeKHR half             = VK_COMPONENT_TYPE_FLOAT16_KHR;

        if (m->AType == half && m->BType == half && m->CType == half && m->ResultType == half &&
            m->scope == VK_SCOPE_SUBGROUP_KHR && m->NSize == m->MSize && m->KSize == m->MSize &&
            (m->MSize == 8 || m->MSize == 16) && vk->props_11.subgroupSize <= 4 * m->MSize)
            side = FFMAX(side, m->MSize);
    }
    return side;
}

/* Intel's compiler makes code for each size of subgroup, and drops what lacks registers. */
static int find_narrow(const FFVulkanContext *vk, const VkPhysicalDeviceVulkan13Features *v13,
                       const VkPhysicalDeviceVulkan13Properties *props_13)
{
    const int size = props_13->minSubgroupSize;

    if (vk->props.properties.vendorID != VENDOR_INTEL || !v13 || !v13->subgroupSizeControl ||
        !v13->computeFullSubgroups ||
        !(props_13->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        return 0;
    return props_13->maxComputeWorkgroupSubgroups >= AVDN_MAX_INVOCATIONS / size ? size : 0;
}

/* Frames are cropped from padded images, so it must copy any number of texels. */
static const AVVulkanDeviceQueueFamily *find_copy_family(FFVulkanContext *vk)
{
    const AVVulkanDeviceQueueFamily *family = ff_vk_qf_find(vk, VK_QUEUE_TRANSFER_BIT, 0);
    const VkQueueFamilyProperties *props;

    if (!family)
        return NULL;

    props = &vk->qf_props[family->idx].queueFamilyProperties;
    return !(props->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) &&
           props->minImageTransferGranularity.width == 1 &&
           props->minImageTransferGranularity.height == 1 ? family : NULL;
}

static int check_features(AvdnGpu *gpu, const VkPhysicalDeviceVulkan13Properties *props_13)
{
    const FFVulkanContext *vk                   = gpu->vk;
    const VkSubgroupFeatureFlags subgroups      = vk->props_11.subgroupSupportedOperations;
    const VkPhysicalDeviceLimits *limits        = &vk->props.properties.limits;
    const VkPhysicalDeviceFeatures2 *enabled    = &vk->hwctx->device_features;
    const VkPhysicalDeviceVulkan11Features *v11 =
        ff_vk_find_struct(enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    const VkPhysicalDeviceVulkan12Features *v12 =
        ff_vk_find_struct(enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceVulkan13Features *v13 =
        ff_vk_find_struct(enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const uint32_t invocations = FFMIN(limits->maxComputeWorkGroupInvocations,
                                       limits->maxComputeWorkGroupSize[0]);
    const struct {
        int         met;
        const char *name;
    } needs[] = {
        { v11 && v11->storageBuffer16BitAccess,                "storageBuffer16BitAccess"   },
        { v12 && v12->storageBuffer8BitAccess,                 "storageBuffer8BitAccess"    },
        { v12 && v12->bufferDeviceAddress,                     "bufferDeviceAddress"        },
        { v12 && v12->scalarBlockLayout,                       "scalarBlockLayout"          },
        { subgroups & VK_SUBGROUP_FEATURE_SHUFFLE_BIT,         "subgroup shuffles"          },
        { subgroups & VK_SUBGROUP_FEATURE_VOTE_BIT,            "subgroup votes"             },
        { props_13->minSubgroupSize >= 4,                      "subgroups of 4 or more"     },
        { limits->maxComputeSharedMemorySize >= SHARED_MEMORY, "32 KiB of workgroup memory" },
        { invocations >= AVDN_MAX_INVOCATIONS,                 "workgroups of 256"          },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(needs); i++)
        if (!needs[i].met)
            return refuse(gpu, needs[i].name);

    /* Intel's GPUs work on each half by itself, so pairs of them only make the code longer. */
    gpu->has_half   = v12->shaderFloat16 && vk->props.properties.vendorID != VENDOR_INTEL;
    gpu->has_dot    = v13 && v13->shaderIntegerDotProduct;
    gpu->matrix     = v12->vulkanMemoryModel ? find_matrix(vk) : 0;
    gpu->narrow     = find_narrow(vk, v13, props_13);
    gpu->max_buffer = FFMIN(vk->props_11.maxMemoryAllocationSize, props_13->maxBufferSize);
    return 0;
}

int ff_avdn_gpu_init(AvdnGpu *gpu, void *log, FFVulkanContext *vk, int threads, int profile)
{
    const AVVulkanDeviceQueueFamily *family     = ff_vk_qf_find(vk, VK_QUEUE_COMPUTE_BIT, 0);
    VkPhysicalDeviceVulkan13Properties props_13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
    };
    int err;

    *gpu = (AvdnGpu) { .log = log, .vk = vk, .threads = threads };

    if (vk->props.properties.apiVersion < VK_API_VERSION_1_3)
        return refuse(gpu, "Vulkan 1.3");
    /* Debian 12's leaves whole planes as they were, and reports no error. */
    if (vk->driver_props.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
        vk->props.properties.apiVersion < VK_MAKE_API_VERSION(0, 1, 3, 277))
        return refuse(gpu, "Vulkan 1.3.277");
    if (!family)
        return refuse(gpu, "a compute queue");

    vk->vkfn.GetPhysicalDeviceProperties2(vk->hwctx->phys_dev, &(VkPhysicalDeviceProperties2) {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &props_13,
    });
    RET(check_features(gpu, &props_13));
    gpu->copy_family = find_copy_family(vk);

    /* FFmpeg passes a required size of subgroup on to pipelines, but not to shader objects. */
    if (gpu->narrow)
        vk->extensions &= ~FF_VK_EXT_SHADER_OBJECT;

    RET(ff_avdn_queue_init(&gpu->queue, vk, family, profile));

    gpu->compiler = shaderc_compiler_initialize();
    if (!gpu->compiler)
        err = AVERROR(ENOMEM);

fail:
    return err;
}

void ff_avdn_gpu_uninit(AvdnGpu *gpu)
{
    ff_avdn_queue_uninit(&gpu->queue);
    ff_avdn_kernels_free(gpu);
    if (gpu->compiler)
        shaderc_compiler_release(gpu->compiler);
    *gpu = (AvdnGpu) { 0 };
}
