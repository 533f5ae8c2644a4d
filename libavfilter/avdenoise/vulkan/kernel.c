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

#include "libavutil/avassert.h"
#include "libavutil/mem.h"
#include "libavutil/slicethread.h"

#include "kernel.h"

#define DEFAULT_COST   4
#define MAX_WORKGROUPS 65535 ///< along each side of a dispatch, on every device

struct AvdnKernel {
    FFVulkanShader shader;
    AvdnKernelInfo info;
    AvdnParameters parameters;
    int            link_error;
};

static int push_size(const AvdnKernelInfo *info)
{
    static_assert(AVDN_PUSH_GEOMETRY + sizeof(AvdnGeometry) == AVDN_PUSH_SIZE, "it comes last");
    return info->geometry ? AVDN_PUSH_SIZE : AVDN_PUSH_HEADER + info->args_size;
}

static int is_same(const AvdnKernel *kernel, const AvdnKernelInfo *info,
                   const AvdnParameters *parameters)
{
    int same = !strcmp(kernel->info.shader, info->shader) &&
               kernel->info.geometry == info->geometry;

    for (int i = 0; same && parameters->list[i].name; i++)
        same = kernel->parameters.list[i].value == parameters->list[i].value;
    return same;
}

static int describe(AvdnGpu *gpu, AvdnKernel *kernel)
{
    const VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const AvdnKernelInfo *info     = &kernel->info;
    int err;

    RET(ff_vk_shader_load(&kernel->shader, stage, NULL,
                          (uint32_t[]) { info->workgroup[0], info->workgroup[1], 1 }, 0));
    RET(ff_vk_shader_add_push_const(&kernel->shader, 0, push_size(info), stage));

    /* ff_vk_shader_load() ignores its last argument. Rows must be whole subgroups. */
    if (info->narrow && gpu->narrow && info->workgroup[0] % gpu->narrow == 0)
        kernel->shader.subgroup_info = (VkPipelineShaderStageRequiredSubgroupSizeCreateInfo) {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
            .requiredSubgroupSize = gpu->narrow,
        };

    /* Else the SPIR-V would be taken for a compressed one from the build. */
    kernel->shader.precompiled = 0;
    kernel->shader.name        = info->shader;

fail:
    return err;
}

int ff_avdn_kernel_create(AvdnGpu *gpu, AvdnKernel **created, const AvdnKernelInfo *info,
                          const AvdnParameters *parameters)
{
    AvdnKernel *kernel;

    for (int i = 0; i < gpu->nb_kernels; i++) {
        if (is_same(gpu->kernels[i], info, parameters)) {
            *created = gpu->kernels[i];
            return 0;
        }
    }

    kernel = av_mallocz(sizeof(*kernel));
    if (!kernel || av_dynarray_add_nofree(&gpu->kernels, &gpu->nb_kernels, kernel) < 0) {
        av_free(kernel);
        return AVERROR(ENOMEM);
    }

    kernel->parameters = *parameters;
    kernel->info       = *info;
    kernel->info.label = info->label ? info->label : info->shader;
    kernel->info.cost  = FFMAX(info->cost, DEFAULT_COST);
    for (int i = 0; i < 2; i++)
        kernel->info.area[i] = info->area[i] ? info->area[i] : info->workgroup[i];

    *created = kernel;
    return ff_avdn_queue_fail(&gpu->queue, describe(gpu, kernel));
}

static void link_job(void *arg, int job, int thread, int nb_jobs, int nb_threads)
{
    const AvdnGpu *gpu = arg;
    AvdnKernel *kernel = gpu->kernels[gpu->nb_kernels - 1 - job]; /* the slowest are made last */
    shaderc_compilation_result_t spirv;

    kernel->link_error = ff_avdn_compile(gpu->log, gpu->compiler,
                                         (const char *)ff_avdenoise_shaders_data,
                                         kernel->info.shader, &kernel->parameters, &spirv);
    if (kernel->link_error < 0)
        return;

    kernel->link_error = ff_vk_shader_link(gpu->vk, &kernel->shader,
                                           shaderc_result_get_bytes(spirv),
                                           shaderc_result_get_length(spirv), "main");
    shaderc_result_release(spirv);
}

