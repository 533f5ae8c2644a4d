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
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/crc.h"
#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/time.h"

#include "ffmpeg.h"
#include "log.h"
#include "stop.h"

#define GRACE 5000000

/* Warnings that say nothing of the user's files, and the echoes of an error. */
static const char *const needless[] = {
    "options specified for stream", "Guessed Channel Layout", "deprecated pixel format",
    "No accelerated colorspace", "Task finished with error", "Terminating thread",
    "Could not open encoder before EOF", "Nothing was written into", "Error reinitializing filters",
    "Error opening output file", "Failed to configure output pad", "Error splitting the argument",
    "Error initializing filters", "Error parsing global options", "No filtered frames",
    "Output file is empty",
};

/* The sums of the last messages. Each chunk, or each damaged frame, would say the same again. */
static uint32_t recent[64];

void ffmpeg_forget_messages(void)
{
    memset(recent, 0, sizeof(recent));
}

static int is_new(const char *message)
{
    static unsigned count;
    const uint32_t sum = av_crc(av_crc_get_table(AV_CRC_32_IEEE), 1, message, strlen(message));

    for (int i = 0; i < FF_ARRAY_ELEMS(recent); i++)
        if (recent[i] == sum)
            return 0;
    recent[count++ % FF_ARRAY_ELEMS(recent)] = sum;
    return 1;
}

/* A line reads "[component @ address] [level] message". */
static const char *message_at(const char *line, const char *level)
{
    const char *tag = strstr(line, level);

    return tag && (tag == line || (tag - line > 1 && tag[-2] == ']')) ? tag + strlen(level) : NULL;
}

static void pass_on(const char *line)
{
    const char *warning = message_at(line, "[warning] "), *error = message_at(line, "[error] ");
    const char *message = warning ? warning : error ? error : message_at(line, "[fatal] ");
    char name[64];

    /* What a loader or a driver says has no tag. */
    if (!message && *line != '[' && strstr(line, "error"))
        message = line;
    if (!message || !is_new(message))
        return;
    for (int i = 0; i < FF_ARRAY_ELEMS(needless); i++)
        if (strstr(message, needless[i]))
            return;

    if (av_sscanf(message, "No such filter: '%63[^']", name) == 1)
        log_lacking(name, "filter");
    else if (av_sscanf(message, "Unknown encoder '%63[^']", name) == 1)
        log_lacking(name, "encoder");
    else
        log_relay(message);
}

static void take_line(Ffmpeg *run, const char *line)
{
    const char *count;

    if (av_strstart(line, "[info] frame=", &count))
        run->frames = strtoll(count, NULL, 10);
    report_add(&run->report, line);
    if (run->listen)
        run->listen(run->listener, line);
    if (!run->stopped && !stop_requested())
        pass_on(line);
}

/* Returns whether the log is still open. */
static int read_log(Ffmpeg *run)
{
    char buffer[4096];
    int count;

    while ((count = system_read(run->process, buffer, sizeof(buffer))) > 0) {
        for (int i = 0; i < count; i++) {
            if (buffer[i] == '\n' || buffer[i] == '\r') {
                run->line[run->length] = 0;
                run->length            = 0;
                take_line(run, run->line);
            } else if (run->length < sizeof(run->line) - 1) {
                run->line[run->length++] = buffer[i];
            }
        }
    }
    return count >= 0;
}

int ffmpeg_start(Ffmpeg *run, const List *arguments)
{
    const char *program = system_sibling("ffmpeg");
    List command        = { 0 };
    int err;

    if (!program || system_file_info(program).kind != FILE_PLAIN)
        return FAIL("the ffmpeg that belongs beside avdenoise is missing. Link to avdenoise, "
                    "and do not copy it alone");

    ADD(&command, program, "-hide_banner", "-nostdin", "-y", "-v", "repeat+level+verbose");
    list_add(&command, arguments->items);
    if ((err = system_spawn(&run->process, command.items, run->folder)) < 0)
        return FAIL("cannot start %s: %s", program, av_err2str(err));
    return 0;
}

int ffmpeg_poll(Ffmpeg *run)
{
    int status;

    if (read_log(run))
        return 1;

    status       = system_wait(run->process);
    run->process = NULL;
    if (run->stopped || stop_requested())
        return -1;
    return status ? FAIL("ffmpeg failed with status %d", status) : 0;
}

void ffmpeg_stop(Ffmpeg *run)
{
    if (!run->process)
        return;

    run->stopped = av_gettime_relative();
    system_stop(run->process, 0);
    while (ffmpeg_poll(run) > 0) {
        if (av_gettime_relative() - run->stopped > GRACE)
            system_stop(run->process, 1);
        stop_pause();
    }
}

int ffmpeg_run(Ffmpeg *run, const List *arguments, Progress progress)
{
    int err;

    TRY(ffmpeg_start(run, arguments));
    while ((err = ffmpeg_poll(run)) > 0 && (err = stop_pause()) >= 0)
        progress_update(&progress, run->frames);
    ffmpeg_stop(run);
    log_status("");
    return err;
}
