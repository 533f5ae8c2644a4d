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
 * Spectra for the noise fit. Eight invocations transform a patch and its match
 * in the picture before. Their difference holds the noise, and their sum, whose
 * noise is independent of that, shows where the picture could leak into it.
 */

#include "noise_layout.h"

AVDN_STRUCT(AvdnNoiseSampleArgs) {
    AvdnAddress pixels;
    AvdnAddress previous;   ///< the pixels of the picture before; may be 0
    AvdnAddress mask;
    AvdnAddress guide;
    AvdnAddress pair;
    AvdnAddress statistics; ///< for its summary
    AvdnAddress bases;
    AvdnAddress samples;    ///< written: AvdnNoiseSamples for each plane, which is workgroup z
};

#define NOISE_SAMPLE_WORKGROUP 16 * AVDN_PATCH, 1
#define NOISE_SAMPLE_AREA      16, 1 ///< patches

#ifdef VULKAN

#define ARGS      AvdnNoiseSampleArgs
#define WORKGROUP NOISE_SAMPLE_WORKGROUP

#include "../common.glsl"
#include "samples.glsl"
#include "../graphics/mask.glsl"
#include "../motion/vectors.glsl"

/* Codes beyond which a constant patch is a bar or clipped, in either range. */
const float BLACK = 17.0;
const float WHITE = 234.0;

/* Noise leaves 18 / sigma samples of a patch unchanged by chance. Twice that,
 * and this many more, is no chance. */
const float CHANCE_EQUAL  = 36.0;
const float CHANCE_MARGIN = 6.0;

/*
 * Noise that is clipped in a share s of the samples keeps close to (1 - s) to
 * this power of its variance. Beyond the limit, too little of it is left.
 */
const float CLIPPING_POWER = 1.5;
const float MAX_CLIPPED    = 0.6;

/* Lettering has a sample this many codes from its corner. */
const float DRAWN_CONTRAST = 16.0;

const int ITEMS = LOCAL_X / AVDN_PATCH;

/* Flags of a patch, above a bit for each live row and one for each live column. */
const uint ALL_LINES = 0xFFFFu;
const uint VARIES    = 1u << 16;
const uint CONTRAST  = 1u << 17; /* in the luma under the patch */
const uint STROKED   = 1u << 18;

struct Survey {
    uint flags;
    uint masked;
    uint unchanged; /* samples that equal those of the picture before */
    uint limits[2]; /* see count_limits() */
};

shared Survey surveys[ITEMS];
shared int    phases[ITEMS]; /* along a row */
shared vec2   halfway[AVDN_COEFFS][ITEMS + 1];

int plane = int(gl_WorkGroupID.z);
int id    = int(gl_LocalInvocationID.x);

/*
 * A search lowers the very difference that is measured here. So luma takes its
 * vector from four blocks that share no pixel with the patch.
 */
ivec2 independent_offset(ivec2 origin)
{
    ivec2 block = block_at(origin + AVDN_PATCH / 2 << plane_shift(plane));
    ivec2 count = block_count(0);
    ivec2 sum   = ivec2(0);
    ivec2 low   = ivec2(32767);
    ivec2 high  = ivec2(-32768);

    if (plane > 0)
        return plane_offset(vector_offset(load_vector(args.pair, 0, AVDN_BACKWARD, block)), plane);

    UNROLLED(i, 4) {
        ivec2 away   = (i < 2 ? ivec2(2, 0) : ivec2(0, 2)) * (i % 2 * 2 - 1);
        ivec2 other  = inside(block + away, count) ? block + away : block - away;
        ivec2 offset = vector_offset(load_vector(args.pair, 0, AVDN_BACKWARD, other));
        sum += offset;
        low  = min(low, offset);
        high = max(high, offset);
    }
    return (sum - low - high) / 2;
}

/* For black and for white, a byte each: samples at the limit of full range, at that of
 * limited range, and beyond the latter. */
