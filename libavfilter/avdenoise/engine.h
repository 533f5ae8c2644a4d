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
 * The denoiser, as the filter and any other host sees it: frames go in, and come out later in
 * the same order. It needs no filter graph. This is no public ABI.
 *
 * One thread at a time may use an engine. It logs the cause of each error that it returns. After
 * an error of the device or of memory, every call that takes or gives a frame returns it again.
 */

#ifndef AVFILTER_AVDENOISE_ENGINE_H
#define AVFILTER_AVDENOISE_ENGINE_H

#include "libavutil/frame.h"

#include "options.h"

typedef struct AvdnEngine AvdnEngine;

/** The frames that a host will send. It needs only the first three members. */
typedef struct AvdnStream {
    enum AVPixelFormat format;     ///< of software frames, or AV_PIX_FMT_VULKAN
    int                width;
    int                height;
    AVRational         time_base;  ///< for a grain table
    AVRational         frame_rate; ///< the same; may be unknown
    int                threads;    ///< that compile kernels; 0 for one on each core

    /* For software frames. */
    AVBufferRef *device;         ///< a Vulkan device, or NULL to open one
    int          host_downloads; ///< results come as Vulkan frames, for ff_avdn_engine_download()

    /* For Vulkan frames. */
    AVBufferRef *pool;
    int          pool_grows; ///< so results may be taken from it too
    int          may_pad;    ///< the image of a result may be a pixel larger than its frame

    /** Gives a frame of this format and size for a result. If NULL, the engine makes them. */
    AVFrame *(*get_frame)(void *opaque);
    void      *opaque;
} AvdnStream;

/** What was found in a frame. */
typedef struct AvdnFindings {
    int   nb_planes; ///< that have a sigma; 0 if noise is not measured
    float sigma[3];  ///< of the noise, in 8-bit codes
    float rho;       ///< its correlation between neighbouring samples of the first plane
    int   cut;       ///< the frame is the first after a cut
} AvdnFindings;

/**
 * Checks the options, which must outlive the engine, and calls no Vulkan yet.
 *
 * @param log for av_log()
 */
int ff_avdn_engine_create(AvdnEngine **engine, void *log, AvdnOptions *options);

/** Logs a summary, and drops the frames that are held. Accepts none. */
void ff_avdn_engine_free(AvdnEngine **engine);

/**
 * Takes the device and compiles the kernels, once before the first frame.
 *
 * @param pool unless it is NULL, gets a reference to the pool for Vulkan results
 */
int ff_avdn_engine_start(AvdnEngine *engine, const AvdnStream *stream, AVBufferRef **pool);

/** Once it has started: whether it has no GPU, and gives every frame back as it is. */
int ff_avdn_engine_copies(const AvdnEngine *engine);

/** Once it has started: the frames on each side that a result can depend on. */
int ff_avdn_engine_reach(const AvdnEngine *engine);

/**
 * Takes a frame, which stays the caller's. One that does not fit the stream is refused, and
 * does the others no harm.
 *
 * @param enabled else the frame comes out unchanged, and only serves its neighbours
 */
int ff_avdn_engine_send(AvdnEngine *engine, const AVFrame *in, int enabled);

/**
 * Gives the oldest frame, with the properties of its input, or AVERROR(EAGAIN) if it is not due.
 *
 * @param more the next frame is at hand, so this may wait as long as sending that would
 */
int ff_avdn_engine_receive(AvdnEngine *engine, AVFrame **frame, AvdnFindings *findings, int more);

/**
 * With host_downloads, copies a result and its properties into a frame like those of the stream.
 * One thread may do this while another uses the engine, so an error does not stop that.
 */
int ff_avdn_engine_download(AvdnEngine *engine, AVFrame *out, const AVFrame *result);

/** Makes every frame due, until another is sent. That one then starts afresh. */
int ff_avdn_engine_flush(AvdnEngine *engine);

/**
 * Changes an option from the next frame on, or leaves all as they were.
 *
 * @return AVERROR(ENOSYS), with no message, for one that cannot change at run time
 */
int ff_avdn_engine_set(AvdnEngine *engine, const char *name, const char *value);

/**
 * Stops the engine for an error of the host's, as for one of its own.
 *
 * @param err 0 only asks
 * @return the error that has stopped it, or 0
 */
int ff_avdn_engine_fail(AvdnEngine *engine, int err);

/** The grain of the frames received so far, or none. The host has it written: see grain/table.h. */
struct AvdnGrainTable **ff_avdn_engine_grain(AvdnEngine *engine);

#endif /* AVFILTER_AVDENOISE_ENGINE_H */
