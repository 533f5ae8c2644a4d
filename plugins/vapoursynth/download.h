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
 * Brings results back from the GPU on threads of its own.
 *
 * VapourSynth's new frames are seldom in a cache, and often not even mapped. So a download into one
 * takes as long as all else that the host does for a frame, and must not hold that up.
 */

#ifndef PLUGINS_VAPOURSYNTH_DOWNLOAD_H
#define PLUGINS_VAPOURSYNTH_DOWNLOAD_H

#include "libavutil/slicethread.h"

#include "frames.h"

typedef struct Downloader {
    /* Set by the caller. */
    AvdnEngine   *engine;
    const Frames *frames;
    void        (*meanwhile)(void *opaque); ///< runs on the caller's thread during each download
    void         *opaque;

    AVSliceThread *threads;
    const AVFrame *from;
    AVFrame       *to;
    AVFrame       *spare; ///< for the next result
    int            error;
} Downloader;

int downloader_init(Downloader *downloader);
void downloader_uninit(Downloader *downloader);

/** Replaces a frame that the engine gave by one from frames_alloc(), or by NULL on an error. */
int downloader_run(Downloader *downloader, AVFrame **frame);

#endif /* PLUGINS_VAPOURSYNTH_DOWNLOAD_H */
