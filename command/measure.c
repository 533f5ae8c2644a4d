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

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"

#include "ffmpeg.h"
#include "graph.h"
#include "log.h"
#include "measure.h"

#define KEY "] lavfi.avdenoise."

/** Sums over frames. */
typedef struct Noise {
    int64_t frames;
    Sigmas  sigmas;
    double  rho;
} Noise;

typedef struct Scene {
    int64_t first;
    double  time;
    Noise   noise;
} Scene;

typedef struct Survey {
    Noise  whole;
    Scene *scenes;
    int    nb_scenes;

    /* The frame whose lines are coming. */
    Noise  frame;
    double time;
    int    is_cut;
} Survey;

static void add_noise(Noise *sum, const Noise *frame)
{
    sum->frames          += frame->frames;
    sum->rho             += frame->rho;
    sum->sigmas.nb_planes = FFMAX(sum->sigmas.nb_planes, frame->sigmas.nb_planes);
    for (int i = 0; i < frame->sigmas.nb_planes; i++)
        sum->sigmas.sums[i] += frame->sigmas.sums[i];
}

static void end_frame(Survey *survey)
{
    if (!survey->frame.frames)
        return;
    if (survey->is_cut || !survey->nb_scenes) {
        survey->scenes = pool_grow(survey->scenes, survey->nb_scenes, sizeof(Scene));
        survey->scenes[survey->nb_scenes++] = (Scene) { survey->whole.frames, survey->time };
    }
    add_noise(&survey->scenes[survey->nb_scenes - 1].noise, &survey->frame);
    add_noise(&survey->whole, &survey->frame);
}

/* The filter "metadata" prints a line for a frame, and then one for each of its keys. */
static void take_line(void *listener, const char *line)
{
    static const char *const keys[] = { KEY "sigma_y=", KEY "sigma_u=", KEY "sigma_v=" };
    Survey *survey  = listener;
    Sigmas *sigmas  = &survey->frame.sigmas;
    const char *key = strstr(line, KEY), *value = strstr(line, " pts_time:");

    if (!av_strstart(line, "[metadata@survey", NULL))
        return;
    if (!key && value) {
        end_frame(survey);
        survey->frame = (Noise) { .frames = 1 };
        survey->time  = strtod(strchr(value, ':') + 1, NULL);
    } else if (key && av_strstart(key, KEY "rho=", &value)) {
        survey->frame.rho = strtod(value, NULL);
    } else if (key && av_strstart(key, KEY "scene_cut=", &value)) {
        survey->is_cut = *value == '1';
    }

    for (int i = 0; key && i < FF_ARRAY_ELEMS(keys); i++) {
        if (av_strstart(key, keys[i], &value)) {
            sigmas->sums[i]   = pow(strtod(value, NULL), 2);
            sigmas->nb_planes = FFMAX(sigmas->nb_planes, i + 1);
        }
    }
}

/* JSON is Unicode, and a file's name need not be. */
static void print_string(const char *string)
{
    const uint8_t *next = string, *end = next + strlen(string);

    putchar('"');
    while (next < end) {
        const uint8_t *start = next;
        int32_t code;

        if (av_utf8_decode(&code, &next, end, 0) < 0)
            fputs("\\ufffd", stdout);
        else if (code < ' ' || code == '"' || code == '\\')
            printf("\\u%04x", code);
        else
            fwrite(start, 1, next - start, stdout);
    }
    putchar('"');
}

static void print_noise(const Noise *noise)
{
    printf("\"frames\": %" PRId64 ", \"sigma\": [", noise->frames);
    for (int i = 0; i < noise->sigmas.nb_planes; i++)
        printf("%s%.3f", i ? ", " : "", sqrt(noise->sigmas.sums[i] / noise->frames));
    printf("], \"rho\": %.3f", noise->rho / noise->frames);
}

static void print_survey(const Survey *survey, const char *name, const Report *report)
{
    printf("{\"file\": ");
    print_string(name);
    printf(", \"device\": ");
    print_string(list_join(&report->devices, ", "));
    printf(", ");
    print_noise(&survey->whole);
    printf(", \"scenes\": [");
    for (int i = 0; i < survey->nb_scenes; i++) {
        const Scene *scene = &survey->scenes[i];

        printf("%s{\"first\": %" PRId64 ", \"time\": %.3f, ", i ? ", " : "", scene->first,
               scene->time);
        print_noise(&scene->noise);
        putchar('}');
    }
    printf("]}\n");
    fflush(stdout);
}

static int measure(Job *job, const char *in)
{
    Survey survey  = { 0 };
    Ffmpeg ffmpeg  = { .listen = take_line, .listener = &survey };
    List arguments = { 0 };

    TRY(source_open(&job->source, in, job->options->fps));
    if (job->source.kind != SOURCE_PIPE)
        TRY(frames_list(&job->frames, &job->source));

    graph_open(&arguments, job, 0);
    ADD(&arguments, "-map", graph_stream(job), "-filter:v",
        text("%s%s,metadata@survey=print", graph_before(job),
             graph_denoiser(job->options, "measure=1")),
        "-fps_mode", "passthrough", "-enc_time_base", "filter", "-f", "null", "-");
    TRY(ffmpeg_run(&ffmpeg, &arguments, progress_start("Measuring", job->frames.count)));

    end_frame(&survey);
    if (!survey.whole.frames)
        return FAIL("no frame of %s could be measured", in);
    print_survey(&survey, in, &ffmpeg.report);
    return 0;
}

int measure_run(const Options *options, const char *in)
{
    Job job       = { options };
    const int err = measure(&job, in);

    source_close(&job.source);
    return err;
}
