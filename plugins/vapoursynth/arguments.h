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
 * The arguments of Denoise(), which follow from the engine's table of options.
 */

#ifndef PLUGINS_VAPOURSYNTH_ARGUMENTS_H
#define PLUGINS_VAPOURSYNTH_ARGUMENTS_H

#include "libavfilter/avdenoise/options.h"
#include "libavutil/bprint.h"
#include "libavutil/pixdesc.h"

#include "host.h"

/** Prints them as VapourSynth wants them declared. */
void arguments_declare(AVBPrint *declaration);

/** Sets the options that were given, for frames of this format. */
int arguments_read(const Host *host, const VSMap *in, const AVPixFmtDescriptor *format,
                   AvdnOptions *options);

#endif /* PLUGINS_VAPOURSYNTH_ARGUMENTS_H */
