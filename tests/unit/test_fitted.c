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
 * The shader's fitted rules against results that tools/fit wrote, so that the
 * filter applies the very function that was fitted.
 */

#include "libavfilter/avdenoise/stages/collab/collab.h"

#include "members.h"
#include "numbers.h"
#include "options.h"
#include "samples.h"

#define N       AVDN_PATCH
#define SAMPLES (AVDN_MEMBERS * AVDN_COEFFS)

/* As in test_collab.c, so that the driver has compiled most of the kernels. */
#define WIDTH  76
#define HEIGHT 21

/** What the tool assumes of preset veryslow. */
typedef struct Settings {
    int radius;
    int search;
    int steps[2];
} Settings;

/** A group, and what each sweep makes of it. Samples are in codes, by member, row and column. */
typedef struct Vector {
    const char *name;
    int         searched;                 ///< the last so many members lie in the reference's slot
    int         phases[2 * AVDN_MEMBERS]; ///< x and y of each member, from UNSHIFTED
    double      sigmas[AVDN_COEFFS];
    double      pixels[SAMPLES];
    double      pilot[SAMPLES];
    double      weights[2][AVDN_MEMBERS];
    double      changes[2][SAMPLES];
} Vector;

#include "shrink_vectors.inc"

/* Floats agree to the digits that are written. Halves are off by up to 0.75 at the edge of 50. */
static const struct Arithmetic {
    const char *options;
    double      error;        ///< of a change, in codes
    double      weight_error; ///< as a share of the weight
} arithmetics[] = {
    { .options = "radius=1:step=8:preset=slow:polish=off", .error = 1, .weight_error = 0.01 },
    { .options = "radius=1:step=8:preset=slow:polish=off:plain=1",
      .error = 0.001,
      .weight_error = 0.001 },
};

/* The members lie side by side, so each sum is that of one sample of one member. */
static int place_of(int i)
{
    return sample_at(0, i / AVDN_COEFFS * N + i % N, i / N % N);
}

static int slot_of(const Vector *vector, int member)
{
    return !member || member >= AVDN_MEMBERS - vector->searched;
}

static void put_pictures(AvdnPicture *const *slots, const Vector *vector)
{
    AvdnStatistics statistics = { 0 };
    double *pixels = alloc_samples(), *residual = alloc_samples();

    for (int i = 0; i < SAMPLES; i++) {
        pixels[place_of(i)]   = vector->pixels[i];
        residual[place_of(i)] = vector->pilot[i] - vector->pixels[i];
    }
    for (int k = 0; k < AVDN_COEFFS; k++)
        statistics.noise[0].spectrum[k] = square(vector->sigmas[k]);
    for (int bin = 0; bin < AVDN_NOISE_BINS; bin++)
        statistics.noise[0].curve[bin] = 1;

    for (int slot = 0; slot < 2; slot++) {
        put_pixels(slots[slot], pixels);
        put_residual(slots[slot], AVDN_PILOT, residual);
        bench_upload(slots[slot]->buffers[AVDN_STATISTICS], &statistics, sizeof(statistics));
        ff_avdn_queue_clear(&bench.gpu.queue, slots[slot]->buffers[AVDN_SUMS]);
        slots[slot]->settings.strength[1] = 0;
    }
}

/* Makes every group of the grid the vector's, and returns how many there are. */
static int put_groups(const AvdnCollab *collab, const Vector *vector)
{
    int starts[WIDTH];
    const int count    = grid_starts(starts, WIDTH, N, 0) * grid_starts(starts, HEIGHT, N, 0);
    const size_t size  = count * sizeof(AvdnMember[AVDN_MEMBERS]);
    AvdnMember *packed = bench_alloc(size);
    Group group        = { .repeats = 1 };

    for (int m = 0; m < AVDN_MEMBERS; m++) {
        const int *phase = &vector->phases[2 * m];

        group.members[m] = (Member){
            .slot     = slot_of(vector, m),
            .position = { m * N, 0 },
            .phase    = { UNSHIFTED + phase[0], UNSHIFTED + phase[1] },
        };
    }
    for (int i = 0; i < count; i++)
        pack_group(packed + i * AVDN_MEMBERS, &group);
    bench_upload(collab->members[0], packed, size);
    return count;
}

static void run_vector(AvdnCollab *collab, const Vector *vector, int sweep,
                       const struct Arithmetic *arithmetic)
{
    bench_trial("sweep %d, %s", sweep, vector->name);

    const AvdnSlots window = bench_slots(3, 1);
    const int count        = put_groups(collab, vector);

    put_pictures(window.pictures, vector);
    ck_assert_int_eq(ff_avdn_collab.filter(collab, &window), 0);

    for (int m = 0; m < AVDN_MEMBERS; m++) {
        const int slot      = slot_of(vector, m);
        const int32_t *sums = bench_download(window.pictures[slot]->buffers[AVDN_SUMS]);
        const double weight = (double)sums[bench.plan.samples + place_of(m * AVDN_COEFFS)] / count;
        const double wanted = vector->weights[sweep][m] * AVDN_WEIGHT_ONE(0);

        /* Weights and sums are rounded to whole numbers. */
        EXPECT_NEAR(weight, wanted, 0.5 + wanted * arithmetic->weight_error, "weight %d", m);
        for (int k = 0; k < AVDN_COEFFS; k++) {
            const int i        = m * AVDN_COEFFS + k;
            const double taper = bench.bases.taper[k / N] * bench.bases.taper[k % N];
            const double unit  = 1 / (AVDN_MAX_SUM_SCALE * weight * taper);

            EXPECT_NEAR(unit * sums[place_of(i)] / count, vector->changes[sweep][i],
                        unit / 2 + arithmetic->error, "the change to sample %d of member %d", k, m);
        }
    }
}

START_TEST(the_shader_gives_what_the_tool_gave)
{
    AvdnCollab collab;

    bench_open("collab", arithmetics[_i].options, AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    for (int sweep = 0; sweep < 2; sweep++) {
        ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, &bench.plan.sweeps[sweep]), 0);
        for (int i = 0; i < FF_ARRAY_ELEMS(vectors); i++)
            run_vector(&collab, &vectors[i], sweep, &arithmetics[_i]);
        ff_avdn_collab.uninit(&collab);
    }
    bench_close();
}
END_TEST

START_TEST(the_tool_follows_the_slowest_preset)
{
    const AvdnPlan plan =
        make_plan("preset=veryslow:polish=off", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);

    ck_assert_int_eq(tool.radius, plan.radius);
    ck_assert_int_eq(tool.search, plan.search);
    ck_assert_int_eq(tool.steps[0], plan.sweeps[0].step);
    ck_assert_int_eq(tool.steps[1], plan.sweeps[1].step);
}
END_TEST

SUITE(fitted)
{
    tcase_add_test(add_case(suite, "fitted", NULL), the_tool_follows_the_slowest_preset);
    tcase_add_loop_test(add_case(suite, "fitted_slow", TAG_SLOW),
                        the_shader_gives_what_the_tool_gave, 0, FF_ARRAY_ELEMS(arithmetics));
}
