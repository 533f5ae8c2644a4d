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
 * What POSIX and Windows do differently. A call that fails returns a negative
 * AVERROR or NULL, and says nothing.
 */

#ifndef COMMAND_SYSTEM_H
#define COMMAND_SYSTEM_H

#include <stdint.h>

#include "pool.h"

enum FileKind { FILE_ABSENT, FILE_PLAIN, FILE_FOLDER, FILE_STREAM };

/** The same under all names of a file. */
typedef struct FileId {
    uint64_t device, number;
} FileId;

typedef struct FileInfo {
    enum FileKind kind;
    FileId        id;
    int64_t       size;
    int64_t       modified; ///< in seconds
    int           is_link;  ///< the rest is then about its target
} FileInfo;

/** On every system, /dev/stdin and /dev/stdout name those two streams. */
FileInfo system_file_info(const char *path);

/** Returns the absolute path of a file that exists, with links followed. */
const char *system_real_path(const char *path);

/** Returns the path of the program that lies beside this one. */
const char *system_sibling(const char *name);

const char *system_temporary_folder(void);

int system_make_folder(const char *path);

/** Appends the names in a folder, in any order, without "." and "..". */
int system_list_folder(List *names, const char *path);

/** Waits until a file is on the disk. */
int system_flush(const char *path);

/** Renames a file in one step. If it replaces another, it takes that one's permissions. */
int system_replace(const char *from, const char *to);

typedef struct Lock Lock;

/**
 * Locks a file, which is made if need be, until system_unlock() or the end of the program.
 * @return AVERROR(EAGAIN) if another has the lock
 */
int system_try_lock(Lock **lock, const char *path, int shared);
void system_unlock(Lock **lock);

/** A running program, which does not outlive this one. */
typedef struct Process Process;

/** @param folder the one to run in, or NULL for ours */
int system_spawn(Process **process, const char *const *arguments, const char *folder);

/** Reads its standard error without waiting. Returns 0 if there is nothing yet, or AVERROR_EOF. */
int system_read(Process *process, char *buffer, int size);

void system_stop(Process *process, int by_force);

/** Waits for its end, and returns its exit status, or 128 plus the signal that killed it. */
int system_wait(Process *process);

#endif /* COMMAND_SYSTEM_H */
