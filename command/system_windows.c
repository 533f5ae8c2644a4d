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

#include "system.h"

#ifdef _WIN32

/* The manifest makes UTF-8 the program's code page, so the narrow calls take any name. */

#include <errno.h>
#include <string.h>
#include <windows.h>

#include "libavutil/common.h"
#include "libavutil/error.h"

#include "names.h"

#define PATH_SIZE        32768
#define TICKS_PER_SECOND 10000000

struct Lock {
    HANDLE file;
};

struct Process {
    HANDLE handle, errors, job;
};

static UINT console_code_page;

/* The console has a code page of its own, which outlasts the program. */
static __attribute__((constructor)) void take_console(void)
{
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
}

static __attribute__((destructor)) void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:       return AVERROR(ENOENT);
    case ERROR_ALREADY_EXISTS:       return AVERROR(EEXIST);
    case ERROR_ACCESS_DENIED:        return AVERROR(EACCES);
    case ERROR_WRITE_PROTECT:        return AVERROR(EROFS);
    case ERROR_SHARING_VIOLATION:    return AVERROR(EBUSY);
    case ERROR_DISK_FULL:            return AVERROR(ENOSPC);
    case ERROR_DIRECTORY:            return AVERROR(ENOTDIR);
    case ERROR_INVALID_NAME:         return AVERROR(EINVAL);
    case ERROR_FILENAME_EXCED_RANGE: return AVERROR(ENAMETOOLONG);
    default:                         return AVERROR(EIO);
    }
}

static HANDLE open_file(const char *path, DWORD access, DWORD creation)
{
    const DWORD stream = !strcmp(path, "/dev/stdin")  ? STD_INPUT_HANDLE :
                         !strcmp(path, "/dev/stdout") ? STD_OUTPUT_HANDLE : 0;
    HANDLE self        = GetCurrentProcess(), copy;

    if (stream)
        return DuplicateHandle(self, GetStdHandle(stream), self, &copy, 0, FALSE,
                               DUPLICATE_SAME_ACCESS) ? copy : INVALID_HANDLE_VALUE;
    return CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       creation, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

FileInfo system_file_info(const char *path)
{
    FileInfo info = { FILE_STREAM };
    BY_HANDLE_FILE_INFORMATION found;
    HANDLE file;

    /* To open a pipe would be to take the place of its client. */
    if (!strncmp(path, "\\\\.\\", 4))
        return info;
    if ((file = open_file(path, 0, OPEN_EXISTING)) == INVALID_HANDLE_VALUE)
        return (FileInfo) { FILE_ABSENT };

    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &found)) {
        const FILETIME time = found.ftLastWriteTime;
        const DWORD own     = GetFileAttributesA(path);

        info = (FileInfo) {
            .kind     = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER :
                                                                            FILE_PLAIN,
            .id       = { found.dwVolumeSerialNumber,
                          join_halves(found.nFileIndexHigh, found.nFileIndexLow) },
            .size     = join_halves(found.nFileSizeHigh, found.nFileSizeLow),
            .modified = join_halves(time.dwHighDateTime, time.dwLowDateTime) / TICKS_PER_SECOND,
            .is_link  = own != INVALID_FILE_ATTRIBUTES && own & FILE_ATTRIBUTE_REPARSE_POINT,
        };
    }
    CloseHandle(file);
    return info;
}

const char *system_real_path(const char *path)
{
    HANDLE file = open_file(path, 0, OPEN_EXISTING);
    char real[PATH_SIZE];
    DWORD length;

    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    length = GetFinalPathNameByHandleA(file, real, sizeof(real), 0);
    CloseHandle(file);

    /* The drivers of RAM disks and of some mounted stores cannot answer that. */
    if (!length)
        length = GetFullPathNameA(path, sizeof(real), real, NULL);
    if (!length || length >= sizeof(real))
        return NULL;

    /* Under the prefix for long paths, "/" would be no separator. */
    if (!strncmp(real, "\\\\?\\UNC\\", 8))
        return text("\\\\%s", real + 8);
    return text("%s", strncmp(real, "\\\\?\\", 4) ? real : real + 4);
}

const char *system_sibling(const char *name)
{
    char called[PATH_SIZE];
    const char *self = GetModuleFileNameA(NULL, called, sizeof(called)) ? system_real_path(called) :
                                                                          NULL;

    return self ? name_join(name_folder(self), text("%s.exe", name)) : NULL;
}

const char *system_temporary_folder(void)
{
    char folder[PATH_SIZE];

    return GetTempPathA(sizeof(folder), folder) ? text("%s", folder) : ".";
}

int system_make_folder(const char *path)
{
    return CreateDirectoryA(path, NULL) ? 0 : last_error();
}

