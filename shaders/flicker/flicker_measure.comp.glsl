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
 * Fits the change of brightness from the centre to a slot, round one node. Each
 * invocation compares a patch with its match along the track, so what comes into
 * view or leaves it is no change. Workgroup z is the slot.
 */

#include "flicker_layout.h"

AVDN_STRUCT(AvdnFlickerMeasureArgs) {
    AvdnAddress slots;  ///< an AvdnSlotTable, for the pixels
    AvdnAddress tracks;
    AvdnAddress lights; ///< gets what is measured
    int32_t     centre;
};

#define FLICKER_MEASURE_WORKGROUP 16, 16

#ifdef VULKAN

#define ARGS      AvdnFlickerMeasureArgs
#define WORKGROUP FLICKER_MEASURE_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "../settle/graphics.glsl"

POINTER(Lights, AvdnLights, 4);

const int ITERATIONS = 3;

/* A patch counts half if its difference from its match has this variance. */
const float MISMATCH = 32.0;

/* A patch that is this many codes off the line counts half in the next fit. */
const float OUTLIER = 3.0;

/* Where luma varies less than this, the change is taken to be a gain. */
const float GAIN_PRIOR = 10.0 * 10.0;
const float MIN_LEVEL  = 32.0;

/* A bar does not flicker with the picture, and counts only where there is nothing else. */
const float BAR_WEIGHT = 0.01;

shared vec4 sums[LOCAL_X * LOCAL_Y];

/* Over the workgroup, in a fixed order. */
vec4 total(vec4 value)
{
    int id = int(gl_LocalInvocationIndex);

    barrier();
    sums[id] = value;
    UNROLLED(level, 2) {
        int count = level == 0 ? LOCAL_X : 1;
        barrier();
        if (id < count) {
            value = vec4(0.0);
            UNROLLED(i, LOCAL_X)
                value += sums[id + i * count];
            sums[id] = value;
        }
    }
    barrier();
    return sums[0];
}

/* The mean of a patch, and the mean and the variance of how its match differs from it. */
vec3 compare(ivec2 origin, int slot, ivec2 offset)
{
    SlotTable table = SlotTable(args.slots);
    vec3 sum        = vec3(0.0);

    LOOP(i, AVDN_COEFFS) {
        ivec2 p      = origin + ivec2(i % AVDN_PATCH, i / AVDN_PATCH);
        float own    = clamped_sample(table.v.slots[args.centre].pixels, 0, p);
        float change = clamped_sample(table.v.slots[slot].pixels, 0, p + offset) - own;

        sum += vec3(own, change, change * change);
    }
    sum /= AVDN_COEFFS;
    return vec3(sum.xy, max(sum.z - sum.y * sum.y, 0.0));
}

void main()
{
    const ivec2 PLACES = max(ivec2(WIDTH, HEIGHT) - AVDN_PATCH + 1, 1);
    const vec2 SPACING = vec2(PLACES - 1) / (vec2(AVDN_NODE_COLUMNS, AVDN_NODE_ROWS) - 1.0);

    /* The patches reach to the next nodes, and count less the nearer they are to those. */
    int slot     = int(gl_WorkGroupID.z);
    vec2 away    = (vec2(gl_LocalInvocationID.xy) + 0.5) * 2.0 / LOCAL_X - 1.0;
    ivec2 origin = ivec2(floor((workgroup() + away) * SPACING));
    float nearby = inside(origin, PLACES) ? (1.0 - abs(away.x)) * (1.0 - abs(away.y)) : 0.0;
    ivec2 middle = clamp(origin, ivec2(0), PLACES - 1) + AVDN_PATCH / 2;
    ivec2 offset = ivec2(0);

    if (slot != args.centre)
        offset = whole_pixels(vector_offset(load_vector(args.tracks, 0, slot, block_at(middle))));

    vec3 found   = compare(origin, slot, offset);
    float weight = inside(origin + offset, PLACES) ? nearby / (MISMATCH + found.z) : 0.0;
    if (found.y == 0.0 && in_bar(SlotTable(args.slots).v.slots[args.centre].pixels, 0, middle))
        weight *= BAR_WEIGHT;

    vec2 lumas  = total(vec4(found.x, 1.0, 0.0, 0.0) * nearby).xy;
    float level = lumas.x / max(lumas.y, 1e-9);

    /* In a small picture, the patches overlap. */
    float apiece  = 4.0 * SPACING.x * SPACING.y / (LOCAL_X * LOCAL_Y);
    float samples = max(lumas.y * min(apiece, AVDN_COEFFS), 1.0);

    /* Against the centre's luma alone, poor matches would look like a loss of contrast. */
    float x = found.x + 0.5 * found.y - level, y = found.y, trust = 1.0;
    float variance;
    vec2 line;

    LOOP(i, ITERATIONS) {
        vec4 first  = total(vec4(x, y, 1.0, found.z) * weight * trust);
        vec2 mean   = first.xy / max(first.z, 1e-9);
        vec2 second = total(vec4(x - mean.x, y - mean.y, 0.0, 0.0) * (x - mean.x) * weight *
                            trust).xy / max(first.z, 1e-9);
        float gain  = mean.y / max(level + mean.x, MIN_LEVEL);

        variance = first.w / max(first.z, 1e-9);
        line.y   = (second.y + GAIN_PRIOR * gain) / (second.x + GAIN_PRIOR);
        line.x   = mean.y - line.y * mean.x;

        float off = (y - line.x - line.y * x) / OUTLIER;
        trust     = 1.0 / (1.0 + off * off);
    }

    /* The line is solved for the luma of the centre. */
    line /= max(1.0 - 0.5 * line.y, 0.5);
    if (gl_LocalInvocationIndex == 0)
        Lights(args.lights).v.measured[workgroup().y * AVDN_NODE_COLUMNS + workgroup().x][slot] =
            AvdnLight(line.x, line.y, level, sqrt(variance / samples));
}

#endif /* VULKAN */
