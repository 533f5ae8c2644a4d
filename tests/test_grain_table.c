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
 * The entries of a grain table, and what is left on disk.
 */

#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavfilter/avfilter.h"
#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/avutil.h"
#include "libavutil/log.h"
#include "libavutil/random_seed.h"

#include "libavfilter/avdenoise/grain/table.h"
#include "filter/graph.h"
#include "suites.h"

#define PATH        "grain.tbl"
#define OLD_TABLE   "filmgrn1\n"
#define MAX_ENTRIES 8
#define FRAME       400000 ///< at 25 fps, in the table's unit

typedef struct Entry {
    int64_t start, end;
    int     apply;
    int     nb_points[3];
    int     darkest;  ///< the first point of luma
    double  sigma[3]; ///< at the last point, if the noise is white
} Entry;

static char folder[32];
static AvdnPlan plan;
static AvdnGrainOutput output;
static AvdnGrainTable *table;
static Entry entries[MAX_ENTRIES];

static void set_plan(enum AVPixelFormat format, int algo, int planes)
{
    const AvdnOptions options = { .algo = algo, .planes = planes };

    ck_assert_int_eq(ff_avdn_plan_init(NULL, &plan, &options, format, 64, 64, -1), 0);
}

static void setup(void)
{
    snprintf(folder, sizeof(folder), "/tmp/avdenoise-%08" PRIx32, av_get_random_seed());
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    ck_assert_int_eq(chdir(folder), 0);
    av_log_set_level(AV_LOG_QUIET);
    output = (AvdnGrainOutput) { 0 };
    set_plan(AV_PIX_FMT_YUV420P, AVDN_ALGO_COLLAB, 7);
}

/* Fails if a temporary file is left. */
static void teardown(void)
{
    ff_avdn_grain_free(&table);
    remove(PATH);
    ck_assert_int_eq(rmdir(folder), 0);
}

static int create(const char *path)
{
    output.path = (char *)path;
    return ff_avdn_grain_create(&table, NULL, &output, &plan, (AVRational) { 1, 1000 },
                                (AVRational) { 25, 1 });
}

static AvdnGrainFrame frame_at(int64_t pts, int cut)
{
    return (AvdnGrainFrame) {
        .pts = pts, .cut = cut, .enabled = 1, .settings = { .strength = { 1, 1 }, .grain_gain = 1 },
    };
}

/* Adds white noise of this sigma in Y, half of it in U and a quarter in V. */
static void add(AvdnGrainFrame frame, float sigma)
{
    AvdnNoise noise[3];

    for (int p = 0; p < 3; p++) {
        noise[p].variance = sigma * sigma / (1 << 2 * p);
        for (int k = 0; k < AVDN_COEFFS; k++)
            noise[p].spectrum[k] = 1;
        for (int i = 0; i < AVDN_NOISE_BINS; i++)
            noise[p].curve[i] = noise[p].variance;
    }
    frame.noise = noise;
    ck_assert_int_eq(ff_avdn_grain_add(table, &frame), 0);
}

static void expect_word(FILE *file, const char *expected)
{
    char word[16];

    ck_assert_int_eq(fscanf(file, "%15s ", word), 1);
    ck_assert_str_eq(word, expected);
}

static int64_t read_number(FILE *file, int64_t least, int64_t most)
{
    int64_t value;

    ck_assert_int_eq(fscanf(file, "%" SCNd64 " ", &value), 1);
    ck_assert_int_ge(value, least);
    ck_assert_int_le(value, most);
    return value;
}

