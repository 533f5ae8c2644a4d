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
 * The settle kernel: which samples it keeps, and the drift of what is left.
 */

#include "libavfilter/avdenoise/stages/settle/settle.h"

#include "masks.h"
#include "numbers.h"

/* What the shaders must be tuned to. */
#define MAX_INK_SIGMA 22.0

/* Tiles are 32 wide, so both planes have whole and partial ones. */
#define WIDTH  75
#define HEIGHT 67

/* Each tile rounds its sum. */
static void check_drift(const AvdnStatistics *statistics, const double *residual, int plane)
{
    const int tiles =
        AV_CEIL_RSHIFT(plane_width(plane), 5) * AV_CEIL_RSHIFT(plane_height(plane), 5);
    double sum = 0;
    int count  = 0;

    FOR_SAMPLES(plane, x, y) {
        sum   += residual[sample_at(plane, x, y)];
        count += residual[sample_at(plane, x, y)] != 0;
    }
    EXPECT_NEAR(statistics->changed[plane], count, 0, "the count of changes in plane %d", plane);
    EXPECT_NEAR(statistics->drift[plane] * AVDN_DRIFT_UNIT, sum, tiles * AVDN_DRIFT_UNIT / 2.0,
                "the drift of plane %d", plane);
}

typedef struct Trial {
    const char *name;
    int         graphics; ///< a bit for each plane that is
    int         heavy;    ///< noise that ink cannot be told from
    int         silent;   ///< a bit for each plane that has no noise
} Trial;

static int is_kept(const Trial *trial, const uint8_t *mask, int plane, int x, int y)
{
    if (trial->silent == 7 || (trial->graphics & 1 && trial->silent >> plane & 1))
        return 1;
    return trial->graphics >> plane & 1 || in_graphics(mask, plane, x, y) ||
           (!trial->heavy && mask[luma_under(plane, x, y)] & INK);
}

static void check_trial(AvdnSettler *settler, const Trial *trial)
{
    bench_trial("%s", trial->name);
    const double sigma = MAX_INK_SIGMA + trial->heavy;
    const double *before      = make_residual(AVDN_MAX_RESIDUAL);
    AvdnPicture *picture      = bench_picture();
    AvdnStatistics statistics = { 0 };
    uint8_t *mask             = alloc_mask();

    for (int at = 0; at < bench.plan.samples; at++)
        mask[at] = random_int(0, 1) * random_int(0, BAR | CLEAN | INK | STROKE);
    for (int plane = 0; plane < 3; plane++) {
        statistics.noise[plane].graphics = trial->graphics >> plane & 1;
        if (!(trial->silent >> plane & 1))
            statistics.noise[plane].variance = square(sigma);
    }

    put_mask(picture, mask);
    put_residual(picture, AVDN_RESIDUAL, before);
    bench_upload(picture->buffers[AVDN_STATISTICS], &statistics, sizeof(statistics));
    ff_avdn_settle(settler, picture);

    const double *after = get_residual(picture, AVDN_RESIDUAL);
    for (int plane = 0; plane < 3; plane++) {
        check_drift(bench_download(picture->buffers[AVDN_STATISTICS]), after, plane);
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            EXPECT_NEAR(after[at], is_kept(trial, mask, plane, x, y) ? 0 : before[at], 0,
                        "plane %d at %d,%d", plane, x, y);
        }
    }
}

START_TEST(what_is_masked_loses_its_residual_and_the_rest_drifts)
{
    static const Trial trials[] = {
        { .name = "measured noise" },
        { .name = "heavy noise",          .heavy    = 1 },
        { .name = "Y and V are graphics", .graphics = 5 },
        { .name = "no noise",             .silent   = 7 },
        { .name = "noise in V alone",     .silent   = 3 },
        { .name = "a page, noise in V",   .silent   = 3, .graphics = 1 },
    };
    AvdnSettler settler;

    bench_open("settle", "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_settle_init(&settler, &bench.shared), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_trial(&settler, &trials[i]);
    bench_close();
}
END_TEST

SUITE(settle)
{
    tcase_add_test(add_case(suite, "settle", NULL),
                   what_is_masked_loses_its_residual_and_the_rest_drifts);
}