/* With a cold cache, a driver would take seconds over these one after another. */
static int link_all(AvdnGpu *gpu, int count)
{
    AVSliceThread *threads;

    if (avpriv_slicethread_create(&threads, gpu, link_job, NULL, FFMIN(gpu->threads, count)) < 0)
        return AVERROR(ENOMEM);
    avpriv_slicethread_execute(threads, count, 0);
    avpriv_slicethread_free(&threads);
    return 0;
}

int ff_avdn_kernels_link(AvdnGpu *gpu)
{
    int err = 0;

    if (gpu->nb_linked < gpu->nb_kernels && !gpu->queue.error)
        RET(link_all(gpu, gpu->nb_kernels - gpu->nb_linked));

    for (; gpu->nb_linked < gpu->nb_kernels && !gpu->queue.error; gpu->nb_linked++)
        RET(gpu->kernels[gpu->nb_linked]->link_error);

fail:
    return ff_avdn_queue_fail(&gpu->queue, err);
}

void ff_avdn_kernels_free(AvdnGpu *gpu)
{
    for (int i = 0; i < gpu->nb_kernels; i++) {
        ff_vk_shader_free(gpu->vk, &gpu->kernels[i]->shader);
        av_free(gpu->kernels[i]);
    }
    av_freep(&gpu->kernels);
    gpu->nb_kernels = gpu->nb_linked = 0;
}

void ff_avdn_kernel_label(AvdnKernel *kernel, const char *label)
{
    kernel->info.label = label;
}

/** Some workgroups of a dispatch. */
typedef struct Part {
    AvdnKernel *kernel;
    int         count[3];
    uint8_t     push[AVDN_PUSH_SIZE];
} Part;

static int emit_part(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    Part *part         = command->data;
    AvdnKernel *kernel = part->kernel;

    ff_vk_exec_bind_shader(vk, exec, &kernel->shader);
    ff_vk_shader_update_push_const(vk, exec, &kernel->shader, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                   push_size(&kernel->info), part->push);
    vk->vkfn.CmdDispatch(exec->buf, part->count[0], part->count[1], part->count[2]);
    return 0;
}

/* Runs count[0] x count[1] x count[2] workgroups, from first[0], first[1] on. */
static void add_part(AvdnQueue *queue, AvdnKernel *kernel, const void *args,
                     const int32_t first[2], const int count[3], int64_t cost, int continued)
{
    const AvdnKernelInfo *info = &kernel->info;
    Part *part;

    part = ff_avdn_queue_add(queue, &(AvdnCommand) {
        .emit      = emit_part,
        .label     = info->label,
        .cost      = cost,
        .size      = sizeof(*part),
        .continued = continued,
    });
    if (!part)
        return;

    static_assert(AVDN_PUSH_HEADER == sizeof(int32_t[2]), "the header is the first workgroup");
    *part = (Part) { .kernel = kernel, .count = { count[0], count[1], count[2] } };
    memcpy(part->push, first, AVDN_PUSH_HEADER);
    memcpy(part->push + AVDN_PUSH_HEADER, args, info->args_size);
    if (info->geometry)
        memcpy(part->push + AVDN_PUSH_GEOMETRY, info->geometry, sizeof(*info->geometry));
}

void ff_avdn_dispatch(AvdnGpu *gpu, AvdnKernel *kernel, const void *args,
                      int width, int height, int depth)
{
    const AvdnKernelInfo *info = &kernel->info;
    const int columns          = (width + info->area[0] - 1) / info->area[0];
    const int rows             = (height + info->area[1] - 1) / info->area[1];
    const int64_t cost = (int64_t)info->workgroup[0] * info->workgroup[1] * depth * info->cost;

    /* A part is whole rows of workgroups; or a piece of one, if that is over the budget. */
    const int64_t affordable = FFMAX(gpu->queue.budget / cost, 1);
    const int part_columns   = FFMIN3(affordable, columns, MAX_WORKGROUPS);
    const int part_rows      = FFMIN3(affordable / part_columns, rows, MAX_WORKGROUPS);

    av_assert1(gpu->queue.hazards.nb_uses);
    ff_avdn_kernels_link(gpu);

    for (int y = 0; y < rows; y += part_rows) {
        for (int x = 0; x < columns; x += part_columns) {
            const int count[3] = {
                FFMIN(part_columns, columns - x), FFMIN(part_rows, rows - y), depth,
            };
            add_part(&gpu->queue, kernel, args, (const int32_t[]) { x, y }, count,
                     cost * count[0] * count[1], x + count[0] < columns || y + count[1] < rows);
        }
    }
}
