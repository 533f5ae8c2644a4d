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
 * The collaborative kernel on random groups, against matrix products in doubles.
 */

#include "libavfilter/avdenoise/stages/collab/collab.h"

#include "members.h"
#include "numbers.h"
#include "orders.h"
#include "samples.h"
#include "statistics.h"
#include "vectors.h"

#define N AVDN_PATCH

/* A row of groups ends part of the way through a workgroup. */
#define WIDTH  76
#define HEIGHT 21
#define SLOTS  3

#define MAX_DRAWS 1000

/*
 * How far the arithmetic may move a value, as a share of the group's contrast
 * plus its sigma; and a weight, as a share of itself.
 */
#define HALF_ERROR         0.01
#define HALF_WEIGHT_ERROR  0.02
#define FLOAT_ERROR        5e-5
#define FLOAT_WEIGHT_ERROR 1e-4

static const struct Case {
    enum AVPixelFormat pix_fmt;
    int                sweep;
    const char        *options;
} cases[] = {
    { AV_PIX_FMT_YUV420P16, 0, "preset=medium:shrink=hard:mismatch=1" },
    { AV_PIX_FMT_GRAY8,     0, "preset=medium:shrink=pooled:mismatch=0" },
    { AV_PIX_FMT_YUV420P,   0, "preset=medium:shrink=fitted:mismatch=0" },
};

static const struct Case slow_cases[] = {
    { AV_PIX_FMT_GRAYF32,   0, "preset=medium:shrink=fitted:grouping=best:mismatch=1" },
    { AV_PIX_FMT_YUV422P16, 0, "preset=medium:mismatch=1" },
    { AV_PIX_FMT_YUV420P,   1, "preset=slow:plain=1" },
    { AV_PIX_FMT_YUV420P,   1, "preset=slow" },
};

static const struct Trial {
    const char  *name;
    enum Content content;
    float        sigma;
    float        strength;
    int          max_repeats;
    float        pinned; ///< the sigma of Y and U; that of V is higher
    float        rho;
    int          relit;
} trials[] = {
    { "ordinary noise",       CONTENT_NATURAL, 10,   1,   1 },
    { "changes of light",     CONTENT_NATURAL, 10,   1,   2, .relit = 1 },
    { "small groups",         CONTENT_NATURAL, 6,    1.5, 8 },
    { "everything removed",   CONTENT_EXTREME, 255,  4,   8 },
    { "everything kept",      CONTENT_EXTREME, 1,    0.01, 1 },
    { "a flat picture",       CONTENT_FLAT,    10,   1,   8 },
    { "no noise",             CONTENT_RANDOM,  0,    1,   1 },
    { "the faintest noise",   CONTENT_NATURAL, 0.25, 1,   1 },
    { "a pinned sigma",       CONTENT_NATURAL, 4,    1,   1, .pinned = 12 },
    { "a pin on faint noise", CONTENT_NATURAL, 0.25, 1,   1, .pinned = 12 },
    { "a pinned spectrum",    CONTENT_NATURAL, 4,    1,   1, .pinned = 12, .rho = 0.5 },
};

/** An accumulator as it should be, and how far from that it may be. */
typedef struct Expected {
    double *value;
    double *slack;
} Expected;

typedef struct Reference {
    const struct Trial *trial;
    int                 sweep;
    int                 sum_scale;
    const AvdnNoise    *noise;
    const float        *pinned;
    Tensor              orders;
    Tensor              around;
    const double       *pixels[SLOTS];
    double             *pilots[SLOTS]; ///< pictures, not residuals
    Expected            sums[SLOTS];
    Expected            weights[SLOTS];
} Reference;

typedef struct Result {
    Square changes[AVDN_MEMBERS];
    double weights[AVDN_MEMBERS];
    double error; ///< in codes
    int    adds;  ///< a clean group does not
} Result;

static int member_sample(const Member *m, int plane, int i)
{
    return sample_at(plane, m->position[0] + i % N, m->position[1] + i / N);
}

/* Of coefficient k of a member at its pixel i. */
static double patch_basis(const Member *m, int k, int i)
{
    return (double)bench.bases.rows[m->phase[1]][k / N][i / N] *
           bench.bases.rows[m->phase[0]][k % N][i % N];
}

static double signal_gain(const Member *m)
{
    return light_gain(m->light) / noise_gain(m->light);
}

