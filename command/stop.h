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
 * Signals that ask the program to stop. They only set a flag, so that ffmpeg
 * is ended and the finished work stays.
 */

#ifndef COMMAND_STOP_H
#define COMMAND_STOP_H

void stop_catch_signals(void);
int stop_requested(void);

/** Ends the program by the signal that it caught, if there was one. */
void stop_raise(void);

/** Sleeps for a moment between two looks at something. Fails if the program is to stop. */
int stop_pause(void);

#endif /* COMMAND_STOP_H */
