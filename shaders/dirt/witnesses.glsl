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

/* What the kernels of the dirt stage share. Each has a workgroup for a cell, and args.witnesses. */

#include "../graphics/mask.glsl"
#include "../motion/vectors.glsl"
#include "../noise/model.glsl"

ARRAY(Suspects, AvdnSuspects, 4);
ARRAY(Specks, AvdnSpeck, 4);

STATIC_ASSERT(a_workgroup_is_a_cell, LOCAL_X == AVDN_CELL && LOCAL_Y == AVDN_CELL);

const int CENTRE = AVDN_WITNESSES;

/* Dust grows with the resolution of a scan. This is its scale, in cells. */
const int SPECK_SCALE = max(1, (max(WIDTH, HEIGHT) + 320) / 640);

int id = int(gl_LocalInvocationIndex);

/* A blob is a sum of these, over up to 3x3 cells. It counts suspects, and adds up their luma. */
uint blob_of(float luma)
{
    return 1u << 20 | uint(clamp(luma, 0.0, 255.0));
}

float blob_size(uint blob)
{
    return float(blob >> 20);
}

float blob_luma(uint blob)
{
    return float(blob & 0xFFFFFu) / max(blob_size(blob), 1.0);
}

int time_of(int witness)
{
    return witness == CENTRE ? 0 : args.witnesses.times[witness];
}

AvdnAddress pixels_of(int witness)
{
    return SlotTable(args.witnesses.slots).v.slots[args.witnesses.centre + time_of(witness)].pixels;
}

/* Reflects a point into an area, without repeating the edge. */
ivec2 mirror(ivec2 p, ivec2 size)
{
    return max(size - 1 - abs(size - 1 - abs(p)), 0);
}

float sigma_at(AvdnAddress statistics, float luma)
{
    return sqrt(noise_variance(statistics, 0, luma) *
                noise_gain(statistics, 0, workgroup() * AVDN_CELL));
}
