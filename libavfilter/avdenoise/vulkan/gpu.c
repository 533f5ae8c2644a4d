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

#include <stdarg.h>

#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "libavutil/slicethread.h"

#include "compat.h"
#include "compiler.h"
#include "gpu.h"

/* Submissions in flight. */
#define NB_CONTEXTS 6

#define SHARED_MEMORY    32768
#define MAX_INVOCATIONS  256

/* Thousands of operations in a dispatch: 5 ms at 15 TFLOP/s, so that a card
 * fifty times slower is still far from a desktop's two-second watchdog. */
#define DISPATCH_BUDGET (75 * 1000 * 1000)
#define DEFAULT_COST    4

#define STAGES (VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT)
#define WRITES (VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT)

struct AvdnPass {
    FFVulkanShader shader;
    AvdnPassInfo   info;
    uint64_t       bound; ///< ticket of the submission that has its descriptors

    /* Until it is linked. */
    shaderc_compilation_result_t spirv;
    int                          link_error;
};

static int check_device(AvdnGpu *gpu)
{
    const FFVulkanContext *vk = gpu->vk;
    const VkSubgroupFeatureFlags subgroups      = vk->props_11.subgroupSupportedOperations;
    const VkPhysicalDeviceLimits *limits        = &vk->props.properties.limits;
    const VkPhysicalDeviceFeatures2 *enabled    = &vk->hwctx->device_features;
    const VkPhysicalDeviceVulkan11Features *v11 =
        ff_vk_find_struct(enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    const VkPhysicalDeviceVulkan12Features *v12 =
        ff_vk_find_struct(enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const struct {
        int         met;
        const char *name;
    } needs[] = {
        { v11 && v11->storageBuffer16BitAccess,                      "storageBuffer16BitAccess"             },
        { v12 && v12->storageBuffer8BitAccess,                       "storageBuffer8BitAccess"              },
        { v12 && v12->bufferDeviceAddress,                           "bufferDeviceAddress"                  },
        { v12 && v12->scalarBlockLayout,                             "scalarBlockLayout"                    },
        { enabled->features.shaderStorageImageWriteWithoutFormat,    "shaderStorageImageWriteWithoutFormat" },
        { subgroups & VK_SUBGROUP_FEATURE_SHUFFLE_BIT,               "subgroup shuffles"                    },
        { subgroups & VK_SUBGROUP_FEATURE_VOTE_BIT,                  "subgroup votes"                       },
        { vk->props_11.subgroupSize >= 4,                            "subgroups of 4 or more"               },
        { limits->maxComputeSharedMemorySize >= SHARED_MEMORY,       "32 KiB of workgroup memory"           },
        { limits->maxComputeWorkGroupInvocations >= MAX_INVOCATIONS, "workgroups of 256"                    },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(needs); i++) {
        if (!needs[i].met) {
            av_log(gpu->log, AV_LOG_ERROR, "%s lacks %s. Update its driver, or choose another "
                   "device with -init_hw_device vulkan:N.\n", vk->props.properties.deviceName, needs[i].name);
            return AVERROR(ENOTSUP);
        }
    }

    gpu->has_half = v12->shaderFloat16;
    return 0;
}

int ff_avdn_gpu_init(AvdnGpu *gpu, void *log, FFVulkanContext *vk, int profile)
{
    const AVVulkanDeviceQueueFamily *family = ff_vk_qf_find(vk, VK_QUEUE_COMPUTE_BIT, 0);
    AVVulkanDeviceQueueFamily one_queue;
    int err;

    *gpu = (AvdnGpu) { .log = log, .vk = vk };

    if (!family) {
        av_log(log, AV_LOG_ERROR, "The device has no compute queue. Choose another "
               "with -init_hw_device vulkan:N.\n");
        return AVERROR(ENOTSUP);
    }
    RET(check_device(gpu));

    one_queue     = *family;
    one_queue.num = 1;
    RET(ff_vk_exec_pool_init(vk, &one_queue, &gpu->pool, NB_CONTEXTS, profile ? AVDN_PROFILE_MARKS : 0,
                             VK_QUERY_TYPE_TIMESTAMP, 1, NULL));

    gpu->compiler = shaderc_compiler_initialize();
    gpu->profile  = profile ? ff_avdn_profile_alloc(vk, NB_CONTEXTS) : NULL;
    if (!gpu->compiler || (profile && !gpu->profile))
        err = AVERROR(ENOMEM);

fail:
    return err;
}

void ff_avdn_gpu_stop(AvdnGpu *gpu)
{
    if (gpu->exec)
        ff_vk_exec_discard_deps(gpu->vk, gpu->exec);
    gpu->exec = NULL;

    for (; gpu->completed < gpu->submitted; gpu->completed++) {
        FFVkExecContext *exec = &gpu->pool.contexts[gpu->completed % NB_CONTEXTS];
        ff_vk_exec_wait(gpu->vk, exec);
        ff_avdn_profile_collect(gpu->profile, exec);
    }
}

void ff_avdn_gpu_uninit(AvdnGpu *gpu)
{
    /* A pool that failed to start has freed itself. */
    if (gpu->pool.pool_size)
        ff_vk_exec_pool_free(gpu->vk, &gpu->pool);

    for (int i = 0; i < gpu->nb_passes; i++) {
        ff_vk_shader_free(gpu->vk, &gpu->passes[i]->shader);
        shaderc_result_release(gpu->passes[i]->spirv);
        av_free(gpu->passes[i]);
    }
    av_free(gpu->passes);
    av_free(gpu->profile);
    if (gpu->compiler)
        shaderc_compiler_release(gpu->compiler);
    *gpu = (AvdnGpu) { 0 };
}

/* Keeps the first error, and returns it. */
static int keep_error(AvdnGpu *gpu, int err)
{
    if (err < 0 && !gpu->error)
        gpu->error = err;
    return gpu->error;
}

static void barrier(AvdnGpu *gpu, VkPipelineStageFlags2 stages, VkAccessFlags2 access,
                    const VkImageMemoryBarrier2 *images, int nb_images)
{
    const VkMemoryBarrier2 memory = {
        .sType         = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask  = STAGES,
        .srcAccessMask = WRITES,
        .dstStageMask  = stages,
        .dstAccessMask = access,
    };

    gpu->vk->vkfn.CmdPipelineBarrier2(gpu->exec->buf, &(VkDependencyInfo) {
        .sType                   = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount      = !nb_images,
        .pMemoryBarriers         = &memory,
        .imageMemoryBarrierCount = nb_images,
        .pImageMemoryBarriers    = images,
    });
}

uint64_t ff_avdn_gpu_ticket(const AvdnGpu *gpu)
{
    return gpu->submitted + !!gpu->exec;
}

int ff_avdn_gpu_submit(AvdnGpu *gpu)
{
    if (!gpu->exec)
        return gpu->error;

    if (!gpu->error) {
        barrier(gpu, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT, NULL, 0);
        keep_error(gpu, ff_vk_exec_submit(gpu->vk, gpu->exec));
    }
    if (gpu->error)
        ff_vk_exec_discard_deps(gpu->vk, gpu->exec);
    else
        gpu->submitted++;
    gpu->exec = NULL;
    return gpu->error;
}

int ff_avdn_gpu_end(AvdnGpu *gpu, int err)
{
    keep_error(gpu, err);
    return ff_avdn_gpu_submit(gpu);
}

int ff_avdn_gpu_wait(AvdnGpu *gpu, uint64_t ticket)
{
    if (ticket > gpu->submitted)
        ff_avdn_gpu_submit(gpu);

    while (!gpu->error && gpu->completed < ticket) {
        FFVkExecContext *exec = &gpu->pool.contexts[gpu->completed % NB_CONTEXTS];

        if (gpu->vk->vkfn.WaitForFences(gpu->vk->hwctx->act_dev, 1, &exec->fence,
                                        VK_TRUE, UINT64_MAX) != VK_SUCCESS)
            return keep_error(gpu, AVERROR_EXTERNAL);

        /* At once: the frames may belong to a decoder's fixed pool. */
        ff_vk_exec_discard_deps(gpu->vk, exec);
        ff_avdn_profile_collect(gpu->profile, exec);
        gpu->completed++;
    }
    return gpu->error;
}

static int start_recording(AvdnGpu *gpu)
{
    if (gpu->exec || gpu->error)
        return gpu->error;

    if (gpu->submitted >= NB_CONTEXTS && ff_avdn_gpu_wait(gpu, gpu->submitted + 1 - NB_CONTEXTS) < 0)
        return gpu->error;

    /* Starting resets the fence. Should the submission never come, freeing
     * the pool must not wait for it. */
    gpu->exec                 = ff_vk_exec_get(gpu->vk, &gpu->pool);
    gpu->exec->had_submission = 0;
    if (!keep_error(gpu, ff_vk_exec_start(gpu->vk, gpu->exec)))
        ff_avdn_profile_mark(gpu->profile, gpu->exec, NULL);
    return gpu->error;
}

static int start_command(AvdnGpu *gpu)
{
    if (!start_recording(gpu) && !gpu->alongside)
        barrier(gpu, STAGES, WRITES | VK_ACCESS_2_SHADER_READ_BIT, NULL, 0);
    gpu->alongside = 0;
    return gpu->error;
}

void ff_avdn_gpu_alongside(AvdnGpu *gpu)
{
    gpu->alongside = 1;
}

void ff_avdn_gpu_clear(AvdnGpu *gpu, const AVBufferRef *buffer)
{
    if (start_command(gpu))
        return;
    gpu->vk->vkfn.CmdFillBuffer(gpu->exec->buf, ((const FFVkBuffer *)buffer->data)->buf, 0, VK_WHOLE_SIZE, 0);
    ff_avdn_profile_mark(gpu->profile, gpu->exec, "clear");
}

void ff_avdn_gpu_write(AvdnGpu *gpu, const AVBufferRef *buffer, const void *data, size_t size)
{
    if (start_command(gpu))
        return;
    gpu->vk->vkfn.CmdUpdateBuffer(gpu->exec->buf, ((const FFVkBuffer *)buffer->data)->buf, 0, size, data);
    ff_avdn_profile_mark(gpu->profile, gpu->exec, "clear");
}

static int describe_pass(AvdnGpu *gpu, AvdnPass *pass, int nb_images)
{
    const AvdnPassInfo *info = &pass->info;
    const FFVulkanDescriptorSetBinding bindings[] = {
        { .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .stages = VK_SHADER_STAGE_COMPUTE_BIT, .elems = nb_images },
        { .type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .stages = VK_SHADER_STAGE_COMPUTE_BIT, .elems = nb_images },
    };
    int err;

    RET(ff_vk_shader_load(&pass->shader, VK_SHADER_STAGE_COMPUTE_BIT, NULL,
                          (uint32_t[]) { info->group[0], info->group[1], 1 }, 0));
    RET(ff_vk_shader_add_push_const(&pass->shader, 0, AVDN_PUSH_HEADER + info->args_size,
                                    VK_SHADER_STAGE_COMPUTE_BIT));
    if (info->frames)
        RET(ff_avdn_add_descriptor_set(gpu->vk, &pass->shader, bindings, info->frames));

    /* Else the SPIR-V would be taken for a compressed one from the build. */
    pass->shader.precompiled = 0;
    pass->shader.name        = info->shader;

fail:
    return err;
}

static void link_job(void *priv, int job, int thread, int nb_jobs, int nb_threads)
{
    const AvdnGpu *gpu = priv;
    AvdnPass *pass     = gpu->passes[gpu->nb_passes - 1 - job]; /* the slowest come last */

    pass->link_error = ff_vk_shader_link(gpu->vk, &pass->shader, shaderc_result_get_bytes(pass->spirv),
                                         shaderc_result_get_length(pass->spirv), "main");
}

int ff_avdn_gpu_link(AvdnGpu *gpu)
{
    const int count        = gpu->nb_passes - gpu->nb_linked;
    AVSliceThread *threads = NULL;
    int err                = 0;

    if (!count || gpu->error)
        return gpu->error;

    /* With a cold cache a driver takes seconds over these, one after another. */
    if (avpriv_slicethread_create(&threads, gpu, link_job, NULL, 0) > 0)
        avpriv_slicethread_execute(threads, count, 0);
    else
        for (int job = 0; job < count; job++)
            link_job(gpu, job, 0, count, 1);
    avpriv_slicethread_free(&threads);

    for (; gpu->nb_linked < gpu->nb_passes; gpu->nb_linked++) {
        AvdnPass *pass = gpu->passes[gpu->nb_linked];

        shaderc_result_release(pass->spirv);
        pass->spirv = NULL;
        RET(pass->link_error);
        RET(ff_vk_shader_register_exec(gpu->vk, &gpu->pool, &pass->shader));
    }

fail:
    return keep_error(gpu, err);
}

int ff_avdn_pass_create(AvdnGpu *gpu, AvdnPass **created, const AvdnPlan *plan,
                        const AvdnPassInfo *info, const char *macros, ...)
{
    AvdnPass *pass = av_mallocz(sizeof(*pass));
    char list[512];
    va_list values;
    int err;

    if (!pass || av_dynarray_add_nofree(&gpu->passes, &gpu->nb_passes, pass) < 0) {
        av_free(pass);
        return AVERROR(ENOMEM);
    }

    pass->info       = *info;
    pass->info.label = info->label ? info->label : info->shader;
    pass->info.cost  = FFMAX(info->cost, DEFAULT_COST);
    for (int i = 0; i < 2; i++)
        pass->info.area[i] = info->area[i] ? info->area[i] : info->group[i];

    va_start(values, macros);
    vsnprintf(list, sizeof(list), macros, values);
    va_end(values);
    av_strlcatf(list, sizeof(list), " ARGS=%s GROUP_X=%d GROUP_Y=%d HALF=%d", info->args, info->group[0],
                info->group[1], plan->allow_half && gpu->has_half);

    *created = pass;
    RET(ff_avdn_compile(gpu->log, gpu->compiler, plan, info->shader, list, &pass->spirv));
    RET(describe_pass(gpu, pass, plan->format.nb_images));
    return 0;

fail:
    gpu->error = err;
    return err;
}

static int bind_frame(AvdnGpu *gpu, AvdnPass *pass, int binding, AVFrame *frame, int needs_barrier)
{
    VkImageView views[AV_NUM_DATA_POINTERS];
    VkImageMemoryBarrier2 barriers[AV_NUM_DATA_POINTERS];
    int nb_barriers = 0;
    int err;

    RET(ff_vk_exec_add_dep_frame(gpu->vk, gpu->exec, frame, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT));
    RET(ff_vk_create_imageviews(gpu->vk, gpu->exec, views, frame, FF_VK_REP_FLOAT));

    if (needs_barrier) {
        /* On a device with one family, any other would ask for a change of owner. */
        const int owned = ((const AVVkFrame *)frame->data[0])->queue_family[0] == gpu->exec->qf;

        ff_vk_frame_barrier(gpu->vk, gpu->exec, frame, barriers, &nb_barriers,
                            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                            VK_ACCESS_2_SHADER_READ_BIT | (binding ? 0 : VK_ACCESS_2_SHADER_WRITE_BIT),
                            VK_IMAGE_LAYOUT_GENERAL, owned ? gpu->exec->qf : VK_QUEUE_FAMILY_IGNORED);
        barrier(gpu, 0, 0, barriers, nb_barriers);
    }
    ff_vk_shader_update_img_array(gpu->vk, gpu->exec, &pass->shader, frame, views, 0, binding,
                                  VK_IMAGE_LAYOUT_GENERAL, VK_NULL_HANDLE);

fail:
    return err;
}

void ff_avdn_pass_bind(AvdnGpu *gpu, AvdnPass *pass, AVFrame *destination, AVFrame *source)
{
    /* Without push descriptors, a shader has one set in each submission. */
    if (pass->bound > gpu->submitted)
        ff_avdn_gpu_submit(gpu);
    if (ff_avdn_gpu_link(gpu) || start_recording(gpu))
        return;

    pass->bound = ff_avdn_gpu_ticket(gpu);
    if (!keep_error(gpu, bind_frame(gpu, pass, 0, destination, 1)) && source)
        keep_error(gpu, bind_frame(gpu, pass, 1, source, source != destination));
}

void ff_avdn_pass_run(AvdnGpu *gpu, AvdnPass *pass, const void *args, int width, int height, int depth)
{
    const AvdnPassInfo *info = &pass->info;
    const int columns        = (width + info->area[0] - 1) / info->area[0];
    const int rows           = (height + info->area[1] - 1) / info->area[1];
    const int64_t row_cost   = (int64_t)columns * depth * info->group[0] * info->group[1] * info->cost;
    const int band           = (int)FFMAX(DISPATCH_BUDGET / FFMAX(row_cost, 1), 1);
    uint32_t push[32]        = { 0 };

    if (ff_avdn_gpu_link(gpu) || start_command(gpu))
        return;

    memcpy((uint8_t *)push + AVDN_PUSH_HEADER, args, info->args_size);
    ff_vk_exec_bind_shader(gpu->vk, gpu->exec, &pass->shader);
    for (int row = 0; row < rows; row += band) {
        push[0] = row;
        ff_vk_shader_update_push_const(gpu->vk, gpu->exec, &pass->shader, VK_SHADER_STAGE_COMPUTE_BIT,
                                       0, AVDN_PUSH_HEADER + info->args_size, push);
        gpu->vk->vkfn.CmdDispatch(gpu->exec->buf, columns, FFMIN(band, rows - row), depth);
    }
    ff_avdn_profile_mark(gpu->profile, gpu->exec, info->label);
}
