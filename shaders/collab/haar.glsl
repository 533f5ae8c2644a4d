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
 * The transform across the members of a group. Part of collab.comp.glsl.
 *
 * It is Haar's, with each butterfly turned by the contrast on its two sides. So it stays
 * orthonormal, and members that differ only in their light have no differences.
 */

/* The cosine and sine of the butterfly whose second side starts at member m of a group. */
void find_turn(int own, int m)
{
    int gap    = m & -m;
    vec2 sides = vec2(0.0);

    UNROLLED(i, AVDN_MEMBERS) {
        int light    = source_light(members[own].sources[i]);
        float energy = exp2(2.0 * (light_octaves(light) - faded_octaves(light)));

        if (i >= m - gap && i < m + gap)
            sides += energy * vec2(i < m, i >= m);
    }
    if (m > 0)
        members[own].turns[m] = real2(sqrt(sides / (sides.x + sides.y)));
}

/* Three levels of butterflies in place: the sum ends up in 0, and the coarsest difference in 4. */
void haar(inout Strip planes, int direction)
{
    UNROLLED(level, 3) {
        int gap = direction == INVERSE ? 4 >> level : 1 << level;
        UNROLLED(pair, 4) {
            int i = 2 * gap * pair, j = (i + gap) % AVDN_MEMBERS;
            if (i < AVDN_MEMBERS) {
                real2 turn = members[group].turns[j], a = planes[i];

                planes[i] = mad2(planes[j], turn.y, a * turn.x);
                planes[j] = mad2(planes[j], -turn.x, a * turn.y);
            }
        }
    }
}
