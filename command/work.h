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
 * The folder OUT.chunks, in which a job keeps what it has done. Any number of
 * runs of one job may share it, and the last to leave removes it.
 */

#ifndef COMMAND_WORK_H
#define COMMAND_WORK_H

#include "system.h"

typedef struct Work {
    const char *folder;
    Lock       *door;     ///< held while a run enters or leaves
    Lock       *presence; ///< shared by those inside
} Work;

/**
 * Enters the folder, and keeps other runs out until work_admit().
 * @param output the file that it lies beside, or NULL for a temporary folder
 * @param input  the real path of a file that must not lie in it, or NULL
 * @param job    a description. The results of another job are neither used nor removed.
 */
int work_enter(Work *work, const char *output, const char *input, const char *job);
void work_admit(Work *work);

/** Leaves, and removes the folder unless it is to stay or another run is inside. */
void work_leave(Work *work, int stay);

const char *work_path(const Work *work, const char *name);

/** Returns whether a chunk or the whole has been finished. */
int work_has_results(const Work *work);

/** Takes a lock, and returns 1; or 0 if another run has it. */
int work_try_lock(const Work *work, Lock **lock, const char *name);

/** Waits for a lock. */
int work_lock(const Work *work, Lock **lock, const char *name);

#endif /* COMMAND_WORK_H */
