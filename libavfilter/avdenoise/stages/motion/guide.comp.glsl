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

/* Builds all levels of a guide from luma, plus a residual if there is one. */

#include "../../layout.h"

AVDN_STRUCT(AvdnGuideArgs) {
    AvdnAddress pixels;
    AvdnAddress residual; ///< may be 0
    AvdnAddress guide;    ///< written
};

#define GUIDE_WORKGROUP 32, 2
#define GUIDE_AREA      32 * 8, 2 * 8 ///< pixels of level 0, with its margin

#ifdef VULKAN

#define ARGS      AvdnGuideArgs
#define WORKGROUP GUIDE_WORKGROUP

#include "../common.glsl"

ARRAY(Shorts, uint16_t, 2);
ARRAY(Longs, uvec2, 8);

STATIC_ASSERT(the_area_fits, ivec2(GUIDE_AREA) == 8 * ivec2(LOCAL_X, LOCAL_Y));

uint tile[8][8]; /* of this invocation */

uint load(ivec2 p)
{
    int at     = sample_index(0, clamp(p, ivec2(0), plane_size(0) - 1));
    float code = SAMPLE(Samples(args.pixels).v[at]);
    if (WIDTH * HEIGHT > 1 && present(args.residual))
        code += float(Residuals(args.residual).v[at]);
    return uint(clamp(code, 0.0, 255.0) + 0.5);
}

/* The means of `count` boxes of the tile, side by side, a byte each. */
uint boxes(ivec2 first, int count, ivec2 shift)
{
    int bits  = shift.x + shift.y;
    uint word = 0;
    UNROLLED(i, count) {
        uint sum = (1u << bits) >> 1;
        UNROLLED(y, 1 << shift.y)
            UNROLLED(x, 1 << shift.x)
                sum += tile[(first.y << shift.y) + y][(first.x + i << shift.x) + x];
        word |= sum >> bits << 8 * i;
    }
    return word;
}

void main()
{
    if (!inside(invocation() * 8, GUIDE_SIZE))
        return;

    ivec2 origin = invocation() * 8 - AVDN_GUIDE_MARGIN;
    UNROLLED(y, 8)
        UNROLLED(x, 8)
            tile[y][x] = load(origin + ivec2(x, y));

    UNROLLED(y, 8)
        Longs(args.guide).v[guide_index(0, origin + ivec2(0, y)) / 8] =
            uvec2(boxes(ivec2(0, y), 4, ivec2(0)), boxes(ivec2(4, y), 4, ivec2(0)));
    UNROLLED(y, 4)
        Words(args.guide).v[guide_index(1, (origin >> 1) + ivec2(0, y)) / 4] =
            boxes(ivec2(0, y), 4, ivec2(1));
    UNROLLED(y, 2)
        Shorts(args.guide).v[guide_index(2, (origin >> 2) + ivec2(0, y)) / 2] =
            uint16_t(boxes(ivec2(0, y), 2, ivec2(2)));
    Bytes(args.guide).v[guide_index(3, origin >> 3)] = uint8_t(boxes(ivec2(0), 1, ivec2(3)));

#if CHROMA_SHIFT_X != CHROMA_SHIFT_Y
    UNROLLED(y, 8)
        Words(args.guide).v[guide_index(AVDN_LEVELS, (origin >> CHROMA_SHIFT) + ivec2(0, y)) / 4] =
            boxes(ivec2(0, y), 4, CHROMA_SHIFT);
#endif
}

#endif /* VULKAN */
