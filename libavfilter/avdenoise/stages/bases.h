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
 * The transforms of a patch at each sub-pixel phase, and the taper that patches are blended by.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_BASES_H
#define AVFILTER_AVDENOISE_STAGES_BASES_H

#include "shaders/layout.h"

void ff_avdn_bases_init(AvdnBases *bases);

#endif /* AVFILTER_AVDENOISE_STAGES_BASES_H */
