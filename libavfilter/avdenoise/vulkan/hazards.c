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

#include "libavutil/avassert.h"
#include "libavutil/macros.h"

#include "hazards.h"

void ff_avdn_hazards_declare(AvdnHazards *hazards, const void *buffer,
                             unsigned read, unsigned written)
{
    struct AvdnUse *use = hazards->uses;

    av_assert1((read | written) <= AVDN_WHOLE);
    while (use < hazards->uses + hazards->nb_uses && use->buffer != buffer)
        use++;

    if (use == hazards->uses + hazards->nb_uses) {
        av_assert0(hazards->nb_uses < AVDN_MAX_USES);
        hazards->uses[hazards->nb_uses++] = (struct AvdnUse) { .buffer = buffer };
    }
    use->read    |= read;
    use->written |= written;
}

static struct AvdnTracked *track(AvdnHazards *hazards, const void *buffer)
{
    for (int i = hazards->nb_tracked - 1; i >= 0; i--)
        if (hazards->tracked[i].buffer == buffer)
            return &hazards->tracked[i];

    hazards->tracked[hazards->nb_tracked] = (struct AvdnTracked) { .buffer = buffer };
    return &hazards->tracked[hazards->nb_tracked++];
}

int ff_avdn_hazards_place(AvdnHazards *hazards, const struct AvdnUse *uses, int count,
                          int earliest)
{
    struct AvdnTracked *tracked[AVDN_MAX_USES];
    int tier = earliest;

    av_assert0(!ff_avdn_hazards_full(hazards, count));
    for (int i = 0; i < count; i++) {
        const struct AvdnUse use = uses[i];

        tracked[i] = track(hazards, use.buffer);
        for (int part = 0; part < AVDN_PARTS; part++) {
            if (use.written >> part & 1)
                tier = FFMAX(tier, tracked[i]->writable[part]);
            else if (use.read >> part & 1)
                tier = FFMAX(tier, tracked[i]->readable[part]);
        }
    }

    for (int i = 0; i < count; i++) {
        const struct AvdnUse use = uses[i];

        for (int part = 0; part < AVDN_PARTS; part++) {
            if (use.written >> part & 1)
                tracked[i]->readable[part] = tier + 1;
            if ((use.read | use.written) >> part & 1)
                tracked[i]->writable[part] = FFMAX(tracked[i]->writable[part], tier + 1);
        }
    }
    return tier;
}
