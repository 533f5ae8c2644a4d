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
 * From options, a format and a size to a plan, without a GPU.
 */

#include <stdio.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "options.h"
#include "tests/suites.h"

static const char *const presets[AVDN_NB_PRESETS] = { "veryfast", "fast", "medium", "slow",
                                                      "veryslow" };

static char message[1024];

static void keep_message(void *log, int level, const char *format, va_list values)
{
    if (level <= AV_LOG_ERROR)
        vsnprintf(message, sizeof(message), format, values);
}

static void start_listening(void)
{
    message[0] = 0;
    av_log_set_callback(keep_message);
}

static void stop_listening(void)
{
    av_log_set_callback(av_log_default_callback);
}

static AvdnPlan plan_for(const char *options)
{
    return make_plan(options, AV_PIX_FMT_YUV420P, 64, 48, -1);
}

static AvdnPlan preset_plan(int preset, const char *more)
{
    char options[256];

    snprintf(options, sizeof(options), "preset=%s:%s", presets[preset], more);
    return plan_for(options);
}

START_TEST(the_default_is_medium_along_tracks)
{
    const AvdnPlan plan = plan_for(""), medium = plan_for("preset=medium");

    ck_assert_mem_eq(&plan, &medium, sizeof(plan));
    ck_assert_int_eq(plan.sweeps[0].method, AVDN_METHOD_COLLAB);
    ck_assert_int_eq(plan.grouping, AVDN_GROUPING_TRACK);
    ck_assert_int_eq(plan.motion, AVDN_MOTION_CHAINED);
    ck_assert_int_eq(plan.show, AVDN_SHOW_OUTPUT);
    ck_assert_int_eq(plan.planes, 7);
    ck_assert_int_eq(plan.nb_sweeps, 1);
}
END_TEST

START_TEST(minus_one_asks_for_the_default)
{
    const AvdnPlan plan  = plan_for("");
    const AvdnPlan unset = plan_for("radius=-1:grouping=-1:shrink=-1:patch=-1:mismatch=-1:"
                                    "search=-1:refine=auto:step=auto");

    ck_assert_mem_eq(&plan, &unset, sizeof(plan));
}
END_TEST

START_TEST(a_preset_fills_in_everything)
{
    const AvdnPlan plan = preset_plan(_i, "polish=off");

    ck_assert(plan.radius >= 1 && plan.radius <= AVDN_MAX_RADIUS);
    ck_assert(plan.sweeps[0].shrink >= 0 && plan.prefilter >= 0 && plan.search > 0 &&
              plan.refine >= 0 && plan.sweeps[0].mismatch >= 0);
    ck_assert_int_eq(plan.nb_sweeps, _i >= AVDN_PRESET_SLOW ? 2 : 1);
    ck_assert(plan.least_step >= 1 && plan.least_step <= plan.steps[0] &&
              plan.steps[0] <= plan.steps[1] && plan.steps[1] <= AVDN_PATCH);
}
END_TEST

static double patches_per_pixel(const AvdnPlan *plan)
{
    return (double)plan->nb_sweeps / (plan->steps[0] * plan->steps[1]);
}

START_TEST(a_slower_preset_does_more)
{
    const AvdnPlan faster = preset_plan(_i - 1, "polish=off"),
                   slower = preset_plan(_i, "polish=off");

    ck_assert_mem_ne(&faster, &slower, sizeof(faster));
    ck_assert_double_ge(patches_per_pixel(&slower), patches_per_pixel(&faster));
    ck_assert_int_ge(slower.radius, faster.radius);
}
END_TEST

START_TEST(options_override_a_preset)
{
    const AvdnPlan plan =
        preset_plan(_i, "radius=7:shrink=pooled:search=13:refine=3:step=5:grouping=best:"
                        "motion=direct:prefilter=bilateral:mismatch=1.5:show=split");

    ck_assert_int_eq(plan.radius, 7);
    ck_assert_int_eq(plan.sweeps[0].shrink, AVDN_SHRINK_POOLED);
    ck_assert_int_eq(plan.search, 13);
    ck_assert_int_eq(plan.refine, 3);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(ff_avdn_step(&plan, i % 2, i / 2 * 7), 5);
    ck_assert_int_eq(plan.grouping, AVDN_GROUPING_BEST);
    ck_assert_int_eq(plan.motion, AVDN_MOTION_DIRECT);
    ck_assert_int_eq(plan.prefilter, AVDN_PREFILTER_BILATERAL);
    ck_assert_int_eq(plan.show, AVDN_SHOW_SPLIT);
    ck_assert(plan.sweeps[0].mismatch == 1.5f);
    ck_assert_int_eq(plan.nb_sweeps, 1);
}
END_TEST

