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
 * The gather kernel of polish and its choice of neighbours, against plain C.
 */

#include "libavfilter/avdenoise/stages/polish/polish.h"

#include "evidence.h"
#include "numbers.h"
#include "samples.h"
#include "vectors.h"

/* A gauge is the mean over this many quads. */
#define TILE_WIDTH  16
#define TILE_HEIGHT 4

#define MIN_DETAIL (1.0 / 512)

/* The highest code that float input can bring. */
#define MAX_CODE 16320

/* The error of sums of floats and of halves, as a share of the largest code in them. */
#define FLOAT_ERROR 2e-6
#define HALF_ERROR  (HALF_STEP / 3)

typedef struct Window {
    int count;
    int centre;
} Window;

typedef struct Scene {
    Window        window;
    double       *pixels[AVDN_MAX_SLOTS];
    double       *residual;
    AvdnVector   *tracks;
    double        peak; ///< no code is larger
} Scene;

typedef struct Track {
    double motion[2]; ///< in pixels of luma
    double error;
} Track;

static double catmull_rom(double distance)
{
    const double d = fabs(distance);

    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
}

static double triangle(double distance)
{
    return fmax(1 - fabs(distance), 0);
}

static double interpolate(const double *samples, int plane, double x, double y)
{
    double (*const weight)(double) = plane ? triangle : catmull_rom;
    const int left = (int)floor(x) - 1, top = (int)floor(y) - 1;
    double sum = 0;

    for (int row = top; row < top + 4; row++)
        for (int column = left; column < left + 4; column++)
            sum += weight(column - x) * weight(row - y) * samples[sample_at(plane, column, row)];
    return sum;
}

/* A sample of a quad that has moved. For chroma, it is the mean of all that the quad covers. */
static double read_quad(const double *samples, int x, int y, int sample, Track track)
{
    const int plane = FFMAX(sample - 3, 0);
    const int wide  = 2 >> plane_shift(plane, 0), high = 2 >> plane_shift(plane, 1);
    const double left = wide * (x + track.motion[0] / 2), top = high * (y + track.motion[1] / 2);
    double sum = 0;

    if (!plane)
        return interpolate(samples, 0, left + (sample & 1), top + (sample >> 1));
    if ((bench.plan.planes & 6) != 6)
        return 128;

    for (int row = 0; row < high; row++)
        for (int column = 0; column < wide; column++)
            sum += interpolate(samples, plane, left + column, top + row);
    return sum / (wide * high);
}

static double input_of(const Scene *scene, int x, int y, int sample)
{
    return read_quad(scene->pixels[scene->window.centre], x, y, sample, (Track) { 0 });
}

static double result_of(const Scene *scene, int x, int y, int sample)
{
    const int filtered = sample < 4 ? bench.plan.planes & 1 : (bench.plan.planes & 6) == 6;

    return input_of(scene, x, y, sample) +
           (filtered ? read_quad(scene->residual, x, y, sample, (Track) { 0 }) : 0);
}

static double level_of(const Scene *scene, int x, int y, int plane)
{
    double sum = 0;

    if (plane)
        return result_of(scene, x, y, 3 + plane);
    for (int sample = 0; sample < 4; sample++)
        sum += result_of(scene, x, y, sample);
    return sum / 4;
}

/* Block n has its centre at 8 n + 8, and the square of quad n at 4 (n / 2) + 2. */
static Track track_of(const Scene *scene, int slot, int x, int y)
{
    const int centre[2]  = { x / 2 * 4 + 2, y / 2 * 4 + 2 };
    const Vector nearest = nearest_vector(scene->tracks, slot, 0, centre[0], centre[1]);
    const double across  = centre[0] / 8.0 - 1, down = centre[1] / 8.0 - 1;
    Track sum            = { 0 };
    double total         = 0;

    for (int i = 0; i < 4; i++) {
        const int column    = (int)floor(across) + (i & 1), row = (int)floor(down) + (i >> 1);
        const double weight = triangle(column - across) * triangle(row - down);
        const Vector vector = block_vector(scene->tracks, 0, slot,
                                           av_clip(column, 0, block_count(0, 0) - 1),
                                           av_clip(row, 0, block_count(0, 1) - 1));

        if (abs(vector.offset[0] - nearest.offset[0]) > AVDN_SUBPEL ||
            abs(vector.offset[1] - nearest.offset[1]) > AVDN_SUBPEL)
            continue;
        for (int axis = 0; axis < 2; axis++)
            sum.motion[axis] += weight * vector.offset[axis] / AVDN_SUBPEL;
        sum.error += weight * vector.error;
        total     += weight;
    }
    return (Track) {
        .motion = { sum.motion[0] / total, sum.motion[1] / total },
        .error  = sum.error / total,
    };
}

