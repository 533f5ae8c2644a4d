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
 * The collaborative pass: transform a group, shrink it, invert what was
 * removed, and add that to the accumulators of each member's own frame.
 *
 * Eight lanes own a group. In a patch a lane holds one column; in a spectrum,
 * one horizontal frequency. They meet in shared memory only, so the size of a
 * subgroup does not matter. Groups past the end of a row stay alive for the
 * barriers, and only skip their writes.
 */

#include "common.glsl"
#include "column.glsl"

#extension GL_KHR_shader_subgroup_basic : require

ARRAY(Columns, mat2x4, 16);
ARRAY(MemberPairs, uvec4, 16);

const int GROUPS = GROUP_X / AVDN_PATCH;

/* In sigmas. Keeps halves finite; every rule passes what is this large. */
const float MAX_COEFF = 4096.0;
const float MIN_SIGMA = 1.0 / 4096.0;

/* The spare entries put neighbouring rows of these into different banks. */
shared Stored basis_rows[AVDN_PHASES][AVDN_PATCH + 1];
shared Stored basis_columns[AVDN_PHASES][AVDN_PATCH + 1];
shared Stored exchange[GROUPS][(AVDN_MEMBERS + 1) * AVDN_PATCH + 1];

int group, lane;

uvec2 members[AVDN_MEMBERS];

void publish(int m, real8 column)
{
    exchange[group][m * AVDN_PATCH + lane] = to_stored(column);
}

real8 published(int m, int by)
{
    return from_stored(exchange[group][m * AVDN_PATCH + by]);
}

/* The sum over the lanes. Its barrier serves the other rows of `exchange` too. */
real8 group_total(real8 share)
{
    real8 sum = ZERO;

    publish(AVDN_MEMBERS, share);
    barrier();
    UNROLLED(i, AVDN_PATCH)
        sum += published(AVDN_MEMBERS, i);
    return sum;
}

/* The spatial DC lends nothing to the frequencies round it. */
real8 without_dc(real8 energies, int v)
{
    if (v == 0)
        energies[0].x = real(0.0);
    return energies;
}

int slot_of(int m)
{
    return int(members[m].y & 0xFFu);
}

/*
 * A rule offers prepare_shrink(), before the first barrier, and shrink(). That
 * replaces coefficients, which are in sigmas, by the change to them, and
 * returns the weight of each member, up to 1. The pilot is given as its change
 * to the input. `exchange` is free before and after.
 */
#if SHRINK == AVDN_SHRINK_FITTED
#include "shrink_fitted.glsl"
#else
#include "shrink_threshold.glsl"
#endif

ivec2 phase_of(int m)
{
    return ivec2(bitfieldExtract(members[m].y, 8, 4), bitfieldExtract(members[m].y, 12, 4));
}

int corner_of(int m, int plane)
{
    return sample_index(plane, unpack_point(members[m].x));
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
                spectra[i]                        = a + b * real(sqrt(0.5));
                spectra[(i + gap) % AVDN_MEMBERS] = a - b * real(sqrt(0.5));
            }
        }
    }
}

/* The spectra of the pixels less `base`, or of the pilot's residual. */
void transform(int plane, bool pilot, float base, out real8 spectra[AVDN_MEMBERS])
{
    UNROLLED(m, AVDN_MEMBERS) {
#ifndef NOLOAD
#define NOLOAD 0
#endif
        int at         = (NOLOAD != 0 ? corner_of(m, plane) & 64 : corner_of(m, plane)) + lane;
        Samples pixels = Samples(advance(Window(args.window).v.slots[slot_of(m)].pixels, at * SAMPLE_BYTES));
        Residuals rest = Residuals(advance(Window(args.window).v.slots[slot_of(m)].pilot, at * 2));
        real8 column   = ZERO;

        UNROLLED(y, AVDN_PATCH) {
            real value = pilot ? real(rest.v[y * STRIDE]) : real(SAMPLE(pixels.v[y * STRIDE]) - base);
            column += from_stored(basis_columns[phase_of(m).y][y]) * value;
        }
        publish(m, column);
    }
    barrier();

    UNROLLED(m, AVDN_MEMBERS) {
        real8 row  = from_stored(basis_rows[phase_of(m).x][lane]);
        spectra[m] = ZERO;
        UNROLLED(x, AVDN_PATCH)
            spectra[m] += published(m, x) * AT(row, x);
    }
    barrier();

    haar(spectra, false);
}

/* a * b, under 2^22, rounded by the addition: many GPUs convert slowly. */
uint nearest_integer(float a, float b)
{
    const float MAGIC = 12582912.0; /* 1.5 * 2^23 */
    return floatBitsToUint(fma(a, b, MAGIC)) - floatBitsToUint(MAGIC);
}

