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
 * Collaborative filtering: transforms a group, shrinks it, inverts what was
 * removed, and adds that to the sums of each member's own picture.
 *
 * 32 lanes own a group, so that each holds little. While patches are transformed,
 * a cluster of four has one member. While they are shrunk, a cluster has one horizontal
 * frequency, and each of its lanes two vertical ones, in all members. Groups past
 * the end of a row stay alive for the barriers, as if they had no noise.
 */

#include "../steer/steer_layout.h"
#include "collab_layout.h"

AVDN_STRUCT(AvdnCollabArgs) {
    AvdnAddress slots;      ///< an AvdnSlotTable: pixels and pilots are read, sums added to
    AvdnAddress statistics; ///< of the centre, for the spectrum of its noise
    AvdnAddress members;
    AvdnAddress bases;
    AvdnAddress orders;     ///< these three are those of steering
    AvdnAddress around;
    AvdnAddress bands;
    int32_t     plane;      ///< of workgroup z = 0
    int32_t     columns;    ///< of the grid of groups
    float       strength;
    float       sum_scale;  ///< units of a sum in one code, at a weight of 1
    float       pinned[2];  ///< sigmas that replace the ordered level, or 0; the second is V's
    int32_t     shaped;     ///< the orders give the spectrum, and not the statistics
};

#define COLLAB_GROUPS    16
#define COLLAB_WORKGROUP COLLAB_GROUPS * AVDN_PATCH, 1
#define COLLAB_AREA      COLLAB_GROUPS, 1

#ifdef VULKAN

#pragma parameter GROUPING /* AVDN_GROUPING_* */
#pragma parameter SHRINK   /* AVDN_SHRINK_* */
#pragma parameter PILOT    /* whether an earlier sweep has left a residual */
#pragma parameter MISMATCH /* whether members carry a variance of their own */
#pragma parameter PACKED   /* whether a weight shares a word with its sum */

#define ARGS      AvdnCollabArgs
#define WORKGROUP COLLAB_WORKGROUP

#include "../common.glsl"
#include "../real8.glsl"
#include "../motion/light.glsl"
#include "exchange.glsl"
#include "member.glsl"

#define FITTED (SHRINK == AVDN_SHRINK_FITTED)

ARRAY(BasisLines, mat2x4, 16);

const int GROUPS = LOCAL_X / AVDN_MEMBERS;
STATIC_ASSERT(the_area_fits, ivec2(COLLAB_AREA) == ivec2(GROUPS, 1));
STATIC_ASSERT(a_cluster_has_a_member, AVDN_MEMBERS == AVDN_PATCH);

/* In sigmas. Keeps halves finite; every rule passes what is this large. */
const float MAX_COEFF = 4096.0;
const float MIN_SIGMA = 1.0 / 4096.0;

const int FORWARD = 0;
const int INVERSE = 1;

/* The spare entries put neighbouring rows into different banks. */
shared Line bases[2][AVDN_PHASES][AVDN_PATCH + 1];

/* Of each slot. */
shared AvdnAddress pixels_of[AVDN_MAX_SLOTS];
shared AvdnAddress pilot_of[AVDN_MAX_SLOTS];
shared AvdnAddress sums_of[AVDN_MAX_SLOTS];

/* In one struct, these take one register to address. */
struct Places {
    int   corners[AVDN_MEMBERS]; /* their indices */
    uint  sources[AVDN_MEMBERS];
    real2 turns[AVDN_MEMBERS];   /* see haar.glsl */
};

shared Places members[GROUPS];

#define CORNER(buffers, m, bytes) advance(buffers[slot_of(m)], members[group].corners[m] * (bytes))

/* Of each group: the variance of its noise, or 0 if it has none; and the level round it. */
shared vec2 levels[GROUPS];

/* Of each frequency: its share of that noise, or its bands if the orders give the shape. */
shared uvec2 spectrum[AVDN_PATCH][CLUSTER];

