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

#include <signal.h>

#include "libavutil/time.h"

#include "stop.h"

#define PAUSE 10000

static volatile sig_atomic_t caught;

static void handle(int number)
{
    caught = number;
    signal(number, handle);
}

/* nohup, and a shell that runs us in the background, want a signal ignored. */
static void catch_signal(int number)
{
    if (signal(number, handle) == SIG_IGN)
        signal(number, SIG_IGN);
}

void stop_catch_signals(void)
{
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
#ifdef SIGHUP
    catch_signal(SIGHUP);
#endif
}

int stop_requested(void)
{
    return caught;
}

void stop_raise(void)
{
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}

int stop_pause(void)
{
    av_usleep(PAUSE);
    return caught ? -1 : 0;
}
