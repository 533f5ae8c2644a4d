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
 * Every variant of every shader compiles without a warning, and indexes no push
 * constant by the lane. The stages themselves say which variants there are.
 */

#include "libavfilter/avdenoise/vulkan/compiler.h"
#include "libavfilter/avdenoise/schedule/denoiser.h"
#include "libavfilter/avdenoise/stages/io/io.h"
#include "libavutil/pixdesc.h"

#include "tests/filter/spirv_cache.h"

#include "bench.h"
#include "options.h"
#include "spy.h"
#include "uniformity.h"

#define WIDTH  1920
#define HEIGHT 1080

static void open_bench(void)
{
    bench_open("", "", AV_PIX_FMT_GRAY8, 16, 16, -1);
    spy_compile_variants();
}

static void start_gpu(AvdnGpu *gpu)
{
    ck_assert_int_eq(ff_avdn_gpu_init(gpu, NULL, &bench.vk, 0, 0), 0);
    gpu->has_half = 1;
}

static void compile_all_stages(const char *options, enum AVPixelFormat pix_fmt, int width,
                               int height, int field)
{
    const AvdnPlan plan         = make_plan(options, pix_fmt, width, height, field);
    const AvdnOptions parsed    = parse_options(options);
    const AvdnSettings settings = ff_avdn_settings(&parsed, &plan.format);
    AvdnDenoiser *denoiser;
    AvdnGpu gpu;

    start_gpu(&gpu);
    ck_assert_msg(!ff_avdn_denoiser_create(&denoiser, &gpu, &plan, NULL, &settings),
                  "%s %dx%d field %d '%s'", av_get_pix_fmt_name(pix_fmt), width, height, field,
                  options);
    ff_avdn_queue_stop(&gpu.queue);
    ff_avdn_denoiser_free(&denoiser);
    ff_avdn_gpu_uninit(&gpu);
}

static void compile_io_stage(const char *options, enum AVPixelFormat pix_fmt, int field)
{
    const AvdnPlan plan = make_plan(options, pix_fmt, WIDTH, HEIGHT, field);
    AvdnShared shared;
    AvdnIo io;
    AvdnGpu gpu;

    start_gpu(&gpu);
    ck_assert_int_eq(ff_avdn_shared_init(&shared, &gpu, &plan), 0);
    ck_assert_msg(!ff_avdn_io_init(&io, &shared) && !ff_avdn_kernels_link(&gpu),
                  "%s field %d '%s'", av_get_pix_fmt_name(pix_fmt), field, options);
    ff_avdn_queue_stop(&gpu.queue);
    ff_avdn_shared_uninit(&shared);
    ff_avdn_gpu_uninit(&gpu);
}

