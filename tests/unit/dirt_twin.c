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

#include <stdlib.h>

#include "dirt_twin.h"
#include "numbers.h"
#include "statistics.h"
#include "vectors.h"

#define AREA       (AVDN_CELL * AVDN_CELL)
#define CANDIDATES 5
#define BLOB_ONE   (1u << 20) ///< a blob has its size above the sum of its luma

typedef struct Point {
    int x, y;
} Point;

static int speck_scale(void)
{
    return FFMAX(1, (FFMAX(plane_width(0), plane_height(0)) + 320) / 640);
}

static int in_picture(int x, int y)
{
    return x >= 0 && y >= 0 && x < plane_width(0) && y < plane_height(0);
}

static int mirror(int at, int size)
{
    return FFMAX(size - 1 - abs(size - 1 - abs(at)), 0);
}

static double luma(const DirtScene *s, int picture, int x, int y)
{
    return s->pixels[s->centre + s->times[picture]][sample_at(0, x, y)];
}

static Point whole(Point offset)
{
    return (Point){ whole_pixels(offset.x), whole_pixels(offset.y) };
}

static Point offset_of(const AvdnMatch *match)
{
    return (Point){ (int16_t)(match->offset & 0xFFFF), (int16_t)(match->offset >> 16) };
}

static int on_board(const uint32_t board[2], int x, int y)
{
    return (int)(board[y % 8 / 4] >> (y % 4 * 8 + x % 8) & 1);
}

