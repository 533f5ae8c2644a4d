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
 * VapourSynth's frames as the engine's, with no copy of their samples.
 */

#ifndef PLUGINS_VAPOURSYNTH_FRAMES_H
#define PLUGINS_VAPOURSYNTH_FRAMES_H

#include "libavfilter/avdenoise/engine.h"

#include "host.h"

/** What all frames of a clip share. It must outlive them. */
typedef struct Frames {
    Host               host;
    VSVideoInfo        video;
    enum AVPixelFormat format;
} Frames;

/** Returns a frame for the engine to read, or NULL. */
AVFrame *frames_lend(const Frames *frames, const VSFrame *source);

/** Returns a frame for a result, or NULL. */
AVFrame *frames_alloc(const Frames *frames);

/** Returns a new reference to a result, with its source's properties and the findings. */
const VSFrame *frames_finish(const Frames *frames, const AVFrame *result,
                             const AvdnFindings *found);

#endif /* PLUGINS_VAPOURSYNTH_FRAMES_H */