/* The order is that of libaom's parser, and the ranges are those of AV1's syntax. */
static void read_entry(FILE *file, Entry *entry)
{
    static const char *const points[] = { "sY", "sCb", "sCr" };
    static const char *const taps[]   = { "cY", "cCb", "cCr" };
    static const int fixed[]          = { 0, 1, 128, 192, 256, 128, 192, 256 };
    int shift;

    *entry = (Entry){ 0 };
    expect_word(file, "E");
    entry->start = read_number(file, 0, INT64_MAX - 1);
    entry->end   = read_number(file, entry->start + 1, INT64_MAX);
    entry->apply = read_number(file, 0, 1);
    read_number(file, 1, INT16_MAX);
    read_number(file, 1, 1);

    expect_word(file, "p");
    read_number(file, 3, 3);
    read_number(file, 6, 9);
    shift  = read_number(file, 0, 3);
    shift += read_number(file, 8, 11);
    for (int i = 0; i < FF_ARRAY_ELEMS(fixed); i++)
        read_number(file, fixed[i], fixed[i]);

    for (int p = 0; p < 3; p++) {
        expect_word(file, points[p]);
        entry->nb_points[p] = read_number(file, 0, p ? 10 : 14);
        for (int i = 0, x = -1; i < entry->nb_points[p]; i++) {
            x               = read_number(file, x + 1, 255);
            entry->sigma[p] = ldexp(32 * read_number(file, 0, 255), -shift);
            if (!p && !i)
                entry->darkest = x;
        }
    }
    for (int p = 0; p < 3; p++) {
        expect_word(file, taps[p]);
        for (int i = 0; i < 24 + !!p; i++)
            read_number(file, -128, 127);
    }
}

/* Reads the entries, which must leave no time out. */
static int read_entries(const char *path)
{
    FILE *file = fopen(path, "r");
    int count  = 0;

    ck_assert_ptr_nonnull(file);
    expect_word(file, "filmgrn1");
    for (int64_t time = 0; time < INT64_MAX; time = entries[count++].end) {
        ck_assert_int_lt(count, MAX_ENTRIES);
        read_entry(file, &entries[count]);
        ck_assert_int_eq(entries[count].start, time);
    }
    ck_assert(feof(file));
    fclose(file);
    return count;
}

static int read_table(void)
{
    return read_entries(PATH);
}

static int finish(int ended)
{
    ck_assert_int_eq(ff_avdn_grain_finish(&table, ended), 0);
    return read_table();
}

static void expect_sigmas(int index, double y, double u, double v)
{
    ck_assert_double_eq_tol(entries[index].sigma[0], y, 0.05);
    ck_assert_double_eq_tol(entries[index].sigma[1], u, 0.05);
    ck_assert_double_eq_tol(entries[index].sigma[2], v, 0.05);
    ck_assert_int_eq(entries[index].apply, y + u + v > 0);
}

static void write_file(const char *text)
{
    FILE *file = fopen(PATH, "w");

    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

static void expect_only(const char *text)
{
    struct stat status;
    glob_t names;

    ck_assert_int_eq(stat(PATH, &status), 0);
    ck_assert_int_eq(status.st_size, strlen(text));
    ck_assert_int_eq(glob("*", 0, NULL, &names), 0);
    ck_assert_int_eq(names.gl_pathc, 1);
    globfree(&names);
}

START_TEST(each_scene_has_its_mean_variance)
{
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 1);
    add(frame_at(40, 0), 7);
    add(frame_at(80, 1), 0);
    add(frame_at(120, 1), 12);

    ck_assert_int_eq(finish(1), 3);
    expect_sigmas(0, 5, 2.5, 1.25);
    expect_sigmas(1, 0, 0, 0);
    expect_sigmas(2, 12, 6, 3);
}
END_TEST

static const struct {
    int64_t pts[3];
    int64_t start; ///< of a scene that begins with the last frame
} timings[] = {
    { { 0, 40, 80 },                                      3 * FRAME / 2 },
    { { 5000, 5040, 5080 },                               3 * FRAME / 2 },
    { { -80, -40, 0 },                                    3 * FRAME / 2 },
    { { 0, 40, 440 },                                     6 * FRAME     },
    { { 0, 0, 0 },                                        3 * FRAME / 2 },
    { { 900, 100, 220 },                                  5 * FRAME / 2 },
    { { AV_NOPTS_VALUE, 700, 820 },                       5 * FRAME / 2 },
    { { AV_NOPTS_VALUE, AV_NOPTS_VALUE, AV_NOPTS_VALUE }, 3 * FRAME / 2 },
};

START_TEST(time_runs_from_the_first_frame)
{
    ck_assert_int_eq(create(PATH), 0);
    for (int i = 0; i < 3; i++)
        add(frame_at(timings[_i].pts[i], i != 1), 4);

    ck_assert_int_eq(finish(1), 2);
    ck_assert_int_eq(entries[1].start, timings[_i].start);
}
END_TEST

