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
 * A job in overlapping chunks, whose frames are those of a single run.
 */

#ifndef COMMAND_CHUNKS_H
#define COMMAND_CHUNKS_H

#include "job.h"

int chunks_size(const Job *job);
int chunks_count(const Job *job);

/**
 * Returns why the job cannot be cut, or NULL. That may also be what a chunk has shown.
 * @param insists the user wants chunks, and answers for what other filters do at their ends
 */
const char *chunks_obstacle(const Job *job, int insists);

/** Records such a reason, for this run and any other of the job, and fails. */
int chunks_give_up(const Job *job, const char *obstacle);

/** Returns the file of a chunk's video, or of its first image. */
const char *chunk_file(const Job *job, int number);

/** Returns whether a chunk is done, and adds its report to one that is not NULL. */
int chunk_is_done(const Job *job, int number, Report *report);

/** Prints the numbers of the chunks that are not done. */
int chunks_print(const Job *job);

/** Does some chunks on the user's GPUs, and waits for those that other runs are doing. */
int chunks_run(const Job *job, int first, int count);

#endif /* COMMAND_CHUNKS_H */
