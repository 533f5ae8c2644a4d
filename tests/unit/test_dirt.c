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
 * The dirt stage against its twin. Each kernel is given what the one before really wrote.
 */

#include "libavfilter/avdenoise/stages/dirt/dirt.h"

#include "dirt_twin.h"
#include "graphics.h"
#include "numbers.h"
#include "statistics.h"
#include "vectors.h"

#define SIGMA 3

/* The picture moves by this much from each slot to the next. */
#define PAN_X 3
#define PAN_Y (-1)

typedef struct Trial {
    int    count, centre;
    int    times[AVDN_NEIGHBOURS];
    double dirt;
    double flash; ///< codes that the centre is brighter by
} Trial;

static int rejections[NB_REJECTIONS], defects[NB_DEFECTS];

/* Flicker, dust, dropouts, spray on the right, a ball, a wire, hot pixels, and a bird. */
static double *make_film(const Trial *trial, int slot)
{
    const int width = plane_width(0), height = plane_height(0), time = slot - trial->centre;
    double *pixels    = make_view(PAN_X * time, PAN_Y * time, SIGMA);
    const double gain = random_real(0.95, 1.05);

    FOR_SAMPLES(0, x, y)
        pixels[sample_at(0, x, y)] =
            quantise(pixels[sample_at(0, x, y)] * gain + (time ? 0 : trial->flash));

    for (int i = 0; i < width / 30; i++) {
        paint(pixels, 0, random_int(0, width), random_int(0, height), random_int(1, 7),
              random_int(1, 7), i % 2 ? 250 : 5);
        paint(pixels, 0, random_int(width - 40, width), random_int(0, height), 2, 2, 255);
        paint(pixels, 0, random_int(width - 40, width), random_int(0, height), 2, 2, 255);
    }
    for (int i = 0; i < 4; i++)
        paint(pixels, 0, random_int(0, width), random_int(0, height), random_int(8, 50), 1,
              i % 2 ? 245 : 10);
    paint(pixels, 0, 50 + 17 * time, 20 + 2 * time, 6, 6, 0);
    paint(pixels, 0, 20, height - 9 - 2 * time, 40, 1, 240);
    for (int i = 0; i < 6; i++)
        paint(pixels, 0, 11 * i, 5 * i, 1, 1, i % 2 ? 0 : 255);
    if (!time) {
        paint(pixels, 0, 78, height - 28, 24, 24, 255);
        paint(pixels, 0, 102, height - 17, 11, 1, 255);
    }
    return pixels;
}

/* Most vectors are right. */
static const AvdnVector *put_film_tracks(AvdnSlots *slots)
{
    const int blocks   = block_count(0, 0) * block_count(0, 1);
    AvdnVector *tracks = put_tracks(slots, 20, 0);

    for (int i = 0; i < slots->nb_real * blocks; i++) {
        const int time = i / blocks - slots->centre;

        if (random_int(0, 3))
            tracks[i] = pack_vector(random_real(-0.6, 0.6) - PAN_X * time, -PAN_Y * time, 0);
    }
    bench_upload(ff_avdn_centre(slots)->buffers[AVDN_TRACKS], tracks,
                 slots->nb_real * ff_avdn_map_size(&bench.plan, 0));
    return tracks;
}

static void check_cell(const DirtScene *scene, const AvdnOutliers *outliers,
                       const AvdnSpeck *specks, int column, int row)
{
    const AvdnOutliers expected = twin_find(scene, column, row);
    const AvdnOutliers *actual  = &outliers[cell_at(column, row)];
    AvdnSpeck speck;

    for (int i = 0; i < AVDN_NEIGHBOURS; i++) {
        EXPECT(actual->matches[i].offset == expected.matches[i].offset,
               "cell %d,%d has another match in neighbour %d", column, row, i);
        EXPECT_NEAR(actual->matches[i].error, expected.matches[i].error, 1e-3,
                    "the error of cell %d,%d in neighbour %d", column, row, i);
    }
    for (int i = 0; i <= CENTRE; i++)
        EXPECT_NEAR(actual->blobs[i], expected.blobs[i], 0,
                    "blob %d of cell %d,%d", i, column, row);
    EXPECT(!memcmp(actual->board, expected.board, sizeof(expected.board)),
           "cell %d,%d has other outliers", column, row);
    EXPECT_NEAR(actual->excess, expected.excess, 1e-4, "the excess of cell %d,%d", column, row);

    rejections[twin_verify(scene, outliers, column, row, &speck)]++;
    EXPECT(!memcmp(specks[cell_at(column, row)].board, speck.board, sizeof(speck.board)),
           "cell %d,%d has another speck", column, row);
    EXPECT_NEAR(specks[cell_at(column, row)].excess, speck.excess, 0,
                "the excess round cell %d,%d", column, row);
}

