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
 * The two group kernels, against a sorted list of all candidates; and the tracks that they follow.
 */

#include <stdlib.h>

#include "libavfilter/avdenoise/stages/collab/collab.h"

#include "guides.h"
#include "members.h"
#include "numbers.h"
#include "orders.h"
#include "samples.h"
#include "statistics.h"
#include "vectors.h"

#define MAX_SIZE       64
#define MAX_CANDIDATES 256

/* Times the variance of the noise. */
#define MAX_MISMATCH 64

static const struct {
    enum AVPixelFormat pix_fmt;
    int                width, height;
    const char        *options;
} cases[] = {
    { AV_PIX_FMT_YUV420P,   45, 27, "step=4:radius=4:search=3:refine=0:mismatch=0"               },
    { AV_PIX_FMT_YUV422P12, 45, 27, "step=3:radius=1:search=3:refine=2:mismatch=1:grouping=best" },
    { AV_PIX_FMT_YUV444P16, 45, 8,  "step=8:radius=2:search=0:refine=1:mismatch=10"              },
    { AV_PIX_FMT_YUV420P12, 45, 16, "step=1:radius=6:search=1:refine=0:mismatch=1"               },
    { AV_PIX_FMT_YUV420P,   53, 43, "step=5:radius=4:search=1:preset=fast"                       },
};

typedef struct Candidate {
    Member member;
    int    filler; ///< only takes a place that the others leave empty
    int    distance;
    int    turn;   ///< of its slot: the oldest is first, and the centre last
} Candidate;

typedef struct Search {
    const AvdnSlots *slots;
    const uint8_t     *guides[AVDN_MAX_SLOTS];
    const AvdnVector  *tracks;
    Tensor             map;
    int                plane;
    int                origin[2];

    Candidate all[MAX_CANDIDATES];
    int       nb_all;
    Candidate ranked[MAX_CANDIDATES]; ///< along a track, only the closest of each slot
    int       nb_ranked;
} Search;

static int guide_pixel(const Search *s, int slot, const int corner[2], int i)
{
    const int level = !plane_shift(s->plane, 0) ? 0 : plane_shift(s->plane, 1) ? 1 : AVDN_LEVELS;

    return s->guides[slot][guide_at(level, corner[0] + i % AVDN_PATCH, corner[1] + i / AVDN_PATCH)];
}

static int last_start(const Search *s, int axis)
{
    return (axis ? plane_height(s->plane) : plane_width(s->plane)) - AVDN_PATCH;
}

static void add_square(Search *s, Member middle, int reach, double error)
{
    const int centre  = s->slots->centre;
    const int spatial = middle.slot == centre;
    const int track   = bench.plan.grouping == AVDN_GROUPING_TRACK;
    Candidate closest = { .distance = INT_MAX };

    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const int x = middle.position[0] + dx, y = middle.position[1] + dy;
            Candidate c = { middle, spatial && track, 0, spatial ? AVDN_MAX_SLOTS : middle.slot };

            if (x < 0 || y < 0 || x > last_start(s, 0) || y > last_start(s, 1) ||
                (spatial && !dx && !dy))
                continue;
            c.member.position[0] = x;
            c.member.position[1] = y;
            if (dx || dy)
                c.member.phase[0] = c.member.phase[1] = UNSHIFTED;
            for (int i = 0; i < AVDN_COEFFS; i++)
                c.distance += square(guide_pixel(s, centre, s->origin, i) -
                                     guide_pixel(s, middle.slot, c.member.position, i));

            if (bench.plan.span > 1 && s->slots->nb_real >= AVDN_MEMBERS && !spatial)
                c.distance = lrint(1024 * error);

            s->all[s->nb_all++] = c;
            if (spatial || !track)
                s->ranked[s->nb_ranked++] = c;
            else if (c.distance < closest.distance)
                closest = c;
        }
    }
    if (closest.distance < INT_MAX)
        s->ranked[s->nb_ranked++] = closest;
}

