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
 * Records what the real filter gives its polish network, to train that on.
 *
 * Usage: capture WIDTH HEIGHT OPTIONS EVERY <yuv420p frames >records
 *
 * The linker puts a recorder round the network that runs last. For one picture
 * in EVERY, it writes the number of the frame as an int64_t, the AvdnFigures,
 * and the tensor of evidence.
 */

#include <stdio.h>
#include <stdlib.h>

#include "libavfilter/avdenoise/stages/io/io.h"
#include "libavfilter/avdenoise/stages/polish/unet.h"
#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"

#define RECENT  256 ///< more pictures than are ever under way
#define PENDING 8   ///< records on their way from the GPU

__typeof__(ff_avdn_io_ingest) __real_ff_avdn_io_ingest, __wrap_ff_avdn_io_ingest;
__typeof__(ff_avdn_unet_run) __real_ff_avdn_unet_run, __wrap_ff_avdn_unet_run;

static const AvdnPicture *pictures[RECENT]; ///< by the number of their frame
static int64_t newest = -1;
static int every;
static AVBufferPool *staging;

static struct Record {
    int64_t      number;
    uint64_t     ticket;
    AVBufferRef *buffer;
} records[PENDING];
static int64_t nb_records;
static AvdnQueue *queue;

static void check(int err, const char *what)
{
    if (err < 0) {
        fprintf(stderr, "Cannot %s: %s\n", what, av_err2str(err));
        exit(EXIT_FAILURE);
    }
}

void __wrap_ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                              const AvdnTexels *texels)
{
    pictures[++newest % RECENT] = picture;
    __real_ff_avdn_io_ingest(io, picture, previous, texels);
}

static int64_t number_of(const AvdnPicture *picture)
{
    int64_t number = newest;

    while (pictures[number % RECENT] != picture)
        number--;
    return number;
}

typedef struct Copy {
    VkBuffer     from;
    VkBuffer     to;
    VkBufferCopy region;
} Copy;

static int emit_copy(FFVulkanContext *vk, FFVkExecContext *exec, const AvdnCommand *command)
{
    const Copy *c = command->data;

    vk->vkfn.CmdCopyBuffer(exec->buf, c->from, c->to, 1, &c->region);
    return 0;
}

static void copy(AvdnGpu *gpu, const AVBufferRef *to, size_t offset, const AVBufferRef *from)
{
    const AvdnCommand command = { .emit = emit_copy, .label = "capture", .size = sizeof(Copy) };
    const FFVkBuffer *source  = (const FFVkBuffer *)from->data;
    Copy *c;

    ff_avdn_reads(gpu, from);
    c = ff_avdn_queue_add(&gpu->queue, &command);
    check(c ? 0 : AVERROR(ENOMEM), "record a copy");
    *c = (Copy) {
        .from   = source->buf,
        .to     = ((const FFVkBuffer *)to->data)->buf,
        .region = { .dstOffset = offset, .size = source->size },
    };
}

static void write_record(struct Record *record)
{
    const FFVkBuffer *buffer = record->buffer ? (const FFVkBuffer *)record->buffer->data : NULL;

    if (!buffer)
        return;

    check(ff_avdn_queue_wait(queue, record->ticket), "run the filter");
    if (!fwrite(&record->number, sizeof(record->number), 1, stdout) ||
        !fwrite(buffer->mapped_mem, buffer->size, 1, stdout))
        check(AVERROR(errno), "write");
    av_buffer_unref(&record->buffer);
}

void __wrap_ff_avdn_unet_run(AvdnUnet *unet, const AvdnEvidence *evidence,
                             AvdnPicture *picture, int planes)
{
    const int memory  = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT |
                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const size_t size = sizeof(AvdnFigures) + ((const FFVkBuffer *)evidence->tensor->data)->size;
    const int is_last = unet->residual == AVDN_RESIDUAL;
    AvdnGpu *gpu      = unet->shared->gpu;

    queue = &gpu->queue;
    if (is_last && number_of(picture) % every) {
        ff_avdn_queue_clear(queue, evidence->histograms);
        return;
    }
    __real_ff_avdn_unet_run(unet, evidence, picture, planes);

    if (is_last) {
        struct Record *record = &records[nb_records++ % PENDING];

        write_record(record);
        check(ff_vk_get_pooled_buffer(gpu->vk, &staging, &record->buffer,
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL, size, memory),
              "allocate");
        copy(gpu, record->buffer, 0, unet->figures);
        copy(gpu, record->buffer, sizeof(AvdnFigures), evidence->tensor);
        record->number = number_of(picture);
        record->ticket = ff_avdn_queue_ticket(queue);
    }
}

/* The frames stay on the GPU, since nobody wants them. */
static AVFilterGraph *open_graph(int width, int height, const char *options)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFilterGraphSegment *segment;
    AVFilterInOut *inputs, *outputs;
    char chain[512];

    snprintf(chain, sizeof(chain), "buffer@in=video_size=%dx%d:pix_fmt=yuv420p:time_base=1/25,"
             "hwupload@up,avdenoise_vulkan=%s,buffersink@out", width, height, options);
    check(graph ? 0 : AVERROR(ENOMEM), "allocate");
    check(avfilter_graph_segment_parse(graph, chain, 0, &segment), "parse the options");
    check(avfilter_graph_segment_create_filters(segment, 0), "create the filters");
    check(av_hwdevice_ctx_create(&avfilter_graph_get_filter(graph, "hwupload@up")->hw_device_ctx,
                                 AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0), "open a Vulkan device");
    check(avfilter_graph_segment_apply(segment, 0, &inputs, &outputs), "apply the options");
    check(avfilter_graph_config(graph, NULL), "start the filter");
    avfilter_graph_segment_free(&segment);
    return graph;
}

/* Returns NULL at the end of the input. */
static AVFrame *read_frame(int width, int height)
{
    const int size = av_image_get_buffer_size(AV_PIX_FMT_YUV420P, width, height, 1);
    AVFrame *frame = av_frame_alloc();

    check(frame && (frame->buf[0] = av_buffer_alloc(size)) ? 0 : AVERROR(ENOMEM), "allocate");
    frame->format = AV_PIX_FMT_YUV420P;
    frame->width  = width;
    frame->height = height;
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, AV_PIX_FMT_YUV420P,
                         width, height, 1);
    if (!fread(frame->buf[0]->data, size, 1, stdin))
        av_frame_free(&frame);
    return frame;
}

int main(int argc, char **argv)
{
    if (argc != 5 || (every = atoi(argv[4])) < 1) {
        fprintf(stderr, "Usage: capture WIDTH HEIGHT OPTIONS EVERY <yuv420p frames >records\n");
        return EXIT_FAILURE;
    }
    const int width = atoi(argv[1]), height = atoi(argv[2]);
    AVFilterGraph *graph = open_graph(width, height, argv[3]);
    AVFrame *out         = av_frame_alloc();

    check(out ? 0 : AVERROR(ENOMEM), "allocate");
    for (int more = 1; more;) {
        AVFrame *in = read_frame(width, height);
        int err;

        more = !!in;
        check(av_buffersrc_add_frame(avfilter_graph_get_filter(graph, "buffer@in"), in), "send");
        av_frame_free(&in);
        do {
            av_frame_unref(out);
            err = av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), out);
        } while (err >= 0);
        check(err == AVERROR(EAGAIN) || err == AVERROR_EOF ? 0 : err, "run the filter");
    }

    for (int i = 0; i < PENDING; i++)
        write_record(&records[i]);
    av_buffer_pool_uninit(&staging);
    av_frame_free(&out);
    avfilter_graph_free(&graph);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
