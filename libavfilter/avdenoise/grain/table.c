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

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/avutil.h"
#include "libavutil/base64.h"
#include "libavutil/mem.h"

#include "table.h"
#include "file.h"
#include "params.h"

#define DEFAULT_FRAME_RATE ((AVRational) { 25, 1 })

/* Below strength 1, the variance that is removed falls as about this power of
 * it. From a ladder of strengths on grain and sensor noise. */
#define COLLAB_POWER 3.0f
#define NLMHQ_POWER  0.15f

struct AvdnGrainTable {
    void                  *log;
    const AvdnGrainOutput *output;
    const AvdnPlan        *plan;

    /* Times are in AVDN_GRAIN_TIME_BASE, from the first frame. */
    AVRational time_base;
    int64_t    frame_time;
    int64_t    origin;    ///< the timestamp of time 0, in the same unit
    int64_t    time;      ///< of the last frame
    int64_t    nb_frames;

    AvdnGrainEntry *entries; ///< that are closed
    int             nb_entries;

    /* The open entry, if nb_summed is not 0. */
    int64_t   start;
    AvdnGrain sums[3];
    int64_t   nb_summed;
    float     shares[3];
    int       black;
};

int ff_avdn_grain_create(AvdnGrainTable **table, void *log, const AvdnGrainOutput *output,
                         const AvdnPlan *plan, AVRational time_base, AVRational frame_rate)
{
    int err;

    if (plan->format.is_rgb) {
        av_log(log, AV_LOG_ERROR, "Option grain_table needs YUV or grey frames, not RGB. Put the "
               "format that you will encode, such as format=yuv420p10, before the filter.\n");
        return AVERROR(EINVAL);
    }
    if (!plan->measures_noise) {
        av_log(log, AV_LOG_ERROR, "Option grain_table needs algo=collab or nlmhq: "
               "algo=nlm does not measure the noise.\n");
        return AVERROR(EINVAL);
    }
    if ((err = ff_avdn_grain_output_check(log, output, NULL, 0)) < 0)
        return err;

    if (frame_rate.num <= 0 || frame_rate.den <= 0)
        frame_rate = DEFAULT_FRAME_RATE;
    if (!(*table = av_malloc(sizeof(**table))))
        return AVERROR(ENOMEM);
    **table = (AvdnGrainTable) {
        .log        = log,
        .output     = output,
        .plan       = plan,
        .time_base  = time_base,
        .frame_time = FFMAX(av_rescale_q(1, av_inv_q(frame_rate), AVDN_GRAIN_TIME_BASE), 1),
        .origin     = AV_NOPTS_VALUE,
    };
    return 0;
}

void ff_avdn_grain_free(AvdnGrainTable **table)
{
    if (*table)
        av_freep(&(*table)->entries);
    av_freep(table);
}

/* Of the noise's variance. What a strength above 1 takes besides is picture. */
static float removed_share(const AvdnPlan *plan, const AvdnGrainFrame *frame, int plane)
{
    const float strength = FFMIN(frame->settings.strength[plane > 0], 1);
    const float keep     = frame->settings.keep;
    const int collab     = plan->algo == AVDN_ALGO_COLLAB;

    if (!frame->enabled || !(plan->planes >> plane & 1))
        return 0;
    return powf(strength, collab ? COLLAB_POWER : NLMHQ_POWER) * (1 - keep * keep);
}

/* Where a timestamp is missing or goes back, frames follow at the nominal rate. */
static int64_t frame_time(AvdnGrainTable *t, int64_t pts)
{
    const int64_t nominal = t->nb_frames ? av_sat_add64(t->time, t->frame_time) : 0;
    int64_t stamp;

    if (pts == AV_NOPTS_VALUE)
        return nominal;

    stamp = av_rescale_q(pts, t->time_base, AVDN_GRAIN_TIME_BASE);
    if (t->origin == AV_NOPTS_VALUE || av_sat_sub64(stamp, t->origin) <= t->time)
        t->origin = av_sat_sub64(stamp, nominal);
    return av_sat_sub64(stamp, t->origin);
}

static int add_entry(AvdnGrainTable *t, const AvdnGrainEntry *entry)
{
    return av_dynarray2_add((void **)&t->entries, &t->nb_entries, sizeof(*entry),
                            (const uint8_t *)entry) ? 0 : AVERROR(ENOMEM);
}

static int close_entry(AvdnGrainTable *t)
{
    AvdnGrainEntry entry = {
        .start = t->start, .first_frame = t->nb_frames - t->nb_summed, .nb_frames = t->nb_summed,
    };
    double variance = 0;

    if (!t->nb_summed)
        return 0;

    for (int p = 0; p < 3; p++) {
        for (int i = 0; i < AVDN_NOISE_BINS; i++)
            t->sums[p].curve[i] /= t->nb_summed;
        for (int k = 0; k < AVDN_COEFFS; k++)
            variance += t->sums[p].spectrum[k] / AVDN_COEFFS / t->nb_summed;
    }
    entry.sigma  = sqrt(variance);
    entry.params = ff_avdn_grain_params(t->sums, t->plan->format.nb_planes, t->black);

    memset(t->sums, 0, sizeof(t->sums));
    t->nb_summed = 0;
    return add_entry(t, &entry);
}