static void add_neighbour(Search *s, int slot)
{
    const Vector vector =
        nearest_vector(s->tracks, slot, s->plane, s->origin[0] + 4, s->origin[1] + 4);
    const int x           = (s->origin[0] + 4) << plane_shift(s->plane, 0);
    const int y           = (s->origin[1] + 4) << plane_shift(s->plane, 1);
    const double variance = square(sigma_at(s->map, 0, x, y));
    const double trust =
        confidence(vector, variance * s->slots->pictures[s->slots->centre]->guide_noise);
    const double mismatch =
        M_PI_2 * square(MISMATCH_LIMIT * bench.plan.sweeps[0].mismatch) * (1 - trust) / (1 + trust);
    Member member = {
        slot, .light = vector.light, .mismatch = fmin(mismatch, MAX_MISMATCH * variance),
    };

    for (int axis = 0; axis < 2; axis++) {
        const int whole  = whole_pixels(vector.offset[axis]);
        const int target = s->origin[axis] + whole;

        member.position[axis] = av_clip(target, 0, last_start(s, axis));
        member.phase[axis]    = UNSHIFTED;
        member.astray        |= abs(member.position[axis] - target) > AVDN_PATCH / 2;
        if (member.position[axis] == target)
            member.phase[axis] += vector.offset[axis] - whole * AVDN_SUBPEL;
    }
    if (bench.plan.grouping == AVDN_GROUPING_TRACK || trust >= MIN_CONFIDENCE)
        add_square(s, member, bench.plan.refine, vector.error);
}

static int by_rank(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;

    return a->filler != b->filler     ? a->filler - b->filler :
           a->distance != b->distance ? a->distance - b->distance : a->turn - b->turn;
}

/* Halves may swap two that are nearly as close, but a perfect match is exact in them too. */
static int ranks_as(const Candidate *a, const Candidate *b)
{
    const double doubt = 2 * match_precision() * b->distance;

    return doubt ? a->filler == b->filler && abs(a->distance - b->distance) <= doubt :
                   !by_rank(a, b);
}

static int same_patch(const Member *a, const Member *b)
{
    return a->slot == b->slot && a->position[0] == b->position[0] &&
           a->position[1] == b->position[1];
}

static int same_member(const Member *a, const Member *b)
{
    return same_patch(a, b) && a->phase[0] == b->phase[0] && a->phase[1] == b->phase[1] &&
           a->astray == b->astray && a->light == b->light &&
           fabs(a->mismatch - b->mismatch) <= 1e-3 + b->mismatch / 16;
}

static const Candidate *find_candidate(const Search *s, const Member *member)
{
    for (int i = 0; i < s->nb_all; i++)
        if (same_member(member, &s->all[i].member))
            return &s->all[i];
    return NULL;
}

#define WHERE      "plane %d, group at %d,%d: "
#define WHERE_ARGS s->plane, s->origin[0], s->origin[1]

