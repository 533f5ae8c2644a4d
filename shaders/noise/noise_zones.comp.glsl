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
 * Measures how far the noise of each zone lies from what the fit found for the
 * whole plane. Motion that was not matched raises the difference too, but not
 * alike at all frequencies and in all patches, and that tells it from noise.
 */

#include "noise_layout.h"

AVDN_STRUCT(AvdnNoiseZonesArgs) {
    AvdnAddress samples;
    AvdnAddress statistics; ///< its measurement gets the zones
};

/* Invocation x is the patch, and y its row. A workgroup has one zone, and its z is the plane. */
#define NOISE_ZONES_WORKGROUP AVDN_ZONE * AVDN_ZONE, AVDN_PATCH
#define NOISE_ZONES_AREA      1, 1 ///< zones

#ifdef VULKAN

#define ARGS      AvdnNoiseZonesArgs
#define WORKGROUP NOISE_ZONES_WORKGROUP

#include "../common.glsl"
#include "model.glsl"
#include "samples.glsl"

/* The bands of frequencies start at u + v = 1 and at these. */
const int MIDDLE_RING = 4;
const int HIGH_RING   = 7;

/*
 * The trust in a zone has halved when its bands differ by this many octaves of
 * variance, when its patches scatter by this many, or when the sum holds this
 * many times as much as the difference. They were found on no noise, even noise
 * and uneven noise, over white water and fine texture.
 */
const float BAND_SPREAD   = 0.4;
const float PATCH_SCATTER = 0.8;
const float SUM_RATIO     = 2.5;

/* Above this many octaves, MAX_ENERGY makes anything look like noise. */
const float MAX_LEVEL = 6.0;

/* A zone lies at most this many octaves above its lowest band. */
const float BAND_SLACK = 0.3;

/* Keeps a patch whose sum happens to be empty from deciding alone. */
const float LEAST_SUM = 0.05;

#define MEASURED Statistics(args.statistics).v.measured[plane]

/* The energy of the difference and its weight, by band; then that of the sum, and the patches. */
struct Tally {
    vec3 energy;
    vec3 weight;
    vec2 rest;
    vec2 moments; /* of the log2 of each patch's energy; within a patch, x is that energy */
};

const Tally EMPTY = Tally(vec3(0.0), vec3(0.0), vec2(0.0), vec2(0.0));

shared float sums[AVDN_COEFFS][LOCAL_X];
shared Tally tallies[LOCAL_Y][LOCAL_X];

int plane = int(gl_WorkGroupID.z);
int item  = int(gl_LocalInvocationID.x);
int u     = int(gl_LocalInvocationID.y);

Tally plus(Tally a, Tally b)
{
    return Tally(a.energy + b.energy, a.weight + b.weight, a.rest + b.rest, a.moments + b.moments);
}

/* A coefficient weighs by how empty the sum is round it, whatever the level of the noise. */
Tally tally_row(float differences[AVDN_PATCH])
{
    Tally tally = EMPTY;
    float columns[AVDN_PATCH];

    tally.rest.y = float(u == 0);
    UNROLLED(v, AVDN_PATCH) {
        columns[v] = 0.0;
        UNROLLED(i, 5) {
            int row = clamp(u + i - 2, 0, AVDN_PATCH - 1);
            columns[v] += float(row == u + i - 2) * sums[row * AVDN_PATCH + v][item];
        }
    }
    UNROLLED(v, AVDN_PATCH) {
        float near = 0.0;
        UNROLLED(i, AVDN_PATCH)
            near += abs(i - v) <= 2 ? columns[i] : 0.0;
        near /= count_near(u, v, 2);

        int ring     = u + v;
        vec3 band    = vec3(ring < MIDDLE_RING, ring >= MIDDLE_RING && ring < HIGH_RING,
                            ring >= HIGH_RING);
        float stress = float(ring > 0) * sqrt(MEASURED.noise.spectrum[u * AVDN_PATCH + v]);
        float weight = stress / ((near + LEAST_SUM) * (near + LEAST_SUM));

        tally.energy    += band * weight * differences[v];
        tally.weight    += band * weight;
        tally.rest.x    += weight * near;
        tally.moments.x += stress * differences[v];
    }
    return tally;
}

float total(vec3 v)
{
    return v.x + v.y + v.z;
}

AvdnZone judge(Tally tally)
{
    vec3 bands   = log2((tally.energy + 1e-20) / (tally.weight + 1e-20));
    float lowest = min(min(bands.x, bands.y), bands.z);
    float spread = max(max(bands.x, bands.y), bands.z) - lowest;
    float level  = log2((total(tally.energy) + 1e-20) / (total(tally.weight) + 1e-20));
    float ratio  = min(tally.rest.x / (total(tally.energy) + 1e-20), MAX_ENERGY);
    float noisy  = tally.rest.y / LOCAL_X;
    vec2 moments = tally.moments / max(tally.rest.y, 1.0);
    float doubt  = falloff(spread / BAND_SPREAD) * falloff(ratio / SUM_RATIO) *
                   falloff((moments.y - moments.x * moments.x) / (PATCH_SCATTER * PATCH_SCATTER));

    level = min(level, lowest + BAND_SLACK);
    return AvdnZone(level, level > MAX_LEVEL ? 0.0 : noisy / doubt, noisy);
}

void main()
{
    NoiseSamples samples = plane_samples(args.samples, plane);
    ivec2 cell           = workgroup() * AVDN_ZONE + ivec2(item % AVDN_ZONE, item / AVDN_ZONE);
    int index            = cell.y * AVDN_NOISE_COLUMNS + cell.x;
    float differences[AVDN_PATCH];

    if (!inside(workgroup(), zone_count(plane)))
        return;

    /* In a picture alone, fine texture would pass for a noisier zone. */
    bool noisy = patch_energy(args.samples, plane, index) > 0.0 &&
                 MEASURED.source == AVDN_NOISE_TEMPORAL && MEASURED.noise.variance > 0.0;

    vec2 bin    = curve_position(noisy ? samples.v.luma[index] : 0.0);
    float level = mix(MEASURED.noise.curve[int(bin.x)], MEASURED.noise.curve[int(bin.x) + 1],
                      bin.y);
    UNROLLED(v, AVDN_PATCH) {
        int k       = u * AVDN_PATCH + v;
        vec2 coeffs = unpackHalf2x16(noisy ? samples.v.coeffs[k][index] : 0u);
        vec2 scaled = coeffs * coeffs / max(MEASURED.noise.spectrum[k] * level, 1e-20);

        differences[v] = min(scaled.x, MAX_ENERGY);
        sums[k][item]  = min(scaled.y, MAX_ENERGY);
    }
    barrier();

    Tally tally      = noisy ? tally_row(differences) : EMPTY;
    tallies[u][item] = tally;
    barrier();
    if (u == 0) {
        UNROLLED(i, LOCAL_Y - 1)
            tally = plus(tally, tallies[i + 1][item]);

        float octaves    = noisy ? log2(tally.moments.x + 1e-9) : 0.0;
        tally.moments    = vec2(octaves, octaves * octaves);
        tallies[0][item] = tally;
    }
    barrier();
    if (u == 0 && item == 0) {
        UNROLLED(i, LOCAL_X - 1)
            tally = plus(tally, tallies[0][i + 1]);
        MEASURED.zones[workgroup().y * AVDN_ZONE_COLUMNS + workgroup().x] = judge(tally);
    }
}

#endif /* VULKAN */
