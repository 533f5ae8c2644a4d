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
 * Weighted means of pixels: non-local means as a sweep, and the prefilters.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NLM_NLM_H
#define AVFILTER_AVDENOISE_STAGES_NLM_NLM_H

#include "../stage.h"

typedef struct AvdnNlm {
    AvdnShared *shared;
    AvdnKernel *kernels[2]; ///< luma, chroma
} AvdnNlm;

/** Its state is an AvdnNlm. It writes AVDN_RESIDUAL. */
extern const AvdnMethod ff_avdn_nlm;

/** Compiles the prefilter of the plan, if it has one. */
int ff_avdn_prefilter_init(AvdnNlm *prefilter, AvdnShared *shared);

/** Gives the picture in the only slot a luma residual, to make a guide from. */
int ff_avdn_prefilter(AvdnNlm *prefilter, const AvdnSlots *slots);

/** The prefilter, for the table of stages. */
extern const AvdnMethod ff_avdn_prefilter_method;

#endif /* AVFILTER_AVDENOISE_STAGES_NLM_NLM_H */