/* How many other slots lie nearer to the centre. Of two at one distance, the older is nearer. */
static int rank_of(Window window, int slot)
{
    const int distance = abs(slot - window.centre);
    int rank           = 0;

    for (int other = 0; other < window.count; other++) {
        const int away = abs(other - window.centre);

        rank += away && (away < distance || (away == distance && other < slot));
    }
    return rank;
}

/* The clue that a slot goes into, or -1. */
static int clue_of(Window window, int slot)
{
    const int near = rank_of(window, slot) < 2;
    int peers      = 0, older = 0;

    if (slot == window.centre || rank_of(window, slot) >= AVDN_MAX_NEIGHBOURS)
        return -1;

    for (int other = 0; other < window.count; other++) {
        const int rank = rank_of(window, other);

        if (other != window.centre && rank < AVDN_MAX_NEIGHBOURS && (rank < 2) == near) {
            peers++;
            older += other < slot;
        }
    }
    return (near ? AVDN_CLUE_NEAR : AVDN_CLUE_FAR) + (2 * older >= peers);
}

static void follow_clue(double *evidence, const Scene *scene, int x, int y, int clue)
{
    double sums[QUAD_SAMPLES] = { 0 }, total = 0;

    for (int slot = 0; slot < scene->window.count; slot++) {
        if (clue_of(scene->window, slot) != clue)
            continue;

        const Track track = track_of(scene, slot, x, y);
        for (int i = 0; i < QUAD_SAMPLES; i++)
            sums[i] += read_quad(scene->pixels[slot], x, y, i, track) / (track.error + 1);
        total += 1 / (track.error + 1);
    }

    for (int i = 0; i < QUAD_SAMPLES; i++)
        evidence[clue_channel(clue, i)] = (total ? sums[i] / total : input_of(scene, x, y, i)) -
                                          result_of(scene, x, y, i);
}

static void gather_quad(double *evidence, const Scene *scene, int x, int y)
{
    double around[3] = { 0 };

    for (int plane = 0; plane < 3; plane++) {
        evidence[LEVEL_CHANNEL + plane] = level_of(scene, x, y, plane);
        for (int i = 0; i < 9; i++)
            around[plane] += level_of(scene, x + i % 3 - 1, y + i / 3 - 1, plane) / 9;
    }
    for (int i = 0; i < QUAD_SAMPLES; i++) {
        const double result = result_of(scene, x, y, i);

        evidence[clue_channel(AVDN_CLUE_DETAIL, i)] = result - around[FFMAX(i - 3, 0)];
        evidence[clue_channel(AVDN_CLUE_INPUT, i)]  = input_of(scene, x, y, i) - result;
    }
    for (int clue = AVDN_CLUE_NEAR; clue < AVDN_CLUES; clue++)
        follow_clue(evidence, scene, x, y, clue);
}

/* It has whole tiles, and so may be wider than that of the kernel. */
static Tensor gather(const Scene *scene)
{
    Tensor evidence = alloc_quads(EVIDENCE_CHANNELS);

    evidence.width  = FFALIGN(evidence.width, TILE_WIDTH);
    evidence.values = bench_alloc(sizeof(double[EVIDENCE_CHANNELS]) * evidence.width *
                                  evidence.height);
    FOR_POINTS(evidence, x, y)
        gather_quad(point_at(evidence, x, y), scene, x, y);
    return evidence;
}

static double gauge_of(Tensor evidence, int left, int top, int gauge)
{
    static const int first_clues[] = {
        AVDN_CLUE_DETAIL, AVDN_CLUE_INPUT, AVDN_CLUE_NEAR, AVDN_CLUE_FAR, AVDN_CLUES,
    };
    const int chroma = gauge / 4, kind = gauge % 4;
    double sum       = 0;
    int count        = 0;

    for (int i = 0; i < TILE_WIDTH * TILE_HEIGHT; i++) {
        const double *quad = point_at(evidence, left + i % TILE_WIDTH, top + i / TILE_WIDTH);

        for (int clue = first_clues[kind]; clue < first_clues[kind + 1]; clue++)
            for (int sample = 4 * chroma; sample < 4 + 2 * chroma; sample++, count++)
                sum += fabs(quad[clue_channel(clue, sample)]);
    }
    return sum / count;
}

