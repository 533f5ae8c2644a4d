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
 * What happens to every residual once, whichever sweeps have made it. After
 * this, a residual of 0 means that the sample is not to be touched.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_SETTLE_SETTLE_H
#define AVFILTER_AVDENOISE_STAGES_SETTLE_SETTLE_H

#include "../stage.h"

typedef struct AvdnSettler {
    const AvdnShared *shared;
    AvdnKernel       *settle;
    AvdnKernel       *report;
} AvdnSettler;

int ff_avdn_settle_init(AvdnSettler *settler, const AvdnShared *shared);

/** Zeroes the residual where a picture has no noise, and writes its totals. */
void ff_avdn_settle(AvdnSettler *settler, AvdnPicture *picture);

/** The above, for the table of stages. */
extern const AvdnMethod ff_avdn_settle_method;

#endif /* AVFILTER_AVDENOISE_STAGES_SETTLE_SETTLE_H */
