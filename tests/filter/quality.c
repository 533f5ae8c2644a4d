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
 * Pins what each preset gains on generated clips, so that no change to the
 * quality goes unseen, for better or for worse.
 */

#include <math.h>
#include <string.h>

#include "libavutil/bprint.h"

#include "graph.h"

#define LENGTH    10
#define TOLERANCE 0.1 ///< dB

static const Shot shots[] = {
    { .seed = 1, .sigma = 20, .dx = 1.25, .dy = 0.5 },
    { .seed = 2, .sigma = 6,  .dx = -2.5, .dy = 0.75, .grain = 1 },
};

/* Gains of PSNR in dB. A failure prints these rows as measured, to paste here. */
static const struct Row {
    const char *preset;
    double      gains[FF_ARRAY_ELEMS(shots)][3];
} rows[] = {
    /*                white noise: Y, U, V     grain: Y, U, V */
    { "veryfast", { { 15.39, 17.63, 18.02 }, {  9.04,  9.68,  9.59 } } },
    { "fast",     { { 15.59, 17.61, 18.05 }, {  9.17,  9.66,  9.57 } } },
    { "medium",   { { 15.90, 17.79, 18.13 }, {  9.34,  9.79,  9.68 } } },
    { "slow",     { { 16.76, 17.99, 18.33 }, {  9.62, 10.09, 10.00 } } },
    { "veryslow", { { 16.77, 18.04, 18.37 }, {  9.60, 10.10, 10.01 } } },
};

START_TEST(each_preset_gains_what_it_did)
{
    const Clip *in[FF_ARRAY_ELEMS(shots)];
    double worst = 0;
    AVBPrint table;

    for (int s = 0; s < FF_ARRAY_ELEMS(shots); s++)
        in[s] = clip_shoot(LARGE, shots[s], LENGTH);

    av_bprint_init(&table, 0, AV_BPRINT_SIZE_AUTOMATIC);
    for (const struct Row *row = rows; row < rows + FF_ARRAY_ELEMS(rows); row++) {
        av_bprintf(&table, "\n    { \"%s\",%*s{", row->preset, 9 - (int)strlen(row->preset), "");
        for (int s = 0; s < FF_ARRAY_ELEMS(shots); s++) {
            const Clip *out = denoise(in[s], "preset=%s:dither=0", row->preset);
            double gains[3];

            for (int c = 0; c < 3; c++) {
                gains[c] = clip_psnr(out, c) - clip_psnr(in[s], c);
                worst    = fmax(worst, fabs(gains[c] - row->gains[s][c]));
            }
            av_bprintf(&table, "%s { %5.2f, %5.2f, %5.2f }", s ? "," : "",
                       gains[0], gains[1], gains[2]);
        }
        av_bprintf(&table, " } },");
    }
    ck_assert_msg(worst <= TOLERANCE, "a gain has moved by %.2f dB. Measured:%s", worst, table.str);
}
END_TEST

SUITE(filter_quality)
{
    add_filter_test(suite, each_preset_gains_what_it_did, TAG_SLOW);
}
