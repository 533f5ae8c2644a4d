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
 * Non-local means, as an algorithm and as the prefilter, pixel by pixel.
 */

#include "libavfilter/avdenoise/stages/nlm/nlm.h"
#include "shaders/nlm/nlm.comp.glsl"

#include "numbers.h"
#include "samples.h"
#include "spy.h"
#include "statistics.h"
#include "vectors.h"

#define WIDTH  69
#define HEIGHT 19

/* Noise and motion are looked up once for each square of this side. */
#define SQUARE 4

#define PREFILTER_PATCH  2
#define PREFILTER_SEARCH 2

#define MIN_DENOMINATOR 1e-30

typedef struct Reference {
    AvdnSlots       slots;
    const double     *pixels[AVDN_MAX_SLOTS];
    const AvdnVector *tracks;
    const AvdnNoise  *noise; ///< NULL for algo=nlm
    Tensor            map;
    int               patch;
    int               search;
    double            h;
} Reference;

typedef struct Mean {
    double sums[3];
    double total;
    double largest;
} Mean;

static int square_centre(int x)
{
    return x / SQUARE * SQUARE + SQUARE / 2;
}

/* In the variances of each plane, which are 1 for algo=nlm. */
static double patch_distance(const Reference *r, const double variances[3], int chroma, int x,
                             int y, int slot, int dx, int dy)
{
    const double *own = r->pixels[r->slots.centre], *other = r->pixels[slot];
    double sum = 0;
    int count  = 0;

    for (int plane = chroma; plane <= 2 * chroma; plane++)
        for (int j = y - r->patch; j <= y + r->patch; j++)
            for (int i = x - r->patch; i <= x + r->patch; i++, count++)
                sum +=
                    square(own[sample_at(plane, i, j)] - other[sample_at(plane, i + dx, j + dy)]) /
                    variances[plane];
    return sum / count;
}

static void add_slot(Mean *mean, const Reference *r, int chroma, int x, int y, int slot)
{
    const int spatial   = slot == r->slots.centre;
    double variances[3] = { 1, 1, 1 }, trust = 1;
    int motion[2]       = { 0 };

    for (int plane = 0; r->noise && plane < 3; plane++) {
        const int own = !!plane == chroma; /* else it is luma, under chroma */

        variances[plane] = square(sigma_at(r->map, plane,
                                           square_centre(x) << (own ? 0 : plane_shift(chroma, 0)),
                                           square_centre(y) << (own ? 0 : plane_shift(chroma, 1))));
    }

    if (r->noise && !spatial) {
        const Vector vector =
            nearest_vector(r->tracks, slot, chroma, square_centre(x), square_centre(y));

        motion[0] = whole_pixels(vector.offset[0]);
        motion[1] = whole_pixels(vector.offset[1]);
        trust     = confidence(vector, variances[0] *
                                       r->slots.pictures[r->slots.centre]->guide_noise);
        if (trust < MIN_CONFIDENCE)
            return;
    }

    for (int dy = motion[1] - r->search; dy <= motion[1] + r->search; dy++) {
        for (int dx = motion[0] - r->search; dx <= motion[0] + r->search; dx++) {
            if (spatial && !dx && !dy)
                continue;

            const double of_noise = !r->noise ? 0 :
                                    spatial   ? 2 - 2 * pow(r->noise[chroma].rho, hypot(dx, dy)) :
                                                2;
            const double distance = patch_distance(r, variances, chroma, x, y, slot, dx, dy);
            const double weight   = trust * exp(-fmax(distance - of_noise, 0) / square(r->h));

            for (int plane = chroma; plane <= 2 * chroma; plane++)
                mean->sums[plane] += weight * r->pixels[slot][sample_at(plane, x + dx, y + dy)];
            mean->total  += weight;
            mean->largest = fmax(mean->largest, weight);
        }
    }
}