START_TEST(only_what_was_removed_is_put_back)
{
    static const float strengths[][2] = { { 1, 1 }, { 3, 2 }, { 0, 1 }, { 1, 0 }, { 0.5f, 1 },
                                          { 1, 1 } };

    ck_assert_int_eq(create(PATH), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(strengths); i++) {
        AvdnGrainFrame frame = frame_at(40 * i, 0);

        memcpy(frame.settings.strength, strengths[i], sizeof(*strengths));
        frame.enabled = i < 5;
        add(frame, 8);
    }

    ck_assert_int_eq(finish(1), 5);
    expect_sigmas(0, 8, 4, 2);
    expect_sigmas(1, 0, 4, 2);
    expect_sigmas(2, 8, 0, 0);
    ck_assert_double_eq_tol(entries[3].sigma[0], 3.5, 1);
    expect_sigmas(4, 0, 0, 0);
}
END_TEST

START_TEST(gain_and_keep_scale_the_grain)
{
    AvdnGrainFrame frame = frame_at(AV_NOPTS_VALUE, 0);

    ck_assert_int_eq(create(PATH), 0);
    frame.settings.grain_gain = 0.5f;
    add(frame, 8);
    frame.settings.grain_gain = 1;
    frame.settings.keep       = 0.6f;
    frame.range               = AVCOL_RANGE_JPEG;
    add(frame, 10);

    ck_assert_int_eq(finish(1), 2);
    expect_sigmas(0, 4, 2, 1);
    expect_sigmas(1, 8, 4, 2);
    ck_assert_int_eq(entries[0].darkest, 17);
    ck_assert_int_eq(entries[1].darkest, 1);
}
END_TEST

/* A long clean card, and then scenes of a film. */
static void add_film(void)
{
    static const struct {
        int frames;
        float sigma;
    } scenes[] = {
        { 20, 0.2f }, { 1, 16 }, { 6, 6 }, { 3, 4 },
    };

    for (int scene = 0; scene < FF_ARRAY_ELEMS(scenes); scene++)
        for (int i = 0; i < scenes[scene].frames; i++)
            add(frame_at(AV_NOPTS_VALUE, !i), scenes[scene].sigma);
}

START_TEST(a_single_entry_is_typical_of_the_film)
{
    output.single = 1;
    ck_assert_int_eq(create(PATH), 0);
    add_film();

    ck_assert_int_eq(finish(1), 1);
    expect_sigmas(0, 6, 3, 1.5);
}
END_TEST

/* Removes the list and these tables, so that the teardown finds any other. */
static void expect_zones(const char *list, const char *const *tables, const double *sigmas,
                         int count)
{
    FILE *file     = fopen(PATH ".zones", "r");
    char text[256] = { 0 };

    ck_assert_ptr_nonnull(file);
    ck_assert_int_gt(fread(text, 1, sizeof(text) - 1, file), 0);
    fclose(file);
    ck_assert_str_eq(text, list);
    ck_assert_int_eq(remove(PATH ".zones"), 0);

    for (int i = 0; i < count; i++) {
        ck_assert_int_eq(read_entries(tables[i]), 1);
        expect_sigmas(0, sigmas[i], sigmas[i] / 2, sigmas[i] / 4);
        ck_assert_int_eq(remove(tables[i]), 0);
    }
}

START_TEST(zones_name_a_table_for_each_scene)
{
    static const char *const tables[] = { PATH ".000000", PATH ".000021", PATH ".000027" };
    static const double sigmas[]      = { 0.2, 6, 4 };

    output.zones = AVDN_ZONES_SVT_AV1;
    ck_assert_int_eq(create("a " PATH), AVERROR(EINVAL));

    /* The second run replaces the files of the first. */
    for (int run = 0; run < 2; run++) {
        ck_assert_int_eq(create(PATH), 0);
        add_film();
        ck_assert_int_eq(finish(1), 4);
    }

    expect_zones("0 21 svt-av1 --fgs-table " PATH ".000000\n"
                 "21 27 svt-av1 --fgs-table " PATH ".000021\n"
                 "27 30 svt-av1 --fgs-table " PATH ".000027\n", tables, sigmas, 3);
}
END_TEST

