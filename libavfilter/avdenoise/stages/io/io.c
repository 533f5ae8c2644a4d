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

#include <stdio.h>

#include "io.h"

static const AvdnPassInfo ingest_info = {
    "ingest", AVDN_ARGS(AvdnIngestArgs), .group = { 32, 4 }, .area = { 32, 16 }, .frames = 2,
};

static const AvdnPassInfo output_info = {
    "output", AVDN_ARGS(AvdnOutputArgs), .group = { 32, 4 }, .area = { 32, 16 }, .frames = 1,
};

int ff_avdn_image_init(AvdnImage *image, AvdnGpu *gpu, const AvdnPlan *plan, int in_place)
{
    const AvdnFormat *f = &plan->format;
    char format[256];
    int err;

    *image = (AvdnImage) { gpu, plan, .changed = ff_avdn_buffer_alloc(gpu, sizeof(uint32_t)) };
    if (!image->changed)
        return AVERROR(ENOMEM);
    ff_avdn_gpu_clear(gpu, image->changed);

    snprintf(format, sizeof(format),
             "IMAGES=%d DEPTH=%d SHIFT=%d RGB=%d FLOAT_SAMPLES=%d FIELD=%d IMAGE_0=%d IMAGE_1=%d "
             "IMAGE_2=%d CHANNEL_0=%d CHANNEL_1=%d CHANNEL_2=%d",
             f->nb_images, f->depth, f->shift, f->is_rgb, f->is_float, plan->field, f->image[0],
             f->image[1], f->image[2], f->channel[0], f->channel[1], f->channel[2]);

    RET(ff_avdn_pass_create(gpu, &image->ingest, plan, &ingest_info, "%s COPY=%d", format, !in_place));
    RET(ff_avdn_pass_create(gpu, &image->output, plan, &output_info, "%s COMPONENTS=%d SHOW=%d",
                            format, plan->components, plan->show));

fail:
    return err;
}

void ff_avdn_image_uninit(AvdnImage *image)
{
    av_buffer_unref(&image->changed);
}

void ff_avdn_image_ingest(AvdnImage *image, AvdnPicture *picture, const AvdnPicture *previous,
                          AVFrame *in, AVFrame *out)
{
    const AvdnIngestArgs args = {
        .pixels   = ff_avdn_at(picture, AVDN_PIXELS),
        .previous = ff_avdn_at(previous, AVDN_PIXELS),
        .changed  = ff_avdn_address(image->changed),
    };

    ff_avdn_pass_bind(image->gpu, image->ingest, out, in);
    ff_avdn_pass_run(image->gpu, image->ingest, &args, image->plan->width[0], image->plan->height[0], 1);
}

void ff_avdn_image_output(AvdnImage *image, const AvdnPicture *picture, int planes, AVFrame *out)
{
    const AvdnOutputArgs args = {
        .residual   = ff_avdn_at(picture, AVDN_RESIDUAL),
        .statistics = ff_avdn_at(picture, AVDN_STATISTICS),
        .pair       = picture->first ? 0 : ff_avdn_at(picture, AVDN_PAIR),
        .planes     = planes,
    };

    ff_avdn_pass_bind(image->gpu, image->output, out, NULL);
    ff_avdn_pass_run(image->gpu, image->output, &args, image->plan->width[0], image->plan->height[0], 1);
}
