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
 * Grain parameters, judged by what libavcodec's AV1 synthesis makes of them.
 */

#include <math.h>

#include "libavcodec/aom_film_grain.h"
#include "libavutil/frame.h"
#include "libavutil/lfg.h"
#include "libavutil/mathematics.h"
#include "libavutil/pixdesc.h"

#include "libavfilter/avdenoise/grain/params.h"
#include "suites.h"

#define SIZE  128
#define SEEDS 12

/** Separable noise: its correlation at the distances 0 to 7 along each axis. */
typedef struct Noise {
    double sigma;
    double across[AVDN_PATCH];
    double down[AVDN_PATCH];
} Noise;

#define WHITE     { 1 }
#define BLURRED   { 1, 4 / 6.0, 1 / 6.0 } /* by [1 2 1] */
#define SHARPENED { 1, -0.4 }
#define MARKOV(r) { 1, (r), (r) * (r), (r) * (r) * (r), (r) * (r) * (r) * (r),     \
                    (r) * (r) * (r) * (r) * (r), (r) * (r) * (r) * (r) * (r) * (r), \
                    (r) * (r) * (r) * (r) * (r) * (r) * (r) }

static const struct {
    enum AVPixelFormat format;
    Noise              planes[3];
} cases[] = {
    { AV_PIX_FMT_YUV420P,
      { { 4, WHITE, WHITE }, { 2, WHITE, WHITE }, { 3, WHITE, WHITE } } },
    { AV_PIX_FMT_YUV420P,
      { { 25, WHITE, WHITE }, { 3, WHITE, WHITE }, { 9, WHITE, WHITE } } },
    { AV_PIX_FMT_YUV420P,
      { { 6, BLURRED, BLURRED }, { 6, BLURRED, BLURRED }, { 5, WHITE, WHITE } } },
    { AV_PIX_FMT_YUV422P10,
      { { 6, BLURRED, WHITE }, { 1, WHITE, BLURRED }, { 3, SHARPENED, BLURRED } } },
    { AV_PIX_FMT_YUV444P12,
      { { 1, MARKOV(0.8), MARKOV(0.8) }, { 0, WHITE, WHITE }, { 1, WHITE, WHITE } } },
    { AV_PIX_FMT_YUV420P10,
      { { 0, WHITE, WHITE }, { 5, BLURRED, WHITE }, { 0, WHITE, WHITE } } },
};

static double dct_variance(const double *correlation, int u)
{
    double sum = 0;

    for (int i = 0; i < AVDN_PATCH; i++)
        for (int j = 0; j < AVDN_PATCH; j++)
            sum += cos(M_PI * u * (i + 0.5) / AVDN_PATCH) * cos(M_PI * u * (j + 0.5) / AVDN_PATCH) *
                   correlation[abs(i - j)];
    return sum * (u ? 2 : 1) / AVDN_PATCH;
}

static AvdnGrain describe(const Noise *noise)
{
    AvdnGrain grain;

    for (int k = 0; k < AVDN_COEFFS; k++)
        grain.spectrum[k] = noise->sigma * dct_variance(noise->down, k / AVDN_PATCH) *
                            dct_variance(noise->across, k % AVDN_PATCH);
    for (int i = 0; i < AVDN_NOISE_BINS; i++)
        grain.curve[i] = noise->sigma * noise->sigma;
    return grain;
}

static AVFrame *flat_frame(enum AVPixelFormat format, int luma)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    AVFrame *frame                 = av_frame_alloc();
    uint16_t row[SIZE];

    ck_assert_ptr_nonnull(frame);
    frame->format = format;
    frame->width  = SIZE;
    frame->height = SIZE;
    ck_assert_int_eq(av_frame_get_buffer(frame, 0), 0);

    for (int p = 0; p < 3; p++) {
        memset(frame->data[p], 0, frame->linesize[p] * (p ? SIZE >> desc->log2_chroma_h : SIZE));
        for (int x = 0; x < SIZE; x++)
            row[x] = (p ? 128 : luma) << (desc->comp[p].depth - 8);
        for (int y = 0; y < (p ? SIZE >> desc->log2_chroma_h : SIZE); y++)
            av_write_image_line(row, frame->data, frame->linesize, desc, 0, y, p,
                                p ? SIZE >> desc->log2_chroma_w : SIZE);
    }
    return frame;
}

/* The noise that a decoder adds to one plane of a flat frame. Only distance 1 is measured. */
static Noise synthesize(const AVFilmGrainAOMParams *params, enum AVPixelFormat format, int luma,
                        int plane)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int width                = plane ? SIZE >> desc->log2_chroma_w : SIZE;
    const int height               = plane ? SIZE >> desc->log2_chroma_h : SIZE;
    const double code              = 1 << (desc->comp[0].depth - 8);
    const double flat              = (plane ? 128 : luma) * code;
    AVFrame *in                    = flat_frame(format, luma);
    AVFrame *out                   = flat_frame(format, luma);
    double energy = 1e-9, across = 0, down = 0;

    for (int seed = 1; seed <= SEEDS; seed++) {
        const AVFilmGrainParams film = { .type = AV_FILM_GRAIN_PARAMS_AV1, .seed = seed * 4999,
                                         .codec.aom = *params };
        uint16_t rows[2][SIZE];

        ck_assert_int_eq(ff_aom_apply_film_grain(out, in, &film), 0);
        for (int y = 0; y < height; y++) {
            av_read_image_line(rows[y & 1], (const uint8_t **)out->data, out->linesize, desc, 0, y,
                               plane, width, 0);
            for (int x = 1; y && x < width; x++) {
                const double value = rows[y & 1][x] - flat;

                energy += value * value;
                across += value * (rows[y & 1][x - 1] - flat);
                down   += value * (rows[~y & 1][x] - flat);
            }
        }
    }
    av_frame_free(&in);
    av_frame_free(&out);

    return (Noise) {
        sqrt(energy / (SEEDS * (width - 1) * (height - 1))) / code,
        { 1, across / energy }, { 1, down / energy },
    };
}

