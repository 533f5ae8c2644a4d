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
 * The features of each 8x8 block of luma, or of chroma. Eight lanes own a block:
 * each a column of its samples, and then a column of its spectrum or one band.
 */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerBlocksArgs) {
    AvdnAddress slots;    ///< an AvdnSlotTable, for the pixels
    AvdnAddress tracks;
    AvdnAddress bases;
    AvdnAddress bands;
    AvdnAddress features; ///< written
    AvdnAddress levels;   ///< written: the mean of each block along its track
    int32_t     chroma;
    int32_t     centre;
    int32_t     count;    ///< of the neighbours
    uint32_t    neighbours[AVDN_STEER_NEIGHBOURS / 4]; ///< a byte for each slot, nearest first
};

#define STEER_BLOCKS_WORKGROUP 16 * AVDN_PATCH, 1
#define STEER_BLOCKS_AREA      16, 1 ///< blocks

#ifdef VULKAN

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

#define ARGS      AvdnSteerBlocksArgs
#define WORKGROUP STEER_BLOCKS_WORKGROUP

#include "../common.glsl"
#include "../motion/vectors.glsl"
#include "points.glsl"

#define Eight       mat2x4
#define AT(eight, i) eight[(i) / 4][(i) % 4]
#define ALL(value)  Eight(vec4(value), vec4(value))

ARRAY(Eights, Eight, 16);

STATIC_ASSERT(a_lane_has_a_band_and_a_plane,
              AVDN_BANDS == AVDN_PATCH && AVDN_FEATURE_SAMPLES == AVDN_PATCH);

const int   RUN     = 4;
const ivec2 ALIGNED = ivec2(AVDN_SUBPEL / 2);

/* Keeps the skew and the kurtosis of a flat block at 0. */
const float VARIANCE_FLOOR = 0.25;

shared Eight bases[AVDN_PHASES * AVDN_PATCH];
shared Eight band_means[AVDN_BANDS * AVDN_PATCH];
shared Eight spectra_so_far[LOCAL_X]; /* for lack of registers */
shared float squares[LOCAL_X / AVDN_PATCH][AVDN_PATCH][AVDN_PATCH + 1];

int id     = int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
int square = id / AVDN_PATCH;
int lane   = id % AVDN_PATCH;

/* What is added up along the track. But for the samples, it is of changes from the block. */
struct Track {
    Eight samples;
    Eight spectrum;
    Eight energies;
    float bend; /* in this lane's band: the energy of the sum of the two nearest */
    vec2  near; /* the least and the most energy of those */
    float far;
};

float dot8(Eight a, Eight b)
{
    return dot(a[0], b[0]) + dot(a[1], b[1]);
}

Eight squared(Eight a)
{
    return matrixCompMult(a, a);
}

void meet()
{
    if (gl_SubgroupSize >= AVDN_PATCH)
        controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared,
                       gl_SemanticsAcquireRelease);
    else
        barrier();
}

/* Lane i gets value i of the row that each lane has put into the square. */
Eight own_column()
{
    Eight column;

    meet();
    UNROLLED(i, AVDN_PATCH)
        AT(column, i) = squares[square][i][lane];
    meet();
    return column;
}

Eight transposed(Eight row)
{
    UNROLLED(i, AVDN_PATCH)
        squares[square][lane][i] = AT(row, i);
    return own_column();
}

/* Lane i gets the sum of value i over all lanes. */
float total(Eight values)
{
    return dot8(transposed(values), ALL(1.0));
}

/* Every lane gets the mean of each sum over the samples of the block. */
Eight block_means(Eight sums)
{
    return transposed(ALL(total(sums) / AVDN_COEFFS));
}

/* From a line in each lane to a frequency in each. Unrolled, Intel would load all bases at once. */
Eight dct(Eight line, int phase)
{
    IN_RUNS(k, AVDN_PATCH, RUN)
        squares[square][lane][k] = dot8(line, bases[phase * AVDN_PATCH + k]);
    return own_column();
}

/* A lane gets a column of the spectrum. */
Eight transform(Eight column, ivec2 phase)
{
    return dct(dct(column, phase.y), phase.x);
}

/* The mean of a spectrum in this lane's band. */
float in_band(Eight column)
{
    IN_RUNS(band, AVDN_BANDS, RUN)
        squares[square][lane][band] = dot8(column, band_means[band * AVDN_PATCH + lane]);
    return dot8(own_column(), ALL(1.0));
}

/* Rounding can leave an energy under 0. */
float typical_in_band(Eight energies)
{
    return in_band(Eight(LOG_ENERGY(abs(energies[0])), LOG_ENERGY(abs(energies[1]))));
}