START_TEST(the_ends_of_a_window_get_more_patches)
{
    static const struct {
        const char *options;
        int         steps[3]; ///< of luma, by the neighbours on one side
        int         packs;
    } rows[] = {
        { "",                { 5, 5, 6 }, 1 },
        { "preset=veryfast", { 6, 7, 8 }, 1 },
        { "preset=veryslow", { 4, 4, 4 }, 0 },
        { "delay=0",         { 4, 5, 6 }, 0 },
        { "radius=1",        { 5, 6, 6 }, 1 },
        { "radius=0",        { 6, 6, 6 }, 1 },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(rows); i++) {
        const AvdnPlan plan = plan_for(rows[i].options);

        for (int neighbours = 0; neighbours < 3; neighbours++)
            ck_assert_int_eq(ff_avdn_step(&plan, 0, neighbours), rows[i].steps[neighbours]);
        ck_assert_int_eq(plan.packs_sums, rows[i].packs);
    }
}
END_TEST

START_TEST(zero_overrides_a_preset_too)
{
    const AvdnPlan plan = preset_plan(_i, "radius=0:shrink=hard:search=0:refine=0:grouping=best:"
                                          "motion=off:prefilter=off:mismatch=0");

    ck_assert(!plan.radius && !plan.search && !plan.refine && !plan.sweeps[0].mismatch);
    for (int i = 0; i < plan.nb_sweeps; i++)
        ck_assert_int_eq(plan.sweeps[i].shrink, AVDN_SHRINK_HARD);
    ck_assert_int_eq(plan.motion, AVDN_MOTION_OFF);
    ck_assert_int_eq(plan.prefilter, AVDN_PREFILTER_OFF);
}
END_TEST

START_TEST(non_local_means_has_its_own_defaults)
{
    const AvdnPlan nlm = preset_plan(_i, "algo=nlm"), hq = preset_plan(_i, "algo=nlmhq");

    ck_assert(nlm.nb_sweeps == 1 && hq.nb_sweeps == 1);
    ck_assert(nlm.search > 0 && nlm.patch > 0 && hq.search > 0 && hq.patch > 0);
    ck_assert_int_eq(nlm.motion, AVDN_MOTION_OFF);
    ck_assert_int_eq(nlm.prefilter, AVDN_PREFILTER_OFF);
    ck_assert_int_eq(nlm.sweeps[0].radius, nlm.radius);
    ck_assert_int_eq(hq.motion, AVDN_MOTION_CHAINED);
    ck_assert_int_eq(preset_plan(_i, "algo=nlm:patch=0").patch, 0);
}
END_TEST

static const struct {
    const char *options;
    const char *blamed;
} contradictions[] = {
    { "rho=0.3",                     "Option rho needs sigma"       },
    { "algo=nlm:sigma=5",            "Option sigma needs algo"      },
    { "algo=nlm:chroma_sigma=5",     "sigma needs algo"             },
    { "algo=nlm:prefilter=nlm",      "Option prefilter needs algo"  },
    { "algo=nlm:motion=direct",      "Option motion needs algo"     },
    { "algo=nlmhq:grouping=best",    "Option grouping needs algo"   },
    { "algo=nlmhq:shrink=hard",      "Option shrink needs algo"     },
    { "algo=nlmhq:refine=0",         "Option refine needs algo"     },
    { "algo=nlmhq:step=4",           "Option step needs algo"       },
    { "algo=nlmhq:mismatch=1",       "Option mismatch needs algo"   },
    { "patch=0",                     "Option patch needs algo"      },
    { "algo=nlm:search=0:radius=0",  "Option search=0 needs a radius" },
};

