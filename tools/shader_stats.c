/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Prints what the driver of the first Vulkan device reports of compute shaders:
 * registers, spills, shared memory. docs/performance.md has the command.
 */

#include <stdio.h>
#include <stdlib.h>

#include <vulkan/vulkan.h>

#define MAX_WORDS      (1 << 20)
#define MAX_STATISTICS 64

#define LOAD(device, name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static void check(VkResult result, const char *what)
{
    if (result < 0) {
        fprintf(stderr, "Cannot %s: VkResult %d\n", what, result);
        exit(1);
    }
}

static VkDevice open_device(void)
{
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executable = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
    };
    VkPhysicalDeviceVulkan13Features v13 = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                             &executable };
    VkPhysicalDeviceVulkan12Features v12 = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                             &v13 };
    VkPhysicalDeviceVulkan11Features v11 = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                             &v12 };
    VkPhysicalDeviceFeatures2 features   = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11 };
    const VkApplicationInfo application = { VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_3 };
    const VkInstanceCreateInfo instance_info = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                 .pApplicationInfo = &application };
    const VkDeviceQueueCreateInfo queue = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = 1, .pQueuePriorities = &(float){ 1 } };
    const VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames =
            (const char *[]){ VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME },
    };
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;

    check(vkCreateInstance(&instance_info, NULL, &instance), "start Vulkan");
    check(vkEnumeratePhysicalDevices(instance, &(uint32_t) { 1 }, &physical), "find a device");
    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE; /* as in FFmpeg */
    check(vkCreateDevice(physical, &device_info, NULL, &device),
          "open a device that reports statistics");
    return device;
}

/* One that fits every pass. */
static VkPipelineLayout create_layout(VkDevice device)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        { 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 4, VK_SHADER_STAGE_COMPUTE_BIT },
        { 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 4, VK_SHADER_STAGE_COMPUTE_BIT },
    };
    const VkDescriptorSetLayoutCreateInfo set_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2,
        .pBindings = bindings,
    };
    VkDescriptorSetLayout set;
    const VkPipelineLayoutCreateInfo layout_info = {
        .sType                  = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount         = 1,
        .pSetLayouts            = &set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges    = &(VkPushConstantRange) { VK_SHADER_STAGE_COMPUTE_BIT, 0, 128 },
    };
    VkPipelineLayout layout;

    check(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set), "create a set layout");
    check(vkCreatePipelineLayout(device, &layout_info, NULL, &layout), "create a pipeline layout");
    return layout;
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const char *path)
{
    static uint32_t code[MAX_WORDS];
    VkShaderModuleCreateInfo module_info = { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .pCode = code };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = { VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                   .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main" },
        .layout = layout,
    };
    FILE *file = fopen(path, "rb");
    VkPipeline pipeline;

    if (!file) {
        perror(path);
        exit(1);
    }
    module_info.codeSize = fread(code, 1, sizeof(code), file);
    fclose(file);

    check(vkCreateShaderModule(device, &module_info, NULL, &info.stage.module), "load the SPIR-V");
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
          "compile it");
    return pipeline;
}

static void print_statistics(VkDevice device, VkPipeline pipeline)
{
    const VkPipelineExecutableInfoKHR info = { VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               .pipeline = pipeline };
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;

    for (int i = 0; i < MAX_STATISTICS; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){
            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR
        };
    check(LOAD(device, vkGetPipelineExecutableStatisticsKHR)(device, &info, &count, statistics),
          "read statistics");

    for (uint32_t i = 0; i < count; i++)
        if (statistics[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            printf("  %s: %llu", statistics[i].name, (unsigned long long)statistics[i].value.u64);
    printf("\n");
}

int main(int argc, char **argv)
{
    VkDevice device;
    VkPipelineLayout layout;

    if (argc < 2) {
        fprintf(stderr, "Usage: %s FILE.spv...\n", argv[0]);
        return 1;
    }

    device = open_device();
    layout = create_layout(device);
    for (int i = 1; i < argc; i++) {
        printf("%s", argv[i]);
        print_statistics(device, create_pipeline(device, layout, argv[i]));
    }
    return 0;
}
