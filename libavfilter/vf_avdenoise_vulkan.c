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

#include "libavutil/bprint.h"
#include "libavutil/fifo.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"

#include "avdenoise/vulkan/buffer.h"
#include "avdenoise/schedule/denoiser.h"
#include "avdenoise/hwframes.h"
#include "avdenoise/negotiation.h"
#include "avdenoise/grain/table.h"
#include "filters.h"
#include "vulkan_filter.h"

/* Fields stay apart for this many frames after one that is flagged interlaced,
 * since each switch ends the scene and some streams flag frame by frame. */
#define FIELD_HOLD 8

enum { WHOLE_FRAME, EVEN_FIELD, ODD_FIELD, NB_STREAMS };

typedef struct AVDenoiseVulkanContext {
    FFVulkanContext vkctx;

    AvdnOptions     options;
    int             fields;
    int             profile;
    AvdnGrainOutput grain_output;

    AvdnFrames    frames;
    AvdnGpu       gpu;
    AvdnPlan      plans[NB_STREAMS];
    AvdnDenoiser *denoisers[NB_STREAMS]; ///< each made when it is first needed
    int           apart;                 ///< the last frame was sent as fields
    int           field_hold;
    uint64_t      before_last;           ///< the ticket of all work before that frame

    AvdnGrainTable *grain;
    int             managed; ///< the host drains the graph, and says when the table is due

    AVFifo *tasks;      ///< in the order of their frames
    size_t  most_tasks;
    int64_t nb_frames;
    int64_t nb_output;
    double  found[3];   ///< sums over those frames, of the variance of the noise
    double  removed[3]; ///< and of what was taken out
    int     status;     ///< of the input, once it has ended
    int64_t status_pts;
    int     wanted;     ///< the output was waiting for a frame when the filter last ran
    int     consuming;  ///< commands that were queued for a frame are being run
    int     last_error; ///< ends the stream, but only after the frames that came before it
    int     error;
} AVDenoiseVulkanContext;

/* These two errors can come from almost any call, so they are put into words
 * once, on the way out. Every other is explained where it arises. */
static int explain(AVFilterContext *ctx, int err)
{
    const AVDenoiseVulkanContext *s = ctx->priv;

    if (err == AVERROR(ENOMEM))
        av_log(ctx, AV_LOG_ERROR, "Out of memory, with %zu MB of buffers on the GPU. Use a "
               "smaller radius, a faster preset or smaller frames, or close other programs.\n",
               s->gpu.memory >> 20);
    else if (err == AVERROR_EXTERNAL)
        av_log(ctx, AV_LOG_ERROR, "The Vulkan device was lost or refused work. "
               "Check its driver and its free memory, and run again.\n");
    return err;
}

static av_cold int init(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    s->tasks = av_fifo_alloc2(1, sizeof(AvdnTask *), AV_FIFO_FLAG_AUTO_GROW);
    if (!s->tasks)
        return explain(ctx, AVERROR(ENOMEM));

    s->options.has_grain_table = !!s->grain_output.path;
    if (!s->grain_output.path &&
        (s->grain_output.single || s->grain_output.zones || s->options.grain_gain != 1)) {
        av_log(ctx, AV_LOG_ERROR, "Options grain_gain, grain_single and grain_zones need "
               "grain_table. Set that, or leave them out.\n");
        return AVERROR(EINVAL);
    }
    return ff_avdn_check_options(ctx, &s->options);
}

static void free_task(AvdnTask *task)
{
    av_frame_free(&task->frame);
    av_buffer_unref(&task->report);
    av_free(task);
}

static void close_device(AVDenoiseVulkanContext *s)
{
    AvdnTask *task;

    while (s->tasks && av_fifo_read(s->tasks, &task, 1) >= 0)
        free_task(task);
    for (int i = 0; i < NB_STREAMS; i++)
        ff_avdn_denoiser_free(&s->denoisers[i]);
    ff_avdn_gpu_uninit(&s->gpu);
    ff_avdn_frames_uninit(&s->frames);
    ff_vk_uninit(&s->vkctx);
}

