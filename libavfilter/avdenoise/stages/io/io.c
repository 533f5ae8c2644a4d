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

static int create_kernel(AvdnIo *io, AvdnKernel **kernel, const AvdnKernelInfo *info,
                         const AvdnParameters *parameters)
{
    const AvdnFormat *format = &io->shared->plan->format;
    AvdnParameters all       = *AVDN_PARAMETERS(
        { "LUMA_STEP",     format->step[0]         },
        { "CHROMA_STEP",   format->step[1]         },
        { "DEPTH",         format->depth           },
        { "SHIFT",         format->shift           },
        { "RGB",           format->is_rgb          },
        { "FLOAT_SAMPLES", format->is_float        },
        { "FIELD",         io->shared->plan->field });

    ff_avdn_parameters_add(&all, parameters);
    return ff_avdn_stage_kernel(io->shared, kernel, info, &all);
}

static AvdnComponents use_texels(const AvdnIo *io, const AvdnTexels *texels, unsigned read,
                                 unsigned written)
{
    const AvdnFormat *format  = &io->shared->plan->format;
    const int bytes           = (format->depth + 7) / 8;
    AvdnComponents components = {
        .texels = ff_avdn_uses(io->shared->gpu, texels->buffer, read, written),
    };

    for (int c = 0; c < format->nb_planes; c++) {
        components.start[c] = texels->layout->offset[format->image[c]] / bytes + format->channel[c];
        components.pitch[c] = texels->layout->pitch[format->image[c]] / bytes;
    }
    return components;
}

int ff_avdn_io_init(AvdnIo *io, const AvdnShared *shared)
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

    RET(create_kernel(io, &io->ingest, &ingest, NULL));
    RET(create_kernel(io, &io->output, &output, AVDN_PARAMETERS(
        { "COMPONENTS", shared->plan->components },
        { "SHOW",       shared->plan->show       })));

fail:
    return err;
}

void ff_avdn_io_ingest(AvdnIo *io, AvdnPicture *picture, const AvdnPicture *previous,
                       const AvdnTexels *texels)
{
    const AvdnPlan *plan      = io->shared->plan;
    AvdnGpu *gpu              = io->shared->gpu;
    const AvdnIngestArgs args = {
        .frame    = use_texels(io, texels, AVDN_WHOLE, 0),
        .pixels   = ff_avdn_writes(gpu, picture->buffers[AVDN_PIXELS]),
        .previous = ff_avdn_reads(gpu, ff_avdn_buffer(previous, AVDN_PIXELS)),
        .changed  = ff_avdn_writes(gpu, io->shared->changed),
    };

    ff_avdn_dispatch(gpu, io->ingest, &args, plan->width[0], plan->height[0], 1);
}

void ff_avdn_io_output(AvdnIo *io, const AvdnPicture *picture, int planes,
                       const AvdnSettings *settings, const AVBufferRef *pixels,
                       const AvdnTexels *texels)
{
    const AvdnPlan *plan      = io->shared->plan;
    AvdnGpu *gpu              = io->shared->gpu;
    const AvdnOutputArgs args = {
        .frame      = use_texels(io, texels, pixels ? 0 : AVDN_WHOLE, AVDN_WHOLE),
        .pixels     = ff_avdn_reads(gpu, pixels),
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

    ff_avdn_dispatch(gpu, io->output, &args, plan->width[0], plan->height[0], 1);
}
