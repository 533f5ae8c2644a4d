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
#include <unistd.h>

#include "log.h"
#include "output.h"

static int choose_muxer(Output *output, const char *muxer)
{
    const char *extension = name_extension(output->name);

    if (!muxer && output->kind == OUTPUT_PIPE && !*extension)
        muxer = "matroska";
    output->muxer = muxer ? av_guess_format(muxer, NULL, NULL) : container_guess(output->name);
    if (!output->muxer && muxer)
        return log_lacking(muxer, "muxer");
    if (!output->muxer)
        return FAIL("this build knows no container by the extension of %s. Use .mkv, or build "
                    "with ./configure --full", output->name);
    if (output->muxer->flags & AVFMT_NOFILE && strcmp(output->muxer->name, "image2"))
        return FAIL("the %s muxer does not write one file: use ffmpeg itself", output->muxer->name);

    output->container = container_of(output->muxer, output->name);
    return 0;
}

int output_init(Output *output, const char *name, const char *muxer, const Source *source,
                FileSet *inputs)
{
    const enum FileKind kind = strcmp(name, "-") ? system_file_info(name).kind : FILE_STREAM;
    const char *folder;

    *output = (Output) {
        .name         = name,
        .kind         = kind == FILE_STREAM ? OUTPUT_PIPE : OUTPUT_FILE,
        .first_number = source->kind == SOURCE_IMAGES ? source->first_number : 1,
        .inputs       = inputs,
        .list         = source->is_list ? source->name : NULL,
    };

    if (kind == FILE_FOLDER || !*name_base(name))
        return FAIL("%s is a folder. Name a file, or images as in %s", name,
                    name_join(name, "%06d.png"));
    TRY(choose_muxer(output, muxer));
    if (!strcmp(name, "-") && file_set_has(inputs, "/dev/stdout"))
        return FAIL("the standard output is an input too, and would be written over");
    if (output->kind == OUTPUT_PIPE)
        return 0;

    if (!strcmp(output->muxer->name, "image2"))
        output->kind = numbered_parse(&output->numbered, name) ? OUTPUT_IMAGES : OUTPUT_IMAGE;
    if (output->kind == OUTPUT_IMAGES)
        TRY(folder_make(name_folder(name)));

    folder = system_real_path(name_folder(name));
    if (!folder || system_file_info(folder).kind != FILE_FOLDER)
        return FAIL("the folder of %s does not exist", name);
    if (!(output->target = system_real_path(name)))
        output->target = name_join(folder, name_base(name));
    return output_check(output, FFMAX(source->nb_images, 1));
}

void output_set_folder(Output *output, const char *folder)
{
    const char *extension = name_extension(output->name);

    /* FFmpeg tells some formats, and all codecs of images, by the extension. */
    output->drafts = (Numbered) { name_join(folder, "image"), text(".%s", extension) };
    output->trial  = name_join(folder, text("trial.%s", extension));
    output->draft  = output->kind == OUTPUT_IMAGES ?
                     numbered_name(&output->drafts, output->first_number) :
                     name_join(folder, text("whole.%s", extension));
}

static int count_files(const Output *output, int nb_frames)
{
    return output->kind == OUTPUT_IMAGES ? nb_frames : output->kind != OUTPUT_PIPE;
}

static const char *final_name(const Output *output, int index)
{
    return output->kind != OUTPUT_IMAGES ? output->target :
           numbered_name(&output->numbered, output->first_number + index);
}

int output_check(const Output *output, int nb_frames)
{
    for (int i = 0; i < count_files(output, nb_frames); i++) {
        const char *name         = final_name(output, i);
        const enum FileKind kind = system_file_info(name).kind;

        if (file_set_has(output->inputs, name))
            return FAIL("%s is an input too, and would be written over", name);
        if (kind != FILE_ABSENT && output->list)
            return FAIL("%s exists, and may be one of the files that %s lists. Delete it, or name "
                        "another", name, output->list);
        if (kind != FILE_ABSENT && (kind != FILE_PLAIN || access(name, W_OK)))
            return FAIL("%s is read-only, or not a file", name);
    }
    return 0;
}

void output_arguments(List *arguments, const Output *output, int first_frame)
{
    ADD(arguments, "-f", output->muxer->name);
    if (output->kind == OUTPUT_IMAGE)
        ADD(arguments, "-update", "1");

    if (output->kind == OUTPUT_IMAGES)
        ADD(arguments, "-start_number", text("%d", output->first_number + first_frame),
            numbered_url(&output->drafts));
    else if (output->kind == OUTPUT_PIPE)
        ADD(arguments, strcmp(output->name, "-") ? name_url(output->name) : "pipe:1");
    else
        ADD(arguments, name_url(output->draft));
}

/* A reader would take an image of an earlier, longer job for a frame of this one. */
static void check_neighbour(const Output *output, int index)
{
    if (output->first_number + index >= 0 && file_exists(final_name(output, index)))
        log_warning("%s is not from this job, but has the next number to one that is",
                    final_name(output, index));
}

int output_commit(const Output *output, int nb_frames)
{
    TRY(output_check(output, nb_frames));

    for (int i = 0; i < count_files(output, nb_frames); i++) {
        const int is_many = output->kind == OUTPUT_IMAGES;
        const char *draft = is_many ? numbered_name(&output->drafts, output->first_number + i) :
                                      output->draft;
        int err           = is_many ? 0 : system_flush(draft);

        if (err < 0 || (err = system_replace(draft, final_name(output, i))) < 0)
            return FAIL("cannot write %s: %s", final_name(output, i), av_err2str(err));
    }
    if (output->kind == OUTPUT_IMAGES) {
        check_neighbour(output, -1);
        check_neighbour(output, nb_frames);
    }
    return 0;
}