static int need_denoiser(AVFilterContext *ctx, int stream)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    if (s->denoisers[stream])
        return 0;
    return ff_avdn_denoiser_create(&s->denoisers[stream], &s->gpu, &s->plans[stream],
                                   ctx->inputs[0]->format != AV_PIX_FMT_VULKAN);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const AVDenoiseVulkanContext *s = ctx->priv;

    return ff_avdn_query_formats(ctx, cfg_in, cfg_out, !!s->grain_output.path);
}

static int config_input(AVFilterLink *inlink)
{
    return inlink->format == AV_PIX_FMT_VULKAN ? ff_vk_filter_config_input(inlink) : 0;
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx      = outlink->src;
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFilterLink *inlink      = ctx->inputs[0];
    int err;

    /* An earlier filter may configure its output anew; the frames tell then. */
    if (s->gpu.vk)
        return 0;

    for (int i = 0; i < NB_STREAMS; i++)
        RET(ff_avdn_plan_init(ctx, &s->plans[i], &s->options, ff_avdn_sw_format(inlink),
                              inlink->w, inlink->h, i - EVEN_FIELD));

    /* A frame with a plane of one row has no odd field. */
    if (!s->plans[ODD_FIELD].height[1])
        s->fields = 0;

    if (s->grain_output.path && !s->grain)
        RET(ff_avdn_grain_create(&s->grain, ctx, &s->grain_output, &s->plans[0], inlink->time_base,
                                 ff_filter_link(inlink)->frame_rate));

    RET(ff_avdn_frames_init(&s->frames, ctx, &s->vkctx));
    RET(ff_avdn_gpu_init(&s->gpu, ctx, &s->vkctx, s->profile));
    RET(need_denoiser(ctx, s->fields > 0 ? EVEN_FIELD : WHOLE_FRAME));

fail:
    return explain(ctx, err);
}

static int flush(AVDenoiseVulkanContext *s)
{
    int err = 0;

    for (int i = 0; i < NB_STREAMS && err >= 0; i++)
        if (s->denoisers[i])
            err = ff_avdn_denoiser_flush(s->denoisers[i]);
    return err;
}

static int choose_streams(AVDenoiseVulkanContext *s, const AVFrame *in)
{
    const int was_apart = s->apart;

    s->field_hold = in->flags & AV_FRAME_FLAG_INTERLACED ? FIELD_HOLD : FFMAX(s->field_hold - 1, 0);
    s->apart      = s->fields < 0 ? s->field_hold > 0 : s->fields;
    return s->apart != was_apart ? flush(s) : 0;
}

static int send_frame(AVFilterContext *ctx, AVFrame *in)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AvdnTask *task            = av_mallocz(sizeof(*task));
    int err;

    if (!task || av_fifo_write(s->tasks, &task, 1) < 0) {
        av_free(task);
        return AVERROR(ENOMEM);
    }
    s->most_tasks = FFMAX(s->most_tasks, av_fifo_can_read(s->tasks));
    s->nb_frames++;
    s->before_last = ff_avdn_queue_ticket(&s->gpu.queue);

    RET(choose_streams(s, in));
    task->pending  = 1 + s->apart;
    task->settings = ff_avdn_settings(&s->options, &s->plans[0].format);
    task->enabled  = !ctx->is_disabled;
    RET(ff_avdn_frames_get(&s->frames, &task->frame, in));
    if (in->format != AV_PIX_FMT_VULKAN)
        in = task->frame;

    for (int i = 0; i < NB_STREAMS; i++) {
        if ((i != WHOLE_FRAME) != s->apart)
            continue;
        RET(need_denoiser(ctx, i));
        RET(ff_avdn_denoiser_send(s->denoisers[i], task, in));
    }

fail:
    return err;
}

static int set_number(AVFrame *frame, const char *key, double value)
{
    char text[32];

    snprintf(text, sizeof(text), "%.3f", value);
    return av_dict_set(&frame->metadata, key, text, 0);
}

