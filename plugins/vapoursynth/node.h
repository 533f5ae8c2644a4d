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
 * The engine as a node. It filters in order, and a frame that lies elsewhere starts a
 * new run, far enough back that the frame has the bytes of a run from the beginning.
 */

#ifndef PLUGINS_VAPOURSYNTH_NODE_H
#define PLUGINS_VAPOURSYNTH_NODE_H

#include "libavutil/pixfmt.h"

#include "host.h"

/** Makes the denoised node of a clip whose format the engine has, from the arguments of a call. */
int node_create(const Host *host, VSNode **result, VSNode *clip, enum AVPixelFormat format,
                const VSMap *arguments);

#endif /* PLUGINS_VAPOURSYNTH_NODE_H */
