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
 * How many input frames on each side an output frame can depend on. Whoever
 * starts or stops in the middle of a video reads so many more: see docs/chunks.md.
 */

#ifndef AVFILTER_AVDENOISE_REACH_H
#define AVFILTER_AVDENOISE_REACH_H

#include "libavutil/macros.h"

#include "shaders/layout.h"

/* Fields stay apart for this many frames after one that is flagged interlaced,
 * since each switch ends the scene and some streams flag frame by frame. */
#define AVDN_FIELD_HOLD 8

/** A sweep reaches across its window, in which each picture may stand for four frames. */
#define AVDN_REACH(radius, nb_sweeps) (8 * FFMAX(radius, 2) * (nb_sweeps) + 8 + AVDN_FIELD_HOLD)

/** That of any options. */
#define AVDN_MAX_REACH AVDN_REACH(AVDN_MAX_RADIUS, 2)

#endif /* AVFILTER_AVDENOISE_REACH_H */
