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

#define _GNU_SOURCE

#include "system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libavutil/error.h"

#include "names.h"

struct Lock {
    int file;
};

struct Process {
    pid_t id;
    int   errors;
};

static int result_of(int value)
{
    return value < 0 ? AVERROR(errno) : 0;
}

FileInfo system_file_info(const char *path)
{
    struct stat status;
    const int is_link = !lstat(path, &status) && S_ISLNK(status.st_mode);

    if (stat(path, &status) < 0)
        return (FileInfo) { .is_link = is_link };

    return (FileInfo) {
        .kind     = S_ISREG(status.st_mode) ? FILE_PLAIN :
                    S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_STREAM,
        .id       = { status.st_dev, status.st_ino },
        .size     = status.st_size,
        .modified = status.st_mtime,
        .is_link  = is_link,
    };
}

const char *system_real_path(const char *path)
{
    char real[PATH_MAX];

    return realpath(path, real) ? text("%s", real) : NULL;
}

const char *system_sibling(const char *name)
{
    const char *self = system_real_path("/proc/self/exe");

    return self ? name_join(name_folder(self), name) : NULL;
}

const char *system_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : "/tmp";
}

int system_make_folder(const char *path)
{
    return result_of(mkdir(path, 0777));
}

int system_list_folder(List *names, const char *path)
{
    DIR *folder = opendir(path);
    const struct dirent *entry;

    if (!folder)
        return AVERROR(errno);
    while ((entry = readdir(folder)))
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
            ADD(names, text("%s", entry->d_name));
    closedir(folder);
    return 0;
}

int system_flush(const char *path)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const int err  = result_of(file < 0 ? file : fsync(file));

    if (file >= 0)
        close(file);
    return err;
}

int system_replace(const char *from, const char *to)
{
    struct stat status;

    /* Not every file system has permissions. */
    if (!stat(to, &status))
        chmod(from, status.st_mode & 0777);
    return result_of(rename(from, to));
}

int system_try_lock(Lock **lock, const char *path, int shared)
{
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    if (file < 0)
        return AVERROR(errno);

    /* Any other error means a file system without locks, where a lone run must still work. */
    if (flock(file, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
        close(file);
        return AVERROR(EAGAIN);
    }
    *lock         = pool_alloc(sizeof(**lock));
    (*lock)->file = file;
    return 0;
}

void system_unlock(Lock **lock)
{
    if (*lock)
        close((*lock)->file);
    *lock = NULL;
}

static av_noreturn void become(const char *const *arguments, const char *folder, int errors,
                               pid_t parent)
{
    if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent &&
        dup2(errors, STDERR_FILENO) >= 0 && (!folder || !chdir(folder)))
        execv(arguments[0], (char *const *)arguments);
    perror("[fatal] cannot be started");
    _exit(127);
}

int system_spawn(Process **process, const char *const *arguments, const char *folder)
{
    const pid_t parent = getpid();
    int ends[2], err;
    pid_t id;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return AVERROR(errno);

    id = fcntl(ends[0], F_SETFL, O_NONBLOCK) < 0 ? -1 : fork();
    if (!id)
        become(arguments, folder, ends[1], parent);
    err = result_of(id);
    close(ends[1]);
    if (err < 0) {
        close(ends[0]);
        return err;
    }

    *process  = pool_alloc(sizeof(**process));
    **process = (Process) { id, ends[0] };
    return 0;
}

int system_read(Process *process, char *buffer, int size)
{
    const int count = read(process->errors, buffer, size);

    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    return count > 0 ? count : AVERROR_EOF;
}

void system_stop(Process *process, int by_force)
{
    kill(process->id, by_force ? SIGKILL : SIGTERM);
}

int system_wait(Process *process)
{
    int status;

    close(process->errors);
    while (waitpid(process->id, &status, 0) < 0)
        if (errno != EINTR)
            return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

#endif /* !_WIN32 */
