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
 * The stage that the design page adds as an example, compiled and run.
 */

#include <string.h>

#include "libavfilter/avdenoise/schedule/stages.h"
#include "libavutil/avstring.h"
#include "libavutil/file.h"
#include "libavutil/mem.h"

#include "limit.comp.glsl"
#include "tests/unit/samples.h"
#include "tests/unit/spy.h"

#define PAGE   "docs/contributing/design.md"
#define SHADER "tests/example/limit.comp.glsl"

extern const AvdnMethod ff_avdn_limit;

// clang-format off
typedef struct Limiter {
    const AvdnShared *shared;
    AvdnKernel       *kernel;
} Limiter;

static int init(void *state, AvdnShared *shared, const AvdnSweep *sweep)
{
    static const AvdnKernelInfo info = {
        .shader = "limit", AVDN_ARGS(AvdnLimitArgs), .workgroup = { LIMIT_WORKGROUP },
    };
    Limiter *l = state;

    l->shared = shared;
    return ff_avdn_stage_kernel(shared, &l->kernel, &info, AVDN_PARAMETERS({ "LIMIT", 2 }));
}

static int filter(void *state, const AvdnSlots *slots)
{
    const Limiter *l = state;
    AvdnGpu *gpu     = l->shared->gpu;

    ff_avdn_dispatch(gpu, l->kernel, &(AvdnLimitArgs) {
        .residual = ff_avdn_changes(gpu, ff_avdn_centre(slots)->buffers[AVDN_RESIDUAL]),
    }, l->shared->plan->width[0], l->shared->plan->height[0], 1);
    return 0;
}

const AvdnMethod ff_avdn_limit = { .state_size = sizeof(Limiter), .init = init, .filter = filter };

static const AvdnStage table[] = {
    {
        .name   = "limit", .when = AVDN_FINISHED,
        .method = &ff_avdn_limit,
        .needs  = { .reads = AVDN_BIT(RESIDUAL) },
        .writes = AVDN_BIT(RESIDUAL),
    },
    { NULL }
};
// clang-format on

static char *read_text(const char *path)
{
    uint8_t *bytes;
    size_t size;
    char *text;

    ck_assert_msg(av_file_map(path, &bytes, &size, 0, NULL) >= 0, "cannot read %s", path);
    text = av_strndup((const char *)bytes, size);
    av_file_unmap(bytes, size);
    return text;
}

START_TEST(the_page_shows_this_code)
{
    char *page = read_text(PAGE), *shader = read_text(SHADER), *source = read_text(__FILE__);
    char *at   = strstr(page, "\n## Adding a stage\n");
    int count  = 0;

    for (char *end; at && (at = strstr(at, "\n```")); at = end + strlen("\n```"), count++) {
        at   = strchr(at + 1, '\n');
        end  = strstr(at, "\n```");
        *end = 0;
        ck_assert_msg(strstr(shader, at) || strstr(source, at), "only " PAGE " has:%.200s", at);
    }
    ck_assert_int_eq(count, 3);
    av_free(page);
    av_free(shader);
    av_free(source);
}
END_TEST

START_TEST(the_stage_limits_luma)
{
    char *shader      = read_text(SHADER);
    AvdnStages stages = { 0 };

    bench_open("limit", "", AV_PIX_FMT_YUV420P, 45, 19, -1);
    spy_add_shader("limit.comp.glsl", shader);

    const AvdnSlots slots = bench_slots(1, 0);
    AvdnPicture *picture  = ff_avdn_centre(&slots);
    const double *before  = make_residual(8);

    put_residual(picture, AVDN_RESIDUAL, before);
    ck_assert_int_eq(ff_avdn_stages_init(&stages, &bench.shared, table, &picture->settings), 0);
    ck_assert_int_eq(ff_avdn_stages_run(&stages, AVDN_FINISHED, NULL, &slots), 0);

    const double *after = get_residual(picture, AVDN_RESIDUAL);
    for (int plane = 0; plane < 3; plane++) {
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            EXPECT_NEAR(after[at], plane ? before[at] : av_clipd(before[at], -2, 2), 0,
                        "plane %d at %d,%d", plane, x, y);
        }
    }
    ff_avdn_stages_uninit(&stages);
    bench_close();
    av_free(shader);
}
END_TEST

SUITE(example)
{
    TCase *tcase = add_case(suite, "example", NULL);

    tcase_add_test(tcase, the_page_shows_this_code);
    tcase_add_test(tcase, the_stage_limits_luma);
}
