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
 * Weighs the energy of each coefficient by how much its surroundings look like
 * noise of the present guess. Its own value has no say in its weight, so pure
 * noise is measured without bias.
 */

/*
 * Mean energies, against the guess, at which a weight has halved; from a search
 * for the least error over three noises on 30 clips. The sum can be judged most
 * sharply: the coefficients of grain correlate with each other, but never with
 * the sum. Tighter limits leave the low frequencies of grain to a few patches.
 */
const float NEAR_LIMIT      = 1.15; /* of the difference, at the 3x3 frequencies around */
const float PATCH_LIMIT     = 1.3;  /* of the difference, in the rest of the patch */
const float LOW_LIMIT       = 0.45; /* the same from below: the patch has lost noise */
const float NEAR_SUM_LIMIT  = 0.85; /* of the sum, at 5x5 frequencies */
const float PATCH_SUM_LIMIT = 1.5;

/* Texture keeps some weight, or where nothing is flat a few patches would decide. */
const float TEXTURE_WEIGHT = 0.005;

/* A plane of this few patches cannot afford to be choosy, and doubles the limits. */
const float FEW_PATCHES = 60.0;

const float MIN_WEIGHT = 1e-20;

/* For each patch of the part: its energies, then its share of the sums. */
shared float table[2 * AVDN_COEFFS][AVDN_NOISE_PART + 1];
shared vec2  by_row[AVDN_PATCH][AVDN_NOISE_PART];
shared float row_emphases[AVDN_PATCH];

/* A patch is judged more by the frequencies that hold its noise: in the others,
 * rounding hides how that grows with brightness. */
float emphasis(int k)
{
    return k == 0 ? 0.0 : sqrt(spectrum[k]);
}

/* The weights of row u of a patch, whose energies are in the table. */
void weigh_row(int item, int u, out float weights[AVDN_PATCH])
{
    vec2 columns[AVDN_PATCH]; /* the difference over 3 rows, the sum over 5 */
    vec3 whole = vec3(0.0);

    UNROLLED(v, AVDN_PATCH) {
        whole     += vec3(by_row[v][item], row_emphases[v]);
        columns[v] = vec2(0.0);
    }
    UNROLLED(i, 5) {
        int row     = clamp(u + i - 2, 0, AVDN_PATCH - 1);
        vec2 counts = float(row == u + i - 2) * vec2(i > 0 && i < 4, 1.0);
        UNROLLED(v, AVDN_PATCH)
            columns[v] += counts * vec2(table[row * AVDN_PATCH + v][item],
                                        table[AVDN_COEFFS + row * AVDN_PATCH + v][item]);
    }

    ivec2 count    = sampled_count(plane);
    float strict   = 1.0 / (1.0 + FEW_PATCHES / max(count.x * count.y, 1));
    float flatness = 1.0 / falloff(strict * whole.y / (whole.z * PATCH_SUM_LIMIT));
    UNROLLED(v, AVDN_PATCH) {
        float own = table[u * AVDN_PATCH + v][item];
        vec2 near = vec2(-own, 0.0);
        UNROLLED(i, AVDN_PATCH) {
            if (abs(i - v) <= 1)
                near.x += columns[i].x;
            if (abs(i - v) <= 2)
                near.y += columns[i].y;
        }
        near *= strict / (vec2(count_near(u, v, 1) - 1, count_near(u, v, 2)) *
                          vec2(NEAR_LIMIT, NEAR_SUM_LIMIT));

        float stress = emphasis(u * AVDN_PATCH + v);
        float rest   = max(whole.x - own * stress, 0.0) / (whole.z - stress);
        float low    = falloff(rest / LOW_LIMIT);
        float weight = flatness * (low - 1.0) / (low * falloff(strict * rest / PATCH_LIMIT));
        weight      *= 1.0 / falloff(near.y * near.y) + TEXTURE_WEIGHT / (1.0 + near.y * near.y);
        weights[v]   = u + v == 0 ? 0.0 : max(weight / falloff(near.x), MIN_WEIGHT);
    }
}
