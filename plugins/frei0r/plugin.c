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
 * The frei0r filter avdenoise. Its host wants each frame back at once, so it runs at delay=0.
 */

#include <math.h>
#include <string.h>

#include "libavfilter/avdenoise/engine.h"
#include "libavutil/common.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"

#include "abi.h"

/* The frames of a window. */
#define KEPT (2 * AVDN_DEFAULT_RADIUS + 1)

/* Hosts differ in their unit of time, and drop frames. So a jump is this many usual steps. */
#define MAX_STEPS 4

/* FFmpeg and GStreamer give a time beyond this to frames that have none. */
#define MAX_TIME 1e10

/* Parameters run from 0 to 1. */
#define MAX_STRENGTH 4

enum { STRENGTH, COLOUR_STRENGTH, KEEP, NB_PARAMETERS };

static const struct Parameter {
    const char *name;
    const char *explanation;
    double      initial;
} parameters[NB_PARAMETERS] = {
    [STRENGTH]        = { "strength",        "Of brightness. 0.25 is the most faithful", 0.25 },
    [COLOUR_STRENGTH] = { "colour_strength", "Of colour. 0.25 is the most faithful",     0.25 },
    [KEEP]            = { "keep",            "Share of the noise to leave in",           0    },
};

typedef struct Instance {
    AvdnOptions options;
    AvdnStream  stream;
    AvdnEngine *engine;
    int         error;   ///< frames pass unchanged from then on
    double      values[NB_PARAMETERS];
    int         retuned; ///< since the last frame

    AVFrame *inputs[KEPT]; ///< a ring, with which a paused frame can be filtered again
    int64_t  nb_inputs;    ///< since the last jump
    AVFrame *result;       ///< of the last of them
    double   time;         ///< and its time
    double   step;         ///< the usual one between frames, or 0
} Instance;

static size_t frame_size(const Instance *s)
{
    return sizeof(uint32_t) * s->stream.width * s->stream.height;
}

static AVFrame *input(const Instance *s, int64_t number)
{
    return s->inputs[number % KEPT];
}

static int keep_input(Instance *s, const uint32_t *in)
{
    AVFrame **frame = &s->inputs[s->nb_inputs++ % KEPT];

    if (!*frame) {
        if (!(*frame = av_frame_alloc()) || !((*frame)->buf[0] = av_buffer_alloc(frame_size(s))))
            return AVERROR(ENOMEM);
        (*frame)->format      = s->stream.format;
        (*frame)->width       = s->stream.width;
        (*frame)->height      = s->stream.height;
        (*frame)->data[0]     = (*frame)->buf[0]->data;
        (*frame)->linesize[0] = s->stream.width * (int)sizeof(*in);
    }

    /* The frame that was here has left the engine, so its upload is over. */
    memcpy((*frame)->data[0], in, frame_size(s));
    return 0;
}

static int filter(Instance *s, int64_t number)
{
    const int err = ff_avdn_engine_send(s->engine, input(s, number), 1);
    AvdnFindings found;

    av_frame_free(&s->result);
    return err < 0 ? err : ff_avdn_engine_receive(s->engine, &s->result, &found, 0);
}

/* Whoever moves a slider on a paused frame sees what playing would give. */
static int filter_again(Instance *s)
{
    int err = ff_avdn_engine_flush(s->engine);

    for (int64_t i = FFMAX(s->nb_inputs - KEPT, 0); i < s->nb_inputs && err >= 0; i++)
        err = filter(s, i);
    return err;
}

/* Learns the usual step too, slowly enough that one jump does not hide the next. */
static int jumps(Instance *s, double step)
{
    const double most = s->step ? MAX_STEPS * s->step : INFINITY;

    if (step > 0)
        s->step = s->step ? (3 * s->step + FFMIN(step, most)) / 4 : step;
    return step <= 0 || step > most;
}

