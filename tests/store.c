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

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "libavutil/murmur3.h"

#include "store.h"

#define MAX_PATH 4096

static char folder[MAX_PATH];

Key key_add(Key key, const void *data, size_t size)
{
    struct AVMurMur3 *hash = av_murmur3_alloc();

    av_assert0(hash);
    av_murmur3_init(hash);
    av_murmur3_update(hash, key.bytes, sizeof(key.bytes));
    av_murmur3_update(hash, data, size);
    av_murmur3_final(hash, key.bytes);
    av_free(hash);
    return key;
}

void store_open(const char *path)
{
    snprintf(folder, sizeof(folder), "%s/", path);
    mkdir(folder, 0777);
}

static void find_path(char path[MAX_PATH], Key key)
{
    av_strlcpy(path, folder, MAX_PATH);
    for (int i = 0; i < sizeof(key.bytes); i++)
        av_strlcatf(path, MAX_PATH, "%02x", key.bytes[i]);
}

AVBufferRef *store_get(Key key)
{
    char path[MAX_PATH];
    struct stat status;

    find_path(path, key);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;

    av_assert0(!fstat(fileno(file), &status));
    AVBufferRef *buffer = av_buffer_alloc(status.st_size);
    av_assert0(buffer && fread(buffer->data, 1, buffer->size, file) == buffer->size);
    fclose(file);
    return buffer;
}

void store_put(Key key, const void *data, size_t size)
{
    char path[MAX_PATH], draft[MAX_PATH];

    find_path(path, key);
    av_strlcpy(draft, folder, sizeof(draft));
    av_strlcat(draft, "draft-XXXXXX", sizeof(draft));

    const int file = mkstemp(draft);
    if (file < 0)
        return;

    const int whole = write(file, data, size) == size;
    if (close(file) || !whole || rename(draft, path))
        unlink(draft);
}
