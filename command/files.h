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
 * Small files, folders, and sets of files.
 */

#ifndef COMMAND_FILES_H
#define COMMAND_FILES_H

#include "pool.h"
#include "system.h"

/** Files, under whatever names. All zeros is an empty set. */
typedef struct FileSet {
    FileId *ids;
    int     count, sorted;
} FileSet;

void file_set_add(FileSet *set, const char *path);
int file_set_has(FileSet *set, const char *path);

int file_exists(const char *path);
int file_is_same(const char *path, const char *other);

/** Returns the text of a file, or NULL. */
char *file_read(const char *path);

/** The file is never seen in part. */
int file_write(const char *path, const void *data, size_t size);
int file_write_text(const char *path, const char *content);

/** Lists the names in a folder, in order. */
int folder_list(List *names, const char *path);

/** Makes a folder and those above it, unless they exist. */
int folder_make(const char *path);

/** Removes a file, or a folder with all that is in it. Links are not followed. */
void file_remove(const char *path);

#endif /* COMMAND_FILES_H */