static int set_metadata(const AvdnPlan *plan, const AvdnTask *task)
{
    static const char *const keys[] = {
        "lavfi.avdenoise.sigma_y", "lavfi.avdenoise.sigma_u", "lavfi.avdenoise.sigma_v",
    };
    const AvdnNoise *noise = ((const AvdnStatistics *)ff_avdn_mapping(task->report))->noise;
    int err;

    if (plan->measures_noise) {
        for (int plane = 0; plane < FFMIN(plan->format.nb_planes, 3); plane++)
            RET(set_number(task->frame, keys[plane], sqrtf(noise[plane].variance) /
                                                     ff_avdn_noise_gain(&plan->format, plane)));
        RET(set_number(task->frame, "lavfi.avdenoise.rho", noise[0].rho));
    }
    RET(av_dict_set_int(&task->frame->metadata, "lavfi.avdenoise.scene_cut", task->cut, 0));

fail:
    return err;
}

static void add_to_summary(AVDenoiseVulkanContext *s, const AvdnTask *task)
{
    const AvdnStatistics *report = ff_avdn_mapping(task->report);
    const float share            = 1 - task->settings.keep;

    s->nb_output++;
    for (int plane = 0; plane < s->plans[0].format.nb_planes; plane++) {
        if (s->plans[0].measures_noise)
            s->found[plane] += report->noise[plane].variance;
        if (task->enabled && task->settings.strength[plane > 0] > 0)
            s->removed[plane] += share * share * report->removed[plane];
    }
}

static void print_sigmas(AVBPrint *line, const AVDenoiseVulkanContext *s, const char *name,
                         const double sums[3])
{
    const AvdnFormat *format = &s->plans[0].format;

    av_bprintf(line, "; %s", name);
    for (int plane = 0; plane < format->nb_planes; plane++)
        av_bprintf(line, " %.2f", sqrt(sums[plane] / s->nb_output) /
                                  ff_avdn_noise_gain(format, plane));
}

static void log_summary(AVFilterContext *ctx)
{
    const AVDenoiseVulkanContext *s = ctx->priv;
    AVBPrint line;

    av_bprint_init(&line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    if (s->plans[0].measures_noise)
        print_sigmas(&line, s, "noise found: sigma", s->found);
    if (!s->options.measure)
        print_sigmas(&line, s, "removed: sigma", s->removed);
    av_log(ctx, AV_LOG_INFO, "%" PRId64 " frames on %s%s\n", s->nb_output,
           s->vkctx.props.properties.deviceName, line.str);
}

static int add_grain(AvdnGrainTable *table, const AvdnTask *task)
{
    const AvdnStatistics *report = ff_avdn_mapping(task->report);

    return ff_avdn_grain_add(table, &(AvdnGrainFrame) {
        .pts      = task->frame->pts,
        .range    = task->frame->color_range,
        .cut      = task->cut,
        .enabled  = task->enabled,
        .settings = task->settings,
        .noise    = report->noise,
        .inferred = { report->inferred[0], report->inferred[1], report->inferred[2] },
    });
}

/*
 * A frame leaves only once the GPU is known to be past it, so that neither its
 * metadata nor a download has to wait. But the next input would wait for all
 * work before the last one's anyway, so what that finishes leaves first: its
 * download then does not queue behind new work, and its image can be reused.
 */
static AvdnTask *take_ready_task(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    const uint64_t due        = ff_inlink_queued_frames(ctx->inputs[0]) ? s->before_last : 0;
    AvdnTask *task;

    if (av_fifo_peek(s->tasks, &task, 1, 0) < 0 || task->pending ||
        (!s->status && task->ticket > FFMAX(s->gpu.queue.completed, due)))
        return NULL;
    av_fifo_drain2(s->tasks, 1);
    return task;
}

static int output_task(AVFilterContext *ctx, AvdnTask *task)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    int err;

    RET(ff_avdn_queue_wait(&s->gpu.queue, task->ticket));
    RET(set_metadata(&s->plans[0], task));
    add_to_summary(s, task);
    if (s->grain)
        RET(add_grain(s->grain, task));
    RET(ff_avdn_frames_return(&s->frames, &task->frame));
    err         = ff_filter_frame(ctx->outputs[0], task->frame);
    task->frame = NULL;

fail:
    free_task(task);
    return err;
}

