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
 * The motion search: its top level against an exhaustive one, the whole against
 * known motion, and the scene kernel that judges what it found.
 */

#include <stdlib.h>

#include "libavutil/intfloat.h"

#include "libavfilter/avdenoise/stages/motion/motion.h"

#include "guides.h"
#include "numbers.h"
#include "samples.h"
#include "vectors.h"

/* What the shaders must be tuned to. */
#define PULL       0.04
#define PULL_LIMIT 4.0
#define FAR_COST   1.2
#define TOP_STILL  0.9
#define RELIGHT    2.5
#define MAX_GAIN   8.0

#define ROUGH_GRID  16
#define ROUGH_SHARE 0.35

#define WIDTH  315
#define HEIGHT 189

#define TOP       (AVDN_LEVELS - 1)
#define TOP_REACH 9

/* How far a match at the top level may surely stick out of the picture. */
#define TOP_OVERHANG 4

typedef struct Pair {
    AvdnPicture      *picture; ///< the newer
    const uint8_t    *from[2]; ///< the guide that each field starts in
    const AvdnVector *vectors;
} Pair;

static AvdnMotion motion;

static void open_motion(int plain)
{
    bench_open("search search_coarse scene",
               plain ? "radius=1:motion=direct:plain=1" : "radius=1:motion=direct",
               AV_PIX_FMT_GRAY8, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_motion_init(&motion, &bench.shared), 0);
}

static void close_motion(void)
{
    ff_avdn_motion_uninit(&motion);
    motion = (AvdnMotion){ 0 };
    bench_close();
}

static Pair search(const double *older, const double *newer)
{
    AvdnPicture *previous = bench_picture();
    Pair pair             = { bench_picture() };

    pair.from[AVDN_BACKWARD] = put_guide(pair.picture, newer);
    pair.from[AVDN_FORWARD]  = put_guide(previous, older);
    put_pixels(pair.picture, newer);
    ff_avdn_motion_pair(&motion, pair.picture, AVDN_NO_BUFFER, previous);
    pair.vectors = bench_download(pair.picture->buffers[AVDN_PAIR]);
    return pair;
}

typedef struct Range {
    double low, high;
} Range;

static double variance_of(Difference d)
{
    return d.energy - square(d.mean);
}

/* As far as the arithmetic can tell. The top level allows for a change of light. */
static Range match_error(const Pair *pair, int level, int field, int column, int row, int dx,
                         int dy)
{
    const uint8_t *from = pair->from[field], *to = pair->from[!field];
    const Difference d = block_difference(from, to, level, column, row, dx, dy);
    double error = d.energy, doubt = (match_precision() + 1e-6) * d.energy;

    if (level == TOP) {
        const double own   = variance_of(block_difference(from, NULL, TOP, column, row, 0, 0));
        const double other = variance_of(block_difference(NULL, to, TOP, column, row, dx, dy));
        const double gain  = av_clipd(sqrt((other + 1) / (own + 1)), 1 / MAX_GAIN, MAX_GAIN);
        const double both  = (own + other - variance_of(d)) / 2;

        error  = fmin(variance_of(d), RELIGHT * (own - 2 * both / gain + other / square(gain)));
        doubt += 0.05 / square(fmin(gain, 1));
    }
    return (Range){ fmax(error - doubt, 0), error + doubt };
}

/* At the top level. */
static double pulled_cost(double error, int dx, int dy)
{
    const int steps = abs(dx) + abs(dy);

    return (256 * error + 1) * (1 + PULL * fmin(steps, PULL_LIMIT)) *
           (steps > PULL_LIMIT ? FAR_COST : steps ? 1 : TOP_STILL);
}

/* A vector lies within half a pixel of a match that has its error. Returns the cost of that. */
static double check_error(const Pair *pair, const AvdnVector *vectors, int level, int field,
                          int column, int row)
{
    const Vector v = block_vector(vectors, level, field, column, row);
    double cost    = INFINITY;

    for (int dy = -whole_pixels(-v.offset[1]); dy <= whole_pixels(v.offset[1]); dy++) {
        for (int dx = -whole_pixels(-v.offset[0]); dx <= whole_pixels(v.offset[0]); dx++) {
            const Range error = match_error(pair, level, field, column, row, dx, dy);

            if (v.error >= error.low * (1 - HALF_STEP) && v.error <= error.high * (1 + HALF_STEP))
                cost = fmin(cost, pulled_cost(error.low, dx, dy));
        }
    }
    EXPECT(isfinite(cost),
           "level %d, field %d, block %d,%d: no match at %d,%d eighths has the error %g", level,
           field, column, row, v.offset[0], v.offset[1], v.error);
    return cost;
}

