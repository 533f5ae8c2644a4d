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

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/crc.h"
#include "libavutil/error.h"
#include "libavutil/random_seed.h"

#include "files.h"
#include "log.h"
#include "names.h"
#include "stop.h"
#include "work.h"

#define DOOR     "job.lock"
#define PRESENCE "users.lock"

/* File systems allow 255 bytes. */
#define LONGEST_NAME 240

static const char *folder_for(const char *output)
{
    const char *base = output ? name_base(output) : NULL;

    if (!output)
        return name_join(system_temporary_folder(),
                         text("avdenoise-%08" PRIx32 "%08" PRIx32, av_get_random_seed(),
                              av_get_random_seed()));
    if (strlen(base) > LONGEST_NAME) {
        base = text("%08" PRIx32, av_crc(av_crc_get_table(AV_CRC_32_IEEE), 0, base, strlen(base)));
        output = name_join(name_folder(output), base);
    }
    return text("%s.chunks", output);
}

const char *work_path(const Work *work, const char *name)
{
    return name_join(work->folder, name);
}

static int try_lock(const Work *work, Lock **lock, const char *name, int shared)
{
    const int err = system_try_lock(lock, work_path(work, name), shared);

    if (err < 0 && err != AVERROR(EAGAIN))
        return FAIL("cannot write in %s: %s", work->folder, av_err2str(err));
    return err >= 0;
}

int work_try_lock(const Work *work, Lock **lock, const char *name)
{
    return try_lock(work, lock, name, 0);
}

int work_lock(const Work *work, Lock **lock, const char *name)
{
    int mark = pool_mark(), err;

    while (!(err = work_try_lock(work, lock, name))) {
        pool_release(mark);
        TRY(stop_pause());
    }
    return err;
}

int work_has_results(const Work *work)
{
    List names;

    if (folder_list(&names, work->folder) < 0)
        return 1;
    for (int i = 0; i < names.count; i++)
        if (!strcmp(name_extension(names.items[i]), "report"))
            return 1;
    return 0;
}

/* Call it only with the door held, and without being present. */
static int is_deserted(const Work *work)
{
    Lock *lock      = NULL;
    const int alone = work_try_lock(work, &lock, PRESENCE) > 0;

    system_unlock(&lock);
    return alone;
}

static void clear(const Work *work)
{
    List names;

    folder_list(&names, work->folder);
    for (int i = 0; i < names.count; i++)
        if (strcmp(names.items[i], DOOR))
            file_remove(work_path(work, names.items[i]));
}

/* The last run to leave may remove the folder at any point of this. */
static int open_door(Work *work)
{
    const char *door = work_path(work, DOOR);

    for (;; system_unlock(&work->door)) {
        int err = system_make_folder(work->folder);
        List names;

        if (err == AVERROR(EEXIST) && !file_exists(door) &&
            (folder_list(&names, work->folder) < 0 || (names.count && !list_has(&names, DOOR))))
            return FAIL("%s is in the way, and is not the folder of a job", work->folder);
        if (err >= 0 || err == AVERROR(EEXIST))
            err = system_try_lock(&work->door, door, 0);

        if (err >= 0 && file_exists(door))
            return 0;
        if (err < 0 && err != AVERROR(EAGAIN) &&
            (err != AVERROR(ENOENT) || !file_exists(name_folder(work->folder))))
            return FAIL("cannot write in %s: %s", name_folder(work->folder), av_err2str(err));
        TRY(stop_pause());
    }
}

static int contains(const Work *work, const char *path)
{
    const char *folder = system_real_path(work->folder), *rest;

    return folder && av_strstart(path, folder, &rest) && (*rest == '/' || *rest == '\\');
}

int work_enter(Work *work, const char *output, const char *input, const char *job)
{
    const char *theirs;

    *work = (Work) { folder_for(output) };
    if (input && contains(work, input))
        return FAIL("the input lies in %s, which this job would empty. Move it out", work->folder);
    TRY(open_door(work));

    theirs = file_read(work_path(work, "job"));
    if (!theirs || strcmp(theirs, job)) {
        if (theirs && (work_has_results(work) || !is_deserted(work)))
            return FAIL("%s holds the work of another job. Delete it, or repeat that one:\n%s",
                        work->folder, theirs);
        clear(work);
        TRY(file_write_text(work_path(work, "job"), job));
    }
    return try_lock(work, &work->presence, PRESENCE, 1);
}

void work_admit(Work *work)
{
    system_unlock(&work->door);
}

void work_leave(Work *work, int stay)
{
    stay = stay || !work->presence || (!work->door && work_lock(work, &work->door, DOOR) < 0);
    system_unlock(&work->presence);
    stay = stay || !is_deserted(work);

    if (!stay) {
        clear(work);
        unlink(work_path(work, DOOR));
    }
    system_unlock(&work->door);
    if (!stay)
        rmdir(work->folder);
}
