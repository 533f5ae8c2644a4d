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
 * The mask of graphics, against the same rules applied to one sample at a time.
 */

#include "libavfilter/avdenoise/stages/graphics/graphics.h"

#include "masks.h"
#include "numbers.h"

/* What the shaders must be tuned to. */
#define NEAR_CODES       6.0
#define HARD_CONTRAST    48.0
#define RAMP_BEND        1.01
#define EDGE_CONTRAST    8.0
#define PAPER_REACH      2
#define MAX_FLAWS        12
#define MIN_PAPER        8
#define MIN_HARD         16
#define FEW_FLAWS        3
#define BAR_LENGTH       16
#define MIN_SEEDS        8
#define MIN_CHROMA_PAPER 24
#define MIN_STROKE_PAPER 48

/* The last cells of every plane are partial. */
#define WIDTH  275
#define HEIGHT 171
#define CELL   AVDN_CELL

/* Beyond the traits of the shaders. */
enum { PAPER = AVDN_TRAITS, NEAR_EDGE, ENCLOSED, UNEXPLAINED };

typedef struct Box {
    int x, y, width, height; ///< in cells
} Box;

static const Box shapes[] = {
    { .width = 4, .height = 2 }, { .width = 4, .height = 4 }, { .width = 8, .height = 8 },
};

static const double *pixels;
static int          *flags;
static int           plane;

static double code(int x, int y)
{
    return pixels[sample_at(plane, x, y)];
}

static int within(int x, int y)
{
    return x >= 0 && y >= 0 && x < plane_width(plane) && y < plane_height(plane);
}

static int has(int flag, int x, int y)
{
    return within(x, y) && flags[sample_at(plane, x, y)] >> flag & 1;
}

static void mark(int flag, int x, int y, int holds)
{
    flags[sample_at(plane, x, y)] |= !!holds << flag;
}

static void mark_ink(int x, int y)
{
    int equal = 0, close = 0, far = 0;

    for (int i = 0; i < 25; i++) {
        const double away = fabs(code(x + i % 5 - 2, y + i / 5 - 2) - code(x, y));

        equal += !away && i != 12;
        close += away && away <= NEAR_CODES;
        far   += away >= HARD_CONTRAST;
    }
    if (far >= 3 && equal >= 2 && close <= equal) {
        mark(AVDN_TRAIT_INK, x, y, 1);
        mark(AVDN_TRAIT_SEED, x, y, equal >= 4 && 4 * close <= equal && 2 * far >= 24 - equal);
        mark(AVDN_TRAIT_CALM, x, y, equal >= 10 && !close && 4 * far >= 3 * (24 - equal));
    }
}

static void mark_traits(int x, int y)
{
    double low = INFINITY, high = -INFINITY;
    int ramp = 1;

    for (int dy = 0; dy < 2; dy++) {
        const int dx = !dy;
        double least = INFINITY, greatest = -INFINITY;

        for (int v = y - 1; v <= y + 1 - dy; v++) {
            for (int u = x - 1; u <= x + 1 - dx; u++) {
                least    = fmin(least, code(u + dx, v + dy) - code(u, v));
                greatest = fmax(greatest, code(u + dx, v + dy) - code(u, v));
            }
        }
        ramp &= greatest - least < RAMP_BEND && fmax(greatest, -least) <= EDGE_CONTRAST;
        mark(AVDN_TRAIT_CALM, x, y, !least && !greatest);
        mark(AVDN_TRAIT_RISE_X + dy, x, y, code(x + dx, y + dy) > code(x, y));
        mark(AVDN_TRAIT_FALL_X + dy, x, y, code(x + dx, y + dy) < code(x, y));
    }
    for (int i = 0; i < 9; i++) {
        low  = fmin(low, code(x + i % 3 - 1, y + i / 3 - 1));
        high = fmax(high, code(x + i % 3 - 1, y + i / 3 - 1));
    }
    mark(AVDN_TRAIT_CALM, x, y, ramp);
    mark(AVDN_TRAIT_EDGE, x, y, high - low >= EDGE_CONTRAST);
    mark(AVDN_TRAIT_HARD, x, y, high - low >= HARD_CONTRAST);
    if (!plane && high - low >= HARD_CONTRAST)
        mark_ink(x, y);
}

/* 2 if something calm lies that way, or else 1 if the border does. */
static int look(int x, int y, int dx, int dy)
{
    for (int u = x, v = y; within(u, v); u += dx, v += dy) {
        if (abs(u / CELL - x / CELL + v / CELL - y / CELL) > PAPER_REACH)
            return 0;
        if (has(AVDN_TRAIT_CALM, u, v))
            return 2;
    }
    return !within((x / CELL + dx * PAPER_REACH) * CELL, (y / CELL + dy * PAPER_REACH) * CELL);
}