static double lowest_cost(const Pair *pair, int field, int column, int row)
{
    double lowest = INFINITY;

    for (int dy = -TOP_REACH; dy <= TOP_REACH; dy++) {
        for (int dx = -TOP_REACH; dx <= TOP_REACH; dx++) {
            const int x = 8 * column + dx, y = 8 * row + dy;

            if (FFMIN(x, y) >= -TOP_OVERHANG &&
                x + 16 <= (WIDTH >> TOP) + TOP_OVERHANG && y + 16 <= (HEIGHT >> TOP) + TOP_OVERHANG)
                lowest = fmin(
                    lowest,
                    pulled_cost(match_error(pair, TOP, field, column, row, dx, dy).high, dx, dy));
        }
    }
    return lowest;
}

static void check_against_guides(const Pair *pair)
{
    const AvdnVector *top = bench_download(motion.levels[TOP]);

    for (int field = 0; field < 2; field++) {
        FOR_BLOCKS(TOP, column, row) {
            const double variance =
                variance_of(block_difference(pair->from[field], NULL, TOP, column, row, 0, 0));
            const double cost     = check_error(pair, top, TOP, field, column, row);
            const double lowest   = lowest_cost(pair, field, column, row);

            EXPECT(cost <= lowest * (1 + 1e-5), "field %d, top block %d,%d costs %g, not %g",
                   field, column, row, cost, lowest);
            EXPECT_NEAR(block_vector(top, TOP, field, column, row).variance, variance,
                        0.04 * (variance + 1) + 0.02, /* half a step */
                        "the variance of field %d, top block %d,%d",
                        field, column, row);
        }
        FOR_BLOCKS(0, column, row)
            check_error(pair, pair->vectors, 0, field, column, row);
    }
}

/* Of the blocks in a range of columns whose match is in view. */
static double share_found(const AvdnVector *vectors, int field, int first, int last, double dx,
                          double dy, double tolerance)
{
    int found = 0, count = 0;

    FOR_BLOCKS(0, column, row) {
        const Vector v = block_vector(vectors, 0, field, column, row);

        if (column >= first && column <= last && stays_in_view(column, row, dx, dy)) {
            found += fabs(v.offset[0] - dx * AVDN_SUBPEL) <= tolerance * AVDN_SUBPEL &&
                     fabs(v.offset[1] - dy * AVDN_SUBPEL) <= tolerance * AVDN_SUBPEL;
            count++;
        }
    }
    return (double)found / count;
}

static void check_any_content(void)
{
    for (int content = 0; content < NB_CONTENTS; content++) {
        bench_trial("%s content", content_names[content]);
        const double *older = make_pixels(content);
        const Pair pair     = search(older, make_pixels(content));

        check_against_guides(&pair);
        for (int field = 0; content == CONTENT_FLAT && field < 2; field++)
            EXPECT_NEAR(share_found(pair.vectors, field, 0, INT_MAX, 0, 0, 0), 1, 0,
                        "the share of ties that stay put");
    }
}

static void check_pans(void)
{
    static const struct {
        double dx, dy, sigma;
        double tolerance; ///< in pixels
        double share;     ///< of the blocks that must be within it
    } pans[] = {
        {   0,     0,    0,  0,     1    },
        {   3,    -2,    0,  0,     0.99 },
        { -21,    13,    0,  0,     0.95 },
        {  64,   -24,    0,  0,     0.8  },
        {   2.5,  -1.25, 0,  0.125, 0.9  },
        {  -0.25,  0.375, 0, 0.125, 0.9  },
        {  -9,     6,    10, 1,     0.85 },
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(pans); i++) {
        const double dx = pans[i].dx, dy = pans[i].dy;

        bench_trial("a pan of %g,%g at sigma %g", dx, dy, pans[i].sigma);
        const double *older = make_view(0, 0, pans[i].sigma);
        const Pair pair     = search(older, make_view(dx, dy, pans[i].sigma));

        check_against_guides(&pair);
        for (int field = 0; field < 2; field++) {
            const int sign = field == AVDN_BACKWARD ? 1 : -1;

            EXPECT_NEAR(share_found(pair.vectors, field, 0, INT_MAX, sign * dx, sign * dy,
                                    pans[i].tolerance),
                        1, 1 - pans[i].share, "the share found in field %d", field);
        }
    }
}

