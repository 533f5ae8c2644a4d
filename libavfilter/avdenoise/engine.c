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

#include "libavutil/bprint.h"
#include "libavutil/fifo.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"

#include "engine.h"
#include "grain/table.h"
#include "hwframes.h"
#include "reach.h"
#include "schedule/denoiser.h"
#include "vulkan/buffer.h"

enum { WHOLE_FRAME, EVEN_FIELD, ODD_FIELD, NB_PARTS };

struct AvdnEngine {
    void        *log;
    AvdnOptions *options;
    int          error;  ///< after a failure the window has holes, so there is no going on
    int          copies; ///< there is no device

    FFVulkanContext vk;
    AvdnFrames      frames;
    AvdnGpu         gpu;
    AvdnTexelPool   texels;
    AvdnPlan        plans[NB_PARTS];
    AvdnDenoiser   *denoisers[NB_PARTS]; ///< each made when it is first needed
    AvdnGrainTable *grain;

    int fields; ///< as the option, where frames have two
    int apart;  ///< the last frame was sent as fields
    int field_hold;

    AVFifo  *tasks;       ///< in the order of their frames
    uint64_t before_last; ///< the ticket of all work before the last frame
    int      flushed;     ///< since that frame

    int     most_frames; ///< of results, held at once
    int64_t nb_sent;
    int64_t nb_received;
    double  found[3];    ///< sums over those frames, of the variance of the noise
    double  removed[3];  ///< and of what was taken out
};

/* These two errors can come from almost any call, so they are put into words
 * once, on the way out. Every other is explained where it arises. */
static int explain(void *log, int err, size_t memory)
{
    if (err == AVERROR(ENOMEM))
        av_log(log, AV_LOG_ERROR, "Out of memory, with %zu MB of buffers on the GPU. Use a "
               "smaller radius, a faster preset or smaller frames, or close other programs.\n",
               memory >> 20);
    else if (err == AVERROR_EXTERNAL)
        av_log(log, AV_LOG_ERROR, "The Vulkan device was lost or refused work. "
               "Check its driver and its free memory, and run again.\n");
    return err;
}

int ff_avdn_engine_fail(AvdnEngine *e, int err)
{
    if (!e->error && err < 0)
        e->error = explain(e->log, err, e->gpu.memory);
    return e->error;
}

int ff_avdn_engine_create(AvdnEngine **engine, void *log, AvdnOptions *options)
{
    const int err = ff_avdn_check_options(log, options);
    AvdnEngine *e;

    *engine = NULL;
    if (err < 0)
        return err;

    e = av_mallocz(sizeof(*e));
    if (!e || !(e->tasks = av_fifo_alloc2(1, sizeof(AvdnTask *), AV_FIFO_FLAG_AUTO_GROW))) {
        av_free(e);
        return explain(log, AVERROR(ENOMEM), 0);
    }
    e->log     = log;
    e->options = options;
    *engine    = e;
    return 0;
}

static int need_denoiser(AvdnEngine *e, int part)
{
    const AvdnSettings settings = ff_avdn_settings(e->options, &e->plans[part].format);

    if (e->denoisers[part])
        return 0;
    return ff_avdn_denoiser_create(&e->denoisers[part], &e->gpu, &e->plans[part],
                                   &e->texels.buffers, &settings);
}

/* The option fallback does not question a device that the host has chosen. */
static int open_device(AvdnEngine *e, const AvdnStream *stream, enum AVPixelFormat format)
{
    const int is_chosen = stream->format == AV_PIX_FMT_VULKAN || stream->device;
    const int fallback  = is_chosen ? AVDN_FALLBACK_CPU : e->options->fallback;
    int err             = ff_avdn_frames_init(&e->frames, e->log, &e->vk, stream, format);

    if (err >= 0 && fallback != AVDN_FALLBACK_CPU &&
        e->vk.props.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        if (fallback == AVDN_FALLBACK_ERROR)
            av_log(e->log, AV_LOG_ERROR, "There is no GPU, only %s. Install the Vulkan driver of "
                   "your GPU, or leave fallback out.\n", e->vk.props.properties.deviceName);
        err = AVERROR(ENODEV);
    }
    if (err >= 0)
        err = ff_avdn_gpu_init(&e->gpu, e->log, &e->vk, stream->threads, e->options->profile);

    e->copies = fallback == AVDN_FALLBACK_COPY &&
                (err == AVERROR(ENODEV) || err == AVERROR(ENOTSUP));
    if (e->copies)
        av_log(e->log, AV_LOG_WARNING, "There is no usable GPU, so the video is not denoised.\n");
    return e->copies ? 0 : err;
}

