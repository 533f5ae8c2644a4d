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
 * The flicker stage against its twin. Each kernel is given what the one before really wrote.
 */

#include <stdlib.h>

#include "libavfilter/avdenoise/stages/flicker/flicker.h"
#include "shaders/flicker/flicker_layout.h"

#include "graphics.h"
#include "numbers.h"
#include "statistics.h"
#include "vectors.h"

/* The nodes are a whole number of pixels apart, so that no patch starts at a rounded point. */
#define WIDTH  140
#define HEIGHT 71

#define BAR_ROWS 12
#define SIDE     16 ///< patches along each side of the area round a node
#define PATCHES  (SIDE * SIDE)

typedef struct Trial {
    int    count, centre;
    double share;
    int    repaired;
    double gains[AVDN_MAX_SLOTS];
} Trial;

typedef struct Scene {
    const Trial      *trial;
    const double     *pixels[AVDN_MAX_SLOTS];
    const AvdnVector *tracks;
    Tensor            map;
} Scene;

typedef struct Patch {
    double mean, change, variance; ///< the last two of the difference from its match
    double nearby, weight;
} Patch;

static int holds_patch(int x, int y)
{
    return x >= 0 && y >= 0 && x <= WIDTH - AVDN_PATCH && y <= HEIGHT - AVDN_PATCH;
}

static double spacing(int axis)
{
    return axis ? (HEIGHT - AVDN_PATCH) / (AVDN_NODE_ROWS - 1.0) :
                  (WIDTH - AVDN_PATCH) / (AVDN_NODE_COLUMNS - 1.0);
}

static Patch compare(const Scene *s, int node, int slot, int index)
{
    const int column = node % AVDN_NODE_COLUMNS, row = node / AVDN_NODE_COLUMNS;
    const int across = index % SIDE, down = index / SIDE;
    const double u = (2.0 * across + 1) / SIDE - 1, v = (2.0 * down + 1) / SIDE - 1;
    const int x = (int)floor((column + u) * spacing(0)), y = (int)floor((row + v) * spacing(1));
    Patch patch = { 0 };

    if (!holds_patch(x, y))
        return patch;

    const Vector vector = nearest_vector(s->tracks, slot, 0, x + 4, y + 4);
    const int moves     = slot != s->trial->centre;
    const int dx = moves * whole_pixels(vector.offset[0]);
    const int dy = moves * whole_pixels(vector.offset[1]);

    for (int i = 0; i < AVDN_COEFFS; i++) {
        const double own    = s->pixels[s->trial->centre][sample_at(0, x + i % 8, y + i / 8)];
        const double change = s->pixels[slot][sample_at(0, x + dx + i % 8, y + dy + i / 8)] - own;

        patch.mean     += own / AVDN_COEFFS;
        patch.change   += change / AVDN_COEFFS;
        patch.variance += square(change) / AVDN_COEFFS;
    }
    patch.variance -= square(patch.change);
    patch.nearby    = (1 - fabs(u)) * (1 - fabs(v));
    patch.weight    = holds_patch(x + dx, y + dy) * patch.nearby / (32 + patch.variance);
    if (!patch.change && in_bar(s->pixels[s->trial->centre], 0, x + 4, y + 4))
        patch.weight *= 0.01;
    return patch;
}

/* A robust line through the changes, against the luma halfway between a patch and its match. */
static AvdnLight measure(const Scene *s, int node, int slot)
{
    double level = 0, nearby = 0, offset = 0, slope = 0, variance = 0;
    Patch patches[PATCHES];

    for (int i = 0; i < PATCHES; i++) {
        patches[i] = compare(s, node, slot, i);
        level     += patches[i].nearby * patches[i].mean;
        nearby    += patches[i].nearby;
    }
    level /= nearby;

    for (int iteration = 0; iteration < 3; iteration++) {
        double sum = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, sv = 0;

        for (const Patch *p = patches; p < patches + PATCHES; p++) {
            const double x   = p->mean + p->change / 2 - level;
            const double off = iteration ? (p->change - offset - slope * x) / 3 : 0;
            const double w   = p->weight / (1 + square(off));

            sum += w;
            sx  += w * x;
            sy  += w * p->change;
            sxx += w * x * x;
            sxy += w * x * p->change;
            sv  += w * p->variance;
        }
        const double x = sx / sum, y = sy / sum;

        slope    = (sxy / sum - x * y + 100 * y / fmax(level + x, 32)) / (sxx / sum - x * x + 100);
        offset   = y - slope * x;
        variance = sv / sum;
    }

    const double scale   = fmax(1 - slope / 2, 0.5);
    const double samples = nearby * fmin(4 * spacing(0) * spacing(1) / PATCHES, AVDN_COEFFS);
    return (AvdnLight){ offset / scale, slope / scale, level, sqrt(variance / samples) };
}

