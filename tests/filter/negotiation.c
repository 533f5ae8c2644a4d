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
 * Whatever libavfilter converts round the filter keeps all that it keeps round "null".
 */

#include <string.h>

#include "libavcodec/avcodec.h"
#include "libavfilter/avdenoise/repack.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/lfg.h"
#include "libavutil/mem.h"

#include "graph.h"

/* The filter refuses this size, which ends the set-up after the formats and before the device. */
#define TOO_WIDE "8200x4"

/* What encoders of each kind take. Those that are always built are asked for their list. */
static const struct {
    const char *name;
    const char *formats;
} encoders[] = {
    { .name = "rawvideo", .formats = "" },
    { .name = "png" },
    { .name = "ffv1" },
    { .name = "dpx",   .formats = "gray|rgb24|rgba|abgr|gray16le|gray16be|rgb48le|rgb48be|rgba64le|"
                                  "rgba64be|gbrp10le|gbrp10be|gbrp12le|gbrp12be" },
    { .name = "tiff",  .formats = "rgb24|rgb48le|pal8|rgba|rgba64le|gray|ya8|gray16le|ya16le|monob|"
                                  "yuv420p|yuv422p|yuv440p|yuv444p|yuv410p|yuv411p" },
    { .name = "nvenc", .formats = "yuv420p|nv12|p010le|yuv444p|p016le|yuv444p16le|bgr0|bgra|"
                                  "x2rgb10le|gbrp|gbrp16le" },
};

static const AVPixFmtDescriptor *describe(const AVFilterContext *filter)
{
    return av_pix_fmt_desc_get(filter->inputs[0]->format);
}

typedef struct Outcome {
    const AVPixFmtDescriptor *filtered;
    const AVPixFmtDescriptor *output; ///< NULL if no formats were agreed on
} Outcome;

static Outcome negotiate(const char *source, const char *before, const char *filter,
                         const char *formats)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    Outcome outcome;

    /* libavfilter merges lists in the order of the filters, and ffmpeg makes the source last. */
    char *text = av_asprintf("[in]%s%s%s%s,buffersink@out;"
                             "buffer=video_size=" TOO_WIDE ":time_base=1:pix_fmt=%s[in]",
                             before, filter, *formats ? ",format=" : "", formats, source);

    ck_assert(graph && text);
    graph->nb_threads = 1;
    ck_assert_int_ge(avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL), 0);
    avfilter_graph_config(graph, NULL);

    outcome.filtered = describe(graph->filters[!!*before]);
    outcome.output   = describe(avfilter_graph_get_filter(graph, "buffersink@out"));
    avfilter_graph_free(&graph);
    av_free(text);
    return outcome;
}

static int has_alpha(const AVPixFmtDescriptor *desc)
{
    return !!(desc->flags & AV_PIX_FMT_FLAG_ALPHA);
}

static int has_colour(const AVPixFmtDescriptor *desc)
{
    return desc->nb_components >= 3 || desc->flags & AV_PIX_FMT_FLAG_PAL;
}

/* Whether a format has all that both the others have. */
static int keeps(const AVPixFmtDescriptor *ours, const AVPixFmtDescriptor *a,
                 const AVPixFmtDescriptor *b)
{
    if (ours->comp[0].depth < FFMIN(a->comp[0].depth, b->comp[0].depth) ||
        has_alpha(ours) < (has_alpha(a) && has_alpha(b)))
        return 0;
    return !has_colour(a) || !has_colour(b) ||
           (has_colour(ours) && ours->log2_chroma_w <= FFMAX(a->log2_chroma_w, b->log2_chroma_w) &&
            ours->log2_chroma_h <= FFMAX(a->log2_chroma_h, b->log2_chroma_h));
}

static void check_source(const AVPixFmtDescriptor *source, const char *before, const char *formats)
{
    const Outcome plain = negotiate(source->name, before, "null", formats);
    const Outcome ours  = negotiate(source->name, before, "avdenoise_vulkan", formats);

    /* Only "null" can pass on a format that libswscale cannot read. */
    if (!ours.output) {
        ck_assert_msg(!negotiate(source->name, "scale,", "null", "").output, "%s", source->name);
        return;
    }
    ck_assert_msg(keeps(ours.filtered, source, plain.output) &&
                  keeps(ours.output, source, plain.output) &&
                  has_alpha(ours.output) <= (has_alpha(source) || has_alpha(plain.output)),
                  "%s%s is filtered as %s and leaves as %s, not as %s", before, source->name,
                  ours.filtered->name, ours.output->name, plain.output->name);
}