/* The narrow calls would end the list at a name of more than MAX_PATH bytes in UTF-8. */
int system_list_folder(List *names, const char *path)
{
    wchar_t pattern[PATH_SIZE];
    char name[3 * MAX_PATH];
    WIN32_FIND_DATAW entry;
    HANDLE folder;
    int err;

    if (!MultiByteToWideChar(CP_UTF8, 0, name_join(path, "*"), -1, pattern, PATH_SIZE))
        return last_error();

    /* The root of a drive lacks even "." if it is empty. */
    if ((folder = FindFirstFileW(pattern, &entry)) == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_error();
    do {
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof(name), NULL, NULL);
        if (strcmp(name, ".") && strcmp(name, ".."))
            ADD(names, text("%s", name));
    } while (FindNextFileW(folder, &entry));

    err = GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_error();
    FindClose(folder);
    return err;
}

int system_flush(const char *path)
{
    HANDLE file   = open_file(path, GENERIC_WRITE, OPEN_EXISTING);
    const int err = file != INVALID_HANDLE_VALUE && FlushFileBuffers(file) ? 0 : last_error();

    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return err;
}

int system_replace(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
}

int system_try_lock(Lock **lock, const char *path, int shared)
{
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
    HANDLE file       = open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);

    if (file == INVALID_HANDLE_VALUE)
        return last_error();

    /* Any other error means a file system without locks, where a lone run must still work. */
    if (!LockFileEx(file, flags, 0, 1, 0, &(OVERLAPPED) { 0 }) &&
        GetLastError() == ERROR_LOCK_VIOLATION) {
        CloseHandle(file);
        return AVERROR(EAGAIN);
    }
    *lock         = pool_alloc(sizeof(**lock));
    (*lock)->file = file;
    return 0;
}

void system_unlock(Lock **lock)
{
    if (*lock) {
        UnlockFile((*lock)->file, 0, 0, 1, 0);
        CloseHandle((*lock)->file);
    }
    *lock = NULL;
}

/* Backslashes are literal, but for those before a quote, which count in pairs. */
static char *command_line(const char *const *arguments)
{
    AVBPrint line;

    av_bprint_init(&line, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (; *arguments; arguments++) {
        int backslashes = 0;

        av_bprintf(&line, "\"");
        for (const char *c = *arguments; *c; c++) {
            if (*c == '"')
                av_bprint_chars(&line, '\\', backslashes + 1);
            backslashes = *c == '\\' ? backslashes + 1 : 0;
            av_bprint_chars(&line, *c, 1);
        }
        av_bprint_chars(&line, '\\', backslashes);
        av_bprintf(&line, arguments[1] ? "\" " : "\"");
    }
    return text_of(&line);
}

int system_spawn(Process **process, const char *const *arguments, const char *folder)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    };
    STARTUPINFOA startup = {
        .cb         = sizeof(startup),
        .dwFlags    = STARTF_USESTDHANDLES,
        .hStdInput  = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
    };
    PROCESS_INFORMATION started;
    HANDLE errors, job;
    int err;

    if (!CreatePipe(&errors, &startup.hStdError, NULL, 1 << 16))
        return last_error();
    SetHandleInformation(startup.hStdError, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    err = CreateProcessA(arguments[0], command_line(arguments), NULL, NULL, TRUE, CREATE_SUSPENDED,
                         NULL, folder, &startup, &started) ? 0 : last_error();
    CloseHandle(startup.hStdError);
    if (err < 0) {
        CloseHandle(errors);
        return err;
    }

    job = CreateJobObjectA(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);

    *process  = pool_alloc(sizeof(**process));
    **process = (Process) { started.hProcess, errors, job };
    return 0;
}

/* The pipe may stay open after the end, in a service that the program's driver has started. */
int system_read(Process *process, char *buffer, int size)
{
    const int has_ended = WaitForSingleObject(process->handle, 0) == WAIT_OBJECT_0;
    DWORD count;

    if (!PeekNamedPipe(process->errors, NULL, 0, NULL, &count, NULL) ||
        (count && !ReadFile(process->errors, buffer, FFMIN(count, size), &count, NULL)))
        return AVERROR_EOF;
    return !count && has_ended ? AVERROR_EOF : (int)count;
}

/* The only gentle way is Ctrl-C, which the console gives to all of its programs. */
void system_stop(Process *process, int by_force)
{
    if (by_force)
        TerminateProcess(process->handle, 1);
}

int system_wait(Process *process)
{
    DWORD status = 1;

    WaitForSingleObject(process->handle, INFINITE);
    GetExitCodeProcess(process->handle, &status);
    CloseHandle(process->errors);
    CloseHandle(process->handle);
    CloseHandle(process->job);
    return status;
}

#endif /* _WIN32 */