static void check_planes(const Reference *r, int chroma)
{
    const double *residual = get_residual(r->slots.pictures[r->slots.centre], AVDN_RESIDUAL);

    FOR_SAMPLES(chroma, x, y) {
        Mean mean = { 0 };

        for (int slot = 0; slot < r->slots.nb_real; slot++)
            add_slot(&mean, r, chroma, x, y, slot);

        const double total = mean.total + mean.largest;

        if (fabs(total / MIN_DENOMINATOR - 1) < 0.01)
            continue;
        for (int plane = chroma; plane <= 2 * chroma; plane++) {
            const int at          = sample_at(plane, x, y);
            const double own      = r->pixels[r->slots.centre][at];
            const double expected =
                total > MIN_DENOMINATOR ? (mean.sums[plane] + mean.largest * own) / total - own : 0;

            EXPECT_NEAR(residual[at], expected, 0.01 + 2 * HALF_STEP * fabs(expected),
                        "plane %d at %d,%d", plane, x, y);
        }
    }
}

static Reference make_reference(enum Content content, int nb_real)
{
    Reference r = { bench_slots(nb_real, random_int(0, nb_real - 1)) };
    AvdnPicture *centre = r.slots.pictures[r.slots.centre];

    for (int slot = 0; slot < nb_real; slot++) {
        r.pixels[slot] = make_pixels(content);
        put_pixels(r.slots.pictures[slot], r.pixels[slot]);
    }
    r.slots.pictures[r.slots.centre]->guide_noise = 0.5;
    r.tracks              = put_tracks(&r.slots, 80, 400);
    if (bench.plan.measures_noise) {
        r.noise = put_noise(centre, 1);
        r.map   = put_map(centre, make_map(content == CONTENT_RANDOM ? 60 : 10, 0));
    }
    return r;
}

static const char *const algorithms[] = {
    "algo=nlm:radius=1:search=1:patch=1",
    "algo=nlmhq:radius=1:search=2:patch=1:prefilter=off",
};

/* The stage chooses h, by a tuned factor: it need only follow the strength. */
START_TEST(a_pixel_becomes_the_mean_of_those_with_similar_patches)
{
    static AvdnNlmArgs args[2];
    double factors[2] = { 0 };
    AvdnNlm nlm;

    bench_open("nlm", algorithms[_i], AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_nlm.init(&nlm, &bench.shared, bench.plan.sweeps), 0);
    for (int chroma = 0; chroma < 2; chroma++)
        spy_on_args(nlm.kernels[chroma], &args[chroma], sizeof(*args));

    for (int trial = 0; trial < 3 * NB_CONTENTS; trial++) {
        const int content = trial % NB_CONTENTS, nb_real = 1 + trial / NB_CONTENTS;

        bench_trial("%s content, %d real frames", content_names[content], nb_real);
        Reference r     = make_reference(content, nb_real);
        float *strength = r.slots.pictures[r.slots.centre]->settings.strength;

        strength[0] = random_real(1, 3);
        strength[1] = random_real(1, 3);
        ck_assert_int_eq(ff_avdn_nlm.filter(&nlm, &r.slots), 0);

        for (int chroma = 0; chroma < 2; chroma++) {
            if (!trial)
                factors[chroma] = args[chroma].h / strength[chroma];
            r.patch  = bench.plan.patch;
            r.search = bench.plan.search;
            r.h      = factors[chroma] * strength[chroma];
            check_planes(&r, chroma);
        }
    }
    bench_close();
}
END_TEST

START_TEST(the_prefilter_does_so_within_one_frame)
{
    static AvdnNlmArgs args;
    AvdnNlm nlm;

    bench_open("nlm", "prefilter=nlm", AV_PIX_FMT_GRAY16, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_prefilter_init(&nlm, &bench.shared), 0);
    spy_on_args(nlm.kernels[0], &args, sizeof(args));

    for (int content = 0; content < NB_CONTENTS; content++) {
        bench_trial("%s content", content_names[content]);
        Reference r = make_reference(content, 1);

        ck_assert_int_eq(ff_avdn_prefilter(&nlm, &r.slots), 0);
        r.patch  = PREFILTER_PATCH;
        r.search = PREFILTER_SEARCH;
        r.h      = args.h;
        check_planes(&r, 0);
    }
    bench_close();
}
END_TEST

SUITE(nlm)
{
    TCase *tcase = add_case(suite, "nlm", NULL);

    tcase_add_loop_test(tcase, a_pixel_becomes_the_mean_of_those_with_similar_patches, 0,
                        FF_ARRAY_ELEMS(algorithms));
    tcase_add_test(tcase, the_prefilter_does_so_within_one_frame);
}
