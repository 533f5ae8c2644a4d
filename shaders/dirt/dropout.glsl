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
 * A dropout of tape is a run of one row that stands out from the rows on both sides of it. A lens
 * draws few lines so thin and so level, and those are in the neighbours too. So a dropout can be
 * found, and filled from its own picture, where the motion is too wild for a match.
 */

/* A sample of it stands out by these sigmas, and by codes that the option divides. */
const float LINE_SIGMAS = 1.5;
const float LINE_CODES  = 10.0;

/* So do this many of the samples within a reach of it along the row. */
const int LINE_REACH = 12;
const int MIN_LINE   = 11;

/* It is picture if a neighbour has this share of its contrast, up to so many rows away. */
const float LINE_SHARE = 0.3;
const int   LINE_DRIFT = 3;

float luma_at(int picture, ivec2 p)
{
    return clamped_sample(pixels_of(picture), 0, p);
}

/*
 * How much brighter a sample is than the two rows above and the two below; or, negative, how much
 * darker. In the combs of an interlaced frame, it is like the second ones. Beyond an edge lies
 * its own row again, so the outermost rows have none.
 */
float line_contrast(ivec2 p)
{
    float luma = luma_at(CENTRE, p);
    vec4 others;

    UNROLLED(i, 4)
        others[i] = luma_at(CENTRE, p + ivec2(0, i - 2 + i / 2));

    float high = max(max(others.x, others.y), max(others.z, others.w));
    float low  = min(min(others.x, others.y), min(others.z, others.w));
    return max(luma - high, 0.0) - max(low - luma, 0.0);
}

/*
 * The contrast of the strongest line near a point of a picture, summed over the columns of a run.
 * The line may lie between two rows.
 */
float line_near(int picture, ivec2 p, uint run, float side)
{
    float rows[2 * LINE_DRIFT + 5];
    float most = 0.0;

    UNROLLED(y, rows.length())
        rows[y] = 0.0;
    for (uint left = run; left != 0; left &= left - 1)
        UNROLLED(y, rows.length())
            rows[y] += side * luma_at(picture, p + ivec2(findLSB(left) - LINE_REACH,
                                                         y - rows.length() / 2));

    UNROLLED(y, 2 * LINE_DRIFT + 1)
        most = max(most, rows[y + 2] - max(rows[y], rows[y + 4]));
    return most;
}

const int NO_LINE = 0;
const int DROPOUT = 1;
const int LASTING = 2; /* both neighbours have the line too, so it is no speck either */

/* Finds what kind of line a sample lies in, and replaces the luma of a dropout. */
int find_line(inout float luma, ivec2 p)
{
    float contrast = line_contrast(p);
    float side     = sign(contrast);

    if (abs(contrast) <= LINE_CODES / args.dirt)
        return NO_LINE;

    float margin = LINE_SIGMAS * CELL_SIGMA + LINE_CODES / args.dirt;
    float sum    = 0.0;
    uint run     = 0;

    if (abs(contrast) <= margin)
        return NO_LINE;

    LOOP(i, 2 * LINE_REACH + 1) {
        ivec2 q = p + ivec2(i - LINE_REACH, 0);

        contrast = side * line_contrast(q);
        if (contrast > margin && inside(q, plane_size(0))) {
            run |= 1u << i;
            sum += contrast;
        }
    }
    if (bitCount(run) < MIN_LINE)
        return NO_LINE;

    /* A line of the picture moves with its cell, stays in its place, or has its like beside it. */
    bvec3 found = bvec3(false); /* in each neighbour, and in the centre */
    LOOP(i, 6) {
        AvdnMatch match = Outliers(args.outliers).v[cell_index(workgroup())].matches[i % 2];
        ivec2 offset    = i < 2 ? whole_pixels(unpack_point(match.offset)) :
                          i < 4 ? ivec2(0) : ivec2(0, (i % 2 * 2 - 1) * (LINE_DRIFT + 2));

        if (line_near(i < 4 ? i % 2 : CENTRE, p + offset, run, side) > LINE_SHARE * sum)
            found = mix(found, bvec3(true), equal(ivec3(0, 1, 2), ivec3(i < 4 ? i % 2 : 2)));
    }
    if (any(found))
        return all(found.xy) ? LASTING : NO_LINE;

    luma = 0.5 * (luma_at(CENTRE, p - ivec2(0, 1)) + luma_at(CENTRE, p + ivec2(0, 1)));
    return DROPOUT;
}