/* Av1an aborts on a zone of one frame. */
START_TEST(lone_frames_join_a_zone_at_either_end)
{
    static const char *const tables[] = { PATH ".000000", PATH ".000004" };
    static const double sigmas[]      = { 6, 4 };
    static const float film[]         = { 16, 6, 6, 6, 4, 4, 12, 16 };

    output.zones = AVDN_ZONES_AOM;
    ck_assert_int_eq(create(PATH), 0);
    for (int i = 0; i < FF_ARRAY_ELEMS(film); i++)
        add(frame_at(40 * (int64_t)i, i && film[i] != film[i - 1]), film[i]);
    ck_assert_int_eq(finish(1), 5);

    expect_zones("0 4 aom --film-grain-table=" PATH ".000000\n"
                 "4 8 aom --film-grain-table=" PATH ".000004\n", tables, sigmas, 2);
}
END_TEST

START_TEST(zones_replace_no_other_file)
{
    static const char other[] = "0 100 svt-av1 --crf 20\n";

    output.zones = AVDN_ZONES_AOM;
    write_file(other);
    ck_assert_int_eq(rename(PATH, PATH ".zones"), 0);
    ck_assert_int_eq(create(PATH), AVERROR(EINVAL));

    ck_assert_int_eq(rename(PATH ".zones", PATH ".000021"), 0);
    ck_assert_int_eq(create(PATH), 0);
    add_film();
    ck_assert_int_eq(ff_avdn_grain_finish(&table, 1), AVERROR(EINVAL));
    ck_assert_int_eq(rename(PATH ".000021", PATH), 0);
    expect_only(other);
}
END_TEST

START_TEST(copied_planes_get_none)
{
    set_plan(AV_PIX_FMT_P010, AVDN_ALGO_COLLAB, _i);
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 8);

    ck_assert_int_eq(finish(1), 1);
    expect_sigmas(0, _i & 1 ? 8 : 0, _i & 2 ? 4 : 0, _i & 4 ? 2 : 0);
}
END_TEST

START_TEST(grey_has_no_chroma_and_survives_overflow)
{
    set_plan(AV_PIX_FMT_GRAYF32, AVDN_ALGO_NLMHQ, 7);
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 8);
    add(frame_at(40, 1), INFINITY);
    add(frame_at(80, 0), NAN);

    ck_assert_int_eq(finish(1), 2);
    ck_assert_int_eq(entries[0].nb_points[1] + entries[0].nb_points[2], 0);
    expect_sigmas(0, 8, 0, 0);
    expect_sigmas(1, 0, 0, 0);
}
END_TEST

START_TEST(rgb_and_nlm_are_refused)
{
    set_plan(AV_PIX_FMT_GBRP, AVDN_ALGO_COLLAB, 7);
    ck_assert_int_eq(create(PATH), AVERROR(EINVAL));
    set_plan(AV_PIX_FMT_YUV420P, AVDN_ALGO_NLM, 7);
    ck_assert_int_eq(create(PATH), AVERROR(EINVAL));
}
END_TEST

START_TEST(bad_paths_fail_at_once)
{
    ck_assert_int_eq(create("missing/" PATH), AVERROR(ENOENT));
    ck_assert_int_eq(create(""), AVERROR(ENOENT));
    ck_assert_int_eq(create("."), AVERROR(EINVAL));

    ck_assert_int_eq(mkfifo(PATH, 0600), 0);
    ck_assert_int_eq(create(PATH), AVERROR(EINVAL));
    ck_assert_int_eq(remove(PATH), 0);
    ck_assert_int_eq(symlink("elsewhere", PATH), 0);
    ck_assert_int_eq(create(PATH), AVERROR(EINVAL));
}
END_TEST

START_TEST(the_old_table_stays_until_the_end)
{
    write_file(OLD_TABLE);

    /* A graph that sees no frame. */
    ck_assert_int_eq(create(PATH), 0);
    ck_assert_int_eq(ff_avdn_grain_finish(&table, 1), 0);
    expect_only(OLD_TABLE);

    /* What a kill would leave. */
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 4);
    add(frame_at(40, 1), 4);
    expect_only(OLD_TABLE);

    /* The graph is freed early, perhaps after a failure elsewhere. */
    ck_assert_int_eq(ff_avdn_grain_finish(&table, 0), 0);
    expect_only(OLD_TABLE);

    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 4);
    ck_assert_int_eq(finish(1), 1);
}
END_TEST

