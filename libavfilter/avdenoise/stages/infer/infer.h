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
 * Infers how much noise there was from what was removed, for the grain table.
 * Of noise that the estimator cannot see, polish leaves a part in texture.
 */

#ifndef AVFILTER_AVDENOISE_STAGES_INFER_INFER_H
#define AVFILTER_AVDENOISE_STAGES_INFER_INFER_H

#include "../stage.h"

typedef struct AvdnInferrer {
    const AvdnShared *shared;
    AvdnKernel       *infer;
} AvdnInferrer;

int ff_avdn_infer_init(AvdnInferrer *inferrer, const AvdnShared *shared);

/** Writes the inferred variances into the report of a settled picture. */
void ff_avdn_infer(AvdnInferrer *inferrer, AvdnPicture *picture);

/** The above, for the table of stages. */
extern const AvdnMethod ff_avdn_infer_method;

#endif /* AVFILTER_AVDENOISE_STAGES_INFER_INFER_H */
