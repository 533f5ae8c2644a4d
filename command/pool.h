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
 * Memory, texts and lists that last until the work on a file is done. The
 * program ends if memory runs out, so no caller has to check.
 */

#ifndef COMMAND_POOL_H
#define COMMAND_POOL_H

#include <stddef.h>

#include "libavutil/attributes.h"
#include "libavutil/bprint.h"

/** Texts in order, with NULL after the last. All zeros is an empty list. */
typedef struct List {
    const char **items;
    int          count;
} List;

/** Returns the result of an allocation, unless that failed. */
void *checked(void *memory);

/** Returns zeroed memory. */
void *pool_alloc(size_t size);

/** Makes room for one more in an array of count elements that only this function has grown. */
void *pool_grow(void *array, size_t count, size_t size);

/** pool_release() frees all that was allocated since its mark was taken. */
int pool_mark(void);
void pool_release(int mark);

char *text(const char *format, ...) av_printf_format(1, 2);

/** Finalizes a buffer, and returns what it held. */
char *text_of(AVBPrint *buffer);

/** Appends the texts of an array that ends with NULL, or of no array. They are not copied. */
void list_add(List *list, const char *const *items);

#define ADD(list, ...) list_add(list, (const char *const[]){ __VA_ARGS__, NULL })

char *list_join(const List *list, const char *separator);
int list_has(const List *list, const char *item);

#endif /* COMMAND_POOL_H */