/* Haar's rows, weighed so that the first follows the gains and all are orthonormal. */
static double group_basis(const Group *group, int p, int member)
{
    const double plain = haar_basis(p, member);
    double own = 0, other = 0;

    if (plain == 0)
        return 0;
    for (int i = 0; i < AVDN_MEMBERS; i++) {
        own   += (haar_basis(p, i) * plain > 0) * square(signal_gain(&group->members[i]));
        other += (haar_basis(p, i) * plain < 0) * square(signal_gain(&group->members[i]));
    }
    return copysign(signal_gain(&group->members[member]), plain) *
           sqrt((p ? other / (own + other) : 1) / own);
}

/* [plane][member] */
static Square group_bases(const Group *group)
{
    Square bases;

    for (int i = 0; i < AVDN_MEMBERS * AVDN_MEMBERS; i++)
        bases.at[i / N][i % N] = group_basis(group, i / N, i % N);
    return bases;
}

static void transform(Square spectra[AVDN_MEMBERS], const double *const *pictures,
                      const Group *group, int plane, double level)
{
    const Square bases = group_bases(group);

    memset(spectra, 0, AVDN_MEMBERS * sizeof(*spectra));
    for (int member = 0; member < AVDN_MEMBERS; member++) {
        const Member *m = &group->members[member];
        double patch[AVDN_COEFFS];

        for (int i = 0; i < AVDN_COEFFS; i++)
            patch[i] = pictures[m->slot][member_sample(m, plane, i)] - level;
        for (int k = 0; k < AVDN_COEFFS; k++) {
            double coeff = 0;

            for (int i = 0; i < AVDN_COEFFS; i++)
                coeff += patch_basis(m, k, i) * patch[i];
            coeff /= k ? noise_gain(m->light) : 1;
            for (int p = 0; p < AVDN_MEMBERS; p++)
                spectra[p].at[k / N][k % N] += bases.at[p][member] * coeff;
        }
    }
}

static void invert(Square patches[AVDN_MEMBERS], const Square spectra[AVDN_MEMBERS],
                   const Group *group)
{
    const Square bases = group_bases(group);

    memset(patches, 0, AVDN_MEMBERS * sizeof(*patches));
    for (int member = 0; member < AVDN_MEMBERS; member++) {
        for (int k = 0; k < AVDN_COEFFS; k++) {
            double coeff = 0;

            for (int p = 0; p < AVDN_MEMBERS; p++)
                coeff += bases.at[p][member] * spectra[p].at[k / N][k % N];
            coeff *= k ? noise_gain(group->members[member].light) : 1;
            for (int i = 0; i < AVDN_COEFFS; i++)
                patches[member].at[i / N][i % N] +=
                    patch_basis(&group->members[member], k, i) * coeff;
        }
    }
}

/* Where the middle of the reference lies among the points of steering. */
static double place_of(const Group *group, int plane, int axis)
{
    return ldexp(group->members[0].position[axis] + N / 2.0, plane_shift(plane, axis)) / N - 0.5;
}

static Orders find_orders(const Reference *r, const Group *group, int plane)
{
    Orders o = orders_at(r->orders, plane, place_of(group, plane, 0), place_of(group, plane, 1));

    pin_orders(&o, square(r->pinned[plane]));
    o.shaped = !r->trial->rho && bench.plan.sweeps[r->sweep].shrink == AVDN_SHRINK_FITTED;
    return o;
}

static double coefficient_sigma(const Reference *r, const Group *group, const Orders *orders,
                                int p, int k)
{
    double variance = ordered_divisor(orders, p, k) *
                      (orders->shaped ? 1 : r->noise[orders->plane].spectrum[k]);

    for (int member = 0; member < AVDN_MEMBERS; member++)
        variance += square(haar_basis(p, member)) * group->members[member].mismatch;
    return r->trial->strength * sqrt(variance * group->repeats);
}

/* The root mean square distance of the samples from the middle one of the reference. */
static double contrast(const Reference *r, const Group *group, int plane)
{
    const Member *m     = group->members;
    const double middle = r->pixels[m->slot][member_sample(m, plane, N / 2 * (N + 1))];
    double sum          = 0;

    for (; m < group->members + AVDN_MEMBERS; m++)
        for (int i = 0; i < AVDN_COEFFS; i++)
            sum += square(r->pixels[m->slot][member_sample(m, plane, i)] - middle);
    return sqrt(sum / (AVDN_MEMBERS * AVDN_COEFFS));
}

