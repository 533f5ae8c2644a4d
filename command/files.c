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

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "libavutil/error.h"

#include "files.h"
#include "log.h"
#include "names.h"

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FileId));
}

void file_set_add(FileSet *set, const char *path)
{
    set->ids               = pool_grow(set->ids, set->count, sizeof(*set->ids));
    set->ids[set->count++] = system_file_info(path).id;
    set->sorted            = 0;
}

int file_set_has(FileSet *set, const char *path)
{
    const FileInfo info = system_file_info(path);

    if (info.kind == FILE_ABSENT || !set->count)
        return 0;
    if (!set->sorted)
        qsort(set->ids, set->count, sizeof(*set->ids), compare_ids);
    set->sorted = 1;
    return !!bsearch(&info.id, set->ids, set->count, sizeof(*set->ids), compare_ids);
}

int file_exists(const char *path)
{
    return system_file_info(path).kind != FILE_ABSENT;
}

int file_is_same(const char *path, const char *other)
{
    const FileInfo a = system_file_info(path), b = system_file_info(other);

    return a.kind != FILE_ABSENT && a.kind == b.kind && !compare_ids(&a.id, &b.id);
}

char *file_read(const char *path)
{
    const size_t size = system_file_info(path).size;
    FILE *file        = fopen(path, "rb");
    char *content;

    if (!file)
        return NULL;
    content = pool_alloc(size + 1);
    if (fread(content, 1, size, file) != size)
        content = NULL;
    fclose(file);
    return content;
}

int file_write(const char *path, const void *data, size_t size)
{
    const char *part = text("%s.part", path);
    FILE *file       = fopen(part, "wb");
    int err          = file && fwrite(data, 1, size, file) == size ? 0 : AVERROR(errno);

    if (file && fclose(file))
        err = AVERROR(errno);
    if (err < 0 || (err = system_flush(part)) < 0 || (err = system_replace(part, path)) < 0)
        return FAIL("cannot write %s: %s", path, av_err2str(err));
    return 0;
}

int file_write_text(const char *path, const char *content)
{
    return file_write(path, content, strlen(content));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int folder_list(List *names, const char *path)
{
    int err;

    *names = (List) { 0 };
    if ((err = system_list_folder(names, path)) < 0)
        return FAIL("cannot read the folder %s: %s", path, av_err2str(err));
    if (names->count)
        qsort(names->items, names->count, sizeof(*names->items), compare_names);
    return 0;
}

int folder_make(const char *path)
{
    int length = strlen(path), err;

    if (system_file_info(path).kind == FILE_FOLDER)
        return 0;
    if (length > 1 && !*name_base(path))
        return folder_make(text("%.*s", length - 1, path));
    if (name_base(path) != path && *name_base(path))
        TRY(folder_make(name_folder(path)));

    /* Another run may have made it meanwhile. */
    if ((err = system_make_folder(path)) < 0 && system_file_info(path).kind != FILE_FOLDER)
        return FAIL("cannot make the folder %s: %s", path, av_err2str(err));
    return 0;
}

void file_remove(const char *path)
{
    const FileInfo info = system_file_info(path);
    List names;

    if (info.kind != FILE_FOLDER || info.is_link) {
        unlink(path);
    } else if (folder_list(&names, path) >= 0) {
        for (int i = 0; i < names.count; i++)
            file_remove(name_join(path, names.items[i]));
        rmdir(path);
    }
}
