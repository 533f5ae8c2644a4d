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

#include <math.h>

#include "libavutil/macros.h"

#include "repeats.h"

/*
 * Against the noise of a new picture, a near copy brings at most this share of
 * its variance, and no sample changes by more than this many of its sigmas. New
 * noise, or old noise that has moved, would change some by six.
 */
#define MAX_VARIANCE_SHARE 0.125f
#define MAX_CHANGE         2.5f

/** A picture, and the frames after it that may be its copies. */
typedef struct Run {
    int64_t first;
    int64_t last;
} Run;

typedef enum AvdnVerdict Judge(const AvdnRepeats *repeats, Run run);

static const AvdnSummary *summary_of(const AvdnRepeats *repeats, int64_t frame)
{
    return &repeats->ring[frame % FF_ARRAY_ELEMS(repeats->ring)];
}

void ff_avdn_repeats_push(AvdnRepeats *repeats, AvdnSummary summary)
{
    repeats->ring[repeats->pushed++ % FF_ARRAY_ELEMS(repeats->ring)] = summary;
}

static enum AvdnVerdict unseen(const AvdnRepeats *repeats)
{
    return repeats->ended ? AVDN_VERDICT_NEW : AVDN_VERDICT_WAIT;
}

/* Whether the copies that have come so far are faint against the noise of a frame. */
static int are_faint(const AvdnRepeats *repeats, Run run, int64_t against)
{
    const float variance = summary_of(repeats, against)->variance;

    for (int64_t frame = run.first + 1; frame <= FFMIN(run.last, repeats->pushed - 1); frame++) {
        const AvdnSummary *copy = summary_of(repeats, frame);

        if (copy->variance > MAX_VARIANCE_SHARE * variance ||
            copy->change > MAX_CHANGE * sqrtf(variance))
            return 0;
    }
    return 1;
}

/* A frame repeats if it does so exactly, or if any run that has it as a copy holds. */
static enum AvdnVerdict judge_frame(const AvdnRepeats *repeats, int64_t frame, Judge *judge_run)
{
    enum AvdnVerdict best = AVDN_VERDICT_NEW;

    if (frame >= repeats->pushed)
        return unseen(repeats);
    if (summary_of(repeats, frame)->repeat)
        return AVDN_VERDICT_REPEAT;

    for (int64_t first = FFMAX(frame + 1 - AVDN_MAX_COPIES, 0); first < frame; first++) {
        for (int64_t last = frame; last < first + AVDN_MAX_COPIES; last++) {
            const Run run                  = { .first = first, .last = last };
            const enum AvdnVerdict verdict = judge_run(repeats, run);

            best = FFMAX(best, verdict);
        }
    }
    return best;
}

static enum AvdnVerdict judge_bounds(const AvdnRepeats *repeats, Run run)
{
    if (!are_faint(repeats, run, run.first))
        return AVDN_VERDICT_NEW;
    if (run.last + 1 >= repeats->pushed)
        return unseen(repeats);
    return are_faint(repeats, run, run.last + 1) ? AVDN_VERDICT_REPEAT : AVDN_VERDICT_NEW;
}

static enum AvdnVerdict judge_inner_run(const AvdnRepeats *repeats, Run run)
{
    return run.first ? judge_bounds(repeats, run) : AVDN_VERDICT_NEW;
}

/*
 * A run at either end of the stream may be part of a longer one, which a chunk
 * has cut off. It holds only beside another, so that the chunks of a stream
 * without repeats have none either, and keep their shorter reach.
 */
static enum AvdnVerdict judge_any_run(const AvdnRepeats *repeats, Run run)
{
    const enum AvdnVerdict verdict = judge_bounds(repeats, run);

    if (!run.first)
        return verdict == AVDN_VERDICT_REPEAT ?
               judge_frame(repeats, run.last + 2, judge_inner_run) : verdict;
    if (repeats->ended && run.last == repeats->pushed - 1 && are_faint(repeats, run, run.first))
        return judge_frame(repeats, run.first - 1, judge_inner_run);
    return verdict;
}

enum AvdnVerdict ff_avdn_repeats_next(AvdnRepeats *repeats)
{
    enum AvdnVerdict verdict = AVDN_VERDICT_WAIT;

    if (repeats->decided < repeats->pushed)
        verdict = judge_frame(repeats, repeats->decided, judge_any_run);
    repeats->decided += verdict != AVDN_VERDICT_WAIT;
    return verdict;
}

/* A copy that passed for new would seem clean, and show all its noise. The other error is faint. */
enum AvdnVerdict ff_avdn_repeats_hurry(AvdnRepeats *repeats)
{
    const enum AvdnVerdict verdict = judge_frame(repeats, repeats->decided++, judge_inner_run);

    return verdict == AVDN_VERDICT_WAIT ? AVDN_VERDICT_REPEAT : verdict;
}
