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

/* Adds the residual and the repair to the texels of a frame. */

#include "io_layout.h"

AVDN_STRUCT(AvdnOutputArgs) {
    AvdnComponents frame;   ///< changed in place, or written whole

    AvdnAddress pixels;     ///< of the frame, in place of its texels; may be 0
    AvdnAddress residual;   ///< read in every plane
    AvdnAddress repair;     ///< may be 0
    AvdnAddress statistics; ///< with the drift to take off
    AvdnAddress pair;       ///< for show=motion; may be 0
    int32_t     planes;     ///< mask of those that have a residual
    int32_t     repaired;   ///< and of those that have a repair
    float       share;      ///< of the residual that is applied
    float       limit;      ///< of the change that it makes to a sample
    int32_t     dither;     ///< negative for only where there would be bands
    float       show_gain;  ///< for show=noise
    float       divider;    ///< for show=split: a share of the width, or negative for no line
};

#define OUTPUT_WORKGROUP 32, 4
#define OUTPUT_AREA      32, 16 ///< pixels

#ifdef VULKAN

#pragma parameter COMPONENTS /* mask of those that may change */
#pragma parameter SHOW       /* AVDN_SHOW_* */

#define ARGS      AvdnOutputArgs
#define WORKGROUP OUTPUT_WORKGROUP

#include "../common.glsl"
#include "texel.glsl"
#include "../motion/vectors.glsl"
#include "../settle/settled.glsl"

STATIC_ASSERT(the_area_fits, ivec2(OUTPUT_AREA) == ivec2(LOCAL_X, LOCAL_Y * ROWS));

const int   ARROW_CELL = 32;
const float WHITE      = 235.0;
const vec3  RED        = RGB != 0 ? vec3(255.0, 0.0, 0.0) : vec3(81.0, 90.0, 240.0);

/* Where the result spans less than this many codes over four rows, rounding would leave bands. */
const float SMOOTH = 1.0;

bvec3 dithered;

struct Pixel {
    vec3 old;
    vec3 residual;
    vec3 repair;
};

/*
 * Between -1/2 and 1/2, and evenly so in any small area, row or column: the
 * factors are 2^32 over the plastic number and over its square. The pattern is
 * the same in every frame, which costs an encoder least.
 */
float dither_at(ivec2 p)
{
    uvec2 at = uvec2(texel_at(p));
    return float(at.x * 0xC13FA9A9u + at.y * 0x91E10DA5u >> 16) / 65536.0 - 0.5;
}

float load_repair(int plane, ivec2 p)
{
    return settled_residual(args.repair, args.repaired, plane, p, 0.0);
}

/* What a sample changes by. The limit is in whole steps, so that rounding stays within it. */
float change(int component, float residual, float repair, ivec2 p)
{
    float limit = FLOAT_SAMPLES != 0 ? args.limit : floor(args.limit / CODE_SCALE) * CODE_SCALE;

    residual *= args.share;
    if (FLOAT_SAMPLES == 0 && dithered[component] && (residual != 0.0 || repair != 0.0))
        residual += dither_at(p) * CODE_SCALE;
    return clamp(residual, -limit, limit) + repair;
}

/* The first column of a component that show=split gives the result. */
int split_column(int component)
{
    if (args.divider < 0.0)
        return plane_size(component).x / 2;
    return min(int(args.divider * WIDTH), WIDTH - 1) >> plane_shift(component).x;
}

/* Each cell shows a line from its centre to where that was a frame ago. */
bool on_arrow(ivec2 p)
{
    ivec2 centre = p / ARROW_CELL * ARROW_CELL + ARROW_CELL / 2;
    vec2 arrow   = vec2(0.0);
    vec2 at      = p - centre;

    if (present(args.pair)) {
        uvec2 vector = load_vector(args.pair, 0, AVDN_BACKWARD, block_at(centre));
        arrow        = vec2(vector_offset(vector)) / AVDN_SUBPEL;
    }
    float along = clamp(dot(at, arrow) / max(dot(arrow, arrow), 1e-3), 0.0, 1.0);
    return distance(at, along * arrow) < 0.75 || length(at) < 1.5;
}

