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
 * Every frame comes out, in order, with all that it carried.
 */

#include <malloc.h>
#include <stdio.h>

#include "libavfilter/buffersrc.h"
#include "libavutil/mastering_display_metadata.h"

#include "driver.h"
#include "graph.h"

#define LENGTH 14

static void decorate(AVFrame *frame, int index)
{
    AVMasteringDisplayMetadata *display = av_mastering_display_metadata_create_side_data(frame);
    AVContentLightMetadata *light       = av_content_light_metadata_create_side_data(frame);

    ck_assert(display && light);
    display->max_luminance = av_make_q(1000 + index, 1);
    light->MaxCLL          = 900 + index;

    frame->pts                 = index % 5 == 3 ? AV_NOPTS_VALUE : index * index - 7;
    frame->duration            = 2 * index + 1;
    frame->color_range         = AVCOL_RANGE_JPEG;
    frame->colorspace          = AVCOL_SPC_BT2020_NCL;
    frame->color_primaries     = AVCOL_PRI_BT2020;
    frame->color_trc           = index & 1 ? AVCOL_TRC_SMPTE2084 : AVCOL_TRC_ARIB_STD_B67;
    frame->chroma_location     = AVCHROMA_LOC_TOPLEFT;
    frame->sample_aspect_ratio = av_make_q(4, 3);
    frame->flags               = index % 4 ? 0 : AV_FRAME_FLAG_KEY;
    ck_assert_int_ge(av_dict_set_int(&frame->metadata, "index", index, 0), 0);
}

static void expect_properties(const AVFrame *in, const AVFrame *out)
{
    const AVDictionaryEntry *index = av_dict_get(out->metadata, "index", NULL, 0);

    ck_assert_int_eq(out->pts, in->pts);
    ck_assert_int_eq(out->duration, in->duration);
    ck_assert_int_eq(out->color_range, in->color_range);
    ck_assert_int_eq(out->colorspace, in->colorspace);
    ck_assert_int_eq(out->color_primaries, in->color_primaries);
    ck_assert_int_eq(out->color_trc, in->color_trc);
    ck_assert_int_eq(out->chroma_location, in->chroma_location);
    ck_assert_int_eq(out->flags, in->flags);
    ck_assert(!av_cmp_q(out->sample_aspect_ratio, in->sample_aspect_ratio));
    ck_assert(index && !strcmp(index->value, av_dict_get(in->metadata, "index", NULL, 0)->value));

    ck_assert_int_eq(out->nb_side_data, in->nb_side_data);
    for (int i = 0; i < in->nb_side_data; i++) {
        const AVFrameSideData *data = av_frame_get_side_data(out, in->side_data[i]->type);

        ck_assert(data && data->size == in->side_data[i]->size);
        ck_assert_mem_eq(data->data, in->side_data[i]->data, data->size);
    }
}

static void check_length(int count, const char *chain)
{
    Clip *in = clip_shoot(SMALL, usual_shot, count);
    const Clip *out;

    for (int i = 0; i < count; i++)
        decorate(in->frames[i], i);
    out = run_chain(in, chain);

    /* The picture moves, so a frame out of its place would gain nothing. */
    for (int i = 0; i < count; i++) {
        const double gain = frame_psnr(out, i, 0) - frame_psnr(in, i, 0);

        ck_assert_msg(gain >= FRAME_GAIN, "frame %d of %d gains %.2f dB", i, count, gain);
        expect_properties(in->frames[i], out->frames[i]);
    }
}

START_TEST(frames_keep_their_place_and_properties)
{
    check_length(1, FILTER DEFAULTS);
    check_length(2, FILTER DEFAULTS);
    check_length(LENGTH, FILTER DEFAULTS);
    check_length(3, "hwupload," FILTER DEFAULTS ",hwdownload,format=yuv420p");
}
END_TEST