/* Hosts stop reading at an error, so it has to wait until they have every frame. */
static int end_stream(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFilterLink *outlink     = ctx->outputs[0];

    if (!s->last_error && !s->managed)
        s->last_error = ff_avdn_grain_finish(&s->grain, s->status == AVERROR_EOF);
    if (s->last_error)
        return ff_outlink_frame_wanted(outlink) ? s->last_error : FFERROR_NOT_READY;

    ff_outlink_set_status(outlink, s->status, s->status_pts);
    return 0;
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

    s->status = s->last_error = ff_avdn_frames_check(&s->frames, in);
    err       = s->error ? s->error : s->status ? flush(s) : send_frame(ctx, in);
    av_frame_free(&in);
    return err < 0 ? err : 1;
}

static int take_step(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AVFilterLink *inlink      = ctx->inputs[0];
    AVFilterLink *outlink     = ctx->outputs[0];
    AvdnTask *task;
    int err;

    if ((err = ff_outlink_get_status(outlink))) {
        ff_inlink_set_status(inlink, err);
        return s->managed ? 0 : ff_avdn_grain_finish(&s->grain, err == AVERROR_EOF);
    }

    if ((task = take_ready_task(ctx))) {
        err = output_task(ctx, task);
    } else if (s->status) {
        return end_stream(ctx);
    } else if ((err = take_frame(ctx))) {
        err = FFMIN(err, 0);
    } else if (ff_inlink_acknowledge_status(inlink, &s->status, &s->status_pts)) {
        err = flush(s);
    } else {
        FF_FILTER_FORWARD_WANTED(outlink, inlink);
        return FFERROR_NOT_READY;
    }

    if (err >= 0)
        ff_filter_set_ready(ctx, 100);
    return err;
}

static int activate(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    /* After a failure the window has holes, so there is no going on. */
    if (!s->error) {
        const int err = take_step(ctx);

        s->wanted = ff_outlink_frame_wanted(ctx->outputs[0]) &&
                    !ff_outlink_get_status(ctx->outputs[0]);
        if (err >= 0 || err == FFERROR_NOT_READY)
            return err;
        if (!s->error)
            s->error = explain(ctx, err);
    }
    return s->error;
}

/* Passes on every frame that has reached the filter, ends nothing, and returns their number. */
static int drain(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    int count = 0, err = 0;
    AvdnTask *task;

    if (s->error || !s->gpu.vk || ff_outlink_get_status(ctx->outputs[0]))
        return s->error;

    /* A command that was queued for a frame comes before that frame and those behind it. */
    while (!s->consuming && !s->status && ff_inlink_queued_frames(ctx->inputs[0]))
        RET(take_frame(ctx));
    RET(flush(s));
    for (; av_fifo_read(s->tasks, &task, 1) >= 0; count++)
        RET(output_task(ctx, task));
    ff_filter_set_ready(ctx, 100);
    return count;

fail:
    return s->error = explain(ctx, err);
}

/* How the ffmpeg program keeps one grain table across the graphs of a run. */
static int host_command(AVDenoiseVulkanContext *s, const char *cmd, const char *arg,
                        char *res, int res_len)
{
    if (!strcmp(cmd, "resume")) {
        s->managed = 1;
        return s->grain && arg && *arg ? ff_avdn_grain_resume(s->grain, arg) : 0;
    }
    if (!strcmp(cmd, "save"))
        return s->grain ? ff_avdn_grain_save(s->grain, res, res ? res_len : 0) : 0;
    if (!strcmp(cmd, "finish"))
        return ff_avdn_grain_finish(&s->grain, 1);
    return AVERROR(ENOSYS);
}

