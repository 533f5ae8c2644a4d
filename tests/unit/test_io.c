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
 * Ingest and output, against FFmpeg's own description of each format.
 */

#include "libavfilter/avdenoise/stages/io/io.h"
#include "libavutil/intfloat.h"
#include "libavutil/pixdesc.h"

#include "numbers.h"
#include "samples.h"
#include "vectors.h"

#define WIDTH  45
#define HEIGHT 38

/* A float beyond this many times white is clipped on the way in. */
#define BRIGHTEST 64

/* The mean of a residual is taken off if it comes from many samples, and not from few. */
#define MANY_SAMPLES 4096
#define FEW_SAMPLES  100

static const struct Case {
    enum AVPixelFormat pix_fmt;
    int                width;
    int                field;
    const char        *options;
} cases[] = {
    { AV_PIX_FMT_YUV420P,    WIDTH,     -1, ""            },
    { AV_PIX_FMT_YUV420P,    WIDTH,      0, "show=split"  },
    { AV_PIX_FMT_YUV420P10,  WIDTH,     -1, "show=split"  },
    { AV_PIX_FMT_NV12,       WIDTH + 1,  1, "planes=5"    },
    { AV_PIX_FMT_P010,       WIDTH + 1, -1, ""            },
    { AV_PIX_FMT_YUV422P16,  WIDTH,     -1, ""            },
    { AV_PIX_FMT_YUVA420P10, WIDTH,     -1, "show=noise"  },
    { AV_PIX_FMT_GRAY8,      WIDTH,     -1, "show=motion" },
    { AV_PIX_FMT_BGRA,       WIDTH,     -1, "planes=3"    },
    { AV_PIX_FMT_GBRP16,     WIDTH,     -1, ""            },
    { AV_PIX_FMT_GBRPF32,    WIDTH,     -1, ""            },
};

/** The components of a frame, in its own units. */
typedef struct Values {
    double at[4][HEIGHT][WIDTH + 1];
} Values;

static const AVPixFmtDescriptor *desc;
static AVBufferRef *frames;
static AvdnTexelPool pool;
static AvdnIo image;

static int is_chroma(int c)
{
    return c == 1 || c == 2;
}

static int frame_rows(int c)
{
    return AV_CEIL_RSHIFT(HEIGHT, is_chroma(c) * desc->log2_chroma_h);
}

static int frame_columns(int c)
{
    return plane_width(is_chroma(c));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here
#define FOR_VALUES(c, x, y)                             \
    for (int c = 0; (c) < desc->nb_components; (c)++)   \
        for (int y = 0; (y) < frame_rows(c); (y)++)     \
            for (int x = 0; (x) < frame_columns(c); (x)++)
// NOLINTEND(bugprone-macro-parentheses)

static int frame_row(int y)
{
    return bench.plan.field < 0 ? y : 2 * y + bench.plan.field;
}

static int in_field(int row)
{
    return bench.plan.field < 0 || row % 2 == bench.plan.field;
}

static double highest_value(void)
{
    return ldexp(1, desc->comp[0].depth) - 1;
}

static double codes_per_unit(void)
{
    return bench.plan.format.is_float ? 255 : ldexp(256, -desc->comp[0].depth);
}

static void open_image(const struct Case *c)
{
    bench_open("ingest output", c->options, c->pix_fmt, c->width, HEIGHT, c->field);
    ck_assert_int_eq(ff_avdn_io_init(&image, &bench.shared), 0);
    ck_assert_int_eq(ff_avdn_texel_pool_init(&pool, &bench.gpu, c->pix_fmt, c->width, HEIGHT, 0),
                     0);
    desc   = av_pix_fmt_desc_get(c->pix_fmt);
    frames = av_hwframe_ctx_alloc(bench.device);
    ck_assert_ptr_nonnull(frames);

    AVHWFramesContext *slots      = (AVHWFramesContext *)frames->data;
    AVVulkanFramesContext *vulkan = slots->hwctx;

    slots->format    = AV_PIX_FMT_VULKAN;
    slots->sw_format = c->pix_fmt;
    slots->width     = c->width;
    slots->height    = HEIGHT;
    vulkan->usage    = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (!(desc->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA)))
        vulkan->flags = AV_VK_FRAME_FLAG_NONE | AV_VK_FRAME_FLAG_DISABLE_MULTIPLANE;
    ck_assert_int_eq(av_hwframe_ctx_init(frames), 0);
}

