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

#include "guides.h"
#include "numbers.h"
#include "samples.h"
#include "vectors.h"

int block_count(int level, int axis)
{
    const int size = axis ? plane_height(0) : plane_width(0);

    return AVDN_BLOCKS(size, level);
}

Vector block_vector(const AvdnVector *fields, int level, int field, int column, int row)
{
    const AvdnVector v =
        fields[(field * block_count(level, 1) + row) * block_count(level, 0) + column];

    return (Vector){
        .offset   = { (int16_t)v.offset, (int16_t)(v.offset >> 16) },
        .error    = from_half(v.match & 0xFFFF),
        .variance = exp2((v.match >> 17 & 0x7F) / 9.0) - 1,
        .light    = (int8_t)(v.match >> 16),
        .doubts   = { ldexp(1.0 / 32, v.match >> 24 & 15), ldexp(1.0 / 32, v.match >> 28) },
    };
}

double light_gain(int light)
{
    return exp2(floor(light / 2.0) / 16);
}

double noise_gain(int light)
{
    return light % 2 ? light_gain(light) : 1;
}

int random_light(void)
{
    return random_int(0, 3) ? 0 : random_int(-96, 97);
}

/* Block n has its centre at 8 n + 8. */
static int nearest_block(int plane, int axis, int position)
{
    return av_clip((int)floor(ldexp(position, plane_shift(plane, axis)) / 8 - 0.5), 0,
                   block_count(0, axis) - 1);
}

Vector nearest_vector(const AvdnVector *fields, int field, int plane, int x, int y)
{
    Vector vector =
        block_vector(fields, 0, field, nearest_block(plane, 0, x), nearest_block(plane, 1, y));

    for (int axis = 0; axis < 2; axis++)
        vector.offset[axis] = lround(ldexp(vector.offset[axis], -plane_shift(plane, axis)));
    return vector;
}

int whole_pixels(int offset)
{
    return (int)floor((double)offset / AVDN_SUBPEL + 0.5);
}

double confidence(Vector vector, double variance)
{
    /* The mean magnitude of a Gaussian is sqrt(2 / pi) of its sigma. */
    const double excess = sqrt(2 / M_PI) * fmax(sqrt(vector.error) - sqrt(2 * variance), 0);

    return fmax(
        (square(MISMATCH_LIMIT) - square(excess)) / (square(MISMATCH_LIMIT) + square(excess)), 0);
}

Difference block_difference(const uint8_t *from, const uint8_t *to, int level, int column, int row,
                            int dx, int dy)
{
    Difference result = { 0 };

    for (int y = 8 * row; y < 8 * row + 16; y++) {
        const uint8_t *own   = from ? from + guide_at(level, 8 * column, y) : NULL;
        const uint8_t *match = to ? to + guide_at(level, 8 * column + dx, y + dy) : NULL;

        for (int x = 0; x < 16; x++) {
            const int difference = (own ? own[x] : 0) - (match ? match[x] : 0);

            result.mean   += difference / 256.0;
            result.energy += square(difference) / 256;
        }
    }
    return result;
}

int stays_in_view(int column, int row, double dx, double dy)
{
    return 8 * column + dx >= 0 && 8 * column + 16 + fmax(dx, 0) <= plane_width(0) &&
           8 * row + dy >= 0 && 8 * row + 16 + fmax(dy, 0) <= plane_height(0);
}

AvdnVector pack_vector(double x, double y, double error)
{
    const uint16_t low = lrint(x * AVDN_SUBPEL), high = lrint(y * AVDN_SUBPEL);

    return (AvdnVector){ low | (uint32_t)high << 16, to_half(error) };
}

AvdnVector *put_pair(AvdnPicture *picture, double x, double y)
{
    const int count  = block_count(0, 0) * block_count(0, 1);
    AvdnVector *pair = bench_alloc(2 * count * sizeof(*pair));

    for (int i = 0; i < count; i++) {
        pair[AVDN_BACKWARD * count + i] = pack_vector(x, y, 0);
        pair[AVDN_FORWARD * count + i]  = pack_vector(-x, -y, 0);
    }
    bench_upload(picture->buffers[AVDN_PAIR], pair, 2 * count * sizeof(*pair));
    return pair;
}

AvdnVector *make_vectors(int nb_fields, int reach, double error)
{
    const int count    = nb_fields * block_count(0, 0) * block_count(0, 1);
    AvdnVector *fields = bench_alloc(count * sizeof(*fields));

    for (int i = 0; i < count; i++) {
        const int limit = random_int(0, 3) ? 2 : reach;
        const double x  = random_real(-limit, limit);
        const double y  = random_real(-limit, limit);

        fields[i] = pack_vector(x, y, random_real(0, error));
    }
    return fields;
}

AvdnVector *put_tracks(AvdnSlots *slots, int reach, double error)
{
    const int nb_slots = 2 * bench.plan.radius + 1;
    AvdnVector *tracks = make_vectors(nb_slots, reach, error);

    for (int i = 0; i < nb_slots * block_count(0, 0) * block_count(0, 1); i++)
        tracks[i].match |= (uint8_t)random_light() << 16 | (uint32_t)random_int(0, 255) << 24;
    bench_upload(slots->pictures[slots->centre]->buffers[AVDN_TRACKS], tracks,
                 nb_slots * ff_avdn_map_size(&bench.plan, 0));
    return tracks;
}