int group; /* in the workgroup */

/* Lanes are counted through all groups of the workgroup. */
void take_place(uint index)
{
    group   = int(index / LANES);
    table   = int(index % LOCAL_X / LANES);
    cluster = int(index % LANES / CLUSTER);
    lane    = int(index % CLUSTER);
}

/* Whether this lane's first frequency is the spatial DC. */
bool has_dc()
{
    return cluster == 0 && lane == 0;
}

/* The spatial DC lends nothing to the frequencies round it. */
real2 without_dc(real2 energies)
{
    return has_dc() ? real2(0.0, energies.y) : energies;
}

int slot_of(int m)
{
    return source_slot(members[group].sources[m]);
}

#include "haar.glsl"
#include "shrink_inputs.h"
#include "steered.glsl"

/*
 * A rule is prepare_rule() and shrink(). That replaces coefficients, which are in
 * sigmas, by the change to them, and returns the weight of member `cluster`, up to 1.
 * The pilot is given as its change to the input.
 */
#if FITTED
#include "shrink_fitted.glsl"
#else
#include "shrink_threshold.glsl"
#endif

/* Each invocation looks up one member. Groups are left out only in whole workgroups. */
bool load_members(int plane, int id)
{
    SlotTable slots   = SlotTable(args.slots);
    int own           = id / AVDN_MEMBERS, m = id % AVDN_MEMBERS;
    int column        = workgroup().x * GROUPS + own;
    int index         = workgroup().y * args.columns + min(column, args.columns - 1);
    AvdnMember member = load_member(args.members, index * AVDN_MEMBERS + m);
    uint origin       = load_member(args.members, index * AVDN_MEMBERS).position;

    if (origin == AVDN_LEFT_OUT)
        return false;

    members[own].sources[m] = member.source;
    members[own].corners[m] = sample_index(plane, unpack_point(member.position));
    if (id < AVDN_MAX_SLOTS) {
        pixels_of[id] = slots.v.slots[id].pixels;
        sums_of[id]   = slots.v.slots[id].sums;
        if (PILOT != 0)
            pilot_of[id] = slots.v.slots[id].pilot;
    }
    meet();
    find_turn(own, m);
    take_orders(plane, own, m, unpack_point(origin), column < args.columns);
    return true;
}

/* Of both lines of a strip. */
Strip dct(Strip strip, int direction, int phase)
{
    Strip result;

    UNROLLED(k, AVDN_PATCH) {
        real8 factors = from_line(bases[direction][phase][k]);

        result[k] = strip[0] * factors[0].x;
        UNROLLED(i, AVDN_PATCH - 1)
            result[k] = mad2(strip[i + 1], AT(factors, i + 1), result[k]);
    }
    return result;
}

/*
 * Takes a member's spectrum to the level of noise that the reference has, or back. Its DC
 * follows the light anyway, and would only lose precision.
 */
Strip levelled(Strip spectrum, int direction)
{
    float octaves = faded_octaves(source_light(members[group].sources[cluster]));

    [[dont_flatten]] if (octaves != 0.0) {
        real gain = real(exp2(direction == INVERSE ? octaves : -octaves));

        UNROLLED(k, AVDN_PATCH)
            spectrum[k] *= real2(k == 0 && lane == 0 ? real(1.0) : gain, gain);
    }
    return spectrum;
}

/* From two columns of a member to two frequencies of each plane of the group's spectrum. */
Strip transform(Strip columns)
{
    ivec2 phase = source_phase(members[group].sources[cluster]);
    Strip planes;

    columns = dct(transposed(dct(columns, FORWARD, phase.y)), FORWARD, phase.x);
    publish(levelled(columns, FORWARD), AVDN_PATCH);
    UNROLLED(m, AVDN_MEMBERS)
        planes[m] = published_pair(cluster, m);
    haar(planes, FORWARD);
    return planes;
}

