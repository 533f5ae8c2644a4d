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
 * Moves the result toward the mean of the pictures in which a tile stands still.
 *
 * The best share of that step is its product with the way to the truth, over its energy. The far
 * pictures stand in for the truth, since the sweeps have made little use of them. Their own noise
 * adds the variance of the mean to that product, which shows in how the tile drifts over time,
 * even where noise is carried between frames. The rest goes to the mean less that noise.
 *
 * No motion is followed: vectors would only follow the noise. An invocation has four samples.
 */

#include "../layout.h"

AVDN_STRUCT(AvdnTemporalArgs) {
    AvdnAddress slots;     ///< an AvdnSlotTable, for the pixels
    AvdnAddress model;     ///< the statistics of the centre, for the spectrum of its noise
    AvdnAddress pairs[2];  ///< of the centre and the picture after it; either may be 0
    AvdnAddress residual;  ///< changed in place
    int32_t     plane;     ///< of workgroup z = 0
    int32_t     centre;
    int32_t     count;     ///< of the slots
    float       tolerance; ///< scales the change that passes for noise
    float       caution;   ///< scales the variance of the mean
    float       share;     ///< of the change that is made
};

#define TEMPORAL_WORKGROUP 64, 1
#define TEMPORAL_AREA      16, 16 ///< samples: a tile

#ifdef VULKAN

#extension GL_KHR_shader_subgroup_shuffle : require

#define ARGS      AvdnTemporalArgs
#define WORKGROUP TEMPORAL_WORKGROUP

#include "../common.glsl"
#include "../fours.glsl"
#include "../motion/vectors.glsl"

const int SIDE = ivec2(TEMPORAL_AREA).x;
STATIC_ASSERT(the_area_fits, ivec2(TEMPORAL_AREA) == ivec2(SIDE) && SIDE * SIDE == 4 * LOCAL_X);

/*
 * A picture stands still while its distance from the result is under this many times what was
 * removed. Carried noise makes that 2 to 3. Lesser changes lower the share instead.
 */
const float STILL_DISTANCE = 4.0;
const int   MIN_PICTURES   = 4;

/*
 * The share falls to 0 from the first to the second of each of these, which are in the variance of
 * the tile over time. The first is about what noise gives to one still tile in ten, on test clips.
 */
const vec2 SHIFTED       = vec2(0.04, 0.1);  /* what shifts explain: the picture sways */
const vec2 PASSING       = vec2(1.1, 1.4);   /* the centre's distance from the mean */
const vec2 FIXED_PATTERN = vec2(0.45, 0.75); /* the step: the sweeps took that on purpose */
const vec2 SPARK         = vec2(6.0, 10.0);  /* how much further four samples get from the input */

/* The same for what a steady drift explains of the step. Heavy noise hides it from vectors. */
const vec2 DRIFTING = vec2(0.05, 0.12);

/* And for how far the step correlates with a loss of contrast: the mean is blurred by motion. */
const vec2 BLURRED = vec2(0.17, 0.33);

/* And for how far the centre is off the middle of its run: at 1, any motion makes the mean lag. */
const vec2 LOPSIDED = vec2(0.4, 1.0);

/*
 * Carried noise is stronger in the mean than in the slowest cosines: by about this power of
 * their excess over white noise, if each picture keeps from 0.4 to 0.85 of the one before.
 */
const float CARRIED_POWER = 0.4;

const float TINY = 1e-6;

const int RUN   = 4;       /* slots whose loads overlap */
const int BATCH = 3 * RUN; /* and those that are summed up together */

/*
 * For each row of the tile, the sums of a batch and then of the slopes. The Wiener filter works
 * here too: a workgroup is so small that its shared memory limits how many run at once.
 */
shared vec4 parts[SIDE][BATCH + 1];

/* Of each slot less the result: its mean, its variance, and its parts along the two slopes. */
shared vec4 distances[AVDN_MAX_SLOTS];

shared uint was_filtered;

int   id = int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
int   at;
bvec4 counted;
float area;
vec4  result;

void add_part(int part, vec4 sums)
{
    sums += subgroupShuffleXor(sums, 1);
    sums += subgroupShuffleXor(sums, 2);
    if (id % 4 == 0)
        parts[id / 4][part] = sums;
}