static double change_of(AvdnLight light)
{
    return fabsf(light.offset) / fmax(light.level + fminf(light.offset, 0), 48);
}

static double likeness(const AvdnLights *lights, int node, int slot)
{
    double overall = 0;

    for (int i = 0; i < AVDN_NODES; i++)
        overall += change_of(lights->measured[i][slot]) / AVDN_NODES;

    const double t =
        av_clipd((fmax(change_of(lights->measured[node][slot]), overall) - 0.16) / 0.08, 0, 1);
    return 1 - t * t * (3 - 2 * t);
}

static int by_value(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

/* From the second largest turn, and the third smallest bend. */
static double limit_of(const Trial *trial, const AvdnLights *lights, int node)
{
    const AvdnLight *m = lights->measured[node];
    const double noise = 3 * fmaxf(m[FFMAX(trial->centre - 1, 0)].doubt,
                                   m[FFMIN(trial->centre + 1, trial->count - 1)].doubt);
    double bends[AVDN_MAX_SLOTS], turns[AVDN_MAX_SLOTS], before = 0;
    const int count = trial->count - 2;

    for (int i = 0; i < count; i++) {
        const int alike   = likeness(lights, node, i) > 0 && likeness(lights, node, i + 1) > 0 &&
                            likeness(lights, node, i + 2) > 0;
        const double bend = alike ? m[i].offset - 2.0 * m[i + 1].offset + m[i + 2].offset : 0;

        bends[i] = alike ? fabs(bend) : INFINITY;
        turns[i] = bend * before < 0 ? fmin(fabs(bend), fabs(before)) : 0;
        before   = bend;
    }
    qsort(bends, count, sizeof(*bends), by_value);
    qsort(turns, count, sizeof(*turns), by_value);
    return fmax(fmin(10 * (turns[count - 2] - noise), 30 * (bends[2] - noise)), 0);
}

/* The weighted straight line through the lights of the window, at the time of the centre. */
static AvdnLight smooth(const Trial *trial, const AvdnLights *lights, int node)
{
    double moments[3] = { 0 }, offset = 0, slope = 0;

    for (int slot = 0; slot < trial->count; slot++)
        for (int power = 0; power < 3; power++)
            moments[power] += likeness(lights, node, slot) * pow(slot - trial->centre, power);
    for (int slot = 0; slot < trial->count; slot++) {
        const double weight = likeness(lights, node, slot) *
                              (moments[2] - moments[1] * (slot - trial->centre)) /
                              fmax(moments[0] * moments[2] - square(moments[1]), 1e-3);

        offset += weight * lights->measured[node][slot].offset;
        slope  += weight * lights->measured[node][slot].slope;
    }

    const float level  = lights->measured[node][trial->centre].level;
    const double share =
        trial->share * fmin(limit_of(trial, lights, node) / fmax(fabs(offset), 1e-3), 1);
    return (AvdnLight){ share * offset, share * slope, level };
}

static double change_at(const Scene *s, const AvdnLights *lights, int x, int y, double repair)
{
    const int at = sample_at(0, x, y), middle = av_clip(s->trial->centre, 1, s->trial->count - 2);
    const double *own = s->pixels[s->trial->centre];
    const double luma = own[at];
    double change     = 0;
    int equal         = 0;

    for (int slot = middle - 1; slot <= middle + 1; slot++)
        equal += s->pixels[slot][at] == luma;
    if ((equal == 3 && !sigma_at(s->map, 0, x, y)) ||
        (equal > 1 && (in_bar(own, 0, x, y) || in_ink(own, x, y))))
        return 0;

    for (int node = 0; node < AVDN_NODES; node++) {
        const AvdnLight light = lights->wanted[node];
        const int column = node % AVDN_NODE_COLUMNS, row = node / AVDN_NODE_COLUMNS;

        change += (light.offset + light.slope * (luma + repair - light.level)) *
                  fmax(1 - fabs((x + 0.5) / WIDTH * (AVDN_NODE_COLUMNS - 1) - column), 0) *
                  fmax(1 - fabs((y + 0.5) / HEIGHT * (AVDN_NODE_ROWS - 1) - row), 0);
    }
    return change;
}

static void expect_light(AvdnLight actual, AvdnLight expected, int node, int slot)
{
    EXPECT_NEAR(actual.offset, expected.offset, 2e-3, "the offset of node %d to %d", node, slot);
    EXPECT_NEAR(actual.slope,  expected.slope,  1e-4, "the slope of node %d to %d",  node, slot);
    EXPECT_NEAR(actual.level,  expected.level,  1e-3, "the level of node %d to %d",  node, slot);
    EXPECT_NEAR(actual.doubt,  expected.doubt,  1e-3, "the doubt of node %d to %d",  node, slot);
}

/* Returns the greatest change. Flicker is stronger on the right, and spares what is painted. */
static double check_trial(AvdnFlicker *flicker, const Trial *trial)
{
    bench_trial("slot %d of %d", trial->centre, trial->count);
    AvdnSlots slots      = bench_slots(trial->count, trial->centre);
    AvdnPicture *picture = ff_avdn_centre(&slots);
    const double *before = make_residual(20);
    Scene scene          = { .trial = trial, .tracks = put_tracks(&slots, 12, 0) };
    double most          = 0;

    for (int slot = 0; slot < trial->count; slot++) {
        double *pixels = make_view(0, 0, 2);

        FOR_SAMPLES(0, x, y) {
            const int at      = sample_at(0, x, y);
            const double gain = 1 + trial->gains[slot] * (0.5 + (double)x / WIDTH);

            pixels[at] = y < BAR_ROWS ? 16 : quantise(pixels[at] * gain);
        }
        paint(pixels, 0, 20, 40, 3, 12, 235);
        paint(pixels, 0, 60, 30, 30, 30, quantise(natural_code(0, 75, 45)));
        put_pixels(slots.pictures[slot], scene.pixels[slot] = pixels);
    }
    scene.map = put_map(picture, make_map(2, 0.3));
    put_residual(picture, AVDN_REPAIR, before);
    picture->settings.flicker = (float)trial->share;
    picture->repaired         = trial->repaired;
    ck_assert_int_eq(ff_avdn_flicker.filter(flicker, &slots), 0);

    const AvdnLights *lights = bench_download(flicker->lights);
    const double *after      = get_residual(picture, AVDN_REPAIR);

    for (int node = 0; node < AVDN_NODES; node++) {
        for (int slot = 0; slot < trial->count; slot++)
            expect_light(lights->measured[node][slot], measure(&scene, node, slot), node, slot);
        expect_light(lights->wanted[node], smooth(trial, lights, node), node, -1);
    }
    FOR_SAMPLES(0, x, y) {
        const double repair = trial->repaired * before[sample_at(0, x, y)];
        const double change = change_at(&scene, lights, x, y, repair);

        EXPECT_NEAR(after[sample_at(0, x, y)], repair + change,
                    HALF_STEP * fabs(repair + change) + 1e-3, "the repair at %d,%d", x, y);
        most = fmax(most, fabs(change));
    }
    return most;
}

START_TEST(all_three_kernels_match_their_twins)
{
    static const Trial trials[] = {
        { 9, 4, 1,   0, { 0.03, -0.04, 0.02, -0.02, 0.05, -0.03, 0.04, 0, -0.05 } },
        { 9, 8, 0.5, 1, { -0.04, 0.03, -0.02, 0.4, 0.02, -0.03, 0.03, -0.02, 0.06 } },
        { 7, 2, 1,   1, { 0.02, -0.03, 0.15, -0.03, 0.02, -0.04, 0.01 } },
        { 5, 0, 1,   0, { 0.05, -0.03, 0.04, -0.04, 0.03 } },
    };
    AvdnFlicker flicker = { 0 };

    bench_open(NULL, "", AV_PIX_FMT_YUV420P10, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_flicker.init(&flicker, &bench.shared, NULL), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        ck_assert_double_gt(check_trial(&flicker, &trials[i]), 1);
    ff_avdn_flicker.uninit(&flicker);
    bench_close();
}
END_TEST

SUITE(flicker)
{
    tcase_add_test(add_case(suite, "flicker", NULL), all_three_kernels_match_their_twins);
}