/* All rows are alike, so nothing tells how far the picture has moved down. */
static void check_doubts(void)
{
    bench_trial("upright stripes in noise");
    const double *view = make_view(0, 0, 0);
    double *pixels[2]  = { make_view(0, 0, 0), make_view(0, 0, 0) };
    double octaves[2]  = { 0 };

    for (int i = 0; i < 2; i++)
        FOR_SAMPLES(0, x, y)
            pixels[i][sample_at(0, x, y)] = av_clip(view[sample_at(0, x, 0)] + random_int(-4, 4),
                                                    0, 255);
    const Pair pair = search(pixels[0], pixels[1]);

    FOR_BLOCKS(0, column, row)
        for (int axis = 0; axis < 2; axis++)
            octaves[axis] += log2(block_vector(pair.vectors, 0, 0, column, row).doubts[axis]) /
                             (block_count(0, 0) * block_count(0, 1));
    EXPECT(octaves[0] < 1 && octaves[1] > 4, "the doubts are 2^%g and 2^%g", octaves[0],
           octaves[1]);
}

static void check_two_layers(void)
{
    bench_trial("two halves that move apart");
    const int seam      = 18; /* in blocks */
    const double *right = make_view(-14, 9, 0);
    double *newer       = make_view(11, -5, 0);

    FOR_SAMPLES(0, x, y)
        if (x >= 8 * seam)
            newer[sample_at(0, x, y)] = right[sample_at(0, x, y)];
    const Pair pair = search(make_view(0, 0, 0), newer);

    EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, 0, seam - 2, 11, -5, 0), 1, 0.1,
                "the share on the left");
    EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, seam, INT_MAX, -14, 9, 0), 1, 0.1,
                "the share on the right");
}

static void check_still_layer(void)
{
    bench_trial("a half that stands still beside a pan");
    const int seam      = 18; /* in blocks */
    const double *older = make_view(0, 0, 0);
    double *newer       = make_view(11, -5, 0);

    FOR_SAMPLES(0, x, y)
        if (x >= 8 * seam)
            newer[sample_at(0, x, y)] = older[sample_at(0, x, y)];
    const Pair pair = search(older, newer);

    EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, seam, INT_MAX, 0, 0, 0), 1, 0.02,
                "the share that stands still");
}

static void check_direct_tracks(void)
{
    static const int views[3][2] = { { 0, 0 }, { 5, 2 }, { 17, -6 } };

    for (int centre = 0; centre < 3; centre += 2) {
        bench_trial("direct tracks from slot %d", centre);
        AvdnSlots slots = bench_slots(3, centre);

        for (int slot = 0; slot < 3; slot++)
            put_guide(slots.pictures[slot], make_view(views[slot][0], views[slot][1], 0));
        ff_avdn_motion_track(&motion, &slots, 2, slots.pictures[centre]->buffers[AVDN_TRACKS]);
        const AvdnVector *tracks = bench_download(slots.pictures[centre]->buffers[AVDN_TRACKS]);

        for (int slot = 0; slot < 3; slot++)
            if (slot != centre)
                EXPECT_NEAR(share_found(tracks, slot, 0, INT_MAX, views[centre][0] - views[slot][0],
                                        views[centre][1] - views[slot][1], 0),
                            1, 0.05, "the share found in slot %d", slot);
    }
}

START_TEST(the_search_finds_the_motion_and_tells_its_error)
{
    open_motion(_i);
    check_any_content();
    check_pans();
    check_doubts();
    check_two_layers();
    check_still_layer();
    check_direct_tracks();
    close_motion();
}
END_TEST

