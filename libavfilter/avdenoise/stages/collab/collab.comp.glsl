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
 * Eight lanes own a group. In a patch a lane holds one column; in a spectrum,
 * one horizontal frequency. They meet in shared memory, so any size of subgroup
 * will do, and use little of it, so that many workgroups run at once. Groups
 * past the end of a row stay alive for the barriers, and only skip their writes.
 */

#include "collab_layout.h"

AVDN_STRUCT(AvdnCollabArgs) {
    AvdnAddress slots;      ///< an AvdnSlotTable: pixels and pilots are read, sums added to
    AvdnAddress statistics; ///< of the centre, for its noise
    AvdnAddress members;
    AvdnAddress bases;
    int32_t     plane;      ///< of workgroup z = 0
    int32_t     columns;    ///< of the grid of groups
    float       strength;
    float       sum_scale;  ///< units of a sum in one code, at a weight of 1
};

#define COLLAB_WORKGROUP 16 * AVDN_PATCH, 1
#define COLLAB_AREA      16, 1 ///< groups

#ifdef VULKAN

#pragma parameter GROUPING /* AVDN_GROUPING_* */
#pragma parameter SHRINK   /* AVDN_SHRINK_* */
#pragma parameter PILOT    /* whether an earlier sweep has left a residual */
#pragma parameter MISMATCH /* whether members carry a variance of their own */

#define ARGS      AvdnCollabArgs
#define WORKGROUP COLLAB_WORKGROUP

#include "../common.glsl"
#include "../noise/model.glsl"
#include "../real8.glsl"
#include "member.glsl"

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

ARRAY(Columns, mat2x4, 16);

const int GROUPS = LOCAL_X / AVDN_PATCH;
STATIC_ASSERT(the_area_fits, ivec2(COLLAB_AREA) == ivec2(GROUPS, 1));
STATIC_ASSERT(a_lane_looks_up_a_member, AVDN_MEMBERS == AVDN_PATCH);

/* In sigmas. Keeps halves finite; every rule passes what is this large. */
const float MAX_COEFF = 4096.0;
const float MIN_SIGMA = 1.0 / 4096.0;

/* The spare entries put neighbouring rows of these into different banks. */
shared Stored basis_rows[AVDN_PHASES][AVDN_PATCH + 1];
shared Stored basis_columns[AVDN_PHASES][AVDN_PATCH + 1];
shared Stored exchange[GROUPS][2 * AVDN_PATCH + 1];

/* Of each member: the addresses of its corner, and AvdnMember.source. */
shared AvdnAddress pixels_at[GROUPS][AVDN_MEMBERS + 1];
shared AvdnAddress pilot_at[GROUPS][AVDN_MEMBERS + 1];
shared AvdnAddress sums_at[GROUPS][AVDN_MEMBERS + 1];
shared uint        sources[GROUPS][AVDN_MEMBERS + 1];

int group, lane;
int turn = 0;

/*
 * Shows a column to the group, until the next but one. The two halves of
 * `exchange` take turns, so one barrier is enough.
 */
void publish(real8 column)
{
    turn ^= AVDN_PATCH;
    exchange[group][turn + lane] = to_stored(column);

    if (gl_SubgroupSize >= AVDN_PATCH)
        controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared,
                       gl_SemanticsAcquireRelease);
    else
        barrier();
}

real8 published(int by)
{
    return from_stored(exchange[group][turn + by]);
}

/* The sum of the lanes' columns, each times its factor. */
real8 combine(real8 column, real8 factors)
{
    publish(column);

    real8 sum = published(0) * factors[0].x;
    UNROLLED(i, AVDN_PATCH - 1)
        sum = mad8(published(i + 1), AT(factors, i + 1), sum);
    return sum;
}

real8 group_total(real8 share)
{
    return combine(share, ZERO + real(1.0));
}

/* The spatial DC lends nothing to the frequencies round it. */
real8 without_dc(real8 energies)
{
    if (lane == 0)
        energies[0].x = real(0.0);
    return energies;
}

int slot_of(int m)
{
    return source_slot(sources[group][m]);
}

/*
 * A rule is shrink(). It replaces coefficients, which are in sigmas, by the
 * change to them, and returns the weight of member `lane`, up to 1. The pilot
 * is given as its change to the input.
 */
