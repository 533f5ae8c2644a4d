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
 * VapourSynth, and the way that the engine's log takes to it.
 */

#ifndef PLUGINS_VAPOURSYNTH_HOST_H
#define PLUGINS_VAPOURSYNTH_HOST_H

#include <VapourSynth4.h>

typedef struct Host {
    const VSAPI *api;
    VSCore      *core;
} Host;

/** Until host_end_call(), what this thread logs is for the host. */
void host_begin_call(const Host *host);

/** Returns the errors that were logged, which last until the next call; or NULL if err is none. */
const char *host_end_call(int err);

#endif /* PLUGINS_VAPOURSYNTH_HOST_H */
