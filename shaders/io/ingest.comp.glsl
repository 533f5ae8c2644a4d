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

float change = 0.0;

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

void store(int plane, ivec2 p, float code)
{
    int at = sample_index(plane, p);

    if (RGB != 0 && FLOAT_SAMPLES == 0)
        code = min(floor(code * 256.0 + 0.5), 65535.0) / 256.0;
    Samples(args.pixels).v[at] = TO_SAMPLE(code);
    if (present(args.previous))
        change = max(change, abs(SAMPLE(Samples(args.previous).v[at]) - code));
}

void ingest(ivec2 p)
{
#if RGB
    if (inside(p, plane_size(0))) {
        vec3 codes = TO_OPPONENT * vec3(load(0, p), load(1, p), load(2, p));
        UNROLLED(plane, 3)
            store(plane, p, codes[plane] + (plane == 0 ? 0.0 : 128.0));
    }
#else
    UNROLLED(plane, PLANES)
        if (inside(p, plane_size(plane)))
            store(plane, p, load(plane, p));
#endif
}

void main()
{
    if (gl_LocalInvocationIndex == 0)
        most = 0;
    barrier();

    UNROLLED(row, ROWS)
        ingest(invocation() * ivec2(1, ROWS) + ivec2(0, row));

    atomicMax(most, floatBitsToUint(change));
    barrier();
    if (gl_LocalInvocationIndex == 0 && most > Words(args.changed).v[0])
        atomicMax(Words(args.changed).v[0], most);
}

#endif /* VULKAN */
