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
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "config.h"

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/random_seed.h"

#include "file.h"

/* Any but 0 will do: encoders vary it from frame to frame. */
#define SEED 4321

static void print_points(FILE *file, const char *name, const uint8_t points[][2], int count)
{
    fprintf(file, "\t%s %d", name, count);
    for (int i = 0; i < count; i++)
        fprintf(file, " %d %d", points[i][0], points[i][1]);
    fputc('\n', file);
}

static void print_taps(FILE *file, const char *name, const int8_t *taps, int count)
{
    fprintf(file, "\t%s", name);
    for (int i = 0; i < count; i++)
        fprintf(file, " %d", taps[i]);
    fputc('\n', file);
}

static int has_grain(const AVFilmGrainAOMParams *p)
{
    int scaling = 0;

    for (int i = 0; i < p->num_y_points; i++)
        scaling |= p->y_points[i][1];
    for (int uv = 0; uv < 2; uv++)
        for (int i = 0; i < p->num_uv_points[uv]; i++)
            scaling |= p->uv_points[uv][i][1];
    return scaling > 0;
}

/* An entry without grain is spelled out too, since SVT-AV1 applies it regardless. */
static void print_entry(FILE *file, const AvdnGrainEntry *entry, int64_t end)
{
    const AVFilmGrainAOMParams *p = &entry->params;
    const int nb_taps             = 2 * p->ar_coeff_lag * (p->ar_coeff_lag + 1);

    fprintf(file, "E %" PRId64 " %" PRId64 " %d %d 1\n", entry->start, end, has_grain(p), SEED);
    fprintf(file, "\tp %d %d %d %d %d %d", p->ar_coeff_lag, p->ar_coeff_shift, p->grain_scale_shift,
            p->scaling_shift, p->chroma_scaling_from_luma, p->overlap_flag);
    for (int uv = 0; uv < 2; uv++)
        fprintf(file, " %d %d %d", p->uv_mult[uv] + 128, p->uv_mult_luma[uv] + 128, p->uv_offset[uv] + 256);
    fputc('\n', file);

    print_points(file, "sY", p->y_points, p->num_y_points);
    print_points(file, "sCb", p->uv_points[0], p->num_uv_points[0]);
    print_points(file, "sCr", p->uv_points[1], p->num_uv_points[1]);
    print_taps(file, "cY", p->ar_coeffs_y, nb_taps);
    print_taps(file, "cCb", p->ar_coeffs_uv[0], nb_taps + 1);
    print_taps(file, "cCr", p->ar_coeffs_uv[1], nb_taps + 1);
}

static int print_table(const char *path, const AvdnGrainEntry *entries, int count)
{
    FILE *file = avpriv_fopen_utf8(path, "wb");
    int err;

    if (!file)
        return AVERROR(errno);

    fputs("filmgrn1\n", file);
    for (int i = 0; i < count; i++)
        print_entry(file, &entries[i], i + 1 < count ? entries[i + 1].start : INT64_MAX);

    err = ferror(file) ? AVERROR(EIO) : 0;
    return fclose(file) ? AVERROR(errno) : err;
}

/* Writes beside the path. Without entries that is only a trial, and is removed. */
static int write_beside(const char *path, const AvdnGrainEntry *entries, int count)
{
    char *temporary = av_asprintf("%s.%08" PRIx32 ".tmp", path, av_get_random_seed());
    int err;

    if (!temporary)
        return AVERROR(ENOMEM);

    err = print_table(temporary, entries, count);
    if (err >= 0 && count && rename(temporary, path))
        err = AVERROR(errno);
    if (err < 0 || !count)
        remove(temporary);
    av_free(temporary);
    return err;
}

static int report(void *log, const char *path, int err)
{
    if (err < 0)
        av_log(log, AV_LOG_ERROR, "Cannot write the grain table '%s': %s.\n", path, av_err2str(err));
    return err;
}

int ff_avdn_grain_file_check(void *log, const char *path)
{
    struct stat status;
    FILE *file;

    if (!*path)
        return report(log, path, AVERROR(ENOENT));

#if HAVE_LSTAT
    if (!lstat(path, &status)) {
#else
    if (!stat(path, &status)) {
#endif
        /* A rename would put a file in place of a link, a pipe or a device. */
        if ((status.st_mode & S_IFMT) != S_IFREG) {
            av_log(log, AV_LOG_ERROR, "The grain table '%s' exists and is not a regular file. "
                   "Give another name.\n", path);
            return AVERROR(EINVAL);
        }
        if (!(file = avpriv_fopen_utf8(path, "r+b")))
            return report(log, path, AVERROR(errno));
        fclose(file);
    }
    return report(log, path, write_beside(path, NULL, 0));
}

int ff_avdn_grain_file_write(void *log, const char *path, const AvdnGrainEntry *entries, int count)
{
    return report(log, path, write_beside(path, entries, count));
}
