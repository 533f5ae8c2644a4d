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
 * Which picture lends the centre its orders, and how they are moved, against plain C.
 */

#include "guides.h"
#include "numbers.h"
#include "options.h"
#include "orders.h"
#include "samples.h"
#include "vectors.h"

#define N      AVDN_PATCH
#define WIDTH  141
#define HEIGHT 67
#define LENGTH 3000

/* What the shader must be tuned to. */
#define FAR_BETTER  2
#define DRAWN_SHARE 0.25
#define NEW_FROM    1.0

static const double sparing[] = { -0.5 / 4, -3.0 / 4, 2 };

static AvdnPicture stream[LENGTH];

static AvdnPlan start_stream(const char *options)
{
    random_seed(options);
    for (int i = 0; i < LENGTH; i++)
        stream[i] = (AvdnPicture) { .summary = { .hash = random_int(0, 1 << 30), .variance = 30 } };
    return make_plan(options, AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
}

/* For a centre of the stream, in its full window. */
static int lender_of(const AvdnPlan *plan, int centre)
{
    const int first = av_clip(centre - plan->radius, 0, LENGTH - 2 * plan->radius - 1);
    AvdnSlots slots = { .nb_real = 2 * plan->radius + 1, .centre = centre - first };

    for (int i = 0; i < slots.nb_real; i++)
        slots.pictures[i] = &stream[first + i];
    return first + ff_avdn_choose_lender(plan, &slots);
}

START_TEST(few_pictures_lend_to_all)
{
    static const struct {
        const char *options;
        int         reach;
        double      share; ///< of the pictures that are judged
    } trials[] = {
        { "",         2, 0.29 }, { "radius=8",    2, 0.26 }, { "radius=3",   1, 0.46 },
        { "radius=2", 0, 1    }, { "preset=slow", 0, 1    }, { "algo=nlmhq", 0, 1    },
    };

    for (int t = 0; t < FF_ARRAY_ELEMS(trials); t++) {
        const AvdnPlan plan = start_stream(trials[t].options);
        int last = -1, judged = 0;

        for (int centre = 0; centre < LENGTH; centre++) {
            const int lender = lender_of(&plan, centre);

            EXPECT(abs(lender - centre) <= trials[t].reach &&
                   (lender == centre || (FFMIN(lender, centre) >= 2 &&
                                         FFMAX(lender, centre) < LENGTH - 2)),
                   "with '%s', %d lends to %d", trials[t].options, lender, centre);
            judged += lender != last;
            last    = lender;
        }
        ck_assert_double_eq_tol(judged, trials[t].share * LENGTH, 0.02 * LENGTH);
    }
}
END_TEST

START_TEST(other_noise_is_not_lent_and_a_pinned_sigma_borrows_none)
{
    const AvdnPlan plan = start_stream("");

    stream[9].summary.hash = 0;
    ck_assert_int_eq(lender_of(&plan, 10), 11);

    stream[10].settings.sigma[1] = 4;
    ck_assert_int_eq(lender_of(&plan, 10), 10);

    for (int i = 0; i < 2; i++) {
        stream[11].summary.variance = i ? 40 : 22;
        ck_assert_int_ne(lender_of(&plan, 12), 11);
    }

    stream[11].summary.variance = 33;
    ck_assert_int_eq(lender_of(&plan, 12), 11);
    stream[11].summary.contrast = 1;
    ck_assert_int_ne(lender_of(&plan, 12), 11);
}
END_TEST

static double error_at(uint8_t *const guides[2], int x, int y, const int target[2])
{
    double sum = 0;

    for (int i = 0; i < N * N; i++)
        sum += square(guides[0][guide_at(0, N * x + i % N, N * y + i / N)] -
                      guides[1][guide_at(0, target[0] + i % N, target[1] + i / N)]);
    return sum / (N * N);
}

static double flat_share(const uint8_t *guide, int x, int y)
{
    int equal = 0;

    for (int i = 0; i < N * (N - 1); i++)
        equal += guide[guide_at(0, N * x + i % N, N * y + i / N)] ==
                 guide[guide_at(0, N * x + i % N, N * y + i / N + 1)];
    return equal / (N * (N - 1.0));
}

static double variance_at(const uint8_t *guide, const int origin[2])
{
    double sum = 0, squares = 0;

    for (int i = 0; i < N * N; i++) {
        const double code = guide[guide_at(0, origin[0] + i % N, origin[1] + i / N)];

        sum     += code / (N * N);
        squares += code * code / (N * N);
    }
    return squares - sum * sum;
}

static double error_beside(const AvdnVector *tracks, int slot, int x, int y)
{
    static const int sides[4][2] = { { -2, 0 }, { 2, 0 }, { 0, -2 }, { 0, 2 } };
    double sum = 0;

    for (int i = 0; i < 4; i++)
        sum += nearest_vector(tracks, slot, 0, N * (x + sides[i][0]) + N / 2,
                              N * (y + sides[i][1]) + N / 2).error;
    return sum / 4;
}

/* What a channel of the orders changes by, where an error is so many times the usual. */
static double spared_by(int channel, double ratio)
{
    const int order = channel / AVDN_CHANNELS, band = channel % AVDN_CHANNELS;
    const double t  = av_clipd(log2(ratio) - NEW_FROM, 0, 1);

    if (order > AVDN_ORDER_CONTROLS || band >= (order == AVDN_ORDER_CONTROLS ? 1 : AVDN_RINGS))
        return 0;
    return sparing[order] * t * t * (3 - 2 * t);
}

START_TEST(each_point_takes_the_orders_of_its_match)
{
    bench_open("steer_borrow", _i ? "plain=1" : "", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    bench_trial("moved orders");

    AvdnSteering *steering   = start_steering();
    AvdnBorrower *borrower   = &steering->borrower;
    AvdnSlots slots          = bench_slots(9, 4);
    const int lender         = 6;
    const AvdnVector *tracks = put_tracks(&slots, 12, 300);
    const Tensor orders      = put_orders(steering, 8);
    const Tensor around      = alloc_tensor(orders.width, orders.height, 3);
    const int points         = orders.width * orders.height;
    uint8_t *const guides[2] = { put_guide(ff_avdn_centre(&slots), make_view(0, 0, 20)),
                                 put_guide(slots.pictures[lender], make_view(0.5, 0, 20)) };
    int spared = 0, drawn = 0, stood = 0, moved = 0;

    for (int i = 0; i < 3 * points; i++)
        around.values[i] = random_int(0, 255);
    put_levels(steering->around, around);
    ff_avdn_borrow(borrower, &slots, lender, steering->network.output, steering->around);

    const Tensor found   = get_tensor(borrower->orders, orders.width, orders.height,
                                      orders.channels);
    const float *levels  = bench_download(borrower->around);
    const float *changes = bench_download(borrower->changes);

    FOR_POINTS(orders, x, y)
    {
        const Vector vector = nearest_vector(tracks, lender, 0, N * x + N / 2, N * y + N / 2);
        const int at = y * orders.width + x, origin[2] = { N * x, N * y };
        const int target[2] = {
            av_clip(N * x + whole_pixels(vector.offset[0]), 0, N * (orders.width - 1)),
            av_clip(N * y + whole_pixels(vector.offset[1]), 0, N * (orders.height - 1)),
        };
        const int stands = FAR_BETTER * error_at(guides, x, y, origin) <=
                           error_at(guides, x, y, target);
        const int *match = stands ? origin : target;
        const int column = (match[0] + N / 2) / N, row = (match[1] + N / 2) / N;
        const int is_drawn = flat_share(guides[0], x, y) >= DRAWN_SHARE;
        const Orders lent  = orders_at(orders, 0, column, row);
        const double usual = FFMAX3(2 * ordered_variance(&lent), variance_at(guides[1], match),
                                    error_beside(tracks, lender, x, y));
        const double error = error_at(guides, x, y, match);

        spared += spared_by(0, error / usual) != 0;
        drawn += is_drawn;
        stood += stands;
        moved += column != x || row != y;
        for (int c = 0; c < orders.channels; c++)
            EXPECT_NEAR(point_at(found, x, y)[c],
                        point_at(orders, column, row)[c] + spared_by(c, error / usual),
                        4 * HALF_STEP, "order %d at %d,%d", c, x, y);
        for (int plane = 0; plane < 3; plane++)
            EXPECT_NEAR(levels[plane * points + at], point_at(around, column, row)[plane], 0,
                        "the level of plane %d at %d,%d", plane, x, y);
        EXPECT_NEAR(changes[at], is_drawn ? 0 : error, 0.01,
                    "the change at %d,%d", x, y);
    }
    ck_assert_int_gt(drawn, 3); /* beyond the last row */
    ck_assert_int_gt(spared, 3);
    ck_assert_int_gt(stood, 3);
    ck_assert_int_gt(moved, 3);
    bench_close();
}
END_TEST

SUITE(borrow)
{
    TCase *tests = add_case(suite, "borrow", NULL);

    tcase_add_test(tests, few_pictures_lend_to_all);
    tcase_add_test(tests, other_noise_is_not_lent_and_a_pinned_sigma_borrows_none);
    tcase_add_loop_test(tests, each_point_takes_the_orders_of_its_match, 0, 2);
}