START_TEST(no_format_loses_anything)
{
    const enum AVPixelFormat *list;
    AVBPrint formats;
    int count;

    av_bprint_init(&formats, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (encoders[_i].formats) {
        av_bprintf(&formats, "%s", encoders[_i].formats);
    } else {
        avcodec_get_supported_config(NULL, avcodec_find_encoder_by_name(encoders[_i].name),
                                     AV_CODEC_CONFIG_PIX_FORMAT, 0, (const void **)&list, &count);
        for (int i = 0; i < count; i++)
            av_bprintf(&formats, "%s%s", i ? "|" : "", av_get_pix_fmt_name(list[i]));
    }

    for (const AVPixFmtDescriptor *source = NULL; (source = av_pix_fmt_desc_next(source));) {
        if (source->flags & AV_PIX_FMT_FLAG_HWACCEL)
            continue;
        check_source(source, "", formats.str);
        check_source(source, "scale,", formats.str);
    }
    av_bprint_finalize(&formats, NULL);
}
END_TEST

START_TEST(rgb_becomes_yuv_for_a_grain_table)
{
    const Outcome outcome = negotiate("rgb24", "", FILTER "grain_table=unused", "yuv420p");

    ck_assert_str_eq(outcome.filtered->name, "yuv420p");
}
END_TEST

#define MAX_WIDTH 96

static void fill_at_random(AVFrame *frame, AVLFG *random)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    uint32_t row[MAX_WIDTH];

    for (int c = 0; c < desc->nb_components; c++) {
        const Area all = component_area(frame, c);

        for (int y = 0; y < all.height; y++) {
            for (int x = 0; x < all.width; x++)
                row[x] = av_lfg_get(random) >> (32 - desc->comp[c].depth);
            av_write_image_line2(row, frame->data, frame->linesize, desc, 0, y, c, all.width, 4);
        }
    }
}

static void read_row(uint32_t *row, const AVFrame *frame, int c, int y)
{
    av_read_image_line2(row, (const uint8_t **)frame->data, frame->linesize,
                        av_pix_fmt_desc_get(frame->format), 0, y, c,
                        component_area(frame, c).width, 0, 4);
}

static void expect_same_samples(const AVFrame *a, const AVFrame *b)
{
    for (int c = 0; c < av_pix_fmt_desc_get(a->format)->nb_components; c++) {
        for (int y = 0; y < component_area(a, c).height; y++) {
            uint32_t rows[2][MAX_WIDTH] = { 0 };

            read_row(rows[0], a, c, y);
            read_row(rows[1], b, c, y);
            ck_assert_msg(!memcmp(rows[0], rows[1], sizeof(*rows)), "%s and %s differ",
                          av_get_pix_fmt_name(a->format), av_get_pix_fmt_name(b->format));
        }
    }
}

static void check_repacking(Shape shape, enum AVPixelFormat repacked, AVLFG *random)
{
    AVFrame *in     = frame_alloc(shape);
    AVFrame *middle = frame_alloc((Shape){ repacked, shape.width, shape.height });
    AVFrame *out    = frame_alloc(shape);
    AvdnRepacker there = { 0 }, back = { 0 };

    fill_at_random(in, random);
    ck_assert_int_ge(ff_avdn_repack(&there, middle, in), 0);
    ck_assert_int_ge(ff_avdn_repack(&back, out, middle), 0);
    expect_same_samples(in, middle);
    expect_same_samples(in, out);

    ff_avdn_repacker_uninit(&there);
    ff_avdn_repacker_uninit(&back);
    av_frame_free(&in);
    av_frame_free(&middle);
    av_frame_free(&out);
}

START_TEST(repacking_changes_no_sample)
{
    int count = 0;
    AVLFG random;

    av_lfg_init(&random, 1);
    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));) {
        const enum AVPixelFormat format   = av_pix_fmt_desc_get_id(desc);
        const enum AVPixelFormat repacked = ff_avdn_repacked_format(format);

        if (repacked == AV_PIX_FMT_NONE || repacked == format)
            continue;
        check_repacking((Shape){ format, 64, 14 }, repacked, &random);
        check_repacking((Shape){ format, 67, 17 }, repacked, &random);
        count++;
    }
    ck_assert_int_ge(count, 70);
}
END_TEST

START_TEST(repacked_frames_are_denoised)
{
    const Clip *in     = clip_shoot(SMALL_AS(AV_PIX_FMT_NV21), usual_shot, 4);
    const Clip *out    = denoise(in, DEFAULTS);
    const Clip *planar = denoise(clip_shoot(SMALL, usual_shot, 4), DEFAULTS);

    expect_filtered(in, out, 7, "nv21");
    for (int i = 0; i < in->count; i++) {
        ck_assert_int_eq(out->frames[i]->format, AV_PIX_FMT_NV21);
        expect_same_samples(out->frames[i], planar->frames[i]);
    }
}
END_TEST

static void be_quiet(void)
{
    av_log_set_level(AV_LOG_QUIET);
}

SUITE(filter_negotiation)
{
    TCase *tcase = add_case(suite, "every_format", TAG_SLOW);

    tcase_add_checked_fixture(tcase, be_quiet, NULL);
    tcase_add_loop_test(tcase, no_format_loses_anything, 0, FF_ARRAY_ELEMS(encoders));
    add_filter_test(suite, rgb_becomes_yuv_for_a_grain_table, NULL);
    add_filter_test(suite, repacking_changes_no_sample, NULL);
    add_filter_test(suite, repacked_frames_are_denoised, NULL);
}
