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
#include <stdlib.h>
#include <string.h>

#include "libavutil/mem.h"

#include "log.h"
#include "pool.h"

static void **blocks;
static int nb_blocks;

void *checked(void *memory)
{
    if (!memory) {
        log_error("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void *adopt(void *memory)
{
    av_dynarray_add(&blocks, &nb_blocks, checked(memory));
    checked(blocks);
    return memory;
}

void *pool_alloc(size_t size)
{
    return adopt(av_mallocz(size));
}

void *pool_grow(void *array, size_t count, size_t size)
{
    void *larger;

    /* An array is full at each power of two. */
    if (count & (count - 1))
        return array;

    larger = adopt(av_calloc(count ? 2 * count : 1, size));
    return count ? memcpy(larger, array, count * size) : larger;
}

int pool_mark(void)
{
    return nb_blocks;
}

void pool_release(int mark)
{
    while (nb_blocks > mark)
        av_free(blocks[--nb_blocks]);
}

char *text_of(AVBPrint *buffer)
{
    char *result = NULL;

    av_bprint_finalize(buffer, av_bprint_is_complete(buffer) ? &result : NULL);
    return adopt(result);
}

char *text(const char *format, ...)
{
    AVBPrint buffer;
    va_list values;

    av_bprint_init(&buffer, 0, AV_BPRINT_SIZE_UNLIMITED);
    va_start(values, format);
    av_vbprintf(&buffer, format, values);
    va_end(values);
    return text_of(&buffer);
}

void list_add(List *list, const char *const *items)
{
    for (; items && *items; items++) {
        if (!list->items)
            list->items = pool_grow(NULL, 0, sizeof(*list->items));
        list->items = pool_grow(list->items, list->count + 1, sizeof(*list->items));
        list->items[list->count++] = *items;
    }
}

char *list_join(const List *list, const char *separator)
{
    AVBPrint buffer;

    av_bprint_init(&buffer, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (int i = 0; i < list->count; i++)
        av_bprintf(&buffer, "%s%s", i ? separator : "", list->items[i]);
    return text_of(&buffer);
}

int list_has(const List *list, const char *item)
{
    for (int i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], item))
            return 1;
    return 0;
}
