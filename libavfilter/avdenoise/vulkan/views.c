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

#include "libavutil/pixdesc.h"

#include "compat.h"
#include "views.h"

static void hold_others(AvdnViews *views, int hold)
{
    const AVVulkanDeviceContext *device = views->vk->hwctx;

    for (const AVVulkanDeviceQueueFamily *qf = device->qf; qf < device->qf + device->nb_qf; qf++)
        for (int i = qf->idx == views->family; i < qf->num; i++)
            ff_avdn_lock_queue(views->vk, qf->idx, i, hold);
    views->holding = hold;
}

/*
 * Every filter has the same queue and locks it last, so none waits for another while it has
 * that lock. A host that brings its own device may have one lock for all, and is left alone.
 */
static void begin_change(AvdnViews *views)
{
    const AVHWDeviceContext *device = views->vk->device;

    if (!views->holding && device->free && !device->user_opaque)
        hold_others(views, 1);
    ff_avdn_lock_queue(views->vk, views->family, 0, 1);
}

static void end_change(AvdnViews *views)
{
    ff_avdn_lock_queue(views->vk, views->family, 0, 0);
}

static void destroy(FFVulkanContext *vk, struct AvdnFrameViews *entry)
{
    for (int i = 0; entry->planes[i]; i++)
        vk->vkfn.DestroyImageView(vk->hwctx->act_dev, entry->planes[i], vk->hwctx->alloc);
    *entry = (struct AvdnFrameViews) { 0 };
}

static int create(FFVulkanContext *vk, struct AvdnFrameViews *entry, AVFrame *frame)
{
    const AVHWFramesContext *pool = (const AVHWFramesContext *)frame->hw_frames_ctx->data;
    int err                       = 0;

    for (int i = 0; i < av_pix_fmt_count_planes(pool->sw_format); i++) {
        VkImageAspectFlags aspect;
        VkImageView view;

        RET(ff_vk_create_imageview(vk, &view, &aspect, frame, i, FF_VK_REP_FLOAT));
        entry->planes[i] = view;
    }

    /* Only our own pool is sure to keep its images. Elsewhere, an address may come to new ones. */
    if (pool == vk->frames)
        entry->frame = (const AVVkFrame *)frame->data[0];

fail:
    return err;
}

int ff_avdn_views_get(AvdnViews *views, AVFrame *frame, VkImageView **planes)
{
    const AVVkFrame *wanted      = (const AVVkFrame *)frame->data[0];
    struct AvdnFrameViews *entry = views->kept;
    int err                      = 0;

    for (int i = 1; i < AVDN_KEPT_VIEWS && entry->frame != wanted; i++)
        if (views->kept[i].frame == wanted || views->kept[i].used < entry->used)
            entry = &views->kept[i];

    if (entry->frame != wanted) {
        begin_change(views);
        destroy(views->vk, entry);
        err = create(views->vk, entry, frame);
        end_change(views);
    }
    entry->used = ++views->clock;
    *planes     = entry->planes;
    return err;
}

void ff_avdn_views_release(AvdnViews *views)
{
    if (views->holding)
        hold_others(views, 0);
}

void ff_avdn_views_uninit(AvdnViews *views)
{
    if (!views->clock)
        return;

    begin_change(views);
    for (int i = 0; i < AVDN_KEPT_VIEWS; i++)
        destroy(views->vk, &views->kept[i]);
    end_change(views);
    ff_avdn_views_release(views);
}