uvec2 count_limits(float code)
{
    return uvec2(uint(code == 0.0) | uint(code == 16.0) << 8 | uint(code < 16.0) << 16,
                 uint(floor(code) == 255.0) | uint(code == 235.0) << 8 | uint(code > 235.0) << 16);
}

float clipped_share(Survey survey)
{
    uint count = 0;

    UNROLLED(i, 2)
        count += survey.limits[i] >> 16 != 0 ? survey.limits[i] & 0xFFu : survey.limits[i] >> 8;
    return float(count) / AVDN_COEFFS;
}

/* The energy of a patch that has noise to measure, or else what it is. */
float classify(Survey survey, float energy, float level)
{
    if (survey.masked == AVDN_COEFFS)
        return (survey.flags & CONTRAST) != 0 ? AVDN_PATCH_DRAWN : AVDN_PATCH_PLAIN;
    if (survey.masked > 0 || (survey.flags & STROKED) != 0)
        return AVDN_PATCH_BLANK;
    if ((survey.flags & VARIES) == 0)
        return level < BLACK || level > WHITE ? AVDN_PATCH_BLANK : AVDN_PATCH_SILENT;
    if (survey.unchanged == AVDN_COEFFS)
        return AVDN_PATCH_SILENT;

    /* Under the rim of an overlay a patch has less noise than the picture, and may look as flat. */
    bool rim = (survey.flags & ALL_LINES) != ALL_LINES ||
               (survey.unchanged - CHANCE_MARGIN) * sqrt(energy) > CHANCE_EQUAL;
    return rim || clipped_share(survey) > MAX_CLIPPED ? AVDN_PATCH_BLANK : energy;
}

ivec2 cell_of(int item)
{
    return workgroup() * ivec2(ITEMS, 1) + ivec2(item, 0);
}

ivec2 origin_of(int item)
{
    uvec2 thinned = uvec2(cell_of(item) * patch_count(plane)) / uvec2(sampled_count(plane));
    return min(ivec2(thinned) * AVDN_PATCH + GRID_START, plane_size(plane) - AVDN_PATCH);
}

/* No patch reaches out of its plane. */
float sample_at(AvdnAddress pixels, int plane, ivec2 p)
{
    return SAMPLE(Samples(pixels).v[sample_index(plane, p)]);
}

void survey_column(int item, ivec2 origin, int x, bool paired)
{
    float corner = sample_at(args.pixels, plane, origin);
    float top    = sample_at(args.pixels, plane, origin + ivec2(x, 0));
    float luma   = sample_at(args.pixels, 0, origin << plane_shift(plane));
    uint flags = 0, masked = 0, unchanged = 0;
    uvec2 limits = uvec2(0);

    LOOP(y, AVDN_PATCH) {
        ivec2 p      = origin + ivec2(x, y);
        float value  = sample_at(args.pixels, plane, p);
        float left   = sample_at(args.pixels, plane, ivec2(origin.x, p.y));
        float relief = sample_at(args.pixels, 0, p << plane_shift(plane)) - luma;
        bool moved   = sample_at(paired ? args.previous : args.pixels, plane, p) != value;

        flags |= uint(value != left || moved) << y | uint(value != top || moved) << x + AVDN_PATCH;
        flags |= (value != corner ? VARIES : 0u) | (abs(relief) >= DRAWN_CONTRAST ? CONTRAST : 0u) |
                 (near_stroke(args.mask, plane, p) ? STROKED : 0u);
        masked    += uint(in_graphics(args.mask, plane, p));
        unchanged += uint(paired && !moved);
        limits    += plane == 0 ? count_limits(value) : uvec2(0);
    }

    atomicOr(surveys[item].flags, flags);
    atomicAdd(surveys[item].masked, masked);
    atomicAdd(surveys[item].unchanged, unchanged);
    UNROLLED(i, 2)
        atomicAdd(surveys[item].limits[i], limits[i]);
}