START_TEST(only_a_table_or_an_empty_file_is_replaced)
{
    static const char *const others[] = { "\x1a\x45\xdf\xa3 a film", "film", "\n" };

    for (int i = 0; i < FF_ARRAY_ELEMS(others); i++) {
        write_file(others[i]);
        ck_assert_int_eq(create(PATH), AVERROR(EINVAL));
        expect_only(others[i]);
    }

    /* The run's own output is still empty at the start. */
    write_file("");
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 4);
    write_file(others[0]);
    ck_assert_int_eq(ff_avdn_grain_finish(&table, 1), AVERROR(EINVAL));
    expect_only(others[0]);

    write_file("");
    ck_assert_int_eq(create(PATH), 0);
    add(frame_at(0, 0), 4);
    ck_assert_int_eq(finish(0), 1);
}
END_TEST

static void replace_table(void)
{
    char state[4096];
    const int length = ff_avdn_grain_save(table, NULL, 0);

    ck_assert_int_eq(ff_avdn_grain_save(table, state, sizeof(state)), length);
    ck_assert_int_eq(strlen(state), length);
    ff_avdn_grain_free(&table);
    ck_assert_int_eq(create(PATH), 0);
    ck_assert_int_eq(ff_avdn_grain_resume(table, "1 2;"), AVERROR(EINVAL));
    ck_assert_int_eq(ff_avdn_grain_resume(table, state), 0);
}

START_TEST(a_new_table_goes_on_from_an_old_one)
{
    ck_assert_int_eq(create(PATH), 0);
    replace_table();
    add(frame_at(5000, 0), 4);
    add(frame_at(5040, 1), 8);
    replace_table();
    add(frame_at(5160, 0), 12);
    replace_table();

    ck_assert_int_eq(finish(1), 3);
    ck_assert_int_eq(entries[2].start, 5 * FRAME / 2);
    for (int i = 0; i < 3; i++)
        expect_sigmas(i, 4 * (i + 1), 2 * (i + 1), i + 1);
}
END_TEST

START_TEST(a_late_failure_is_reported)
{
    ck_assert_int_eq(mkdir("gone", 0700), 0);
    ck_assert_int_eq(create("gone/" PATH), 0);
    add(frame_at(0, 0), 4);
    ck_assert_int_eq(rmdir("gone"), 0);
    ck_assert_int_eq(ff_avdn_grain_finish(&table, 1), AVERROR(ENOENT));
}
END_TEST

/* Two scenes of 6 frames, of which the last 2 are not filtered. */
#define GRAPH "testsrc2=s=128x96:d=0.24[a];smptebars=s=128x96:d=0.24[b];[a][b]concat," \
              "format=yuv420p,noise=alls=10:allf=t,avdenoise_vulkan=preset=veryfast:"  \
              "sigma=6:chroma_sigma=3:enable='lt(n,10)':grain_table=" PATH ",buffersink@out"

/* Run 0 goes to the end of the stream; run 1 stops in the first scene. */
START_TEST(the_filter_writes_its_table)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    AVFilterContext *sink;

    ck_assert_int_ge(avfilter_graph_parse_ptr(graph, GRAPH, NULL, NULL, NULL), 0);
    ck_assert_int_ge(avfilter_graph_config(graph, NULL), 0);
    sink = avfilter_graph_get_filter(graph, "buffersink@out");

    for (int i = 0; i < (_i ? 3 : 12); i++) {
        ck_assert_int_ge(av_buffersink_get_frame(sink, frame), 0);
        av_frame_unref(frame);
    }
    if (!_i) {
        ck_assert_int_eq(av_buffersink_get_frame(sink, frame), AVERROR_EOF);
        ck_assert_int_eq(read_table(), 3);
        ck_assert_int_eq(entries[1].start, 11 * FRAME / 2);
        ck_assert_int_eq(entries[2].start, 19 * FRAME / 2);
        expect_sigmas(2, 0, 0, 0);
    }
    av_frame_free(&frame);
    avfilter_graph_free(&graph);

    ck_assert_int_eq(read_table(), _i ? 1 : 3);
    expect_sigmas(0, 6, 3, 3);
}
END_TEST