int ff_avdn_engine_start(AvdnEngine *e, const AvdnStream *stream, AVBufferRef **pool)
{
    const AvdnOptions *options = e->options;
    const AvdnPlan *whole      = &e->plans[WHOLE_FRAME];
    enum AVPixelFormat format;
    int err;

    RET(ff_avdn_sw_format(e->log, stream, &format));
    for (int i = 0; i < NB_PARTS; i++)
        RET(ff_avdn_plan_init(e->log, &e->plans[i], options, format, stream->width, stream->height,
                              i - EVEN_FIELD));

    /* A frame with a plane of one row has no odd field. */
    e->fields = e->plans[ODD_FIELD].height[1] ? options->fields : 0;

    if (options->grain.path)
        RET(ff_avdn_grain_create(&e->grain, e->log, &options->grain, &e->plans[0],
                                 stream->time_base, stream->frame_rate));

    RET(open_device(e, stream, format));
    if (e->copies)
        return 0;
    RET(ff_avdn_texel_pool_init(&e->texels, &e->gpu, format, stream->width, stream->height,
                                whole->rebuilds ? ff_avdn_pixels_size(whole) : 0));
    RET(need_denoiser(e, e->fields > 0 ? EVEN_FIELD : WHOLE_FRAME));
    if (pool)
        RET(av_buffer_replace(pool, e->vk.frames_ref));

fail:
    return ff_avdn_engine_fail(e, err);
}

int ff_avdn_engine_copies(const AvdnEngine *e)
{
    return e->copies;
}

int ff_avdn_engine_reach(const AvdnEngine *e)
{
    const AvdnPlan *plan = &e->plans[WHOLE_FRAME];
    int nb_sweeps        = 0;

    for (int i = 0; i < plan->nb_sweeps; i++)
        nb_sweeps += plan->sweeps[i].tracks;
    return AVDN_REACH(plan->radius, nb_sweeps);
}

static int flush_denoisers(AvdnEngine *e)
{
    int err = 0;

    for (int i = 0; i < NB_PARTS && err >= 0; i++)
        if (e->denoisers[i])
            err = ff_avdn_denoiser_flush(e->denoisers[i]);
    return err;
}

int ff_avdn_engine_flush(AvdnEngine *e)
{
    e->flushed = 1;
    return e->error ? e->error : ff_avdn_engine_fail(e, flush_denoisers(e));
}

static int choose_parts(AvdnEngine *e, const AVFrame *in)
{
    const int was_apart = e->apart;

    e->field_hold = in->flags & AV_FRAME_FLAG_INTERLACED ? AVDN_FIELD_HOLD :
                                                           FFMAX(e->field_hold - 1, 0);
    e->apart      = e->fields < 0 ? e->field_hold > 0 : e->fields;
    return e->apart != was_apart ? flush_denoisers(e) : 0;
}

/* A result gets a frame only now, so that its images and its texels are not both held for long. */
static int store(AvdnEngine *e, AvdnTask *task)
{
    int err;

    if (!task->texels.buffer)
        return 0;
    RET(ff_avdn_frames_get(&e->frames, &task->frame));
    RET(ff_avdn_texels_store(&e->texels, &task->texels, task->frame));
    if (!e->gpu.copy_family)
        task->ticket = ff_avdn_queue_ticket(&e->gpu.queue);

fail:
    return err;
}

/* A queue of copies stores a result only as it leaves. */
static int store_finished(AvdnEngine *e)
{
    AvdnTask *task;
    int err = 0;

    for (int i = 0; err >= 0 && av_fifo_peek(e->tasks, &task, 1, i) >= 0 && !task->pending; i++) {
        if (e->gpu.copy_family)
            task->ticket = ff_avdn_texels_release(&e->texels, &task->texels);
        else
            err = store(e, task);
        e->most_frames = FFMAX(e->most_frames, e->gpu.copy_family ? 1 : i + 1);
    }
    return err;
}

