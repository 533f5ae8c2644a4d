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
 * What becomes of each stream that is not denoised.
 */

#ifndef COMMAND_STREAMS_H
#define COMMAND_STREAMS_H

#include "job.h"

/**
 * Appends the flags that put those streams and all tags after the denoised
 * video, and names each stream that is converted or left out.
 * @param input the number that the source has among ffmpeg's inputs
 */
int streams_carry(List *arguments, const Job *job, int input);

#endif /* COMMAND_STREAMS_H */