/* Equally close patches of one slot may come in any order. */
static void check_group(Search *s, const Group *group)
{
    const Member reference = { s->slots->centre,
                               { s->origin[0], s->origin[1] },
                               { UNSHIFTED, UNSHIFTED } };

    s->nb_all = s->nb_ranked = 0;
    add_square(s, reference, bench.plan.search, 0);
    for (int slot = 0; slot < s->slots->nb_real; slot++)
        if (slot != reference.slot)
            add_neighbour(s, slot);
    qsort(s->ranked, s->nb_ranked, sizeof(*s->ranked), by_rank);

    const int repeats = AVDN_MEMBERS >> av_log2(FFMIN(1 + s->nb_ranked, AVDN_MEMBERS));

    EXPECT_NEAR(group->repeats, repeats, 0, WHERE "repeats", WHERE_ARGS);
    EXPECT(same_member(&group->members[0], &reference), WHERE "the reference is not first",
           WHERE_ARGS);

    for (int i = 1; i < AVDN_MEMBERS; i++) {
        const Member *m = &group->members[i];

        if (i % repeats) {
            EXPECT(same_member(m, m - 1), WHERE "member %d is no repeat", WHERE_ARGS, i);
            continue;
        }

        const Candidate *found = find_candidate(s, m), *due = &s->ranked[i / repeats - 1];

        EXPECT(found, WHERE "member %d, slot %d at %d,%d phase %d,%d mismatch %g, is no candidate",
               WHERE_ARGS, i, m->slot, m->position[0], m->position[1], m->phase[0], m->phase[1],
               m->mismatch);
        EXPECT(ranks_as(found, due), WHERE "member %d is from slot %d at distance %d, not %d at %d",
               WHERE_ARGS, i, m->slot, found->distance, due->member.slot, due->distance);
        for (int j = 0; j < i; j++)
            EXPECT(!same_patch(m, &group->members[j]), WHERE "member %d comes twice", WHERE_ARGS,
                   i);
    }
}

static void check_steadied(const AvdnVector *steadied, const AvdnVector *tracks, int slot,
                           int column, int row)
{
    const Vector own = block_vector(tracks, 0, slot, column, row);
    const Vector got = block_vector(steadied, 0, slot, column, row);
    double sums[2] = { 0 }, totals[2] = { 0 };

    for (int i = 0; i < 9; i++) {
        const int x         = av_clip(column + i % 3 * 2 - 2, 0, block_count(0, 0) - 1);
        const int y         = av_clip(row + i / 3 * 2 - 2, 0, block_count(0, 1) - 1);
        const Vector other  = block_vector(tracks, 0, slot, x, y);
        double distance     = 0;

        for (int axis = 0; axis < 2; axis++)
            distance += square(other.offset[axis] - own.offset[axis]) / (36 + 8 * own.doubts[axis]);
        for (int axis = 0; axis < 2; axis++) {
            const double weight = exp(-distance) / (other.doubts[axis] + (i == 4 ? 0 : 3));

            sums[axis]   += weight * other.offset[axis];
            totals[axis] += weight;
        }
    }
    for (int axis = 0; axis < 2; axis++)
        EXPECT_NEAR(got.offset[axis], sums[axis] / totals[axis], 0.51,
                    "slot %d, block %d,%d: axis %d", slot, column, row, axis);
    EXPECT(got.error == own.error && got.light == own.light, "slot %d, block %d,%d has changed",
           slot, column, row);
}

static void check_groups(AvdnCollab *collab, enum Content content, int nb_real)
{
    bench_trial("%s content, %d real frames", content_names[content], nb_real);

    const int step      = bench.plan.steps[0];
    const int offset[2] = { random_int(0, step - 1), random_int(0, step - 1) };
    AvdnSlots slots = bench_slots(nb_real, random_int(0, nb_real - 1));
    AvdnPicture *centre = slots.pictures[slots.centre];
    Search *s           = bench_alloc(sizeof(*s));

    centre->summary = (AvdnSummary){ .hash = offset[0] | offset[1] << 8, .variance = 36 };
    slots.pictures[slots.centre]->guide_noise = 0.5;
    s->slots = &slots;
    s->map   = put_map(centre, make_map(6, 0.1));

    const AvdnVector *tracks = put_tracks(&slots, 60, 200);

    for (int slot = 0; slot < nb_real; slot++)
        s->guides[slot] = put_guide(slots.pictures[slot], make_pixels(content));
    ck_assert_int_eq(ff_avdn_collab.filter(collab, &slots), 0);

    s->tracks = bench_download(collab->steadied);
    for (int slot = 0; slot < nb_real; slot++)
        FOR_BLOCKS(0, column, row)
            if (slot != slots.centre)
                check_steadied(s->tracks, tracks, slot, column, row);

    for (s->plane = 0; s->plane < 2; s->plane++) {
        const AvdnMember *packed = bench_download(collab->members[s->plane]);
        int lefts[MAX_SIZE], tops[MAX_SIZE];
        const int columns = grid_starts(lefts, plane_width(s->plane), step, offset[0]);
        const int rows    = grid_starts(tops, plane_height(s->plane), step, offset[1]);

        for (int i = 0; i < columns * rows; i++) {
            const Group group = unpack_group(packed + i * AVDN_MEMBERS);

            s->origin[0] = lefts[i % columns];
            s->origin[1] = tops[i / columns];
            check_group(s, &group);
        }
    }
}

