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

/**
 * @file
 * The constants of the fitted rules, and the order of their inputs, as in
 * tools/train/steer/rule.py. The tests also compile it as C.
 */

#ifndef AVFILTER_AVDENOISE_SHADERS_COLLAB_SHRINK_INPUTS_H
#define AVFILTER_AVDENOISE_SHADERS_COLLAB_SHRINK_INPUTS_H

/* In sigmas. Larger coefficients add no more energy. */
#define MAX_MAGNITUDE 4.0

/* In sigmas. The faint signal stops growing here. */
#define MAX_FAINT 0.5

/* In sigmas. A coefficient 1 above this is kept whole. */
#define KEEP_FROM 5.0

/* The inputs of the trunk. */
#define TRUNK_NOISY_MEAN       0
#define TRUNK_NOISY_MEAN_BOX   1
#define TRUNK_NOISY_MEAN_WIDE  2
#define TRUNK_NOISY_MEAN_PLANE 3
#define TRUNK_NOISY_REST       4
#define TRUNK_NOISY_REST_BOX   5
#define TRUNK_NOISY_REST_WIDE  6
#define TRUNK_NOISY_REST_PLANE 7
#define TRUNK_POSITION         8
#define TRUNK_DC               9
#define TRUNK_SEARCHED_REST    10
#define TRUNK_PILOT_MEAN       11
#define TRUNK_PILOT_MEAN_BOX   12
#define TRUNK_PILOT_REST       13
#define TRUNK_PILOT_REST_BOX   14
#define TRUNK_REMOVED_MEAN     15
#define TRUNK_REMOVED_MEAN_BOX 16
#define TRUNK_REMOVED_REST     17
#define TRUNK_REMOVED_REST_BOX 18
#define TRUNK_FAINT_MEAN       19
#define TRUNK_MAX_INPUTS       20

/* What turns each from a sum into a mean. */
const float trunk_scales[TRUNK_MAX_INPUTS] = {
    1.0 / 1, 1.0 / 9, 1.0 / 81, 1.0 / 64, 1.0 / 7, 1.0 / 63, 1.0 / 567, 1.0 / 448,
    1.0 / 1, 1.0 / 1, 1.0 / 7,
    1.0 / 1, 1.0 / 9, 1.0 / 7, 1.0 / 63, 1.0 / 1, 1.0 / 9, 1.0 / 7, 1.0 / 63, 1.0 / 1
};

/* The inputs of the branch. */
#define BRANCH_NOISY       0
#define BRANCH_NOISY_BOX   1
#define BRANCH_NOISY_PLANE 2
#define BRANCH_PILOT       3
#define BRANCH_PILOT_BOX   4
#define BRANCH_REMOVED     5
#define BRANCH_REMOVED_BOX 6
#define BRANCH_FAINT       7
#define BRANCH_MAX_INPUTS  8

/* What turns each from a sum into a mean. */
const float branch_scales[BRANCH_MAX_INPUTS] = {
    1.0 / 1, 1.0 / 9, 1.0 / 64, 1.0 / 1, 1.0 / 9, 1.0 / 1, 1.0 / 9, 1.0 / 1
};

#endif /* AVFILTER_AVDENOISE_SHADERS_COLLAB_SHRINK_INPUTS_H */