static int by_value(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

static double own_error(const double *pixels, int left, int top)
{
    double sum = 0;

    for (int y = top; y < top + 8; y += y % 2 ? 3 : 1)
        for (int x = left; x < left + 8; x += x % 2 ? 3 : 1)
            sum += square(pixels[sample_at(0, x, y)] - pixels[sample_at(0, x + 2, y)] -
                          pixels[sample_at(0, x, y + 2)] + pixels[sample_at(0, x + 2, y + 2)]);
    return sum / 32;
}

/* Half of a quantile of the errors that are not 0, to the middle of its quarter of an octave. */
static void check_rough_variance(const Pair *pair, const double *pixels, int alone, double actual)
{
    double errors[ROUGH_GRID * ROUGH_GRID], expected = 0;
    int count = 0;

    for (int i = 0; i < FF_ARRAY_ELEMS(errors); i++) {
        const int column = (2 * (i % ROUGH_GRID) + 1) * block_count(0, 0) / (2 * ROUGH_GRID);
        const int row    = (2 * (i / ROUGH_GRID) + 1) * block_count(0, 1) / (2 * ROUGH_GRID);
        const double matched = block_vector(pair->vectors, 0, AVDN_BACKWARD, column, row).error;

        errors[count] = fmin(own_error(pixels, 8 * column, 8 * row), alone ? INFINITY : matched);
        count        += errors[count] > 0;
    }
    qsort(errors, count, sizeof(*errors), by_value);
    if (count) {
        const double bin = floor(4 * log2(errors[(int)ceil(ROUGH_SHARE * count) - 1]));
        int below = 0, within = 0;

        for (int i = 0; i < count; i++) {
            below  += floor(4 * log2(errors[i])) < bin;
            within += floor(4 * log2(errors[i])) == bin;
        }
        expected = exp2((bin + (ROUGH_SHARE * count - below) / within) / 4);
    }
    EXPECT_NEAR(actual, expected / 2, 1e-4 * expected, "the rough variance");
}

static void check_contrast(const Pair *pair, double actual)
{
    double sum = 0;

    FOR_BLOCKS(TOP, column, row)
        sum += variance_of(block_difference(pair->from[AVDN_BACKWARD], NULL, TOP, column, row,
                                            0, 0));
    sum /= block_count(TOP, 0) * block_count(TOP, 1);
    EXPECT_NEAR(actual, sum, 0.04 * (sum + 1) + 0.02, "the contrast");
}

static AvdnSummary summarise(const double *older, const double *newer, uint32_t changed, int first)
{
    const AVBufferRef *flag = bench_buffer(&changed, sizeof(changed));
    const Pair pair         = search(older, newer);

    pair.picture->first = first;
    ff_avdn_motion_summarise(&motion, pair.picture, flag);

    const AvdnStatistics *statistics = bench_download(pair.picture->buffers[AVDN_STATISTICS]);
    const AvdnStatistics *report     = ff_avdn_mapping(pair.picture->buffers[AVDN_REPORT]);

    EXPECT(statistics->summary.repeat == report->summary.repeat &&
               statistics->summary.cut == report->summary.cut &&
               statistics->summary.hash == report->summary.hash,
           "the report differs");
    EXPECT(!*(const uint32_t *)bench_download(flag), "the flag of change is left set");
    for (int plane = 0; plane < 3; plane++)
        EXPECT(!memcmp(&statistics->totals[plane], &(AvdnTotals){ 0 }, sizeof(AvdnTotals)),
               "the totals of plane %d are not cleared", plane);
    check_rough_variance(&pair, newer, first || report->summary.cut,
                         report->summary.variance);
    if (!first)
        check_contrast(&pair, report->summary.contrast);
    return statistics->summary;
}

/* A view at some share of its contrast, about a level, with noise. */
static double *graded_view(double left, double level, double contrast, double sigma)
{
    double *pixels = make_view(left, 0, 0);

    FOR_SAMPLES(0, x, y) {
        double *code = &pixels[sample_at(0, x, y)];
        *code        = quantise(level + contrast * (*code - 128) + sigma * random_normal());
    }
    return pixels;
}

START_TEST(a_sparse_search_gives_four_blocks_one_match)
{
    const int dx = -21, dy = 13;

    bench_open("search search_coarse", "radius=1:motion=direct:preset=fast", AV_PIX_FMT_GRAY8,
               WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_motion_init(&motion, &bench.shared), 0);

    const double *older = make_view(0, 0, 4);
    const Pair pair     = search(older, make_view(dx, dy, 4));

    for (int field = 0; field < 2; field++) {
        const int sign = field == AVDN_BACKWARD ? 1 : -1;

        EXPECT_NEAR(share_found(pair.vectors, field, 0, INT_MAX, sign * dx, sign * dy, 0.5), 1, 0.1,
                    "the share found in field %d", field);
        FOR_BLOCKS(0, column, row)
            EXPECT(block_vector(pair.vectors, 0, field, column, row).error ==
                   block_vector(pair.vectors, 0, field, column & ~1, row & ~1).error,
                   "block %d,%d has a match of its own", column, row);
    }
    close_motion();
}
END_TEST

START_TEST(noise_that_stays_put_does_not_stop_a_pan)
{
    const double dx = -9, dy = 6, sigma = 10, carried = 0.7;

    open_motion(_i);
    double *older = graded_view(0, 128, 0.5, 0);
    double *newer = make_view(dx, dy, 0);

    FOR_SAMPLES(0, x, y) {
        const int at       = sample_at(0, x, y);
        const double noise = random_normal();
        const double next  = carried * noise + sqrt(1 - square(carried)) * random_normal();

        older[at] = quantise(older[at] + sigma * noise);
        newer[at] = quantise(128 + 0.5 * (newer[at] - 128) + sigma * next);
    }
    const Pair pair = search(older, newer);

    EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, 0, INT_MAX, 0, 0, 1), 0, 0.02,
                "the share that follows the noise");
    EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, 0, INT_MAX, dx, dy, 1), 1, 0.35,
                "the share that follows the pan");
    close_motion();
}
END_TEST

