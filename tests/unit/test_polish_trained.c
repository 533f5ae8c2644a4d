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
 * The polish networks with their shipped weights, against the training tool.
 * The evidence and the histograms are those of tools/train/polish/vectors.py.
 */

#include "libavutil/crc.h"

#include "evidence.h"
#include "network_twin.h"
#include "numbers.h"
#include "samples.h"
#include "statistics.h"

/* In quads. */
#define COLUMNS 40
#define ROWS    24

#define EVERY      17 ///< the vectors hold one quad in so many
#define NB_QUADS   ((COLUMNS * ROWS + EVERY - 1) / EVERY)
#define NEIGHBOURS 5

typedef struct Vector {
    uint32_t checksum; ///< CRC-32 of the file of weights
    double   changes[NB_QUADS][QUAD_SAMPLES];
} Vector;

#include "polish_vectors.inc"

static AvdnEvidence make_evidence(void)
{
    static const int bins[AVDN_GAUGES] = { 69, 66, 72, 70, 62, 65, 68, 67 };
    const Tensor evidence = alloc_quads(EVIDENCE_CHANNELS);
    Histograms histograms = { 0 };

    for (int i = 0; i < COLUMNS * ROWS * EVIDENCE_CHANNELS; i++) {
        const int channel   = i % EVIDENCE_CHANNELS;
        const double number = (int)(((int64_t)i * i % 65521 * 31 + i) % 257) - 128;

        evidence.values[i] = channel >= LEVEL_CHANNEL ? 128 + number / 4 :
                             number / (channel < 4 * AVDN_CLUES ? 16 : 32);
    }
    for (int gauge = 0; gauge < AVDN_GAUGES; gauge++)
        histograms.counts[gauge][bins[gauge]] = 20;
    return put_evidence(evidence, &histograms, NEIGHBOURS);
}

static void check_changes(const Vector *vector, const double *residual)
{
    const int count = NB_QUADS * QUAD_SAMPLES;
    double energy   = 0;

    for (int n = 0; n < NB_QUADS; n++)
        for (int i = 0; i < QUAD_SAMPLES; i++)
            energy += square(vector->changes[n][i]) / count;

    /* The clues reach 8 codes, and their shares come from halves, however small the change is. */
    const double tolerance = (bench_uses_halves() ? 0.05 : 0.01) * sqrt(energy) + 4 * HALF_STEP;
    for (int n = 0; n < NB_QUADS; n++) {
        const int x = n * EVERY % COLUMNS, y = n * EVERY / COLUMNS;

        for (int i = 0; i < QUAD_SAMPLES; i++) {
            const int at = i < 4 ? sample_at(0, 2 * x + (i & 1), 2 * y + (i >> 1)) :
                                   sample_at(i - 3, x, y);

            EXPECT_NEAR(residual[at], vector->changes[n][i], tolerance,
                        "sample %d of quad %d,%d", i, x, y);
        }
    }
}

static void check_vector(int large)
{
    const Vector *vector = &shipped[large];
    size_t size;
    const uint8_t *weights = ff_avdn_unet_weights(large, &size);
    const uint32_t crc = ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, weights, size);
    AvdnUnet unet;

    ck_assert_msg(crc == vector->checksum,
                  "The weights have changed since the vectors were made. "
                  "Run python3 -m tools.train.polish.vectors, which needs PyTorch.");

    const AvdnEvidence evidence = make_evidence();
    AvdnPicture *picture        = bench_picture();

    put_residual(picture, AVDN_RESIDUAL, alloc_samples());
    put_map(picture, make_map(AVDN_MAX_RESIDUAL, 0)); /* It bounds no change. */
    ck_assert_int_eq(ff_avdn_unet_init(&unet, &bench.shared, weights, size), 0);
    ff_avdn_unet_run(&unet, &evidence, picture, 7);
    check_changes(vector, get_residual(picture, AVDN_RESIDUAL));
    ff_avdn_unet_uninit(&unet);
}

START_TEST(the_shipped_networks_compute_what_the_tool_does)
{
    bench_open(NULL, _i ? "plain=1" : "", AV_PIX_FMT_YUV420P, 2 * COLUMNS, 2 * ROWS, -1);
    check_vector(0);
    check_vector(1);
    bench_close();
}
END_TEST

/* The filter leaves lavapipe's matrices alone, and takes those of a GPU. */
START_TEST(so_does_the_convolution_that_the_device_would_not_choose)
{
    bench_open(NULL, "", AV_PIX_FMT_YUV420P, 2 * COLUMNS, 2 * ROWS, -1);
    choose_other_convolution();
    check_vector(0);
    bench_close();
}
END_TEST

SUITE(polish_trained)
{
    tcase_add_loop_test(add_case(suite, "trained", NULL),
                        the_shipped_networks_compute_what_the_tool_does, 0, 2);
    tcase_add_test(add_case(suite, "trained_slow", TAG_SLOW),
                   so_does_the_convolution_that_the_device_would_not_choose);
}
