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
 * Sums up the noise that the network has found, as the model of a picture.
 * A workgroup has a plane, and looks at an even grid of its points.
 */

#include "steer_layout.h"

AVDN_STRUCT(AvdnSteerSurveyArgs) {
    AvdnAddress orders;
    AvdnAddress levels;
    AvdnAddress bands;
    AvdnAddress mask;
    AvdnAddress statistics; ///< gets the model
    AvdnAddress report;     ///< gets it too
    int32_t     planes;     ///< mask of those whose noise is not pinned
};

#define STEER_SURVEY_WORKGROUP 256, 1

#ifdef VULKAN

#define ARGS      AvdnSteerSurveyArgs
#define WORKGROUP STEER_SURVEY_WORKGROUP

#include "../common.glsl"
#include "../graphics/mask.glsl"
#include "../noise/correlation.glsl"
#include "orders.glsl"

const ivec2 GRID   = ivec2(64, 32);
const int   SLICES = LOCAL_X / AVDN_NOISE_BINS;

/* Noise in less of the picture than this counts only in proportion. */
const float LEAST_SHARE = 0.25;

/* The variance, as the upper bits of a float, and then the noisiness and the bin in four each. */
shared uint found[GRID.x * GRID.y];
shared vec4 sums[LOCAL_X];

int id    = int(gl_LocalInvocationID.x);
int plane = int(gl_WorkGroupID.z);

/* Of the invocations whose numbers are `apart` apart. */
vec4 sum_of(vec4 value, int apart)
{
    barrier();
    sums[id] = value;
    LOOP(level, findMSB(LOCAL_X / apart)) {
        int gap = LOCAL_X / 2 >> level;

        barrier();
        if (id < gap)
            sums[id] += sums[id + gap];
    }
    barrier();
    return sums[id % apart];
}

/* The network lets some of the noise beside bars and panels reach into them. */
bool is_graphics(ivec2 point)
{
    ivec2 middle = min(point * AVDN_PATCH + AVDN_PATCH / 2 >> plane_shift(plane),
                       plane_size(plane) - 1);

    return in_graphics(args.mask, plane, middle) ||
           Statistics(args.statistics).v.noise[plane].graphics != 0;
}

/* Fills `found`, and returns the shapes of its points, weighed by their noise. */
mat2x4 visit(ivec2 points, ivec2 grid)
{
    mat2x4 shapes = mat2x4(0.0);

    for (int i = id; i < grid.x * grid.y; i += LOCAL_X) {
        ivec2 point     = (2 * ivec2(i % grid.x, i / grid.x) + 1) * points / (2 * grid);
        mat2x4 noise    = load_orders(args.orders, plane, AVDN_ORDER_NOISE, point);
        mat2x4 controls = load_orders(args.orders, plane, AVDN_ORDER_CONTROLS, point);
        float variance  = VARIANCE_OF(noise_octaves(plane, ORDER(noise, 0),
                                                    ORDER(controls, AVDN_CONTROL_BALANCE)));
        float luma      = Levels(args.levels).v[point_index(0, point)];
        uint share      = is_graphics(point) ? 0 : uint(15.0 * noisiness(variance) + 0.5);
        uint bin        = uint(clamp(luma / 256.0 * AVDN_NOISE_BINS, 0.0, AVDN_NOISE_BINS - 1.0));

        found[i]   = bitfieldInsert(floatBitsToUint(variance), share << 4 | bin, 0, 8);
        noise[0].x = 1.0;
        shapes    += noise * (variance * share / 15.0);
    }
    return shapes;
}

/* The variances that lie in a bin, and their count. */
vec2 count_bin(int count)
{
    vec2 sum = vec2(0.0);

    for (int i = id / AVDN_NOISE_BINS; i < count; i += SLICES)
        if (bitfieldExtract(found[i], 0, 4) == id % AVDN_NOISE_BINS)
            sum += vec2(uintBitsToFloat(found[i]), 1.0) * bitfieldExtract(found[i], 4, 4) / 15.0;
    return sum;
}

void main()
{
    ivec2 points  = (plane_size(0) + AVDN_PATCH - 1) / AVDN_PATCH;
    ivec2 grid    = min(points, GRID);
    int k         = id % AVDN_COEFFS;
    mat2x4 shape  = visit(points, grid);
    float octaves = 0.0;

    UNROLLED(i, 2)
        shape[i] = sum_of(shape[i], 1);
    UNROLLED(band, AVDN_BANDS - 1)
        octaves += OCTAVES * ORDER(shape, band + 1) * Bands(args.bands).v.shares[band + 1][k];

    vec2 own       = count_bin(grid.x * grid.y);
    vec2 bin       = sum_of(vec4(own, 0.0, 0.0), AVDN_NOISE_BINS).xy;
    float energy   = VARIANCE_OF(octaves / max(shape[0].x, 1e-9));
    vec4 totals    = sum_of(vec4(own, float(id == k) * energy * vec2(1.0, jump_energy(k))), 1);
    float variance = totals.x / max(totals.y, LEAST_SHARE * grid.x * grid.y);
    float mean     = totals.z / AVDN_COEFFS;

    if ((args.planes >> plane & 1) == 0)
        return;

    UNROLLED(copy, 2) {
        Statistics to = Statistics(copy == 0 ? args.statistics : args.report);

        if (id == k)
            to.v.noise[plane].spectrum[k] = energy / mean;
        if (id < AVDN_NOISE_BINS) /* An empty bin gets the mean. */
            to.v.noise[plane].curve[id] = (bin.x + variance) / (bin.y + 1.0);
        if (id == 0) {
            to.v.noise[plane].variance = variance;
            to.v.noise[plane].rho      = variance > 0.0 ? correlation_of(totals.w, mean) : 0.0;
        }
    }
}

#endif /* VULKAN */
