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
 * The bytes do not depend on how the frames reach the filter.
 */

#include "libavfilter/avdenoise/vulkan/texels.h"
#include "libavfilter/filters.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_vulkan.h"
#include "libavutil/vulkan.h"

#include "driver.h"
#include "graph.h"
#include "inject.h"

#define LENGTH   6
#define SURFACES 3 ///< what a decoder may have to spare
#define DOWNLOAD "hwdownload,format=yuv420p"

static AVBufferRef *frame_pool(Shape shape)
{
    AVBufferRef *pool = av_hwframe_ctx_alloc(driver_device());
    AVHWFramesContext *frames;

    ck_assert(pool);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = AV_PIX_FMT_VULKAN;
    frames->sw_format = shape.format;
    frames->width     = shape.width;
    frames->height    = shape.height;
    ck_assert_int_ge(av_hwframe_ctx_init(pool), 0);
    return pool;
}

static AVBufferRef *decoder_pool(Shape coded)
{
    AVBufferRef *pool         = frame_pool(coded);
    AVHWFramesContext *frames = (AVHWFramesContext *)pool->data;

    /* Only now, since starting the pool adds every usage that the format allows.
     * Without host transfers, every driver uploads through a queue, as NVIDIA's does. */
    ((AVVulkanFramesContext *)frames->hwctx)->usage &=
        ~(VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT);
    return pool;
}

/* An upload keeps a reference to its surface, so the filter gets references of another buffer. */
typedef struct Surface {
    AVFrame *frame;
    int      lent; ///< the filter still holds it
} Surface;

static Surface *free_surface(Surface *surfaces, int index)
{
    int i = 0;

    while (surfaces[i].lent)
        ck_assert_msg(++i < SURFACES, "the pool is empty at frame %d", index);
    return &surfaces[i];
}

static void take_back(void *surface, uint8_t *data)
{
    ((Surface *)surface)->lent = 0;
}

static void lend(Graph *g, Surface *surface)
{
    AVFrame *loan = av_frame_clone(surface->frame);

    ck_assert(loan);
    av_buffer_unref(&loan->buf[0]);
    loan->buf[0]  = av_buffer_create(loan->data[0], sizeof(AVVkFrame), take_back, surface, 0);
    surface->lent = 1;
    ck_assert(loan->buf[0]);
    ck_assert_int_ge(graph_send(g, loan), 0);
    av_frame_free(&loan);
}

/* The picture lies in a corner of the surface, with another round it. */
static void decode(AVFrame *surface, Shape coded, const AVFrame *picture)
{
    AVFrame *padded = frame_shoot(coded, (Shot){ .seed = 99, .sigma = 50 }, picture->pts);

    ck_assert_int_ge(av_frame_copy(padded, picture), 0);
    surface->width  = coded.width;
    surface->height = coded.height;
    ck_assert_int_ge(av_hwframe_transfer_data(surface, padded, 0), 0);
    surface->width  = picture->width;
    surface->height = picture->height;
    surface->pts    = picture->pts;
    av_frame_free(&padded);
}

static void download(Clip *clip, Shape shape)
{
    for (int i = 0; i < clip->count; i++) {
        AVFrame *frame = frame_alloc(shape);

        ck_assert_int_eq(clip->frames[i]->format, AV_PIX_FMT_VULKAN);
        ck_assert(clip->frames[i]->width == frame->width &&
                  clip->frames[i]->height == frame->height);
        ck_assert_int_ge(av_hwframe_transfer_data(frame, clip->frames[i], 0), 0);
        av_frame_free(&clip->frames[i]);
        clip->frames[i] = frame;
    }
}

/* Returns Vulkan frames. */
static Clip *run_from_decoder(const Clip *in, const char *chain)
{
    const Shape coded = { in->frames[0]->format, 128, 64 };
    AVBufferRef *pool = decoder_pool(coded);
    Surface surfaces[SURFACES];
    Graph g;

    for (int i = 0; i < SURFACES; i++) {
        surfaces[i] = (Surface){ .frame = av_frame_alloc() };
        ck_assert(surfaces[i].frame && av_hwframe_get_buffer(pool, surfaces[i].frame, 0) >= 0);
    }
    decode(surfaces[0].frame, coded, in->frames[0]);

    ck_assert_int_ge(graph_open(&g, surfaces[0].frame, chain, NULL), 0);
    for (int i = 0; i < in->count; i++) {
        Surface *surface = free_surface(surfaces, i);

        decode(surface->frame, coded, in->frames[i]);
        lend(&g, surface);
    }
    ck_assert_int_ge(graph_send(&g, NULL), 0);
    graph_close(&g);

    for (int i = 0; i < SURFACES; i++)
        av_frame_free(&surfaces[i].frame);
    av_buffer_unref(&pool);
    return g.out;
}

