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
 * The engine by itself, as a host without a filter graph drives it.
 */

#include "libavfilter/avdenoise/engine.h"

#include "driver.h"
#include "graph.h"

typedef struct Host {
    AvdnOptions  options;
    AvdnEngine  *engine;
    Clip        *out;
    AvdnFindings found; ///< in the last frame
} Host;

static void host_open(Host *host, const AVFrame *like)
{
    const AvdnStream stream = {
        .format = like->format,
        .width  = like->width,
        .height = like->height,
        .device = driver_device(),
    };

    *host = (Host){ .out = clip_new() };
    ff_avdn_options_init(&host->options);
    ck_assert_int_eq(ff_avdn_engine_create(&host->engine, NULL, &host->options), 0);
    ck_assert_int_eq(ff_avdn_engine_start(host->engine, &stream, NULL), 0);
}

static void host_receive(Host *host)
{
    AVFrame *frame;
    int err;

    while (!(err = ff_avdn_engine_receive(host->engine, &frame, &host->found, 1)))
        host->out->frames[host->out->count++] = frame;
    ck_assert_int_eq(err, AVERROR(EAGAIN));
}

static void host_run(Host *host, const Clip *in)
{
    for (int i = 0; i < in->count; i++) {
        ck_assert_int_eq(ff_avdn_engine_send(host->engine, in->frames[i], 1), 0);
        host_receive(host);
    }
    ck_assert_int_eq(ff_avdn_engine_flush(host->engine), 0);
    host_receive(host);
}

static void host_close(Host *host)
{
    ff_avdn_engine_free(&host->engine);
    av_opt_free(&host->options);
}

START_TEST(engine_gives_the_pixels_and_the_findings_of_the_filter)
{
    const Clip *in       = clip_shoot(SMALL, usual_shot, 18);
    const Clip *filtered = run_chain(in, "avdenoise_vulkan");
    const AVFrame *last  = filtered->frames[in->count - 1];
    char sigma[32];
    Host host;

    host_open(&host, in->frames[0]);
    host_run(&host, in);
    host_close(&host);

    expect_same(host.out, filtered, "the engine alone");
    ck_assert_int_eq(host.out->frames[in->count - 1]->pts, last->pts);
    ck_assert_int_eq(host.found.nb_planes, 3);
    snprintf(sigma, sizeof(sigma), "%.3f", host.found.sigma[0]);
    ck_assert_str_eq(sigma, av_dict_get(last->metadata, "lavfi.avdenoise.sigma_y", NULL, 0)->value);
}
END_TEST

START_TEST(engine_goes_on_after_a_refusal)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 3);
    const Clip *other = clip_shoot(SMALL_AS(AV_PIX_FMT_GRAY8), usual_shot, 1);
    Host host;

    host_open(&host, in->frames[0]);
    ck_assert_int_eq(ff_avdn_engine_set(host.engine, "strength", "2"), 0);
    ck_assert_int_eq(ff_avdn_engine_set(host.engine, "strength", "11"), AVERROR(ERANGE));
    ck_assert_int_eq(ff_avdn_engine_set(host.engine, "show_gain", "2"), AVERROR(EINVAL));
    ck_assert_int_eq(ff_avdn_engine_set(host.engine, "radius", "2"), AVERROR(ENOSYS));
    ck_assert_int_eq(ff_avdn_engine_send(host.engine, other->frames[0], 1), AVERROR(EINVAL));
    host_run(&host, in);
    ck_assert(host.options.show_gain == 1);
    host_close(&host);

    expect_same(host.out, denoise(in, "strength=2"), "after what was refused");
}
END_TEST

SUITE(filter_engine)
{
    add_filter_test(suite, engine_gives_the_pixels_and_the_findings_of_the_filter, NULL);
    add_filter_test(suite, engine_goes_on_after_a_refusal, NULL);
}
