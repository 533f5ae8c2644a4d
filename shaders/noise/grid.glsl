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

/* The grid of patches at which the noise of a plane is sampled, and its zones. */

#ifndef NOISE_GRID_GLSL
#define NOISE_GRID_GLSL

/* The grid starts this far from the edge, if it can, so as to straddle an encoder's blocks. */
const int GRID_START = AVDN_PATCH / 2;

/* The patches that a plane offers. If they are too many, they are thinned out evenly. */
ivec2 patch_count(int plane)
{
    ivec2 size = plane_size(plane);
    return min(size / AVDN_PATCH, max((size - GRID_START) / AVDN_PATCH, 1));
}

ivec2 sampled_count(int plane)
{
    return min(patch_count(plane), ivec2(AVDN_NOISE_COLUMNS, AVDN_NOISE_ROWS));
}

ivec2 zone_count(int plane)
{
    return max((sampled_count(plane) + AVDN_ZONE - 1) / AVDN_ZONE, 1);
}

#endif /* NOISE_GRID_GLSL */