int ff_avdn_engine_send(AvdnEngine *e, const AVFrame *in, int enabled)
{
    int err           = e->error || e->copies ? e->error : ff_avdn_frames_check(&e->frames, in);
    AVFrame *uploaded = NULL;
    AvdnTask *task;

    if (err < 0)
        return err;

    task = av_mallocz(sizeof(*task));
    if (!task || av_fifo_write(e->tasks, &task, 1) < 0) {
        av_free(task);
        return ff_avdn_engine_fail(e, AVERROR(ENOMEM));
    }
    if (e->copies)
        return (task->frame = av_frame_clone(in)) ? 0 : ff_avdn_engine_fail(e, AVERROR(ENOMEM));

    e->before_last = ff_avdn_queue_ticket(&e->gpu.queue);
    e->flushed     = 0;
    e->nb_sent++;

    RET(choose_parts(e, in));
    task->pending  = 1 + e->apart;
    task->settings = ff_avdn_settings(e->options, &e->plans[0].format);
    task->enabled  = enabled;
    task->frame    = av_frame_alloc();
    RET(task->frame ? av_frame_copy_props(task->frame, in) : AVERROR(ENOMEM));
    if (in->format != AV_PIX_FMT_VULKAN)
        RET(ff_avdn_frames_upload(&e->frames, &uploaded, in));

    /* FFmpeg's Vulkan helpers take no const frame, even to read it. */
    RET(ff_avdn_texels_load(&e->texels, &task->texels, uploaded ? uploaded : (AVFrame *)in));
    for (int i = 0; i < NB_PARTS; i++) {
        if ((i != WHOLE_FRAME) != e->apart)
            continue;
        RET(need_denoiser(e, i));
        RET(ff_avdn_denoiser_send(e->denoisers[i], task));
    }
    RET(store_finished(e));
    RET(ff_avdn_queue_poll(&e->texels.copies));

fail:
    /* After an error this drops the commands, which must not outlive their frames. */
    ff_avdn_queue_fail(&e->gpu.queue, err);
    err = ff_avdn_queue_submit(&e->gpu.queue);
    av_frame_free(&uploaded);
    return ff_avdn_engine_fail(e, err);
}

static AvdnFindings findings_of(const AvdnPlan *plan, const AvdnTask *task)
{
    const AvdnStatistics *report = ff_avdn_mapping(task->report);
    AvdnFindings findings        = { .cut = task->cut };

    if (plan->measures_noise) {
        findings.nb_planes = plan->format.nb_planes;
        findings.rho       = report->noise[0].rho;
    }
    for (int plane = 0; plane < findings.nb_planes; plane++)
        findings.sigma[plane] = sqrtf(report->noise[plane].variance) /
                                ff_avdn_noise_gain(&plan->format, plane);
    return findings;
}

static void add_to_summary(AvdnEngine *e, const AvdnTask *task)
{
    const AvdnStatistics *report = ff_avdn_mapping(task->report);
    const float share            = 1 - task->settings.keep;

    e->nb_received++;
    for (int plane = 0; plane < e->plans[0].format.nb_planes; plane++) {
        if (e->plans[0].measures_noise)
            e->found[plane] += report->noise[plane].variance;
        if (task->enabled && task->settings.strength[plane > 0] > 0)
            e->removed[plane] += share * share * report->removed[plane];
    }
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
    });
}

static void free_task(AvdnTask *task)
{
    av_frame_free(&task->frame);
    av_buffer_unref(&task->texels.buffer);
    av_buffer_unref(&task->pixels);
    av_buffer_unref(&task->report);
    av_free(task);
}

/*
 * A frame leaves only once the GPU is known to be past it, so that neither its
 * findings nor a download have to wait. But the next input would wait for all
 * work before the last one's anyway, so what that finishes leaves first: its
 * download then does not queue behind new work, and its image can be reused.
 * And one that has used up the delay is waited for.
 */
static int is_due(const AvdnEngine *e, const AvdnTask *task, int more)
{
    const uint64_t done = FFMAX(e->gpu.queue.completed, more ? e->before_last : 0);
    const int overdue   = av_fifo_can_read(e->tasks) > e->plans[WHOLE_FRAME].delay;

    return !task->pending && (e->flushed || overdue || task->ticket <= done);
}

