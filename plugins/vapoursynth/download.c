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

#include <string.h>

#include "download.h"

enum { DOWNLOAD, PREPARE, NB_JOBS };

static AVFrame *alloc_mapped(const Frames *frames)
{
    AVFrame *frame = frames_alloc(frames);

    for (int plane = 0; frame && frame->buf[plane]; plane++)
        memset(frame->buf[plane]->data, 0, frame->buf[plane]->size);
    return frame;
}

static void run_job(void *opaque, int job, int thread, int nb_jobs, int nb_threads)
{
    Downloader *d = opaque;

    if (job == DOWNLOAD)
        d->error = ff_avdn_engine_download(d->engine, d->to, d->from);
    else
        d->spare = alloc_mapped(d->frames);
}

static void run_meanwhile(void *opaque)
{
    const Downloader *d = opaque;

    d->meanwhile(d->opaque);
}

int downloader_init(Downloader *d)
{
    return FFMIN(avpriv_slicethread_create(&d->threads, d, run_job, run_meanwhile, NB_JOBS), 0);
}

void downloader_uninit(Downloader *d)
{
    avpriv_slicethread_free(&d->threads);
    av_frame_free(&d->spare);
}

int downloader_run(Downloader *d, AVFrame **frame)
{
    d->from  = *frame;
    d->to    = d->spare ? d->spare : frames_alloc(d->frames);
    d->spare = NULL;
    d->error = AVERROR(ENOMEM);
    if (d->to)
        avpriv_slicethread_execute(d->threads, NB_JOBS, 1);

    av_frame_free(frame);
    if (d->error < 0) {
        av_frame_free(&d->to);
        return ff_avdn_engine_fail(d->engine, d->error);
    }
    *frame = d->to;
    return 0;
}
