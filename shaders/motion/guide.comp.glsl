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

#include "../layout.h"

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
#include "../fours.glsl"

ARRAY(Shorts, uint16_t, 2);

STATIC_ASSERT(the_area_fits, ivec2(GUIDE_AREA) == 8 * ivec2(LOCAL_X, LOCAL_Y));

const uint EACH_BYTE  = 0x01010101u;
const uint EVEN_BYTES = 0x00FF00FFu;

uint load_bytes(int at)
{
    vec4 codes = load_codes(args.pixels, at);

    if (present(args.residual))
        codes += load_residuals(args.residual, at);

    uvec4 bytes = uvec4(clamp(codes, 0.0, 255.0) + 0.5) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

/* Eight bytes of level 0. Beyond the picture, they repeat its edge. */
uvec2 load_row(ivec2 p)
{
    ivec2 from = clamp(p, ivec2(0), plane_size(0) - 1);
    int at     = sample_index(0, ivec2(from.x & ~7, from.y));
    uvec2 row  = SAMPLE_BYTES == 1 && !present(args.residual) ? Longs(args.pixels).v[at / 8] :
                 uvec2(load_bytes(at), load_bytes(at + 4));

    int real    = p.x < 0 ? 0 : clamp(WIDTH - p.x, 0, 8);
    int edge    = p.x < 0 ? 0 : (WIDTH - 1) & 7;
    uint filler = ((edge < 4 ? row.x : row.y) >> 8 * (edge & 3) & 0xFFu) * EACH_BYTE;
    ivec2 bits  = 4 * clamp(real - ivec2(0, 4), 0, 4);
    uvec2 later = uvec2(~0u) << bits << bits;
    return row & ~later | filler & later;
}

/* The sums of neighbouring bytes, 16 bits each. */
uvec2 pair_sums(uvec2 row)
{
    return (row & EVEN_BYTES) + (row >> 8 & EVEN_BYTES);
}

/* Four such sums, each of 2^bits samples, as the bytes of their means. */
uint means(uvec2 sums, int bits)
{
    sums = sums + (0x10001u << bits - 1) >> bits & EVEN_BYTES;
    sums = (sums | sums >> 8) & 0xFFFFu;
    return sums.x | sums.y << 16;
}

/* Writes all levels but the last for 8x4 samples, and returns their sum. */
uint write_levels(ivec2 origin)
{
    uvec2 rows[4];

    UNROLLED(y, 4)
        rows[y] = load_row(origin + ivec2(0, y));
    UNROLLED(y, 4) {
        ivec2 at = origin + ivec2(0, y);
        Longs(args.guide).v[guide_index(0, at) / 8] = rows[y];
        rows[y] = pair_sums(rows[y]);
#if CHROMA_SHIFT_X != CHROMA_SHIFT_Y
        Words(args.guide).v[guide_index(AVDN_LEVELS, at >> CHROMA_SHIFT) / 4] = means(rows[y], 1);
#endif
    }
    UNROLLED(y, 2)
        Words(args.guide).v[guide_index(1, (origin >> 1) + ivec2(0, y)) / 4] =
            means(rows[2 * y] + rows[2 * y + 1], 2);

    uvec2 sums = rows[0] + rows[1] + rows[2] + rows[3];
    sums       = (sums & 0xFFFFu) + (sums >> 16);
    Shorts(args.guide).v[guide_index(2, origin >> 2) / 2] =
        uint16_t(sums.x + 8 >> 4 | sums.y + 8 >> 4 << 8);
    return sums.x + sums.y;
}

void main()
{
    ivec2 origin = invocation() * 8 - AVDN_GUIDE_MARGIN;
    uint sum     = 0;

    if (!inside(invocation() * 8, GUIDE_SIZE))
        return;

    LOOP(lower, 2)
        sum += write_levels(origin + ivec2(0, 4 * lower));
    Bytes(args.guide).v[guide_index(3, origin >> 3)] = uint8_t(sum + 32 >> 6);
}

#endif /* VULKAN */
