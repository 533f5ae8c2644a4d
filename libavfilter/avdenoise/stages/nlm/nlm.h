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
 * Weighted means of pixels: non-local means as an algorithm, and the prefilters.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_NLM_NLM_H
#define AVFILTER_AVDENOISE_STAGES_NLM_NLM_H

#include "../picture.h"

typedef struct AvdnNlm {
    AvdnGpu        *gpu;
    const AvdnPlan *plan;
    AvdnPass       *filter[2]; ///< luma, chroma
    AvdnPass       *prefilter;
} AvdnNlm;

/** Compiles what the plan uses, which may be nothing. */
int ff_avdn_nlm_init(AvdnNlm *nlm, AvdnGpu *gpu, const AvdnPlan *plan);

/** Writes the residual of the centre. */
void ff_avdn_nlm_filter(AvdnNlm *nlm, const AvdnContext *context);

/** Writes the luma residual of a context of one picture, to make a guide from. */
void ff_avdn_nlm_prefilter(AvdnNlm *nlm, const AvdnContext *context);

#endif /* AVFILTER_AVDENOISE_STAGES_NLM_NLM_H */
