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

/**
 * @file
 * avdenoise IN OUT: the whole job round the filter. It plans and checks with
 * FFmpeg's libraries, and has the ffmpeg that lies beside it do the work.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare.h"
#include "folder.h"
#include "graph.h"
#include "job.h"
#include "log.h"
#include "measure.h"
#include "stop.h"

#define EXIT_USAGE 2

static int run(const Options *options)
{
    if (strcmp(options->in, "-") && system_file_info(options->in).kind == FILE_FOLDER)
        return folder_run(options);

    switch (options->mode) {
    case MODE_COMPARE: return compare_run(options);
    case MODE_MEASURE: return measure_run(options, options->in);
    default:           return job_run(options, options->in, options->out, NULL);
    }
}

int main(int argc, char **argv)
{
    Options options;
    int err = options_parse(&options, argc, argv);

    if (err)
        return err < 0 ? EXIT_USAGE : EXIT_SUCCESS;
    if (graph_check(&options) < 0)
        return EXIT_USAGE;

    stop_catch_signals();
    err = run(&options);
    if (fflush(stdout) || ferror(stdout))
        err = FAIL("cannot write to the standard output: %s", strerror(errno));

    if (stop_requested())
        log_info("Stopped.");
    stop_raise();
    return err < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
