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

/* Packing vectors, and reading maps of them. */

ivec2 block_count(int level)
{
    return ivec2(AVDN_BLOCKS(WIDTH, level), AVDN_BLOCKS(HEIGHT, level));
}

int block_index(int level, int map, ivec2 block)
{
    ivec2 count = block_count(level);
    block       = clamp(block, ivec2(0), count - 1);
    return (map * count.y + block.y) * count.x + block.x;
}

/* Counts through the slots of a track, which leaves out its centre. */
int other_slot(int n, int centre)
{
    return n + int(n >= centre);
}

/* The block whose centre is nearest to a point. */
ivec2 block_at(ivec2 p)
{
    return (p - 4) >> 3;
}

uvec2 load_vector(AvdnAddress maps, int level, int map, ivec2 block)
{
    return Vectors(maps).v[block_index(level, map, block)];
}

uvec2 pack_vector(ivec2 offset, float error)
{
    return uvec2(pack_point(offset), packHalf2x16(vec2(error, 0.0)));
}

uvec2 with_doubts(uvec2 vector, vec2 doubts)
{
    uvec2 octaves = uvec2(clamp(log2(doubts / AVDN_LEAST_DOUBT) + 0.5, 0.0, 15.0));

    return vector | uvec2(0, octaves.x << 24 | octaves.y << 28);
}

uvec2 with_doubts_of(uvec2 vector, uvec2 other)
{
    return vector | other & uvec2(0, 0xFF000000u);
}

uvec2 with_variance(uvec2 vector, float variance)
{
    return vector | uvec2(0, uint(AVDN_VARIANCE_STEPS * log2(variance + 1.0) + 0.5) << 17);
}

uvec2 with_light(uvec2 vector, int light)
{
    return vector | uvec2(0, (light & 0xFF) << 16);
}

bool vector_is(uvec2 vector, uint flag)
{
    return (vector.y & flag) != 0;
}

ivec2 vector_offset(uvec2 vector)
{
    return unpack_point(vector.x);
}

float vector_error(uvec2 vector)
{
    return unpackHalf2x16(vector.y).x;
}

vec2 vector_doubts(uvec2 vector)
{
    return ldexp(vec2(AVDN_LEAST_DOUBT), ivec2(vector.y >> 24 & 15, vector.y >> 28));
}

float vector_variance(uvec2 vector)
{
    return exp2(float(bitfieldExtract(vector.y, 17, 7)) / AVDN_VARIANCE_STEPS) - 1.0;
}

int vector_light(uvec2 vector)
{
    return bitfieldExtract(int(vector.y), 16, 8);
}

/* To the nearest pixel. What is left over is in [-1/2, 1/2). */
ivec2 whole_pixels(ivec2 offset)
{
    return (offset + AVDN_SUBPEL / 2) >> 3;
}

/* A luma offset in the pixels of a plane. Halves round away from zero. */
ivec2 plane_offset(ivec2 offset, int plane)
{
    ivec2 shift = plane_shift(plane);
    return sign(offset) * ((abs(offset) + shift) >> shift);
}

/* A mean absolute mismatch of 2% of the range leaves no confidence. */
const float MISMATCH_LIMIT = 0.02 * 255.0;
const float MIN_CONFIDENCE = 0.05;

/*
 * 1 where noise explains the error of a match. Errors are squared, and turned
 * into absolute ones as if Gaussian.
 */
float confidence(uvec2 vector, float variance)
{
    float excess = max(sqrt(vector_error(vector)) - sqrt(2.0 * variance), 0.0);
    float ratio  = excess * excess * (2.0 / PI / (MISMATCH_LIMIT * MISMATCH_LIMIT));
    return max((1.0 - ratio) / (1.0 + ratio), 0.0);
}