START_TEST(decoder_surfaces_give_the_same_bytes)
{
    const Clip *in = clip_shoot(SMALL_AS(AV_PIX_FMT_NV12), usual_shot, 14);
    Clip *out      = run_from_decoder(in, FILTER DEFAULTS);

    download(out, SMALL_AS(AV_PIX_FMT_NV12));
    expect_same(out, denoise(in, DEFAULTS), "decoder surfaces");
}
END_TEST

static int swaps_queues;

__typeof__(ff_avdn_texel_pool_init) __real_ff_avdn_texel_pool_init;

/* Where the device has no engine for copies, a second pool on the kernels' queue stands in. */
WRAP(int, ff_avdn_texel_pool_init, AvdnTexelPool *pool, AvdnGpu *gpu, enum AVPixelFormat format,
     int width, int height, size_t least_size)
{
    if (swaps_queues)
        gpu->copy_family = gpu->copy_family ? NULL :
                                              ff_vk_qf_find(gpu->vk, VK_QUEUE_COMPUTE_BIT, 0);
    return __real_ff_avdn_texel_pool_init(pool, gpu, format, width, height, least_size);
}

/* Some results leave before the end, so that texels are used again. */
START_TEST(a_queue_of_copies_gives_the_same_bytes)
{
    const Clip *in    = clip_shoot(SMALL_AS(AV_PIX_FMT_NV12), usual_shot, 22);
    const Clip *usual = denoise(in, DEFAULTS);

    swaps_queues = 1;
    Clip *out    = run_from_decoder(in, FILTER DEFAULTS);
    swaps_queues = 0;

    download(out, SMALL_AS(AV_PIX_FMT_NV12));
    expect_same(out, usual, "the other queue");
    expect_filtered(in, usual, 7, "the usual queue");
}
END_TEST

static void expect_images(const AVFrame *frame, int count, int width, int height)
{
    const AVHWFramesContext *pool = (AVHWFramesContext *)frame->hw_frames_ctx->data;

    ck_assert_int_eq(ff_vk_count_images((AVVkFrame *)frame->data[0]), count);
    ck_assert_int_eq(pool->width, width);
    ck_assert_int_eq(pool->height, height);
}

/* These options have the fewest kernels to compile for a new size. */
#define FEW_KERNELS "algo=nlm:radius=0:strength=3:plain=1"

START_TEST(odd_sizes_reach_an_encoder_as_one_image)
{
    const Shape odd   = { AV_PIX_FMT_NV12, 95, 55 };
    const Clip *in    = clip_shoot(odd, usual_shot, 2);
    Clip *from_memory = denoise(in, FEW_KERNELS);
    Clip *for_encoder = run_from_decoder(in, FILTER FEW_KERNELS ",null");
    Clip *for_filter  = run_from_decoder(in, FILTER FEW_KERNELS ",hflip_vulkan");

    expect_images(for_encoder->frames[0], 1, 96, 56);
    expect_images(for_filter->frames[0], 2, 95, 55);

    download(for_encoder, odd);
    expect_same(for_encoder, from_memory, "padded images");
    expect_filtered(in, from_memory, 7, "an odd size");
}
END_TEST

static int shares_its_pool(const AVFrame *like, const char *chain)
{
    AVFilterContext *filter;
    Graph g;
    int shares;

    ck_assert_int_ge(graph_open(&g, like, chain, driver_device()), 0);
    filter = g.sink->inputs[0]->src;
    shares = ff_filter_link(filter->inputs[0])->hw_frames_ctx->data ==
             ff_filter_link(filter->outputs[0])->hw_frames_ctx->data;
    graph_close(&g);
    return shares;
}

START_TEST(only_the_pool_of_an_upload_is_shared)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 1);
    AVBufferRef *pool = frame_pool(SMALL);
    AVFrame *surface  = av_frame_alloc();

    ck_assert(surface && av_hwframe_get_buffer(pool, surface, 0) >= 0);
    ck_assert(shares_its_pool(in->frames[0], "hwupload," FILTER FEW_KERNELS));
    ck_assert(!shares_its_pool(surface, FILTER FEW_KERNELS));
    ck_assert(!shares_its_pool(surface, "hwupload," FILTER FEW_KERNELS));
    av_frame_free(&surface);
    av_buffer_unref(&pool);
}
END_TEST

