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

/* Adds the change of brightness to the repair of luma, blending between the nodes. */

#include "flicker_layout.h"

AVDN_STRUCT(AvdnFlickerApplyArgs) {
    AvdnAddress slots;    ///< an AvdnSlotTable, for the pixels
    AvdnAddress lights;
    AvdnAddress map;      ///< of the noise
    AvdnAddress repair;
    int32_t     centre;
    int32_t     count;    ///< of the slots
    int32_t     repaired; ///< the repair is added to; else it is only written
};

#define FLICKER_APPLY_WORKGROUP 64, 4

#ifdef VULKAN

#define ARGS      AvdnFlickerApplyArgs
#define WORKGROUP FLICKER_APPLY_WORKGROUP

#include "../common.glsl"
#include "../settle/graphics.glsl"
#include "../steer/noise_map.glsl"

POINTER(Lights, AvdnLights, 4);

float luma_in(int slot, ivec2 p)
{
    return clamped_sample(SlotTable(args.slots).v.slots[clamp(slot, 0, args.count - 1)].pixels,
                          0, p);
}

/* Bars and subtitles that were added after the flicker must not get its opposite. */
bool is_steady(ivec2 p, float luma)
{
    AvdnAddress pixels = SlotTable(args.slots).v.slots[args.centre].pixels;
    int near           = clamp(args.centre, 1, args.count - 2);
    int same           = 0;

    UNROLLED(i, 3)
        same += int(luma_in(near + i - 1, p) == luma);
    return same == 3 && noise_sigma(args.map, 0, p) == 0.0 ||
           same > 1 && (in_bar(pixels, 0, p) || in_ink(pixels, p));
}

float change_at(ivec2 p, float luma)
{
    const vec2 SPANS = vec2(AVDN_NODE_COLUMNS, AVDN_NODE_ROWS) - 1.0;
    vec2 at          = (p + 0.5) / vec2(WIDTH, HEIGHT) * SPANS;
    vec4 corners;

    UNROLLED(i, 4) {
        ivec2 node      = ivec2(at) + ivec2(i & 1, i >> 1);
        AvdnLight light = Lights(args.lights).v.wanted[node.y * AVDN_NODE_COLUMNS + node.x];
        corners[i]      = light.offset + light.slope * (luma - light.level);
    }
    corners.xy = mix(corners.xy, corners.zw, fract(at.y));
    return mix(corners.x, corners.y, fract(at.x));
}

void main()
{
    ivec2 p = invocation();

    if (!inside(p, plane_size(0)))
        return;

    Residuals repairs = Residuals(args.repair);
    float repair      = args.repaired != 0 ? float(repairs.v[sample_index(0, p)]) : 0.0;
    float luma        = luma_in(args.centre, p);

    if (!is_steady(p, luma))
        repair += clamp(change_at(p, luma + repair), -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);
    repairs.v[sample_index(0, p)] = float16_t(repair);
}

#endif /* VULKAN */
