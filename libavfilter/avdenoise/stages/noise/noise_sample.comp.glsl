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
 * Spectra for the noise fit. A workgroup transforms one patch and its match in
 * the picture before. Their difference holds the noise, and their sum, whose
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

#define NOISE_SAMPLE_WORKGROUP AVDN_PATCH, AVDN_PATCH
#define NOISE_SAMPLE_AREA      1, 1 ///< patches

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

shared vec2 values[AVDN_PATCH][AVDN_PATCH];
shared vec2 halfway[AVDN_PATCH][AVDN_PATCH];
shared bool varies;
shared bool contrast;   /* in the luma under the patch */
shared bool stroked;
shared uint masked;
shared uint limits[2];  /* see count_limits() */
shared uint unchanged;  /* samples that equal those of the picture before */
shared uint live_lines; /* a bit for each row, then for each column */

/*
 * A search lowers the very difference that is measured here. So luma takes its
 * vector from four blocks that share no pixel with the patch.
 */
ivec2 independent_offset(int plane, ivec2 origin)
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
void count_limits(float code)
{
    if (code <= 16.0)
        atomicAdd(limits[0], uint(code == 0.0) | uint(code == 16.0) << 8 | uint(code < 16.0) << 16);
    if (code >= 235.0)
        atomicAdd(limits[1], uint(floor(code) == 255.0) | uint(code == 235.0) << 8 |
                             uint(code > 235.0) << 16);
}

float clipped_share()
{
    uint count = 0;

    UNROLLED(i, 2)
        count += limits[i] >> 16 != 0 ? limits[i] & 0xFFu : limits[i] >> 8;
    return float(count) / AVDN_COEFFS;
}

/* The energy of a patch that has noise to measure, or else what it is. */
float classify(float energy, float level)
{
    if (masked == AVDN_COEFFS)
        return contrast ? AVDN_PATCH_DRAWN : AVDN_PATCH_PLAIN;
    if (masked > 0 || stroked)
        return AVDN_PATCH_BLANK;
    if (!varies)
        return level < BLACK || level > WHITE ? AVDN_PATCH_BLANK : AVDN_PATCH_SILENT;
    if (unchanged == AVDN_COEFFS)
        return AVDN_PATCH_SILENT;

    /* Under the rim of an overlay a patch has less noise than the picture, and may look as flat. */
    bool rim = live_lines != 0xFFFFu || (unchanged - CHANCE_MARGIN) * sqrt(energy) > CHANCE_EQUAL;
    return rim || clipped_share() > MAX_CLIPPED ? AVDN_PATCH_BLANK : energy;
}

void main()
{
    int plane  = int(gl_WorkGroupID.z);
    ivec2 cell = workgroup();
    ivec2 at   = ivec2(gl_LocalInvocationID.xy);
    ivec2 last = plane_size(plane) - AVDN_PATCH;

    if (!inside(cell, sampled_count(plane)))
        return;

    ivec2 origin = min(cell * patch_count(plane) / sampled_count(plane) * AVDN_PATCH + GRID_START,
                       last);
    bool paired  = temporal(args.statistics, !present(args.previous));
    float corner = clamped_sample(args.pixels, plane, origin);
    vec2 value   = vec2(clamped_sample(args.pixels, plane, origin + at), corner);
    ivec2 phase  = ivec2(AVDN_SUBPEL / 2);
    bool differs = true;

    if (paired) {
        ivec2 offset = independent_offset(plane, origin);
        ivec2 match  = origin + whole_pixels(offset);
        phase  += offset - whole_pixels(offset) * AVDN_SUBPEL;
        value.y = clamped_sample(args.previous, plane, clamp(match, ivec2(0), last) + at);
        differs = clamped_sample(args.previous, plane, origin + at) != value.x;
    }

    bool is_masked = in_graphics(args.mask, plane, origin + at);
    bool is_stroke = near_stroke(args.mask, plane, origin + at);
    float relief   = clamped_sample(args.pixels, 0, origin + at << plane_shift(plane)) -
                     clamped_sample(args.pixels, 0, origin << plane_shift(plane));

    values[at.y][at.x] = value - corner;
    if (at == ivec2(0)) {
        varies    = contrast = stroked = false;
        unchanged = masked = live_lines = limits[0] = limits[1] = 0;
    }
    barrier();
    if (value.x != corner)
        varies = true;
    if (!differs)
        atomicAdd(unchanged, 1u);
    if (abs(relief) >= DRAWN_CONTRAST)
        contrast = true;
    if (is_stroke)
        stroked = true;
    if (is_masked)
        atomicAdd(masked, 1u);
    if (plane == 0)
        count_limits(value.x);

    bvec2 live = notEqual(vec2(values[at.y][0].x, values[0][at.x].x), vec2(value.x - corner));
    bool moved = paired && differs;
    uint lines = uint(live.x || moved) << at.y | uint(live.y || moved) << at.x + AVDN_PATCH;
    atomicOr(live_lines, lines);

    Bases bases = Bases(args.bases);
    vec2 sum    = vec2(0.0);
    UNROLLED(y, AVDN_PATCH)
        sum += values[y][at.x] * vec2(bases.v.rows[AVDN_SUBPEL / 2][at.y][y],
                                      bases.v.rows[phase.y][at.y][y]);
    halfway[at.y][at.x] = sum;
    barrier();

    sum = vec2(0.0);
    UNROLLED(x, AVDN_PATCH)
        sum += halfway[at.y][x] * vec2(bases.v.rows[AVDN_SUBPEL / 2][at.x][x],
                                       bases.v.rows[phase.x][at.x][x]);

    /* Alone, a picture stands in for the difference, and has no sum. */
    vec2 coeffs = paired ? vec2(sum.x - sum.y, sum.x + sum.y) * sqrt(0.5) : vec2(sum.x, 0.0);
    coeffs     *= pow(1.0 - min(clipped_share(), MAX_CLIPPED), -0.5 * CLIPPING_POWER);
    coeffs      = at == ivec2(0) ? vec2(0.0) : clamp(coeffs, -65504.0, 65504.0);

    NoiseSamples samples = plane_samples(args.samples, plane);
    int index            = cell.y * AVDN_NOISE_COLUMNS + cell.x;
    samples.v.coeffs[gl_LocalInvocationIndex][index] = packHalf2x16(coeffs);
    values[at.y][at.x] = coeffs * coeffs;
    barrier();

    if (at == ivec2(0)) {
        float luma   = patch_luma(args.guide, plane, origin);
        vec2 energy  = vec2(0.0);
        UNROLLED(i, AVDN_COEFFS)
            energy += values[i / AVDN_PATCH][i % AVDN_PATCH];
        energy /= AVDN_COEFFS - 1;

        samples.v.luma[index]       = luma;
        samples.v.energy[index]     = classify(energy.x, plane == 0 ? corner : luma);
        samples.v.sum_energy[index] = energy.y;
    }
}

#endif /* VULKAN */