/* One coefficient of a line of the patch, and of its match, which lies at a phase. */
vec2 transform(vec2 values[AVDN_PATCH], int frequency, int phase)
{
    Bases bases = Bases(args.bases);
    vec2 sum    = vec2(0.0);

    UNROLLED(i, AVDN_PATCH)
        sum += values[i] * vec2(bases.v.rows[AVDN_SUBPEL / 2][frequency][i],
                                bases.v.rows[phase][frequency][i]);
    return sum;
}

void take_column(int item, int x, bool paired)
{
    ivec2 origin = origin_of(item);
    ivec2 offset = paired ? independent_offset(origin) : ivec2(0);
    ivec2 match  = clamp(origin + whole_pixels(offset), ivec2(0), plane_size(plane) - AVDN_PATCH);
    ivec2 phase  = offset - whole_pixels(offset) * AVDN_SUBPEL + AVDN_SUBPEL / 2;
    float corner = sample_at(args.pixels, plane, origin);
    vec2 values[AVDN_PATCH];

    UNROLLED(y, AVDN_PATCH)
        values[y] = vec2(sample_at(args.pixels, plane, origin + ivec2(x, y)),
                         sample_at(paired ? args.previous : args.pixels, plane,
                                   match + ivec2(x, y))) - corner;
    LOOP(u, AVDN_PATCH)
        halfway[u * AVDN_PATCH + x][item] = transform(values, u, phase.y);
    if (x == 0)
        phases[item] = phase.x;
    survey_column(item, origin, x, paired);
}

/* Leaves the energy of the row in place of its first value. */
void write_row(int item, int index, int u, bool paired)
{
    float gain  = pow(1.0 - min(clipped_share(surveys[item]), MAX_CLIPPED), -0.5 * CLIPPING_POWER);
    vec2 energy = vec2(0.0);
    vec2 values[AVDN_PATCH];

    UNROLLED(x, AVDN_PATCH)
        values[x] = halfway[u * AVDN_PATCH + x][item];

    /* Alone, a picture stands in for the difference, and has no sum. */
    LOOP(v, AVDN_PATCH) {
        vec2 both   = transform(values, v, phases[item]);
        vec2 coeffs = paired ? (both.x + vec2(-both.y, both.y)) * sqrt(0.5) : vec2(both.x, 0.0);

        coeffs  = u + v == 0 ? vec2(0.0) : clamp(coeffs * gain, -65504.0, 65504.0);
        energy += coeffs * coeffs;
        plane_samples(args.samples, plane).v.coeffs[u * AVDN_PATCH + v][index] =
            packHalf2x16(coeffs);
    }
    halfway[u * AVDN_PATCH][item] = energy;
}

void write_patch(int item, int index)
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    ivec2 origin         = origin_of(item);
    float luma           = patch_luma(args.guide, plane, origin);
    float level          = plane == 0 ? sample_at(args.pixels, 0, origin) : luma;
    vec2 energy          = vec2(0.0);

    UNROLLED(u, AVDN_PATCH)
        energy += halfway[u * AVDN_PATCH][item];
    energy /= AVDN_COEFFS - 1;

    samples.v.luma[index]       = luma;
    samples.v.energy[index]     = classify(surveys[item], energy.x, level);
    samples.v.sum_energy[index] = energy.y;
}

void main()
{
    if (!inside(cell_of(0), sampled_count(plane)))
        return;

    bool paired = temporal(args.statistics, !present(args.previous));
    if (id < ITEMS)
        surveys[id] = Survey(0, 0, 0, uint[2](0, 0));
    barrier();

    /* Neighbouring invocations read neighbouring samples, and then write neighbouring patches. */
    if (inside(cell_of(id / AVDN_PATCH), sampled_count(plane)))
        take_column(id / AVDN_PATCH, id % AVDN_PATCH, paired);
    barrier();

    ivec2 cell = cell_of(id % ITEMS);
    int index  = cell.y * AVDN_NOISE_COLUMNS + cell.x;
    if (inside(cell, sampled_count(plane)))
        write_row(id % ITEMS, index, id / ITEMS, paired);
    barrier();

    if (id < ITEMS && inside(cell, sampled_count(plane)))
        write_patch(id, index);
}

#endif /* VULKAN */