static int process_command(AVFilterContext *ctx, const char *cmd, const char *arg,
                           char *res, int res_len, int flags)
{
    AVDenoiseVulkanContext *s = ctx->priv;
    AvdnOptions before        = s->options;
    int err                   = host_command(s, cmd, arg, res, res_len);

    if (err != AVERROR(ENOSYS))
        return err;
    if (!strcmp(cmd, "drain"))
        return drain(ctx);

    RET(ff_filter_process_command(ctx, cmd, arg, res, res_len, flags));

    /* A command may hand the noise back to measurement while rho is still set. */
    before.rho     = s->options.rho;
    s->options.rho = 0;
    err            = ff_avdn_check_options(ctx, &s->options);
    if (err < 0)
        s->options = before;
    s->options.rho = before.rho;

fail:
    return err;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    AVDenoiseVulkanContext *s = ctx->priv;

    ff_avdn_queue_stop(&s->gpu.queue);
    if (s->nb_output && !s->error)
        log_summary(ctx);
    if (s->gpu.queue.profile) {
        const AVHWFramesContext *frames = s->vkctx.frames;
        const size_t frame_size = av_image_get_buffer_size(frames->sw_format, frames->width,
                                                           frames->height, 1);

        ff_avdn_profile_print(s->gpu.queue.profile, ctx, s->nb_frames);
        av_log(ctx, AV_LOG_INFO, "profile: memory %zu MB\n",
               (s->gpu.memory + s->most_tasks * frame_size) / 1000000);
    }

    if (!s->error && !s->last_error && !s->managed) {
        if (s->wanted && av_fifo_can_read(s->tasks))
            av_log(ctx, AV_LOG_WARNING, "Dropping %zu frames that were still wanted. Send the end "
                   "of the stream before the graph is freed or rebuilt.\n",
                   av_fifo_can_read(s->tasks));
        ff_avdn_grain_finish(&s->grain, 0);
    }
    ff_avdn_grain_free(&s->grain);

    close_device(s);
    av_fifo_freep2(&s->tasks);
}

#define OFFSET(x) offsetof(AVDenoiseVulkanContext, x)
#define FLAGS     (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define RUNTIME   (FLAGS | AV_OPT_FLAG_RUNTIME_PARAM)
#define CHOICE(name, help, value, group) { name, help, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, 0, 0, FLAGS, .unit = (group) }