START_TEST(noise_does_not_move_a_still_picture)
{
    open_motion(_i);
    for (int textured = 0; textured < 2; textured++) {
        bench_trial("%s", textured ? "faint texture" : "nothing but noise");
        const double *older = graded_view(0, 128, 0.1 * textured, 8);
        const Pair pair     = search(older, graded_view(0, 128, 0.1 * textured, 8));

        for (int field = 0; field < 2; field++)
            EXPECT_NEAR(share_found(pair.vectors, field, 0, INT_MAX, 0, 0, 0.25), 1, 0.1,
                        "the share that stands still in field %d", field);
    }
    close_motion();
}
END_TEST

START_TEST(a_pan_is_followed_through_a_change_of_light)
{
    static const struct {
        double level, contrast;
    } lights[] = { { 40, 0.3 }, { 75, 1 }, { 90, 0.6 } };

    open_motion(_i);
    for (int i = 0; i < FF_ARRAY_ELEMS(lights); i++) {
        bench_trial("level %g, contrast %g", lights[i].level, lights[i].contrast);
        const double *older = graded_view(0, lights[i].level, lights[i].contrast, 1);
        const double *newer = graded_view(11, 128, 1, 1);
        const Pair pair     = search(older, newer);

        check_against_guides(&pair);
        for (int field = 0; field < 2; field++)
            EXPECT_NEAR(share_found(pair.vectors, field, 0, INT_MAX,
                                    field == AVDN_BACKWARD ? 11 : -11, 0, 0.25),
                        1, 0.1, "the share found in field %d", field);
        EXPECT(!summarise(older, newer, 1, 0).cut, "it is a cut");
    }
    close_motion();
}
END_TEST

START_TEST(a_large_object_does_not_drag_a_faint_ground)
{
    const int radius = 70, dx = 6, first = 2 * radius / 8 + 8;
    double *views[2];

    open_motion(_i);
    for (int time = 0; time < 2; time++) {
        views[time] = graded_view(0, 80, 0.1, 5);
        FOR_SAMPLES(0, x, y)
            if (hypot(x - radius - 20 - dx * time, y - HEIGHT / 2.0) < radius)
                views[time][sample_at(0, x, y)] += 120;
    }
    const Pair pair = search(views[0], views[1]);

    for (int field = 0; field < 2; field++)
        EXPECT_NEAR(share_found(pair.vectors, field, first, first + 4, 0, 0, 0.375), 1, 0.1,
                    "the share that stands still in field %d", field);
    close_motion();
}
END_TEST