START_TEST(every_choice_of_algorithm_compiles)
{
    static const char *const choices[] = {
        "preset=veryfast",
        "preset=fast",
        "preset=medium",
        "preset=slow",
        "preset=veryslow",
        "preset=slow:plain=1",
        "preset=slow:grouping=best",
        "grouping=best:plain=1:mismatch=1",
        "polish=on",
        "measure=1",
        "shrink=hard",
        "shrink=hard:plain=1",
        "shrink=pooled",
        "shrink=pooled:plain=1",
        "mismatch=10:refine=8:search=16",
        "refine=0:search=0:grouping=best",
        "motion=off",
        "motion=direct",
        "prefilter=nlm",
        "prefilter=bilateral",
        "radius=0",
        "radius=8",
        "algo=nlm",
        "algo=nlm:radius=0:patch=0",
        "algo=nlmhq",
        "algo=nlmhq:radius=0:patch=5:search=16",
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(choices); i++)
        compile_all_stages(choices[i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);

    /* Hard, pooled and fitted, and a second sweep, in halves and in floats. */
    ck_assert_int_ge(spy_count_variants("collab"), 8);
}
END_TEST

START_TEST(every_stage_compiles_for_each_layout_of_samples)
{
    static const struct {
        enum AVPixelFormat pix_fmt;
        int                width, height, field;
    } layouts[] = {
        { AV_PIX_FMT_GRAY8,     1,             1,             -1 },
        { AV_PIX_FMT_YUV422P10, 719,           575,            1 },
        { AV_PIX_FMT_GBRPF32,   AVDN_MAX_SIZE, 64,            -1 },
        { AV_PIX_FMT_P016,      64,            AVDN_MAX_SIZE,  0 },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(layouts); i++) {
        compile_all_stages("preset=slow:prefilter=bilateral:dirt=1:flicker=1:temporal=1",
                           layouts[i].pix_fmt, layouts[i].width, layouts[i].height,
                           layouts[i].field);
        compile_all_stages("preset=slow:algo=nlmhq", layouts[i].pix_fmt,
                           layouts[i].width, layouts[i].height, layouts[i].field);
    }
    ck_assert_int_eq(spy_count_variants("output"), FF_ARRAY_ELEMS(layouts));
}
END_TEST

START_TEST(another_size_needs_no_new_heavy_shader)
{
    static const char *const heavy[] = { "search", "search_coarse", "track", "steer_blocks",
                                         "group", "collab" };
    int counts[FF_ARRAY_ELEMS(heavy)];

    compile_all_stages("", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    for (int i = 0; i < FF_ARRAY_ELEMS(heavy); i++)
        ck_assert_int_gt(counts[i] = spy_count_variants(heavy[i]), 0);

    compile_all_stages("", AV_PIX_FMT_YUV420P, 719, 575, 1);
    for (int i = 0; i < FF_ARRAY_ELEMS(heavy); i++)
        ck_assert_msg(spy_count_variants(heavy[i]) == counts[i], "%s differs", heavy[i]);
}
END_TEST

/* The formats take turns at the choices that do not depend on them. */
START_TEST(ingest_and_output_compile_for_every_format)
{
    static const char *const shows[] = { "show=output", "show=noise", "show=motion", "show=split",
                                         "planes=2" };
    int count = 0;

    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts + 1; *p != AV_PIX_FMT_NONE; p++, count++)
        compile_io_stage(shows[count % FF_ARRAY_ELEMS(shows)], *p, count % 3 - 1);
    ck_assert_int_gt(spy_count_variants("output"), count / 2);
}
END_TEST

static int compile_search(const AvdnParameters *parameters)
{
    static const AvdnKernelInfo info = { .shader = "search", .workgroup = { 1, 1 }, .any_size = 1 };
    AvdnKernel *kernel;
    AvdnGpu gpu;

    start_gpu(&gpu);
    const AvdnShared shared = { .gpu = &gpu, .plan = &bench.plan };
    ck_assert_int_eq(ff_avdn_stage_kernel(&shared, &kernel, &info, parameters), 0);
    const int err = ff_avdn_kernels_link(&gpu);

    ff_avdn_gpu_uninit(&gpu);
    return err;
}

START_TEST(a_shader_takes_exactly_the_parameters_that_it_declares)
{
    spy_keep_shaders(NULL);

    /* The second time, the SPIR-V is from the store. */
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(compile_search(AVDN_PARAMETERS({ "TILE", 3 }, { "SPAN", 1 })), 0);

    av_log_set_level(AV_LOG_FATAL);
    ck_assert_int_lt(compile_search(NULL), 0);
    ck_assert_int_lt(compile_search(AVDN_PARAMETERS({ "TILE", 3 }, { "SPAN", 1 }, { "X", 0 })), 0);

    /* This breaks a static assertion. */
    ck_assert_int_lt(compile_search(AVDN_PARAMETERS({ "TILE", 7 }, { "SPAN", 1 })), 0);
    av_log_set_level(AV_LOG_INFO);
}
END_TEST

START_TEST(an_index_by_the_lane_is_found)
{
    static const char *const indices[] = { "gl_WorkGroupID.z", "min(gl_LocalInvocationID.x, 3)" };

    for (int by_lane = 0; by_lane < 2; by_lane++) {
        shaderc_compilation_result_t spirv;
        char text[512];

        snprintf(text, sizeof(text), "#version 460\n"
                 "layout (push_constant) uniform Push { int times[4]; };\n"
                 "shared int sum;\n"
                 "int time_of(uint i) { return times[i]; }\n"
                 "void main() { uint i = %s; sum = time_of(i ^ 1) * int(gl_LocalInvocationID.y); }",
                 indices[by_lane]);
        spirv = __wrap_shaderc_compile_into_spv(bench.gpu.compiler, text, strlen(text),
                                                shaderc_compute_shader, "index", "main", NULL);
        ck_assert_int_eq(indexes_push_constants_by_lane(spirv), by_lane);
        __wrap_shaderc_result_release(spirv);
    }
}
END_TEST

SUITE(variants)
{
    TCase *tcase = add_case(suite, "variants", NULL);

    tcase_add_checked_fixture(tcase, open_bench, bench_close);
    tcase_add_test(tcase, every_choice_of_algorithm_compiles);
    tcase_add_test(tcase, every_stage_compiles_for_each_layout_of_samples);
    tcase_add_test(tcase, another_size_needs_no_new_heavy_shader);
    tcase_add_test(tcase, ingest_and_output_compile_for_every_format);
    tcase_add_test(tcase, an_index_by_the_lane_is_found);
    tcase_add_test(tcase, a_shader_takes_exactly_the_parameters_that_it_declares);
}