START_TEST(decoded_grain_matches_the_noise)
{
    const Noise *wanted               = cases[_i].planes;
    const AvdnGrain planes[3]         = { describe(&wanted[0]), describe(&wanted[1]),
                                          describe(&wanted[2]) };
    const AVFilmGrainAOMParams params = ff_avdn_grain_params(planes, 3, 0);

    /* In 4:2:0, a plane without points would take the grain of the others with it. */
    ck_assert(params.num_y_points && params.num_uv_points[0] && params.num_uv_points[1]);

    for (int p = 0; p < 3; p++) {
        const Noise got = synthesize(&params, cases[_i].format, 128, p);

        ck_assert_double_eq_tol(got.sigma, wanted[p].sigma, 0.06 * wanted[p].sigma + 1e-3);
        ck_assert_double_eq_tol(got.across[1], wanted[p].across[1], 0.04);
        ck_assert_double_eq_tol(got.down[1], wanted[p].down[1], 0.04);
    }
}
END_TEST

/* A different curve for each plane, with a narrow peak that the points must keep. */
static double sigma_at(int plane, int bin)
{
    return (plane == 1 ? 9 - sqrt(3.0 * bin) : 2 + sqrt(2.0 * bin)) * (bin == 5 + plane ? 1.6 : 1);
}

START_TEST(every_plane_follows_luma)
{
    const Noise white   = { 1, WHITE, WHITE };
    AvdnGrain planes[3] = { describe(&white), describe(&white), describe(&white) };

    for (int p = 0; p < 3; p++)
        for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
            planes[p].curve[bin] = sigma_at(p, bin) * sigma_at(p, bin);

    const AVFilmGrainAOMParams params = ff_avdn_grain_params(planes, 3, 0);

    for (int bin = 0; bin < AVDN_NOISE_BINS - 1; bin++)
        ck_assert_double_eq_tol(synthesize(&params, AV_PIX_FMT_YUV420P10, 16 * bin + 8, _i).sigma,
                                sigma_at(_i, bin), 0.06 * sigma_at(_i, bin));
}
END_TEST

/* Spectra that no noise has: a single frequency, or a few at random. */
START_TEST(wild_spectra_keep_their_level)
{
    AvdnGrain planes[3] = { describe(&(Noise) { 5, WHITE, WHITE }) };
    AVLFG random;

    av_lfg_init(&random, _i);
    for (int k = 0; k < AVDN_COEFFS; k++)
        planes[0].spectrum[k] = _i < 8 ? k == 9 * _i : av_lfg_get(&random) % 16 == 0;

    const AVFilmGrainAOMParams params = ff_avdn_grain_params(planes, 3, 0);

    ck_assert_double_eq_tol(synthesize(&params, AV_PIX_FMT_YUV420P, 128, 0).sigma, 5, 0.75);
}
END_TEST

START_TEST(black_bars_get_none)
{
    const AvdnGrain grain             = describe(&(Noise) { 6, BLURRED, BLURRED });
    const AvdnGrain planes[3]         = { grain, grain, grain };
    const int black                   = 16 * _i;
    const AVFilmGrainAOMParams params = ff_avdn_grain_params(planes, 3, black);

    for (int p = 0; p < 3; p++) {
        ck_assert_double_lt(synthesize(&params, AV_PIX_FMT_YUV420P, black, p).sigma, 0.01);
        ck_assert_double_eq_tol(synthesize(&params, AV_PIX_FMT_YUV420P, black + 8, p).sigma, 6, 1);
    }
}
END_TEST

START_TEST(too_much_noise_saturates)
{
    const AvdnGrain planes[3]         = { describe(&(Noise) { 200, WHITE, WHITE }) };
    const AVFilmGrainAOMParams params = ff_avdn_grain_params(planes, 3, 0);

    ck_assert_int_eq(params.scaling_shift, 8);
    ck_assert_double_eq_tol(synthesize(&params, AV_PIX_FMT_YUV420P, 128, 0).sigma, 32, 2);
}
END_TEST

SUITE(grain_params)
{
    TCase *tcase = add_case(suite, "synthesis", NULL);

    tcase_add_loop_test(tcase, decoded_grain_matches_the_noise, 0, FF_ARRAY_ELEMS(cases));
    tcase_add_loop_test(tcase, every_plane_follows_luma, 0, 3);
    tcase_add_loop_test(tcase, wild_spectra_keep_their_level, 0, 16);
    tcase_add_loop_test(tcase, black_bars_get_none, 0, 2);
    tcase_add_test(tcase, too_much_noise_saturates);
}
