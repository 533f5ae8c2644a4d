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

#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/thread.h"

#include "host.h"

#define PREFIX "avdenoise: "

static _Thread_local const Host *caller;
static _Thread_local char errors[2048];

static av_printf_format(3, 0) void take_line(void *from, int level, const char *format,
                                             va_list values)
{
    char line[1024];

    if (!caller || level > AV_LOG_WARNING) {
        av_log_default_callback(from, level, format, values);
        return;
    }

    vsnprintf(line, sizeof(line), format, values);
    if (level <= AV_LOG_ERROR) {
        av_strlcat(errors, line, sizeof(errors));
    } else {
        char warning[sizeof(PREFIX) + sizeof(line)];

        snprintf(warning, sizeof(warning), PREFIX "%.*s", (int)strcspn(line, "\n"), line);
        caller->api->logMessage(mtWarning, warning, caller->core);
    }
}

/* The plugin has a libavutil of its own, so this does not touch the log of another FFmpeg. */
static void take_log(void)
{
    av_log_set_callback(take_line);
}

void host_begin_call(const Host *host)
{
    static AVOnce once = AV_ONCE_INIT;

    ff_thread_once(&once, take_log);
    caller = host;
    av_strlcpy(errors, PREFIX, sizeof(errors));
}

const char *host_end_call(int err)
{
    const size_t length = strlen(errors);

    caller = NULL;
    if (length == strlen(PREFIX))
        av_strlcat(errors, av_err2str(err), sizeof(errors));
    else if (errors[length - 1] == '\n')
        errors[length - 1] = 0;
    return err < 0 ? errors : NULL;
}
