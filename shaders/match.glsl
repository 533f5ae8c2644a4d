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
 * Squared distances from one 8x8 patch of a guide, held in registers, to
 * others. Every sum is an integer below 2^24, so floats hold it exactly and
 * all devices agree.
 */

const int TILE       = 5; /* side of the square of positions scored at once */
const int TILE_REACH = TILE / 2;

float reference[AVDN_COEFFS]; /* times -2, its factor in a^2 - 2ab + b^2 */
float reference_sum;
float reference_energy;

/* Reads 4 * words pixels, from any byte on, with aligned loads. */
void load_row(AvdnAddress guide, int at, int row, int words, out float pixels[12])
{
    Words from = Words(advance(guide, at & ~3));
    int shift  = (at & 3) * 8;
    uint low   = from.v[row * (GUIDE_SIZE.x / 4)];

    UNROLLED(i, 3) {
        uint word = 0;
        if (i < words) {
            uint high = from.v[row * (GUIDE_SIZE.x / 4) + i + 1];
            word      = low >> shift | high << 8 << (24 - shift);
            low       = high;
        }
        UNROLLED(j, 4)
            pixels[4 * i + j] = float(bitfieldExtract(word, 8 * j, 8));
    }
}

void load_reference(AvdnAddress guide, int at)
{
    reference_sum    = 0.0;
    reference_energy = 0.0;
    UNROLLED(y, AVDN_PATCH) {
        float pixels[12];
        load_row(guide, at, y, 2, pixels);
        UNROLLED(x, AVDN_PATCH) {
            reference[y * AVDN_PATCH + x] = -2.0 * pixels[x];
            reference_sum    += pixels[x];
            reference_energy += pixels[x] * pixels[x];
        }
    }
}

/* Returns the sum of the squared differences, and of the differences. */
vec2 match_patch(AvdnAddress guide, int at)
{
    vec2 sums = vec2(reference_energy, -reference_sum);
    UNROLLED(y, AVDN_PATCH) {
        float pixels[12];
        load_row(guide, at, y, 2, pixels);
        UNROLLED(x, AVDN_PATCH)
            sums += pixels[x] * vec2(pixels[x] + reference[y * AVDN_PATCH + x], 1.0);
    }
    return sums;
}

/*
 * The same for the tile of positions centred on `at`. Each pixel is read once,
 * and the terms without the reference come from running sums, which leaves
 * one multiply-add for a pixel of a position.
 */
void match_tile(AvdnAddress guide, int at, out vec2 sums[TILE * TILE])
{
    vec2 above[TILE];

    at -= TILE_REACH * (GUIDE_SIZE.x + 1);
    UNROLLED(i, TILE * TILE)
        sums[i] = vec2(reference_energy, -reference_sum);
    UNROLLED(dx, TILE)
        above[dx] = vec2(0.0);

    UNROLLED(row, AVDN_PATCH + TILE - 1) {
        float pixels[12];
        vec2 run = vec2(0.0);

        load_row(guide, at, row, 3, pixels);
        UNROLLED(x, AVDN_PATCH - 1)
            run += pixels[x] * vec2(pixels[x], 1.0);
        UNROLLED(dx, TILE) {
            run       += pixels[dx + 7] * vec2(pixels[dx + 7], 1.0);
            above[dx] += run;
            run       -= pixels[dx] * vec2(pixels[dx], 1.0);
        }

        UNROLLED(dy, TILE) {
            int y = row - dy;
            UNROLLED(dx, TILE) {
                if (y == -1)
                    sums[dy * TILE + dx] -= above[dx];
                if (y == AVDN_PATCH - 1)
                    sums[dy * TILE + dx] += above[dx];
                if (y >= 0 && y < AVDN_PATCH)
                    UNROLLED(x, AVDN_PATCH)
                        sums[dy * TILE + dx].x += reference[y * AVDN_PATCH + x] * pixels[x + dx];
            }
        }
    }
}