/* Returns 0 if rounding could tip a coefficient over a threshold, where that matters. */
static int filter_group(Result *result, const Reference *r, const Group *group, int plane)
{
    const double precision = bench_uses_halves() ? HALF_ERROR : FLOAT_ERROR;
    const double scale     = contrast(r, group, plane);
    const Orders orders    = find_orders(r, group, plane);
    const double sigma     = sqrt(ordered_variance(&orders)) * r->trial->strength;
    const double around    = between_points(r->around, plane, place_of(group, plane, 0),
                                            place_of(group, plane, 1));
    Square sigmas[AVDN_MEMBERS], changes[AVDN_MEMBERS];
    Shrinkage s = { 0 };

    if (!(result->adds = noisiness(&orders) > 0))
        return 1;

    transform(s.noisy, r->pixels, group, plane, around);
    if (r->sweep)
        transform(s.pilot, (const double *const *)r->pilots, group, plane, around);
    for (int p = 0; p < AVDN_MEMBERS; p++) {
        for (int k = 0; k < AVDN_COEFFS; k++) {
            sigmas[p].at[k / N][k % N]   = coefficient_sigma(r, group, &orders, p, k);
            s.noisy[p].at[k / N][k % N] /= sigmas[p].at[k / N][k % N];
            s.pilot[p].at[k / N][k % N] /= sigmas[p].at[k / N][k % N];
        }
    }
    for (int member = 1; member < AVDN_MEMBERS; member++)
        if (bench.plan.grouping == AVDN_GROUPING_BEST ||
            group->members[member].slot == group->members[0].slot)
            s.searched += 1.0 / (AVDN_MEMBERS - 1);

    shrink_by_orders(&s, &orders, &bench.plan.sweeps[r->sweep]);

    for (int p = 0; p < AVDN_MEMBERS; p++)
        for (int k = 0; k < AVDN_COEFFS; k++)
            changes[p].at[k / N][k % N] =
                sigmas[p].at[k / N][k % N] *
                (s.clean[p].at[k / N][k % N] - s.noisy[p].at[k / N][k % N]);
    invert(result->changes, changes, group);
    memcpy(result->weights, s.weights, sizeof(s.weights));
    result->error = precision * (scale + fmin(sigma, 10));

    return sigma < 0.1 || s.closest_call > precision * scale / sigma + precision;
}

static double whole_weight(double weight)
{
    const int packed = bench.plan.packs_sums;

    return av_clipd(rint(weight * AVDN_WEIGHT_ONE(packed)), 1, AVDN_MAX_WEIGHT(packed));
}

static void aggregate(Reference *r, const Group *group, int plane, const Result *result)
{
    const double error = bench_uses_halves() ? HALF_WEIGHT_ERROR : FLOAT_WEIGHT_ERROR;

    for (int member = 0; member < AVDN_MEMBERS && result->adds; member++) {
        const Member *m     = &group->members[member];
        const double exact  = result->weights[member];
        const double weight = whole_weight(exact);
        const double doubt  = whole_weight(exact * (1 + error)) - whole_weight(exact * (1 - error));

        if (m->astray && bench.plan.packs_sums)
            continue;
        r->weights[m->slot].value[member_sample(m, plane, 0)] += weight;
        r->weights[m->slot].slack[member_sample(m, plane, 0)] += doubt;

        for (int i = 0; i < AVDN_COEFFS; i++) {
            const double taper  = bench.bases.taper[i / N] * bench.bases.taper[i % N];
            const double scale  = r->sum_scale * taper;
            const double change = av_clipd(result->changes[member].at[i / N][i % N],
                                           -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);
            const int at        = member_sample(m, plane, i);

            r->sums[m->slot].value[at] += scale * weight * change;
            r->sums[m->slot].slack[at] +=
                scale * (weight * result->error + doubt * fabs(change)) + 0.5;
        }
    }
}

/* Members lie within a few pixels of each other, at any phase. */
static Group draw_group(const Reference *r, int plane)
{
    const int last[2]  = { plane_width(plane) - N, plane_height(plane) - N };
    const int mismatch = bench.plan.sweeps[0].mismatch > 0 && !r->sweep && r->trial->sigma > 1;
    const int reach    = r->trial->content == CONTENT_NATURAL ? random_int(0, 2) : 4;
    Group group        = { .repeats = 1 << random_int(0, av_log2(r->trial->max_repeats)) };

    for (int i = 0; i < AVDN_MEMBERS; i++) {
        Member *m = &group.members[i];

        if (i % group.repeats) {
            *m = m[-1];
            continue;
        }
        m->slot     = random_int(0, SLOTS - 1);
        m->astray   = i && !random_int(0, 7);
        m->light    = i && r->trial->relit ? random_light() / 3 : 0;
        m->mismatch = i && mismatch ? random_int(0, 15) << random_int(0, 3) : 0;
        for (int axis = 0; axis < 2; axis++) {
            const int near = group.members[0].position[axis] + random_int(-reach, reach);

            m->position[axis] = i ? av_clip(near, 0, last[axis]) : random_int(0, last[axis]);
            m->phase[axis]    = i ? random_int(0, AVDN_PHASES - 1) : UNSHIFTED;
        }
    }
    return group;
}