/* FFmpeg takes grey for full range, and YUV for limited, unless it is told otherwise. */
static int black_level(const AvdnPlan *plan, int range)
{
    if (range == AVCOL_RANGE_UNSPECIFIED)
        range = plan->format.nb_planes > 1 ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    return range == AVCOL_RANGE_MPEG ? 16 : 0;
}

/* Float frames can overflow a measurement. */
static double finite_or_0(double variance)
{
    return isfinite(variance) && variance > 0 ? variance : 0;
}

int ff_avdn_grain_add(AvdnGrainTable *t, const AvdnGrainFrame *frame)
{
    const int64_t time = frame_time(t, frame->pts);
    const float gain   = frame->settings.grain_gain;
    int starts         = frame->cut || !t->nb_summed;
    float shares[3];

    for (int p = 0; p < 3; p++) {
        shares[p] = removed_share(t->plan, frame, p) * gain * gain;
        starts   |= shares[p] != t->shares[p];
    }

    /* Entries meet between two frames, since an encoder rounds times its own way. */
    if (starts) {
        const int err = close_entry(t);
        if (err < 0)
            return err;
        t->start = time - (time - t->time) / 2;
        t->black = black_level(t->plan, frame->range);
    }

    for (int p = 0; p < t->plan->format.nb_planes; p++) {
        const AvdnNoise *noise = &frame->noise[p];
        const double share     = shares[p];

        for (int k = 0; k < AVDN_COEFFS; k++)
            t->sums[p].spectrum[k] += finite_or_0(share * noise->variance * noise->spectrum[k]);
        for (int i = 0; i < AVDN_NOISE_BINS; i++)
            t->sums[p].curve[i] += finite_or_0(share * noise->curve[i]);
        t->shares[p] = shares[p];
    }
    t->time = time;
    t->nb_summed++;
    t->nb_frames++;
    return 0;
}

/* Only the same program reads a state, so the entries go into it as they lie in memory. */
int ff_avdn_grain_save(AvdnGrainTable *t, char *state, int size)
{
    const int err   = close_entry(t);
    const int bytes = t->nb_entries * (int)sizeof(*t->entries);
    int length;

    if (err < 0)
        return err;

    length = snprintf(state, size, "%" PRId64 " %" PRId64 " %" PRId64 ";",
                      t->origin, t->time, t->nb_frames);
    if (bytes && length < size)
        av_base64_encode(state + length, size - length, (const uint8_t *)t->entries, bytes);
    return length + AV_BASE64_SIZE(bytes) - 1;
}

static int decode_entries(AvdnGrainTable *t, const char *code)
{
    const size_t size       = AV_BASE64_DECODE_SIZE(strlen(code));
    AvdnGrainEntry *entries = av_malloc(size);
    int bytes, err;

    if (!entries)
        return AVERROR(ENOMEM);

    bytes = av_base64_decode((uint8_t *)entries, code, (int)size);
    err   = bytes < 0 || bytes % sizeof(*entries) ? AVERROR(EINVAL) : 0;
    for (int i = 0; err >= 0 && i < bytes / sizeof(*entries); i++)
        err = add_entry(t, &entries[i]);
    av_free(entries);
    return err;
}

int ff_avdn_grain_resume(AvdnGrainTable *t, const char *state)
{
    const char *codes = strchr(state, ';');
    int64_t origin, time, nb_frames;

    if (t->nb_frames || !codes ||
        av_sscanf(state, "%" SCNd64 " %" SCNd64 " %" SCNd64, &origin, &time, &nb_frames) != 3 ||
        time < 0 || nb_frames < 0)
        return AVERROR(EINVAL);

    t->origin    = origin;
    t->time      = time;
    t->nb_frames = nb_frames;
    return decode_entries(t, codes + 1);
}

static int write_table(AvdnGrainTable *t, int ended)
{
    const char *path = t->output->path;
    int err          = close_entry(t);

    /* A name may have been taken since the start, by the run's own output for one. */
    if (err >= 0)
        err = ff_avdn_grain_output_check(t->log, t->output, t->entries, t->nb_entries);
    if (err < 0)
        return err;

    /* A filter that is freed early cannot tell a stop on purpose from a failure elsewhere. */
    if (!ended && err) {
        av_log(t->log, AV_LOG_WARNING, "The stream has not ended, so the old table in '%s' is "
               "kept. Delete it first to get a table of part of a stream.\n", path);
        return 0;
    }

    err = ff_avdn_grain_output_write(t->log, t->output, t->entries, t->nb_entries);
    if (err >= 0 && !ended)
        av_log(t->log, AV_LOG_WARNING, "The stream has not ended: '%s' describes its first "
               "%" PRId64 " frames.\n", path, t->nb_frames);
    return err;
}

int ff_avdn_grain_finish(AvdnGrainTable **table, int ended)
{
    const int err = *table && ((*table)->nb_entries || (*table)->nb_summed) ?
                    write_table(*table, ended) : 0;

    ff_avdn_grain_free(table);
    return err;
}