void scatter(int plane, real8 spectra[AVDN_MEMBERS], mat2x4 shares, bool writes)
{
    haar(spectra, true);
    UNROLLED(m, AVDN_MEMBERS)
        publish(m, spectra[m]);
    barrier();

    if (!writes)
        return;

    float scales[AVDN_PATCH];
    UNROLLED(y, AVDN_PATCH)
        scales[y] = Bases(args.bases).v.window[y] * Bases(args.bases).v.window[lane] * AVDN_SUM_SCALE;

    UNROLLED(m, AVDN_MEMBERS) {
        real8 row      = from_stored(basis_columns[phase_of(m).x][lane]);
        real8 spectrum = ZERO;
        real8 column   = ZERO;

        UNROLLED(v, AVDN_PATCH)
            spectrum += published(m, v) * AT(row, v);
        UNROLLED(u, AVDN_PATCH)
            column += from_stored(basis_rows[phase_of(m).y][u]) * AT(spectrum, u);
        column = clamp8(column, -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);

        Words sums = Words(advance(Window(args.window).v.slots[slot_of(m)].sums, (corner_of(m, plane) + lane) * 4));
        float weight = clamp(roundEven(AT(shares, m) * AVDN_MAX_WEIGHT), 1.0, AVDN_MAX_WEIGHT);
#ifndef NOATOM
#define NOATOM 0
#endif
        UNROLLED(y, AVDN_PATCH)
            if (NOATOM == 0 || AT(column, y) == real(200.0)) atomicAdd(sums.v[y * STRIDE], nearest_integer(float(AT(column, y)) * scales[y], weight));
        if (lane == 0)
            atomicAdd(sums.v[SAMPLES], uint(weight));
    }
}

/* The sigma of this lane's coefficients in plane m of the group's spectrum. */
mat2x4 coefficient_sigma(mat2x4 variance, int m)
{
    if (MISMATCH > 0.0) {
        /* A butterfly gives both its outputs the mean variance of its inputs. */
        int span    = m == 0 ? AVDN_MEMBERS : 2 * (m & -m);
        int first   = m & ~(span - 1);
        float extra = 0.0;
        UNROLLED(i, AVDN_MEMBERS)
            if (i > 0 && i >= first && i < first + span)
                extra += unpackHalf2x16(members[i].y).y;
        variance += extra / span;
    }
    variance *= args.strength * args.strength * float(members[0].y >> 24);
    return mat2x4(max(sqrt(variance[0]), MIN_SIGMA), max(sqrt(variance[1]), MIN_SIGMA));
}

void main()
{
    /* Where a subgroup lies within one group, the compiler may know it. */
    int id = int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
    group  = gl_SubgroupSize <= AVDN_PATCH ? int(gl_SubgroupID * gl_SubgroupSize) / AVDN_PATCH : id / AVDN_PATCH;
    lane   = id % AVDN_PATCH;

    int plane  = args.plane + int(gl_WorkGroupID.z);
    int column = workgroup().x * GROUPS + group;
    int index  = workgroup().y * args.columns + min(column, args.columns - 1);

    for (int i = id; i < AVDN_PHASES * AVDN_PATCH; i += GROUP_X) {
        Columns bases = Columns(args.bases);
        basis_rows[i / AVDN_PATCH][i % AVDN_PATCH]    = to_stored(real8(bases.v[i]));
        basis_columns[i / AVDN_PATCH][i % AVDN_PATCH] = to_stored(real8(bases.v[i + AVDN_PHASES * AVDN_PATCH]));
    }
    prepare_shrink();
    UNROLLED(i, AVDN_MEMBERS / 2) {
        uvec4 two = MemberPairs(advance(args.members, index * AVDN_MEMBERS * 8)).v[i];
        members[2 * i]     = two.xy;
        members[2 * i + 1] = two.zw;
    }

    float level = noise_variance(args.statistics, plane, float(members[0].y >> 16 & 0xFFu));
    mat2x4 variance;
    UNROLLED(u, AVDN_PATCH)
        AT(variance, u) = level * Statistics(args.statistics).v.noise[plane].spectrum[u * AVDN_PATCH + lane];

    /* Only the group's DC sees this sample taken off, and halves gain precision. */
    Samples pixels = Samples(Window(args.window).v.slots[slot_of(0)].pixels);
    float base     = SAMPLE(pixels.v[corner_of(0, plane) + 4 * STRIDE + 4]);
    barrier();

    real8 spectra[AVDN_MEMBERS], pilot[AVDN_MEMBERS];
    transform(plane, false, base, spectra);
#if PILOT
    transform(plane, true, 0.0, pilot);
#endif

    UNROLLED(m, AVDN_MEMBERS) {
        real8 inverse = real8(1.0 / coefficient_sigma(variance, m));
        spectra[m] = clamp8(matrixCompMult(spectra[m], inverse), -MAX_COEFF, MAX_COEFF);
        pilot[m]   = PILOT != 0 ? clamp8(matrixCompMult(pilot[m], inverse), -MAX_COEFF, MAX_COEFF) : ZERO;
    }

    mat2x4 shares = shrink(spectra, pilot);

    UNROLLED(m, AVDN_MEMBERS)
        spectra[m] = matrixCompMult(spectra[m], real8(coefficient_sigma(variance, m)));

    scatter(plane, spectra, shares, column < args.columns && level > 0.0);
}