/* A host that pushes frames runs the graph as far as it goes, and stops reading at an error. */
START_TEST(an_unwritable_table_costs_no_frame)
{
    const Clip *in = clip_shoot(SMALL, usual_shot, 4);
    Graph g;

    ck_assert_int_ge(graph_open(&g, in->frames[0], FILTER DEFAULTS ":grain_table=" PATH, NULL), 0);
    ck_assert_int_eq(mkdir(PATH, 0700), 0);
    for (int i = 0; i < in->count; i++)
        ck_assert_int_ge(graph_send(&g, in->frames[i]), 0);
    ck_assert_int_ge(av_buffersrc_close(g.source, in->count, AV_BUFFERSRC_FLAG_PUSH), 0);
    ck_assert_int_eq(graph_send(&g, NULL), AVERROR(EINVAL));
    graph_close(&g);
    ck_assert_int_eq(g.out->count, in->count);
    clips_free();
}
END_TEST

START_TEST(measuring_gives_the_same_table_and_changes_no_frame)
{
    Clip *in = clip_shoot(SMALL, (Shot){ .seed = 1, .sigma = 8 }, 19);
    Entry filtered[2];

    clip_append(in, clip_shoot(SMALL, (Shot){ .seed = 5, .sigma = 4 }, 6), 0, 6, 1);
    denoise(in, DEFAULTS ":grain_table=" PATH);
    ck_assert_int_eq(read_table(), 2);
    memcpy(filtered, entries, sizeof(filtered));
    ck_assert_int_eq(remove(PATH), 0);

    const Clip *out = denoise(in, DEFAULTS ":measure=1:dirt=1:grain_table=" PATH);

    expect_same(in, out, "measure=1");
    for (int i = 0; i < in->count; i++)
        expect_sigma(out, i, 0, i < 19 ? 8 : 4, 0.15, "measure=1");
    ck_assert_int_eq(read_table(), 2);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(entries[i].start, filtered[i].start);
        expect_near(entries[i].sigma[0], filtered[i].sigma[0], 0.15, "the entry", i);
    }
    clips_free();
}
END_TEST

SUITE(grain_table)
{
    TCase *tcase = add_case(suite, "table", NULL);

    tcase_add_checked_fixture(tcase, setup, teardown);
    tcase_add_test(tcase, each_scene_has_its_mean_variance);
    tcase_add_loop_test(tcase, time_runs_from_the_first_frame, 0, FF_ARRAY_ELEMS(timings));
    tcase_add_test(tcase, only_what_was_removed_is_put_back);
    tcase_add_test(tcase, gain_and_keep_scale_the_grain);
    tcase_add_test(tcase, a_single_entry_is_typical_of_the_film);
    tcase_add_test(tcase, zones_name_a_table_for_each_scene);
    tcase_add_test(tcase, lone_frames_join_a_zone_at_either_end);
    tcase_add_test(tcase, zones_replace_no_other_file);
    tcase_add_loop_test(tcase, copied_planes_get_none, 0, 8);
    tcase_add_test(tcase, grey_has_no_chroma_and_survives_overflow);
    tcase_add_test(tcase, rgb_and_nlm_are_refused);
    tcase_add_test(tcase, bad_paths_fail_at_once);
    tcase_add_test(tcase, the_old_table_stays_until_the_end);
    tcase_add_test(tcase, only_a_table_or_an_empty_file_is_replaced);
    tcase_add_test(tcase, a_new_table_goes_on_from_an_old_one);
    tcase_add_test(tcase, a_late_failure_is_reported);

    tcase = add_case(suite, "filter", TAG_SLOW);
    tcase_add_checked_fixture(tcase, setup, teardown);
    tcase_add_loop_test(tcase, the_filter_writes_its_table, 0, 2);
    tcase_add_test(tcase, an_unwritable_table_costs_no_frame);
    tcase_add_test(tcase, measuring_gives_the_same_table_and_changes_no_frame);
}