static void close_image(void)
{
    ff_avdn_queue_stop(&bench.gpu.queue);
    ff_avdn_texel_pool_uninit(&pool);
    av_buffer_unref(&frames);
    bench_close();
}

/* Half of them are at the ends of the range. Floats go beyond it. */
static Values *make_values(void)
{
    Values *values = bench_alloc(sizeof(*values));

    FOR_VALUES(c, x, y) {
        const double value = random_real(-0.5, 1.5);

        values->at[c][y][x] = bench.plan.format.is_float ?
                                  (float)value :
                                  rint(av_clipd(value, 0, 1) * highest_value());
    }
    if (bench.plan.format.is_float) {
        values->at[0][0][0]  = NAN;
        values->at[1][9][9]  = INFINITY;
        values->at[1][9][10] = -INFINITY;
        values->at[2][20][5] = 0x1p100;
    }
    return values;
}

static AvdnTexels upload(const Values *values)
{
    AVFrame *host = av_frame_alloc(), *frame = av_frame_alloc();
    AvdnTexels texels;

    ck_assert(host && frame);
    host->format = bench.plan.format.pix_fmt;
    host->width  = frame_columns(0);
    host->height = HEIGHT;
    ck_assert_int_eq(av_frame_get_buffer(host, 0), 0);
    memset(host->buf[0]->data, 0, host->buf[0]->size);

    FOR_VALUES(c, x, y) {
        const double value  = values->at[c][y][x];
        const uint32_t bits = bench.plan.format.is_float ? av_float2int(value) : (uint32_t)value;

        av_write_image_line2(&bits, host->data, host->linesize, desc, x, y, c, 1, sizeof(bits));
    }
    ck_assert_int_eq(av_hwframe_get_buffer(frames, frame, 0), 0);
    ck_assert_int_eq(av_hwframe_transfer_data(frame, host, 0), 0);
    ck_assert_int_eq(ff_avdn_texels_load(&pool, &texels, frame), 0);
    ck_assert_int_eq(ff_avdn_queue_submit(&bench.gpu.queue), 0);
    av_frame_free(&host);
    av_frame_free(&frame);
    return texels;
}

/* Frees the texels. */
static Values *download(AvdnTexels *texels)
{
    Values *values = bench_alloc(sizeof(*values));
    AVFrame *host  = av_frame_alloc(), *frame = av_frame_alloc();

    ck_assert(host && frame);
    ck_assert_int_eq(av_hwframe_get_buffer(frames, frame, 0), 0);
    ck_assert_int_eq(ff_avdn_texels_store(&pool, texels, frame), 0);
    ck_assert_int_eq(ff_avdn_queue_wait(&bench.gpu.queue, ff_avdn_queue_ticket(&bench.gpu.queue)),
                     0);
    ck_assert_int_eq(av_hwframe_transfer_data(host, frame, 0), 0);

    FOR_VALUES(c, x, y) {
        uint32_t bits;

        av_read_image_line2(&bits, (const uint8_t **)host->data, host->linesize, desc, x, y, c, 1,
                            0, sizeof(bits));
        values->at[c][y][x] = bench.plan.format.is_float ? av_int2float(bits) : (double)bits;
    }
    av_frame_free(&host);
    av_frame_free(&frame);
    return values;
}

static int identical(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* What is not finite takes the mean of the finite values round it. */
static double component_code(const Values *values, int c, int x, int y)
{
    double value = values->at[c][frame_row(y)][x];

    if (!isfinite(value)) {
        double sum = 0, count = 0;

        for (int i = 0; i < 9; i++) {
            const double near =
                values->at[c][frame_row(av_clip(y + i / 3 - 1, 0, plane_height(c) - 1))]
                          [av_clip(x + i % 3 - 1, 0, plane_width(c) - 1)];
            sum   += isfinite(near) ? near : 0;
            count += isfinite(near) != 0;
        }
        value = sum / count;
    }
    return av_clipd(value * codes_per_unit(), -BRIGHTEST * 255, BRIGHTEST * 255);
}

static double plane_code(const Values *values, int plane, int x, int y)
{
    if (!bench.plan.format.is_rgb)
        return component_code(values, plane, x, y);

    const double r = component_code(values, 0, x, y);
    const double g = component_code(values, 1, x, y);
    const double b = component_code(values, 2, x, y);

    return plane == 0 ? (r + g + b) / 3 : 128 + (plane == 1 ? (r - b) / 2 : (r - 2 * g + b) / 4);
}

/* Returns whether the kernel saw a change. */
static int ingest(AvdnPicture *picture, const AvdnPicture *previous, const Values *values)
{
    AvdnTexels texels = upload(values);

    ff_avdn_queue_clear(&bench.gpu.queue, bench.shared.changed);
    ff_avdn_io_ingest(&image, picture, previous, &texels);

    const Values *copy   = download(&texels);
    const double *pixels = get_pixels(picture);

    FOR_VALUES(c, x, y)
        EXPECT(identical(copy->at[c][y][x], values->at[c][y][x]),
               "component %d of the copy at %d,%d is %g", c, x, y, copy->at[c][y][x]);

    /* The planes of RGB are rounded to 16 bits. */
    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++)
        FOR_SAMPLES(plane, x, y)
            EXPECT_NEAR(pixels[sample_at(plane, x, y)], plane_code(values, plane, x, y),
                        bench.plan.format.is_rgb ? 1.0 / 256 : 0, "plane %d at %d,%d", plane, x, y);

    const double *older = previous ? get_pixels(previous) : pixels;
    const float change  = *(const float *)bench_download(bench.shared.changed);
    double most         = 0;

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++)
        FOR_SAMPLES(plane, x, y)
            most = fmax(most, fabs(pixels[sample_at(plane, x, y)] - older[sample_at(plane, x, y)]));
    EXPECT_NEAR(change, most, 1e-6 * most, "the greatest change");
    return change != 0;
}