#if SHRINK == AVDN_SHRINK_FITTED
#include "shrink_fitted.glsl"
#else
#include "shrink_threshold.glsl"
#endif

ivec2 phase_of(int m)
{
    return source_phase(sources[group][m]);
}

/* Each lane looks up one member. */
void load_members(int plane, int index)
{
    SlotTable table = SlotTable(args.slots);
    uvec2 member    = Members(args.members).v[index * AVDN_MEMBERS + lane];
    int slot        = source_slot(member.y);
    int corner      = sample_index(plane, unpack_point(member.x));

    sources[group][lane]   = member.y;
    pixels_at[group][lane] = advance(table.v.slots[slot].pixels, corner * SAMPLE_BYTES);
    sums_at[group][lane]   = advance(table.v.slots[slot].sums, corner * 4);
#if PILOT
    pilot_at[group][lane]  = advance(table.v.slots[slot].pilot, corner * 2);
#endif
}

/* Three levels of butterflies in place: the sum ends up in 0, and the coarsest difference in 4. */
void haar(inout real8 spectra[AVDN_MEMBERS], bool inverse)
{
    UNROLLED(level, 3) {
        int gap = inverse ? 4 >> level : 1 << level;
        UNROLLED(pair, 4) {
            int i = 2 * gap * pair;
            if (i < AVDN_MEMBERS) {
                real8 a = spectra[i] * real(sqrt(0.5));
                real8 b = spectra[(i + gap) % AVDN_MEMBERS];
                spectra[i]                        = mad8(b, real(sqrt(0.5)), a);
                spectra[(i + gap) % AVDN_MEMBERS] = mad8(b, real(-sqrt(0.5)), a);
            }
        }
    }
}

/* The spectra of the pixels less `base`, or of the pilot's residual. */
void transform(bool pilot, float base, out real8 spectra[AVDN_MEMBERS])
{
    UNROLLED(m, AVDN_MEMBERS) {
        Samples pixels = Samples(advance(pixels_at[group][m], lane * SAMPLE_BYTES));
        Residuals rest = Residuals(pilot ? advance(pilot_at[group][m], lane * 2) : uvec2(0));

        UNROLLED(y, AVDN_PATCH)
            AT(spectra[m], y) = pilot ? real(rest.v[y * STRIDE]) :
                                        real(SAMPLE(pixels.v[y * STRIDE]) - base);
    }

    UNROLLED(m, AVDN_MEMBERS) {
        ivec2 phase  = phase_of(m);
        real8 column = from_stored(basis_columns[phase.y][0]) * spectra[m][0].x;

        UNROLLED(y, AVDN_PATCH - 1)
            column = mad8(from_stored(basis_columns[phase.y][y + 1]), AT(spectra[m], y + 1),
                          column);
        spectra[m] = combine(column, from_stored(basis_rows[phase.x][lane]));
    }

    haar(spectra, false);
}

/* a * b, under 2^22, rounded by the addition: many GPUs convert slowly. */
uint nearest_integer(float a, float b)
{
    const float MAGIC = 12582912.0; /* 1.5 * 2^23 */
    precise float sum = fma(a, b, MAGIC);
    return floatBitsToUint(sum) - floatBitsToUint(MAGIC);
}

void scatter(real8 spectra[AVDN_MEMBERS], float share, bool writes)
{
    /* Halves hold a weight exactly. */
    real weight = real(clamp(roundEven(share * AVDN_MAX_WEIGHT), 1.0, AVDN_MAX_WEIGHT));
    real8 weights;
    float scales[AVDN_PATCH];

    if (writes)
        atomicAdd(Words(sums_at[group][lane]).v[SAMPLES], uint(weight));
    publish(ZERO + weight);
    UNROLLED(i, AVDN_PATCH) {
        Bases bases    = Bases(args.bases);
        AT(weights, i) = published(i)[0].x;
        scales[i]      = bases.v.taper[i] * bases.v.taper[lane] * args.sum_scale;
    }

    haar(spectra, true);
    UNROLLED(m, AVDN_MEMBERS) {
        ivec2 phase    = phase_of(m);
        real8 spectrum = combine(spectra[m], from_stored(basis_columns[phase.x][lane]));
        real8 column   = from_stored(basis_rows[phase.y][0]) * spectrum[0].x;

        UNROLLED(u, AVDN_PATCH - 1)
            column = mad8(from_stored(basis_rows[phase.y][u + 1]), AT(spectrum, u + 1), column);
        column = clamp8(column, -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);

        Words sums = Words(advance(sums_at[group][m], lane * 4));
        if (writes)
            UNROLLED(y, AVDN_PATCH)
                atomicAdd(sums.v[y * STRIDE],
                          nearest_integer(float(AT(column, y)) * scales[y], float(AT(weights, m))));
    }
}

