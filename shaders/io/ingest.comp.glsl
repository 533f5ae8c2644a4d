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

/* Turns the texels of a frame into a picture, and notes whether it differs from the one before. */

#include "io_layout.h"

AVDN_STRUCT(AvdnIngestArgs) {
    AvdnComponents frame;
    AvdnAddress    pixels;   ///< written
    AvdnAddress    previous; ///< the pixels of the picture before; may be 0
    AvdnAddress    changed;  ///< a float, raised to the most that a sample differs by
};

#define INGEST_WORKGROUP 32, 4
#define INGEST_AREA      32, 16 ///< pixels

#ifdef VULKAN

#define ARGS      AvdnIngestArgs
#define WORKGROUP INGEST_WORKGROUP

#include "../common.glsl"
#include "texel.glsl"

STATIC_ASSERT(the_area_fits, ivec2(INGEST_AREA) == ivec2(LOCAL_X, LOCAL_Y * ROWS));

/* Keeps squared float samples far from overflow. Brighter ones stay as they are. */
const float MAX_CODE = 64.0 * 255.0;

shared uint most; /* of the workgroup, as the bits of a float */

float load(int component, ivec2 p)
{
    float texel = load_texel(component, p);

#if FLOAT_SAMPLES
    /* Any fixed stand-in for a NaN would ring into its neighbours. */
    if (!finite(texel)) {
        vec2 sum = vec2(0.0);
        LOOP(i, 9) {
            ivec2 q    = clamp(p + ivec2(i % 3, i / 3) - 1, ivec2(0), plane_size(0) - 1);
            float near = load_texel(component, q);
            if (finite(near))
                sum += vec2(clamp(near, -MAX_CODE, MAX_CODE), 1.0);
        }
        texel = sum.x / max(sum.y, 1.0);
    }
#endif

    return clamp(texel_to_code(texel), -MAX_CODE, MAX_CODE);
}

/* Loads under one condition overlap. Rows beyond the picture repeat its last. */
mat3x4 load_columns(ivec2 top)
{
    mat3x4 codes = mat3x4(0.0);

    UNROLLED(plane, PLANES)
        if (inside(top, plane_size(plane)))
            UNROLLED(row, ROWS)
                codes[plane][row] = load(plane, min(top + ivec2(0, row), plane_size(plane) - 1));

    UNROLLED(row, RGB != 0 ? ROWS : 0) {
        vec3 pixel = TO_OPPONENT * transpose(codes)[row] + vec3(0.0, 128.0, 128.0);

        if (FLOAT_SAMPLES == 0)
            pixel = min(floor(pixel * 256.0 + 0.5), 65535.0) / 256.0;
        UNROLLED(plane, 3)
            codes[plane][row] = pixel[plane];
    }
    return codes;
}

void main()
{
    ivec2 top    = invocation() * ivec2(1, ROWS);
    float change = 0.0;

    if (gl_LocalInvocationIndex == 0)
        most = 0;
    barrier();

    /* All loads come before the first store, or each would wait for the last. */
    mat3x4 codes = load_columns(top);

    UNROLLED(plane, PLANES)
        if (present(args.previous) && inside(top, plane_size(plane)))
            UNROLLED(row, ROWS)
                change = max(change, abs(clamped_sample(args.previous, plane, top + ivec2(0, row)) -
                                         codes[plane][row]));
    UNROLLED(plane, PLANES) {
        UNROLLED(row, ROWS) {
            ivec2 p = top + ivec2(0, row);

            if (inside(p, plane_size(plane)))
                Samples(args.pixels).v[sample_index(plane, p)] = TO_SAMPLE(codes[plane][row]);
        }
    }

    atomicMax(most, floatBitsToUint(change));
    barrier();
    if (gl_LocalInvocationIndex == 0 && most > Words(args.changed).v[0])
        atomicMax(Words(args.changed).v[0], most);
}

#endif /* VULKAN */