START_TEST(a_contradiction_is_refused_by_name)
{
    const AvdnOptions options = parse_options(contradictions[_i].options);

    ck_assert_int_eq(ff_avdn_check_options(NULL, &options), AVERROR(EINVAL));
    ck_assert_msg(strstr(message, contradictions[_i].blamed), "%s: %s", contradictions[_i].options,
                  message);
}
END_TEST

static const char *const agreements[] = {
    "sigma=5:rho=0.3",
    "chroma_sigma=5:rho=0.3",
    "algo=nlm:prefilter=off:motion=off:sigma=0",
    "algo=nlm:search=0:radius=1",
    "algo=nlmhq:sigma=5:prefilter=nlm:motion=direct:patch=2",
    "search=0:radius=0",
    "algo=nlm:grouping=-1:shrink=-1:mismatch=-1",
};

START_TEST(options_that_agree_are_accepted)
{
    const AvdnOptions options = parse_options(agreements[_i]);

    ck_assert_msg(!ff_avdn_check_options(NULL, &options), "%s: %s", agreements[_i], message);
}
END_TEST

static AvdnSettings settings_for(const char *text, enum AVPixelFormat pix_fmt)
{
    const AvdnOptions options = parse_options(text);
    const AvdnPlan plan       = make_plan(text, pix_fmt, 64, 48, -1);

    return ff_avdn_settings(&options, &plan.format);
}

START_TEST(chroma_follows_luma_unless_it_is_set)
{
    const AvdnSettings same  = settings_for("strength=2:sigma=6:rho=0.5", AV_PIX_FMT_YUV420P10);
    const AvdnSettings apart =
        settings_for("strength=2:sigma=6:chroma_strength=0:chroma_sigma=0", AV_PIX_FMT_NV12);

    ck_assert(same.strength[0] == 2 && same.strength[1] == 2 && same.rho == 0.5f);
    ck_assert(same.sigma[0] == 6 && same.sigma[1] == 6 && same.sigma[2] == 6);
    ck_assert(apart.strength[0] == 2 && apart.strength[1] == 0);
    ck_assert(apart.sigma[0] == 6 && apart.sigma[1] == 0 && apart.sigma[2] == 0);
}
END_TEST

START_TEST(measuring_filters_and_repairs_nothing)
{
    const AvdnSettings settings =
        settings_for("measure=1:dirt=1:flicker=1:temporal=1", AV_PIX_FMT_YUV420P);
    const AvdnPlan plan = plan_for("measure=1:preset=slow:polish=on");

    ck_assert(!settings.dirt && !settings.flicker && !settings.temporal);
    ck_assert(plan.nb_sweeps == 1 && plan.sweeps[0].method == AVDN_METHOD_NONE);
}
END_TEST

START_TEST(a_sigma_of_rgb_becomes_that_of_the_mean_and_the_differences)
{
    const AvdnSettings settings = settings_for("sigma=12", AV_PIX_FMT_GBRP);

    ck_assert_double_eq_tol(settings.sigma[0], 12 * sqrt(1 + 1 + 1) / 3, 1e-5);
    ck_assert_double_eq_tol(settings.sigma[1], 12 * sqrt(1 + 1) / 2, 1e-5);
    ck_assert_double_eq_tol(settings.sigma[2], 12 * sqrt(1 + 4 + 1) / 4, 1e-5);
}
END_TEST

static const struct {
    const char        *options;
    enum AVPixelFormat pix_fmt;
    int                width, height;
    int                planes, components;
} masks[] = {
    { "planes=15", AV_PIX_FMT_YUVA420P, 64, 48, 7, 7 },
    { "planes=5",  AV_PIX_FMT_YUV420P,  64, 48, 5, 5 },
    { "planes=4",  AV_PIX_FMT_NV12,     64, 48, 4, 4 },
    { "planes=7",  AV_PIX_FMT_GRAY8,    64, 48, 1, 1 },
    { "planes=1",  AV_PIX_FMT_GBRP,     64, 48, 7, 2 },
    { "planes=1",  AV_PIX_FMT_BGRA,     64, 48, 7, 1 },
    { "planes=8",  AV_PIX_FMT_GBRAP,    64, 48, 0, 0 },
    { "planes=7",  AV_PIX_FMT_YUV420P,  15, 15, 7, 7 },
    { "planes=7",  AV_PIX_FMT_YUV420P,  14, 48, 1, 7 },
    { "planes=7",  AV_PIX_FMT_YUV420P,  64,  7, 0, 7 },
};