static int take_frame(Instance *s, double time, const uint32_t *in)
{
    const double step = time - s->time;
    const int timed   = s->nb_inputs && fabs(time) < MAX_TIME;
    int err           = 0;

    s->time = time;
    if (timed && !step && !memcmp(in, input(s, s->nb_inputs - 1)->data[0], frame_size(s)))
        return s->retuned ? filter_again(s) : 0;

    if (timed && jumps(s, step)) {
        s->nb_inputs = 0;
        err          = ff_avdn_engine_flush(s->engine);
    }
    if (err >= 0)
        err = keep_input(s, in);
    return err < 0 ? err : filter(s, s->nb_inputs - 1);
}

/* This waits for the first frame, since hosts construct every plugin just to list it. */
static int start(Instance *s)
{
    const int err = ff_avdn_engine_create(&s->engine, &s->options, &s->options);

    return err < 0 ? err : ff_avdn_engine_start(s->engine, &s->stream, NULL);
}

static int update(Instance *s, double time, const uint32_t *in)
{
    int err;

    s->options.strength        = (float)s->values[STRENGTH] * MAX_STRENGTH;
    s->options.chroma_strength = (float)s->values[COLOUR_STRENGTH] * MAX_STRENGTH;
    s->options.keep            = (float)s->values[KEEP];

    err = s->engine ? 0 : start(s);
    if (err >= 0)
        err = take_frame(s, time, in);
    s->retuned = 0;
    return err;
}

void f0r_update(void *instance, double time, const uint32_t *in, uint32_t *out)
{
    Instance *s = instance;

    /* MLT goes on after a constructor has failed. */
    if (!s)
        return;

    /* frei0r has no way to report this. */
    if (!s->error && (s->error = update(s, time, in)))
        av_log(&s->options, AV_LOG_ERROR, "The video passes unchanged, and is not denoised: %s.\n",
               av_err2str(s->error));

    if (s->error)
        memmove(out, in, frame_size(s));
    else
        av_image_copy_plane((uint8_t *)out, input(s, 0)->linesize[0], s->result->data[0],
                            s->result->linesize[0], input(s, 0)->linesize[0], s->stream.height);
}

void *f0r_construct(unsigned width, unsigned height)
{
    Instance *s = av_mallocz(sizeof(*s));

    if (!s)
        return NULL;

    ff_avdn_options_init(&s->options);
    s->options.delay = 0;
    s->stream        = (AvdnStream) { AV_PIX_FMT_RGBA, (int)width, (int)height };
    for (int i = 0; i < NB_PARAMETERS; i++)
        s->values[i] = parameters[i].initial;
    return s;
}

void f0r_destruct(void *instance)
{
    Instance *s = instance;

    if (!s)
        return;

    ff_avdn_engine_free(&s->engine);
    av_opt_free(&s->options);
    av_frame_free(&s->result);
    for (int i = 0; i < KEPT; i++)
        av_frame_free(&s->inputs[i]);
    av_free(s);
}

void f0r_set_param_value(void *instance, void *value, int index)
{
    Instance *s          = instance;
    const double clipped = fmin(fmax(*(const double *)value, 0), 1);

    if (s && clipped != s->values[index]) {
        s->values[index] = clipped;
        s->retuned       = 1;
    }
}

void f0r_get_param_value(void *instance, void *value, int index)
{
    *(double *)value = ((const Instance *)instance)->values[index];
}

void f0r_get_param_info(F0rParameterInfo *info, int index)
{
    *info = (F0rParameterInfo) {
        parameters[index].name, F0R_PARAM_DOUBLE, parameters[index].explanation,
    };
}

void f0r_get_plugin_info(F0rPluginInfo *info)
{
    *info = (F0rPluginInfo) {
        .name           = "avdenoise",
        .author         = "avdenoise_vulkan",
        .type           = F0R_TYPE_FILTER,
        .colour_model   = F0R_MODEL_RGBA,
        .frei0r_version = F0R_VERSION,
        .major_version  = VERSION_MAJOR,
        .minor_version  = VERSION_MINOR,
        .nb_parameters  = NB_PARAMETERS,
        .explanation    = "Removes the noise that it measures, on a Vulkan GPU",
    };
}

int f0r_init(void)
{
    return 1;
}

void f0r_deinit(void)
{
}