/* And back, to two rows of a member. */
Strip invert(Strip planes)
{
    ivec2 phase = source_phase(members[group].sources[cluster]);

    haar(planes, INVERSE);
    publish(planes, AVDN_MEMBERS);
    Strip spectrum = zip(published(cluster, 2 * lane), published(cluster, 2 * lane + 1));
    return dct(transposed(dct(levelled(spectrum, INVERSE), INVERSE, phase.y)), INVERSE, phase.x);
}

/* The offsets of all rows would be kept through the whole kernel, and spill on Intel. */
Strip load_pixels(float base)
{
    AvdnAddress row = advance(CORNER(pixels_of, cluster, SAMPLE_BYTES), 2 * lane * SAMPLE_BYTES);
    Strip columns;

    UNROLLED(y, AVDN_PATCH) {
        columns[y] = real2(vec2(SAMPLE(Samples(row).v[0]), SAMPLE(Samples(row).v[1])) - base);
        row        = advance(row, STRIDE * SAMPLE_BYTES);
    }
    return columns;
}

Strip load_pilot()
{
    AvdnAddress row = advance(CORNER(pilot_of, cluster, 2), 2 * lane * 2);
    Strip columns;

    UNROLLED(y, AVDN_PATCH) {
        columns[y] = real2(float(Residuals(row).v[0]), float(Residuals(row).v[1]));
        row        = advance(row, STRIDE * 2);
    }
    return columns;
}

/* a * b, under 2^22, rounded by the addition: many GPUs convert slowly. */
uint nearest_integer(float a, float b)
{
    const float MAGIC = 12582912.0; /* 1.5 * 2^23 */
    precise float sum = fma(a, b, MAGIC);
    return floatBitsToUint(sum) - floatBitsToUint(MAGIC);
}

/* Eight lanes side by side add to a row, so that they touch the least memory. */
void scatter(Strip rows, float share, bool writes)
{
    /* Halves hold a weight exactly. */
    float weight = clamp(roundEven(share * AVDN_WEIGHT_ONE(PACKED)), 1.0, AVDN_MAX_WEIGHT(PACKED));
    int x        = (cluster & 1) * CLUSTER + lane;
    uint before  = 0;
    float taper[AVDN_PATCH];

    /* In a pan, these would pile up in a corner beyond what packed sums hold. */
    if (PACKED != 0 && source_astray(members[group].sources[cluster]))
        weight = 0.0;
    if (!present(sums_of[slot_of(cluster)]))
        weight = 0.0;
    if (writes && lane == 0 && weight > 0.0)
        before = atomicAdd(Words(CORNER(sums_of, cluster, 4)).v[PACKED != 0 ? 0 : SAMPLES],
                           uint(weight));
    leave_note(real(weight));
    publish(rows, AVDN_PATCH);

    UNROLLED(y, AVDN_PATCH)
        taper[y] = Bases(args.bases).v.taper[y] * (Bases(args.bases).v.taper[x] * args.sum_scale);

    UNROLLED(i, 2) {
        int m        = (cluster >> 1) + i * AVDN_MEMBERS / 2;
        real8 column = clamp8(published(x, m), -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);
        Words sums   = Words(advance(CORNER(sums_of, m, 4), x * 4));

        weight = float(note_of(m).x);
        if (writes && weight > 0.0)
            UNROLLED(y, AVDN_PATCH) {
                uint sum = nearest_integer(float(AT(column, y)) * taper[y], weight);
                atomicAdd(sums.v[y * STRIDE], sum << AVDN_WEIGHT_BITS(PACKED));
            }
    }

    /* Whoever carries the mark away sets it again. This comes last, so as not to wait. */
    if (PACKED != 0 &&
        (before & AVDN_WEIGHT_MASK) + uint(note_of(cluster).x) >= AVDN_WEIGHT_OVERFLOW)
        atomicOr(Words(CORNER(sums_of, cluster, 4)).v[0], AVDN_WEIGHT_OVERFLOW);
}