static Group add_group(Reference *r, int chroma)
{
    for (int draw = 0;; draw++) {
        const Group group = draw_group(r, chroma);
        Result results[2];

        EXPECT(draw < MAX_DRAWS, "every group is too close to a threshold");
        if (filter_group(&results[0], r, &group, chroma) &&
            (!chroma || filter_group(&results[1], r, &group, 2))) {
            for (int i = 0; i <= chroma; i++)
                aggregate(r, &group, chroma + i, &results[i]);
            return group;
        }
    }
}

static void put_groups(Reference *r, const AvdnCollab *collab, int chroma)
{
    int starts[WIDTH];
    const int step     = ff_avdn_step(&bench.plan, chroma, 1);
    const int columns  = grid_starts(starts, plane_width(chroma), step, 0);
    const int count    = columns * grid_starts(starts, plane_height(chroma), step, 0);
    const size_t size  = count * sizeof(AvdnMember[AVDN_MEMBERS]);
    AvdnMember *packed = bench_alloc(size);

    for (int i = 0; i < count; i++) {
        const Group group = add_group(r, chroma);
        pack_group(packed + i * AVDN_MEMBERS, &group);
    }
    bench_upload(collab->members[chroma], packed, size);
}

/* The pilot of a natural picture is nearly clean, as a first sweep leaves it. */
static void put_slot(Reference *r, AvdnPicture *picture, int slot)
{
    const double *pixels = make_pixels(r->trial->content);
    double *residual     = make_residual(2 * fmin(r->trial->sigma, 1));

    r->pixels[slot]  = pixels;
    r->pilots[slot]  = alloc_samples();
    r->sums[slot]    = (Expected){ alloc_samples(), alloc_samples() };
    r->weights[slot] = (Expected){ alloc_samples(), alloc_samples() };

    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            if (r->trial->content == CONTENT_NATURAL)
                residual[at] =
                    from_half(to_half(natural_code(plane, x, y) - pixels[at] + residual[at]));
            r->pilots[slot][at] = pixels[at] + residual[at];
        }
    }
    put_pixels(picture, pixels);
    put_residual(picture, AVDN_PILOT, residual);
    ff_avdn_queue_clear(&bench.gpu.queue, picture->buffers[AVDN_SUMS]);
}

/* No kernel of steering runs, so these stay. */
static void put_steering(Reference *r, const AvdnSteering *steering)
{
    r->orders = put_orders(steering, r->trial->sigma);
    r->around = alloc_tensor(r->orders.width, r->orders.height, 3);
    FOR_POINTS(r->around, x, y)
        for (int plane = 0; plane < bench.plan.format.nb_planes; plane++)
        point_at(r->around, x, y)[plane] =
                r->pixels[0][sample_at(plane, x * N >> plane_shift(plane, 0),
                                       y * N >> plane_shift(plane, 1))];
    put_levels(steering->around, r->around);
}

static void run_trial(AvdnCollab *collab, int sweep, const struct Trial *trial)
{
    bench_trial("sweep %d, %s", sweep, trial->name);

    const AvdnSlots slots = bench_slots(SLOTS, 1);
    AvdnPicture *centre       = slots.pictures[slots.centre];
    Reference *r              = bench_alloc(sizeof(*r));

    r->trial     = trial;
    r->sweep     = sweep;
    r->sum_scale = collab->sum_scale;
    r->noise     = put_noise(centre, trial->sigma);
    r->pinned    = centre->settings.sigma;
    centre->settings.rho         = trial->rho;
    centre->settings.sigma[0]    = centre->settings.sigma[1] = trial->pinned;
    centre->settings.sigma[2]    = 1.5f * trial->pinned;
    centre->settings.strength[0] = centre->settings.strength[1] = trial->strength;
    for (int slot = 0; slot < SLOTS; slot++)
        put_slot(r, slots.pictures[slot], slot);
    put_steering(r, bench.shared.steering);
    for (int chroma = 0; chroma < FFMIN(bench.plan.format.nb_planes, 2); chroma++)
        put_groups(r, collab, chroma);
    ck_assert_int_eq(ff_avdn_collab.filter(collab, &slots), 0);

    /* All of the buffer, for a stray write would land between the planes. */
    for (int slot = 0; slot < SLOTS; slot++) {
        const int32_t *words = bench_download(slots.pictures[slot]->buffers[AVDN_SUMS]);
        const int packed     = bench.plan.packs_sums;

        for (int i = 0; i < bench.plan.samples; i++) {
            const int x = i % bench.plan.stride, y = i / bench.plan.stride;
            const int sum    = words[i] >> AVDN_WEIGHT_BITS(packed);
            const int weight = packed ? words[i] & (int)AVDN_WEIGHT_MASK :
                                        words[bench.plan.samples + i];

            EXPECT_NEAR(weight, r->weights[slot].value[i], r->weights[slot].slack[i],
                        "the weight of slot %d at %d,%d", slot, x, y);
            EXPECT_NEAR(sum, r->sums[slot].value[i], r->sums[slot].slack[i],
                        "the sum of slot %d at %d,%d", slot, x, y);
        }
    }
}