/* The brightness of a block is no energy. */
Eight without_dc(Eight column)
{
    column[0].x *= float(lane > 0);
    return column;
}

/* Grey pictures show a neutral chroma. */
Eight load_column(int slot, int plane, ivec2 origin)
{
    int stored      = min(plane, PLANES - 1);
    ivec2 last      = plane_size(stored) - 1;
    int first       = sample_index(stored, min(origin + ivec2(lane, 0), last));
    AvdnAddress row = advance(SlotTable(args.slots).v.slots[slot].pixels, first * SAMPLE_BYTES);
    Eight column;

    UNROLLED(y, AVDN_PATCH) {
        AT(column, y) = SAMPLE(Samples(row).v[0]);
        row           = advance(row, origin.y + y < last.y ? STRIDE * SAMPLE_BYTES : 0);
    }
    return plane < PLANES ? column : ALL(128.0);
}

/* Floats can lie beyond any sample that the network has seen. */
Eight relative(Eight column, float base)
{
    column -= base;
    if (SAMPLE_BYTES == 4)
        UNROLLED(i, 2)
            column[i] = clamp(column[i], -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL);
    return column;
}

int neighbour(int n)
{
    /* Lavapipe may run the body of a loop once more, with no lane active, and still load this. */
    n = min(n, AVDN_STEER_NEIGHBOURS - 1);
    return int(bitfieldExtract(n < 4 ? args.neighbours[0] : args.neighbours[1], 8 * (n % 4), 8));
}

ivec2 last_origin(int plane)
{
    return max(plane_size(plane) - AVDN_PATCH, 0);
}

/* Samples are taken less `base`, which keeps their sums precise. */
Track follow(int plane, ivec2 origin, float base, Eight own)
{
    ivec2 block = block_at(origin + AVDN_PATCH / 2 << plane_shift(plane));
    Track track = Track(ALL(0.0), ALL(0.0), ALL(0.0), 0.0, vec2(0.0), 0.0);

    LOOP(n, args.count) {
        int slot     = neighbour(n);
        ivec2 offset = plane_offset(vector_offset(load_vector(args.tracks, 0, slot, block)), plane);
        ivec2 target = origin + whole_pixels(offset);
        ivec2 at     = clamp(target, ivec2(0), last_origin(plane));
        ivec2 phase  = offset - whole_pixels(offset) * AVDN_SUBPEL + ALIGNED;
        Eight match  = relative(load_column(slot, plane, at), base);

        track.samples += match;

        Eight change = transform(match, mix(ALIGNED, phase, equal(at, target))) - own;

        track.spectrum += change;
        track.energies += squared(change);

        if (n < 2 || n >= args.count - 2) {
            float energy = in_band(squared(change)) / 2.0;

            if (n < 2) {
                track.near = vec2(n == 0 ? energy : min(track.near.x, energy),
                                  max(track.near.y, energy));
                if (n == min(args.count - 1, 1))
                    track.bend = in_band(squared(track.spectrum));
            }
            track.far = n <= max(args.count - 2, 0) ? energy : min(track.far, energy);
        }
    }
    return track;
}

vec4 power_sums(Eight x)
{
    Eight x2 = squared(x);

    return vec4(dot8(x, ALL(1.0)), dot8(x, x), dot8(x2, x), dot8(x2, x2));
}

/* From the means of the first four powers. Sparks, rain and stars raise both; noise does not. */
vec2 skew_and_kurtosis(vec4 m)
{
    float variance = max(m.y - m.x * m.x, 0.0) + VARIANCE_FLOOR;
    float third    = m.z - m.x * (3.0 * m.y - 2.0 * m.x * m.x);
    float fourth   = m.w - m.x * (4.0 * m.z - m.x * (6.0 * m.y - 3.0 * m.x * m.x));

    return vec2(0.5 * third * inversesqrt(variance) / variance,
                0.5 * log2(1.0 + max(fourth, 0.0) / (variance * variance)) - 1.0);
}

/* The log energy of steps, and of the change without motion; 0; and the share of flat steps. */
vec4 roughness(int plane, ivec2 origin, float base, Eight column)
{
    int nearest  = args.count > 0 ? neighbour(0) : args.centre;
    Eight change = relative(load_column(nearest, plane, origin), base) - column;
    vec2 steps   = vec2(0.0);

    UNROLLED(y, AVDN_PATCH - 1) {
        float size = abs(AT(column, y + 1) - AT(column, y));

        steps += vec2(size, size < 0.125) * AVDN_PATCH / (AVDN_PATCH - 1);
    }

    vec4 means = block_means(Eight(vec4(steps, dot8(change, change), 0.0), vec4(0.0)))[0];

    return vec4(LOG_ENERGY(vec2(means.x * means.x, means.z / 2.0)), 0.0, 2.0 * means.y - 1.0);
}

