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
 * Finds the steady light at each node: a straight line through the brightness of
 * the window. The centre moves toward it only as far as the brightness is seen to
 * go to and fro, which that of a fade or a flash does not. It runs as one workgroup.
 */

#include "flicker_layout.h"

AVDN_STRUCT(AvdnFlickerSmoothArgs) {
    AvdnAddress lights; ///< has what is measured, and gets what is wanted
    int32_t     centre;
    int32_t     count;  ///< of the slots
    float       share;  ///< of the flicker that is taken out
};

#define FLICKER_SMOOTH_WORKGROUP AVDN_NODES, 1

#ifdef VULKAN

#define ARGS      AvdnFlickerSmoothArgs
#define WORKGROUP FLICKER_SMOOTH_WORKGROUP

#include "../common.glsl"

POINTER(Lights, AvdnLights, 4);

/* A change of up to the first share of the brightness can be flicker, and none from the second. */
const vec2  FLASH     = vec2(0.16, 0.24);
const float MIN_LEVEL = 48.0;

/* The most that is taken out, in turns and in bends: see flicker_limit(). */
const float TURNS = 10.0;
const float BENDS = 30.0;

/* Noise alone makes those as large as this many standard errors. */
const float NOISE = 3.0;

STATIC_ASSERT(each_slot_has_an_invocation, AVDN_NODES >= AVDN_MAX_SLOTS);

shared float changes[AVDN_MAX_SLOTS]; /* to each slot, over the whole picture */

AvdnLight measured(int slot)
{
    return Lights(args.lights).v.measured[gl_LocalInvocationID.x][clamp(slot, 0, args.count - 1)];
}

/* As a share of the brightness. */
float change_of(AvdnLight light)
{
    return abs(light.offset) / max(light.level + min(light.offset, 0.0), MIN_LEVEL);
}

void survey_changes()
{
    int slot  = int(gl_LocalInvocationID.x);
    float sum = 0.0;

    if (slot < args.count) {
        LOOP(node, AVDN_NODES)
            sum += change_of(Lights(args.lights).v.measured[node][slot]);
        changes[slot] = sum / AVDN_NODES;
    }
    barrier();
}

/*
 * 1 for a slot whose light is like that of the centre, and 0 across a flash. There, tracks
 * stray to what is as bright, so one node can see too little of what the whole picture does.
 */
float likeness(int slot)
{
    return 1.0 - smoothstep(FLASH.x, FLASH.y, max(change_of(measured(slot)), changes[slot]));
}

/*
 * A bend is a second difference of the brightness, and a turn the smaller of two
 * successive bends that go opposite ways. A fade has no turn and a step has one,
 * so the second largest counts. A lone small flash has two, but leaves three
 * slots or more without a bend.
 */
float flicker_limit()
{
    vec2 largest  = vec2(0.0);
    vec3 smallest = vec3(1e9);
    float doubt   = max(measured(args.centre - 1).doubt, measured(args.centre + 1).doubt);
    float before  = 0.0;

    LOOP(slot, args.count - 2) {
        bool alike = likeness(slot) * likeness(slot + 1) * likeness(slot + 2) > 0.0;
        float bend = !alike ? 0.0 : measured(slot).offset - 2.0 * measured(slot + 1).offset +
                                    measured(slot + 2).offset;
        float turn = bend * before < 0.0 ? min(abs(bend), abs(before)) : 0.0;

        largest = max(largest, vec2(turn, min(turn, largest.x)));
        if (alike)
            smallest = min(smallest, max(vec3(0.0, smallest.xy), abs(bend)));
        before = bend;
    }
    return max(min(TURNS * (largest.y - NOISE * doubt), BENDS * (smallest.z - NOISE * doubt)), 0.0);
}

void main()
{
    vec3 moments = vec3(0.0);
    vec2 sum     = vec2(0.0), trend = vec2(0.0);

    survey_changes();
    LOOP(slot, args.count) {
        float time  = slot - args.centre;
        vec2 change = likeness(slot) * vec2(measured(slot).offset, measured(slot).slope);

        moments += likeness(slot) * vec3(1.0, time, time * time);
        sum     += change;
        trend   += change * time;
    }

    vec2 wanted = (moments.z * sum - moments.y * trend) /
                  max(moments.x * moments.z - moments.y * moments.y, 1e-3);
    wanted     *= args.share * min(flicker_limit() / max(abs(wanted.x), 1e-3), 1.0);

    Lights(args.lights).v.wanted[gl_LocalInvocationID.x] =
        AvdnLight(wanted.x, wanted.y, measured(args.centre).level, 0.0);
}

#endif /* VULKAN */
