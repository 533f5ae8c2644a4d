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
 * What the runtime does for drivers other than lavapipe, and the guards round its buffers.
 */

#include <signal.h>

#include "libavfilter/avdenoise/hwframes.h"
#include "libavutil/pixdesc.h"

#include "bench.h"
#include "spy.h"

#define VENDOR_INTEL 0x8086
#define WORDS        100

typedef struct PeekArgs {
    AvdnAddress words;
    int32_t     index;
} PeekArgs;

/* Its first lane copies a word to the start of the buffer. */
static const char peek[] =
    "#include \"layout.h\"\n"
    "struct Args { AvdnAddress words; int index; };\n"
    "#define ARGS Args\n"
    "#define WORKGROUP 32, 1\n"
    "#include \"kernel.glsl\"\n"
    "void main() { if (invocation().x == 0) Words(args.words).v[0] = "
    "Words(args.words).v[args.index]; }\n";

static void expect_peek(AvdnGpu *gpu, int index)
{
    static const AvdnKernelInfo info = {
        .shader = "peek", AVDN_ARGS(PeekArgs), .workgroup = { 32, 1 }, .narrow = 1,
    };
    uint32_t words[WORDS];
    AvdnKernel *kernel;

    for (int i = 0; i < WORDS; i++)
        words[i] = 1000 + i;
    const AVBufferRef *buffer = bench_buffer(words, sizeof(words));

    spy_add_shader("peek.comp.glsl", peek);
    ck_assert_int_eq(ff_avdn_kernel_create(gpu, &kernel, &info, &(AvdnParameters){ 0 }), 0);
    ff_avdn_dispatch(gpu, kernel, &(PeekArgs){ ff_avdn_changes(gpu, buffer), index }, 1, 1, 1);
    ck_assert_int_eq(ff_avdn_queue_wait(&gpu->queue, ff_avdn_queue_ticket(&gpu->queue)), 0);
    if (index >= 0 && index < WORDS)
        ck_assert_int_eq(*(const uint32_t *)bench_download(buffer), 1000 + index);
}

static void open_bench(void)
{
    bench_open("peek", "", AV_PIX_FMT_GRAY8, 16, 16, -1);
}

START_TEST(a_read_one_word_outside_a_buffer_faults)
{
    const char *side = getenv("AVDENOISE_GUARD");

    expect_peek(&bench.gpu, side && !strcmp(side, "start") ? -1 : WORDS);
}
END_TEST

static PFN_vkCreateComputePipelines create_pipelines;
static int required_size;

static VKAPI_ATTR VkResult VKAPI_CALL spy_pipelines(VkDevice dev, VkPipelineCache cache, uint32_t n,
                                                    const VkComputePipelineCreateInfo *info,
                                                    const VkAllocationCallbacks *host,
                                                    VkPipeline *pipelines)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *size = info->stage.pNext;

    required_size = size ? (int)size->requiredSubgroupSize : 0;
    return create_pipelines(dev, cache, n, info, host, pipelines);
}

/* Lavapipe has shader objects, as Intel's newer drivers do. */
START_TEST(intel_gets_the_subgroup_size_that_a_kernel_asks_for)
{
    AvdnGpu gpu;

    create_pipelines                     = bench.vk.vkfn.CreateComputePipelines;
    bench.vk.vkfn.CreateComputePipelines = spy_pipelines;
    bench.vk.props.properties.vendorID   = VENDOR_INTEL;
    ck_assert_int_eq(ff_avdn_gpu_init(&gpu, NULL, &bench.vk, 1, 0), 0);
    if (bench.vk.driver_props.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
        bench.vk.props_11.subgroupSize == 8)
        ck_assert_int_eq(gpu.narrow, 8);

    expect_peek(&gpu, WORDS - 1);
    ck_assert_int_eq(required_size, gpu.narrow);
    ff_avdn_gpu_uninit(&gpu);
}
END_TEST

START_TEST(a_queue_copies_the_frames_of_every_format)
{
    const VkImageUsageFlags both = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT;

    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts + 1; *p != AV_PIX_FMT_NONE; p++) {
        const AvdnStream stream = { .format = *p, .width = 9, .height = 9, .device = bench.device };
        FFVulkanContext vk      = { 0 };
        AvdnFrames frames;

        ck_assert_int_eq(ff_avdn_frames_init(&frames, NULL, &vk, &stream, *p), 0);
        ck_assert_msg((vk.hwfc->usage & (both | VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT)) == both,
                      "%s has the usage %#x", av_get_pix_fmt_name(*p), vk.hwfc->usage);
        ff_avdn_frames_uninit(&frames);
        ff_vk_uninit(&vk);
    }
}
END_TEST

SUITE(runtime)
{
    const char *driver = getenv("VK_DRIVER_FILES");
    TCase *tcase       = add_case(suite, "runtime", NULL);

    tcase_add_checked_fixture(tcase, open_bench, bench_close);
    tcase_add_test(tcase, intel_gets_the_subgroup_size_that_a_kernel_asks_for);
    tcase_add_test(tcase, a_queue_copies_the_frames_of_every_format);
    if (getenv("AVDENOISE_GUARD") && driver && strstr(driver, "lvp_icd"))
        tcase_add_test_raise_signal(tcase, a_read_one_word_outside_a_buffer_faults, SIGSEGV);
}