START_TEST(every_length_comes_out_whole)
{
    for (int count = 3; count < LENGTH; count++)
        check_length(count, FILTER DEFAULTS);
    check_length(40, FILTER DEFAULTS);
}
END_TEST

START_TEST(stream_may_end_early)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 24);
    const Clip *whole = denoise(in, DEFAULTS);
    char dropped[32];
    Clip *out;
    Graph g;

    ck_assert_int_ge(try_chain(in, FILTER DEFAULTS ",trim=end_frame=3", &out), 0);
    expect_same(out, clip_part(whole, 0, 3), "trim after the filter");
    ck_assert_str_eq(warning(), "");

    ck_assert_int_ge(try_chain(in, "trim=end_frame=3," FILTER DEFAULTS, &out), 0);
    expect_same(out, denoise(clip_part(in, 0, 3), DEFAULTS), "trim before the filter");

    ck_assert_int_ge(try_chain(in, "trim=start_frame=99," FILTER DEFAULTS, &out), 0);
    ck_assert_int_eq(out->count, 0);

    /* As with -frames:v, the graph goes while the window is full. */
    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, NULL), 0);
    for (int i = 0; i < in->count; i++)
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    graph_close(&g);
    ck_assert(g.out->count > 0 && g.out->count < in->count);
    expect_same(g.out, clip_part(whole, 0, g.out->count), "abandoned, on a device of its own");
    snprintf(dropped, sizeof(dropped), "Dropping %d frames", in->count - g.out->count);
    ck_assert_msg(strstr(warning(), dropped), "no '%s' in '%s'", dropped, warning());
}
END_TEST

/* How far the graph has come when it is freed, after some frames. */
enum { WAITING, END_QUEUED, END_PUSHED, ENDED, NB_STAGES };

static void free_graph_at(const Clip *in, const Clip *whole, int count, int stage)
{
    const char *chain = "hwupload," FILTER DEFAULTS ",hwdownload,format=yuv420p";
    const int flags   = stage == END_PUSHED ? AV_BUFFERSRC_FLAG_PUSH : 0;
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], chain, driver_device()), 0);
    for (int i = 0; i < count; i++)
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    expect_same(g.out, clip_part(whole, 0, g.out->count), "before the graph is freed");

    if (stage != WAITING)
        ck_assert_int_ge(av_buffersrc_close(g.source, count, flags), 0);
    if (stage == ENDED)
        ck_assert_int_ge(graph_send(&g, NULL), 0);
    graph_close(&g);
    ck_assert_int_eq(driver_objects(), 0);
}

/* hwupload goes first, and with it the pool of the frames that submissions still hold. */
START_TEST(graph_may_be_freed_at_every_stage)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, LENGTH + 3);
    const Clip *whole = denoise(in, DEFAULTS);

    /* No sanitizer watches libavutil, so freed memory is overwritten to make it crash. */
    mallopt(M_PERTURB, 165);

    for (int count = 0; count <= in->count; count++)
        free_graph_at(in, whole, count, WAITING);
    for (int stage = END_QUEUED; stage < NB_STAGES; stage++) {
        free_graph_at(in, whole, 0, stage);
        free_graph_at(in, whole, 3, stage);
    }
}
END_TEST

START_TEST(end_has_the_time_of_the_input)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 2);
    Graph g;

    in->frames[1]->duration = 5;
    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, NULL), 0);
    for (int i = 0; i <= in->count; i++)
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    graph_close(&g);
    ck_assert(g.ended);
    ck_assert_int_eq(g.end_pts, 6);
}
END_TEST