static int by_value(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

static double median(double *values, int count)
{
    qsort(values, count, sizeof(*values), by_value);
    return values[count / 2];
}

/* The vector of the cell's own block, or that of one further off along a diagonal. */
static Point candidate(const DirtScene *s, int neighbour, int which, int column, int row)
{
    static const Point away[CANDIDATES] = { { 0, 0 }, { 2, -2 }, { -2, 2 }, { 2, 2 }, { -2, -2 } };

    if (!s->times[neighbour])
        return (Point){ 0, 0 };

    column = av_clip(column + away[which].x * speck_scale(), 0, block_count(0, 0) - 1);
    row    = av_clip(row + away[which].y * speck_scale(), 0, block_count(0, 1) - 1);
    const Vector vector = block_vector(s->tracks, 0, s->centre + s->times[neighbour], column, row);
    return (Point){ vector.offset[0], vector.offset[1] };
}

static Point common_motion(const DirtScene *s, int neighbour, int column, int row)
{
    double x[CANDIDATES], y[CANDIDATES];

    for (int i = 0; i < CANDIDATES; i++) {
        x[i] = candidate(s, neighbour, i, column, row).x;
        y[i] = candidate(s, neighbour, i, column, row).y;
    }
    return whole((Point){ (int)median(x, CANDIDATES), (int)median(y, CANDIDATES) });
}

/* Errors are in eighths of a code, over every other sample of an area round the cell. */
static AvdnMatch best_match(const DirtScene *s, int neighbour, int column, int row, double *gain)
{
    double least    = INFINITY;
    AvdnMatch match = { 0 };

    for (int which = 0; which < CANDIDATES; which++) {
        const Point vector = candidate(s, neighbour, which, column, row), by = whole(vector);
        double absolute = 0, sum = 0, level = 0;

        for (int i = 0; i < AREA; i++) {
            const int x = column * 8 + 4 + (i % 8 - 4) * 2 * speck_scale() + i / 8 % 2;
            const int y = row * 8 + 4 + (i / 8 - 4) * 2 * speck_scale() + i / 8 % 2;
            const double own   = luma(s, CENTRE, x, y);
            const double other = luma(s, neighbour, x + by.x, y + by.y);
            const double error = trunc(8 * av_clipd(other - own, -32, 32));

            absolute += fabs(error);
            sum      += error;
            level    += trunc(8 * own);
        }

        const double score = (absolute + sum / 65536) * (which ? 1 : 0.85);
        if (score < least) {
            least        = score;
            match.offset = (vector.x & 0xFFFF) | (uint32_t)vector.y << 16;
            match.error  = (float)(sqrt(square(absolute) - square(sum)) / (8 * AREA));
            *gain        = 1.5 * sum / fmax(level, 48 * 8 * AREA);
        }
    }
    return match;
}

static int is_like(double other, double own, double between)
{
    return (other - own) / (between - own) < 0.4;
}

static int is_solitary(const DirtScene *s, int x, int y, double between)
{
    const double own = luma(s, CENTRE, x, y);
    int alike[2] = { 0 }, along_track = 1, in_place = 1;

    for (int i = 0; i < 16; i++) {
        const double radius = (i < 8 ? 6 : 14) * speck_scale();

        alike[i / 8] += is_like(luma(s, CENTRE, x + (int)rint(radius * cos(i * M_PI / 4)),
                                     y + (int)rint(radius * sin(i * M_PI / 4))), own, between);
    }
    for (int i = 0; i < 2; i++) {
        const Point by = whole(candidate(s, i, 0, x / 8, y / 8));

        along_track &= is_like(luma(s, i, x + by.x, y + by.y), own, between);
        in_place    &= is_like(luma(s, i, x, y), own, between);
    }
    return (alike[0] <= 2 || !alike[1]) && !along_track && !in_place;
}

/* How far a code of a picture lies outside the 3x3 of two others, in their light or in its own. */
static double beyond(const DirtScene *s, int picture, double code, int x, int y, const Point *by,
                     const double *gains, double excuse)
{
    const int others[2] = { picture == CENTRE ? 0 : CENTRE, picture != 1 && picture != 2 };
    double low = INFINITY, high = -INFINITY;

    for (int i = 0; i < 18; i++) {
        const int o        = others[i / 9];
        const double other = luma(s, o, x + by[o].x + i % 3 - 1, y + by[o].y + i % 9 / 3 - 1);
        const double lit   = other * (1 + excuse * (gains[picture] - gains[o]));

        low  = fmin(low, fmin(other, lit));
        high = fmax(high, fmax(other, lit));
    }
    return fmax(low - code, code - high);
}

AvdnOutliers twin_find(const DirtScene *s, int column, int row)
{
    AvdnOutliers found       = { 0 };
    Point by[CENTRE + 1]     = { 0 }, common[CENTRE + 1] = { 0 };
    double gains[CENTRE + 1] = { 0 };
    const int border         = s->times[0] * s->times[1] < 0 ? 0 : 4;

    for (int i = 0; i < AVDN_NEIGHBOURS; i++) {
        found.matches[i] = best_match(s, i, column, row, &gains[i]);
        by[i]            = whole(offset_of(&found.matches[i]));
        common[i]        = common_motion(s, i, column, row);
    }
    const double error = s->times[0] * s->times[1] < 0 ?
                             fminf(found.matches[0].error, found.matches[1].error) :
                             fmaxf(found.matches[0].error, found.matches[1].error) * 1.25;

    for (int i = 0; i < AREA; i++) {
        const int x = column * 8 + i % 8, y = row * 8 + i / 8;
        const double between = (luma(s, 0, x + by[0].x, y + by[0].y) +
                                luma(s, 1, x + by[1].x, y + by[1].y)) / 2;
        const double sigma   = sigma_at(s->map, 0, x, y);
        const double misfit  = fmax(error - 1.128 * sigma, 0);

        found.excess += (float)(rint(8 * (luma(s, CENTRE, x, y) - between)) / (8 * AREA));
        if (!in_picture(x - border, y - border) || !in_picture(x + border, y + border) ||
            (!in_picture(x + by[0].x, y + by[0].y) && !in_picture(x + by[1].x, y + by[1].y)))
            continue;

        for (int picture = 0; picture <= CENTRE; picture++) {
            const double code = luma(s, picture, x + common[picture].x, y + common[picture].y);
            const double calm = picture == CENTRE ? 1 :
                                sigma ? 1 / (1 + square(misfit / sigma)) : 0;
            const double over = beyond(s, picture, code, x, y, by, gains, calm) - 10 / s->dirt -
                                (2 + 1.75 * calm * square(s->noise->rho)) * sigma;

            if (over > 0)
                found.blobs[picture] += BLOB_ONE + (int)av_clipd(code, 0, 255);
            if (picture == CENTRE && over > 4 * misfit / s->dirt && is_solitary(s, x, y, between))
                found.board[i / 32] |= 1u << i % 32;
        }
    }
    return found;
}

static int blob_size(uint32_t blob)
{
    return (int)(blob / BLOB_ONE);
}

static double blob_luma(uint32_t blob)
{
    return (double)(blob % BLOB_ONE) / FFMAX(blob_size(blob), 1);
}

static uint32_t blob_in(const AvdnOutliers *outliers, int picture, int column, int row)
{
    return in_picture(column * 8, row * 8) ? outliers[cell_at(column, row)].blobs[picture] : 0;
}

/* The outliers in 3x3 cells; with a blob, only those that are about as bright. */
static int count_round(const AvdnOutliers *outliers, int picture, int column, int row,
                       uint32_t like)
{
    int count = 0;

    for (int i = 0; i < 9; i++) {
        const uint32_t blob = blob_in(outliers, picture, column + i % 3 - 1, row + i / 3 - 1);

        if (!like || fabs(blob_luma(blob) - blob_luma(like)) <= 20)
            count += blob_size(blob);
    }
    return count;
}

static int count_marked(const AvdnOutliers *outliers, int column, int row)
{
    int count = 0;

    for (int y = 8 * row - 8; y < 8 * row + 16; y++)
        for (int x = 8 * column - 8; x < 8 * column + 16; x++)
            count += in_picture(x, y) && on_board(outliers[cell_at(x / 8, y / 8)].board, x, y);
    return count;
}

static int flies(const DirtScene *s, const AvdnOutliers *outliers, int column, int row,
                 uint32_t marked, int anchor)
{
    const int own   = FFMAX(count_round(outliers, CENTRE, column, row, marked), blob_size(marked));
    const int reach = (6 + 2 * speck_scale()) * abs(s->times[anchor]), side = 2 * reach + 1;

    for (int i = 0; i < side * side; i++) {
        const int dx = i % side - reach, dy = i / side - reach;
        double sum   = 0;

        if (!blob_in(outliers, anchor, column + dx, row + dy))
            continue;
        for (int n = 0; n < AVDN_NEIGHBOURS; n++) {
            const double part = (double)s->times[n] / s->times[anchor];
            const int count   = count_round(outliers, n, column + (int)rint(dx * part),
                                            row + (int)rint(dy * part), marked);

            if (n < 2 || s->times[n] != s->times[n - 2])
                sum += (double)FFMIN(own, count) / FFMAX(own, count) - 0.3;
        }
        if (sum >= 0.499)
            return 1;
    }
    return 0;
}

enum Rejection twin_verify(const DirtScene *s, const AvdnOutliers *outliers, int column, int row,
                           AvdnSpeck *speck)
{
    const uint32_t *board = outliers[cell_at(column, row)].board;
    int wide[2] = { 0 }, busy = 0, differ = 0;
    double excesses[AREA];
    uint32_t marked = 0;

    *speck = (AvdnSpeck){ 0 };
    if (!board[0] && !board[1])
        return NOT_REJECTED;

    for (int i = 0; i < AREA; i++) {
        const AvdnOutliers *cell =
            &outliers[cell_at(mirror(column + (i % 8 - 4) * speck_scale(), cell_count(0)),
                              mirror(row + (i / 8 - 4) * speck_scale(), cell_count(1)))];

        excesses[i] = cell->excess;
        differ     += fabsf(cell->excess) > 20;
        wide[0]    += blob_size(cell->blobs[0]);
        wide[1]    += blob_size(cell->blobs[1]);
        busy       += blob_size(cell->blobs[0] + cell->blobs[1] + cell->blobs[CENTRE]) >= 3;
        if (on_board(board, i % 8, i / 8))
            marked += BLOB_ONE + (int)luma(s, CENTRE, column * 8 + i % 8, row * 8 + i / 8);
    }
    speck->excess = (float)median(excesses, AREA);

    const double unrest = fmax(fmin(count_round(outliers, 0, column, row, 0),
                                    count_round(outliers, 1, column, row, 0)),
                               FFMIN(wide[0], wide[1]) * 9.0 / AREA);
    if (differ > 0.35 * AREA)
        return REJECTED_FLASH;
    if (2.5 * unrest > s->dirt * count_round(outliers, CENTRE, column, row, 0) ||
        busy > 0.33 * s->dirt * AREA)
        return REJECTED_UNREST;
    if (8 * count_marked(outliers, column, row) <
        count_round(outliers, CENTRE, column, row, marked))
        return REJECTED_FRAGMENT;
    for (int anchor = 1; anchor < AVDN_NEIGHBOURS; anchor++)
        if (flies(s, outliers, column, row, marked, anchor))
            return REJECTED_BALL;

    memcpy(speck->board, board, sizeof(speck->board));
    return NOT_REJECTED;
}

static int in_plane(int offset, int plane, int axis)
{
    const int shift = plane_shift(plane, axis);

    return whole_pixels(FFSIGN(offset) * ((abs(offset) + shift) >> shift));
}

double twin_predict(const DirtScene *s, const AvdnOutliers *outliers, int plane, int x, int y,
                    double *error)
{
    const AvdnOutliers *cell =
        &outliers[cell_at((x << plane_shift(plane, 0)) / 8, (y << plane_shift(plane, 1)) / 8)];
    double sum = 0, errors = 0, weights = 0;

    for (int i = 0; i < AVDN_NEIGHBOURS; i++) {
        const Point offset  = offset_of(&cell->matches[i]);
        const double weight = pow(cell->matches[i].error + 1, -4);
        const int at        = sample_at(plane, x + in_plane(offset.x, plane, 0),
                                        y + in_plane(offset.y, plane, 1));

        sum     += weight * s->pixels[s->centre + s->times[i]][at];
        errors  += weight * cell->matches[i].error;
        weights += weight;
    }
    *error = errors / weights;
    return sum / weights;
}

static int in_speck(const DirtScene *s, const AvdnOutliers *outliers, const AvdnSpeck *specks,
                    int x, int y, double *fill)
{
    int distance = INT_MAX, count = 0;
    double excess = 0, error;

    for (int v = y - 3; v <= y + 3; v++)
        for (int u = x - 3; u <= x + 3; u++)
            if (in_picture(u, v) && on_board(specks[cell_at(u / 8, v / 8)].board, u, v))
                distance = FFMIN(distance, FFMAX(abs(u - x), abs(v - y)));
    if (distance == INT_MAX)
        return 0;

    for (int i = 0; i < 9; i++) {
        const int column = x / 8 + i % 3 - 1, row = y / 8 + i / 3 - 1;
        const AvdnSpeck *speck =
            in_picture(column * 8, row * 8) ? &specks[cell_at(column, row)] : NULL;

        if (speck && (speck->board[0] || speck->board[1])) {
            excess += speck->excess;
            count++;
        }
    }
    *fill = twin_predict(s, outliers, 0, x, y, &error) + excess / FFMAX(count, 1);
    return fabs(luma(s, CENTRE, x, y) - *fill) > (distance <= 1 ? 1 : 2.5) * error;
}

/* How far a sample lies beyond all of two rows each way: above them if side is 1, below if -1. */
static double line_contrast(const DirtScene *s, int x, int y, int side)
{
    double least = INFINITY;

    for (int dy = -2; dy <= 2; dy++)
        if (dy)
            least = fmin(least, side * (luma(s, CENTRE, x, y) - luma(s, CENTRE, x, y + dy)));
    return least;
}

static double line_near(const DirtScene *s, int picture, const int *run, int count, Point from,
                        int side)
{
    double most = 0;

    for (int y = from.y - 3; y <= from.y + 3; y++) {
        double above = 0, below = 0;

        for (int i = 0; i < count; i++) {
            const int x = from.x + run[i];

            above += side * (luma(s, picture, x, y) - luma(s, picture, x, y - 2));
            below += side * (luma(s, picture, x, y) - luma(s, picture, x, y + 2));
        }
        most = fmax(most, fmin(above, below));
    }
    return most;
}

enum Line { NO_LINE, LINE_DROPOUT, LINE_LASTING };

static enum Line find_line(const DirtScene *s, const AvdnOutliers *outliers, int x, int y,
                           double *fill)
{
    *fill = (luma(s, CENTRE, x, y - 1) + luma(s, CENTRE, x, y + 1)) / 2;

    const int side      = luma(s, CENTRE, x, y) > *fill ? 1 : -1;
    const double margin = 1.5 * sigma_at(s->map, 0, x, y) + 10 / s->dirt;
    double sum = 0, like[2], beside = 0;
    int run[25], count = 0;

    if (line_contrast(s, x, y, side) <= margin)
        return NO_LINE;
    for (int dx = -12; dx <= 12; dx++) {
        if (in_picture(x + dx, y) && line_contrast(s, x + dx, y, side) > margin) {
            sum         += line_contrast(s, x + dx, y, side);
            run[count++] = dx;
        }
    }
    for (int i = 0; i < 2; i++) {
        const Point by    = whole(offset_of(&outliers[cell_at(x / 8, y / 8)].matches[i]));
        const Point aside = { x, i ? y + 5 : y - 5 };

        like[i] = fmax(line_near(s, i, run, count, (Point){ x + by.x, y + by.y }, side),
                       line_near(s, i, run, count, (Point){ x, y }, side));
        beside  = fmax(beside, line_near(s, CENTRE, run, count, aside, side));
    }
    if (count < 11)
        return NO_LINE;
    return fmin(like[0], like[1]) > 0.3 * sum                ? LINE_LASTING :
           fmax(fmax(like[0], like[1]), beside) <= 0.3 * sum ? LINE_DROPOUT : NO_LINE;
}

static int is_hot(const DirtScene *s, int x, int y, double *fill)
{
    const double own = luma(s, CENTRE, x, y);
    double low = INFINITY, high = -INFINITY, means[2] = { 0 }; /* of the corners, and the sides */

    for (int i = 0; i < 9; i += i == 3 ? 2 : 1) {
        const double code = luma(s, CENTRE, mirror(x + i % 3 - 1, plane_width(0)),
                                 mirror(y + i / 3 - 1, plane_height(0)));

        low           = fmin(low, code);
        high          = fmax(high, code);
        means[i % 2] += code / 4;
    }
    *fill = means[1];

    const double peak = fmax(own - high, low - own), sigma = sigma_at(s->map, 0, x, y);
    return peak >= fmax(3 * sigma + 24 / s->dirt, 1.5 * (high - low) / s->dirt) &&
           (means[1] - means[0]) * FFSIGN(own - *fill) <= 0.1 * s->dirt * peak + sigma &&
           sigma > 0 &&
           fmax(fabs(luma(s, 0, x, y) - own), fabs(luma(s, 1, x, y) - own)) <= peak / 2;
}

enum Defect twin_fill(const DirtScene *s, const AvdnOutliers *outliers, const AvdnSpeck *specks,
                      int x, int y, double *fill)
{
    const enum Line line = find_line(s, outliers, x, y, fill);

    if (line == LINE_DROPOUT)
        return DEFECT_DROPOUT;
    if (line == NO_LINE && in_speck(s, outliers, specks, x, y, fill))
        return DEFECT_SPECK;
    return is_hot(s, x, y, fill) ? DEFECT_HOT : NO_DEFECT;
}
