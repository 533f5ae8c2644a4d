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

/* What both kernels of a pool share. They compute in floats, since weights lie e^12 apart. */

#define ARGS AvdnPoolArgs
#define HALF 0

#include "../kernel.glsl"
#include "tensor.glsl"

ARRAY(Sums, float, 4);

int id   = int(gl_LocalInvocationIndex);
int head = int(gl_WorkGroupID.z);

/* Beyond the last point, that one is read again. */
real8 load(int role, int point)
{
    int at = (head * AVDN_POOL_ROLES + role) * args.points + min(point, args.points - 1);

    return clamp8(unpack8(Tensor(args.source).v[at]), args.rectifies != 0 ? 0.0 : -MAX_HALF,
                  MAX_HALF);
}

int sum_index(int part, int sum)
{
    return (head * AVDN_POOL_PARTS + part) * AVDN_POOL_SUMS + sum;
}