START_TEST(size_or_format_may_change)
{
    const Shape others[] = { { AV_PIX_FMT_YUV420P, 64, 48 }, { AV_PIX_FMT_YUV420P, 128, 80 },
                             SMALL_AS(AV_PIX_FMT_GRAY8) };
    const Clip *start    = clip_shoot(SMALL, usual_shot, 16);
    const Clip *whole    = denoise(start, DEFAULTS);

    for (int i = 0; i < FF_ARRAY_ELEMS(others); i++) {
        Clip *in = clip_part(start, 0, start->count);
        Clip *out;

        clip_append(in, clip_shoot(others[i], usual_shot, 2), 0, 2, 1);
        ck_assert_int_eq(try_chain(in, FILTER DEFAULTS, &out), AVERROR(EINVAL));
        ck_assert_int_eq(complaint_count(), 1);
        ck_assert_msg(strstr(complaint(), "changed from 96x56") && strstr(complaint(), "scale"),
                      "%s", complaint());
        expect_same(out, whole, "before the change");

        /* The remedy works. */
        out = run_chain(in, "scale=96:56,format=yuv420p," FILTER DEFAULTS);
        ck_assert(same_frame(out->frames[0], whole->frames[0]));
    }
}
END_TEST

/* A drain parts the stream as its end would, so each part has the bytes of a run of its own. */
START_TEST(drain_gives_up_every_frame_and_ends_nothing)
{
    const int parts[] = { LENGTH + 4, 1, 0, 3 };
    const Clip *in    = clip_shoot(SMALL, usual_shot, LENGTH + 8);
    Clip *expected    = clip_new();
    int sent          = 0;
    Graph g;

    for (int i = 0; i < FF_ARRAY_ELEMS(parts); i++)
        if (parts[i])
            clip_append(expected, denoise(clip_part(in, expected->count, parts[i]), DEFAULTS), 0,
                        parts[i], 1);

    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, driver_device()), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(parts); i++) {
        int held;

        /* The last frame of a part is left waiting on the filter's input. */
        for (int left = parts[i]; left > 1; left--)
            ck_assert_int_ge(graph_send(&g, in->frames[sent++]), 0);
        if (parts[i])
            ck_assert_int_ge(av_buffersrc_write_frame(g.source, in->frames[sent++]), 0);

        held = sent - g.out->count;
        ck_assert_int_eq(avfilter_graph_send_command(g.graph, "avdenoise_vulkan", "drain", "", NULL,
                                                     0, AVFILTER_CMD_FLAG_ONE), held);
        ck_assert_int_ge(graph_collect(&g), 0);
        ck_assert_int_eq(g.out->count, sent);
        ck_assert(!g.ended);
    }
    graph_close(&g);
    ck_assert_str_eq(warning(), "");
    expect_same(g.out, expected, "drained");
}
END_TEST

START_TEST(queued_drain_keeps_the_order)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 6);
    Clip *expected = denoise(clip_part(in, 0, 2), DEFAULTS);
    Graph g;

    clip_append(expected, denoise(clip_part(in, 2, 4), DEFAULTS), 0, 4, 1);
    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, driver_device()), 0);
    ck_assert_int_ge(avfilter_graph_queue_command(g.graph, "avdenoise_vulkan", "drain", "", 0,
                                                  1.5 / 25), 0);
    for (int i = 0; i < in->count; i++)
        ck_assert_int_ge(av_buffersrc_write_frame(g.source, in->frames[i]), 0);
    ck_assert_int_ge(graph_send(&g, NULL), 0);
    graph_close(&g);
    expect_same(g.out, expected, "drained before the third frame");
}
END_TEST

SUITE(filter_stream)
{
    add_filter_test(suite, frames_keep_their_place_and_properties, NULL);
    add_filter_test(suite, every_length_comes_out_whole, TAG_SLOW);
    add_filter_test(suite, stream_may_end_early, TAG_SLOW);
    add_filter_test(suite, graph_may_be_freed_at_every_stage, NULL);
    add_filter_test(suite, end_has_the_time_of_the_input, TAG_SLOW);
    add_filter_test(suite, drain_gives_up_every_frame_and_ends_nothing, NULL);
    add_filter_test(suite, queued_drain_keeps_the_order, NULL);
    add_filter_test(suite, size_or_format_may_change, TAG_SLOW);
}
