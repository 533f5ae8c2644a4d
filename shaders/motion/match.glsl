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

/*
 * The kernel defines TILE: the side of the square of positions that is scored at once.
 * It may define ALIGNED_REFERENCE, if that patch always starts on a multiple of 8 bytes,
 * EXACT_MATCH, to do without halves, and MATCH_RUN, if it has registers for more rows at once.
 */
#ifndef MATCH_RUN
#define MATCH_RUN 1
#endif

STATIC_ASSERT(a_row_covers_the_tile, TILE <= 5);
const int TILE_REACH = TILE / 2; /* to the left and upward */

/*
 * A unit is what one instruction takes: a pixel, or with HALF pixels i and i + 2.
 * They become numbers by being put under an exponent; differences lose the offset
 * that this adds. AMD's compiler would give each half a register of its own if it
 * saw them, so units are kept as words.
 */
#if HALF && !defined(EXACT_MATCH)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#define Unit             f16vec2
#define to_unit(word)    ((word) & 0x00FF00FFu | 0x4C004C00u)
#define unpack_unit      unpackFloat2x16
#define pack_unit        packFloat2x16
#define unit_sum(unit)   (float((unit).x) + float((unit).y))
#define PATCH_UNIT(i)    (((i) & 2) + (i)) /* 0, 1, 4 and 5 make up eight pixels */
const int   PATCH_UNITS = 4;
const float UNIT_CODES  = 64.0; /* codes in 1: a patch's squares stay finite and normal */
#else
#define Unit             float
#define to_unit(word)    ((word) & 0xFFu | 0x4B000000u)
#define unpack_unit      uintBitsToFloat
#define pack_unit        floatBitsToUint
#define unit_sum(unit)   (unit)
#define PATCH_UNIT(i)    (i)
const int   PATCH_UNITS = 8;
const float UNIT_CODES  = 1.0;
#endif

#define Row uint[12]

/* Where the patch is that others are matched with. */
AvdnAddress reference_guide;
int         reference_at;

/* Units that are not used cost nothing. */
Row to_row(uvec3 bytes)
{
    uvec3 later = bytes >> 16 | (PATCH_UNITS == 4 ? uvec3(bytes.yz, 0) << 16 : uvec3(0));

    return Row(to_unit(bytes.x), to_unit(bytes.x >> 8), to_unit(later.x), to_unit(later.x >> 8),
               to_unit(bytes.y), to_unit(bytes.y >> 8), to_unit(later.y), to_unit(later.y >> 8),
               to_unit(bytes.z), to_unit(bytes.z >> 8), to_unit(later.z), to_unit(later.z >> 8));
}

/* Twelve pixels from any byte on, by aligned loads. */
Row load_row(AvdnAddress guide, int at, int y)
{
    Words from  = Words(advance(guide, (at & ~3) + y * GUIDE_SIZE.x));
    uvec4 words = uvec4(from.v[0], from.v[1], from.v[2], from.v[3]);
    int shift   = (at & 3) * 8;

    return to_row(words.xyz >> shift | words.yzw << 8 << (24 - shift));
}

#ifdef ALIGNED_REFERENCE
POINTER(EightBytes, uvec2, 8);

/* A gain and an offset in codes, which bring the reference into the light of the other picture. */
const vec2 SAME_LIGHT = vec2(1.0, 0.0);
vec2 reference_light  = SAME_LIGHT;

/* The result clips, as a flash does. */
uint relit(uint bytes)
{
    return packUnorm4x8(unpackUnorm4x8(bytes) * reference_light.x + reference_light.y / 255.0);
}

uvec2 reference_bytes(int y)
{
    return EightBytes(advance(reference_guide, reference_at + y * GUIDE_SIZE.x)).v;
}

Row reference_row(int y)
{
    uvec2 bytes = reference_bytes(y);

    [[dont_flatten]] if (reference_light != SAME_LIGHT)
        bytes = uvec2(relit(bytes.x), relit(bytes.y));
    return to_row(uvec3(bytes, 0));
}
#else
Row reference_row(int y)
{
    return load_row(reference_guide, reference_at, y);
}
#endif

/* Adds to the sum of the squared differences, and to that of the differences. */
uvec2 add_row(uvec2 sums, Row reference, Row row, int dx)
{
    Unit squares     = unpack_unit(sums.x);
    Unit differences = unpack_unit(sums.y);

    UNROLLED(i, PATCH_UNITS) {
        precise Unit difference = unpack_unit(row[PATCH_UNIT(i) + dx]) -
                                  unpack_unit(reference[PATCH_UNIT(i)]);
        squares      = fma(difference, difference, squares);
        differences += difference;
    }
    return uvec2(pack_unit(squares), pack_unit(differences));
}

vec2 in_codes(uvec2 sums)
{
    return vec2(unit_sum(unpack_unit(sums.x)), unit_sum(unpack_unit(sums.y))) *
           vec2(UNIT_CODES * UNIT_CODES, UNIT_CODES);
}

/* The sum of the squared differences, and of the differences. */
vec2 match_patch(AvdnAddress guide, int at)
{
    uvec2 sums = uvec2(0);

    /* A branch for each row keeps their loads from overlapping, as Intel's registers need. */
#if defined(ALIGNED_REFERENCE) && HALF
    uvec2 bytes[AVDN_PATCH];

    UNROLLED(y, AVDN_PATCH)
        bytes[y] = reference_bytes(y);
    [[dont_flatten]] if (reference_light != SAME_LIGHT)
        UNROLLED(y, AVDN_PATCH)
            bytes[y] = uvec2(relit(bytes[y].x), relit(bytes[y].y));
    UNROLLED(y, AVDN_PATCH)
        sums = add_row(sums, to_row(uvec3(bytes[y], 0)), load_row(guide, at, y), 0);
#else
    UNROLLED(y, AVDN_PATCH)
        sums = add_row(sums, reference_row(y), load_row(guide, at, y), 0);
#endif
    return in_codes(sums);
}

/* The same for the tile of positions round `at`. Each row is read once. */
void match_tile(AvdnAddress guide, int at, out vec2 sums[TILE * TILE])
{
    uvec2 running[TILE * TILE];
    Row rows[TILE];

    at -= TILE_REACH * (GUIDE_SIZE.x + 1);
    UNROLLED(i, TILE * TILE)
        running[i] = uvec2(0);
    UNROLLED(dy, TILE - 1)
        rows[dy + 1] = load_row(guide, at, dy);

    IN_RUNS(y, AVDN_PATCH, MATCH_RUN) {
        Row reference = reference_row(y);

        UNROLLED(dy, TILE - 1)
            rows[dy] = rows[dy + 1];
        rows[TILE - 1] = load_row(guide, at, y + TILE - 1);
        UNROLLED(i, TILE * TILE)
            running[i] = add_row(running[i], reference, rows[i / TILE], i % TILE);
    }

    UNROLLED(i, TILE * TILE)
        sums[i] = in_codes(running[i]);
}