static void explain(int x, int y)
{
    for (int i = 0; i < 9; i++) {
        mark(PAPER, x, y, has(AVDN_TRAIT_CALM, x + i % 3 - 1, y + i / 3 - 1));
        mark(NEAR_EDGE, x, y, has(AVDN_TRAIT_EDGE, x + i % 3 - 1, y + i / 3 - 1));
    }
    mark(ENCLOSED, x, y, has(PAPER, x, y) || look(x, y, -1, 0) + look(x, y, 1, 0) > 2 ||
                                             look(x, y, 0, -1) + look(x, y, 0, 1) > 2);
    mark(UNEXPLAINED, x, y, !has(PAPER, x, y) && !(has(ENCLOSED, x, y) && has(NEAR_EDGE, x, y)));
}

/* Runs x and y over the samples of a box that lie inside the plane. */
#define FOR_BOX(box)                                                          \
    for (int y = (box).y * CELL; y < ((box).y + (box).height) * CELL; y++)    \
        for (int x = (box).x * CELL; x < ((box).x + (box).width) * CELL; x++) \
            if (within(x, y))

static Box grown(Box box, int by)
{
    return (Box){
        .x = box.x - by,
        .y = box.y - by,
        .width = box.width + 2 * by,
        .height = box.height + 2 * by,
    };
}

static int count(int flag, Box box)
{
    const int is_slope = flag >= AVDN_TRAIT_RISE_X && flag <= AVDN_TRAIT_FALL_Y;
    int sum            = 0;

    FOR_BOX(box)
        sum += has(flag, x, y) && !(is_slope && has(NEAR_EDGE, x, y));
    return sum;
}

static int is_clean(Box box, int shape)
{
    const int unexplained = count(UNEXPLAINED, box);
    int flaws = unexplained, slopes = 0;

    if (flaws > MAX_FLAWS || count(PAPER, box) < MIN_PAPER * box.width * box.height)
        return 0;

    for (int axis = 0; axis < 2; axis++) {
        const int rises = count(AVDN_TRAIT_RISE_X + axis, box);
        const int falls = count(AVDN_TRAIT_FALL_X + axis, box);

        flaws  += FFMIN(rises, falls);
        slopes += rises + falls;
    }
    if (count(AVDN_TRAIT_HARD, box) < MIN_HARD)
        return shape == 1 ? !flaws && !slopes : shape == 2 && flaws <= MAX_FLAWS;
    return flaws <= (shape ? MAX_FLAWS : FEW_FLAWS) || (shape == 2 && unexplained <= FEW_FLAWS);
}

static void mask_boxes(uint8_t *mask, Box cell)
{
    for (int shape = 0; shape < FF_ARRAY_ELEMS(shapes); shape++) {
        Box box = shapes[shape];

        box.x = cell.x;
        box.y = cell.y;
        if (!within((box.x + box.width - 1) * CELL, (box.y + box.height - 1) * CELL) ||
            !is_clean(box, shape))
            continue;
        FOR_BOX(box)
            mask[sample_at(0, x, y)] |= CLEAN * has(ENCLOSED, x, y);
        FOR_BOX(grown(box, 1))
            mask[sample_at(0, x, y)] |= CLEAN * !has(UNEXPLAINED, x, y);
    }
}

static int is_ink(int x, int y)
{
    return has(AVDN_TRAIT_INK, x, y) || has(PAPER, x, y) ||
           (has(AVDN_TRAIT_INK, x - 1, y) && has(AVDN_TRAIT_INK, x + 1, y)) ||
           (has(AVDN_TRAIT_INK, x, y - 1) && has(AVDN_TRAIT_INK, x, y + 1));
}

/* A run takes in the sample after it. */
static int in_bar(int x, int y, int length)
{
    const int left = FFMIN(x / length * length, FFALIGN(plane_width(plane), CELL) - length);
    const int top  = FFMIN(y / length * length, FFALIGN(plane_height(plane), CELL) - length);
    int row = 1, column = 1;

    for (int i = 0; i <= length; i++) {
        row    &= code(left + i, y) == code(x, y);
        column &= code(x, top + i) == code(x, y);
    }
    return row || column;
}

static void mask_cell(uint8_t *mask, Box cell)
{
    const int length = BAR_LENGTH * CELL;
    const int seeded = count(AVDN_TRAIT_SEED, grown(cell, 2)) >= MIN_SEEDS;
    const int paper  = count(PAPER, grown(cell, 1));
    const int quiet  = plane && paper >= MIN_CHROMA_PAPER;
    const int stroke = !plane && paper >= MIN_STROKE_PAPER && count(AVDN_TRAIT_HARD, cell);

    FOR_BOX(cell)
        mask[sample_at(plane, x, y)] |= BAR * in_bar(x, y, length) | CLEAN * quiet |
                                        INK * (seeded && is_ink(x, y)) | STROKE * stroke;
    if (!plane)
        mask_boxes(mask, cell);
}

