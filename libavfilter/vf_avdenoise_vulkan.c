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
 * A motion-compensated video denoiser that measures the noise itself.
 */

#include "avdenoise/engine.h"
#include "avdenoise/grain/table.h"
#include "avdenoise/negotiation.h"
#include "filters.h"
#include "video.h"

typedef struct AVDenoiseVulkanContext {
    AvdnOptions options; ///< first, for its class
    AvdnEngine *engine;
    int         started;

    int     held;       ///< frames in the engine
    int     managed;    ///< the host drains the graph, and says when the grain table is due
    int     consuming;  ///< commands that were queued for a frame are being run
    int     wanted;     ///< the output was waiting for a frame when the filter last ran
    int     status;     ///< of the input, once it has ended
    int64_t status_pts;
    int     last_error; ///< ends the stream, but only after the frames that came before it
} AVDenoiseVulkanContext;

static av_cold int init(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    return ff_avdn_engine_create(&s->engine, ctx, &s->options);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const AVDenoiseVulkanContext *s = ctx->priv;

    return ff_avdn_query_formats(ctx, cfg_in, cfg_out, !!s->options.grain.path);
}

static int config_output(AVFilterLink *outlink)
{
    AVDenoiseVulkanContext *s = outlink->src->priv;
    const AvdnStream stream   = ff_avdn_describe_links(outlink->src);

    /* An earlier filter may configure its output anew; the frames tell then. */
    if (s->started)
        return ff_avdn_engine_fail(s->engine, 0);

    s->started = 1;
    return ff_avdn_engine_start(s->engine, &stream,
                                stream.pool ? &ff_filter_link(outlink)->hw_frames_ctx : NULL);
}

static int set_number(AVFrame *frame, const char *key, double value)
{
    char text[32];

    snprintf(text, sizeof(text), "%.3f", value);
    return av_dict_set(&frame->metadata, key, text, 0);
}

static int set_metadata(AVFrame *frame, const AvdnFindings *found)
{
    static const char *const keys[] = {
        "lavfi.avdenoise.sigma_y", "lavfi.avdenoise.sigma_u", "lavfi.avdenoise.sigma_v",
    };
    int err = 0;

    for (int plane = 0; plane < FFMIN(found->nb_planes, 3) && err >= 0; plane++)
        err = set_number(frame, keys[plane], found->sigma[plane]);
    if (found->nb_planes && err >= 0)
        err = set_number(frame, "lavfi.avdenoise.rho", found->rho);
    if (err >= 0)
        err = av_dict_set_int(&frame->metadata, "lavfi.avdenoise.scene_cut", found->cut, 0);
    return err;
}

/* Returns 1 if a frame was due, and 0 if not. */
static int give_frame(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AvdnFindings found;
    AVFrame *out;
    int err = ff_avdn_engine_receive(s->engine, &out, &found,
                                     ff_inlink_queued_frames(ctx->inputs[0]) > 0);

    if (err < 0)
        return err == AVERROR(EAGAIN) ? 0 : err;

    s->held--;
    if (!ff_avdn_engine_copies(s->engine) && (err = set_metadata(out, &found)) < 0)
        av_frame_free(&out);
    else
        err = ff_filter_frame(ctx->outputs[0], out);
    return err < 0 ? err : 1;
}

/* Returns 1 if a frame was waiting, and 0 if not. */
static int take_frame(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFrame *in;
    int err;

    s->consuming = 1;
    err          = ff_inlink_consume_frame(ctx->inputs[0], &in);
    s->consuming = 0;
    if (err <= 0)
        return err;

    err = ff_avdn_engine_send(s->engine, in, !ctx->is_disabled);
    av_frame_free(&in);
    if (err < 0) {
        s->status = s->last_error = err;
        err       = ff_avdn_engine_flush(s->engine);
    } else {
        s->held++;
    }
    return err < 0 ? err : 1;
}

static int finish_grain(AVDenoiseVulkanContext *s, int ended)
{
    return s->managed ? 0 : ff_avdn_grain_finish(ff_avdn_engine_grain(s->engine), ended);
}

/* Hosts stop reading at an error, so it has to wait until they have every frame. */
static int end_stream(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFilterLink *outlink     = ctx->outputs[0];

    if (!s->last_error)
        s->last_error = finish_grain(s, s->status == AVERROR_EOF);
    if (s->last_error)
        return ff_outlink_frame_wanted(outlink) ? s->last_error : FFERROR_NOT_READY;

    ff_outlink_set_status(outlink, s->status, s->status_pts);
    return 0;
}

