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

#include <string.h>

#include "libavcodec/avcodec.h"
#include "libavutil/avstring.h"

#include "ffmpeg.h"
#include "folder.h"
#include "job.h"
#include "log.h"
#include "measure.h"
#include "stop.h"

typedef struct Batch {
    const Options *options;
    List           names; ///< below the input folder
    List           outputs;
    FileSet        files;

    List failed, passed_over;
    int  nb_done, nb_current;
} Batch;

static const char *below(const char *folder, const char *name)
{
    return *folder && *name ? name_join(folder, name) : *name ? name : folder;
}

/* A file that cannot be opened counts if its name promises video, so that it fails. */
static int is_video(const char *path)
{
    const AVOutputFormat *promised = container_guess(path);
    AVFormatContext *context       = NULL;
    const int err                  = name_is_image(path) ? -1 : media_open(&context, path);
    int has_video;

    if (err < 0)
        return promised && container_of(promised, path)->video;

    /* FFmpeg would draw a text file. */
    has_video = media_video(context) && strcmp(context->iformat->name, "tty");
    avformat_close_input(&context);
    return has_video;
}

static const char *stem_of(const char *name)
{
    const char *extension = name_extension(name);

    return text("%.*s", (int)(strlen(name) - (*extension ? strlen(extension) + 1 : 0)), name);
}

/* Some kinds, such as WebP, can only be read. */
static const char *name_image(const char *name)
{
    const char *plain        = text("x.%s", name_extension(name));
    const enum AVCodecID own = av_guess_codec(container_guess(name), NULL, plain, NULL,
                                              AVMEDIA_TYPE_VIDEO);

    return avcodec_find_encoder(own) ? name : text("%s.png", name);
}

/* An image keeps its name. Videos that would share one keep their old extensions in it. */
static void name_outputs(Batch *batch, const List *names)
{
    const char *extension = batch->options->extension;
    List plain            = { 0 };

    for (int i = 0; i < names->count; i++)
        ADD(&plain, name_is_image(names->items[i]) ? NULL : stem_of(names->items[i]));

    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i], *stem = stem_of(name);
        int nb_claims    = 0;

        if (name_is_image(name)) {
            ADD(&batch->outputs, name_image(name));
            continue;
        }
        for (int j = 0; j < plain.count; j++)
            nb_claims += !av_strcasecmp(plain.items[j], stem);
        ADD(&batch->outputs, text("%s.%s", nb_claims > 1 || list_has(names, stem) ? name : stem,
                                  extension));
    }
    list_add(&batch->names, names->items);
}

static void collect(Batch *batch, const char *folder)
{
    const Options *options = batch->options;
    List entries, videos = { 0 };

    if (folder_list(&entries, below(options->in, folder)) < 0)
        ADD(&batch->failed, below(options->in, folder));

    for (int i = 0; i < entries.count && !stop_requested(); i++) {
        const char *name    = below(folder, entries.items[i]), *path = below(options->in, name);
        const FileInfo info = system_file_info(path);

        if (info.kind == FILE_PLAIN)
            file_set_add(&batch->files, path);
        if (*entries.items[i] == '.' || (options->out && file_is_same(path, options->out)))
            continue;

        if (info.kind == FILE_FOLDER && !info.is_link && strcmp(name_extension(name), "chunks"))
            collect(batch, name);
        else if (info.kind == FILE_PLAIN && is_video(path))
            ADD(&videos, name);
        else
            ADD(&batch->passed_over, name);
    }
    name_outputs(batch, &videos);
}

/* Returns 1 if the file was done before. */
static int run_file(Batch *batch, int index)
{
    const Options *options = batch->options;
    const char *in         = below(options->in, batch->names.items[index]), *out;
    FileInfo old;

    log_info("[%d/%d] %s", index + 1, batch->names.count, in);
    ffmpeg_forget_messages();
    if (options->mode == MODE_MEASURE)
        return measure_run(options, in);

    out = below(options->out, batch->outputs.items[index]);
    old = system_file_info(out);
    if (!options->redo && old.kind == FILE_PLAIN && !file_set_has(&batch->files, out) &&
        old.modified >= system_file_info(in).modified) {
        log_info("%s is there already. --redo writes it again", out);
        return 1;
    }
    TRY(folder_make(name_folder(out)));
    TRY(job_run(options, in, out, &batch->files));
    return 0;
}

static int check_options(const Options *options)
{
    if (options->mode != MODE_DENOISE && options->mode != MODE_MEASURE)
        return FAIL("%s is a folder, and this needs one video", options->in);
    if (options_set(options, "grain_table"))
        return FAIL("every file of the folder would write the same grain_table");
    if (!options->out)
        return 0;

    if (file_is_same(options->in, options->out))
        return FAIL("%s is the input too. Name another folder", options->out);
    if (!strcmp(options->out, "-") ||
        (system_file_info(options->out).kind != FILE_FOLDER &&
         (file_exists(options->out) || container_guess(options->out))))
        return FAIL("%s is a folder, so %s must be one too. Name numbered images as in %s",
                    options->in, options->out, name_join(options->in, "%06d.dpx"));
    return 0;
}

int folder_run(const Options *options)
{
    Batch batch = { options };

    TRY(check_options(options));
    collect(&batch, "");

    for (int i = 0; i < batch.names.count && !stop_requested(); i++) {
        const int mark = pool_mark(), err = run_file(&batch, i);

        pool_release(mark);
        batch.nb_done    += !err;
        batch.nb_current += err > 0;
        if (err < 0 && !stop_requested())
            ADD(&batch.failed, below(options->in, batch.names.items[i]));
    }

    if (batch.passed_over.count)
        log_info("Passed over, as no video: %s", list_join(&batch.passed_over, ", "));
    log_info("%d done, %d done before, %d failed", batch.nb_done, batch.nb_current,
             batch.failed.count);
    if (batch.failed.count)
        return FAIL("these failed: %s", list_join(&batch.failed, ", "));
    return batch.names.count || stop_requested() ? 0 : FAIL("%s holds no video", options->in);
}
