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
 * What frames carry beside their pixels, which not every encoder and container can pass on.
 */

#ifndef COMMAND_EXTRAS_H
#define COMMAND_EXTRAS_H

#include "libavutil/frame.h"

/** Returns a bit for each kind that a viewer would miss. */
int extras_of(const AVFrame *frame);

/** Names those of some extras that the first frame of a file lacks. */
void extras_check(int extras, const char *path);

#endif /* COMMAND_EXTRAS_H */
