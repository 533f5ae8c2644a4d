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
#include <string.h>

#include "config.h"

#if HAVE_UNISTD_H
#include <unistd.h>
#endif

/* On Windows this gives stat(), rename() and unlink() that take UTF-8, and a rename() that
 * replaces a file. It is all inline, so libavformat need not be linked. */
#include "libavformat/os_support.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/random_seed.h"

#include "file.h"

/* Any but 0 will do: encoders vary it from frame to frame. */
#define SEED 4321

#define MAGIC "filmgrn1"

static void print_points(AVBPrint *text, const char *name, const uint8_t points[][2], int count)
{
    av_bprintf(text, "\t%s %d", name, count);
    for (int i = 0; i < count; i++)
        av_bprintf(text, " %d %d", points[i][0], points[i][1]);
    av_bprintf(text, "\n");
}

static void print_taps(AVBPrint *text, const char *name, const int8_t *taps, int count)
{
    av_bprintf(text, "\t%s", name);
    for (int i = 0; i < count; i++)
        av_bprintf(text, " %d", taps[i]);
    av_bprintf(text, "\n");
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
void ff_avdn_grain_file_append(AVBPrint *text, int64_t start, int64_t end,
                               const AVFilmGrainAOMParams *p)
{
    const int nb_taps = 2 * p->ar_coeff_lag * (p->ar_coeff_lag + 1);

    if (!text->len)
        av_bprintf(text, MAGIC "\n");
    av_bprintf(text, "E %" PRId64 " %" PRId64 " %d %d 1\n", start, end, has_grain(p), SEED);
    av_bprintf(text, "\tp %d %d %d %d %d %d", p->ar_coeff_lag, p->ar_coeff_shift,
               p->grain_scale_shift, p->scaling_shift, p->chroma_scaling_from_luma,
               p->overlap_flag);
    for (int uv = 0; uv < 2; uv++)
        av_bprintf(text, " %d %d %d",
                   p->uv_mult[uv] + 128, p->uv_mult_luma[uv] + 128, p->uv_offset[uv] + 256);
    av_bprintf(text, "\n");

    print_points(text, "sY", p->y_points, p->num_y_points);
    print_points(text, "sCb", p->uv_points[0], p->num_uv_points[0]);
    print_points(text, "sCr", p->uv_points[1], p->num_uv_points[1]);
    print_taps(text, "cY", p->ar_coeffs_y, nb_taps);
    print_taps(text, "cCb", p->ar_coeffs_uv[0], nb_taps + 1);
    print_taps(text, "cCr", p->ar_coeffs_uv[1], nb_taps + 1);
}

static int write_text(const char *path, const char *text)
{
    FILE *file = avpriv_fopen_utf8(path, "wb");
    int err;

    if (!file)
        return AVERROR(errno);

    err = fputs(text, file) < 0 ? AVERROR(errno) : 0;
    return fclose(file) ? AVERROR(errno) : err;
}

/* Writes beside the path. Without a text that is only a trial, and is removed. */
static int write_beside(const char *path, const char *text)
{
    char *temporary = av_asprintf("%s.%08" PRIx32 ".tmp", path, av_get_random_seed());
    int err;

    if (!temporary)
        return AVERROR(ENOMEM);

    err = write_text(temporary, text ? text : MAGIC);
    if (err >= 0 && text && rename(temporary, path))
        err = AVERROR(errno);
    if (err < 0 || !text)
        unlink(temporary);
    av_free(temporary);
    return err;
}

static int report(void *log, const char *path, int err)
{
    if (err < 0)
        av_log(log, AV_LOG_ERROR, "Cannot write the grain table '%s': %s.\n",
               path, av_err2str(err));
    return err;
}

static int refuse(void *log, const char *path, const char *kind)
{
    av_log(log, AV_LOG_ERROR, "'%s' exists and is not a %s. Give grain_table another name.\n",
           path, kind);
    return AVERROR(EINVAL);
}

/* Returns 1 for a file of that kind, and 0 for an empty file or none. */
static int check_old_file(void *log, const char *path, enum AvdnGrainFileKind kind)
{
    char head[64] = { 0 };
    struct stat status;
    FILE *file;
    size_t size;

#if HAVE_LSTAT
    if (lstat(path, &status))
#else
    if (stat(path, &status))
#endif
        return 0;

    /* A rename would put a file in place of a link, a pipe or a device. */
    if ((status.st_mode & S_IFMT) != S_IFREG)
        return refuse(log, path, "regular file");
    if (!status.st_size)
        return 0;

    if (!(file = avpriv_fopen_utf8(path, "r+b")))
        return report(log, path, AVERROR(errno));
    size = fread(head, 1, sizeof(head) - 1, file);
    fclose(file);

    /* Zones have no signature, but ours start at frame 0 with the flag for a table. */
    if (kind == AVDN_FILE_ZONES)
        return size && av_strstart(head, "0 ", NULL) && strstr(head, "-table") ?
               1 : refuse(log, path, "list of grain zones");
    return size && av_strstart(head, MAGIC, NULL) ? 1 : refuse(log, path, "grain table");
}

int ff_avdn_grain_file_check(void *log, const char *path, enum AvdnGrainFileKind kind)
{
    const int old = *path ? check_old_file(log, path, kind) : report(log, path, AVERROR(ENOENT));
    const int err = old < 0 ? old : report(log, path, write_beside(path, NULL));

    return err < 0 ? err : old;
}

int ff_avdn_grain_file_write(void *log, const char *path, const AVBPrint *text)
{
    if (!av_bprint_is_complete(text))
        return AVERROR(ENOMEM);
    return report(log, path, write_beside(path, text->str));
}
