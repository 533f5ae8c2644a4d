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
 * The formats of clips. One that the engine lacks, such as YUV in floats, travels
 * in a carrier, and only the change to that is added to the clip.
 */

#ifndef PLUGINS_VAPOURSYNTH_FORMATS_H
#define PLUGINS_VAPOURSYNTH_FORMATS_H

#include "libavutil/pixfmt.h"

#include "host.h"

/** Finds the carrier, which is the format itself if the engine has it. Fails if there is none. */
int formats_choose(const Host *host, const VSVideoInfo *video, VSVideoFormat *carrier,
                   enum AVPixelFormat *pix_fmt);

/** Gives a new reference to the clip, in the format of the carrier. */
int formats_carry(const Host *host, VSNode **carried, VSNode *clip, const VSVideoFormat *carrier);

/** Gives a new reference to the result in the clip's own format, with the result's properties. */
int formats_restore(const Host *host, VSNode **restored, VSNode *clip, VSNode *carried,
                    VSNode *result);

#endif /* PLUGINS_VAPOURSYNTH_FORMATS_H */