float new_texel(int component, ivec2 p, float old, float residual, float repair)
{
    float code = texel_to_code(old) + change(component, residual, repair, p);
    bool drawn = component == 0 || RGB != 0; /* lines are in luma only */

    if ((COMPONENTS >> component & 1) == 0)
        code = texel_to_code(old);
    else if (SHOW == AVDN_SHOW_SPLIT && p.x < split_column(component))
        return old;

    if (SHOW == AVDN_SHOW_NOISE)
        code = 128.0 + args.show_gain * (texel_to_code(old) - code);
    else if (SHOW == AVDN_SHOW_MOTION && drawn && on_arrow(p))
        code = WHITE;
    else if (SHOW == AVDN_SHOW_SPLIT && drawn && args.divider >= 0.0 && p.x == split_column(0))
        code = WHITE;
    else if (SHOW == AVDN_SHOW_DIRT && load_repair(RGB != 0 ? 0 : component, p) != 0.0)
        code = PLANES == 1 ? WHITE : RED[component];
    else if (!finite(old) || code == texel_to_code(old))
        return old;
    return code_to_texel(code);
}

bool rebuilds()
{
    return RGB == 0 && FLOAT_SAMPLES == 0 && present(args.pixels);
}

void apply(int component, ivec2 p, float old, float residual, float repair)
{
    float texel = new_texel(component, p, old, residual, repair);

    if (rebuilds() || floatBitsToUint(texel) != floatBitsToUint(old))
        store_texel(component, p, texel);
}

/* Where a plan rebuilds, pixels and texels are of one type. */
float old_texel(int plane, ivec2 p)
{
    AvdnAddress from = rebuilds() ? args.pixels : args.frame.texels;
    int at           = rebuilds() ? sample_index(plane, p) : texel_index(plane, p);
    float scale      = rebuilds() ? SAMPLE(1) / CODE_SCALE * (1 << SHIFT) : 1.0;

    return TEXEL(Texels(from).v[at]) * scale;
}

/* Loads under one condition overlap. Rows beyond the picture repeat its last. */
void load_column(int plane, ivec2 top, inout Pixel pixels[ROWS])
{
    UNROLLED(row, ROWS) {
        ivec2 p = min(top + ivec2(0, row), plane_size(plane) - 1);

        pixels[row].old[plane]      = old_texel(plane, p);
        pixels[row].residual[plane] = float(Residuals(args.residual).v[sample_index(plane, p)]);
    }

    float mean = drift(args.statistics, plane);

    UNROLLED(row, ROWS) {
        ivec2 p   = min(top + ivec2(0, row), plane_size(plane) - 1);
        float own = pixels[row].residual[plane];

        pixels[row].residual[plane] = (args.planes >> plane & 1) != 0 ? less_drift(own, mean) : 0.0;
        pixels[row].repair[plane]   = load_repair(plane, p);
    }
}

bvec3 would_band(Pixel pixels[ROWS])
{
    vec3 low = vec3(1e30), high = -low;

    UNROLLED(row, ROWS) {
        UNROLLED(c, PLANES) {
            float code = texel_to_code(pixels[row].old[c]) + args.share * pixels[row].residual[c];

            low[c]  = min(low[c], code);
            high[c] = max(high[c], code);
        }
    }
    return lessThan(high - low, vec3(SMOOTH));
}

void main()
{
    ivec2 top = invocation() * ivec2(1, ROWS);
    Pixel pixels[ROWS];

    UNROLLED(row, ROWS)
        pixels[row] = Pixel(vec3(0.0), vec3(0.0), vec3(0.0));
    UNROLLED(plane, PLANES)
        if (inside(top, plane_size(plane)))
            load_column(plane, top, pixels);
    UNROLLED(row, RGB != 0 ? ROWS : 0) {
        pixels[row].residual = FROM_OPPONENT * pixels[row].residual;
        pixels[row].repair   = FROM_OPPONENT * pixels[row].repair;
    }

    dithered = args.dither < 0 && DEPTH <= 8 ? would_band(pixels) : bvec3(args.dither > 0);
    UNROLLED(row, ROWS) {
        ivec2 p = top + ivec2(0, row);

        UNROLLED(c, PLANES)
            if (inside(p, plane_size(c)))
                apply(c, p, pixels[row].old[c], pixels[row].residual[c], pixels[row].repair[c]);
    }
}

#endif /* VULKAN */