START_TEST(a_group_holds_the_closest_candidates_in_order)
{
    AvdnCollab collab;

    bench_open("steady group group_track", cases[_i].options, cases[_i].pix_fmt, cases[_i].width,
               cases[_i].height, -1);
    start_steering();
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, bench.plan.sweeps), 0);

    const int nb_slots = 2 * bench.plan.radius + 1;

    for (int content = 0; content < NB_CONTENTS; content++)
        check_groups(&collab, content, nb_slots);
    for (int nb_real = 1; nb_real < nb_slots; nb_real++)
        check_groups(&collab, nb_real % NB_CONTENTS, nb_real);

    ff_avdn_collab.uninit(&collab);
    bench_close();
}
END_TEST

/* One point has the noise, in one plane. Returns the groups that were left out in it. */
static int count_left_out(AvdnCollab *collab, int plane, double sigma, double pinned)
{
    const AvdnSlots slots = bench_slots(2 * bench.plan.radius + 1, bench.plan.radius);
    const Tensor orders   = put_orders(bench.shared.steering, 0);
    double *own           = point_at(orders, 2, 2) + !!plane * AVDN_ORDERS * AVDN_CHANNELS;
    int count             = 0;

    own[AVDN_ORDER_NOISE * AVDN_CHANNELS] = (2 * log2(sigma) - 3 - !!plane) / 4;
    own[AVDN_ORDER_CONTROLS * AVDN_CHANNELS + AVDN_CONTROL_BALANCE] = plane == 1 ? -1 : 1;
    put_tensor(bench.shared.steering->network.output, orders);
    ff_avdn_centre(&slots)->settings.sigma[plane > 0] = (float)pinned;
    ck_assert_int_eq(ff_avdn_collab.filter(collab, &slots), 0);

    const AvdnMember *packed = bench_download(collab->members[plane > 0]);
    const AvdnGrid grid      = collab->grids[plane > 0];

    for (int i = 0; i < grid.count[0] * grid.count[1]; i++)
        count += packed[i * AVDN_MEMBERS].position == AVDN_LEFT_OUT;
    return count;
}

/* At a step of 8, two rows of luma have the point among their four, and one of chroma. */
START_TEST(only_clean_rows_of_groups_are_left_out)
{
    AvdnCollab collab;

    bench_open("group_track", "step=8", AV_PIX_FMT_YUV420P, 64, 64, -1);
    start_steering();
    ck_assert_int_eq(ff_avdn_collab.init(&collab, &bench.shared, bench.plan.sweeps), 0);

    for (int plane = 0; plane < 3; plane++) {
        const int side = plane ? 4 : 8, reached = plane ? 1 : 2;

        ck_assert_int_eq(count_left_out(&collab, plane, 0.19, 0), side * side);
        ck_assert_int_eq(count_left_out(&collab, plane, 0.21, 0), side * (side - reached));
        ck_assert_int_eq(count_left_out(&collab, plane, 0.19, 3), 0);
    }
    ff_avdn_collab.uninit(&collab);
    bench_close();
}
END_TEST

SUITE(group)
{
    tcase_add_test(add_case(suite, "group_clean", NULL), only_clean_rows_of_groups_are_left_out);
    tcase_add_loop_test(add_case(suite, "group", NULL),
                        a_group_holds_the_closest_candidates_in_order, 0, FF_ARRAY_ELEMS(cases));
}