static void run_case(const struct Case *c)
{
    AvdnCollab collab;
    char options[128];

    snprintf(options, sizeof(options), "radius=1:step=8:polish=off:%s", c->options);
    bench_open("collab", options, c->pix_fmt, WIDTH, HEIGHT, -1);
    start_steering();
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, &bench.plan.sweeps[c->sweep]), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        run_trial(&collab, c->sweep, &trials[i]);
    ff_avdn_collab.uninit(&collab);
    bench_close();
}

START_TEST(each_rule_adds_what_it_removes_to_the_sums)
{
    run_case(&cases[_i]);
}
END_TEST

START_TEST(so_do_the_variants_that_are_slow_to_compile)
{
    run_case(&slow_cases[_i]);
}
END_TEST

/* Puts so many members on one spot of a flat picture, where each has the highest weight. */
static uint32_t pile_up(AvdnCollab *collab, int count)
{
    const AvdnSlots slots = bench_slots(SLOTS, 1);
    AvdnPicture *centre   = slots.pictures[slots.centre];
    int starts[WIDTH];
    const int groups   = grid_starts(starts, WIDTH, N, 0) * grid_starts(starts, HEIGHT, N, 0);
    const size_t size  = groups * sizeof(AvdnMember[AVDN_MEMBERS]);
    AvdnMember *packed = bench_alloc(size);

    for (int i = 0; i < groups; i++) {
        Group group = { .repeats = 1 };

        for (int m = 0; m < AVDN_MEMBERS; m++)
            group.members[m] = (Member){ slots.centre, { 0, 0 }, { UNSHIFTED, UNSHIFTED },
                                         .astray = m * groups + i >= count };
        pack_group(packed + i * AVDN_MEMBERS, &group);
    }
    bench_upload(collab->members[0], packed, size);

    const Tensor orders = put_orders(bench.shared.steering, 10);

    FOR_POINTS(orders, x, y)
        point_at(orders, x, y)[AVDN_ORDER_CONTROLS * AVDN_CHANNELS + AVDN_CONTROL_WEIGHT] = 15;
    put_tensor(bench.shared.steering->network.output, orders);
    put_levels(bench.shared.steering->around, alloc_tensor(orders.width, orders.height, 3));
    put_pixels(centre, make_pixels(CONTENT_FLAT));
    ff_avdn_queue_clear(&bench.gpu.queue, centre->buffers[AVDN_SUMS]);
    centre->settings.strength[1] = 0;
    ck_assert_int_eq(ff_avdn_collab.filter(collab, &slots), 0);
    return *(const uint32_t *)bench_download(centre->buffers[AVDN_SUMS]) & AVDN_WEIGHT_MASK;
}

START_TEST(a_packed_weight_that_overflows_stays_marked)
{
    AvdnCollab collab;

    bench_open("collab", "radius=1:step=8:polish=off", AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    start_steering();
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, bench.plan.sweeps), 0);
    ck_assert_uint_eq(pile_up(&collab, 34), 34 * AVDN_MAX_WEIGHT(1));
    for (int count = 35; count < 240; count += 17)
        ck_assert_msg(pile_up(&collab, count) & AVDN_WEIGHT_OVERFLOW, "%d are not marked", count);
    ff_avdn_collab.uninit(&collab);
    bench_close();
}
END_TEST

SUITE(collab)
{
    tcase_add_test(add_case(suite, "collab_piles", NULL),
                   a_packed_weight_that_overflows_stays_marked);
    tcase_add_loop_test(add_case(suite, "collab", NULL), each_rule_adds_what_it_removes_to_the_sums,
                        0, FF_ARRAY_ELEMS(cases));
    tcase_add_loop_test(add_case(suite, "collab_slow", TAG_SLOW),
                        so_do_the_variants_that_are_slow_to_compile, 0, FF_ARRAY_ELEMS(slow_cases));
}
