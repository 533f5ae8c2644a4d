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
 * Samples amid noisy picture that have no noise themselves, and are too few for
 * steering to see. Being exactly equal to others gives them away.
 */

/* An encoder leaves shorter runs of equal samples in noisy footage. */
const int BAR_LENGTH = 128;
const int BAR_PITCH  = 3;

/* In codes. Noise of any kind puts more samples near a value than on it. */
const float NEAR_CODES   = 6.0;
const float INK_CONTRAST = 48.0;

/* By the samples to its left, to its right, above and below. Noise seldom passes. */
bool may_be_graphics(float own, vec4 beside)
{
    vec4 away = abs(beside - own);
    bvec4 same = equal(away, vec4(0.0));

    return all(same.xy) || all(same.zw) ||
           any(same.xy) && any(same.zw) && same == lessThanEqual(away, vec4(NEAR_CODES));
}

/* Whether the samples to the left, to the right, above and below equal this one. */
bvec4 equal_beside(AvdnAddress pixels, int plane, ivec2 p)
{
    vec4 beside;

    UNROLLED(i, 4)
        beside[i] = clamped_sample(pixels, plane,
                                   p + (i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5)));
    return equal(beside, vec4(clamped_sample(pixels, plane, p)));
}

/* Runs are aligned to their length. The last looks inward, so that it is as long. */
bool in_run(AvdnAddress pixels, int plane, ivec2 p, ivec2 axis)
{
    ivec2 aligned = min(p / BAR_LENGTH * BAR_LENGTH, plane_size(plane) - BAR_LENGTH);
    ivec2 first   = p + axis * (aligned - p);
    float own     = clamped_sample(pixels, plane, p);

    LOOP(i, BAR_LENGTH / BAR_PITCH + 1)
        if (clamped_sample(pixels, plane, first + i * BAR_PITCH * axis) != own)
            return false;
    return true;
}

/* The sample lies in a long row or column of equal ones. */
bool in_bar(AvdnAddress pixels, int plane, ivec2 p)
{
    bvec4 same = equal_beside(pixels, plane, p);

    return all(same.xy) && in_run(pixels, plane, p, ivec2(1, 0)) ||
           all(same.zw) && in_run(pixels, plane, p, ivec2(0, 1));
}

/* Of 24 samples round one of luma: those that equal it, that are only near it, and that are far. */
ivec3 sort_round(AvdnAddress pixels, ivec2 p, int pitch)
{
    float own    = clamped_sample(pixels, 0, p);
    ivec3 counts = ivec3(-1, 0, 0);

    LOOP(y, 5) {
        UNROLLED(x, 5) {
            float away = abs(clamped_sample(pixels, 0, p + (ivec2(x, y) - 2) * pitch) - own);

            counts += ivec3(away == 0.0, away > 0.0 && away <= NEAR_CODES, away >= INK_CONTRAST);
        }
    }
    return counts;
}

/* The sample of luma is one of several equal ones that stand out, as in a subtitle or a logo. */
bool in_ink(AvdnAddress pixels, ivec2 p)
{
    if (dot(vec4(equal_beside(pixels, 0, p)), vec4(1.0)) < 2.0)
        return false;

    ivec3 counts = sort_round(pixels, p, 1);

    /* The middle of a wide stroke must look further for its contrast. */
    return counts.x >= 4 && 4 * counts.y <= counts.x &&
           (counts.z >= 3 || sort_round(pixels, p, 3).z >= 12);
}