vec4 tile_mean(int part)
{
    vec4 sums = vec4(0.0);

    UNROLLED(i, SIDE)
        sums += parts[i][part];
    return sums / area;
}

vec2 moments(vec4 samples)
{
    return vec2(dot(samples, vec4(1.0)), dot(samples, samples));
}

float below(vec2 limits, float ratio)
{
    return 1.0 - smoothstep(limits.x, limits.y, ratio);
}

/* Most of what moves is ruled out by four vectors of a pair. Noise seldom shakes them all. */
bool moves(ivec2 middle)
{
    ivec2 block = block_at(middle + 8 * (ivec2(id, id >> 1) & 1));
    uint moving = 0; /* a bit for each pair */

    UNROLLED(i, 2) {
        if (present(args.pairs[i])) {
            ivec2 speed = abs(vector_offset(load_vector(args.pairs[i], 0, AVDN_BACKWARD, block)));

            moving |= uint(max(speed.x, speed.y) >= AVDN_SUBPEL / 2) << i;
        }
    }
    moving &= subgroupShuffleXor(moving, 1);
    return (moving & subgroupShuffleXor(moving, 2)) != 0;
}

vec4 load_slot(int slot, int index)
{
    return load_codes(SlotTable(args.slots).v.slots[min(slot, AVDN_MAX_SLOTS - 1)].pixels, index);
}

vec4 load_result(int index)
{
    return load_slot(args.centre, index) + load_residuals(args.residual, index);
}

vec4 if_counted(vec4 samples)
{
    return mix(vec4(0.0), samples, counted);
}

bool is_clean()
{
    if (id == 0)
        was_filtered = 0;
    barrier();
    if (if_counted(load_residuals(args.residual, at)) != vec4(0.0))
        atomicOr(was_filtered, 1u);
    barrier();
    return was_filtered == 0;
}

/* The level is taken off, so that flicker is no change. */
vec4 change_in(int slot, vec4 samples)
{
    return if_counted(samples - result - distances[slot].x);
}

/* The last stands in for any beyond it. */
vec4[RUN] load_slots(int first, int last)
{
    vec4 samples[RUN];

    UNROLLED(i, RUN)
        samples[i] = load_slot(min(first + i, last), at);
    return samples;
}

void measure_batch(int start, vec4 across, vec4 down)
{
    int count = min(args.count - start, BATCH);

    for (int first = 0; first < count; first += RUN) {
        vec4 samples[RUN] = load_slots(start + first, args.count - 1);

        UNROLLED(i, RUN) {
            vec4 change = if_counted(samples[i] - result);

            if (first + i < count)
                add_part(first + i, vec4(moments(change), dot(change, across), dot(change, down)));
        }
    }
    barrier();
    if (id < count) {
        vec4 own    = tile_mean(id), slopes = tile_mean(BATCH);
        vec2 along  = own.zw - own.x * slopes.xz;
        vec2 shifts = along * inversesqrt(max(slopes.yw - slopes.xz * slopes.xz, TINY));

        distances[start + id] = vec4(own.x, own.y - own.x * own.x, shifts);
    }
    barrier();
}

void measure_slots(vec4 across, vec4 down)
{
    add_part(BATCH, vec4(moments(across), moments(down)));
    for (int start = 0; start < args.count; start += BATCH)
        measure_batch(start, across, down);
}

/* The first and the last of the slots round the centre that stand still. */
ivec2 still_run()
{
    float limit = STILL_DISTANCE * args.tolerance * distances[args.centre].y;
    ivec2 run   = ivec2(0, args.count - 1);

    LOOP(slot, args.count) {
        if (!(distances[slot].y < limit)) {
            run.x = slot <= args.centre ? slot + 1 : run.x;
            run.y = slot >= args.centre ? min(run.y, slot - 1) : run.y;
        }
    }
    return run;
}

#include "wiener.glsl"