static void check_ingest(void)
{
    AvdnPicture *first = bench_picture(), *second = bench_picture();

    bench_trial("ingest");
    Values *values = make_values();
    ingest(first, NULL, values);
    EXPECT(!ingest(second, first, values), "a repeat counts as a change");

    for (int c = 0; c < bench.plan.format.nb_planes; c++) {
        double *last     = &values->at[c][frame_row(plane_height(c) - 1)][plane_width(c) - 1];
        const double old = *last;
        const int step   = bench.plan.format.is_rgb && desc->comp[0].depth == 16 ? 4 : 1;

        bench_trial("ingest with one sample of component %d changed", c);
        *last = (float)(old >= step ? old - step : old + step);
        EXPECT(ingest(second, first, values), "the change is missed");
        *last = old;
    }
}

/* Gives a picture a random residual and drift. Returns what should be added to its planes. */
static const double *put_change(AvdnPicture *picture, double limit, int nb_changed)
{
    AvdnStatistics statistics = { 0 };
    double *residual          = make_residual(limit);

    for (int i = 0; i < bench.plan.samples; i += 7)
        residual[i] = 0;
    put_residual(picture, AVDN_RESIDUAL, residual);

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
        const int drift     = nb_changed ? random_int(-1000, 1000) : 0;
        const double sum    = (double)drift * AVDN_DRIFT_UNIT;
        const double sigmas = plane % 2 ? 3.1 : 2.9;

        statistics.totals[plane].changed = nb_changed;
        statistics.totals[plane].drift   = drift;
        statistics.noise[plane].variance = pow(sum / sigmas, 2) / FFMAX(nb_changed, 1);
        FOR_SAMPLES(plane, x, y)
            if (residual[sample_at(plane, x, y)] && (nb_changed >= MANY_SAMPLES || sigmas > 3))
                residual[sample_at(plane, x, y)] -= sum / FFMAX(nb_changed, 1);
    }
    bench_upload(picture->buffers[AVDN_STATISTICS], &statistics, sizeof(statistics));
    return residual;
}

/* In codes: the inverse of plane_code(). */
static double component_change(const double *residual, int planes, int c, int x, int y)
{
    double of[3] = { 0 };

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++)
        of[plane] = planes >> plane & 1 ? residual[sample_at(plane, x, y)] : 0;

    if (!(bench.plan.components >> c & 1))
        return 0;
    if (!bench.plan.format.is_rgb)
        return of[c];
    return c == 1 ? of[0] - 4 * of[2] / 3 : of[0] + 2 * of[2] / 3 + (c == 0 ? of[1] : -of[1]);
}

/* Negative on the dot at the centre of a cell of 32x32, and on the line along its vector. */
static double distance_to_arrow(const AvdnVector *pair, int x, int y)
{
    const int centre[2] = { x / 32 * 32 + 16, y / 32 * 32 + 16 };
    const Vector vector = nearest_vector(pair, AVDN_BACKWARD, 0, centre[0], centre[1]);
    double distance     = hypot(x - centre[0], y - centre[1]) - 1.5;

    for (int i = 0; i <= 256; i++)
        distance =
            fmin(distance, hypot(centre[0] + vector.offset[0] * i / (256.0 * AVDN_SUBPEL) - x,
                                 centre[1] + vector.offset[1] * i / (256.0 * AVDN_SUBPEL) - y) -
                               0.75);
    return distance;
}