/* The sigma of this lane's coefficients in plane m of the group's spectrum. */
mat2x4 coefficient_sigma(mat2x4 variance, int m)
{
    if (MISMATCH != 0) {
        /* A butterfly gives both its outputs the mean variance of its inputs. */
        int span    = m == 0 ? AVDN_MEMBERS : 2 * (m & -m);
        int first   = m & ~(span - 1);
        float extra = 0.0;
        UNROLLED(i, AVDN_MEMBERS)
            if (i > 0 && i >= first && i < first + span)
                extra += source_mismatch(sources[group][i]);
        variance += extra / span;
    }
    variance *= args.strength * args.strength * source_repeats(sources[group][0]);
    return mat2x4(max(sqrt(variance[0]), MIN_SIGMA), max(sqrt(variance[1]), MIN_SIGMA));
}

void main()
{
    /* Where a subgroup lies within one group, the compiler may know it. */
    int first = int(gl_SubgroupID * gl_SubgroupSize);
    int id    = first + int(gl_SubgroupInvocationID);
    group     = gl_SubgroupSize <= AVDN_PATCH ? first / AVDN_PATCH : id / AVDN_PATCH;
    lane      = id % AVDN_PATCH;

    int plane  = args.plane + int(gl_WorkGroupID.z);
    int column = workgroup().x * GROUPS + group;
    int index  = workgroup().y * args.columns + min(column, args.columns - 1);

    for (int i = id; i < AVDN_PHASES * AVDN_PATCH; i += LOCAL_X) {
        Columns bases = Columns(args.bases);
        int phase = i / AVDN_PATCH, line = i % AVDN_PATCH;
        basis_rows[phase][line]    = to_stored(real8(bases.v[i]));
        basis_columns[phase][line] = to_stored(real8(bases.v[i + AVDN_PHASES * AVDN_PATCH]));
    }
    load_members(plane, index);
    barrier();

    /* Only the group's DC sees this sample taken off, and halves gain precision. */
    float base = SAMPLE(Samples(pixels_at[group][0]).v[4 * STRIDE + 4]);

    real8 spectra[AVDN_MEMBERS], pilot[AVDN_MEMBERS];
    transform(false, base, spectra);
#if PILOT
    transform(true, 0.0, pilot);
#endif

    /* The fitted rule reads the energy of the group's DC, though it keeps it whole. */
    if (lane == 0)
        spectra[0][0].x += real(base * sqrt(float(AVDN_MEMBERS * AVDN_COEFFS)));

    ivec2 origin = unpack_point(Members(args.members).v[index * AVDN_MEMBERS].x);
    float level  = noise_variance(args.statistics, plane, source_luma(sources[group][0])) *
                   noise_gain(args.statistics, plane, origin);
    mat2x4 variance;
    UNROLLED(u, AVDN_PATCH)
        AT(variance, u) = level * noise_spectrum(args.statistics, plane, u * AVDN_PATCH + lane);

    UNROLLED(m, AVDN_MEMBERS) {
        real8 inverse = real8(1.0 / coefficient_sigma(variance, m));
        spectra[m] = clamp8(matrixCompMult(spectra[m], inverse), -MAX_COEFF, MAX_COEFF);
        pilot[m]   = PILOT == 0 ? ZERO :
                     clamp8(matrixCompMult(pilot[m], inverse), -MAX_COEFF, MAX_COEFF);
    }

    float share = shrink(spectra, pilot);

    UNROLLED(m, AVDN_MEMBERS)
        spectra[m] = matrixCompMult(spectra[m], real8(coefficient_sigma(variance, m)));

    scatter(spectra, share, column < args.columns && level > 0.0);
}

#endif /* VULKAN */