/* Gives this lane's band of each spectrum, and AVDN_FEATURE_SAMPLES. Lane 0 returns the level. */
float describe(int plane, ivec2 origin, out Eight spectra, out Eight samples)
{
    Eight column = load_column(args.centre, plane, origin);
    float base   = transposed(ALL(column[1].x))[1].x; /* the sample in the middle */

    Eight own    = transform(relative(column, base), ALIGNED);
    Track track  = follow(plane, origin, base, own);
    float others = max(args.count, 1), nearest = min(others, 2.0), share = 1.0 / (args.count + 1);
    Eight mean   = own + track.spectrum * share;
    Eight spread = (track.energies - squared(track.spectrum) * share) / others;
    float bend   = track.bend / (nearest * (nearest + 1.0));

    AT(spectra, AVDN_FEATURE_OWN)            = LOG_ENERGY(in_band(squared(without_dc(own))));
    AT(spectra, AVDN_FEATURE_MEAN)           = LOG_ENERGY(in_band(squared(without_dc(mean))));
    AT(spectra, AVDN_FEATURE_TYPICAL_MEAN)   = typical_in_band(squared(without_dc(mean)));
    AT(spectra, AVDN_FEATURE_NEAR_LEAST)     = LOG_ENERGY(track.near.x);
    AT(spectra, AVDN_FEATURE_NEAR_MOST)      = LOG_ENERGY(track.near.y);
    AT(spectra, AVDN_FEATURE_FAR_LEAST)      = LOG_ENERGY(track.far);
    AT(spectra, AVDN_FEATURE_BEND)           = LOG_ENERGY(bend);
    AT(spectra, AVDN_FEATURE_TYPICAL_SPREAD) = typical_in_band(spread);

    /* It is read again, for lack of registers. */
    column = relative(load_column(args.centre, plane, origin), base);

    Eight powers = block_means(Eight(power_sums((column * args.count - track.samples) / others),
                                     power_sums((column + track.samples) * share)));

    samples = Eight(roughness(plane, origin, base, column),
                    vec4(skew_and_kurtosis(powers[0]), skew_and_kurtosis(powers[1])));

    /* The mean of U and V then tells which of them changes more. */
    samples[0].z = dot8(transposed(ALL(AT(spectra, AVDN_FEATURE_TYPICAL_SPREAD))), ALL(0.5)) *
                   (plane == 0 ? 0.0 : plane == 1 ? -1.0 : 1.0);
    return base + mean[0].x / AVDN_PATCH;
}

void main()
{
    int count   = 1 + args.chroma;
    ivec2 shift = plane_shift(args.chroma);
    ivec2 block = workgroup() * ivec2(STEER_BLOCKS_AREA) + ivec2(square, 0);
    ivec2 origin  = min(block * AVDN_PATCH, last_origin(args.chroma));
    float channel = 0.0; /* this lane's of AVDN_FEATURE_SAMPLES */
    vec2 levels   = vec2(0.0);

    if (id < bases.length())
        bases[id] = Eights(args.bases).v[id];
    if (id < band_means.length()) /* Columns have the two axes the other way round. */
        band_means[square < AVDN_RINGS ? id : id ^ AVDN_PATCH] =
            Eights(args.bands).v[band_means.length() + id];
    spectra_so_far[id] = ALL(0.0);
    barrier();

    LOOP(i, count) {
        Eight own_spectra, own_samples;

        levels = vec2(levels.y, describe(args.chroma + i, origin, own_spectra, own_samples));

        spectra_so_far[id] += own_spectra / count;
        channel            += total(own_samples) / (count * AVDN_PATCH);
    }

    Eight spectra = transposed(spectra_so_far[id]);
    Eight samples = transposed(ALL(channel));

    /* A block of subsampled chroma lies under several points. */
    LOOP(i, 1 << shift.x + shift.y) {
        ivec2 point = (block << shift) + ivec2(i & shift.x, i >> shift.x);
        int first   = args.chroma * AVDN_BLOCK_FEATURES;

        if (point.x >= POINTS.x)
            break;
        Points(args.features).v[point_index(first + lane, point)] = pack_features(spectra);
        if (lane == 0) {
            Points(args.features).v[point_index(first + AVDN_FEATURE_SAMPLES, point)] =
                pack_features(samples);
            Levels(args.levels).v[point_index(2 * args.chroma, point)] = levels.y;
            if (args.chroma != 0)
                Levels(args.levels).v[point_index(1, point)] = levels.x;
        }
    }
}

#endif /* VULKAN */
