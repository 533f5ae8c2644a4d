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
#include <unistd.h>

#include "libavutil/common.h"
#include "libavutil/time.h"

#include "log.h"
#include "pool.h"
#include "progress.h"

#define BAR_WIDTH   20
#define BAR_PERIOD  200000
#define LINE_PERIOD 30000000

Progress progress_start(const char *step, int64_t total)
{
    const int has_bar = isatty(STDERR_FILENO);

    return (Progress) {
        .step    = step,
        .total   = total,
        .has_bar = has_bar,
        .shown   = av_gettime_relative() - (has_bar ? BAR_PERIOD : 0),
    };
}

static void print_bar(AVBPrint *line, const Progress *progress, int64_t frames)
{
    const int filled = BAR_WIDTH * frames / progress->total;

    if (progress->has_bar) {
        av_bprintf(line, "[");
        av_bprint_chars(line, '#', filled);
        av_bprint_chars(line, '-', BAR_WIDTH - filled);
        av_bprintf(line, "] ");
    }
    av_bprintf(line, "%d%% of %" PRId64 " frames", (int)(100 * frames / progress->total),
               progress->total);
}

static void print_pace(AVBPrint *line, const Progress *progress, int64_t frames, int64_t now)
{
    const double rate  = 1e6 * (frames - progress->first) / (now - progress->began);
    const int64_t left = (progress->total - frames) / rate;

    av_bprintf(line, ", %.*f fps", rate < 10, rate);
    if (progress->total)
        av_bprintf(line, ", %" PRId64 ":%02d:%02d left", left / 3600, (int)(left / 60 % 60),
                   (int)(left % 60));
}

void progress_update(Progress *progress, int64_t frames)
{
    const int64_t now = av_gettime_relative();
    AVBPrint line;

    if (progress->total)
        frames = FFMIN(frames, progress->total);

    /* The time in which shaders compile says nothing of the pace. */
    if (frames && !progress->began) {
        progress->began = now;
        progress->first = frames;
    }
    if (now - progress->shown < (progress->has_bar ? BAR_PERIOD : LINE_PERIOD))
        return;
    progress->shown = now;

    av_bprint_init(&line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprintf(&line, "%s: ", progress->step);
    if (progress->total)
        print_bar(&line, progress, frames);
    else
        av_bprintf(&line, "%" PRId64 " frames", frames);
    if (frames > progress->first && now > progress->began)
        print_pace(&line, progress, frames, now);

    if (progress->has_bar)
        log_status(line.str);
    else
        log_info("%s", line.str);
}
