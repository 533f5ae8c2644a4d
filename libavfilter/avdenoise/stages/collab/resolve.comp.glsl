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
 * Turns the sums of a picture into a residual. A weight was added only at the
 * corner of its patch, so it is spread under the taper here.
 */

#include "collab_layout.h"

AVDN_STRUCT(AvdnResolveArgs) {
    AvdnAddress pixels;
    AvdnAddress sums;
    AvdnAddress bases;
    AvdnAddress residual;   ///< written
    AvdnAddress statistics; ///< to add the drift to, or 0
    int32_t     plane;      ///< of workgroup z = 0
};

#define RESOLVE_WORKGROUP 32, 8
#define RESOLVE_AREA      32, 32 ///< samples

#ifdef VULKAN

#define ARGS      AvdnResolveArgs
#define WORKGROUP RESOLVE_WORKGROUP

#include "../common.glsl"

const int SIDE = LOCAL_X;
const int ROWS = SIDE / LOCAL_Y;
const int HALO = AVDN_PATCH - 1;
STATIC_ASSERT(the_area_fits, ivec2(RESOLVE_AREA) == ivec2(SIDE));

/* Under this weight a sum cannot have wrapped. It takes some 500 patches of the
 * highest weight on one pixel to pass it; such a pixel keeps its input. */
const float SAFE_WEIGHT = 2147483647.0 / (AVDN_MAX_RESIDUAL * AVDN_SUM_SCALE + 8);

shared float corners[SIDE + HALO][SIDE + HALO];
shared float spread[SIDE + HALO][SIDE];
shared bool  row_varies[SIDE];
shared bool  column_varies[SIDE];
shared vec2  drifts[16 * 16];

/* Adds a sum of residuals, and their count, to those of the plane. */
void add_drift(int plane, vec2 drift)
{
    int id = int(gl_LocalInvocationIndex);

    drifts[id] = drift;
    UNROLLED(level, 2) {
        int count = level == 0 ? 16 : 1;
        barrier();
        if (id < count) {
            drift = vec2(0.0);
            UNROLLED(i, 16)
                drift += drifts[id + i * count];
            drifts[id] = drift;
        }
    }

    if (id == 0) {
        atomicAdd(Statistics(args.statistics).v.drift[plane], int(roundEven(drift.x / AVDN_DRIFT_UNIT)));
        atomicAdd(Statistics(args.statistics).v.changed[plane], int(drift.y));
    }
}

/* A plane is stored in whole tiles, so only one smaller than a tile needs clamps. */
float load_pixel(int plane, ivec2 p, int row)
{
    if (min(min(WIDTH, HEIGHT), min(CHROMA_WIDTH, CHROMA_HEIGHT)) < SIDE)
        return clamped_sample(args.pixels, plane, p + ivec2(0, row));
    return SAMPLE(Samples(advance(args.pixels, sample_index(plane, p) * SAMPLE_BYTES)).v[row * STRIDE]);
}

void main()
{
    const int LOADS = ((SIDE + HALO) * (SIDE + HALO) + LOCAL_X * LOCAL_Y - 1) / (LOCAL_X * LOCAL_Y);

    int plane    = args.plane + int(gl_WorkGroupID.z);
    int id       = int(gl_LocalInvocationIndex);
    ivec2 size   = plane_size(plane);
    ivec2 origin = workgroup() * SIDE;
    ivec2 local  = ivec2(gl_LocalInvocationID.xy) * ivec2(1, ROWS);
    int first    = sample_index(plane, origin + local);
    float taper[AVDN_PATCH], sums[ROWS];
    uint weights[LOADS];
    vec4 runs[ROWS];

    /* All loads come first, so that their waits overlap. */
    UNROLLED(n, LOADS) {
        int i      = id + n * LOCAL_X * LOCAL_Y;
        ivec2 p    = origin + ivec2(i % (SIDE + HALO), i / (SIDE + HALO)) - HALO;
        weights[n] = Words(args.sums).v[SAMPLES + sample_index(plane, clamp(p, ivec2(0), size - 1))];
        weights[n] = inside(p, size) ? weights[n] : 0u;
    }

    /* A whole row or column of equal samples is a bar, and has no noise. Tiles
     * at the far edges look inward, so that their runs are as long. */
    ivec2 inward = max(min(origin, size - SIDE), 0);
    UNROLLED(row, ROWS) {
        sums[row] = float(int(Words(advance(args.sums, first * 4)).v[row * STRIDE]));
        runs[row] = vec4(load_pixel(plane, ivec2(inward.x, origin.y) + local, row),
                         load_pixel(plane, ivec2(inward.x, origin.y + local.y), row),
                         load_pixel(plane, ivec2(origin.x, inward.y) + local, row),
                         load_pixel(plane, ivec2(origin.x + local.x, inward.y), 0));
    }
    UNROLLED(i, AVDN_PATCH)
        taper[i] = Bases(args.bases).v.taper[i];

    UNROLLED(n, LOADS) {
        int i = id + n * LOCAL_X * LOCAL_Y;
        if (i < (SIDE + HALO) * (SIDE + HALO))
            corners[i / (SIDE + HALO)][i % (SIDE + HALO)] = float(weights[n]);
    }
    if (id < SIDE)
        row_varies[id] = column_varies[id] = false;
    barrier();

    for (int y = id / SIDE; y < SIDE + HALO; y += LOCAL_Y) {
        float sum = 0.0;
        UNROLLED(i, AVDN_PATCH)
            sum += taper[i] * corners[y][local.x + HALO - i];
        spread[y][local.x] = sum;
    }
    UNROLLED(row, ROWS) {
        if (runs[row].x != runs[row].y)
            row_varies[local.y + row] = true;
        if (runs[row].z != runs[row].w)
            column_varies[local.x] = true;
    }
    barrier();

    vec2 drift = vec2(0.0);
    UNROLLED(row, ROWS) {
        ivec2 at     = local + ivec2(0, row);
        float weight = 0.0;

        UNROLLED(i, AVDN_PATCH)
            weight += taper[i] * spread[at.y + HALO - i][at.x];
        if (inside(origin + at, size)) {
            bool known     = weight > 0.0 && weight < SAFE_WEIGHT && row_varies[at.y] && column_varies[at.x];
            float residual = known ? sums[row] / (weight * AVDN_SUM_SCALE) : 0.0;

            Residuals(advance(args.residual, first * 2)).v[row * STRIDE] = float16_t(residual);
            drift += vec2(residual, residual != 0.0);
        }
    }
    if (present(args.statistics))
        add_drift(plane, drift);
}

#endif /* VULKAN */