/* Counts the tiles whose gauge would lie under a limit, were it larger by an error. */
static int tiles_under(Tensor evidence, int gauge, double limit, double error)
{
    int count = 0;

    for (int top = 0; top < evidence.height; top += TILE_HEIGHT)
        for (int left = 0; left < evidence.width; left += TILE_WIDTH)
            count += gauge_of(evidence, left, top, AVDN_CLUE_DETAIL) >= MIN_DETAIL &&
                     gauge_of(evidence, left, top, gauge) + error < limit;
    return count;
}

/* A gauge on the border of two bins may fall into either. */
static void check_histograms(const Histograms *histograms, Tensor evidence, double error)
{
    for (int gauge = 0; gauge < AVDN_GAUGES; gauge++) {
        int64_t count = 0;

        for (int bin = 0; bin < AVDN_GAUGE_BINS; bin++) {
            const double end = bin == AVDN_GAUGE_BINS - 1 ? INFINITY :
                               exp2((bin + 1.0) / AVDN_GAUGE_OCTAVE + AVDN_GAUGE_LOWEST);
            const int least  = tiles_under(evidence, gauge, end, error);
            const int most   = tiles_under(evidence, gauge, end, -error);

            count += histograms->counts[gauge][bin];
            EXPECT(count >= least && count <= most, "gauge %d has %d tiles up to bin %d, not %d",
                   gauge, (int)count, bin, least);
        }
    }
}

static void check_scene(AvdnPolisher *polisher, const Scene *scene)
{
    AvdnSlots slots      = bench_slots(scene->window.count, scene->window.centre);
    AvdnPicture *picture = slots.pictures[slots.centre];
    const double error   = (bench_uses_halves() ? HALF_ERROR : FLOAT_ERROR) * scene->peak;

    for (int slot = 0; slot < slots.nb_real; slot++)
        put_pixels(slots.pictures[slot], scene->pixels[slot]);
    put_residual(picture, AVDN_RESIDUAL, scene->residual);
    bench_upload(picture->buffers[AVDN_TRACKS], scene->tracks,
                 slots.nb_real * ff_avdn_map_size(&bench.plan, 0));

    /* The kernel that would have cleared them is empty here. */
    ff_avdn_queue_clear(&bench.gpu.queue, polisher->evidence.histograms);
    ck_assert_int_eq(ff_avdn_polish.filter(polisher, &slots), 0);
    ck_assert_int_eq(polisher->evidence.nb_neighbours,
                     FFMIN(slots.nb_real - 1, AVDN_MAX_NEIGHBOURS));

    const Tensor actual   = get_evidence(polisher->evidence.tensor);
    const Tensor expected = gather(scene);
    FOR_POINTS(actual, x, y)
    {
        for (int c = 0; c < EVIDENCE_CHANNELS; c++) {
            const double value = point_at(expected, x, y)[c];

            /* The rounding of the motion counts too, where it crosses a steep edge. */
            EXPECT_NEAR(point_at(actual, x, y)[c], value, HALF_STEP * fabs(value) + 10 * error,
                        "channel %d at %d,%d", c, x, y);
        }
    }
    check_histograms(bench_download(polisher->evidence.histograms), expected, error);
}

/* Some of its motion leads far beyond the edges. */
static Scene make_scene(Window window, enum Content content)
{
    Scene scene = { .window = window, .peak = 256 };

    bench_trial("%s, slot %d of %d, planes %d", content_names[content], window.centre,
                window.count, bench.plan.planes);
    scene.residual = make_residual(content == CONTENT_NATURAL ? 10 : AVDN_MAX_RESIDUAL);
    scene.tracks   = make_vectors(window.count, 100, 200);
    for (int slot = 0; slot < window.count; slot++)
        scene.pixels[slot] = make_pixels(content);
    return scene;
}

static void open_polisher(AvdnPolisher *polisher, enum AVPixelFormat format, int width, int height,
                          int plain)
{
    bench_open("gather", plain ? "radius=8:polish=on:plain=1" : "radius=8:polish=on", format,
               width, height, -1);
    ck_assert_int_eq(ff_avdn_polish.init(polisher, &bench.shared,
                                         &bench.plan.sweeps[bench.plan.nb_sweeps - 1]), 0);
}

static void close_polisher(AvdnPolisher *polisher)
{
    ff_avdn_polish.uninit(polisher);
    bench_close();
}