/* hwmap=reverse=1 replaces the pool of its input link, but needs a second kind of device. */
START_TEST(results_come_from_the_pool_of_the_link)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 2);
    AVBufferRef *pool = frame_pool(SMALL);
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], "hwupload," FILTER DEFAULTS, driver_device()),
                     0);
    ck_assert_int_ge(av_buffer_replace(&ff_filter_link(g.sink->inputs[0])->hw_frames_ctx, pool), 0);
    for (int i = 0; i <= in->count; i++)
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    graph_close(&g);

    for (int i = 0; i < g.out->count; i++)
        ck_assert_ptr_eq(g.out->frames[i]->hw_frames_ctx->data, pool->data);
    download(g.out, SMALL);
    expect_same(g.out, denoise(in, DEFAULTS), "another pool");
    av_buffer_unref(&pool);
}
END_TEST

START_TEST(a_failed_transfer_names_its_cause)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 1);
    Graph g;

    for (int back = 0; back < 2; back++) {
        ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS, driver_device()), 0);
        if (back)
            ck_assert_int_ge(graph_send(&g, in->frames[0]), 0);
        inject_transfer_error(AVERROR(ENOSYS));
        ck_assert_int_eq(graph_send(&g, back ? NULL : in->frames[0]), AVERROR(ENOSYS));
        inject_transfer_error(0);
        graph_close(&g);

        ck_assert_msg(complaint_count() == 1 && strstr(complaint(), back ? "from" : "to the GPU") &&
                      strstr(complaint(), av_err2str(AVERROR(ENOSYS))), "%s", complaint());
    }
}
END_TEST

START_TEST(upload_and_flip_give_the_same_bytes)
{
    const Clip *in      = clip_shoot(SMALL, usual_shot, LENGTH);
    const Clip *before  = clip_part(in, 0, LENGTH);
    const Clip *out     = denoise(in, DEFAULTS);
    const Clip *flipped = clip_part(run_chain(in, "vflip"), 0, LENGTH);

    expect_filtered(in, out, 7, "software frames");
    expect_same(in, before, "the input");
    expect_same(out, run_chain(in, "hwupload," FILTER DEFAULTS "," DOWNLOAD), "hwupload");
    expect_same(out, run_chain(flipped, "vflip," FILTER DEFAULTS), "rows that run backward");
    expect_same(denoise(flipped, DEFAULTS), run_chain(in, "vflip," FILTER DEFAULTS), "vflip");
    expect_same(run_chain(out, "vflip"), run_chain(in, FILTER DEFAULTS ",vflip"), "vflip after");
}
END_TEST

START_TEST(other_vulkan_filters_take_the_output)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, LENGTH);
    const Clip *big = clip_shoot(LARGE, usual_shot, LENGTH);

    expect_same(run_chain(in, "hwupload," FILTER DEFAULTS "," FILTER DEFAULTS "," DOWNLOAD),
                denoise(denoise(in, DEFAULTS), DEFAULTS), "twice");
    expect_same(run_chain(big, "hwupload,scale_vulkan=96:56," FILTER DEFAULTS
                               ",scale_vulkan=48:28," DOWNLOAD),
                run_chain(big, "hwupload,scale_vulkan=96:56," DOWNLOAD "," FILTER DEFAULTS
                               ",hwupload,scale_vulkan=48:28," DOWNLOAD), "between two scalers");
}
END_TEST

/* NVIDIA's driver can lose them. The case "crowd" of tools/bench.py looks for that on a GPU. */
START_TEST(no_route_makes_an_image_view)
{
    const Clip *in  = clip_shoot(SMALL, usual_shot, 2);
    const int views = driver_views();

    expect_same(denoise(in, DEFAULTS), run_chain(in, "hwupload,null," FILTER DEFAULTS "," DOWNLOAD),
                "behind another filter");
    ck_assert_int_eq(driver_views(), views);

    run_chain(in, "hwupload,hflip_vulkan," DOWNLOAD);
    ck_assert_int_gt(driver_views(), views);
}
END_TEST

SUITE(filter_routes)
{
    add_filter_test(suite, decoder_surfaces_give_the_same_bytes, NULL);
    add_filter_test(suite, a_queue_of_copies_gives_the_same_bytes, NULL);
    add_filter_test(suite, upload_and_flip_give_the_same_bytes, NULL);
    add_filter_test(suite, odd_sizes_reach_an_encoder_as_one_image, NULL);
    add_filter_test(suite, only_the_pool_of_an_upload_is_shared, NULL);
    add_filter_test(suite, results_come_from_the_pool_of_the_link, NULL);
    add_filter_test(suite, a_failed_transfer_names_its_cause, NULL);
    add_filter_test(suite, no_route_makes_an_image_view, NULL);
    add_filter_test(suite, other_vulkan_filters_take_the_output, TAG_SLOW);
}
