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
 * Records the figures and the evidence of polish. polish/examples.py reads them.
 */

#include "libavfilter/avdenoise/stages/polish/unet.h"

#include "recorder.h"

#define EVERY 4 ///< as in examples.py

WRAPPED(ff_avdn_unet_run);

void __wrap_ff_avdn_unet_run(AvdnUnet *unet, const AvdnEvidence *evidence,
                             AvdnPicture *picture, int planes)
{
    const AVBufferRef *const buffers[] = { unet->figures, evidence->tensor };
    const int32_t number = frame_number(picture);

    __real_ff_avdn_unet_run(unet, evidence, picture, planes);
    if (number % EVERY == 0)
        record(unet->shared->gpu, &number, 1, buffers, FF_ARRAY_ELEMS(buffers));
}
