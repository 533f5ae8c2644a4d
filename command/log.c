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

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "log.h"

static int quiet;
static int status_width;

void log_be_quiet(void)
{
    quiet = 1;
}

void log_status(const char *line)
{
    if (quiet || (!*line && !status_width))
        return;
    fprintf(stderr, "%-*s\r", status_width, line);
    fflush(stderr);
    status_width = strlen(line);
}

static av_printf_format(2, 0) void print(const char *prefix, const char *format, va_list values)
{
    log_status("");
    fputs(prefix, stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    fflush(stderr);
}

void log_info(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    if (!quiet)
        print("", format, values);
    va_end(values);
}

void log_warning(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    print("warning: ", format, values);
    va_end(values);
}

void log_error(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    print("error: ", format, values);
    va_end(values);
}

void log_relay(const char *message)
{
    log_status("");
    fprintf(stderr, "ffmpeg: %s\n", message);
}

int log_lacking(const char *name, const char *kind)
{
    const char *flags = !strcmp(name, "libx264")   ? "--enable-gpl --enable-libx264" :
                        !strcmp(name, "libsvtav1") ? "--enable-libsvtav1" : "--full";

    return FAIL("this build lacks the %s %s. If FFmpeg has one, build with ./configure %s",
                name, kind, flags);
}
