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

#include "libavutil/refstruct.h"

#include "picture.h"

int ff_avdn_picture_pool_init(AvdnPicturePool *pool, AvdnGpu *gpu, const AvdnPlan *plan)
{
    const size_t samples = plan->samples;
    const size_t level0  = AVDN_GUIDE_SIZE(plan->width[0]) * AVDN_GUIDE_SIZE(plan->height[0]);
    const int is_422     = plan->format.chroma_shift[0] != plan->format.chroma_shift[1];
    const size_t sizes[AVDN_NB_BUFFERS] = {
        [AVDN_PIXELS]     = ff_avdn_pixels_size(plan),
        [AVDN_GUIDE]      = level0 * (is_422 ? 5 : 3) / 2,
        [AVDN_PAIR]       = 2 * ff_avdn_map_size(plan, 0),
        [AVDN_STATISTICS] = sizeof(AvdnStatistics),
        [AVDN_REPORT]     = sizeof(AvdnStatistics),
        [AVDN_NOISE]      = ff_avdn_count_points(plan) * sizeof(uint16_t[4]),
        [AVDN_TRACKS]     = ff_avdn_tracks_size(plan),
        [AVDN_SUMS]       = (plan->packs_sums ? 1 : 2) * samples * sizeof(uint32_t),
        [AVDN_PILOT]      = samples * sizeof(uint16_t),
        [AVDN_RESIDUAL]   = samples * sizeof(uint16_t),
        [AVDN_REPAIR]     = samples * sizeof(uint16_t),
    };
    int err = 0;

    pool->gpu    = gpu;
    pool->pixels = &pool->pools[AVDN_PIXELS];
    for (int kind = 0; kind < AVDN_NB_BUFFERS && err >= 0; kind++)
        err = ff_avdn_pool_init(gpu, &pool->pools[kind], sizes[kind], kind == AVDN_REPORT);
    return err;
}

void ff_avdn_picture_pool_uninit(AvdnPicturePool *pool)
{
    for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++)
        ff_avdn_pool_uninit(&pool->pools[kind]);
}

static void free_picture(AVRefStructOpaque opaque, void *object)
{
    AvdnPicture *picture = object;

    for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++)
        av_buffer_unref(&picture->buffers[kind]);
}

int ff_avdn_picture_alloc(AvdnPicturePool *pool, AvdnPicture **picture)
{
    int err;

    *picture = av_refstruct_alloc_ext(sizeof(**picture), 0, NULL, free_picture);
    if (!*picture)
        return AVERROR(ENOMEM);

    (*picture)->guide_noise = 1;
    for (int kind = 0; kind <= AVDN_REPORT; kind++)
        RET(ff_avdn_picture_need(pool, *picture, kind));
    return 0;

fail:
    av_refstruct_unref(picture);
    return err;
}

int ff_avdn_picture_need(AvdnPicturePool *pool, AvdnPicture *picture, enum AvdnBufferKind kind)
{
    if (picture->buffers[kind])
        return 0;
    return ff_avdn_pool_get(pool->gpu, kind == AVDN_PIXELS ? pool->pixels : &pool->pools[kind],
                            &picture->buffers[kind]);
}
