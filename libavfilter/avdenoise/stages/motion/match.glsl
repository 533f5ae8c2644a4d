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
 * Squared distances from one 8x8 patch of a guide to others. In floats every
 * sum is an exact integer. With HALF two pixels go through each instruction,
 * and sums are off by a part in a thousand, far less than noise moves them.
 *
 * The loops over rows stay rolled. Unrolled they run slower, and take drivers
 * seconds to compile.
 */

/* The kernel defines TILE: the side of the square of positions that is scored at once. */
STATIC_ASSERT(a_row_covers_the_tile, TILE <= 5);
const int TILE_REACH = TILE / 2;

/*
 * A duo is pixels 0 and 2 of a word. They become numbers by being put under an
 * exponent; differences lose the offset that this adds.
 */
#if HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#define Duo          f16vec2
#define to_duo(word) unpackFloat2x16((word) & 0x00FF00FFu | 0x4C004C00u)
const float DUO_UNIT = 64.0; /* codes in 1: a patch's squares stay finite and normal */
#else
#define Duo          vec2
#define to_duo(word) uintBitsToFloat(uvec2(word, (word) >> 16) & 0xFFu | 0x4B000000u)
const float DUO_UNIT = 1.0;
#endif

/* Duo i of a row is pixels i and i + 2, so duos 0, 1, 4 and 5 make up eight. */
const int ROW_DUOS = 10;
#define Row Duo[ROW_DUOS]

/* Where the patch is that others are matched with. */
AvdnAddress reference_guide;
int         reference_at;

/* Twelve pixels from any byte on, by aligned loads. Those not used cost nothing. */
Row load_row(AvdnAddress guide, int at, int y)
{
    Words from  = Words(advance(guide, (at & ~3) + y * GUIDE_SIZE.x));
    uvec4 words = uvec4(from.v[0], from.v[1], from.v[2], from.v[3]);
    int shift   = (at & 3) * 8;
    uvec3 bytes = words.xyz >> shift | words.yzw << 8 << (24 - shift);
    uvec2 later = bytes.xy >> 16 | bytes.yz << 16;

    return Row(to_duo(bytes.x), to_duo(bytes.x >> 8), to_duo(later.x), to_duo(later.x >> 8),
               to_duo(bytes.y), to_duo(bytes.y >> 8), to_duo(later.y), to_duo(later.y >> 8),
               to_duo(bytes.z), to_duo(bytes.z >> 8));
}

void add_row(inout Duo squares, inout Duo differences, Row reference, Row row, int dx)
{
    UNROLLED(i, 4) {
        precise Duo difference = row[(i & 2) + i + dx] - reference[(i & 2) + i];
        squares      = fma(difference, difference, squares);
        differences += difference;
    }
}

/* The sum of the squared differences, and of the differences. */
vec2 in_codes(Duo squares, Duo differences)
{
    vec2 sums = vec2(squares.x, differences.x) + vec2(squares.y, differences.y);
    return sums * vec2(DUO_UNIT * DUO_UNIT, DUO_UNIT);
}

vec2 match_patch(AvdnAddress guide, int at)
{
    Duo squares = Duo(0.0), differences = Duo(0.0);

    UNROLLED(y, AVDN_PATCH) {
        Row reference = load_row(reference_guide, reference_at, y);
        add_row(squares, differences, reference, load_row(guide, at, y), 0);
    }
    return in_codes(squares, differences);
}

/* The same for the tile of positions centred on `at`. Each row is read once. */
void match_tile(AvdnAddress guide, int at, out vec2 sums[TILE * TILE])
{
    Duo squares[TILE * TILE], differences[TILE * TILE];
    Row rows[TILE];

    at -= TILE_REACH * (GUIDE_SIZE.x + 1);
    UNROLLED(i, TILE * TILE)
        squares[i] = differences[i] = Duo(0.0);
    UNROLLED(dy, TILE - 1)
        rows[dy + 1] = load_row(guide, at, dy);

    LOOP(y, AVDN_PATCH) {
        Row reference = load_row(reference_guide, reference_at, y);

        UNROLLED(dy, TILE - 1)
            rows[dy] = rows[dy + 1];
        rows[TILE - 1] = load_row(guide, at, y + TILE - 1);
        UNROLLED(i, TILE * TILE)
            add_row(squares[i], differences[i], reference, rows[i / TILE], i % TILE);
    }

    UNROLLED(i, TILE * TILE)
        sums[i] = in_codes(squares[i], differences[i]);
}

/* The sum of the squares of the reference's pixels, and their sum. Always exact. */
vec2 reference_sums()
{
    vec2 sums = vec2(0.0);

    UNROLLED(y, AVDN_PATCH) {
        Row row = load_row(reference_guide, reference_at, y);
        UNROLLED(i, 4) {
            precise vec2 pixels = vec2(row[(i & 2) + i] - to_duo(0u)) * DUO_UNIT;
            sums += vec2(dot(pixels, pixels), pixels.x + pixels.y);
        }
    }
    return sums;
}
