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
 * The temporal stage against its twin.
 */

#include "libavfilter/avdenoise/stages/temporal/temporal.h"

#include "numbers.h"
#include "samples.h"
#include "statistics.h"
#include "vectors.h"

/* What the shader must be tuned to. */
#define SIDE           16
#define STILL_DISTANCE 4.0
#define MIN_PICTURES   4
#define CARRIED_POWER  0.4
#define WIENER_SHARE   0.7
static const double limits[][2] = {
    { 0.04, 0.1 }, { 1.1, 1.4 }, { 0.45, 0.75 }, { 6, 10 }, { 0.05, 0.12 }, { 0.17, 0.33 },
    { 0.4, 1 },
};

/* Both planes have whole and partial tiles. */
#define WIDTH  150
#define HEIGHT 70
#define SIGMA  5.0

enum { SHIFTED, PASSING, FIXED_PATTERN, SPARK, DRIFTING, BLURRED, LOPSIDED, NB_GATES };

typedef struct Trial {
    int    count, centre;
    double temporal, strength;
} Trial;

typedef struct Scene {
    const Trial      *trial;
    const double     *pixels[AVDN_MAX_SLOTS];
    const double     *residual;
    const AvdnNoise  *noise;
    const AvdnVector *pairs[AVDN_MAX_SLOTS];
} Scene;

typedef struct Tile {
    int plane, left, top, width, height;
} Tile;