static int take_step(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFilterLink *inlink      = ctx->inputs[0];
    AVFilterLink *outlink     = ctx->outputs[0];
    int ret;

    if ((ret = ff_outlink_get_status(outlink))) {
        ff_inlink_set_status(inlink, ret);
        return finish_grain(s, ret == AVERROR_EOF);
    }

    ret = give_frame(ctx);
    if (!ret && s->status)
        return end_stream(ctx);
    if (!ret)
        ret = take_frame(ctx);
    if (!ret) {
        if (!ff_inlink_acknowledge_status(inlink, &s->status, &s->status_pts)) {
            FF_FILTER_FORWARD_WANTED(outlink, inlink);
            return FFERROR_NOT_READY;
        }
        ret = ff_avdn_engine_flush(s->engine);
    }
    if (ret < 0)
        return ret;

    ff_filter_set_ready(ctx, 100);
    return 0;
}

static int activate(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    int ret                   = ff_avdn_engine_fail(s->engine, 0);

    if (!ret)
        ret = take_step(ctx);
    s->wanted = ff_outlink_frame_wanted(ctx->outputs[0]) && !ff_outlink_get_status(ctx->outputs[0]);
    return ret == FFERROR_NOT_READY ? ret : ff_avdn_engine_fail(s->engine, ret);
}

/* Passes on every frame that has reached the filter, ends nothing, and returns their number. */
static int drain(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    int count = 0, ret = 1;

    if (!s->started || ff_outlink_get_status(ctx->outputs[0]))
        return 0;

    /* A command that was queued for a frame comes before that frame and those behind it. */
    while (ret > 0 && !s->consuming && !s->status)
        ret = take_frame(ctx);
    if (ret >= 0)
        ret = ff_avdn_engine_flush(s->engine);
    while (ret >= 0 && (ret = give_frame(ctx)) > 0)
        count++;

    ff_filter_set_ready(ctx, 100);
    return ret < 0 ? ff_avdn_engine_fail(s->engine, ret) : count;
}

static int process_command(AVFilterContext *ctx, const char *cmd, const char *arg,
                           char *res, int res_len, int flags)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AvdnGrainTable **grain;

    if (!s->engine)
        return ff_filter_process_command(ctx, cmd, arg, res, res_len, flags);
    if (!strcmp(cmd, "drain"))
        return drain(ctx);

    /* How the ffmpeg program keeps one grain table across the graphs of a run. */
    grain = ff_avdn_engine_grain(s->engine);
    if (!strcmp(cmd, "resume")) {
        s->managed = 1;
        return *grain && arg && *arg ? ff_avdn_grain_resume(*grain, arg) : 0;
    }
    if (!strcmp(cmd, "save"))
        return *grain ? ff_avdn_grain_save(*grain, res, res ? res_len : 0) : 0;
    if (!strcmp(cmd, "finish"))
        return ff_avdn_grain_finish(grain, 1);

    return ff_avdn_engine_set(s->engine, cmd, arg);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    if (s->engine && !ff_avdn_engine_fail(s->engine, 0) && !s->last_error && !s->managed) {
        if (s->wanted && s->held)
            av_log(ctx, AV_LOG_WARNING, "Dropping %d frames that were still wanted. Send the end "
                   "of the stream, or the command drain, before the graph is freed.\n", s->held);
        finish_grain(s, 0);
    }
    ff_avdn_engine_free(&s->engine);
}

AVFILTER_DEFINE_CLASS_EXT(avdenoise_vulkan, "avdenoise_vulkan", ff_avdn_options);

static const AVFilterPad avdenoise_vulkan_outputs[] = {
    {
        .name         = "default",
        .type         = AVMEDIA_TYPE_VIDEO,
        .config_props = config_output,
    },
};

const FFFilter ff_vf_avdenoise_vulkan = {
    .p.name          = "avdenoise_vulkan",
    .p.description   = NULL_IF_CONFIG_SMALL("Denoise with motion compensation and a measured "
                                            "noise model."),
    .p.priv_class    = &avdenoise_vulkan_class,
    .p.flags         = AVFILTER_FLAG_HWDEVICE | AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL |
                       AVFILTER_FLAG_SLICE_THREADS,
    .priv_size       = sizeof(AVDenoiseVulkanContext),
    .init            = init,
    .uninit          = uninit,
    .activate        = activate,
    .process_command = process_command,
    FILTER_INPUTS(ff_video_default_filterpad),
    FILTER_OUTPUTS(avdenoise_vulkan_outputs),
    FILTER_QUERY_FUNC2(query_formats),
    .flags_internal  = FF_FILTER_FLAG_HWFRAME_AWARE,
};
