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
 * The mean of each sample over the window, and its trend. No motion is followed:
 * in a still picture, vectors would only follow the noise.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnTemporalMeanArgs) {
    AvdnAddress slots;    ///< an AvdnSlotTable, for the pixels
    AvdnAddress residual;
    AvdnAddress means;    ///< written, as halves: mean less input, trend, residual, and 0
    int32_t     plane;    ///< of workgroup z = 0
    int32_t     centre;
    int32_t     count;    ///< of the slots
};

#define TEMPORAL_MEAN_WORKGROUP 64, 4

#ifdef VULKAN

#define ARGS      AvdnTemporalMeanArgs
#define WORKGROUP TEMPORAL_MEAN_WORKGROUP

#include "../common.glsl"

ARRAY(Means, uvec2, 8);

/* Brighter float samples would not fit a half, and never count as still. */
const float MAX_CHANGE = 4.0 * AVDN_MAX_RESIDUAL;

void main()
{
    SlotTable table = SlotTable(args.slots);
    int plane       = args.plane + int(gl_WorkGroupID.z);
    int at          = sample_index(plane, min(invocation(), plane_size(plane) - 1));
    float own       = SAMPLE(Samples(table.v.slots[args.centre].pixels).v[at]);
    float count     = args.count;
    vec2 sums       = vec2(0.0);

    LOOP(slot, args.count) {
        float code = SAMPLE(Samples(table.v.slots[min(slot, SLOTS - 1)].pixels).v[at]);
        sums      += (code - own) * vec2(1.0, slot - 0.5 * (count - 1.0));
    }

    /* The trend is scaled so that noise gives it the same variance as the mean. */
    sums = clamp(sums / count * vec2(1.0, sqrt(12.0 / (count * count - 1.0))),
                 -MAX_CHANGE, MAX_CHANGE);
    if (inside(invocation(), plane_size(plane)))
        Means(args.means).v[at] =
            uvec2(packHalf2x16(sums), packHalf2x16(vec2(Residuals(args.residual).v[at], 0.0)));
}

#endif /* VULKAN */