START_TEST(planes_are_filtered_if_asked_for_and_a_patch_fits)
{
    const AvdnPlan plan =
        make_plan(masks[_i].options, masks[_i].pix_fmt, masks[_i].width, masks[_i].height, -1);

    ck_assert_int_eq(plan.planes, masks[_i].planes);
    ck_assert_int_eq(plan.components, masks[_i].components);
}
END_TEST

START_TEST(sums_are_packed_where_patches_are_sparse)
{
    static const char *const packed[] = { "", "preset=veryfast", "preset=fast", "preset=slow",
                                          "radius=8" };
    static const char *const wide[]   = {
        "preset=veryslow", "step=4", "search=10", "refine=1", "grouping=best", "shrink=hard",
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(packed); i++)
        ck_assert_msg(plan_for(packed[i]).packs_sums, "'%s' has wide sums", packed[i]);
    for (int i = 0; i < FF_ARRAY_ELEMS(wide); i++)
        ck_assert_msg(!plan_for(wide[i]).packs_sums, "'%s' has packed sums", wide[i]);
    ck_assert(make_plan("", AV_PIX_FMT_P010, 64, 48, -1).packs_sums);
    ck_assert(!make_plan("", AV_PIX_FMT_YUV420P12, 64, 48, -1).packs_sums);
}
END_TEST

START_TEST(halves_serve_up_to_ten_bits)
{
    ck_assert(make_plan("", AV_PIX_FMT_P010, 64, 48, -1).allow_half);
    ck_assert(!make_plan("", AV_PIX_FMT_YUV420P12, 64, 48, -1).allow_half);
    ck_assert(!make_plan("", AV_PIX_FMT_GRAYF32, 64, 48, -1).allow_half);
    ck_assert(!plan_for("plain=1").allow_half);
}
END_TEST

static void check_planes_lie_apart(const AvdnPlan *plan)
{
    uint8_t *used = av_mallocz(plan->samples);
    int clashes   = 0;

    ck_assert_ptr_nonnull(used);
    for (int plane = 0; plane < plan->format.nb_planes; plane++) {
        for (int y = 0; y < plan->height[plane > 0]; y++) {
            for (int x = 0; x < plan->width[plane > 0]; x++) {
                const int at = plan->offset[plane] + y * plan->stride + x;
                clashes += at >= plan->samples || used[at]++;
            }
        }
    }
    av_free(used);
    ck_assert_msg(!clashes, "%s %dx%d field %d", av_get_pix_fmt_name(plan->format.pix_fmt),
                  plan->width[0], plan->height[0], plan->field);
}

START_TEST(every_sample_of_every_format_has_its_own_place)
{
    static const int sizes[][2] = { { 1, 1 }, { 63, 65 }, { 64, 64 }, { 65, 127 }, { 127, 130 } };

    for (const enum AVPixelFormat *p = ff_avdn_pix_fmts + 1; *p != AV_PIX_FMT_NONE; p++) {
        const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(*p);

        for (int i = 0; i < FF_ARRAY_ELEMS(sizes); i++) {
            AvdnPlan plans[3];

            for (int field = -1; field < 2; field++) {
                plans[field + 1] = make_plan("", *p, sizes[i][0], sizes[i][1], field);
                check_planes_lie_apart(&plans[field + 1]);
            }
            ck_assert_int_ge(8 * plans[0].sample_bytes, desc->comp[0].depth);
            ck_assert_int_eq(plans[0].width[1], AV_CEIL_RSHIFT(sizes[i][0], desc->log2_chroma_w));
            ck_assert_int_eq(plans[0].height[1], AV_CEIL_RSHIFT(sizes[i][1], desc->log2_chroma_h));
            for (int chroma = 0; chroma < 2; chroma++) {
                ck_assert_int_eq(plans[1].height[chroma], (plans[0].height[chroma] + 1) / 2);
                ck_assert_int_eq(plans[2].height[chroma], plans[0].height[chroma] / 2);
            }
        }
    }
}
END_TEST

