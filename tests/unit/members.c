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

#include "libavutil/common.h"

#include "members.h"
#include "numbers.h"

void pack_group(AvdnMember packed[AVDN_MEMBERS], const Group *group)
{
    for (int i = 0; i < AVDN_MEMBERS; i++) {
        const Member *m      = &group->members[i];
        const uint32_t extra = i ? to_half(m->mismatch) >> 7 : group->repeats;

        packed[i].position = m->position[0] | m->position[1] << 16;
        packed[i].source   = m->slot | m->astray << 7 | m->phase[0] << 8 | m->phase[1] << 12 |
                             (m->light & 0xFF) << 16 | extra << 24;
    }
}

Group unpack_group(const AvdnMember packed[AVDN_MEMBERS])
{
    Group group = { .repeats = packed[0].source >> 24 };

    for (int i = 0; i < AVDN_MEMBERS; i++) {
        group.members[i] = (Member){
            .slot     = packed[i].source & 0x7F,
            .position = { packed[i].position & 0xFFFF, packed[i].position >> 16 },
            .phase    = { packed[i].source >> 8 & 15, packed[i].source >> 12 & 15 },
            .astray   = packed[i].source >> 7 & 1,
            .light    = (int)((packed[i].source >> 16 & 0xFF) ^ 0x80) - 0x80,
            .mismatch = i ? from_half(packed[i].source >> 24 << 7) : 0,
        };
    }
    return group;
}

int grid_starts(int *starts, int size, int step, int offset)
{
    int count = 0;

    do {
        starts[count] = av_clip(count * step - offset, 0, size - AVDN_PATCH);
    } while (starts[count++] < size - AVDN_PATCH);
    return count;
}