/* In the units of the frame. */
static double tempered(double change, const AvdnSettings *settings)
{
    const double units = settings->limit / codes_per_unit();
    const double limit = bench.plan.format.is_float ? units : floor(units);

    change *= (1 - settings->keep) / codes_per_unit();
    return settings->limit ? av_clipd(change, -limit, limit) : change;
}

static int split_column(int c, const AvdnSettings *settings)
{
    if (settings->divider < 0)
        return plane_width(c) / 2;
    return (int)(settings->divider * plane_width(0)) >> is_chroma(c) * desc->log2_chroma_w;
}

/* With `rebuilds`, the texels have another frame, and only the pixels have the right one. */
static void check_output(int planes, double limit, int nb_changed, const AvdnSettings *settings,
                         int rebuilds)
{
    bench_trial("output of planes %d, %d residuals up to %g, rebuilt: %d", planes, nb_changed,
                limit, rebuilds);

    const int show         = bench.plan.show;
    const Values *before   = make_values();
    const AvdnVector *pair = make_vectors(2, 12, 0);
    AvdnPicture *picture   = bench_picture();
    const double *residual = put_change(picture, limit, nb_changed);
    AvdnPicture *own       = bench_picture();

    ingest(own, NULL, before);
    AvdnTexels texels = upload(rebuilds ? make_values() : before);

    const AVBufferRef *pixels = rebuilds ? own->buffers[AVDN_PIXELS] : NULL;

    bench_upload(picture->buffers[AVDN_PAIR], pair, 2 * ff_avdn_map_size(&bench.plan, 0));
    ff_avdn_io_output(&image, picture, planes, settings, pixels, &texels);
    const Values *after = download(&texels);

    FOR_VALUES(c, x, row) {
        const double old = before->at[c][row][x], actual = after->at[c][row][x];
        const int y      = bench.plan.field < 0 ? row : row / 2;
        const int kept   = c == 3 || !in_field(row) || !isfinite(old) ||
                           (show == AVDN_SHOW_SPLIT && x < split_column(c, settings));
        const double change =
            kept ? 0 : tempered(component_change(residual, planes, c, x, y), settings);
        const int divides   = show == AVDN_SHOW_SPLIT && !kept && !c && settings->divider >= 0 &&
                              x == split_column(c, settings);
        const double arrow  = show == AVDN_SHOW_MOTION && !c ? distance_to_arrow(pair, x, y) : 1;
        double expected     = old + change;

        if (show == AVDN_SHOW_NOISE && !kept)
            expected = 128 / codes_per_unit() - settings->show_gain * change;
        if (arrow < 0 || divides)
            expected = 235 / codes_per_unit();

        if (fabs(arrow) < 0.01)
            continue;
        if (identical(expected, old))
            EXPECT(identical(actual, old), "component %d at %d,%d went from %g to %g", c, x, row,
                   old, actual);
        else if (bench.plan.format.is_float)
            EXPECT_NEAR(actual, expected, 1e-5, "component %d at %d,%d", c, x, row);
        else
            EXPECT_NEAR(actual, av_clipd(expected, 0, highest_value()), 0.52,
                        "component %d at %d,%d", c, x, row);
    }
}

START_TEST(a_frame_goes_in_and_takes_its_residual)
{
    static const AvdnSettings usual = { .show_gain = 1, .divider = -1 };
    static const AvdnSettings tuned = {
        .limit = 2.6f, .keep = 0.25f, .show_gain = 4, .divider = 0.3f,
    };

    open_image(&cases[_i]);
    check_ingest();
    for (int rebuilds = 0; rebuilds <= bench.plan.rebuilds; rebuilds++) {
        check_output(bench.plan.planes, 3, MANY_SAMPLES, &usual, rebuilds);
        check_output(bench.plan.planes, 6, MANY_SAMPLES, &tuned, rebuilds);
        check_output(bench.plan.planes, AVDN_MAX_RESIDUAL, FEW_SAMPLES, &usual, rebuilds);
        check_output(bench.plan.planes & 6, 3, 0, &usual, rebuilds);
    }
    close_image();
}
END_TEST

SUITE(io)
{
    tcase_add_loop_test(add_case(suite, "io", NULL), a_frame_goes_in_and_takes_its_residual,
                        0, FF_ARRAY_ELEMS(cases));
}