static int finish_task(AvdnEngine *e, AvdnTask *task, AvdnFindings *findings)
{
    int err;

    /* What a flush has finished is stored one frame at a time. */
    RET(store(e, task));
    RET(ff_avdn_queue_wait(&e->gpu.queue, task->ticket));
    *findings = findings_of(&e->plans[0], task);
    add_to_summary(e, task);
    if (e->grain)
        RET(add_grain(e->grain, task));
    RET(ff_avdn_frames_return(&e->frames, &task->frame));

fail:
    return err;
}

int ff_avdn_engine_receive(AvdnEngine *e, AVFrame **frame, AvdnFindings *findings, int more)
{
    AvdnTask *task;
    int err;

    *frame = NULL;
    if (e->error)
        return e->error;
    if (av_fifo_peek(e->tasks, &task, 1, 0) < 0 || !is_due(e, task, more))
        return AVERROR(EAGAIN);
    av_fifo_drain2(e->tasks, 1);

    *findings = (AvdnFindings) { 0 };
    if ((err = e->copies ? 0 : finish_task(e, task, findings)) >= 0)
        FFSWAP(AVFrame *, *frame, task->frame);
    free_task(task);
    return ff_avdn_engine_fail(e, err);
}

int ff_avdn_engine_download(AvdnEngine *e, AVFrame *out, const AVFrame *result)
{
    return ff_avdn_frames_download(&e->frames, out, result);
}

int ff_avdn_engine_set(AvdnEngine *e, const char *name, const char *value)
{
    AvdnOptions changed = *e->options;
    float rho;
    int err;

    /* None of these is a string, so the copy owns nothing. */
    if (!av_opt_find(e->options, name, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    RET(av_opt_set(&changed, name, value, 0));

    /* The noise may be handed back to measurement while rho is still set. */
    rho         = changed.rho;
    changed.rho = 0;
    RET(ff_avdn_check_options(e->log, &changed));
    changed.rho = rho;
    *e->options = changed;

fail:
    return err;
}

AvdnGrainTable **ff_avdn_engine_grain(AvdnEngine *e)
{
    return &e->grain;
}

static void print_sigmas(AVBPrint *line, const AvdnEngine *e, const char *name,
                         const double sums[3])
{
    const AvdnFormat *format = &e->plans[0].format;

    av_bprintf(line, "; %s", name);
    for (int plane = 0; plane < format->nb_planes; plane++)
        av_bprintf(line, " %.2f", sqrt(sums[plane] / e->nb_received) /
                                  ff_avdn_noise_gain(format, plane));
}

static void log_summary(const AvdnEngine *e)
{
    AVBPrint line;

    av_bprint_init(&line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    if (e->plans[0].measures_noise)
        print_sigmas(&line, e, "noise found: sigma", e->found);
    if (!e->options->measure)
        print_sigmas(&line, e, "removed: sigma", e->removed);
    av_log(e->log, AV_LOG_INFO, "%" PRId64 " frames on %s%s\n", e->nb_received,
           e->vk.props.properties.deviceName, line.str);
}

static void log_profile(const AvdnEngine *e)
{
    const AVHWFramesContext *pool = e->vk.frames;
    const size_t frame_size       = av_image_get_buffer_size(pool->sw_format, pool->width,
                                                             pool->height, 1);

    ff_avdn_profile_print(e->gpu.queue.profile, e->log, e->nb_sent);
    av_log(e->log, AV_LOG_INFO, "profile: memory %zu MB\n",
           (e->gpu.memory + e->most_frames * frame_size) / 1000000);
}

void ff_avdn_engine_free(AvdnEngine **engine)
{
    AvdnEngine *e = *engine;
    AvdnTask *task;

    if (!e)
        return;

    ff_avdn_queue_stop(&e->gpu.queue);
    if (e->nb_received && !e->error)
        log_summary(e);
    if (e->gpu.queue.profile)
        log_profile(e);

    ff_avdn_grain_free(&e->grain);
    while (av_fifo_read(e->tasks, &task, 1) >= 0)
        free_task(task);
    av_fifo_freep2(&e->tasks);
    for (int i = 0; i < NB_PARTS; i++)
        ff_avdn_denoiser_free(&e->denoisers[i]);
    ff_avdn_texel_pool_uninit(&e->texels);
    ff_avdn_gpu_uninit(&e->gpu);
    ff_avdn_frames_uninit(&e->frames);
    ff_vk_uninit(&e->vk);
    av_freep(engine);
}
