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
#include "../motion/vectors.glsl"

/* Codes beyond which a constant patch is a bar or clipped, in either range. */
const float BLACK = 17.0;
const float WHITE = 234.0;

/* Noise leaves 18 / sigma samples of a patch unchanged by chance. Twice that,
 * and this many more, is no chance. */
const float CHANCE_EQUAL  = 36.0;
const float CHANCE_MARGIN = 6.0;

shared vec2 values[AVDN_PATCH][AVDN_PATCH];
shared vec2 halfway[AVDN_PATCH][AVDN_PATCH];
shared bool varies;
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

void main()
{
    int plane  = int(gl_WorkGroupID.z);
    ivec2 cell = workgroup();
    ivec2 at   = ivec2(gl_LocalInvocationID.xy);
    ivec2 last = plane_size(plane) - AVDN_PATCH;

    if (!inside(cell, sampled_count(plane)))
        return;

    ivec2 origin = min(cell * patch_count(plane) / sampled_count(plane) * AVDN_PATCH + 4, last);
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

    values[at.y][at.x] = value - corner;
    if (at == ivec2(0)) {
        varies     = false;
        unchanged  = 0;
        live_lines = 0;
    }
    barrier();
    if (value.x != corner)
        varies = true;
    if (!differs)
        atomicAdd(unchanged, 1u);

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

        /* Under the rim of a bar or of an overlay a patch has less noise than
         * the picture, and may look as flat. */
        float level = plane == 0 ? corner : luma;
        if (!varies)
            energy.x = level < BLACK || level > WHITE ? AVDN_PATCH_BLANK : AVDN_PATCH_SILENT;
        else if (unchanged == AVDN_COEFFS)
            energy.x = AVDN_PATCH_SILENT;
        else if (live_lines != 0xFFFFu ||
                 (unchanged - CHANCE_MARGIN) * sqrt(energy.x) > CHANCE_EQUAL)
            energy.x = AVDN_PATCH_BLANK;

        samples.v.luma[index]       = luma;
        samples.v.energy[index]     = energy.x;
        samples.v.sum_energy[index] = energy.y;
    }
}

#endif /* VULKAN */