/* The sigma of this lane's coefficients in plane m of the group's spectrum. */
vec2 coefficient_sigma(mat2 variances, int m)
{
    vec2 variance = variances[min(m, 1)];

    if (MISMATCH != 0) {
        /* A butterfly gives both its outputs the mean variance of its inputs. */
        int span    = m == 0 ? AVDN_MEMBERS : 2 * (m & -m);
        int first   = m & ~(span - 1);
        float extra = 0.0;
        UNROLLED(i, AVDN_MEMBERS)
            if (i > 0 && i >= first && i < first + span)
                extra += source_mismatch(members[group].sources[i]);
        variance += extra / span;
    }
    variance *= args.strength * args.strength * source_repeats(members[group].sources[0]);
    return max(sqrt(variance), MIN_SIGMA);
}

void filter_group(uint index)
{
    /* Only the group's DC sees that level taken off, and halves gain precision. */
    float base   = levels[group].y;
    Strip planes = transform(load_pixels(base));
    Strip pilot, sigmas;

#if PILOT
    pilot = transform(load_pilot());
#endif

    mat2 variances = mat2(ordered_variances(AVDN_ORDER_MEAN),
                          ordered_variances(AVDN_ORDER_DIFFERENCE));

    UNROLLED(m, AVDN_MEMBERS) {
        vec2 sigma    = coefficient_sigma(variances, m);
        real2 inverse = real2(1.0 / sigma);

        sigmas[m] = real2(sigma * float(orders[group].noisiness));
        planes[m] = clamp2(planes[m] * inverse, -MAX_COEFF, MAX_COEFF);
        pilot[m]  = PILOT == 0 ? real2(0.0) : clamp2(pilot[m] * inverse, -MAX_COEFF, MAX_COEFF);
    }

#if FITTED
    if (has_dc())
        pull_on(planes[0].x);

    float share = ordered_share(shrink(planes, pilot));

    planes[0].x += has_dc() ? orders[group].pull : real(0.0);
#else
    float share = shrink(planes, pilot);
#endif

    UNROLLED(m, AVDN_MEMBERS)
        planes[m] *= sigmas[m];

    /* No variance is negative. The compiler cannot tell, so it keeps no addresses until here. */
    take_place(index + uint(levels[group].x < 0.0));
    scatter(invert(planes), share, levels[group].x > 0.0);
}

uint spectrum_at(int plane, int k)
{
    if (FITTED && args.shaped != 0)
        return bands_of(k);
    return floatBitsToUint(Statistics(args.statistics).v.noise[plane].spectrum[k]);
}

/* Of the groups that the workgroup filters at once. */
bool are_clean(int first)
{
    float most = 0.0;

    UNROLLED(i, LOCAL_X / LANES)
        most = max(most, levels[first + i].x);
    return most == 0.0;
}

void main()
{
    int id    = int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
    int plane = args.plane + int(gl_WorkGroupID.z);

    take_place(id);
    for (int i = id; i < 2 * AVDN_PHASES * AVDN_PATCH; i += LOCAL_X)
        bases[i / AVDN_PATCH / AVDN_PHASES][i / AVDN_PATCH % AVDN_PHASES][i % AVDN_PATCH] =
            to_line(real8(BasisLines(args.bases).v[i]));
    if (!load_members(plane, id))
        return;
    if (id < LANES)
        UNROLLED(i, 2)
            spectrum[cluster][lane][i] = spectrum_at(plane, (2 * lane + i) * AVDN_PATCH + cluster);
    prepare_rule();
    barrier();

    /* The place is found anew each time, lest all that follows from it be kept in registers. */
    LOOP(i, GROUPS * LANES / LOCAL_X) {
        take_place(i * LOCAL_X + id);
        if (!are_clean(i * LOCAL_X / LANES))
            filter_group(i * LOCAL_X + id);
    }
}

#endif /* VULKAN */