static const uint8_t *expected_mask(void)
{
    uint8_t *mask = alloc_mask();

    flags = bench_alloc(bench.plan.samples * sizeof(*flags));
    for (plane = 0; plane < 3; plane++) {
        FOR_SAMPLES(plane, x, y)
            mark_traits(x, y);
        FOR_SAMPLES(plane, x, y)
            explain(x, y);
        for (int y = 0; y * CELL < plane_height(plane); y++)
            for (int x = 0; x * CELL < plane_width(plane); x++)
                mask_cell(mask, (Box) { .x = x, .y = y, .width = 1, .height = 1 });
    }
    return mask;
}

enum { FLAT, GRADIENT, TEXT, TEXT_ON_GRADIENT, CHECKERS, SUBTITLES, BLOCKS, NOISE, NB_KINDS };

static double paint(int kind, int x, int y, double noisy)
{
    const int stroke      = y % 14 < 9 && (x * 7 / 5 + y / 3 * x / 11) % 6 < 2;
    const double gradient = 60 + 0.3 * x + 0.2 * y;

    switch (kind) {
    case FLAT:             return 90;
    case GRADIENT:         return gradient;
    case TEXT:             return stroke ? random_real(40, 200) : 230;
    case TEXT_ON_GRADIENT: return stroke ? 250 : gradient - 0.25 * (x % 5 == 2);
    case CHECKERS:         return (x + y) % 2 * 200;
    case SUBTITLES:        return stroke ? 235 : noisy;
    case BLOCKS:           return 50 + (x / 8 * 5 + y / 8 * 3) % 4;
    default:               return noisy;
    }
}

/* Panels of every kind, in columns whose borders fall anywhere in a cell, under a thin bar. */
static const double *make_page(int first_kind)
{
    double *page = make_pixels(CONTENT_NATURAL);

    for (int p = 0; p < 3; p++) {
        FOR_SAMPLES(p, x, y) {
            const int u = x << plane_shift(p, 0), v = y << plane_shift(p, 1);
            const int kind = (first_kind + u / 91 + v / 89 * 4) % NB_KINDS;
            double *sample = &page[sample_at(p, x, y)];

            *sample = quantise(v < 3 || u > WIDTH - 3 ? 16 : paint(kind, x, y, *sample));
        }
    }
    return page;
}

static AvdnGraphics graphics;

static void open_graphics(void)
{
    bench_open("graphics_traits graphics_cells graphics_boxes graphics_mask", "",
               AV_PIX_FMT_YUV420P10, WIDTH, HEIGHT, -1);
    ck_assert_int_eq(ff_avdn_graphics_init(&graphics, &bench.shared), 0);
}

static void close_graphics(void)
{
    ff_avdn_graphics_uninit(&graphics);
    bench_close();
}

static const uint8_t *find_mask(const double *page)
{
    AvdnPicture *picture = bench_picture();

    put_pixels(picture, pixels = page);
    ff_avdn_graphics_mask(&graphics, picture);
    return get_mask(picture);
}

START_TEST(the_mask_follows_its_rules)
{
    int seen = 0;

    for (int first_kind = 0; first_kind < 3; first_kind++) {
        bench_trial("from kind %d", first_kind);
        const uint8_t *actual   = find_mask(make_page(first_kind));
        const uint8_t *expected = expected_mask();

        for (int p = 0; p < 3; p++) {
            FOR_SAMPLES(p, x, y) {
                const int at = sample_at(p, x, y);

                EXPECT_NEAR(actual[at], expected[at], 0, "plane %d at %d,%d", p, x, y);
                seen |= expected[at];
            }
        }
    }
    ck_assert_int_eq(seen, BAR | CLEAN | INK | STROKE);
}
END_TEST

/* An encoder leaves noise as flat blocks, of 8 or of 16, that differ by a code or two. */
START_TEST(flat_blocks_are_not_graphics)
{
    bench_trial("blocks of %d", 8 << _i);
    double *page = alloc_samples();

    for (int p = 0; p < 3; p++)
        FOR_SAMPLES(p, x, y)
            page[sample_at(p, x, y)] = paint(BLOCKS, x >> _i, y >> _i, 0);

    const uint8_t *mask = find_mask(page);
    for (int p = 0; p < 3; p++)
        FOR_SAMPLES(p, x, y)
            EXPECT(!in_graphics(mask, p, x, y) && !(mask[sample_at(p, x, y)] & INK),
                   "plane %d is masked at %d,%d", p, x, y);
}
END_TEST

SUITE(graphics)
{
    TCase *tcase = add_case(suite, "graphics", NULL);

    tcase_add_checked_fixture(tcase, open_graphics, close_graphics);
    tcase_add_test(tcase, the_mask_follows_its_rules);
    tcase_add_loop_test(tcase, flat_blocks_are_not_graphics, 0, 2);
}