static const struct {
    enum AVPixelFormat format;
    int                width;
    int                height;
    int                plain;
} geometries[] = {
    { .format = AV_PIX_FMT_YUV420P,   .width = 75, .height = 21, .plain = 1 },
    { .format = AV_PIX_FMT_YUV420P,   .width = 75, .height = 21 },
    { .format = AV_PIX_FMT_YUV422P10, .width = 37, .height = 18 },
    { .format = AV_PIX_FMT_YUV444P16, .width = 19, .height = 33 },
    { .format = AV_PIX_FMT_GRAY8,     .width = 8,  .height = 8,  .plain = 1 },
};

START_TEST(evidence_and_gauges_match_in_each_format)
{
    AvdnPolisher polisher;

    open_polisher(&polisher, geometries[_i].format, geometries[_i].width, geometries[_i].height,
                  geometries[_i].plain);
    for (int content = 0; content < NB_CONTENTS; content++) {
        const Scene scene = make_scene((Window) { .count = 9, .centre = 4 }, content);

        check_scene(&polisher, &scene);
    }
    close_polisher(&polisher);
}
END_TEST

START_TEST(the_nearest_slots_are_the_neighbours)
{
    static const int counts[] = { 1, 2, 3, 4, 9, AVDN_MAX_SLOTS };
    AvdnPolisher polisher;

    open_polisher(&polisher, AV_PIX_FMT_GRAY8, 8, 8, 1);
    for (int i = 0; i < FF_ARRAY_ELEMS(counts); i++) {
        for (int centre = 0; centre < counts[i]; centre++) {
            const Window window = { .count = counts[i], .centre = centre };
            const Scene scene   = make_scene(window, CONTENT_NATURAL);

            check_scene(&polisher, &scene);
        }
    }
    close_polisher(&polisher);
}
END_TEST

START_TEST(the_residual_of_a_plane_that_is_not_filtered_is_ignored)
{
    static const int masks[] = { 1, 3, 5, 6 }; /* U and V are polished only together */
    AvdnPolisher polisher;

    open_polisher(&polisher, geometries[0].format, geometries[0].width, geometries[0].height, 1);
    for (int i = 0; i < FF_ARRAY_ELEMS(masks); i++) {
        bench.plan.planes = masks[i];

        const Scene scene = make_scene((Window) { .count = 2 }, CONTENT_NATURAL);
        check_scene(&polisher, &scene);
    }
    close_polisher(&polisher);
}
END_TEST

/* The bar covers the first row of tiles, and the quads that their detail is measured against. */
START_TEST(a_bar_counts_in_no_histogram)
{
    AvdnPolisher polisher;

    open_polisher(&polisher, geometries[0].format, geometries[0].width, geometries[0].height, 1);

    const Scene scene = make_scene((Window) { .count = 3, .centre = 1 }, CONTENT_NATURAL);
    FOR_SAMPLES(0, x, y) {
        if (y < 2 * (TILE_HEIGHT + 1)) {
            scene.pixels[1][sample_at(0, x, y)] = 16;
            scene.residual[sample_at(0, x, y)]  = 0;
        }
    }
    ck_assert(gauge_of(gather(&scene), 0, 0, AVDN_CLUE_DETAIL) < MIN_DETAIL);
    check_scene(&polisher, &scene);
    close_polisher(&polisher);
}
END_TEST

START_TEST(floats_far_out_of_range_give_finite_evidence)
{
    AvdnPolisher polisher;

    open_polisher(&polisher, AV_PIX_FMT_GRAYF32, 18, 9, 1);

    Scene scene = make_scene((Window) { .count = 6, .centre = 2 }, CONTENT_EXTREME);
    scene.peak  = MAX_CODE;
    for (int slot = 0; slot < scene.window.count; slot++)
        FOR_SAMPLES(0, x, y)
            scene.pixels[slot][sample_at(0, x, y)] = random_int(0, 1) ? MAX_CODE : -MAX_CODE;
    check_scene(&polisher, &scene);
    close_polisher(&polisher);
}
END_TEST

SUITE(polish_gather)
{
    TCase *tcase = add_case(suite, "gather", NULL);

    tcase_add_loop_test(tcase, evidence_and_gauges_match_in_each_format,
                        0, FF_ARRAY_ELEMS(geometries));
    tcase_add_test(tcase, the_nearest_slots_are_the_neighbours);
    tcase_add_test(tcase, the_residual_of_a_plane_that_is_not_filtered_is_ignored);
    tcase_add_test(tcase, a_bar_counts_in_no_histogram);
    tcase_add_test(tcase, floats_far_out_of_range_give_finite_evidence);
}