START_TEST(a_frame_over_the_limit_is_refused)
{
    const AvdnOptions options = parse_options("");
    AvdnPlan plan = make_plan("", AV_PIX_FMT_GBRPF32, AVDN_MAX_SIZE, AVDN_MAX_SIZE, -1);

    ck_assert_int_eq(plan.samples, 3 * AVDN_MAX_SIZE * AVDN_MAX_SIZE);
    ck_assert_int_eq(ff_avdn_plan_init(NULL, &plan, &options, AV_PIX_FMT_GRAY8, 8193, 16, -1),
                     AVERROR(EINVAL));
    ck_assert_msg(strstr(message, "8193x16") && strstr(message, "8192x8192"), "%s", message);
    ck_assert_int_eq(ff_avdn_plan_init(NULL, &plan, &options, AV_PIX_FMT_GRAY8, 16, 8193, 0),
                     AVERROR(EINVAL));
}
END_TEST

static const struct {
    enum AVPixelFormat pix_fmt;
    const char        *advice;
} unsupported[] = {
    { AV_PIX_FMT_UYVY422,  "format=yuv422p "  },
    { AV_PIX_FMT_RGB24,    "format=gbrp "     },
    { AV_PIX_FMT_Y210,     "format=yuv422p10" },
    { AV_PIX_FMT_VUYA,     "format=yuva444p " },
};

START_TEST(an_unsupported_format_is_named_with_one_that_loses_nothing)
{
    AvdnFormat format;

    ck_assert_int_eq(ff_avdn_format_init(NULL, &format, unsupported[_i].pix_fmt), AVERROR(ENOTSUP));
    ck_assert_msg(strstr(message, av_get_pix_fmt_name(unsupported[_i].pix_fmt)), "%s", message);
    ck_assert_msg(strstr(message, unsupported[_i].advice), "%s", message);
}
END_TEST

SUITE(plan)
{
    TCase *tcase = add_case(suite, "plan", NULL);

    tcase_add_checked_fixture(tcase, start_listening, stop_listening);
    tcase_add_test(tcase, the_default_is_medium_along_tracks);
    tcase_add_test(tcase, minus_one_asks_for_the_default);
    tcase_add_loop_test(tcase, a_preset_fills_in_everything, 0, AVDN_NB_PRESETS);
    tcase_add_loop_test(tcase, a_slower_preset_does_more, 1, AVDN_NB_PRESETS);
    tcase_add_loop_test(tcase, options_override_a_preset, 0, AVDN_NB_PRESETS);
    tcase_add_test(tcase, the_ends_of_a_window_get_more_patches);
    tcase_add_loop_test(tcase, zero_overrides_a_preset_too, 0, AVDN_NB_PRESETS);
    tcase_add_loop_test(tcase, non_local_means_has_its_own_defaults, 0, AVDN_NB_PRESETS);
    tcase_add_loop_test(tcase, a_contradiction_is_refused_by_name, 0,
                        FF_ARRAY_ELEMS(contradictions));
    tcase_add_loop_test(tcase, options_that_agree_are_accepted, 0, FF_ARRAY_ELEMS(agreements));
    tcase_add_test(tcase, chroma_follows_luma_unless_it_is_set);
    tcase_add_test(tcase, measuring_filters_and_repairs_nothing);
    tcase_add_test(tcase, a_sigma_of_rgb_becomes_that_of_the_mean_and_the_differences);
    tcase_add_loop_test(tcase, planes_are_filtered_if_asked_for_and_a_patch_fits, 0,
                        FF_ARRAY_ELEMS(masks));
    tcase_add_test(tcase, sums_are_packed_where_patches_are_sparse);
    tcase_add_test(tcase, halves_serve_up_to_ten_bits);
    tcase_add_test(tcase, every_sample_of_every_format_has_its_own_place);
    tcase_add_test(tcase, a_frame_over_the_limit_is_refused);
    tcase_add_loop_test(tcase, an_unsupported_format_is_named_with_one_that_loses_nothing, 0,
                        FF_ARRAY_ELEMS(unsupported));
}
