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

/*
 * Squared distances from one 8x8 patch of a guide to others. They come from sums
 * of products of bytes, which are exact, and of which most GPUs take four at once.
 *
 * The kernel defines TILE: the side of the square of positions that is scored at once.
 */

STATIC_ASSERT(a_row_covers_the_tile, TILE <= 5);
const int TILE_REACH = TILE / 2; /* to the left and upward */

#if DOT
#extension GL_EXT_spirv_intrinsics : require

/* OpUDot, with the capabilities DotProductInput4x8BitPacked and DotProduct. */
spirv_instruction(capabilities = [6018, 6019], id = 4451)
uint packed_dot(uint a, uint b, spirv_literal int format);

#define dot4(a, b) packed_dot(a, b, 0)
#else
uint dot4(uint a, uint b)
{
    uvec4 products = (uvec4(a) >> uvec4(0, 8, 16, 24) & 0xFFu) *
                     (uvec4(b) >> uvec4(0, 8, 16, 24) & 0xFFu);

    return products.x + products.y + products.z + products.w;
}
#endif

/* Over a patch: of its pixels times those of the reference, of their squares, and of themselves. */
struct Sums {
    uint products;
    uint squares;
    uint pixels;
};

/* The patch that others are matched with. */
uvec2 reference[AVDN_PATCH];

uint add_dot(uint sum, uvec2 a, uvec2 b)
{
    return dot4(a.y, b.y) + (dot4(a.x, b.x) + sum);
}

Sums add_row(Sums sums, uvec2 row, uvec2 own)
{
    return Sums(add_dot(sums.products, row, own), add_dot(sums.squares, row, row),
                add_dot(sums.pixels, row, uvec2(0x01010101u)));
}

/* Twelve pixels from any byte on, by aligned loads. */
uvec3 load_row(AvdnAddress guide, int at, int y)
{
    Words from  = Words(advance(guide, (at & ~3) + y * GUIDE_SIZE.x));
    uvec4 words = uvec4(from.v[0], from.v[1], from.v[2], from.v[3]);
    int shift   = (at & 3) * 8;

    return words.xyz >> shift | words.yzw << 8 << (24 - shift);
}

Sums reference_sums()
{
    Sums sums = Sums(0, 0, 0);

    UNROLLED(y, AVDN_PATCH)
        sums = add_row(sums, reference[y], reference[y]);
    return sums;
}

Sums match_patch(AvdnAddress guide, int at)
{
    Sums sums = Sums(0, 0, 0);

    UNROLLED(y, AVDN_PATCH)
        sums = add_row(sums, load_row(guide, at, y).xy, reference[y]);
    return sums;
}

/* The same for the tile of positions round `at`. Each row is read and squared once. */
void match_tile(AvdnAddress guide, int at, out Sums sums[TILE * TILE])
{
    Sums columns[TILE]; /* from the top of the tile on */

    at -= TILE_REACH * (GUIDE_SIZE.x + 1);
    UNROLLED(y, AVDN_PATCH + TILE - 1) {
        uvec3 pixels = load_row(guide, at, y);

        UNROLLED(dx, TILE) {
            uvec2 row  = dx % 4 == 0 ? (dx == 0 ? pixels.xy : pixels.yz) :
                         pixels.xy >> 8 * dx | pixels.yz << 32 - 8 * dx;
            Sums above = y == 0 ? Sums(0, 0, 0) : columns[dx];

            columns[dx] = add_row(above, row, uvec2(0));
            UNROLLED(dy, TILE) {
                int i = dy * TILE + dx;

                if (y == dy)
                    sums[i] = Sums(0, -above.squares, -above.pixels);
                if (y >= dy && y < dy + AVDN_PATCH)
                    sums[i].products = add_dot(sums[i].products, row, reference[y - dy & 7]);
                if (y == dy + AVDN_PATCH - 1) {
                    sums[i].squares += columns[dx].squares;
                    sums[i].pixels  += columns[dx].pixels;
                }
            }
        }
    }
}

uint squared_distance(Sums sums)
{
    return reference_sums().squares + sums.squares - 2 * sums.products;
}