static const AVOption avdenoise_vulkan_options[] = {
    { "preset",          "time against quality",                     OFFSET(options.preset),          AV_OPT_TYPE_INT,   { .i64 = AVDN_PRESET_MEDIUM }, 0, AVDN_NB_PRESETS - 1, FLAGS, .unit = "preset" },
        CHOICE("veryfast",  "sparse patches, less search along tracks", AVDN_PRESET_VERYFAST,     "preset"),
        CHOICE("fast",      "sparse patches",                           AVDN_PRESET_FAST,         "preset"),
        CHOICE("medium",    "one sweep",                                AVDN_PRESET_MEDIUM,       "preset"),
        CHOICE("slow",      "two sweeps",                               AVDN_PRESET_SLOW,         "preset"),
        CHOICE("veryslow",  "two sweeps, dense patches",                AVDN_PRESET_VERYSLOW,     "preset"),
    { "strength",        "1 is closest to the clean picture",        OFFSET(options.strength),        AV_OPT_TYPE_FLOAT, { .dbl =  1 },  0, 10,   RUNTIME },
    { "chroma_strength", "strength for chroma, -1 for the same",     OFFSET(options.chroma_strength), AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 10,   RUNTIME },
    { "sigma",           "noise in 8-bit codes, 0 to measure it",    OFFSET(options.sigma),           AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 255,  RUNTIME },
    { "chroma_sigma",    "sigma for chroma, -1 for the same",        OFFSET(options.chroma_sigma),    AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 255,  RUNTIME },
    { "rho",             "neighbour correlation of pinned noise",    OFFSET(options.rho),             AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 0.95, RUNTIME },
    { "radius",          "frames on each side, -1 by preset",        OFFSET(options.radius),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_MAX_RADIUS, FLAGS },
    { "algo",            "algorithm",                                OFFSET(options.algo),            AV_OPT_TYPE_INT,   { .i64 = AVDN_ALGO_COLLAB }, 0, AVDN_ALGO_NLM, FLAGS, .unit = "algo" },
        CHOICE("collab",    "filter groups of patches together",        AVDN_ALGO_COLLAB,         "algo"),
        CHOICE("nlmhq",     "non-local means with motion and noise",    AVDN_ALGO_NLMHQ,          "algo"),
        CHOICE("nlm",       "plain non-local means",                    AVDN_ALGO_NLM,            "algo"),
    { "grouping",        "how groups are chosen, track if unset",    OFFSET(options.grouping),        AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_GROUPING_BEST, FLAGS, .unit = "grouping" },
        CHOICE("track",     "one patch a frame, along the motion",      AVDN_GROUPING_TRACK,      "grouping"),
        CHOICE("best",      "the closest patches of a wide search",     AVDN_GROUPING_BEST,       "grouping"),
    { "shrink",          "how groups are filtered, -1 by preset",    OFFSET(options.shrink),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_SHRINK_FITTED, FLAGS, .unit = "shrink" },
        CHOICE("hard",      "threshold each coefficient",               AVDN_SHRINK_HARD,         "shrink"),
        CHOICE("pooled",    "threshold it with its neighbours",         AVDN_SHRINK_POOLED,       "shrink"),
        CHOICE("fitted",    "a smooth, fitted gain",                    AVDN_SHRINK_FITTED,       "shrink"),
    { "prefilter",       "smoothing of the picture that is matched", OFFSET(options.prefilter),       AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_PREFILTER_BILATERAL, FLAGS, .unit = "prefilter" },
        CHOICE("auto",      "nlm where it helps",                       AVDN_UNSET,               "prefilter"),
        CHOICE("off",       "none",                                     AVDN_PREFILTER_OFF,       "prefilter"),
        CHOICE("nlm",       "non-local means",                          AVDN_PREFILTER_NLM,       "prefilter"),
        CHOICE("bilateral", "bilateral filter",                         AVDN_PREFILTER_BILATERAL, "prefilter"),
    { "motion",          "how motion is followed",                   OFFSET(options.motion),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, AVDN_MOTION_CHAINED, FLAGS, .unit = "motion" },
        CHOICE("auto",      "chained, but off for algo=nlm",            AVDN_UNSET,               "motion"),
        CHOICE("off",       "not at all",                               AVDN_MOTION_OFF,          "motion"),
        CHOICE("direct",    "search each neighbour from the centre",    AVDN_MOTION_DIRECT,       "motion"),
        CHOICE("chained",   "hop from frame to frame",                  AVDN_MOTION_CHAINED,      "motion"),
    { "search",          "half-width of the spatial search",         OFFSET(options.search),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, 16,   FLAGS },
    { "refine",          "half-width of the search round a vector",  OFFSET(options.refine),          AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, 8,    FLAGS },
    { "step",            "distance between patches, 0 by preset",    OFFSET(options.step),            AV_OPT_TYPE_INT,   { .i64 =  0 },  0, AVDN_PATCH, FLAGS },
    { "patch",           "half-width of a non-local means patch",    OFFSET(options.patch),           AV_OPT_TYPE_INT,   { .i64 = -1 }, -1, 5,    FLAGS },
    { "mismatch",        "scale of the variance of poor matches",    OFFSET(options.mismatch),        AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 10,   FLAGS },
    { "planes",          "mask of the planes to filter",             OFFSET(options.planes),          AV_OPT_TYPE_INT,   { .i64 =  7 },  0, 15,   FLAGS },
    { "fields",          "filter the two fields apart",              OFFSET(fields),                  AV_OPT_TYPE_BOOL,  { .i64 = -1 }, -1, 1,    FLAGS },
    { "show",            "what to output",                           OFFSET(options.show),            AV_OPT_TYPE_INT,   { .i64 = AVDN_SHOW_OUTPUT }, 0, AVDN_SHOW_DIRT, FLAGS, .unit = "show" },
        CHOICE("output",    "the result",                               AVDN_SHOW_OUTPUT,         "show"),
        CHOICE("noise",     "what was removed, on grey",                AVDN_SHOW_NOISE,          "show"),
        CHOICE("motion",    "the result with its motion vectors",       AVDN_SHOW_MOTION,         "show"),
        CHOICE("split",     "input on the left, result on the right",   AVDN_SHOW_SPLIT,          "show"),
        CHOICE("dirt",      "the result, marked where dirt was taken",  AVDN_SHOW_DIRT,           "show"),
    { "grain_table",     "file to write an AV1 film grain table to", OFFSET(grain_output.path),       AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0,    FLAGS },
    { "plain",           "use no optional feature of the device",    OFFSET(options.plain),           AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "profile",         "log the GPU time of kernels at the end",   OFFSET(profile),                 AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "polish",          "run a small network on the result",        OFFSET(options.polish),          AV_OPT_TYPE_BOOL,  { .i64 = -1 }, -1, 1,    FLAGS },
    { "limit",           "largest change in codes, 0 for any",       OFFSET(options.limit),           AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 255,  RUNTIME },
    { "keep",            "share of the removed noise to leave in",   OFFSET(options.keep),            AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 1,    RUNTIME },
    { "dither",          "round in a fine pattern, against bands",   OFFSET(options.dither),          AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    RUNTIME },
    { "show_gain",       "contrast of show=noise",                   OFFSET(options.show_gain),       AV_OPT_TYPE_FLOAT, { .dbl =  1 },  1, 64,   RUNTIME },
    { "divider",         "place of a line in show=split, or -1",     OFFSET(options.divider),         AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 1,    RUNTIME },
    { "dirt",            "remove dust and hot pixels, 1 is normal",  OFFSET(options.dirt),            AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 10,   RUNTIME },
    { "flicker",         "share of the flicker to even out",         OFFSET(options.flicker),         AV_OPT_TYPE_FLOAT, { .dbl =  0 },  0, 1,    RUNTIME },
    { "temporal",        "average what stands still, -1 by radius",  OFFSET(options.temporal),        AV_OPT_TYPE_FLOAT, { .dbl = -1 }, -1, 10,   RUNTIME },
    { "measure",         "only measure the noise, which is faster",  OFFSET(options.measure),         AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "grain_gain",      "scale of the grain in the table",          OFFSET(options.grain_gain),      AV_OPT_TYPE_FLOAT, { .dbl =  1 },  0, 4,    RUNTIME },
    { "grain_single",    "write only one, typical entry",            OFFSET(grain_output.single),     AV_OPT_TYPE_BOOL,  { .i64 =  0 },  0, 1,    FLAGS },
    { "grain_zones",     "add a table a scene, and zones for Av1an", OFFSET(grain_output.zones),      AV_OPT_TYPE_INT,   { .i64 = AVDN_ZONES_OFF }, 0, AVDN_ZONES_AOM, FLAGS, .unit = "zones" },
        CHOICE("off",       "none",                                     AVDN_ZONES_OFF,           "zones"),
        CHOICE("svt-av1",   "with the flag of SVT-AV1",                 AVDN_ZONES_SVT_AV1,       "zones"),
        CHOICE("aom",       "with the flag of aomenc",                  AVDN_ZONES_AOM,           "zones"),
    { NULL }
};

AVFILTER_DEFINE_CLASS(avdenoise_vulkan);

static const AVFilterPad avdenoise_vulkan_inputs[] = {
    {
        .name         = "default",
        .type         = AVMEDIA_TYPE_VIDEO,
        .config_props = config_input,
    },
};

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
    FILTER_INPUTS(avdenoise_vulkan_inputs),
    FILTER_OUTPUTS(avdenoise_vulkan_outputs),
    FILTER_QUERY_FUNC2(query_formats),
    .flags_internal  = FF_FILTER_FLAG_HWFRAME_AWARE,
};