/* A sample that is taken has a repair, and ends as its fill. Chroma is taken only in a speck. */
static void check_repair(const DirtScene *scene, const AvdnOutliers *outliers,
                         const AvdnSpeck *specks, const double *residual, const double *repair)
{
    for (int plane = 0; plane < bench.plan.format.nb_planes; plane++) {
        FOR_SAMPLES(plane, x, y) {
            const int at = sample_at(plane, x, y);
            double fill  = 0, error;
            const enum Defect defect =
                twin_fill(scene, outliers, specks, x << plane_shift(plane, 0),
                          y << plane_shift(plane, 1), &fill);
            const int taken = plane ? defect == DEFECT_SPECK : defect != NO_DEFECT;

            defects[defect]++;
            if (plane)
                fill = twin_predict(scene, outliers, plane, x, y, &error);
            EXPECT(taken == (repair[at] != 0), "plane %d at %d,%d has defect %d and a repair of %g",
                   plane, x, y, defect, repair[at]);
            if (taken)
                EXPECT_NEAR(scene->pixels[scene->centre][at] + residual[at] + repair[at], fill,
                            HALF_STEP * fabs(repair[at]) + 0.01, "plane %d at %d,%d", plane, x, y);
        }
    }
}

static void check_trial(AvdnDirt *dirt, const Trial *trial)
{
    bench_trial("slot %d of %d, dirt %g, flash %g", trial->centre, trial->count, trial->dirt,
                trial->flash);
    AvdnSlots slots        = bench_slots(trial->count, trial->centre);
    AvdnPicture *picture   = ff_avdn_centre(&slots);
    const double *residual = make_residual(5);
    DirtScene scene        = { .centre = trial->centre, .dirt = trial->dirt };

    memcpy(scene.times, trial->times, sizeof(trial->times));
    for (int slot = 0; slot < trial->count; slot++)
        put_pixels(slots.pictures[slot], scene.pixels[slot] = make_film(trial, slot));
    scene.tracks = put_film_tracks(&slots);
    scene.noise  = put_noise(picture, SIGMA);

    /* Two of the hot pixels are in a clean picture. */
    scene.map = make_map(SIGMA, 0);
    *point_at(scene.map, 22 / AVDN_CELL, 10 / AVDN_CELL) = 0;
    *point_at(scene.map, 33 / AVDN_CELL, 15 / AVDN_CELL) = 0;
    put_map(picture, scene.map);
    put_residual(picture, AVDN_RESIDUAL, residual);
    picture->settings.dirt = (float)trial->dirt;
    ck_assert_int_eq(ff_avdn_dirt.filter(dirt, &slots), 0);

    const AvdnOutliers *outliers = bench_download(dirt->outliers);
    const AvdnSpeck *specks      = bench_download(dirt->specks);

    for (int row = 0; row < cell_count(1); row++)
        for (int column = 0; column < cell_count(0); column++)
            check_cell(&scene, outliers, specks, column, row);
    check_repair(&scene, outliers, specks, residual, get_residual(picture, AVDN_REPAIR));
}

START_TEST(all_three_kernels_match_their_twins)
{
    /* In the wider picture, specks are looked for at twice the size. */
    static const struct {
        enum AVPixelFormat pix_fmt;
        int                width, height;
    } shapes[] = { { AV_PIX_FMT_YUV420P, 157, 91 }, { AV_PIX_FMT_YUV422P10, 970, 36 } };
    static const Trial trials[] = {
        { 9, 4, { -1,  1, -2,  2 }, 1       },
        { 9, 1, { -1,  1, -1,  2 }, 2       },
        { 9, 5, { -1,  1, -2,  2 }, 1,   24 },
        { 3, 0, {  1,  2,  1,  2 }, 1       },
        { 5, 4, { -1, -2, -1, -2 }, 0.5     },
        { 2, 1, {  0,  0,  0,  0 }, 1       },
    };
    AvdnDirt dirt = { 0 };

    memset(defects, 0, sizeof(defects));
    bench_open(NULL, "", shapes[_i].pix_fmt, shapes[_i].width, shapes[_i].height, -1);
    ck_assert_int_eq(ff_avdn_dirt.init(&dirt, &bench.shared, NULL), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        check_trial(&dirt, &trials[i]);

    for (int i = 0; i < NB_REJECTIONS && !_i; i++)
        EXPECT(rejections[i], "no cell has rejection %d", i);
    for (int i = 0; i < NB_DEFECTS; i++)
        EXPECT(defects[i], "no sample has defect %d", i);
    ff_avdn_dirt.uninit(&dirt);
    bench_close();
}
END_TEST

SUITE(dirt)
{
    tcase_add_loop_test(add_case(suite, "dirt", NULL), all_three_kernels_match_their_twins, 0, 2);
}
