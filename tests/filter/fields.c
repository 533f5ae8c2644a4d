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
 * Interlaced frames come out as their two fields would on their own.
 */

#include "graph.h"

#define LENGTH 6

static AVFrame *weave_frame(const AVFrame *top, const AVFrame *bottom, int flags)
{
    AVFrame *frame = frame_alloc((Shape){ top->format, top->width, 2 * top->height });

    for (int c = 0; c < 3; c++) {
        const Area area = component_area(frame, c);

        for (int y = 0; y < area.height; y++)
            for (int x = 0; x < area.width; x++)
                sample_set(frame, c, x, y, sample_get(y & 1 ? bottom : top, c, x, y / 2));
    }
    frame->pts   = top->pts;
    frame->flags = flags;
    return frame;
}

static Clip *weave(const Clip *top, const Clip *bottom, int flags)
{
    Clip *clip = clip_new();

    for (; clip->count < top->count; clip->count++) {
        clip->frames[clip->count] =
            weave_frame(top->frames[clip->count], bottom->frames[clip->count], flags);
        clip->truth[clip->count] =
            weave_frame(top->truth[clip->count], bottom->truth[clip->count], flags);
    }
    return clip;
}

/* The pattern of dither lies on the frame, and not on each field. */
#define ROUNDED DEFAULTS ":dither=0"

static void check_fields(const Clip *top, const Clip *bottom, int flags, const char *chain)
{
    const Clip *in  = weave(top, bottom, flags);
    const Clip *out = run_chain(in, chain);

    expect_filtered(in, out, 7, chain);
    expect_same(out, weave(denoise(top, ROUNDED), denoise(bottom, ROUNDED), flags), chain);
    for (int i = 0; i < in->count; i++)
        ck_assert_int_eq(out->frames[i]->flags, flags);
}

START_TEST(fields_stay_apart)
{
    const Clip *moments = clip_shoot(SMALL, (Shot){ .seed = 1, .sigma = 10, .dx = 2 }, 2 * LENGTH);
    Clip *fields[2]     = { clip_new(), clip_new() };
    Clip *film[2]       = { clip_new(), clip_new() };

    for (int i = 0; i < 2 * LENGTH; i++)
        clip_append(fields[i & 1], moments, i, 1, 1);
    check_fields(fields[0], fields[1], AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST,
                 FILTER ROUNDED);
    check_fields(fields[1], fields[0], AV_FRAME_FLAG_INTERLACED, FILTER ROUNDED);
    check_fields(fields[0], fields[1], 0,
                 "hwupload," FILTER ROUNDED ":fields=on,hwdownload,format=yuv420p");

    /* Telecine repeats each field at another time. */
    for (int i = 0; i < 8; i++)
        clip_append(film[i & 1], fields[i & 1], i / 2, 1, i == 0 || i == 5 ? 2 : 1);
    check_fields(film[0], film[1], AV_FRAME_FLAG_INTERLACED, FILTER ROUNDED);
}
END_TEST

START_TEST(flags_may_come_and_go)
{
    const Clip *in    = clip_shoot(SMALL, usual_shot, 24);
    const Clip *whole = denoise(in, DEFAULTS);
    const Clip *out;

    in->frames[3]->flags = in->frames[6]->flags = in->frames[23]->flags = AV_FRAME_FLAG_INTERLACED;
    expect_same(denoise(in, DEFAULTS ":fields=off"), whole, "fields=off");

    out = denoise(in, DEFAULTS);
    ck_assert(!same_frame(out->frames[3], whole->frames[3]));
    for (int i = 0; i < in->count; i++) {
        ck_assert_int_eq(out->frames[i]->pts, i);
        /* A lone field has half the patches of a lone frame to choose from. */
        ck_assert_double_ge(frame_psnr(out, i, 0), frame_psnr(in, i, 0) + FRAME_GAIN - 1);
    }
}
END_TEST

SUITE(filter_fields)
{
    add_filter_test(suite, fields_stay_apart, TAG_SLOW);
    add_filter_test(suite, flags_may_come_and_go, TAG_SLOW);
}
