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
 * Each row of the table of stages says just what its stage uses.
 */

#include "libavfilter/avdenoise/schedule/stages.h"

#include "libavfilter/avdenoise/stages/motion/motion.h"

#include "bench.h"
#include "options.h"
#include "orders.h"
#include "spy.h"

#define MAX_ROWS 64

typedef struct Uses {
    int      before, after;
    unsigned around, reads, writes;
} Uses;

static AvdnSlots slots;
static Uses all[MAX_ROWS];
static Uses *uses; ///< of the row that runs

static void note_use(const struct AvdnUse *use, int slot, int kind)
{
    if (slot == slots.centre) {
        uses->reads  |= (unsigned)!!use->read << kind;
        uses->writes |= (unsigned)!!use->written << kind;
    } else {
        uses->around |= 1u << kind;
        uses->before  = FFMAX(uses->before, slots.centre - slot);
        uses->after   = FFMAX(uses->after, slot - slots.centre);
    }
}

static void note_uses(const AvdnHazards *hazards)
{
    for (int i = 0; i < hazards->nb_uses; i++)
        for (int slot = 0; slot < slots.nb_real; slot++)
            for (int kind = 0; kind < AVDN_NB_BUFFERS; kind++)
                if (slots.pictures[slot]->buffers[kind] &&
                    slots.pictures[slot]->buffers[kind]->data == hazards->uses[i].buffer)
                    note_use(&hazards->uses[i], slot, kind);
}

static AvdnSlots slots_at(enum AvdnMoment moment)
{
    if (moment >= AVDN_CENTRE)
        return bench_slots(2 * bench.plan.radius + 1, bench.plan.radius);
    return moment == AVDN_ARRIVED || moment == AVDN_JOINING ? bench_slots(2, 1) : bench_slots(1, 0);
}

static void run_row(const AvdnStage *row, const AvdnSettings *settings)
{
    const AvdnStage table[] = { *row, { NULL } };
    const int in_sweeps     = row->when == AVDN_JOINING || row->when == AVDN_CENTRE;
    AvdnStages stages;

    ck_assert_int_eq(ff_avdn_stages_init(&stages, &bench.shared, table, settings), 0);
    for (int i = 0; i < (in_sweeps ? bench.plan.nb_sweeps : 1); i++) {
        const AvdnSweep *sweep = in_sweeps ? &bench.plan.sweeps[i] : NULL;
        AvdnPicture *centre;

        slots            = slots_at(row->when);
        centre           = ff_avdn_centre(&slots);
        centre->settings = *settings;
        for (int slot = 0; slot < slots.nb_real; slot++)
            slots.pictures[slot]->summary = (AvdnSummary) { .variance = 100 * 100, .hash = slot };
        if (row->when < AVDN_CENTRE)
            av_buffer_unref(&centre->buffers[AVDN_TRACKS]);
        ck_assert_int_eq(ff_avdn_stages_run(&stages, row->when, sweep, &slots), 0);
        if (row->makes_sweep)
            ck_assert_int_eq(ff_avdn_stages_finish(&stages, sweep, centre), 0);
    }
    bench_download(bench.shared.changed); /* waits, before the buffers of the stage go */
    ff_avdn_stages_uninit(&stages);
}

static void expect_mask(const AvdnStage *row, const char *what, unsigned used, unsigned declared)
{
    ck_assert_msg(used == declared, "%s %s the buffers %#x, and its row says %#x", row->name, what,
                  used, declared);
}

START_TEST(every_row_says_what_its_stage_uses)
{
    static const char *const choices[] = {
        "preset=slow:dirt=1:flicker=1:temporal=1",
        "algo=nlmhq:motion=direct",
        "shrink=hard:mismatch=1",
    };
    const int radius = make_plan("", AV_PIX_FMT_YUV420P, 64, 48, -1).radius;

    for (int i = 0; i < FF_ARRAY_ELEMS(choices); i++) {
        AvdnOptions options = parse_options(choices[i]);

        bench_open("", choices[i], AV_PIX_FMT_YUV420P, 64, 48, -1);
        spy_on_dispatch(note_uses);

        const AvdnSettings settings = ff_avdn_settings(&options, &bench.plan.format);
        const AvdnSteering *steering = start_steering();
        AvdnMotion motion;

        ck_assert_int_eq(ff_avdn_motion_init(&motion, &bench.shared), 0);
        for (int row = 0; ff_avdn_stage_table[row].name; row++) {
            ck_assert_int_lt(row, MAX_ROWS);
            uses                  = &all[row];
            bench.shared.steering = steering;
            bench.shared.motion   = &motion;
            run_row(&ff_avdn_stage_table[row], &settings);
        }
        ff_avdn_motion_uninit(&motion);
        bench_close();
        av_opt_free(&options);
    }

    uses = all;
    for (const AvdnStage *row = ff_avdn_stage_table; row->name; row++, uses++) {
        /* What a dispatch writes, it may read a little of without saying so. */
        expect_mask(row, "reads", uses->reads | row->writes, row->needs.reads | row->writes);
        expect_mask(row, "writes", uses->writes, row->writes);
        expect_mask(row, "uses of other pictures", uses->around, row->needs.around);
        ck_assert_msg(uses->before == FFMIN(row->needs.before, radius) &&
                      uses->after == FFMIN(row->needs.after, radius),
                      "%s uses %d pictures before its own and %d after", row->name, uses->before,
                      uses->after);
    }
}
END_TEST

SUITE(stage_table)
{
    tcase_add_test(add_case(suite, "stage_table", NULL), every_row_says_what_its_stage_uses);
}