/* Gives the step that a run calls for, and returns how surely it stands still. */
float weigh_run(ivec2 run, out vec4 step)
{
    int count   = run.y - run.x + 1;
    int near    = max(args.centre, args.count - 1 - args.centre) / 2;
    int nb_far  = max(args.centre - near - run.x, 0) + max(run.y - args.centre - near, 0);
    vec4 far    = vec4(0.0), slow = vec4(0.0), fast = vec4(0.0);
    vec2 spread = vec2(0.0), lag = vec2(0.0), drift = vec2(0.0);

    /* White noise gives the two slowest cosines over time, together, what it gives the mean. */
    step = vec4(0.0);
    for (int first = run.x; first <= run.y; first += RUN) {
        vec4 samples[RUN] = load_slots(first, run.y);

        UNROLLED(i, RUN) {
            int slot     = min(first + i, run.y);
            float share  = first + i <= run.y ? 1.0 / count : 0.0;
            vec4 change  = change_in(slot, samples[i]) * share;
            vec4 seen    = distances[slot];
            float cosine = cos(PI * (slot - run.x + 0.5) / count);

            step   += change;
            far    += abs(slot - args.centre) > near ? change : vec4(0.0);
            slow   += change * cosine;
            fast   += change * (2.0 * cosine * cosine - 1.0);
            spread += vec2(seen.y, dot(seen.zw, seen.zw)) * share;
            lag    += seen.zw * share;
            drift  += seen.zw * share * cosine;
        }
    }

    vec4 removed = change_in(args.centre, load_slot(args.centre, at));

    add_part(0, vec4(dot(step, step), dot(step, far), dot(slow, slow) + dot(fast, fast),
                     dot(removed - step, removed - step)));
    add_part(1, vec4(moments(if_counted(result)), dot(step, if_counted(result)), 0.0));
    barrier();

    vec4 tile      = tile_mean(0);
    vec4 own       = tile_mean(1);
    float energy   = max(tile.x, TINY);
    float variance = max(spread.x - energy, TINY) * args.tolerance;
    float carried  = max(tile.z * count / max(spread.x - energy, TINY), 1.0);
    float noise    = args.caution * tile.z * pow(carried, CARRIED_POWER);
    float product  = tile.y * count / max(nb_far, 1) - noise;
    float lopsided = abs(run.x + run.y - 2.0 * args.centre) / (count - 1);
    float drifted  = lopsided * dot(lag, lag) + 2.0 * dot(drift, drift);
    float blurred  = -own.z * inversesqrt(energy * max(own.y - own.x * own.x, TINY));
    float further  = dot(step, step - 2.0 * removed);
    float still    = below(SHIFTED, spread.y / variance) * below(PASSING, tile.w / variance) *
                     below(FIXED_PATTERN, energy / variance) * below(BLURRED, blurred) *
                     below(DRIFTING, drifted / max(energy, tile.z)) * below(LOPSIDED, lopsided);

    /* That is the same for the whole tile. */
    if (still > 0.0)
        step = mix(wiener_step(if_counted(result - own.x), step, noise), step,
                   clamp(product / energy, 0.0, 1.0));
    return still * below(SPARK, further / variance);
}

void main()
{
    int plane    = args.plane + int(gl_WorkGroupID.z);
    ivec2 origin = workgroup() * SIDE;
    ivec2 size   = min(plane_size(plane) - origin, SIDE);
    ivec2 own    = ivec2(id % 4 * 4, id / 4);
    ivec2 middle = origin + size / 2 << plane_shift(plane);

    if (moves(middle))
        return;

    at      = sample_index(plane, origin + own);
    counted = lessThan(own.x + ivec4(0, 1, 2, 3), ivec4(own.y < size.y ? size.x : 0));
    area    = size.x * size.y;
    result  = load_result(at);
    if (is_clean())
        return;

    /* The slopes stop at the ends of the four samples, and of the tile. */
    vec4 left  = result.xxyz, right = mix(result, result.yzww, counted.yzww);
    vec4 above = load_result(at - (own.y > 0 ? STRIDE : 0));
    vec4 under = load_result(at + (own.y + 1 < size.y ? STRIDE : 0));

    measure_slots(if_counted((right - left) * vec4(2.0, 1.0, 1.0, 2.0)), if_counted(under - above));

    ivec2 run = still_run();
    vec4 step;

    if (run.y - run.x + 1 < MIN_PICTURES)
        return;

    float share = weigh_run(run, step);

    /* What the sweeps left exact stays so. */
    if (share > 0.0) {
        vec4 residual = load_residuals(args.residual, at);
        vec4 moved    = residual + args.share * share * abs(sign(residual)) * step;

        store_residuals(args.residual, at, clamp(moved, -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL));
    }
}

#endif /* VULKAN */
