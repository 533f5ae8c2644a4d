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
 * each a column of its samples, and then a column of its spectrum or one band. In chroma, the
 * blocks of U and V take turns. Spectra may be in halves, but energies are always floats.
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
#define STEER_BLOCKS_AREA      16, 1 ///< blocks, counting those of U and V apart

#ifdef VULKAN

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

#define ARGS      AvdnSteerBlocksArgs
#define WORKGROUP STEER_BLOCKS_WORKGROUP

#include "../common.glsl"
#include "../motion/light.glsl"
#include "../motion/vectors.glsl"
#include "points.glsl"

#define Eight        mat2x4
#define AT(eight, i) eight[(i) / 4][(i) % 4]
#define ALL(value)   Eight(vec4(value), vec4(value))

ARRAY(Eights, Eight, 16);
ARRAY(Fours, vec4, 16);

STATIC_ASSERT(a_lane_has_a_band_and_a_plane,
              AVDN_BANDS == AVDN_PATCH && AVDN_FEATURE_SAMPLES == AVDN_PATCH);
STATIC_ASSERT(and_a_neighbour, AVDN_STEER_NEIGHBOURS == AVDN_PATCH);

const int   BLOCKS  = LOCAL_X / AVDN_PATCH;
const ivec2 ALIGNED = ivec2(AVDN_SUBPEL / 2);

const int LOW_RINGS = 3; /* that have no frequency over 3 */

/* Keeps the skew and the kurtosis of a flat block at 0. */
const float VARIANCE_FLOOR = 0.25;

/* The share of a fade that is taken out of the noise. With all, its end can pass for clean. */
const float FADE_UNDONE = 0.875;

/*
 * The spare entries put what lanes read at once into different banks. With the rows of the
 * bases here too, fewer workgroups would fit, and RDNA 3 would take too many registers.
 */
shared Eight columns[AVDN_PHASES][AVDN_PATCH + 1];
shared uvec4 squares[BLOCKS][2 * (AVDN_PATCH + 1)];
shared uvec4 band_means[AVDN_BANDS][AVDN_PATCH]; /* as halves */

/* Of each neighbour: its pixels, and for each block the index of the match, and these fields. */
const ivec2 PHASE_X_BITS = ivec2(0, 8);
const ivec2 PHASE_Y_BITS = ivec2(8, 8);
const ivec2 LIGHT_BITS   = ivec2(16, 16);

shared AvdnAddress pixels_of[AVDN_STEER_NEIGHBOURS];
shared ivec2       matches[BLOCKS][AVDN_STEER_NEIGHBOURS];

int id     = int(gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID);
int square = id / AVDN_PATCH;
int lane   = id % AVDN_PATCH;
int plane  = args.chroma * (1 + square % 2);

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

/* The square of a block has two cells for each lane. Their halves lie in different banks. */
#define CELL(square, by, part) squares[square][(part) * (AVDN_PATCH + 1) + (by)]

void put_row(Eight row)
{
    UNROLLED(part, 2)
        CELL(square, lane, part) = floatBitsToUint(row[part]);
}

/* Value i of the row of each lane, for lane i. */
Eight own_column(int square)
{
    Eight column;

    UNROLLED(i, AVDN_PATCH)
        AT(column, i) = uintBitsToFloat(CELL(square, i, lane / 4)[lane % 4]);
    return column;
}

Eight transposed(Eight row)
{
    meet();
    put_row(row);
    meet();
    return own_column(square);
}

void publish(Eight line)
{
    meet();
    put_row(line);
    meet();
}

