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
 * What the program tells its user. All of it goes to the standard error.
 */

#ifndef COMMAND_LOG_H
#define COMMAND_LOG_H

#include "libavutil/attributes.h"

/** From now on, only warnings and errors are shown. */
void log_be_quiet(void);

void log_info(const char *format, ...) av_printf_format(1, 2);
void log_warning(const char *format, ...) av_printf_format(1, 2);
void log_error(const char *format, ...) av_printf_format(1, 2);

/** Passes on a warning or an error of ffmpeg. */
void log_relay(const char *message);

/** Shows a line on a terminal until the next one replaces it. */
void log_status(const char *line);

/** Whoever finds a fault explains it. Callers only pass the negative result on. */
#define FAIL(...) (log_error(__VA_ARGS__), -1)

#define TRY(call)                  \
    do {                           \
        const int result = (call); \
        if (result < 0)            \
            return result;         \
    } while (0)

/** Fails with the name of a component that FFmpeg was built without, and how to add it. */
int log_lacking(const char *name, const char *kind);

#endif /* COMMAND_LOG_H */
