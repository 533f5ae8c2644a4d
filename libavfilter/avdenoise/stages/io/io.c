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

#include "io.h"

#include "shaders/io/ingest.comp.glsl"
#include "shaders/io/output.comp.glsl"

#define NO_LIMIT (16 * AVDN_MAX_RESIDUAL)

static int create_kernel(AvdnIo *io, AvdnKernel **kernel, AvdnKernelInfo info,
                         const AvdnParameters *parameters)
{
    const AvdnFormat *format = &io->shared->plan->format;
    AvdnParameters all       = *AVDN_PARAMETERS(
        { "IMAGES",        format->nb_images       },
        { "IMAGE_0",       format->image[0]        },
        { "IMAGE_1",       format->image[1]        },
        { "IMAGE_2",       format->image[2]        },
        { "CHANNEL_0",     format->channel[0]      },
        { "CHANNEL_1",     format->channel[1]      },
        { "CHANNEL_2",     format->channel[2]      },
        { "DEPTH",         format->depth           },
        { "SHIFT",         format->shift           },
        { "RGB",           format->is_rgb          },
        { "FLOAT_SAMPLES", format->is_float        },
        { "FIELD",         io->shared->plan->field });

    ff_avdn_parameters_add(&all, parameters);
    info.nb_images = format->nb_images;
    return ff_avdn_stage_kernel(io->shared, kernel, &info, &all);
}

int ff_avdn_io_init(AvdnIo *io, const AvdnShared *shared, int in_place)
{
    static const AvdnKernelInfo ingest = {
        .shader    = "ingest", AVDN_ARGS(AvdnIngestArgs),
        .workgroup = { INGEST_WORKGROUP }, .area = { INGEST_AREA },
    };
    static const AvdnKernelInfo output = {
        .shader    = "output", AVDN_ARGS(AvdnOutputArgs),
        .workgroup = { OUTPUT_WORKGROUP }, .area = { OUTPUT_AREA },
    };
    int err;

    *io = (AvdnIo) { .shared = shared };

    RET(create_kernel(io, &io->ingest, ingest, AVDN_PARAMETERS({ "COPY", !in_place })));
    RET(create_kernel(io, &io->output, output, AVDN_PARAMETERS(
        { "COMPONENTS", shared->plan->components },
        { "SHOW",       shared->plan->show       })));

fail:
    return err;
}

void ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                       AVFrame *in, AVFrame *out)
{
    const AvdnPlan *plan      = io->shared->plan;
    AvdnGpu *gpu              = io->shared->gpu;
    const AvdnIngestArgs args = {
        .pixels   = ff_avdn_writes(gpu, picture->buffers[AVDN_PIXELS]),
        .previous = ff_avdn_reads(gpu, ff_avdn_buffer(previous, AVDN_PIXELS)),
        .changed  = ff_avdn_writes(gpu, io->shared->changed),
    };

    ff_avdn_kernel_bind(io->ingest, out, in);
    ff_avdn_dispatch(gpu, io->ingest, &args, plan->width[0], plan->height[0], 1);
}

void ff_avdn_io_output(AvdnIo *io, const AvdnPicture *picture, int planes,
                       const AvdnSettings *settings, AVFrame *out)
{
    const AvdnPlan *plan      = io->shared->plan;
    AvdnGpu *gpu              = io->shared->gpu;
    const AvdnOutputArgs args = {
        .residual   = ff_avdn_reads(gpu, picture->buffers[AVDN_RESIDUAL]),
        .repair     = ff_avdn_reads(gpu, picture->buffers[AVDN_REPAIR]),
        .statistics = ff_avdn_reads(gpu, picture->buffers[AVDN_STATISTICS]),
        .pair       = picture->first ? 0 : ff_avdn_reads(gpu, picture->buffers[AVDN_PAIR]),
        .planes     = planes,
        .repaired   = picture->repaired,
        .share      = 1 - settings->keep,
        .limit      = settings->limit > 0 ? settings->limit : NO_LIMIT,
        .dither     = settings->dither,
        .show_gain  = settings->show_gain,
        .divider    = settings->divider,
    };

    ff_avdn_kernel_bind(io->output, out, out);
    ff_avdn_dispatch(gpu, io->output, &args, plan->width[0], plan->height[0], 1);
}