START_TEST(a_pan_over_the_finest_texture_is_no_cut)
{
    open_motion(0);
    for (int dx = 3; dx < 8; dx++) {
        const int dy  = dx / 2;
        double *older = make_pixels(CONTENT_FLAT), *newer = make_pixels(CONTENT_FLAT);

        bench_trial("a pan of %d,%d", dx, dy);
        FOR_SAMPLES(0, x, y) {
            older[sample_at(0, (x + dx) % WIDTH, (y + dy) % HEIGHT)] = newer[sample_at(0, x, y)] =
                quantise(128 + 30 * random_normal());
        }
        EXPECT(!summarise(older, newer, 1, 0).cut, "it is a cut");
        const Pair pair = search(older, newer);

        EXPECT_NEAR(share_found(pair.vectors, AVDN_BACKWARD, 0, WIDTH / 16, dx, dy, 0), 1, 0.05,
                    "the share found where no block overhangs the picture");
    }
    close_motion();
}
END_TEST

START_TEST(only_an_unrelated_picture_is_a_cut)
{
    static const struct {
        const char *name;
        double      left, level, contrast, sigma;
        int         cut;
    } changes[] = {
        { "a pan",                    24,   128, 1, 5,  0 },
        { "a flash",                  0,    165, 1, 5,  0 },
        { "a still in heavy noise",   0,    128, 1, 40, 0 },
        { "nothing but noise",        0,    128, 0, 25, 0 },
        { "nothing at all",           0,    128, 0, 0,  0 },
        { "a cut",                    5000, 128, 1, 0,  1 },
        { "a cut in noise",           7000, 128, 1, 10, 1 },
    };

    open_motion(0);
    for (int i = 0; i < FF_ARRAY_ELEMS(changes); i++) {
        bench_trial("%s", changes[i].name);
        const double *older = graded_view(0, 128, changes[i].contrast, changes[i].sigma);
        const double *newer =
            graded_view(changes[i].left, changes[i].level, changes[i].contrast, changes[i].sigma);
        const AvdnSummary summary = summarise(older, newer, 1, 0);

        EXPECT(summary.cut == changes[i].cut && !summary.repeat, "cut %u, repeat %u", summary.cut,
               summary.repeat);
        if (changes[i].level == 128 && (changes[i].sigma || !summary.cut))
            EXPECT_NEAR(sqrt(summary.variance), changes[i].sigma, 0.2 * changes[i].sigma, "sigma");
    }

    bench_trial("repeats and first frames");
    const double *one = make_view(0, 0, 0), *other = make_view(5000, 0, 0);
    const AvdnSummary repeat = summarise(one, one, 0, 0);
    const AvdnSummary first  = summarise(other, one, 0, 1);

    EXPECT(repeat.repeat && !repeat.cut, "a repeat has cut %u, repeat %u", repeat.cut,
           repeat.repeat);
    EXPECT(!first.repeat && !first.cut, "a first frame has cut %u, repeat %u", first.cut,
           first.repeat);
    EXPECT(first.hash == repeat.hash, "the hash depends on more than the picture");
    EXPECT(summarise(one, other, 1, 0).hash != first.hash, "two pictures have one hash");
    EXPECT_NEAR(summarise(one, other, av_float2int(3.5f), 0).change, 3.5, 0, "the change");
    close_motion();
}
END_TEST

SUITE(search)
{
    TCase *tcase = add_case(suite, "search", NULL);

    tcase_add_loop_test(tcase, the_search_finds_the_motion_and_tells_its_error, 0, 2);
    tcase_add_test(tcase, a_sparse_search_gives_four_blocks_one_match);
    tcase_add_loop_test(tcase, noise_that_stays_put_does_not_stop_a_pan, 0, 2);
    tcase_add_loop_test(tcase, noise_does_not_move_a_still_picture, 0, 2);
    tcase_add_loop_test(tcase, a_pan_is_followed_through_a_change_of_light, 0, 2);
    tcase_add_loop_test(tcase, a_large_object_does_not_drag_a_faint_ground, 0, 2);
    tcase_add_test(tcase, a_pan_over_the_finest_texture_is_no_cut);
    tcase_add_test(tcase, only_an_unrelated_picture_is_a_cut);
}
