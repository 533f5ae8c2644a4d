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
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"

#include "file.h"
#include "output.h"

#define SCENE_PATH "%s.%06" PRId64 ///< from the path of the table and the first frame
#define ZONES_PATH "%s.zones"

#define MIN_ZONE 2 ///< frames: Av1an's search for cuts aborts on fewer

/* These two take over a path, which is NULL if it could not be allocated. */
static int check_file(void *log, char *path, enum AvdnGrainFileKind kind)
{
    const int err = path ? ff_avdn_grain_file_check(log, path, kind) : AVERROR(ENOMEM);

    av_free(path);
    return err;
}

/* It ends the text too. */
static int write_file(void *log, char *path, AVBPrint *text)
{
    const int err = path ? ff_avdn_grain_file_write(log, path, text) : AVERROR(ENOMEM);

    av_free(path);
    av_bprint_finalize(text, NULL);
    return err;
}

/*
 * Takes the entries of the next zone, and gives it the grain of the longest. One that is too short
 * goes with the entry before it; or, at the start of the stream, with those after it.
 */
static AvdnGrainEntry take_zone(const AvdnGrainEntry **next, const AvdnGrainEntry *end)
{
    const AvdnGrainEntry *longest = *next;
    AvdnGrainEntry zone           = { .first_frame = longest->first_frame };

    for (; *next < end && FFMIN(zone.nb_frames, (*next)->nb_frames) < MIN_ZONE; ++*next) {
        zone.nb_frames += (*next)->nb_frames;
        if ((*next)->nb_frames > longest->nb_frames)
            longest = *next;
    }
    zone.params = longest->params;
    return zone;
}

static int check_zones(void *log, const char *path, const AvdnGrainEntry *entries, int count)
{
    int err;

    if (strpbrk(path, " \t\r\n")) {
        av_log(log, AV_LOG_ERROR, "Av1an cannot read a name with a space from its zones. "
               "Give grain_table another name than '%s'.\n", path);
        return AVERROR(EINVAL);
    }

    err = check_file(log, av_asprintf(ZONES_PATH, path), AVDN_FILE_ZONES);
    for (const AvdnGrainEntry *e = entries; count && e < entries + count && err >= 0;) {
        const AvdnGrainEntry zone = take_zone(&e, entries + count);

        err = check_file(log, av_asprintf(SCENE_PATH, path, zone.first_frame), AVDN_FILE_TABLE);
    }
    return err;
}

int ff_avdn_grain_output_check(void *log, const AvdnGrainOutput *output,
                               const AvdnGrainEntry *entries, int count)
{
    const int old = ff_avdn_grain_file_check(log, output->path, AVDN_FILE_TABLE);
    const int err = old >= 0 && output->zones ? check_zones(log, output->path, entries, count) : 0;

    return err < 0 ? err : old;
}

static int write_table(void *log, char *path, const AvdnGrainEntry *entries, int count)
{
    AVBPrint text;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (int i = 0; i < count; i++)
        ff_avdn_grain_file_append(&text, i ? entries[i].start : 0,
                                  i + 1 < count ? entries[i + 1].start : INT64_MAX,
                                  &entries[i].params);
    return write_file(log, path, &text);
}

static int write_zones(void *log, const AvdnGrainOutput *output, const AvdnGrainEntry *entries,
                       int count)
{
    static const char *const flags[] = {
        [AVDN_ZONES_SVT_AV1] = "svt-av1 --fgs-table ",
        [AVDN_ZONES_AOM]     = "aom --film-grain-table=",
    };
    const AvdnGrainEntry *end = entries + count;
    AVBPrint text;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    while (entries < end) {
        const AvdnGrainEntry zone = take_zone(&entries, end);
        const int64_t first       = zone.first_frame;
        const int err = write_table(log, av_asprintf(SCENE_PATH, output->path, first), &zone, 1);

        if (err < 0) {
            av_bprint_finalize(&text, NULL);
            return err;
        }
        av_bprintf(&text, "%" PRId64 " %" PRId64 " %s" SCENE_PATH "\n", first,
                   first + zone.nb_frames, flags[output->zones], output->path, first);
    }
    return write_file(log, av_asprintf(ZONES_PATH, output->path), &text);
}

static int by_sigma(const void *a, const void *b)
{
    return FFDIFFSIGN(((const AvdnGrainEntry *)a)->sigma, ((const AvdnGrainEntry *)b)->sigma);
}

/* Clean titles have no say, however long they are. */
static double weight(const AvdnGrainEntry *entry)
{
    return entry->nb_frames * entry->sigma;
}

/* The typical entry is the weighted median by sigma. */
static int write_typical(void *log, const char *path, const AvdnGrainEntry *entries, int count)
{
    AvdnGrainEntry *sorted = av_memdup(entries, count * sizeof(*entries));
    double half            = 0;
    int median             = 0, err;

    if (!sorted)
        return AVERROR(ENOMEM);

    qsort(sorted, count, sizeof(*sorted), by_sigma);
    for (int i = 0; i < count; i++)
        half += weight(&sorted[i]) / 2;
    for (; median < count - 1 && weight(&sorted[median]) < half; median++)
        half -= weight(&sorted[median]);

    err = write_table(log, av_strdup(path), &sorted[median], 1);
    av_free(sorted);
    return err;
}

int ff_avdn_grain_output_write(void *log, const AvdnGrainOutput *output,
                               const AvdnGrainEntry *entries, int count)
{
    const int err = output->zones ? write_zones(log, output, entries, count) : 0;

    if (err < 0)
        return err;
    if (output->single)
        return write_typical(log, output->path, entries, count);
    return write_table(log, av_strdup(output->path), entries, count);
}