/** Samples of a tile, less their mean. */
typedef struct Values {
    double at[SIDE][SIDE];
} Values;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none */
#define FOR_TILE(tile, x, y)                        \
    for (int y = 0; (y) < (tile).height; (y)++)     \
        for (int x = 0; (x) < (tile).width; (x)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static int nb_gated[NB_GATES], nb_moving, nb_cut_short, nb_averaged;

static int index_of(Tile t, int x, int y)
{
    return sample_at(t.plane, t.left + av_clip(x, 0, t.width - 1),
                     t.top + av_clip(y, 0, t.height - 1));
}

static double result_at(const Scene *s, Tile t, int x, int y)
{
    return s->pixels[s->trial->centre][index_of(t, x, y)] + s->residual[index_of(t, x, y)];
}

static Values centred(Tile t, Values v)
{
    double sum = 0;

    FOR_TILE(t, x, y)
        sum += v.at[y][x];
    FOR_TILE(t, x, y)
        v.at[y][x] -= sum / (t.width * t.height);
    return v;
}

static double product(Tile t, const Values *a, const Values *b)
{
    double sum = 0;

    FOR_TILE(t, x, y)
        sum += a->at[y][x] * b->at[y][x];
    return sum / (t.width * t.height);
}

static void add_scaled(Tile t, Values *sum, const Values *v, double factor)
{
    FOR_TILE(t, x, y)
        sum->at[y][x] += factor * v->at[y][x];
}

/* The variance of a change that a shift along either axis explains. */
static double shifted(const Scene *s, Tile t, const Values *change)
{
    Values slopes[2] = { 0 };
    double sum       = 0;

    FOR_TILE(t, x, y) {
        const int left = FFMAX(x - 1, x & ~3), right = FFMIN(x + 1, x | 3);

        slopes[0].at[y][x] =
            (result_at(s, t, right, y) - result_at(s, t, left, y)) * 2 / (right - left);
        slopes[1].at[y][x] = result_at(s, t, x, y + 1) - result_at(s, t, x, y - 1);
    }
    for (int axis = 0; axis < 2; axis++) {
        const Values slope = centred(t, slopes[axis]);

        sum += square(product(t, change, &slope)) / product(t, &slope, &slope);
    }
    return sum;
}

static int moves(const Scene *s, Tile t, int slot)
{
    const int x = (t.left + t.width / 2) << plane_shift(t.plane, 0);
    const int y = (t.top + t.height / 2) << plane_shift(t.plane, 1);
    int moving  = slot > 0 && slot < s->trial->count;

    for (int i = 0; i < 4 && moving; i++) {
        const Vector v =
            nearest_vector(s->pairs[slot], AVDN_BACKWARD, 0, x + i % 2 * 8, y + i / 2 * 8);

        moving &= FFMAX(abs(v.offset[0]), abs(v.offset[1])) >= AVDN_SUBPEL / 2;
    }
    nb_moving += moving;
    return moving;
}

static double below(int gate, double ratio)
{
    const double *ends = limits[gate];
    const double t     = av_clipd((ratio - ends[0]) / (ends[1] - ends[0]), 0, 1);

    nb_gated[gate] += t > 0 && t < 1;
    return 1 - t * t * (3 - 2 * t);
}

static double wave(int k, int place)
{
    return cos(M_PI * (place + 0.5) * k / SIDE) * sqrt((k ? 2.0 : 1.0) / SIDE);
}

/* From the pilot to the mean, with each of its coefficients shrunk. */
static Values wiener_step(const Scene *s, Tile t, const Values *pilot, const Values *step,
                          double variance)
{
    Values sum = { 0 };

    for (int k = 0; k < SIDE * SIDE; k++) {
        const int u = k % SIDE, v = k / SIDE;
        const double noise = variance * s->noise[t.plane].spectrum[v / 2 * AVDN_PATCH + u / 2];
        Values basis;

        FOR_TILE(t, x, y)
            basis.at[y][x] = wave(u, x) * wave(v, y);

        const double own  = product(t, pilot, &basis) * t.width * t.height;
        const double mean = own + product(t, step, &basis) * t.width * t.height;

        add_scaled(t, &sum, &basis, mean * own * own / (own * own + noise) - own);
    }
    return sum;
}

static void average_run(const Scene *s, Tile t, const Values *changes, int first, int count,
                        double *out)
{
    const Trial *trial = s->trial;
    const int near     = FFMAX(trial->centre, trial->count - 1 - trial->centre) / 2;
    const Values *own  = &changes[trial->centre];
    Values step = { 0 }, far = { 0 }, slow = { 0 }, fast = { 0 }, rest = *own;
    Values result = { 0 };
    double distance = 0, shift = 0;
    int nb_far = 0;

    for (int i = 0; i < count; i++) {
        const Values *change = &changes[first + i];
        const int is_far     = abs(first + i - trial->centre) > near;

        add_scaled(t, &step, change, 1.0 / count);
        add_scaled(t, &slow, change, cos(M_PI * (i + 0.5) / count) / count);
        add_scaled(t, &fast, change, cos(2 * M_PI * (i + 0.5) / count) / count);
        add_scaled(t, &far, change, is_far);
        nb_far   += is_far;
        distance += product(t, change, change) / count;
        shift    += shifted(s, t, change) / count;
    }
    add_scaled(t, &rest, &step, -1);
    FOR_TILE(t, x, y)
        result.at[y][x] = result_at(s, t, x, y);
    result = centred(t, result);

    const double energy   = product(t, &step, &step);
    const double variance = (distance - energy) * fmax(trial->temporal, 1);
    const double noise    = product(t, &slow, &slow) + product(t, &fast, &fast);
    const double toward   = product(t, &step, &far) / FFMAX(nb_far, 1);
    const double lopsided = fabs(2.0 * (first - trial->centre) / (count - 1) + 1);
    const double drifted  = lopsided * shifted(s, t, &step) + 2 * shifted(s, t, &slow);
    const double blurred  =
        -product(t, &step, &result) / sqrt(energy * product(t, &result, &result));
    const double feared   = square(fmax(trial->strength, 1)) * noise *
                            pow(fmax(noise * count / (distance - energy), 1), CARRIED_POWER);
    const double borne    = av_clipd((toward - feared) / energy, 0, 1);
    const Values filtered = wiener_step(s, t, &result, &step, feared);
    double share          = below(LOPSIDED, lopsided);

    share *= below(SHIFTED, shift / variance) * below(FIXED_PATTERN, energy / variance) *
             below(PASSING, product(t, &rest, &rest) / variance) *
             below(DRIFTING, drifted / fmax(energy, noise)) * below(BLURRED, blurred) *
             pow(fmin(trial->strength, 1), 1.5) * fmin(trial->temporal, 1);
    nb_averaged += share * borne > 0.5;

    FOR_TILE(t, x, y) {
        double further = 0;

        for (int i = x & ~3; i <= (x | 3); i++)
            further += square(rest.at[y][i]) - square(own->at[y][i]);
        if (s->residual[index_of(t, x, y)])
            out[index_of(t, x, y)] += share * below(SPARK, further / variance) *
                (borne * step.at[y][x] + (1 - borne) * WIENER_SHARE * filtered.at[y][x]);
    }
}

static void average_tile(const Scene *s, Tile t, double *out)
{
    const Trial *trial = s->trial;
    Values changes[AVDN_MAX_SLOTS] = { 0 };
    int first = trial->centre, last = trial->centre;

    for (int slot = 0; slot < trial->count; slot++) {
        FOR_TILE(t, x, y)
            changes[slot].at[y][x] = s->pixels[slot][index_of(t, x, y)] - result_at(s, t, x, y);
        changes[slot] = centred(t, changes[slot]);
    }

    const double limit =
        STILL_DISTANCE * fmax(trial->temporal, 1) * product(t, &changes[first], &changes[first]);

    while (first > 0 && product(t, &changes[first - 1], &changes[first - 1]) < limit)
        first--;
    while (last + 1 < trial->count && product(t, &changes[last + 1], &changes[last + 1]) < limit)
        last++;
    nb_cut_short += last - first + 1 < trial->count;
    if (last - first + 1 >= MIN_PICTURES && !moves(s, t, trial->centre) &&
        !moves(s, t, trial->centre + 1))
        average_run(s, t, changes, first, last - first + 1, out);
}

/* Under a flickering light: the picture sways ever more to the right, and things come and go. */
static double clean_at(int plane, int x, int y, int time)
{
    const double sway = fmax(x - 90, 0) / 40 * sin(time);
    const int visitor = x < 16 && y < 32 && abs(time) > 1 + y / 4;
    const int spark   = !time && y > 40 && x % 7 == 0 && y % 5 == 0;

    return natural_code(plane, x + sway, y) + time % 3 + (x & 1) * 60 * visitor + spark * x / 3.0;
}

static const AvdnVector *put_moving_band(AvdnPicture *picture, int first)
{
    AvdnVector *pair = put_pair(picture, 0, 0);

    FOR_BLOCKS(0, column, row)
        if (column >= first && column < first + 3)
            pair[row * block_count(0, 0) + column] = pack_vector(0, random_real(0.25, 2), 0);
    bench_upload(picture->buffers[AVDN_PAIR], pair, ff_avdn_map_size(&bench.plan, 0));
    return pair;
}

/* The result is off by ever more toward the bottom, and exact in one column. */
static Scene put_scene(AvdnSlots *slots, const Trial *trial)
{
    AvdnPicture *picture = ff_avdn_centre(slots);
    double *residual     = alloc_samples();
    Scene scene          = { .trial = trial, .residual = residual };

    scene.noise = put_noise(picture, SIGMA);
    for (int slot = 0; slot < trial->count; slot++) {
        double *pixels = make_pixels(CONTENT_RANDOM);

        for (int plane = 0; plane < 3; plane++) {
            FOR_SAMPLES(plane, x, y) {
                const double clean = clean_at(plane, x, y, slot - trial->centre);
                const int at       = sample_at(plane, x, y);

                pixels[at] = quantise(clean + SIGMA * random_normal());
                if (slot == trial->centre && x != 21)
                    residual[at] = from_half(to_half(
                        clean - pixels[at] + SIGMA * (0.2 + y / 110.0) * random_normal()));
            }
        }
        put_pixels(slots->pictures[slot], scene.pixels[slot] = pixels);
        scene.pairs[slot] = put_moving_band(slots->pictures[slot], 4 + slot % 2 * 2);
    }
    put_residual(picture, AVDN_RESIDUAL, residual);

    picture->settings.temporal    = (float)trial->temporal;
    picture->settings.strength[0] = picture->settings.strength[1] = (float)trial->strength;
    return scene;
}

static void check_trial(AvdnTemporal *temporal, const Trial *trial)
{
    bench_trial("slot %d of %d", trial->centre, trial->count);
    AvdnSlots slots   = bench_slots(trial->count, trial->centre);
    const Scene scene = put_scene(&slots, trial);
    double *change    = alloc_samples();

    ck_assert_int_eq(ff_avdn_temporal.filter(temporal, &slots), 0);
    const double *after = get_residual(ff_avdn_centre(&slots), AVDN_RESIDUAL);

    for (int plane = 0; plane < 3; plane++) {
        for (int top = 0; top < plane_height(plane); top += SIDE)
            for (int left = 0; left < plane_width(plane); left += SIDE)
                average_tile(&scene,
                             (Tile){ plane, left, top, FFMIN(plane_width(plane) - left, SIDE),
                                     FFMIN(plane_height(plane) - top, SIDE) },
                             change);
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);

            EXPECT_NEAR(after[at], scene.residual[at] + change[at],
                        0.02 + HALF_STEP * fabs(after[at]), "plane %d at %d,%d", plane, x, y);
        }
    }
}

START_TEST(the_kernel_matches_its_twin)
{
    static const Trial trials[] = {
        { 17, 8, 1, 1 }, { 11, 2, 2, 1.5 }, { 12, 8, 0.5, 0.6 }, { 3, 1, 1, 1 },
    };
    AvdnTemporal temporal = { 0 };

    memset(nb_gated, 0, sizeof(nb_gated));
    nb_moving = nb_cut_short = nb_averaged = 0;
    bench_open("temporal", "", _i ? AV_PIX_FMT_YUV444P16 : AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_temporal.init(&temporal, &bench.shared, NULL), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_trial(&temporal, &trials[i]);
    for (int gate = 0; gate < NB_GATES; gate++)
        ck_assert_msg(nb_gated[gate], "gate %d was never partly closed", gate);
    ck_assert(nb_moving && nb_cut_short && nb_averaged);
    bench_close();
}
END_TEST

SUITE(temporal)
{
    tcase_add_loop_test(add_case(suite, "temporal", NULL), the_kernel_matches_its_twin, 0, 2);
}
