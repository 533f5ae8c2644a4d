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
 * Files that outlast a test's process, named by the hash of what they are made from.
 */

#ifndef TESTS_STORE_H
#define TESTS_STORE_H

#include <stddef.h>
#include <stdint.h>

#include "libavutil/buffer.h"

typedef struct Key {
    uint8_t bytes[16];
} Key;

Key key_add(Key key, const void *data, size_t size);

/** Makes their folder if it can. */
void store_open(const char *path);

/** Returns NULL if there is no such file. */
AVBufferRef *store_get(Key key);

/** Does nothing where it cannot write. Other threads and processes see all of a file, or none. */
void store_put(Key key, const void *data, size_t size);

#endif /* TESTS_STORE_H */
