/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Starts the filter on the first Vulkan device, and prints what the driver reports
 * of each kernel: registers, spills, instructions. shader_stats.py runs this.
 *
 * The linker sends the filter's calls of ff_vk_shader_link() here. Each kernel gets
 * a line of "name=value" fields between tabs. A line with the CPU time of all else,
 * which is mostly libshaderc, ends each set of options.
 */

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <vulkan/vulkan.h>

#include "libavfilter/avfilter.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/mem.h"
#include "libavutil/vulkan.h"

#define MAX_STATISTICS 64

#define LOAD(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

/** A kernel that has been compiled. Presets share most of theirs. */
typedef struct Known {
    struct Known *next;
    char         *report;
    size_t        size;
    char          spirv[];
} Known;

static VkDevice         device;
static VkPipelineLayout layout;
static Known           *known;
static const char      *pattern;
static double           driver_seconds;

static void check(int result, const char *what)
{
    if (result < 0) {
        fprintf(stderr, "Cannot %s: error %d\n", what, result);
        exit(EXIT_FAILURE);
    }
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* FFmpeg's own device does not turn statistics on. */
static void open_device(void)
{
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executable = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
    };
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
        .pNext = &executable,
    };
    VkPhysicalDeviceVulkan13Features v13 = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                             &matrix };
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
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .ppEnabledExtensionNames = (const char *[]) {
            VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
            VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME,
        },
    };
    VkInstance instance;
    VkPhysicalDevice physical;

    check(vkCreateInstance(&instance_info, NULL, &instance), "start Vulkan");
    check(vkEnumeratePhysicalDevices(instance, &(uint32_t) { 1 }, &physical), "find a device");
    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE; /* as in FFmpeg */
    device_info.enabledExtensionCount    = 1 + matrix.cooperativeMatrix;
    check(vkCreateDevice(physical, &device_info, NULL, &device),
          "open a device that reports statistics");
}

/* One that fits every kernel. */
static void create_layout(void)
{
    const VkPipelineLayoutCreateInfo layout_info = {
        .sType                  = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges    = &(VkPushConstantRange) { VK_SHADER_STAGE_COMPUTE_BIT, 0, 128 },
    };

    check(vkCreatePipelineLayout(device, &layout_info, NULL, &layout), "create a pipeline layout");
}

static VkPipeline create_pipeline(const FFVulkanShader *shader, const Known *kernel)
{
    const VkShaderModuleCreateInfo module_info = {
        .sType    = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = kernel->size,
        .pCode    = (const uint32_t *)kernel->spirv,
    };
    VkComputePipelineCreateInfo info = {
        .sType  = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags  = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .layout = layout,
        .stage  = {
            .sType               = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage               = VK_SHADER_STAGE_COMPUTE_BIT,
            .pName               = "main",
            .pSpecializationInfo = shader->specialization_info,
        },
    };
    VkPipeline pipeline;

    if (shader->subgroup_info.requiredSubgroupSize) {
        info.stage.pNext = &shader->subgroup_info;
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    check(vkCreateShaderModule(device, &module_info, NULL, &info.stage.module), "load the SPIR-V");
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
          "compile it");
    return pipeline;
}

static void add_statistics(AVBPrint *report, VkPipeline pipeline)
{
    const VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline,
    };
    VkPipelineExecutablePropertiesKHR properties = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR,
    };
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;

    for (int i = 0; i < MAX_STATISTICS; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR) {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR,
        };
    check(LOAD(vkGetPipelineExecutableStatisticsKHR)(device, &info, &count, statistics),
          "read statistics");
    check(LOAD(vkGetPipelineExecutablePropertiesKHR)(device, &(VkPipelineInfoKHR) {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline,
    }, &(uint32_t) { 1 }, &properties), "read properties");

    av_bprintf(report, "\tlanes=%" PRIu32, properties.subgroupSize);
    for (uint32_t i = 0; i < count; i++)
        if (statistics[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            av_bprintf(report, "\t%s=%" PRIu64, statistics[i].name, statistics[i].value.u64);
}

static const Known *compile(const FFVulkanShader *shader, const char *spirv, size_t size)
{
    const double start = cpu_seconds();
    AVBPrint report;
    VkPipeline pipeline;
    Known *kernel;

    for (kernel = known; kernel; kernel = kernel->next)
        if (kernel->size == size && !memcmp(kernel->spirv, spirv, size))
            return kernel;

    kernel = av_malloc(sizeof(*kernel) + size);
    check(kernel ? 0 : AVERROR(ENOMEM), "allocate");
    *kernel = (Known) { .next = known, .size = size };
    memcpy(kernel->spirv, spirv, size);

    pipeline        = create_pipeline(shader, kernel);
    driver_seconds += cpu_seconds() - start;

    av_bprint_init(&report, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&report, "kernel=%s\tseconds=%f", shader->name, cpu_seconds() - start);
    add_statistics(&report, pipeline);
    check(av_bprint_finalize(&report, &kernel->report), "allocate");
    return known = kernel;
}

int __wrap_ff_vk_shader_link(FFVulkanContext *vk, FFVulkanShader *shader, const char *spirv,
                             size_t size, const char *entry);

/* No frame is ever sent, so the filter does not miss its kernels. */
int __wrap_ff_vk_shader_link(FFVulkanContext *vk, FFVulkanShader *shader, const char *spirv,
                             size_t size, const char *entry)
{
    if (!fnmatch(pattern, shader->name, 0))
        puts(compile(shader, spirv, size)->report);
    return 0;
}

static void start_filter(AVBufferRef *vulkan, const char *format, const char *options)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    char *chain          = av_asprintf("buffer=video_size=1920x1080:pix_fmt=%s:time_base=1/25,"
                                       "avdenoise_vulkan@it=%s,buffersink", format, options);
    const double start   = cpu_seconds() - driver_seconds;

    check(graph && chain ? 0 : AVERROR(ENOMEM), "allocate");
    graph->nb_threads = 1;
    check(avfilter_graph_parse_ptr(graph, chain, NULL, NULL, NULL), "parse the options");
    avfilter_graph_get_filter(graph, "avdenoise_vulkan@it")->hw_device_ctx = av_buffer_ref(vulkan);
    check(avfilter_graph_config(graph, NULL), "start the filter");
    printf("options=%s\tseconds=%f\n", options, cpu_seconds() - driver_seconds - start);

    avfilter_graph_free(&graph);
    av_free(chain);
}

int main(int argc, char **argv)
{
    AVBufferRef *vulkan;

    if (argc < 4) {
        fprintf(stderr, "Usage: shader_stats KERNEL-PATTERN PIXEL-FORMAT OPTIONS...\n");
        return EXIT_FAILURE;
    }

    pattern = argv[1];
    open_device();
    create_layout();
    check(av_hwdevice_ctx_create(&vulkan, AV_HWDEVICE_TYPE_VULKAN, "0", NULL, 0), "open a device");
    for (int i = 3; i < argc; i++)
        start_filter(vulkan, argv[2], argv[i]);
    av_buffer_unref(&vulkan);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