Eight published(int by)
{
    return Eight(uintBitsToFloat(CELL(square, by, 0)), uintBitsToFloat(CELL(square, by, 1)));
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

/*
 * From a column of samples in each lane to a column of the spectrum. Halves would add
 * to the faintest energies, by which the network tells noise in soft pictures.
 */
Eight transform(Eight column, ivec2 phase)
{
    Eight line = ALL(0.0), result = ALL(0.0);

    UNROLLED(y, AVDN_PATCH)
        line += columns[phase.y][y] * AT(column, y);
    publish(line);

    /* Unrolled, Intel would load more lines at once than it has room for. */
    LOOP(part, 2) {
        vec4 row = Fours(args.bases).v[2 * (phase.x * AVDN_PATCH + lane) + part];

        UNROLLED(x, 4)
            result += published(4 * part + x) * row[x];
    }
    return result;
}

/* The mean of a spectrum in this lane's band. */
float in_band(Eight column)
{
    Eight shares;

    UNROLLED(band, AVDN_BANDS) {
        uvec4 bits = band_means[band][lane];
        vec4 low   = vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
        vec4 high  = vec4(unpackHalf2x16(bits.z), unpackHalf2x16(bits.w));

        AT(shares, band) = dot(column[0], low);
        if (band >= LOW_RINGS)
            AT(shares, band) += dot(column[1], high);
    }
    return total(shares);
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

ivec2 own_size()
{
    return plane_size(min(args.chroma, PLANES - 1));
}

int corner_index(ivec2 origin)
{
    return plane < PLANES ? sample_index(plane, origin) : 0;
}

/* A plane that is smaller than a block repeats its edges. Grey pictures show a neutral chroma. */
Eight load_column(AvdnAddress pixels, int corner)
{
    ivec2 last      = own_size() - 1;
    AvdnAddress row = advance(pixels, (corner + min(lane, last.x)) * SAMPLE_BYTES);
    Eight column;

    UNROLLED(y, AVDN_PATCH) {
        AT(column, y) = SAMPLE(Samples(row).v[0]);
        row           = advance(row, y < last.y ? STRIDE * SAMPLE_BYTES : 0);
    }
    return PLANES > 1 || args.chroma == 0 ? column : ALL(128.0);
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

/* The centre stands in for those that are lacking. */
int neighbour(int n)
{
    uint slots = mix(args.neighbours[0], args.neighbours[1], n >= 4);

    return n < args.count ? int(bitfieldExtract(slots, 8 * (n % 4), 8)) : args.centre;
}

ivec2 last_origin()
{
    return max(plane_size(args.chroma) - AVDN_PATCH, 0);
}

/* Each lane looks up one neighbour. */
void find_matches(ivec2 origin)
{
    ivec2 block  = block_at(origin + AVDN_PATCH / 2 << plane_shift(args.chroma));
    uvec2 vector = lane < args.count ? load_vector(args.tracks, 0, neighbour(lane), block) :
                                       uvec2(0);
    ivec2 offset = plane_offset(vector_offset(vector), args.chroma);
    ivec2 target = origin + whole_pixels(offset);
    ivec2 at     = clamp(target, ivec2(0), last_origin());
    ivec2 phase  = offset - whole_pixels(offset) * AVDN_SUBPEL + ALIGNED;

    phase                 = mix(ALIGNED, phase, equal(at, target));
    matches[square][lane] = ivec2(corner_index(at), to_bits(phase.x, PHASE_X_BITS) |
                                  to_bits(phase.y, PHASE_Y_BITS) |
                                  to_bits(vector_light(vector), LIGHT_BITS));
}

/* In any light this holds the noise of two blocks like the centre, and no picture but the level. */
Eight change_to(Eight match, Eight own, int light)
{
    Eight change = match - own;

    [[dont_flatten]] if (light != 0) {
        float faded = FADE_UNDONE * faded_octaves(light), level = change[0].x;
        float gain  = exp2(light_octaves(light) - faded);

        change      = (match * exp2(-faded) - own * gain) * sqrt(2.0 / (1.0 + gain * gain));
        change[0].x = lane == 0 ? level : change[0].x;
    }
    return change;
}

/* Samples are taken less `base`, which keeps their sums precise. */
Track follow(float base, Eight own)
{
    Track track = Track(ALL(0.0), ALL(0.0), ALL(0.0), 0.0, vec2(0.0), 0.0);

    LOOP(n, args.count) {
        /* Lavapipe may run the body once more, with no lane active, and still load these. */
        ivec2 found = matches[square][n % AVDN_STEER_NEIGHBOURS];
        Eight match = relative(load_column(pixels_of[n % AVDN_STEER_NEIGHBOURS], found.x), base);

        track.samples += match;

        ivec2 phase    = ivec2(get_bits(found.y, PHASE_X_BITS), get_bits(found.y, PHASE_Y_BITS));
        Eight change   = change_to(transform(match, phase), own, found.y >> LIGHT_BITS.x);
        Eight energies = squared(change);

        track.spectrum += change;
        track.energies += energies;

        if (n < 2 || n >= args.count - 2) {
            float energy = in_band(energies) / 2.0;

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
vec4 roughness(int corner, float base, Eight column)
{
    Eight change = relative(load_column(pixels_of[0], corner), base) - column;
    vec2 steps   = vec2(0.0);

    UNROLLED(y, AVDN_PATCH - 1) {
        float size = abs(AT(column, y + 1) - AT(column, y));

        steps += vec2(size, size < 0.125) * AVDN_PATCH / (AVDN_PATCH - 1);
    }

    vec4 means = block_means(Eight(vec4(steps, dot8(change, change), 0.0), vec4(0.0)))[0];

    return vec4(LOG_ENERGY(vec2(means.x * means.x, means.z / 2.0)), 0.0, 2.0 * means.y - 1.0);
}

/* Gives this lane's band of each spectrum, and AVDN_FEATURE_SAMPLES. Returns the level. */
float describe(int corner, out Eight spectra, out Eight samples)
{
    AvdnAddress pixels = SlotTable(args.slots).v.slots[args.centre].pixels;
    Eight column       = load_column(pixels, corner);
    float base         = transposed(ALL(column[1].x))[1].x; /* the sample in the middle */

    Eight own    = transform(relative(column, base), ALIGNED);
    Track track  = follow(base, own);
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
    column = relative(load_column(pixels, corner), base);

    Eight powers = block_means(Eight(power_sums((column * args.count - track.samples) / others),
                                     power_sums((column + track.samples) * share)));

    samples = Eight(roughness(corner, base, column),
                    vec4(skew_and_kurtosis(powers[0]), skew_and_kurtosis(powers[1])));

    /* The mean of U and V then tells which of them changes more. */
    samples[0].z = dot8(transposed(ALL(AT(spectra, AVDN_FEATURE_TYPICAL_SPREAD))), ALL(0.5)) *
                   (plane == 0 ? 0.0 : plane == 1 ? -1.0 : 1.0);
    return base + powers[1].x;
}

void load_tables()
{
    if (square < AVDN_PHASES)
        columns[square][lane] = Eights(args.bases).v[AVDN_PHASES * AVDN_PATCH + id];

    /* Columns have the two axes the other way round. */
    if (square < AVDN_BANDS) {
        Eight means = Eights(args.bands).v[AVDN_BANDS * AVDN_PATCH + id];
        int band    = square < AVDN_RINGS ? square : square ^ 1;

        band_means[band][lane] = pack_features(means);
    }
    if (square == 0)
        pixels_of[lane] = SlotTable(args.slots).v.slots[neighbour(lane)].pixels;
}

/* The same as transposed(), but in chroma of the mean of U and V. */
Eight transposed_mean(Eight row)
{
    barrier();
    put_row(row);
    barrier();
    return (own_column(square) + own_column(square ^ args.chroma)) / 2.0;
}

void main()
{
    ivec2 shift  = plane_shift(args.chroma);
    ivec2 block  = ivec2(workgroup().x * BLOCKS + square >> args.chroma, workgroup().y);
    ivec2 origin = min(block * AVDN_PATCH, last_origin());
    Eight spectra, samples;

    find_matches(origin);
    load_tables();
    barrier();

    float level   = describe(corner_index(origin), spectra, samples);
    float channel = total(samples) / AVDN_PATCH; /* this lane's of AVDN_FEATURE_SAMPLES */

    spectra = transposed_mean(spectra);
    samples = transposed_mean(ALL(channel));

    /* A block of subsampled chroma lies under several points. */
    LOOP(i, 1 << shift.x + shift.y) {
        ivec2 point = (block << shift) + ivec2(i & shift.x, i >> shift.x);
        int first   = args.chroma * AVDN_BLOCK_FEATURES;

        if (point.x >= POINTS.x)
            break;
        if (lane == 0)
            Levels(args.levels).v[point_index(plane, point)] = level;
        if (plane < 2)
            Points(args.features).v[point_index(first + lane, point)] = pack_features(spectra);
        if (plane < 2 && lane == 0)
            Points(args.features).v[point_index(first + AVDN_FEATURE_SAMPLES, point)] =
                pack_features(samples);
    }
}

#endif /* VULKAN */
